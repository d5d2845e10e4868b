#include "hlsl/ast/objects.h"

#include "dxil/interface.h"

namespace dxkiln::hlsl {
namespace {

using enum ObjectArguments;
using enum dxil::ResourceClass;
using Kind = dxil::ResourceKind;

using Port = dxil::NodePort;

constexpr ObjectInfo node(llvm::StringLiteral name, uint8_t flags, uint8_t groups) {
  return {.name = name,
          .arguments = flags & Port::EmptyRecord ? None : Element,
          .families = NodeObject,
          .nodeFlags = flags,
          .nodeGroups = groups};
}

constexpr ObjectInfo Objects[] = {
    {"Texture1D", OptionalElement, Sized | Mipmapped | Sampled | Compared, SRV, Kind::Texture1D, 1, 1},
    {"Texture1DArray", OptionalElement, Sized | Mipmapped | Sampled | Compared, SRV, Kind::Texture1DArray, 2, 1},
    {"Texture2D", OptionalElement, Sized | Mipmapped | Sampled | Compared | Gathered | Gathered2D, SRV, Kind::Texture2D,
     2, 2},
    {"Texture2DArray", OptionalElement, Sized | Mipmapped | Sampled | Compared | Gathered | Gathered2D, SRV,
     Kind::Texture2DArray, 3, 2},
    {"Texture3D", OptionalElement, Sized | Mipmapped | Sampled, SRV, Kind::Texture3D, 3, 3},
    {"TextureCube", OptionalElement, Sized | Sampled | Compared | Gathered, SRV, Kind::TextureCube, 3, 3},
    {"TextureCubeArray", OptionalElement, Sized | Sampled | Compared | Gathered, SRV, Kind::TextureCubeArray, 4, 3},
    {"Texture2DMS", ElementAndOptionalCount, Sized | Multisampled, SRV, Kind::Texture2DMS, 2, 2},
    {"Texture2DMSArray", ElementAndOptionalCount, Sized | Multisampled, SRV, Kind::Texture2DMSArray, 3, 2},
    {"RWTexture2DMS", ElementAndOptionalCount, Sized | Multisampled, UAV, Kind::Texture2DMS, 2, 2},
    {"RWTexture2DMSArray", ElementAndOptionalCount, Sized | Multisampled, UAV, Kind::Texture2DMSArray, 3, 2},
    {"RWTexture1D", OptionalElement, Sized | Elements, UAV, Kind::Texture1D, 1, 1},
    {"RWTexture1DArray", OptionalElement, Sized | Elements, UAV, Kind::Texture1DArray, 2, 1},
    {"RWTexture2D", OptionalElement, Sized | Elements, UAV, Kind::Texture2D, 2, 2},
    {"RWTexture2DArray", OptionalElement, Sized | Elements, UAV, Kind::Texture2DArray, 3, 2},
    {"RWTexture3D", OptionalElement, Sized | Elements, UAV, Kind::Texture3D, 3, 3},
    {"RWBuffer", OptionalElement, Sized | Elements, UAV, Kind::TypedBuffer},
    {"RWByteAddressBuffer", None, Sized | Bytes | WritableBytes, UAV, Kind::RawBuffer},
    {"RWStructuredBuffer", Element, Sized | Elements | Counted, UAV, Kind::StructuredBuffer},
    {"RasterizerOrderedTexture1D", OptionalElement, Sized | Elements | RasterizerOrdered, UAV, Kind::Texture1D, 1, 1},
    {"RasterizerOrderedTexture1DArray", OptionalElement, Sized | Elements | RasterizerOrdered, UAV,
     Kind::Texture1DArray, 2, 1},
    {"RasterizerOrderedTexture2D", OptionalElement, Sized | Elements | RasterizerOrdered, UAV, Kind::Texture2D, 2, 2},
    {"RasterizerOrderedTexture2DArray", OptionalElement, Sized | Elements | RasterizerOrdered, UAV,
     Kind::Texture2DArray, 3, 2},
    {"RasterizerOrderedTexture3D", OptionalElement, Sized | Elements | RasterizerOrdered, UAV, Kind::Texture3D, 3, 3},
    {"RasterizerOrderedBuffer", OptionalElement, Sized | Elements | RasterizerOrdered, UAV, Kind::TypedBuffer},
    {"RasterizerOrderedByteAddressBuffer", None, Sized | Bytes | WritableBytes | RasterizerOrdered, UAV,
     Kind::RawBuffer},
    {"RasterizerOrderedStructuredBuffer", Element, Sized | Elements | Counted | RasterizerOrdered, UAV,
     Kind::StructuredBuffer},
    {"Buffer", OptionalElement, Sized | Elements, SRV, Kind::TypedBuffer},
    {"ByteAddressBuffer", None, Sized | Bytes, SRV, Kind::RawBuffer},
    {"StructuredBuffer", Element, Sized | Elements, SRV, Kind::StructuredBuffer},
    {"AppendStructuredBuffer", Element, Sized | Appended, UAV, Kind::StructuredBuffer},
    {"ConsumeStructuredBuffer", Element, Sized | Consumed, UAV, Kind::StructuredBuffer},
    {"FeedbackTexture2D", Element, Sized | Feedback, UAV, Kind::FeedbackTexture2D, 2, 2},
    {"FeedbackTexture2DArray", Element, Sized | Feedback, UAV, Kind::FeedbackTexture2DArray, 3, 2},
    {"ConstantBuffer", Element, View, CBuffer, Kind::CBuffer},
    {"TextureBuffer", Element, View, SRV, Kind::TBuffer},
    {"SamplerState", None, 0, Sampler, Kind::Sampler},
    {"SamplerComparisonState", None, ComparisonSampler, Sampler, Kind::Sampler},
    {"RaytracingAccelerationStructure", None, 0, SRV, Kind::AccelerationStructure},
    {"RayQuery", Flags, Query},
    {"dx::HitObject", None, HitObject},
    {"PointStream", Element, Stream},
    {"LineStream", Element, Stream},
    {"TriangleStream", Element, Stream},
    {"InputPatch", ElementAndCount, Patch},
    {"OutputPatch", ElementAndCount, Patch},
    node("DispatchNodeInputRecord", Port::Input | Port::DispatchRecord, OneRecord),
    node("RWDispatchNodeInputRecord", Port::Input | Port::DispatchRecord | Port::ReadWrite, OneRecord | SharedInput),
    node("GroupNodeInputRecords", Port::Input | Port::GroupRecord, ManyRecords | CountedInput),
    node("RWGroupNodeInputRecords", Port::Input | Port::GroupRecord | Port::ReadWrite, ManyRecords | CountedInput),
    node("ThreadNodeInputRecord", Port::Input | Port::ThreadRecord, OneRecord),
    node("RWThreadNodeInputRecord", Port::Input | Port::ThreadRecord | Port::ReadWrite, OneRecord),
    node("EmptyNodeInput", Port::Input | Port::EmptyRecord, CountedInput),
    node("NodeOutput", Port::Output | Port::ReadWrite, RecordOutput),
    node("NodeOutputArray", Port::Output | Port::ReadWrite | Port::NodeArray, OutputArray),
    node("EmptyNodeOutput", Port::Output | Port::EmptyRecord, EmptyOutput),
    node("EmptyNodeOutputArray", Port::Output | Port::EmptyRecord | Port::NodeArray, OutputArray),
    node("GroupNodeOutputRecords", Port::Output | Port::GroupRecord | Port::ReadWrite, ManyRecords | OutputRecords),
    node("ThreadNodeOutputRecords", Port::Output | Port::ThreadRecord | Port::ReadWrite, ManyRecords | OutputRecords),
    {"StateObjectConfig", None, Subobject},
    {"GlobalRootSignature", None, Subobject},
    {"LocalRootSignature", None, Subobject},
    {"SubobjectToExportsAssociation", None, Subobject},
    {"RaytracingShaderConfig", None, Subobject},
    {"RaytracingPipelineConfig", None, Subobject},
    {"RaytracingPipelineConfig1", None, Subobject},
    {"TriangleHitGroup", None, Subobject},
    {"ProceduralPrimitiveHitGroup", None, Subobject},
    {"descriptor heap", None, Heap},
    {"heap descriptor", None, HeapElement},
    {"sampler heap", None, Heap, Sampler, Kind::Invalid},
    {"heap sampler", None, HeapElement, Sampler, Kind::Invalid},
    {"texture", None, Effect},
    {"Texture", None, Effect},
    {"sampler1D", None, Effect},
    {"sampler2D", None, Effect},
    {"sampler3D", None, Effect},
    {"samplerCUBE", None, Effect},
    {"BlendState", None, Effect},
    {"DepthStencilState", None, Effect},
    {"DepthStencilView", None, Effect},
    {"RasterizerState", None, Effect},
    {"RenderTargetView", None, Effect},
    {"ComputeShader", None, Effect},
    {"DomainShader", None, Effect},
    {"GeometryShader", None, Effect},
    {"HullShader", None, Effect},
    {"PixelShader", None, Effect},
    {"VertexShader", None, Effect},
    {"pixelfragment", None, Effect},
    {"vertexfragment", None, Effect},

};

constexpr std::pair<llvm::StringLiteral, uint32_t> Constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", 0x400},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xFF},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 1},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 2},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 4},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
    {"UAV_MEMORY", 1},
    {"GROUP_SHARED_MEMORY", 2},
    {"NODE_INPUT_MEMORY", 4},
    {"NODE_OUTPUT_MEMORY", 8},
    {"ALL_MEMORY", 15},
    {"GROUP_SYNC", 1},
    {"GROUP_SCOPE", 2},
    {"DEVICE_SCOPE", 4},
    {"REORDER_SCOPE", 8},
};

} // namespace

llvm::ArrayRef<ObjectInfo> objects() { return Objects; }

const ObjectInfo *findObject(llvm::StringRef name) {
  const ObjectInfo *found = llvm::find_if(Objects, [&](const ObjectInfo &object) { return object.name == name; });
  return found == std::end(Objects) ? nullptr : found;
}

std::optional<uint32_t> findBuiltinConstant(llvm::StringRef name) {
  for (auto [spelling, value] : Constants)
    if (spelling == name)
      return value;
  return std::nullopt;
}

} // namespace dxkiln::hlsl
