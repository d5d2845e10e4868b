// Stands in for the rest of the pipeline: it makes up what a stage reads, and records what the stage gives.
#include "execute/compare/trial.h"

#include <llvm/Support/FormatVariadic.h>

#include <cstring>

namespace dxkiln::execute {

using dxil::Opcode;
using dxil::SemanticKind;
using dxil::Stage;
using llvm::formatv;

namespace {

/// How many threads run of a stage that has no groups.
constexpr unsigned LooseThreads = 32;
constexpr uint32_t LaunchWidth = 8;
/// What a store beyond an element does is undefined, so it is no output.
constexpr const char *OutOfRange = "out of range";
constexpr size_t MaxNamedOutputs = 1 << 17;

bool hasGroups(Stage stage) {
  return llvm::is_contained({Stage::Compute, Stage::Mesh, Stage::Amplification, Stage::Node}, stage);
}

/// Such as `TEXCOORD1.y`.
std::string nameOf(const dxil::Signature &signature, llvm::ArrayRef<Bits> address) {
  if (address[0] >= signature.size() || address[1] >= signature[address[0]].indices.size())
    return OutOfRange;
  const dxil::SignatureElement &element = signature[address[0]];
  return formatv("{0}{1}.{2}", llvm::StringRef(element.name).upper(), element.indices[address[1]],
                 "xyzw"[address[2] % 4]);
}

class MadeUpHost : public Host {
public:
  MadeUpHost(const dxil::EntryPoint &entry, const World &world, Outputs &outputs, const ThreadGrid &grid)
      : entry_(entry), world_(world), outputs_(outputs), grid_(grid) {}

  llvm::Error run(Machine &machine, unsigned threadCount, const Extent &group, llvm::StringRef function) {
    firstThread_ += threads_.size();
    threads_.assign(threadCount, {});
    group_ = group;
    records_.clear();
    routine_ = &machine.code.routine(function);
    llvm::Error error = machine.run(entry_, threadCount, *this, function);
    for (const auto &[key, lent] : records_)
      if (lent.isOutput)
        recordMembers(lent.name, machine.record(lent.pointer), *lent.layout, firstThread_);
    return error;
  }

private:
  struct Thread {
    /// Outputs that wait for the next emitted vertex, or the thread's end.
    std::map<std::string, std::pair<Bits, Scalar>> held;
    /// How many vertices, rays, hits or records the thread has sent.
    unsigned sent = 0;
  };
  struct Record {
    std::string name;
    Bits pointer;
    const Layout *layout;
    bool isOutput;
  };

  uint64_t numberOf(const Request &request) const { return firstThread_ + request.thread(); }
  uint64_t keyOf(llvm::StringRef name, uint64_t thread) const { return mix(world_.keyOf(name), thread); }

  std::string element(std::string name) {
    outputs_[name].isElement = true;
    return name;
  }

  Bits give(const Request &request, const std::string &name, Bits value, Scalar type = Scalar::I32) {
    record(outputs_, name, hasGroups(entry_.stage) ? firstThread_ : numberOf(request), value, type);
    return 0;
  }

  void fillMembers(uint64_t key, llvm::MutableArrayRef<uint8_t> bytes, const Layout &layout,
                   bool areWeights = false) const {
    for (const auto [number, member] : llvm::enumerate(layout.members)) {
      const uint64_t own = mix(key, number);
      Bits value = areWeights && isFloat(member.type) ? fromReal(unitFloat(own) / 2, member.type)
                                                      : world_.value(own, member.type);
      // Nothing tells a ray's boolean from its other integers, and a boolean may only be 0 or 1.
      if (!isFloat(member.type) && !hasGroups(entry_.stage))
        value &= 1;
      if (!bytes.empty())
        std::memcpy(&bytes[member.offset], &value, byteSize(member.type));
    }
  }

  void recordMembers(const std::string &name, llvm::ArrayRef<uint8_t> bytes, const Layout &layout, uint64_t thread) {
    for (const Layout::Member &member : layout.members) {
      Bits value = 0;
      if (member.offset + byteSize(member.type) <= bytes.size())
        std::memcpy(&value, &bytes[member.offset], byteSize(member.type));
      record(outputs_, formatv("{0}, byte {1}", name, member.offset), thread, value, member.type);
    }
  }

  void begin(Wave &wave) override {
    for (const auto [position, parameter] : llvm::enumerate(routine_->parameters)) {
      const Layout &layout = wave.code.layouts[parameter.layout];
      wave.forEachLane([&](unsigned lane) {
        fillMembers(mix(keyOf("parameter", firstThread_ + wave.firstThread + lane), position),
                    wave.memory(lane, parameter.pointer, layout.size), layout, position == 1);
      });
    }
  }

  void end(Wave &wave) override {
    for (unsigned lane = 0; lane < wave.machine.waveSize && wave.firstThread + lane < threads_.size(); ++lane) {
      const uint64_t thread = firstThread_ + wave.firstThread + lane;
      if (entry_.stage == Stage::Pixel)
        record(outputs_, "discard", thread, wave.helpers[lane], Scalar::I1);
      if (!wave.helpers[lane] && entry_.stage != Stage::Geometry)
        for (const auto &[name, value] : threads_[wave.firstThread + lane].held)
          record(outputs_, element(name), thread, value.first, value.second);
      if (!routine_->parameters.empty()) {
        const Layout &layout = wave.code.layouts[routine_->parameters[0].layout];
        recordMembers("the payload", wave.memory(lane, routine_->parameters[0].pointer, layout.size), layout, thread);
      }
    }
  }

  /// The pixels of a quad get values that are near each other, so that derivatives are plausible.
  Bits input(const Request &request, const dxil::Signature &signature, uint64_t variant) const {
    const llvm::ArrayRef<Bits> address = request.arguments;
    if (address[0] >= signature.size() || address[1] >= signature[address[0]].indices.size())
      return request.wave.undefined(request.lane, request.type);
    const dxil::SignatureElement &element = signature[address[0]];
    const uint64_t thread = numberOf(request);
    const bool isPixel = entry_.stage == Stage::Pixel;
    const uint64_t key = mix(keyOf(nameOf(signature, address), isPixel ? thread / 4 : thread), variant);
    if (element.kind == SemanticKind::VertexID)
      return thread;
    if (element.component == dxil::ComponentType::I1 || element.kind == SemanticKind::IsFrontFace)
      return key & 1;
    if (isPixel && element.kind == SemanticKind::Position && address[2] < 2 && isFloat(request.type))
      return fromReal(double(key % 8 * 2 + (thread >> address[2] & 1)) + 0.5, request.type);
    if (!isPixel || !isFloat(request.type) || element.interpolation == dxil::Interpolation::Constant)
      return world_.value(key, request.type);
    auto slope = [&](unsigned axis) { return float(thread >> axis & 1) * (unitFloat(mix(key, axis)) - 0.5F) / 8; };
    return fromReal(world_.real(key) + slope(0) + slope(1), request.type);
  }

  Bits emitVertex(const Request &request) {
    Thread &thread = threads_[request.thread()];
    if (request.opcode != Opcode::CutStream) {
      give(request, formatv("the stream of vertex {0}", thread.sent), request.arguments[0]);
      for (const auto &[name, value] : std::exchange(thread.held, {}))
        give(request, element(formatv("{0} of vertex {1}", name, thread.sent)), value.first, value.second);
      ++thread.sent;
    }
    return request.opcode == Opcode::EmitStream ? 0 : give(request, formatv("a cut before vertex {0}", thread.sent), 1);
  }

  /// Records a call's scalar arguments, and what its pointer points to.
  std::string recordCall(const Request &request) {
    const dxil::Operation &operation = dxil::operation(request.opcode);
    std::string name = operation.name().str();
    if (!hasGroups(entry_.stage))
      name += formatv(" call {0}", threads_[request.thread()].sent++);
    for (size_t position = 0; position < request.arguments.size(); ++position) {
      const dxil::OperandType type = operation.operands[position];
      if (type == dxil::OperandType::F32 || type == dxil::OperandType::I32)
        give(request, formatv("{0}, argument {1}", name, position), request.arguments[position],
             type == dxil::OperandType::F32 ? Scalar::F32 : Scalar::I32);
    }
    recordMembers(name + ", payload", request.pointee(), request.layout,
                  hasGroups(entry_.stage) ? firstThread_ : numberOf(request));
    return name;
  }

  Bits lend(const Request &request, const std::string &name, bool isOutput) {
    const auto [known, isNew] = records_.try_emplace(name);
    if (isNew) {
      std::vector<uint8_t> bytes(request.layout.size);
      if (!isOutput || request.wave.code.variation.undefined)
        fillMembers(mix(keyOf(name, firstThread_), isOutput ? request.wave.code.variation.seed : 0), bytes,
                    request.layout);
      known->second = {name, request.wave.machine.addRecord(std::move(bytes)), &request.layout, isOutput};
    }
    return known->second.pointer;
  }

  /// A handle of a node is its output's number and index. One of records is a number in `recordSets_`, from 1.
  std::optional<Bits> performOnNode(const Request &request) {
    const llvm::ArrayRef<Bits> arguments = request.arguments;
    switch (request.opcode) {
    case Opcode::CreateNodeInputRecordHandle: return 0;
    case Opcode::CreateNodeOutputHandle: return arguments[0] << 32;
    case Opcode::IndexNodeHandle: return arguments[0] + arguments[1];
    case Opcode::AnnotateNodeHandle:
    case Opcode::AnnotateNodeRecordHandle: return arguments[0];
    case Opcode::IncrementOutputCount:
    case Opcode::AllocateNodeOutputRecords: {
      const unsigned number = threads_[request.thread()].sent++;
      const std::string name = formatv("node output {0}[{1}], request {2} of thread {3}", arguments[0] >> 32,
                                       uint32_t(arguments[0]), number, arguments[2] ? request.thread() : 0);
      give(request, "the size of " + name, arguments[1]);
      recordSets_.push_back(name);
      return recordSets_.size();
    }
    case Opcode::GetNodeRecordPtr: {
      const bool isOutput = arguments[0] - 1 < recordSets_.size();
      return lend(request, formatv("{0}, record {1}", isOutput ? recordSets_[arguments[0] - 1] : "input", arguments[1]),
                  isOutput);
    }
    case Opcode::OutputComplete: return 0;
    default: return std::nullopt;
    }
  }

  std::optional<Bits> performOnRay(const Request &request) {
    const uint64_t thread = numberOf(request);
    switch (request.opcode) {
    case Opcode::DispatchRaysIndex:
      return Extent{uint32_t(thread % LaunchWidth), uint32_t(thread / LaunchWidth), 0}[request.arguments[0] % 3];
    case Opcode::DispatchRaysDimensions:
      return Extent{LaunchWidth, 2 * LooseThreads / LaunchWidth, 1}[request.arguments[0] % 3];
    case Opcode::IgnoreHit:
    case Opcode::AcceptHitAndEndSearch: return give(request, dxil::operation(request.opcode).name().str(), 1);
    case Opcode::ReportHit: return keyOf(recordCall(request), thread) & 1;
    case Opcode::TraceRay:
    case Opcode::CallShader:
      fillMembers(keyOf(recordCall(request), thread), request.pointee(), request.layout);
      return 0;
    default: break;
    }
    if (!rayProperty(request.opcode, {}, {}, request.arguments))
      return std::nullopt;
    uint64_t count = 0;
    auto next = [&] { return world_.real(mix(keyOf("ray", thread), ++count)); };
    const Ray ray = {0, 0xFF, {next(), next(), next()}, 0.01F, {next(), next(), next()}, 100};
    return rayProperty(request.opcode, ray, world_.hit(keyOf("hit", thread), ray, false), request.arguments);
  }

  Bits perform(const Request &request) override {
    const llvm::ArrayRef<Bits> arguments = request.arguments;
    const llvm::StringRef operation = dxil::operation(request.opcode).name();
    if (outputs_.size() > MaxNamedOutputs)
      request.wave.fail("it sends too many vertices, rays or records");
    switch (request.opcode) {
    case Opcode::LoadInput:
      return input(request, entry_.inputs,
                   llvm::is_contained({Stage::Vertex, Stage::Pixel}, entry_.stage) ? 0 : arguments[3]);
    case Opcode::EvalCentroid: return input(request, entry_.inputs, 1);
    case Opcode::EvalSampleIndex:
    case Opcode::AttributeAtVertex: return input(request, entry_.inputs, mix(2, arguments[3]));
    case Opcode::EvalSnapped: return input(request, entry_.inputs, mix(arguments[3], arguments[4]));
    case Opcode::LoadPatchConstant: return input(request, entry_.patchConstants, 0);
    case Opcode::LoadOutputControlPoint: return input(request, entry_.outputs, ~arguments[3]);
    case Opcode::StoreOutput:
    case Opcode::StorePatchConstant:
      threads_[request.thread()]
          .held[nameOf(request.opcode == Opcode::StoreOutput ? entry_.outputs : entry_.patchConstants, arguments)] = {
          arguments[3], request.type};
      return 0;
    case Opcode::StoreVertexOutput:
      return give(request, element(formatv("{0} of vertex {1}", nameOf(entry_.outputs, arguments), arguments[4])),
                  arguments[3], request.type);
    case Opcode::StorePrimitiveOutput:
      return give(request,
                  element(formatv("{0} of primitive {1}", nameOf(entry_.patchConstants, arguments), arguments[4])),
                  arguments[3], request.type);
    case Opcode::EmitIndices:
      for (unsigned corner = 0; corner < (entry_.mesh.topology == dxil::MeshTopology::Line ? 2U : 3U); ++corner)
        give(request, formatv("index {0} of primitive {1}", corner, arguments[0]), arguments[1 + corner]);
      return 0;
    case Opcode::EmitStream:
    case Opcode::CutStream:
    case Opcode::EmitThenCutStream: return emitVertex(request);
    case Opcode::SetMeshOutputCounts:
    case Opcode::DispatchMesh:
    case Opcode::WriteSamplerFeedback:
    case Opcode::WriteSamplerFeedbackBias:
    case Opcode::WriteSamplerFeedbackLevel:
    case Opcode::WriteSamplerFeedbackGrad: recordCall(request); return 0;
    case Opcode::GetMeshPayload: return lend(request, "the payload", false);
    case Opcode::OutputControlPointID: return request.thread() % std::max(entry_.tessellation.outputControlPoints, 1U);
    case Opcode::GSInstanceID: return request.thread() % std::max(entry_.geometry.instanceCount, 1U);
    case Opcode::DomainLocation: return bitsOf(unitFloat(mix(keyOf(operation, numberOf(request)), arguments[0])));
    case Opcode::SampleIndex:
    case Opcode::Coverage:
    case Opcode::InnerCoverage:
    case Opcode::PrimitiveID: return world_.integer(keyOf(operation, numberOf(request) / 4)) % 16;
    case Opcode::ViewID:
    case Opcode::StartVertexLocation:
    case Opcode::StartInstanceLocation:
    case Opcode::GetInputRecordCount:
    case Opcode::GetRemainingRecursionLevels:
    case Opcode::FinishedCrossGroupSharing:
    case Opcode::NodeOutputIsValid: return keyOf(operation, firstThread_) % 4;
    default: break;
    }
    std::optional<Bits> answer = hasGroups(entry_.stage) ? grid_.identify(request, group_) : performOnRay(request);
    answer = answer ? answer : performOnNode(request);
    return answer ? *answer : request.refuse();
  }

  const dxil::EntryPoint &entry_;
  const World &world_;
  Outputs &outputs_;
  const ThreadGrid &grid_;
  const Routine *routine_ = nullptr;
  Extent group_ = {};
  /// Threads are numbered on from one run to the next.
  uint64_t firstThread_ = 0;
  std::vector<Thread> threads_;
  std::map<std::string, Record> records_;
  std::vector<std::string> recordSets_;
};

} // namespace

Trial runTrial(const Code &code, const dxil::EntryPoint &entry, World &world, Settings settings) {
  Trial trial;
  llvm::Expected<ThreadGrid> grid = ThreadGrid::of(entry, code);
  if (!grid)
    return {.failure = causeOf(grid.takeError())};
  const unsigned threadCount = hasGroups(entry.stage) ? grid->size() : LooseThreads;
  settings.stepLimit *= std::max(threadCount, LooseThreads);
  MadeUpDevice device(world, trial.outputs);
  settings.cancelled = &device.isFull;
  Machine machine(code, device, settings);
  MadeUpHost host(entry, world, trial.outputs, *grid);

  // The first group passes most tests of bounds, and another shows that the group's number is used rightly.
  const uint64_t key = world.keyOf("group");
  const Extent other = {1 + uint32_t(key % 2), uint32_t(key / 2 % 2), key / 4 % 4 == 0};
  llvm::Error error = host.run(machine, threadCount, {}, entry.function);
  if (!error)
    error = host.run(machine, threadCount, other,
                     entry.stage == Stage::Hull ? entry.tessellation.patchConstantFunction : entry.function);
  std::erase_if(trial.outputs, [](const auto &output) { return output.first.starts_with(OutOfRange); });
  trial.ranOutOfSteps = device.isFull || machine.stepsTaken() > settings.stepLimit;
  trial.reachedBlocks = std::move(machine.reached);
  trial.failure = causeOf(std::move(error));
  if (device.isFull)
    trial.failure = "it touches too much memory";
  return trial;
}

} // namespace dxkiln::execute
