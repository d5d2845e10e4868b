// The table of system values, and what each is at each place in the pipeline.

#include "dxil/semantics.h"

#include <iterator>

namespace dxkiln::dxil {
namespace {

using enum SignaturePoint;

template <typename... Points> constexpr uint32_t at(Points... points) { return ((1U << unsigned(points)) | ...); }

/// The points through which a vertex passes after the input assembler, mesh shaders aside.
constexpr uint32_t Vertices = at(VertexOut, HullControlPointIn, HullControlPointOut, DomainControlPointIn, DomainOut,
                                 GeometryVertexIn, GeometryOut, PixelIn);
constexpr uint32_t Patches = at(PatchConstantOut, DomainIn);
constexpr uint32_t Threads = at(ComputeIn, MeshIn, AmplificationIn);
/// Where the hardware does not look at a vertex's system values.
constexpr uint32_t Uninterpreted = at(VertexIn) | Patches;

struct Meaning {
  SemanticUse use = SemanticUse::NotAllowed;
  uint32_t points = 0;
};

struct Semantic {
  llvm::StringLiteral name;
  Meaning meanings[4];
  /// The first shader model 6.x that has it.
  unsigned since = 0;
};

using enum SemanticUse;

/// In the order of `SemanticKind`.
constexpr Semantic Semantics[] = {
    {"", {{Arbitrary, Vertices | Uninterpreted | at(MeshOut, MeshPrimitiveOut)}}},
    {"SV_VertexID", {{SystemValue, at(VertexIn)}}},
    {"SV_InstanceID", {{SystemValue, at(VertexIn)}, {Arbitrary, Vertices}}},
    {"SV_Position", {{SystemValue, Vertices | at(MeshOut)}, {Arbitrary, Uninterpreted}}},
    {"SV_RenderTargetArrayIndex", {{SystemValue, Vertices | at(MeshPrimitiveOut)}, {Arbitrary, Uninterpreted}}},
    {"SV_ViewportArrayIndex", {{SystemValue, Vertices | at(MeshPrimitiveOut)}, {Arbitrary, Uninterpreted}}},
    {"SV_ClipDistance", {{ClipOrCull, Vertices | at(MeshOut)}, {Arbitrary, Uninterpreted}}},
    {"SV_CullDistance", {{ClipOrCull, Vertices | at(MeshOut)}, {Arbitrary, Uninterpreted}}},
    {"SV_OutputControlPointID", {{NotInSignature, at(HullIn)}}},
    {"SV_DomainLocation", {{NotInSignature, at(DomainIn)}}},
    {"SV_PrimitiveID",
     {{NotInSignature, at(PatchConstantIn, HullIn, DomainIn)},
      {Shadow, at(GeometryIn)},
      {SystemGenerated, at(GeometryOut, PixelIn)},
      {SystemValue, at(MeshPrimitiveOut)}}},
    {"SV_GSInstanceID", {{NotInSignature, at(GeometryIn)}}},
    {"SV_SampleIndex", {{Shadow, at(PixelIn)}}},
    {"SV_IsFrontFace", {{SystemGenerated, at(GeometryOut, PixelIn)}}},
    {"SV_Coverage", {{NotInSignature, at(PixelIn)}, {NotPacked, at(PixelOut)}}},
    {"SV_InnerCoverage", {{NotInSignature, at(PixelIn)}}},
    {"SV_Target", {{Target, at(PixelOut)}}},
    {"SV_Depth", {{NotPacked, at(PixelOut)}}},
    {"SV_DepthLessEqual", {{NotPacked, at(PixelOut)}}},
    {"SV_DepthGreaterEqual", {{NotPacked, at(PixelOut)}}},
    {"SV_StencilRef", {{NotPacked, at(PixelOut)}}},
    {"SV_DispatchThreadID", {{NotInSignature, Threads}}},
    {"SV_GroupID", {{NotInSignature, Threads}}},
    {"SV_GroupIndex", {{NotInSignature, Threads}}},
    {"SV_GroupThreadID", {{NotInSignature, Threads}}},
    {"SV_TessFactor", {{TessFactor, Patches}}},
    {"SV_InsideTessFactor", {{TessFactor, Patches}}},
    {"SV_ViewID", {{NotInSignature, at(VertexIn, PatchConstantIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn)}}, 1},
    {"SV_Barycentrics", {{NotPacked, at(PixelIn)}}, 1},
    {"SV_ShadingRate", {{SystemValue, Vertices | at(MeshPrimitiveOut)}}, 4},
    {"SV_CullPrimitive", {{NotInSignature, at(PixelIn)}, {NotPacked, at(MeshPrimitiveOut)}}},
    {"SV_StartVertexLocation", {{NotInSignature, at(VertexIn)}}, 8},
    {"SV_StartInstanceLocation", {{NotInSignature, at(VertexIn)}}, 8},
};
static_assert(std::size(Semantics) == unsigned(SemanticKind::Invalid));

} // namespace

SemanticKind semanticKind(llvm::StringRef name) {
  if (!name.starts_with_insensitive("SV_"))
    return SemanticKind::Arbitrary;
  for (const Semantic &semantic : Semantics)
    if (name.equals_insensitive(semantic.name))
      return SemanticKind(&semantic - Semantics);
  return SemanticKind::Invalid;
}

llvm::StringRef semanticName(SemanticKind kind) {
  return kind < SemanticKind::Invalid ? llvm::StringRef(Semantics[unsigned(kind)].name) : "";
}

SemanticUse semanticUse(SemanticKind kind, SignaturePoint point, Version shaderModel) {
  if (kind >= SemanticKind::Invalid || shaderModel < Version{6, Semantics[unsigned(kind)].since})
    return NotAllowed;
  for (const Meaning &meaning : Semantics[unsigned(kind)].meanings)
    if (meaning.points & at(point))
      return meaning.use;
  return NotAllowed;
}

std::optional<SignaturePoint> signaturePoint(Stage stage, SignatureKind kind) {
  using Point = std::optional<SignaturePoint>;
  auto choose = [&](Point input, Point output, Point patchConstant = std::nullopt) {
    return kind == SignatureKind::Input ? input : kind == SignatureKind::Output ? output : patchConstant;
  };
  switch (stage) {
  case Stage::Vertex: return choose(VertexIn, VertexOut);
  case Stage::Hull: return choose(HullControlPointIn, HullControlPointOut, PatchConstantOut);
  case Stage::Domain: return choose(DomainControlPointIn, DomainOut, DomainIn);
  case Stage::Geometry: return choose(GeometryVertexIn, GeometryOut);
  case Stage::Pixel: return choose(PixelIn, PixelOut);
  case Stage::Mesh: return choose(std::nullopt, MeshOut, MeshPrimitiveOut);
  default: return std::nullopt;
  }
}

SemanticUse elementUse(SemanticKind kind, SignaturePoint point, Version shaderModel) {
  bool isPrimitiveId = point == GeometryVertexIn && kind == SemanticKind::PrimitiveID;
  return semanticUse(kind, isPrimitiveId ? GeometryIn : point, shaderModel);
}

bool isInterpolated(SignaturePoint point) { return at(point) & (Vertices | at(MeshOut, MeshPrimitiveOut)); }

} // namespace dxkiln::dxil
