// Describes a root signature, in the words of the root signature language.

#include "dxil/names.h"
#include "dxil/root_signature/keywords.h"
#include "reflect/json_writer.h"

namespace dxkiln::reflect {
namespace {

using namespace dxil;

void writeFlags(JsonWriter &json, llvm::ArrayRef<RootKeyword> keywords, uint32_t flags) {
  json.attributeArray("flags", [&] {
    for (const RootKeyword &keyword : keywords)
      if (flags & keyword.value)
        json.value(keyword.name);
  });
}

void writeVisibility(JsonWriter &json, Visibility visibility) {
  json.attribute("visibility", keywordOf(RootVisibilities, uint32_t(visibility)));
}

void writeBinding(JsonWriter &json, const RootRange &range) {
  json.attribute("class", nameOf(range.resourceClass));
  json.attribute("space", range.space);
  json.attribute("register", range.firstRegister);
}

void writeParameter(JsonWriter &json, const RootParameter &parameter) {
  constexpr llvm::StringLiteral KindNames[] = {"table", "constants", "descriptor"};
  json.attribute("kind", KindNames[unsigned(parameter.kind)]);
  writeVisibility(json, parameter.visibility);
  if (parameter.kind == RootParameter::Kind::Table)
    return json.objects("ranges", parameter.ranges, [&](const RootRange &range) {
      writeBinding(json, range);
      json.numberOrNull("count", range.count);
      json.numberOrNull("offset", range.offset);
      writeFlags(json, RootRangeFlags, range.flags);
    });
  writeBinding(json, parameter.ranges.front());
  if (parameter.kind == RootParameter::Kind::Constants)
    json.attribute("count", parameter.constantCount);
  else
    writeFlags(json, RootDescriptorFlags, parameter.ranges.front().flags);
}

void writeSampler(JsonWriter &json, const StaticSampler &sampler) {
  json.attribute("space", sampler.space);
  json.attribute("register", sampler.shaderRegister);
  writeVisibility(json, sampler.visibility);
  json.attribute("filter", (keywordOf(FilterReductions, sampler.filter & FilterReductionMask) +
                            keywordOf(FilterModes, sampler.filter & ~FilterReductionMask))
                               .str());
  json.texts("addressModes",
             llvm::map_range(sampler.addressModes, [](uint32_t mode) { return keywordOf(AddressModes, mode); }));
  json.real("mipLodBias", sampler.mipLodBias);
  json.attribute("maxAnisotropy", sampler.maxAnisotropy);
  json.attribute("comparison", keywordOf(ComparisonFunctions, sampler.comparison));
  json.attribute("borderColor", keywordOf(BorderColors, sampler.borderColor));
  json.real("minLod", sampler.minLod);
  json.real("maxLod", sampler.maxLod);
}

} // namespace

llvm::Error writeRootSignature(JsonWriter &json, llvm::ArrayRef<uint8_t> bytes) {
  if (bytes.empty())
    return llvm::Error::success();
  llvm::Expected<RootSignature> signature = readRootSignature(bytes);
  if (!signature)
    return signature.takeError();
  json.attributeObject("rootSignature", [&] {
    json.attribute("version", "1." + std::to_string(signature->minorVersion));
    writeFlags(json, RootSignatureFlags, signature->flags);
    json.objects("parameters", signature->parameters, [&](const RootParameter &item) { writeParameter(json, item); });
    json.objects("staticSamplers", signature->samplers, [&](const StaticSampler &item) { writeSampler(json, item); });
  });
  return llvm::Error::success();
}

} // namespace dxkiln::reflect
