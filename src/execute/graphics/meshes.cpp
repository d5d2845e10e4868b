// Runs amplification and mesh shaders, one group after another.
#include "execute/graphics/stage.h"
#include "support/error.h"

namespace dxkiln::execute {

using dxil::Opcode;

namespace {

constexpr Bits MaxOutputs = 256;

struct Launch {
  Extent size = {};
  Bytes payload;
};

/// What one group of a mesh shader makes.
class Meshlet {
public:
  Meshlet(GraphicsStage &stage, const Varyings &varyings, const Launch &launch)
      : stage_(stage), varyings_(varyings), launch_(launch) {}

  Bits perform(const Request &request) {
    const llvm::ArrayRef<Bits> arguments = request.arguments;
    switch (request.opcode) {
    case Opcode::SetMeshOutputCounts:
      vertices_.resize(std::min(arguments[0], MaxOutputs), varyings_.blank());
      attributes_.resize(std::min(arguments[1], MaxOutputs), varyings_.blank());
      indices_.resize(attributes_.size());
      return 0;
    case Opcode::EmitIndices:
      if (arguments[0] < indices_.size())
        indices_[arguments[0]] = {arguments[1], arguments[2], arguments[3]};
      return 0;
    case Opcode::StoreVertexOutput: return store(stage_.outputs, vertices_, request);
    case Opcode::StorePrimitiveOutput: return store(stage_.perPatch, attributes_, request);
    case Opcode::GetMeshPayload:
      if (!payload_)
        payload_ = stage_.machine.addRecord(launch_.payload);
      return payload_;
    case Opcode::ViewID: return 0;
    default: return request.refuse();
    }
  }

  llvm::Error send(PrimitiveSink sink) const {
    const size_t corners = stage_.entry.mesh.topology == dxil::MeshTopology::Line ? 2 : 3;
    for (const auto [number, indices, attributes] : llvm::enumerate(indices_, attributes_)) {
      Primitive primitive = {.id = uint32_t(number)};
      for (const Bits index : llvm::ArrayRef(indices).take_front(corners))
        if (index < vertices_.size())
          primitive.corners.push_back(vertices_[index]);
      bool isCulled = primitive.corners.size() != corners;
      for (const Port::Column &column : stage_.perPatch.columns()) {
        isCulled |= column.element->kind == dxil::SemanticKind::CullPrimitive && attributes[column.row][0];
        for (Vertex &corner : primitive.corners)
          corner[column.row] = attributes[column.row];
      }
      if (llvm::Error error = isCulled ? llvm::Error::success() : sink(primitive))
        return error;
    }
    return llvm::Error::success();
  }

private:
  static Bits store(const Port &port, std::vector<Vertex> &into, const Request &request) {
    if (request.arguments[4] < into.size())
      port.store(into[request.arguments[4]], request.arguments, request.type, request.arguments[3]);
    return 0;
  }

  GraphicsStage &stage_;
  const Varyings &varyings_;
  const Launch &launch_;
  Bits payload_ = 0;
  std::vector<Vertex> vertices_, attributes_;
  std::vector<std::array<Bits, 3>> indices_;
};

/// Runs each group with `perform` for what is not a thread's number, and then calls `finish`.
llvm::Error forEachGroup(GraphicsStage &stage, const Extent &size, llvm::function_ref<Bits(const Request &)> perform,
                         llvm::function_ref<llvm::Error()> finish) {
  llvm::Expected<uint64_t> count = countPoints(size, MaxGroupsPerSide);
  if (!count)
    return count.takeError();
  llvm::Expected<ThreadGrid> grid = ThreadGrid::of(stage.entry, stage.machine.code);
  if (!grid)
    return grid.takeError();
  for (uint64_t index = 0; index < *count; ++index) {
    llvm::Error error = stage.run(grid->size(), [&, group = pointInGrid(index, size)](const Request &request) {
      const std::optional<Bits> number = grid->identify(request, group);
      return number ? *number : perform(request);
    });
    if (llvm::Error first = error ? std::move(error) : finish())
      return first;
  }
  return llvm::Error::success();
}

llvm::Error launchMeshes(GraphicsStage &stage, const Launch &launch, const Varyings &varyings, PrimitiveSink sink) {
  std::optional<Meshlet> meshlet(std::in_place, stage, varyings, launch);
  return forEachGroup(
      stage, launch.size, [&](const Request &request) { return meshlet->perform(request); },
      [&] {
        llvm::Error error = meshlet->send(sink);
        meshlet.emplace(stage, varyings, launch);
        return error;
      });
}

} // namespace

llvm::Error drawMeshes(const Job &job, GraphicsStage *amplification, GraphicsStage &mesh, const Varyings &varyings,
                       PrimitiveSink sink) {
  if (!amplification)
    return launchMeshes(mesh, {job.pipeline.dispatchSize}, varyings, sink);
  Launch launch;
  auto perform = [&](const Request &request) -> Bits {
    if (request.opcode != Opcode::DispatchMesh)
      return request.refuse();
    if (request.thread() == 0)
      launch = {{uint32_t(request.arguments[0]), uint32_t(request.arguments[1]), uint32_t(request.arguments[2])},
                request.pointee().vec()};
    return 0;
  };
  return forEachGroup(*amplification, job.pipeline.dispatchSize, perform,
                      [&] { return launchMeshes(mesh, std::exchange(launch, {}), varyings, sink); });
}

} // namespace dxkiln::execute
