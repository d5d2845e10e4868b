// A recursive-descent parser of the root signature language. Keywords may be in any letter case; registers may not.
#include "hlsl/root_signature/root_signature.h"

#include "dxil/names.h"
#include "dxil/root_signature/keywords.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace dxkiln::hlsl {
namespace {

using dxil::ResourceClass;
using dxil::RootKeyword;
using dxil::RootParameter;
using dxil::RootRange;

constexpr llvm::StringLiteral Spaces = " \t\r\n";
constexpr llvm::StringLiteral Separators = " \t\r\n,=|()";

std::optional<uint32_t> lookUp(llvm::ArrayRef<RootKeyword> keywords, llvm::StringRef word) {
  for (const RootKeyword &keyword : keywords)
    if (keyword.name.equals_insensitive(word))
      return keyword.value;
  return std::nullopt;
}

bool isRegister(llvm::StringRef word) {
  return word.size() > 1 && dxil::RegisterLetters.contains(word[0]) && llvm::isDigit(word[1]);
}

/// After the first error the text seems to end, so every loop stops and no caller has to check.
class Parser {
public:
  Parser(llvm::StringRef text, unsigned minorVersion, bool local)
      : text_(text), token_(text.take_front(0)), local_(local) {
    signature_.minorVersion = minorVersion;
    advance();
  }

  CompiledRootSignature compile() {
    while (!token_.empty()) {
      parseItem();
      if (!token_.empty())
        expect(",");
    }
    if (error_)
      return {{}, error_};
    if (local_)
      signature_.flags |= dxil::RootSignature::LocalFlag;
    if (std::optional<dxil::RootSignatureFault> fault = dxil::findFault(signature_)) {
      llvm::append_range(parameterOffsets_, samplerOffsets_);
      return {{}, RootSignatureError{fault->message, fault->item ? parameterOffsets_[*fault->item] : 0}};
    }
    std::vector<uint8_t> bytes = dxil::writeRootSignature(signature_);
    if (llvm::errorToBool(dxil::readRootSignature(bytes).takeError()))
      return {{}, RootSignatureError{"a descriptor table this near the end needs at least one range"}};
    return {std::move(bytes)};
  }

private:
  /// The arguments that one pair of parentheses has given so far.
  using Given = llvm::SmallVector<llvm::StringRef, 8>;

  size_t offset() const { return token_.data() - text_.data(); }

  void advance() {
    const llvm::StringRef rest = text_.substr(offset() + token_.size()).ltrim(Spaces);
    token_ = rest.take_front(std::max<size_t>(rest.find_first_of(Separators), 1));
  }

  void fail(const llvm::Twine &message, size_t at) {
    if (!error_)
      error_ = {message.str(), at};
    token_ = text_.take_back(0);
  }

  void failExpecting(const llvm::Twine &wanted) {
    const std::string found = token_.empty() ? "the end of the root signature" : "'" + token_.str() + "'";
    fail("expected " + wanted + ", found " + found, offset());
  }

  bool accept(llvm::StringRef word) {
    if (!token_.equals_insensitive(word))
      return false;
    advance();
    return true;
  }

  void expect(llvm::StringRef word) {
    if (!accept(word))
      failExpecting("'" + word + "'");
  }

  std::optional<uint32_t> acceptKeyword(llvm::ArrayRef<RootKeyword> keywords) {
    const std::optional<uint32_t> value = lookUp(keywords, token_);
    if (value)
      advance();
    return value;
  }

  uint32_t parseKeyword(llvm::ArrayRef<RootKeyword> keywords, llvm::StringRef what) {
    const std::optional<uint32_t> value = acceptKeyword(keywords);
    if (!value)
      failExpecting(what + " such as " + keywords.front().name);
    return value.value_or(0);
  }

  uint32_t parseNumber() {
    llvm::StringRef digits = token_;
    digits.consume_front("+");
    uint32_t value = 0;
    if (digits.getAsInteger(10, value))
      failExpecting("a decimal number from 0 to 4294967295");
    advance();
    return value;
  }

  float parseFloat() {
    llvm::StringRef digits = token_;
    const bool isInteger = digits.find_first_of(".eEfF") == llvm::StringRef::npos;
    digits.consume_back_insensitive("f");
    double value = 0;
    if (digits.find_first_not_of("+-.0123456789eE") != llvm::StringRef::npos || digits.getAsDouble(value) ||
        !(llvm::isDigit(digits.back()) || digits.back() == '.') ||
        std::abs(value) > std::numeric_limits<float>::max()) {
      failExpecting("a number that a float can hold");
      return 0;
    }
    advance();
    // The integer -0 has no sign.
    return isInteger && value == 0 ? 0 : static_cast<float>(value);
  }

  uint32_t parseFlags(llvm::ArrayRef<RootKeyword> keywords) {
    if (!token_.empty() && token_.ltrim('0').empty())
      return parseNumber();
    uint32_t flags = 0;
    do
      flags |= parseKeyword(keywords, "0 or a flag");
    while (accept("|"));
    return flags;
  }

  uint32_t parseFilter() {
    for (const RootKeyword &reduction : dxil::FilterReductions) {
      llvm::StringRef rest = token_;
      if (!rest.consume_front_insensitive(reduction.name))
        continue;
      if (const std::optional<uint32_t> mode = lookUp(dxil::FilterModes, rest)) {
        advance();
        return reduction.value + *mode;
      }
    }
    failExpecting("a filter such as FILTER_MIN_MAG_MIP_LINEAR");
    return 0;
  }

  void markGiven(llvm::StringRef name, Given &given) {
    if (llvm::is_contained(given, name))
      fail(name + " is given twice", offset());
    given.push_back(name);
  }

  /// Takes `name =`.
  bool acceptArgument(llvm::StringRef name, Given &given) {
    if (!token_.equals_insensitive(name))
      return false;
    markGiven(name, given);
    advance();
    expect("=");
    return true;
  }

  bool acceptVisibility(dxil::Visibility &visibility, Given &given) {
    if (!acceptArgument("visibility", given))
      return false;
    visibility = dxil::Visibility(parseKeyword(dxil::RootVisibilities, "a visibility"));
    return true;
  }

  bool acceptRangeFlags(RootRange &range, llvm::ArrayRef<RootKeyword> keywords, Given &given) {
    const size_t start = offset();
    if (!acceptArgument("flags", given))
      return false;
    if (signature_.minorVersion == 0)
      fail("flags need root signature version 1.1", start);
    range.flags = parseFlags(keywords);
    return true;
  }

  /// Parses `(argument, ...)`. `acceptOne` takes an argument if it knows it.
  Given parseArguments(llvm::StringRef owner, llvm::function_ref<bool(Given &)> acceptOne) {
    Given given;
    expect("(");
    do {
      if (!acceptOne(given))
        failExpecting("an argument of " + owner);
    } while (accept(","));
    expect(")");
    return given;
  }

  /// As `parseArguments`, for a list that has a register and perhaps a space.
  Given parseBinding(llvm::StringRef owner, RootRange &range, llvm::function_ref<bool(Given &)> acceptOther) {
    constexpr llvm::StringLiteral Register = "the register";
    const size_t start = offset();
    const char letter = dxil::RegisterLetters[unsigned(range.resourceClass)];
    const Given all = parseArguments(owner, [&](Given &given) {
      if (acceptArgument("space", given)) {
        range.space = parseNumber();
        return true;
      }
      if (!isRegister(token_))
        return acceptOther(given);
      if (token_[0] != letter || token_.drop_front().getAsInteger(10, range.firstRegister))
        failExpecting("a register such as " + llvm::Twine(letter) + "0 in " + owner);
      markGiven(Register, given);
      advance();
      return true;
    });
    if (!llvm::is_contained(all, Register))
      fail(owner + " needs a register such as " + llvm::Twine(letter) + "0", start);
    return all;
  }

  RootParameter parseConstants() {
    constexpr llvm::StringLiteral Count = "num32BitConstants";
    const size_t start = offset();
    RootParameter parameter = {.kind = RootParameter::Kind::Constants, .ranges = {{ResourceClass::CBuffer}}};
    const Given all = parseBinding("RootConstants", parameter.ranges.front(), [&](Given &given) {
      if (!acceptArgument(Count, given))
        return acceptVisibility(parameter.visibility, given);
      parameter.constantCount = parseNumber();
      return true;
    });
    if (!llvm::is_contained(all, Count))
      fail("RootConstants needs " + Count, start);
    return parameter;
  }

  RootParameter parseDescriptor(uint32_t resourceClass) {
    RootParameter parameter = {.kind = RootParameter::Kind::Descriptor, .ranges = {{ResourceClass(resourceClass)}}};
    RootRange &range = parameter.ranges.front();
    parseBinding(dxil::keywordOf(dxil::RootRangeClasses, resourceClass), range, [&](Given &given) {
      return acceptVisibility(parameter.visibility, given) || acceptRangeFlags(range, dxil::RootDescriptorFlags, given);
    });
    return parameter;
  }

  RootRange parseRange(uint32_t resourceClass) {
    RootRange range = {ResourceClass(resourceClass)};
    parseBinding(dxil::keywordOf(dxil::RootRangeClasses, resourceClass), range, [&](Given &given) {
      if (acceptArgument("numDescriptors", given))
        range.count = accept("unbounded") ? dxil::Resource::Unbounded : parseNumber();
      else if (acceptArgument("offset", given))
        range.offset = accept("DESCRIPTOR_RANGE_OFFSET_APPEND") ? RootRange::Append : parseNumber();
      else
        return acceptRangeFlags(range, dxil::RootRangeFlags, given);
      return true;
    });
    return range;
  }

  RootParameter parseTable() {
    RootParameter parameter = {.kind = RootParameter::Kind::Table};
    parseArguments("DescriptorTable", [&](Given &given) {
      const std::optional<uint32_t> resourceClass = acceptKeyword(dxil::RootRangeClasses);
      if (!resourceClass)
        return acceptVisibility(parameter.visibility, given);
      parameter.ranges.push_back(parseRange(*resourceClass));
      return true;
    });
    return parameter;
  }

  bool acceptSamplerArgument(dxil::StaticSampler &sampler, Given &given) {
    for (auto [name, mode] : llvm::zip_equal(std::array{"addressU", "addressV", "addressW"}, sampler.addressModes)) {
      if (acceptArgument(name, given)) {
        mode = parseKeyword(dxil::AddressModes, "an address mode");
        return true;
      }
    }
    if (acceptArgument("filter", given))
      sampler.filter = parseFilter();
    else if (acceptArgument("mipLODBias", given))
      sampler.mipLodBias = parseFloat();
    else if (acceptArgument("maxAnisotropy", given))
      sampler.maxAnisotropy = parseNumber();
    else if (acceptArgument("comparisonFunc", given))
      sampler.comparison = parseKeyword(dxil::ComparisonFunctions, "a comparison function");
    else if (acceptArgument("borderColor", given))
      sampler.borderColor = parseKeyword(dxil::BorderColors, "a border color");
    else if (acceptArgument("minLOD", given))
      sampler.minLod = parseFloat();
    else if (acceptArgument("maxLOD", given))
      sampler.maxLod = parseFloat();
    else
      return acceptVisibility(sampler.visibility, given);
    return true;
  }

  dxil::StaticSampler parseSampler() {
    dxil::StaticSampler sampler;
    RootRange range = {ResourceClass::Sampler};
    parseBinding("StaticSampler", range, [&](Given &given) { return acceptSamplerArgument(sampler, given); });
    sampler.shaderRegister = range.firstRegister;
    sampler.space = range.space;
    return sampler;
  }

  void parseRootFlags(size_t start) {
    if (std::exchange(hasRootFlags_, true))
      fail("RootFlags is given twice", start);
    expect("(");
    signature_.flags = parseFlags(dxil::RootSignatureFlags);
    expect(")");
    if (!local_ && (signature_.flags & dxil::RootSignature::LocalFlag))
      fail("a global root signature cannot have the flag LOCAL_ROOT_SIGNATURE", start);
  }

  RootParameter parseParameter() {
    if (accept("RootConstants"))
      return parseConstants();
    if (accept("DescriptorTable"))
      return parseTable();
    const auto allButSamplers = llvm::ArrayRef(dxil::RootRangeClasses).drop_back();
    if (const std::optional<uint32_t> resourceClass = acceptKeyword(allButSamplers))
      return parseDescriptor(*resourceClass);
    failExpecting("RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler");
    return {};
  }

  void parseItem() {
    const size_t start = offset();
    if (accept("RootFlags")) {
      parseRootFlags(start);
    } else if (accept("StaticSampler")) {
      signature_.samplers.push_back(parseSampler());
      samplerOffsets_.push_back(start);
    } else {
      signature_.parameters.push_back(parseParameter());
      parameterOffsets_.push_back(start);
    }
  }

  llvm::StringRef text_;
  /// A word or one separator. Empty at the end of the text.
  llvm::StringRef token_;
  bool local_;
  bool hasRootFlags_ = false;
  dxil::RootSignature signature_;
  llvm::SmallVector<size_t> parameterOffsets_;
  llvm::SmallVector<size_t> samplerOffsets_;
  std::optional<RootSignatureError> error_;
};

} // namespace

CompiledRootSignature compileRootSignature(llvm::StringRef text, unsigned minorVersion, bool local) {
  return Parser(text, minorVersion, local).compile();
}

} // namespace dxkiln::hlsl
