// The names of DXIL's enumerators, each list in the order of its enumeration.

#include "dxil/names.h"

namespace dxkiln::dxil {
namespace {

/// The word of a list at the position of `value`. A dash stands for a gap in the numbers.
template <typename Enum> llvm::StringRef wordAt(Enum value, llvm::StringRef words) {
  for (unsigned skipped = 0; skipped < unsigned(value); ++skipped)
    words = words.split(' ').second;
  llvm::StringRef word = words.split(' ').first;
  return word.empty() || word == "-" ? "invalid" : word;
}

} // namespace

llvm::StringRef nameOf(Stage stage) {
  return wordAt(stage, "pixel vertex geometry hull domain compute library raygeneration intersection anyhit closesthit "
                       "miss callable mesh amplification node");
}

std::optional<Stage> stageNamed(llvm::StringRef name) {
  for (unsigned number = 0; number <= unsigned(Stage::Node); ++number)
    if (nameOf(Stage(number)) == name)
      return Stage(number);
  return std::nullopt;
}

llvm::StringRef profilePrefix(Stage stage) {
  return wordAt(stage, "ps vs gs hs ds cs lib lib lib lib lib lib lib ms as lib");
}

std::optional<Stage> stageOfProfilePrefix(llvm::StringRef prefix) {
  for (unsigned stage = 0; stage <= unsigned(Stage::Node); ++stage)
    if (profilePrefix(Stage(stage)) == prefix)
      return Stage(stage);
  return std::nullopt;
}

llvm::StringRef nameOf(ComponentType type) {
  return wordAt(type, "- i1 i16 u16 i32 u32 i64 u64 f16 f32 f64 snorm_f16 unorm_f16 snorm_f32 unorm_f32 snorm_f64 "
                      "unorm_f64 p32i8 p32u8");
}

llvm::StringRef sourceName(ComponentType type, bool native16BitTypes) {
  if (bitWidth(type) == 16 && !native16BitTypes)
    return isFloat(type) ? "min16float" : type == ComponentType::I16 ? "min16int" : "min16uint";
  return wordAt(type, "- bool int16_t uint16_t int uint int64_t uint64_t half float double half half float float "
                      "double double int8_t4_packed uint8_t4_packed");
}

llvm::StringRef nameOf(ResourceClass resourceClass) { return wordAt(resourceClass, "SRV UAV CBV Sampler"); }

llvm::StringRef nameOf(ResourceKind kind) {
  return wordAt(kind, "- Texture1D Texture2D Texture2DMS Texture3D TextureCube Texture1DArray Texture2DArray "
                      "Texture2DMSArray TextureCubeArray TypedBuffer RawBuffer StructuredBuffer CBuffer Sampler "
                      "TBuffer AccelerationStructure FeedbackTexture2D FeedbackTexture2DArray");
}

llvm::StringRef nameOf(Interpolation interpolation) {
  return wordAt(interpolation, "undefined nointerpolation linear centroid noperspective noperspective_centroid sample "
                               "noperspective_sample");
}

llvm::StringRef nameOf(InputPrimitive primitive) {
  return wordAt(primitive, "undefined point line triangle - - lineadj triangleadj");
}

llvm::StringRef nameOf(PrimitiveTopology topology) {
  return wordAt(topology, "undefined point_list line_list line_strip triangle_list triangle_strip");
}

llvm::StringRef nameOf(TessellatorDomain domain) { return wordAt(domain, "undefined isoline tri quad"); }

llvm::StringRef nameOf(TessellatorPartitioning partitioning) {
  return wordAt(partitioning, "undefined integer pow2 fractional_odd fractional_even");
}

llvm::StringRef nameOf(TessellatorOutput output) {
  return wordAt(output, "undefined point line triangle_cw triangle_ccw");
}

llvm::StringRef nameOf(MeshTopology topology) { return wordAt(topology, "undefined line triangle"); }

llvm::StringRef nameOf(DenormalMode mode) { return wordAt(mode, "any preserve ftz"); }

llvm::StringRef nameOf(NodeLaunch launch) { return wordAt(launch, "undefined broadcasting coalescing thread"); }

llvm::StringRef nameOf(SubobjectKind kind) {
  return wordAt(kind, "StateObjectConfig GlobalRootSignature LocalRootSignature - - - - - "
                      "SubobjectToExportsAssociation RaytracingShaderConfig RaytracingPipelineConfig HitGroup "
                      "RaytracingPipelineConfig1");
}

} // namespace dxkiln::dxil
