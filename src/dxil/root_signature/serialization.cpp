// The RTS0 part is a sequence of 32-bit words: a header, three words for each parameter, each parameter's payload, and
// the static samplers. Offsets count bytes from the header.
#include "dxil/root_signature/root_signature.h"
#include "support/error.h"

#include <llvm/Support/Endian.h>

#include <bit>

namespace dxkiln::dxil {
namespace {

enum ParameterType : uint32_t { TableType, ConstantsType, CBVType, SRVType, UAVType };

constexpr uint32_t HeaderWords = 6;
constexpr uint32_t ParameterWords = 3;
constexpr uint32_t SamplerWords = 13;

using Words = llvm::SmallVector<uint32_t, 128>;

uint32_t typeOf(const RootParameter &parameter) {
  if (parameter.kind != RootParameter::Kind::Descriptor)
    return parameter.kind == RootParameter::Kind::Table ? TableType : ConstantsType;
  switch (parameter.ranges.front().resourceClass) {
  case ResourceClass::SRV: return SRVType;
  case ResourceClass::UAV: return UAVType;
  default: return CBVType;
  }
}

void writePayload(const RootParameter &parameter, bool hasFlags, Words &words) {
  if (parameter.kind == RootParameter::Kind::Table) {
    words.append({uint32_t(parameter.ranges.size()), uint32_t(words.size() + 2) * 4});
    for (const RootRange &range : parameter.ranges) {
      words.append({uint32_t(range.resourceClass), range.count, range.firstRegister, range.space});
      if (hasFlags)
        words.push_back(range.flags);
      words.push_back(range.offset);
    }
    return;
  }
  const RootRange &range = parameter.ranges.front();
  words.append({range.firstRegister, range.space});
  if (parameter.kind == RootParameter::Kind::Constants)
    words.push_back(parameter.constantCount);
  else if (hasFlags)
    words.push_back(range.flags);
}

void writeSampler(const StaticSampler &sampler, Words &words) {
  words.push_back(sampler.filter);
  llvm::append_range(words, sampler.addressModes);
  words.append({std::bit_cast<uint32_t>(sampler.mipLodBias), sampler.maxAnisotropy, sampler.comparison,
                sampler.borderColor, std::bit_cast<uint32_t>(sampler.minLod), std::bit_cast<uint32_t>(sampler.maxLod),
                sampler.shaderRegister, sampler.space, uint32_t(sampler.visibility)});
}

/// After the first fault every read gives zero, so the callers need not check each one.
class Reader {
public:
  explicit Reader(llvm::ArrayRef<uint8_t> bytes) : bytes_(bytes), unclaimedWords_(bytes.size() / 4) {}

  llvm::Expected<RootSignature> read() {
    RootSignature signature;
    const uint32_t version = word();
    if (version != 1 && version != 2)
      fail("its version is neither 1.0 nor 1.1");
    signature.minorVersion = version - 1;
    hasFlags_ = version == 2;
    signature.parameters.resize(count(ParameterWords));
    const uint32_t parametersOffset = word();
    signature.samplers.resize(count(SamplerWords));
    const uint32_t samplersOffset = word();
    signature.flags = word();
    for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
      position_ = parametersOffset + uint64_t(index) * ParameterWords * 4;
      readParameter(parameter);
    }
    position_ = samplersOffset;
    for (StaticSampler &sampler : signature.samplers)
      readSampler(sampler);
    if (!fault_.empty())
      return inputError("the root signature is damaged: " + fault_);
    return signature;
  }

private:
  void fail(llvm::StringRef fault) {
    if (fault_.empty())
      fault_ = fault;
  }

  uint32_t word() {
    if (position_ + 4 > bytes_.size())
      fail("it ends too early");
    if (!fault_.empty())
      return 0;
    position_ += 4;
    return llvm::support::endian::read32le(bytes_.data() + position_ - 4);
  }

  /// All records together must fit in the part, so that a few bytes cannot ask for much memory.
  uint32_t count(uint32_t wordsEach) {
    const uint64_t records = word();
    if (records * wordsEach > unclaimedWords_) {
      fail("it counts more entries than it holds");
      return 0;
    }
    unclaimedWords_ -= records * wordsEach;
    return records;
  }

  template <typename Enum> Enum enumerator(Enum last, llvm::StringRef fault) {
    const uint32_t value = word();
    if (value > uint32_t(last))
      fail(fault);
    return Enum(std::min(value, uint32_t(last)));
  }

  Visibility visibility() { return enumerator(Visibility::Mesh, "it has an unknown visibility"); }

  void readTable(RootParameter &parameter) {
    const uint64_t rangeWords = hasFlags_ ? 6 : 5;
    parameter.ranges.resize(count(rangeWords));
    position_ = word();
    // Microsoft's validator wants room for one range even in a table that has none.
    if (position_ + rangeWords * 4 > bytes_.size())
      fail("a table lies too near its end");
    for (RootRange &range : parameter.ranges) {
      range.resourceClass = enumerator(ResourceClass::Sampler, "it has an unknown type of range");
      range.count = word();
      range.firstRegister = word();
      range.space = word();
      range.flags = hasFlags_ ? word() : 0;
      range.offset = word();
    }
  }

  void readParameter(RootParameter &parameter) {
    const ParameterType type = enumerator(UAVType, "it has an unknown type of parameter");
    parameter.visibility = visibility();
    position_ = word();
    if (type == TableType)
      return readTable(parameter);
    RootRange &range = parameter.ranges.emplace_back();
    range.resourceClass = type == SRVType   ? ResourceClass::SRV
                          : type == UAVType ? ResourceClass::UAV
                                            : ResourceClass::CBuffer;
    range.firstRegister = word();
    range.space = word();
    parameter.kind = type == ConstantsType ? RootParameter::Kind::Constants : RootParameter::Kind::Descriptor;
    if (type == ConstantsType)
      parameter.constantCount = word();
    else if (hasFlags_)
      range.flags = word();
  }

  void readSampler(StaticSampler &sampler) {
    sampler.filter = word();
    for (uint32_t &mode : sampler.addressModes)
      mode = word();
    sampler.mipLodBias = std::bit_cast<float>(word());
    sampler.maxAnisotropy = word();
    sampler.comparison = word();
    sampler.borderColor = word();
    sampler.minLod = std::bit_cast<float>(word());
    sampler.maxLod = std::bit_cast<float>(word());
    sampler.shaderRegister = word();
    sampler.space = word();
    sampler.visibility = visibility();
  }

  llvm::ArrayRef<uint8_t> bytes_;
  uint64_t unclaimedWords_;
  uint64_t position_ = 0;
  bool hasFlags_ = false;
  llvm::StringRef fault_;
};

} // namespace

std::vector<uint8_t> writeRootSignature(const RootSignature &signature) {
  Words words(HeaderWords + ParameterWords * signature.parameters.size());
  for (auto [index, parameter] : llvm::enumerate(signature.parameters)) {
    const std::array entry = {typeOf(parameter), uint32_t(parameter.visibility), uint32_t(words.size() * 4)};
    llvm::copy(entry, &words[HeaderWords + ParameterWords * index]);
    writePayload(parameter, signature.minorVersion >= 1, words);
  }
  const std::array<uint32_t, HeaderWords> header = {signature.minorVersion + 1,
                                                    uint32_t(signature.parameters.size()),
                                                    HeaderWords * 4,
                                                    uint32_t(signature.samplers.size()),
                                                    uint32_t(words.size() * 4),
                                                    signature.flags};
  llvm::copy(header, words.begin());
  for (const StaticSampler &sampler : signature.samplers)
    writeSampler(sampler, words);

  std::vector<uint8_t> bytes(words.size() * 4);
  for (auto [index, word] : llvm::enumerate(words))
    llvm::support::endian::write32le(&bytes[index * 4], word);
  return bytes;
}

llvm::Expected<RootSignature> readRootSignature(llvm::ArrayRef<uint8_t> bytes) { return Reader(bytes).read(); }

} // namespace dxkiln::dxil
