// DXIL's enumerations. The numbers are those that metadata and container parts store.
#pragma once

#include <compare>
#include <cstdint>

namespace dxkiln::dxil {

/// A shader model, DXIL version or validator version.
struct Version {
  unsigned major = 0;
  unsigned minor = 0;
  auto operator<=>(const Version &) const = default;
};

enum class Stage : uint8_t {
  Pixel,
  Vertex,
  Geometry,
  Hull,
  Domain,
  Compute,
  Library,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
  Mesh,
  Amplification,
  Node
};

/// Without native 16-bit types, I16, U16 and F16 mean minimum precision and take 32 bits in buffers.
enum class ComponentType : uint8_t {
  Invalid,
  I1,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F16,
  F32,
  F64,
  SNormF16,
  UNormF16,
  SNormF32,
  UNormF32,
  SNormF64,
  UNormF64,
  PackedS8x32,
  PackedU8x32
};

enum class ResourceClass : uint8_t { SRV, UAV, CBuffer, Sampler };

enum class ResourceKind : uint8_t {
  Invalid,
  Texture1D,
  Texture2D,
  Texture2DMS,
  Texture3D,
  TextureCube,
  Texture1DArray,
  Texture2DArray,
  Texture2DMSArray,
  TextureCubeArray,
  TypedBuffer,
  RawBuffer,
  StructuredBuffer,
  CBuffer,
  Sampler,
  TBuffer,
  AccelerationStructure,
  FeedbackTexture2D,
  FeedbackTexture2DArray
};

enum class Interpolation : uint8_t {
  Undefined,
  Constant,
  Linear,
  LinearCentroid,
  LinearNoPerspective,
  LinearNoPerspectiveCentroid,
  LinearSample,
  LinearNoPerspectiveSample
};

enum class SemanticKind : uint8_t {
  Arbitrary,
  VertexID,
  InstanceID,
  Position,
  RenderTargetArrayIndex,
  ViewportArrayIndex,
  ClipDistance,
  CullDistance,
  OutputControlPointID,
  DomainLocation,
  PrimitiveID,
  GSInstanceID,
  SampleIndex,
  IsFrontFace,
  Coverage,
  InnerCoverage,
  Target,
  Depth,
  DepthLessEqual,
  DepthGreaterEqual,
  StencilRef,
  DispatchThreadID,
  GroupID,
  GroupIndex,
  GroupThreadID,
  TessFactor,
  InsideTessFactor,
  ViewID,
  Barycentrics,
  ShadingRate,
  CullPrimitive,
  StartVertexLocation,
  StartInstanceLocation,
  Invalid
};

/// The three signatures of an entry point.
enum class SignatureKind : uint8_t { Input, Output, PatchConstant };
constexpr SignatureKind SignatureKinds[] = {SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchConstant};

enum class InputPrimitive : uint8_t {
  Undefined,
  Point,
  Line,
  Triangle,
  LineWithAdjacency = 6,
  TriangleWithAdjacency,
  ControlPointPatch1
};
enum class PrimitiveTopology : uint8_t { Undefined, PointList, LineList, LineStrip, TriangleList, TriangleStrip };
enum class TessellatorDomain : uint8_t { Undefined, Isoline, Triangle, Quad };
enum class TessellatorPartitioning : uint8_t { Undefined, Integer, Pow2, FractionalOdd, FractionalEven };
enum class TessellatorOutput : uint8_t { Undefined, Point, Line, TriangleClockwise, TriangleCounterclockwise };
enum class MeshTopology : uint8_t { Undefined, Line, Triangle };
enum class DenormalMode : uint8_t { Any, Preserve, FlushToZero };
enum class NodeLaunch : uint8_t { Undefined, Broadcasting, Coalescing, Thread };

enum class SubobjectKind : uint8_t {
  StateObjectConfig,
  GlobalRootSignature,
  LocalRootSignature,
  SubobjectToExportsAssociation = 8,
  RaytracingShaderConfig,
  RaytracingPipelineConfig,
  HitGroup,
  RaytracingPipelineConfig1
};

constexpr bool isTexture(ResourceKind kind) {
  return kind >= ResourceKind::Texture1D && kind <= ResourceKind::TextureCubeArray;
}
constexpr bool isTyped(ResourceKind kind) { return isTexture(kind) || kind == ResourceKind::TypedBuffer; }
constexpr bool isMultisampled(ResourceKind kind) {
  return kind == ResourceKind::Texture2DMS || kind == ResourceKind::Texture2DMSArray;
}
constexpr bool isFeedback(ResourceKind kind) {
  return kind == ResourceKind::FeedbackTexture2D || kind == ResourceKind::FeedbackTexture2DArray;
}
constexpr bool isRawOrStructured(ResourceKind kind) {
  return kind == ResourceKind::RawBuffer || kind == ResourceKind::StructuredBuffer;
}
constexpr bool isRayStage(Stage stage) { return stage >= Stage::RayGeneration && stage <= Stage::Callable; }

constexpr bool isFloat(ComponentType type) { return type >= ComponentType::F16 && type <= ComponentType::UNormF64; }

/// The bits that a component takes in memory. A `bool` takes 32.
constexpr unsigned bitWidth(ComponentType type) {
  using enum ComponentType;
  if (type == I16 || type == U16 || type == F16 || type == SNormF16 || type == UNormF16)
    return 16;
  return type == I64 || type == U64 || type == F64 || type == SNormF64 || type == UNormF64 ? 64 : 32;
}

constexpr unsigned MaxStreams = 4;
constexpr unsigned GroupSharedAddressSpace = 3;

} // namespace dxkiln::dxil
