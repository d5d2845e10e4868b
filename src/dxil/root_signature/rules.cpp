// Direct3D 12's rules for a root signature, and for the shader that uses it.
#include "dxil/names.h"
#include "dxil/root_signature/keywords.h"
#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>

#include <bit>
#include <cmath>
#include <map>

namespace dxkiln::dxil {
namespace {

constexpr uint64_t LastNumber = ~0U;
constexpr uint32_t FirstReservedSpace = 0xfffffff0;
/// The top bit has no keyword: only Direct3D itself sets it.
constexpr uint32_t KnownSignatureFlags = 0x80000fff;
constexpr uint32_t DataFlags = RootRange::DataVolatile | RootRange::DataStaticWhileSet | RootRange::DataStatic;

/// What is wrong, or empty if nothing is.
using Fault = std::string;

std::string describeRegisters(const RootRange &range) {
  const char letter = RegisterLetters[unsigned(range.resourceClass)];
  std::string text = llvm::formatv("{0}{1}", letter, range.firstRegister);
  if (range.count == Resource::Unbounded)
    text += " and up";
  else if (range.count > 1)
    text += llvm::formatv(" to {0}{1}", letter, uint64_t(range.firstRegister) + range.count - 1);
  return llvm::formatv("{0} in space {1}", text, range.space);
}

uint64_t lastRegister(const RootRange &range) {
  return range.count == Resource::Unbounded ? LastNumber : uint64_t(range.firstRegister) + range.count - 1;
}

/// The registers that a signature binds, for each visibility.
class RegisterMap {
public:
  struct Entry {
    RootRange range;
    bool isRootDescriptor;
  };

  /// An entry that overlaps `range` and that some shader sees together with it.
  const Entry *findOverlap(const RootRange &range, Visibility visibility) const {
    for (unsigned other = 0; other <= unsigned(Visibility::Mesh); ++other)
      if (visibility == Visibility::All || Visibility(other) == Visibility::All || Visibility(other) == visibility)
        if (const Entry *entry = find(range, Visibility(other)))
          return entry;
    return nullptr;
  }

  /// The entry that holds all of `range` for a shader that sees `visibility`.
  const Entry *findCover(const RootRange &range, Visibility visibility) const {
    const Entry *entry = find(range, Visibility::All);
    if (!entry)
      entry = find(range, visibility);
    const bool covers =
        entry && entry->range.firstRegister <= range.firstRegister && lastRegister(range) <= lastRegister(entry->range);
    return covers ? entry : nullptr;
  }

  Fault add(const Entry &entry, Visibility visibility) {
    if (entry.range.space >= FirstReservedSpace)
      return llvm::formatv("space {0} is reserved for the system", entry.range.space);
    if (const Entry *other = findOverlap(entry.range, visibility))
      return describeRegisters(entry.range) + " overlaps " + describeRegisters(other->range) + ", bound earlier";
    entries_.emplace(keyOf(entry.range, visibility, lastRegister(entry.range)), entry);
    return {};
  }

private:
  /// Ends with the last register. Entries that agree in the rest of the key never overlap.
  using Key = std::tuple<Visibility, ResourceClass, uint32_t, uint64_t>;

  static Key keyOf(const RootRange &range, Visibility visibility, uint64_t shaderRegister) {
    return {visibility, range.resourceClass, range.space, shaderRegister};
  }

  const Entry *find(const RootRange &range, Visibility visibility) const {
    const auto next = entries_.lower_bound(keyOf(range, visibility, range.firstRegister));
    if (next == entries_.end() || next->first > keyOf(range, visibility, LastNumber))
      return nullptr;
    return next->second.range.firstRegister <= lastRegister(range) ? &next->second : nullptr;
  }

  std::map<Key, Entry> entries_;
};

Fault checkFlags(const RootRange &range, bool inTable) {
  const uint32_t known = DataFlags | (inTable ? RootRange::DescriptorsVolatile | RootRange::KeepBoundsChecks : 0);
  if (range.flags & ~known)
    return llvm::formatv("the flags {0:x} are unknown", range.flags & ~known);
  if (range.resourceClass == ResourceClass::Sampler && (range.flags & DataFlags))
    return "samplers have no data, so they take no DATA_ flag";
  if (std::popcount(range.flags & DataFlags) > 1)
    return "only one DATA_ flag may be given";
  if ((range.flags & RootRange::DataStatic) && (range.flags & RootRange::DescriptorsVolatile))
    return "DATA_STATIC cannot be combined with DESCRIPTORS_VOLATILE";
  return {};
}

Fault checkTable(llvm::ArrayRef<RootRange> ranges) {
  const auto isSampler = [](const RootRange &range) { return range.resourceClass == ResourceClass::Sampler; };
  uint64_t nextOffset = 0;
  for (const RootRange &range : ranges) {
    if (isSampler(range) != isSampler(ranges.front()))
      return "a descriptor table cannot mix samplers with other resources";
    if (range.count == 0)
      return "a range needs at least one descriptor";
    const uint64_t offset = range.offset == RootRange::Append ? nextOffset : range.offset;
    if (offset > LastNumber)
      return "a range that follows an unbounded one needs an offset";
    nextOffset = range.count == Resource::Unbounded ? LastNumber + 1 : offset + range.count;
    if (lastRegister(range) > LastNumber || nextOffset > LastNumber + 1)
      return "a range's registers or descriptors run past 4294967295";
  }
  return {};
}

Fault checkParameter(const RootParameter &parameter, RegisterMap &registers) {
  const bool isTable = parameter.kind == RootParameter::Kind::Table;
  Fault fault = isTable ? checkTable(parameter.ranges) : Fault();
  for (const RootRange &range : parameter.ranges) {
    if (fault.empty())
      fault = checkFlags(range, isTable);
    if (fault.empty())
      fault = registers.add({range, parameter.kind == RootParameter::Kind::Descriptor}, parameter.visibility);
  }
  return fault;
}

Fault checkSampler(const StaticSampler &sampler, RegisterMap &registers) {
  if (keywordOf(FilterModes, sampler.filter & ~FilterReductionMask).empty())
    return "the filter is unknown";
  for (const uint32_t mode : sampler.addressModes)
    if (keywordOf(AddressModes, mode).empty())
      return "an address mode is unknown";
  if (!(sampler.mipLodBias >= -16.0F && sampler.mipLodBias <= 15.99F))
    return "mipLODBias must lie between -16 and 15.99";
  if (sampler.maxAnisotropy > 16)
    return "maxAnisotropy must be at most 16";
  if ((sampler.filter & FilterReductionMask) == ComparisonReduction &&
      (sampler.comparison == 0 || keywordOf(ComparisonFunctions, sampler.comparison).empty()))
    return "a comparison filter needs a comparison function";
  if (std::isnan(sampler.minLod) || std::isnan(sampler.maxLod))
    return "minLOD and maxLOD must be numbers";
  return registers.add({{ResourceClass::Sampler, sampler.shaderRegister, sampler.space}, false}, sampler.visibility);
}

std::optional<RootSignatureFault> checkAndMap(const RootSignature &signature, RegisterMap &registers) {
  if (const uint32_t unknown = signature.flags & ~KnownSignatureFlags)
    return RootSignatureFault{llvm::formatv("the root flags {0:x} are unknown", unknown)};
  for (auto [index, parameter] : llvm::enumerate(signature.parameters))
    if (const Fault fault = checkParameter(parameter, registers); !fault.empty())
      return RootSignatureFault{llvm::formatv("root parameter {0}: {1}", index, fault), index};
  for (auto [index, sampler] : llvm::enumerate(signature.samplers))
    if (const Fault fault = checkSampler(sampler, registers); !fault.empty())
      return RootSignatureFault{llvm::formatv("static sampler {0}: {1}", index, fault),
                                signature.parameters.size() + index};
  return std::nullopt;
}

/// How a stage appears in a root signature.
struct StageAccess {
  Visibility visibility = Visibility::All;
  uint32_t denyFlag = 0;
};

StageAccess accessOf(Stage stage) {
  switch (stage) {
  case Stage::Vertex: return {Visibility::Vertex, 0x2};
  case Stage::Hull: return {Visibility::Hull, 0x4};
  case Stage::Domain: return {Visibility::Domain, 0x8};
  case Stage::Geometry: return {Visibility::Geometry, 0x10};
  case Stage::Pixel: return {Visibility::Pixel, 0x20};
  case Stage::Amplification: return {Visibility::Amplification, 0x100};
  case Stage::Mesh: return {Visibility::Mesh, 0x200};
  default: return {};
  }
}

bool fitsRootDescriptor(const ResourceProperties &properties) {
  return !properties.hasCounter &&
         llvm::is_contained({ResourceKind::CBuffer, ResourceKind::RawBuffer, ResourceKind::StructuredBuffer,
                             ResourceKind::AccelerationStructure},
                            properties.kind);
}

llvm::Error checkResource(const Resource &resource, const RootRange &range, const RegisterMap &registers,
                          Visibility visibility) {
  // Of an array without a bound, only the first element has to be bound.
  RootRange needed = range;
  if (lastRegister(range) == LastNumber)
    needed.count = 1;
  const RegisterMap::Entry *cover = registers.findCover(needed, visibility);
  if (cover && (!cover->isRootDescriptor || fitsRootDescriptor(resource.properties)))
    return llvm::Error::success();
  const std::string subject =
      resource.name.empty() ? describeRegisters(range) : "'" + resource.name + "' (" + describeRegisters(range) + ")";
  if (!cover)
    return inputError("the root signature does not bind all of " + subject + " for this stage", resource.place);
  return inputError(
      "the root signature binds " + subject +
          " as a root descriptor, which can only be a raw buffer or a structured buffer without a counter",
      resource.place);
}

} // namespace

std::optional<RootSignatureFault> findFault(const RootSignature &signature) {
  RegisterMap registers;
  return checkAndMap(signature, registers);
}

llvm::Error checkRootSignature(const RootSignature &signature, Stage stage, llvm::ArrayRef<Resource> resources) {
  RegisterMap registers;
  if (const auto fault = checkAndMap(signature, registers))
    return inputError("the root signature is invalid: " + fault->message);
  const StageAccess access = accessOf(stage);
  if (!resources.empty() && (signature.flags & access.denyFlag))
    return inputError("the shader uses resources, but its root signature has " +
                          keywordOf(RootSignatureFlags, access.denyFlag),
                      resources.front().place);
  for (const Resource &resource : resources) {
    if (!resource.firstRegister)
      continue;
    const RootRange range = {resource.properties.resourceClass, *resource.firstRegister, resource.space.value_or(0),
                             resource.count};
    if (llvm::Error error = checkResource(resource, range, registers, access.visibility))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error checkRootSignature(llvm::ArrayRef<uint8_t> bytes, Stage stage, llvm::ArrayRef<Resource> resources) {
  llvm::Expected<RootSignature> signature = readRootSignature(bytes);
  return signature ? checkRootSignature(*signature, stage, resources) : signature.takeError();
}

} // namespace dxkiln::dxil
