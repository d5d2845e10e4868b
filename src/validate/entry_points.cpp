// The attributes of entry points, against Direct3D 12's limits.
#include "dxil/analysis/packing.h"
#include "dxil/names.h"
#include "validate/validator.h"

namespace dxkiln::validate {
namespace {

constexpr unsigned MaxControlPoints = 32;

uint64_t scalarCount(const Signature &signature) {
  uint64_t count = 0;
  for (const SignatureElement &element : signature)
    count += uint64_t(element.rows()) * element.columns;
  return count;
}

} // namespace

unsigned vertexCount(InputPrimitive primitive) {
  switch (primitive) {
  case InputPrimitive::Point: return 1;
  case InputPrimitive::Line: return 2;
  case InputPrimitive::Triangle: return 3;
  case InputPrimitive::LineWithAdjacency: return 4;
  case InputPrimitive::TriangleWithAdjacency: return 6;
  default:
    unsigned controlPoints = unsigned(primitive) - unsigned(InputPrimitive::ControlPointPatch1) + 1;
    return controlPoints <= MaxControlPoints ? controlPoints : 0;
  }
}

void Validator::checkEntry(const EntryPoint &entry) {
  unsigned firstModel = entry.stage == Stage::Node   ? 8
                        : entry.stage >= Stage::Mesh ? 5
                        : isRayStage(entry.stage)    ? 3
                                                     : 0;
  if (!atLeast(firstModel))
    report(Rule::FeatureNeedsModel, dxil::nameOf(entry.stage) + " shaders come with 6." + llvm::Twine(firstModel));
  switch (entry.stage) {
  case Stage::Node: checkNode(entry); [[fallthrough]];
  case Stage::Compute: checkThreads(entry, {1024, 1024, 64}, 1024); break;
  case Stage::Mesh: checkMesh(entry); [[fallthrough]];
  case Stage::Amplification: checkThreads(entry, {128, 128, 128}, 128); break;
  case Stage::Hull: checkHull(entry); [[fallthrough]];
  case Stage::Domain: checkDomain(entry); break;
  case Stage::Geometry: checkGeometry(entry); break;
  case Stage::Pixel: checkDepthOutput(entry); break;
  default: break;
  }
  checkWaveSize(entry);
  for (SignatureKind kind : SignatureKinds)
    checkSignature(entry, kind);
  checkOutputsWritten(entry);
  checkReachedCode(entry);
}

void Validator::checkThreads(const EntryPoint &entry, std::array<unsigned, 3> most, unsigned mostInAll) {
  auto [x, y, z] = entry.threads;
  size_t earlierReports = reports_;
  requireRange(Rule::ThreadGroupSize, "x", x, 1, most[0]);
  requireRange(Rule::ThreadGroupSize, "y", y, 1, most[1]);
  requireRange(Rule::ThreadGroupSize, "z", z, 1, most[2]);
  if (reports_ == earlierReports)
    requireRange(Rule::ThreadGroupSize, "the number of threads", x * y * z, 0, mostInAll);
}

void Validator::checkWaveSize(const EntryPoint &entry) {
  auto [least, most, preferred] = entry.waveSize;
  if ((least | most | preferred) == 0)
    return;
  auto isSize = [](unsigned size) { return size >= 4 && size <= 128 && llvm::isPowerOf2_32(size); };
  if (entry.stage != Stage::Compute && entry.stage != Stage::Node)
    report(Rule::BadWaveSize, "only compute and node shaders can ask for one");
  else if (!isSize(least) || (most && !isSize(most)) || (preferred && !isSize(preferred)))
    report(Rule::BadWaveSize, "it must be a power of two from 4 to 128");
  else if ((most && most < least) || (preferred && most != least && (preferred < least || preferred > most)))
    report(Rule::BadWaveSize, "the least, the preferred and the most must be in that order");
  else if (!atLeast(most ? 8 : 6))
    report(Rule::BadWaveSize, most ? "a range needs shader model 6.8" : "it needs shader model 6.6");
}

void Validator::checkGeometry(const EntryPoint &entry) {
  const GeometryProperties &geometry = entry.geometry;
  requireRange(Rule::BadGeometry, "maxvertexcount", geometry.maxVertexCount, 0, 1024);
  requireRange(Rule::BadGeometry, "the number of instances", geometry.instanceCount, 1, 32);
  using enum PrimitiveTopology;
  if (!llvm::is_contained({PointList, LineStrip, TriangleStrip}, geometry.topology) || geometry.streamMask % 16 == 0)
    report(Rule::BadGeometry, "it must put out points, line strips or triangle strips");
  if (geometry.input != InputPrimitive::Undefined && vertexCount(geometry.input) == 0)
    report(Rule::BadGeometry, "its input primitive is unknown");
  requireRange(Rule::SignatureSize, "the number of components in all its vertices",
               scalarCount(entry.outputs) * geometry.maxVertexCount, 0, 1024);
}

void Validator::checkHull(const EntryPoint &entry) {
  const TessellationProperties &hull = entry.tessellation;
  auto require = [&](bool condition, const char *fault) {
    if (!condition)
      report(Rule::BadTessellation, fault);
  };
  requireRange(Rule::BadTessellation, "the number of output control points", hull.outputControlPoints, 1,
               MaxControlPoints);
  require(hull.inputControlPoints != 0 || entry.inputs.empty(), "there are inputs, but no control points");
  require(hull.partitioning != TessellatorPartitioning::Undefined, "the partitioning is not given");
  require(hull.output != TessellatorOutput::Undefined && hull.output <= TessellatorOutput::TriangleCounterclockwise,
          "the output topology is not given");
  require(!(hull.maxFactor < 1 || hull.maxFactor > 64), "maxtessfactor must be from 1 to 64");
  require(hull.output <= TessellatorOutput::Point ||
              (hull.output == TessellatorOutput::Line) == (hull.domain == TessellatorDomain::Isoline),
          "the output topology does not suit the domain");
}

void Validator::checkDomain(const EntryPoint &entry) {
  TessellatorDomain domain = entry.tessellation.domain;
  requireRange(Rule::BadTessellation, "the number of input control points", entry.tessellation.inputControlPoints, 0,
               MaxControlPoints);
  if (domain == TessellatorDomain::Undefined || domain > TessellatorDomain::Quad)
    return report(Rule::BadTessellation, "the domain is not given");
  // Isolines, triangles and quads have 2, 3 and 4 factors for their edges, and two fewer for the inside.
  unsigned edges = unsigned(domain) + 1;
  for (auto [kind, count] : {std::pair(SemanticKind::TessFactor, edges), {SemanticKind::InsideTessFactor, edges - 2}}) {
    auto found = std::ranges::find(entry.patchConstants, kind, &SignatureElement::kind);
    if (found == entry.patchConstants.end() ? entry.stage == Stage::Hull && count != 0
                                            : found->rows() != count || found->columns > 1)
      report(Rule::TessellationFactors, semanticName(kind) + " must be an array of " + llvm::Twine(count));
  }
}

void Validator::checkMesh(const EntryPoint &entry) {
  const MeshProperties &mesh = entry.mesh;
  requireRange(Rule::MeshSize, "the number of vertices", mesh.maxVertices, 0, 256);
  requireRange(Rule::MeshSize, "the number of primitives", mesh.maxPrimitives, 0, 256);
  requireRange(Rule::MeshSize, "the number of registers",
               uint64_t(registerCount(entry.outputs)) + registerCount(entry.patchConstants), 0, MaxSignatureRegisters);
  uint64_t bytes = 4 * (scalarCount(entry.outputs) * llvm::alignTo(mesh.maxVertices, 32) +
                        scalarCount(entry.patchConstants) * llvm::alignTo(mesh.maxPrimitives, 32));
  requireRange(Rule::MeshSize, "its size in bytes", bytes, 0, 32 * 1024);
  requireRange(Rule::MeshSize, "its size in bytes with the payload", bytes + entry.payloadSize, 0, 47 * 1024);
}

void Validator::checkNode(const EntryPoint &entry) {
  if (entry.node.inputs.size() > 1)
    report(Rule::NodeInput, "'" + entry.name + "' has more than one");
  uint32_t wanted = entry.node.launch == NodeLaunch::Thread       ? NodePort::ThreadRecord
                    : entry.node.launch == NodeLaunch::Coalescing ? NodePort::GroupRecord
                                                                  : NodePort::DispatchRecord;
  for (const NodePort &input : entry.node.inputs)
    if (!(input.flags & NodePort::EmptyRecord) && (input.flags & NodePort::DispatchRecord) != wanted)
      report(Rule::NodeInput, "'" + entry.name + "' has " + dxil::nameOf(entry.node.launch) + " launch");
}

} // namespace dxkiln::validate
