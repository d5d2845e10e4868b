// Runs a ray tracing pipeline. Each shader runs as a single thread, and calls the next through the shader table.
#include "execute/pipeline/job.h"
#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::execute {

using dxil::Opcode;
using dxil::Stage;

namespace {

/// Direct3D's limit on rays within rays, and ours on shaders within shaders.
constexpr uint32_t MaxRayDepth = 31;
constexpr size_t MaxCallDepth = 128;

/// A ray on its way, as the shaders that it calls see it.
struct Trace {
  RayQuery query;
  llvm::MutableArrayRef<uint8_t> payload;
  Bytes committedAttributes;
  uint32_t depth = 0;
  uint32_t hitGroupOffset = 0;
  uint32_t geometryStride = 0;
  bool ended = false;
};

/// One core's machines, with one for each depth of calls.
struct Tracer {
  const Job &job;
  Settings settings;
  Extent launch = {};
  uint32_t owner = 0;
  size_t depth = 0;
  uint64_t steps = 0;
  std::map<std::pair<const Code *, size_t>, std::unique_ptr<Machine>> machines;
};

Bytes attributesOf(const Hit &hit) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof hit.barycentrics>>(hit.barycentrics);
  return {bytes.begin(), bytes.end()};
}

void copyWhatFits(llvm::ArrayRef<uint8_t> from, llvm::MutableArrayRef<uint8_t> to) {
  llvm::copy(from.take_front(to.size()), to.begin());
}

/// One call of one shader.
class Invocation : public Host {
public:
  Invocation(Tracer &tracer, Trace &trace, const Hit &hit, llvm::ArrayRef<uint8_t> attributes = {})
      : tracer_(tracer), trace_(trace), hit_(hit), attributes_(attributes) {}

  /// An empty name is a shader that does nothing.
  llvm::Error run(llvm::StringRef name, Stage stage) {
    if (name.empty())
      return llvm::Error::success();
    shader_ = findNamed(tracer_.job.shaders, name);
    if (!shader_ || shader_->entry->stage != stage)
      return inputError("the pipeline's Shaders have no '" + name + "' of the stage that its use needs");
    if (tracer_.depth == MaxCallDepth || tracer_.steps > tracer_.settings.stepLimit)
      return inputError(llvm::formatv("a ray passed the limit of {0} nested shaders or {1} steps", MaxCallDepth,
                                      tracer_.settings.stepLimit));
    std::unique_ptr<Machine> &machine = tracer_.machines[{shader_->code, tracer_.depth++}];
    if (!machine)
      machine = std::make_unique<Machine>(*shader_->code, tracer_.job.device, tracer_.settings);
    machine->owner = tracer_.owner;
    llvm::Error error = machine->run(*shader_->entry, 1, *this);
    tracer_.steps += machine->stepsTaken();
    --tracer_.depth;
    return error;
  }

  void begin(Wave &wave) override {
    copyWhatFits(trace_.payload, parameter(wave, 0));
    copyWhatFits(attributes_, parameter(wave, 1));
  }

  void end(Wave &wave) override { copyWhatFits(parameter(wave, 0), trace_.payload); }

  Bits perform(const Request &request) override {
    const llvm::ArrayRef<Bits> arguments = request.arguments;
    auto checked = [&](llvm::Error error) {
      if (error)
        request.wave.fail(causeOf(std::move(error)));
      return 0;
    };
    Hit seen = hit_;
    if (shader_->entry->stage == Stage::Intersection)
      seen.t = trace_.query.committed.t;
    if (const std::optional<Bits> property = rayProperty(request.opcode, trace_.query.ray, seen, arguments))
      return *property;
    switch (request.opcode) {
    case Opcode::DispatchRaysIndex: return tracer_.launch[arguments[0] % 3];
    case Opcode::DispatchRaysDimensions: return tracer_.job.pipeline.dispatchSize[arguments[0] % 3];
    case Opcode::IgnoreHit: return ignoresHit_ = true;
    case Opcode::AcceptHitAndEndSearch: return trace_.ended = true;
    case Opcode::TraceRay: return checked(traceRay(request));
    case Opcode::CallShader: return checked(callShader(request));
    case Opcode::ReportHit: {
      bool accepted = false;
      checked(reportHit(request).moveInto(accepted));
      return accepted;
    }
    default: return request.refuse();
    }
  }

private:
  llvm::MutableArrayRef<uint8_t> parameter(Wave &wave, size_t position) const {
    const std::vector<Parameter> &parameters = wave.code.routine(shader_->entry->function).parameters;
    if (position >= parameters.size())
      return {};
    return wave.memory(0, parameters[position].pointer, wave.code.layouts[parameters[position].layout].size);
  }

  static llvm::Expected<std::string> record(const std::vector<ShaderRecord> &table, uint64_t index,
                                            llvm::StringRef what) {
    if (index >= table.size())
      return inputError(llvm::formatv("the ShaderBindingTable has no {0} record {1}", what, index));
    return table[index].name;
  }

  llvm::Expected<const HitGroup *> hitGroup(const Trace &trace, const Hit &hit) const {
    const Pipeline &pipeline = tracer_.job.pipeline;
    const uint64_t index =
        trace.hitGroupOffset + uint64_t(trace.geometryStride) * hit.geometry + hit.instance.hitGroupOffset;
    llvm::Expected<std::string> name = record(pipeline.shaderTable.hitGroups, index, "HitGroup");
    if (!name)
      return name.takeError();
    if (const HitGroup *group = findNamed(pipeline.hitGroups, *name))
      return group;
    return inputError("there is no hit group named '" + *name + "'");
  }

  llvm::Error runOfGroup(Trace &trace, std::string HitGroup::*shader, Stage stage) {
    llvm::Expected<const HitGroup *> group = hitGroup(trace, hit_);
    return group ? run((*group)->*shader, stage) : group.takeError();
  }

  /// Lets the any-hit shader judge, and commits the hit unless it is ignored.
  llvm::Expected<bool> offer(Trace &trace, const Hit &hit, llvm::ArrayRef<uint8_t> attributes) {
    Invocation judge(tracer_, trace, hit, attributes);
    if (llvm::Error error =
            hit.opaque ? llvm::Error::success() : judge.runOfGroup(trace, &HitGroup::anyHit, Stage::AnyHit))
      return error;
    if (judge.ignoresHit_)
      return false;
    trace.query.commit(hit);
    trace.committedAttributes = attributes;
    trace.ended |= bool(trace.query.ray.flags & Ray::AcceptFirstHit);
    return true;
  }

  llvm::Expected<bool> reportHit(const Request &request) {
    Hit hit = hit_;
    hit.t = asFloat(request.arguments[0]);
    hit.kind = request.arguments[1];
    if (trace_.ended || !trace_.query.inRange(hit.t))
      return false;
    return offer(trace_, hit, request.pointee());
  }

  llvm::Error traverse(Trace &trace) {
    while (!trace.ended && trace.query.proceed()) {
      const Hit &hit = trace.query.candidate;
      if (llvm::Error error =
              hit.shape == Hit::Shape::Triangle
                  ? offer(trace, hit, attributesOf(hit)).takeError()
                  : Invocation(tracer_, trace, hit).runOfGroup(trace, &HitGroup::intersection, Stage::Intersection))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error traceRay(const Request &request) {
    const llvm::ArrayRef<Bits> arguments = request.arguments;
    const Pipeline &pipeline = tracer_.job.pipeline;
    const View &view = request.wave.machine.view(arguments[0]);
    if (!view.fault.empty())
      return inputError(view.fault);
    if (trace_.depth >= std::min(pipeline.maxRayDepth, MaxRayDepth))
      return inputError(llvm::formatv("rays nest more than {0} deep: see MaxTraceRecursionDepth", trace_.depth));
    Trace trace = {.payload = request.pointee(),
                   .depth = trace_.depth + 1,
                   .hitGroupOffset = uint32_t(arguments[3] % 16),
                   .geometryStride = uint32_t(arguments[4] % 16)};
    trace.query.begin(view.scene, Ray::from(arguments[1], arguments[2], arguments.slice(6)));
    if (llvm::Error error = traverse(trace))
      return error;

    const Hit &hit = trace.query.committed;
    const Bytes attributes = hit.shape == Hit::Shape::Triangle ? attributesOf(hit) : trace.committedAttributes;
    Invocation last(tracer_, trace, hit, attributes);
    if (hit.shape != Hit::Shape::None)
      return trace.query.ray.flags & Ray::SkipClosestHit
                 ? llvm::Error::success()
                 : last.runOfGroup(trace, &HitGroup::closestHit, Stage::ClosestHit);
    llvm::Expected<std::string> miss = record(pipeline.shaderTable.miss, uint16_t(arguments[5]), "Miss");
    return miss ? last.run(*miss, Stage::Miss) : miss.takeError();
  }

  llvm::Error callShader(const Request &request) {
    Trace call = {.payload = request.pointee(), .depth = trace_.depth};
    llvm::Expected<std::string> name =
        record(tracer_.job.pipeline.shaderTable.callable, request.arguments[0], "Callable");
    return name ? Invocation(tracer_, call, {}).run(*name, Stage::Callable) : name.takeError();
  }

  Tracer &tracer_;
  Trace &trace_;
  Hit hit_;
  llvm::ArrayRef<uint8_t> attributes_;
  const Shader *shader_ = nullptr;
  bool ignoresHit_ = false;
};

} // namespace

llvm::Error dispatchRays(const Job &job) {
  const std::string &given = job.pipeline.shaderTable.rayGeneration.name;
  const std::string &name = given.empty() ? job.find(Stage::RayGeneration)->name : given;
  llvm::Expected<uint64_t> count = countPoints(job.pipeline.dispatchSize, 1 << 30);
  if (!count)
    return count.takeError();
  return distribute(job, *count, [&](const Settings &settings) -> Worker {
    return [&, tracer = std::make_shared<Tracer>(Tracer{job, settings})](uint64_t first, uint64_t end,
                                                                         uint32_t owner) -> llvm::Error {
      tracer->owner = owner;
      for (uint64_t index = first; index < end; ++index) {
        Trace none;
        tracer->launch = pointInGrid(index, job.pipeline.dispatchSize);
        tracer->steps = 0;
        if (llvm::Error error = Invocation(*tracer, none, {}).run(name, Stage::RayGeneration))
          return error;
      }
      return llvm::Error::success();
    };
  });
}

} // namespace dxkiln::execute
