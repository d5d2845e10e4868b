// Carries a draw's vertices through the vertex, hull, domain and geometry stages to the pixels.
#include "execute/graphics/pixels.h"
#include "execute/graphics/tessellator.h"
#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::execute {

using dxil::Opcode;
using dxil::SemanticKind;
using dxil::Stage;

llvm::Error GraphicsStage::run(unsigned threadCount, llvm::function_ref<Bits(const Request &)> perform,
                               llvm::StringRef function) {
  struct Forwarder : Host {
    llvm::function_ref<Bits(const Request &)> to;
    Bits perform(const Request &request) override { return to(request); }
  } host;
  host.to = perform;
  return threadCount == 0 ? llvm::Error::success() : machine.run(entry, threadCount, host, function);
}

namespace {

constexpr uint32_t MaxVertices = 1 << 24;
/// Vertices are shaded in batches of about this many.
constexpr uint32_t BatchSize = 192;
constexpr unsigned MaxControlPoints = 32, MaxGeometryInstances = 32, MaxGeometryVertices = 1024;

/// What vertex, hull, domain and geometry shaders ask alike. A thread reads `corners` and writes `output`.
Bits performCommon(const GraphicsStage &stage, const Request &request, llvm::ArrayRef<Vertex> corners,
                   uint32_t primitive, Vertex &output) {
  const llvm::ArrayRef<Bits> arguments = request.arguments;
  switch (request.opcode) {
  case Opcode::LoadInput:
    return arguments[3] < corners.size() ? stage.inputs.load(corners[arguments[3]], arguments, request.type) : 0;
  case Opcode::StoreOutput: stage.outputs.store(output, arguments, request.type, arguments[3]); return 0;
  case Opcode::PrimitiveID: return primitive;
  case Opcode::OutputControlPointID:
  case Opcode::GSInstanceID: return request.thread();
  case Opcode::ViewID:
  case Opcode::StartVertexLocation:
  case Opcode::StartInstanceLocation: return 0;
  default: return request.refuse();
  }
}

template <size_t Count>
std::array<float, Count> factorsOf(const Port &port, const Vertex &constants, SemanticKind kind) {
  std::array<float, Count> factors = {};
  for (const auto [factor, column] : llvm::zip(factors, port.columnsOf(kind)))
    factor = asFloat(constants[column.row][column.column]);
  return factors;
}

class Draw {
public:
  explicit Draw(const Job &job) : job_(job), bindings_(job.pipeline.draw) {
    for (const Shader &shader : job.shaders)
      stages_[shader.entry->stage] = std::make_unique<GraphicsStage>(job, shader, varyings_);
    for (const VertexAttribute &attribute : bindings_.attributes) {
      const llvm::StringRef name = llvm::StringRef(attribute.name).rtrim("0123456789");
      unsigned index = 0;
      llvm::StringRef(attribute.name).drop_front(name.size()).getAsInteger(10, index);
      attributeRows_.push_back(varyings_.rowOf(name, index));
      vertexStride_ += attribute.format.size * attribute.channels;
    }
  }

  llvm::Error run() {
    if (llvm::Error error = connect())
      return error;
    if (GraphicsStage *mesh = stage(Stage::Mesh))
      return drawMeshes(job_, stage(Stage::Amplification), *mesh, varyings_,
                        [&](const Primitive &primitive) { return rasterize(primitive); });
    return drawVertices();
  }

private:
  GraphicsStage *stage(Stage kind) const {
    const auto found = stages_.find(kind);
    return found == stages_.end() ? nullptr : found->second.get();
  }

  /// Checks that each stage gets the inputs that it reads, and sets up the last.
  llvm::Error connect() {
    const bool hasPatches = bindings_.topology == DrawBindings::Topology::PatchList;
    if (bool(stage(Stage::Hull)) != hasPatches || bool(stage(Stage::Domain)) != hasPatches)
      return inputError("a hull shader, a domain shader and the topology PatchList need each other");
    std::vector<unsigned> given = attributeRows_;
    const GraphicsStage *last = nullptr;
    for (const Stage kind : {Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Mesh, Stage::Pixel}) {
      const GraphicsStage *next = stage(kind);
      if (!next)
        continue;
      for (const Port::Column &column : next->inputs.columns())
        if (column.element->kind == SemanticKind::Arbitrary && column.element->usageMask &&
            !llvm::is_contained(given, column.row))
          return inputError("nothing gives shader '" + next->entry.name + "' its input " + column.element->name);
      given.clear();
      for (const Port::Column &column :
           llvm::concat<const Port::Column>(next->outputs.columns(), next->perPatch.columns()))
        given.push_back(column.row);
      last = kind == Stage::Pixel ? last : next;
    }
    if (!stage(Stage::Pixel))
      return llvm::Error::success();
    Buffer *target = findNamed(job_.pipeline.buffers, bindings_.renderTarget);
    if (!target || target->image.width == 0)
      return inputError("a pixel shader needs a RenderTarget with OutputProps");
    pixels_.emplace(*stage(Stage::Pixel), *last, job_.device.target(*target), varyings_);
    return llvm::Error::success();
  }

  Vertex fetch(const Buffer *buffer, uint32_t number) const {
    Vertex vertex = varyings_.blank();
    for (const auto [attribute, row] : llvm::zip(bindings_.attributes, attributeRows_)) {
      const TexelFormat format = {attribute.format.kind, attribute.format.size};
      const Scalar type = format.wordType();
      const uint64_t offset = number * vertexStride_ + attribute.offset;
      vertex[row][3] = type == Scalar::F32 ? bitsOf(1.0F) : 1;
      if (buffer && offset + attribute.channels * format.channelSize <= buffer->contents[0].size())
        for (unsigned channel = 0; channel < attribute.channels; ++channel)
          vertex[row][channel] = format.decode(
              attribute.format.read(llvm::ArrayRef(buffer->contents[0]).drop_front(offset), channel), type);
    }
    for (const Port::Column &column : stage(Stage::Vertex)->inputs.columnsOf(SemanticKind::VertexID))
      vertex[column.row][0] = number;
    return vertex;
  }

  llvm::Error drawVertices() {
    GraphicsStage &shader = *stage(Stage::Vertex);
    const Buffer *buffer = findNamed(job_.pipeline.buffers, bindings_.vertexBuffer);
    if (!job_.pipeline.vertexCount && (!buffer || vertexStride_ == 0))
      return inputError("a draw needs a VertexCount, or a VertexBuffer and VertexAttributes");
    const uint64_t total =
        job_.pipeline.vertexCount ? *job_.pipeline.vertexCount : buffer->contents[0].size() / vertexStride_;
    if (total > MaxVertices)
      return inputError(llvm::formatv("a draw may have at most {0} vertices", MaxVertices));
    const uint32_t corners = stage(Stage::Hull) ? bindings_.patchControlPoints : uint32_t(bindings_.topology) + 1;
    const uint32_t batchSize = BatchSize / corners * corners;
    for (uint32_t first = 0; first < total; first += batchSize) {
      std::vector<Vertex> inputs;
      for (uint32_t number = first; number < std::min<uint64_t>(first + batchSize, total); ++number)
        inputs.push_back(fetch(buffer, number));
      std::vector<Vertex> outputs(inputs.size(), varyings_.blank());
      auto perform = [&](const Request &request) {
        if (request.opcode == Opcode::LoadInput)
          return shader.inputs.load(inputs[request.thread()], request.arguments, request.type);
        return performCommon(shader, request, {}, 0, outputs[request.thread()]);
      };
      if (llvm::Error error = shader.run(inputs.size(), perform))
        return error;
      for (uint32_t at = 0; at + corners <= outputs.size(); at += corners) {
        const Primitive primitive = {llvm::ArrayRef(outputs).slice(at, corners), (first + at) / corners};
        if (llvm::Error error = stage(Stage::Hull) ? runHull(primitive) : runGeometry(primitive))
          return error;
      }
    }
    return llvm::Error::success();
  }

  llvm::Error runHull(const Primitive &patch) {
    GraphicsStage &hull = *stage(Stage::Hull);
    const dxil::TessellationProperties &properties = hull.entry.tessellation;
    Primitive shaped = {std::vector(std::min(properties.outputControlPoints, MaxControlPoints), varyings_.blank()),
                        patch.id};
    Vertex constants = varyings_.blank();
    auto perform = [&](const Request &request) -> Bits {
      const llvm::ArrayRef<Bits> arguments = request.arguments;
      switch (request.opcode) {
      case Opcode::StorePatchConstant: hull.perPatch.store(constants, arguments, request.type, arguments[3]); return 0;
      case Opcode::LoadPatchConstant: return hull.perPatch.load(constants, arguments, request.type);
      case Opcode::LoadOutputControlPoint:
        return arguments[3] < shaped.corners.size()
                   ? hull.outputs.load(shaped.corners[arguments[3]], arguments, request.type)
                   : 0;
      default:
        return performCommon(hull, request, patch.corners, patch.id,
                             shaped.corners.empty() ? constants : shaped.corners[request.thread()]);
      }
    };
    if (llvm::Error error = hull.run(shaped.corners.size(), perform))
      return error;
    if (llvm::Error error = hull.run(1, perform, properties.patchConstantFunction))
      return error;
    return runDomain(shaped, constants,
                     tessellate(properties, factorsOf<4>(hull.perPatch, constants, SemanticKind::TessFactor),
                                factorsOf<2>(hull.perPatch, constants, SemanticKind::InsideTessFactor)));
  }

  llvm::Error runDomain(const Primitive &patch, const Vertex &constants, const Tessellation &tessellation) {
    GraphicsStage &domain = *stage(Stage::Domain);
    std::vector<Vertex> outputs(tessellation.points.size(), varyings_.blank());
    auto perform = [&](const Request &request) {
      if (request.opcode == Opcode::DomainLocation)
        return bitsOf(tessellation.points[request.thread()][request.arguments[0] % 3]);
      if (request.opcode == Opcode::LoadPatchConstant)
        return domain.perPatch.load(constants, request.arguments, request.type);
      return performCommon(domain, request, patch.corners, patch.id, outputs[request.thread()]);
    };
    if (llvm::Error error = domain.run(outputs.size(), perform))
      return error;
    Primitive primitive = {.id = patch.id};
    for (const uint32_t index : tessellation.indices) {
      primitive.corners.push_back(outputs[index]);
      if (primitive.corners.size() < tessellation.corners)
        continue;
      if (llvm::Error error = runGeometry(primitive))
        return error;
      primitive.corners.clear();
    }
    return llvm::Error::success();
  }

  /// The strips that one instance of a geometry shader emits to stream 0.
  struct Strips {
    Vertex next;
    std::vector<std::vector<Vertex>> strips = {{}};
    unsigned emitted = 0;
  };

  llvm::Error runGeometry(const Primitive &primitive) {
    GraphicsStage *geometry = stage(Stage::Geometry);
    if (!geometry)
      return rasterize(primitive);
    const dxil::GeometryProperties &properties = geometry->entry.geometry;
    std::vector<Strips> instances(std::min(properties.instanceCount, MaxGeometryInstances), {varyings_.blank()});
    auto perform = [&](const Request &request) -> Bits {
      Strips &instance = instances[request.thread()];
      if (request.opcode < Opcode::EmitStream || request.opcode > Opcode::EmitThenCutStream)
        return performCommon(*geometry, request, primitive.corners, primitive.id, instance.next);
      const bool isDrawn = request.arguments[0] == 0;
      if (request.opcode != Opcode::CutStream &&
          instance.emitted++ < std::min(properties.maxVertexCount, MaxGeometryVertices) && isDrawn)
        instance.strips.back().push_back(instance.next);
      if (request.opcode != Opcode::EmitStream && isDrawn && !instance.strips.back().empty())
        instance.strips.emplace_back();
      return 0;
    };
    if (llvm::Error error = geometry->run(instances.size(), perform))
      return error;
    for (const Strips &instance : instances)
      for (const std::vector<Vertex> &strip : instance.strips)
        if (llvm::Error error = drawStrip(strip, properties.topology, primitive.id))
          return error;
    return llvm::Error::success();
  }

  llvm::Error drawStrip(llvm::ArrayRef<Vertex> strip, dxil::PrimitiveTopology topology, uint32_t id) {
    const size_t corners = topology == dxil::PrimitiveTopology::PointList   ? 1
                           : topology == dxil::PrimitiveTopology::LineStrip ? 2
                                                                            : 3;
    for (size_t at = 0; at + corners <= strip.size(); ++at) {
      Primitive primitive = {strip.slice(at, corners), id};
      if (corners == 3 && at % 2 == 1)
        std::swap(primitive.corners[1], primitive.corners[2]);
      if (llvm::Error error = rasterize(primitive))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error rasterize(const Primitive &primitive) {
    return pixels_ ? pixels_->draw(primitive) : llvm::Error::success();
  }

  const Job &job_;
  const DrawBindings &bindings_;
  Varyings varyings_;
  std::map<Stage, std::unique_ptr<GraphicsStage>> stages_;
  std::vector<unsigned> attributeRows_;
  uint64_t vertexStride_ = 0;
  std::optional<PixelStage> pixels_;
};

} // namespace

llvm::Error draw(const Job &job) { return Draw(job).run(); }

} // namespace dxkiln::execute
