// Divides a group into waves, and runs them in turn from barrier to barrier.
#include "execute/machine/machine.h"

#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::execute {

namespace {

constexpr uint64_t MaxGroupBytes = uint64_t(2) << 30;

unsigned chooseWaveSize(const dxil::EntryPoint &entry, unsigned usual) {
  const auto [least, most, preferred] = entry.waveSize;
  const unsigned size = preferred ? preferred : least ? std::clamp(usual, least, std::max(least, most)) : usual;
  return std::bit_ceil(std::clamp(size, MinWaveSize, MaxWaveSize));
}

} // namespace

Bits Request::refuse() const {
  wave.fail("the operation " + dxil::operation(opcode).name() + " cannot run in this stage");
  return 0;
}

std::string causeOf(llvm::Error error) {
  std::string cause;
  llvm::handleAllErrors(std::move(error), [&](const InputError &input) { cause = input.cause; });
  return cause;
}

Machine::Machine(const Code &code, Device &device, const Settings &settings)
    : code(code), reached(code.blocks.size()), device_(device), settings_(settings) {
  memory_[size_t(Variable::Space::Constant)] = code.memory[size_t(Variable::Space::Constant)];
  views_.push_back(std::make_unique<View>());
}

llvm::Error Machine::run(const dxil::EntryPoint &entry, unsigned threadCount, Host &newHost, llvm::StringRef function) {
  host = &newHost;
  waveSize = chooseWaveSize(entry, settings_.waveSize);
  steps_ = 0;
  failure_.reset();
  records_.clear();
  memory_[size_t(Variable::Space::Group)] = code.memory[size_t(Variable::Space::Group)];
  const Routine &routine = code.routine(function.empty() ? llvm::StringRef(entry.function) : function);

  // Without barriers, one wave's slots serve all in turn.
  const unsigned together = code.hasBarrier ? threadCount : waveSize;
  if (prepareWaves(llvm::divideCeil(together, waveSize), std::min<unsigned>(waveSize, llvm::alignTo(threadCount, 4)))) {
    for (const std::unique_ptr<Wave> &wave : waves_)
      wave->helpersVote = entry.waveOpsIncludeHelperLanes;
    for (unsigned first = 0; first < threadCount && !failure_; first += together)
      runTogether(routine, first, std::min(first + together, threadCount));
  }
  return failure_ ? inputError(*failure_) : llvm::Error::success();
}

bool Machine::prepareWaves(unsigned count, unsigned width) {
  const uint64_t laneBytes = code.slotCount * sizeof(Bits) + code.memory[size_t(Variable::Space::Lane)].size();
  if (laneBytes * count * width > MaxGroupBytes) {
    fail(llvm::formatv("one group would take more than {0} GiB", MaxGroupBytes >> 30));
    return false;
  }
  if (!waves_.empty() && waves_[0]->width < width)
    waves_.clear();
  while (waves_.size() < count)
    waves_.push_back(std::make_unique<Wave>(*this, waves_.empty() ? width : waves_[0]->width));
  return true;
}

void Machine::runTogether(const Routine &routine, unsigned firstThread, unsigned endThread) {
  llvm::SmallVector<Wave *, 32> running;
  for (unsigned first = firstThread; first < endThread; first += waveSize) {
    Wave &wave = *running.emplace_back(waves_[running.size()].get());
    wave.start(routine, first, std::min(waveSize, endThread - first));
    host->begin(wave);
  }
  while (!running.empty() && !failure_) {
    for (Wave *&wave : running)
      if (!wave->resume() && !failure_)
        host->end(*std::exchange(wave, nullptr));
    llvm::erase(running, nullptr);
  }
}

Bits Machine::open(const Location &location, const dxil::ResourceProperties &properties) {
  const std::array<uint32_t, 2> words =
      location.inHeap ? dxil::encodeProperties(properties) : std::array<uint32_t, 2>();
  const auto [known, isNew] = handles_.try_emplace({location.declaration, location.index, words}, views_.size());
  if (isNew)
    views_.push_back(std::make_unique<View>(device_.open(location, properties)));
  return known->second;
}

Bits Machine::addRecord(std::vector<uint8_t> bytes) {
  records_.push_back(std::move(bytes));
  return pointerTo(code.variables.size() + records_.size() - 1);
}

llvm::MutableArrayRef<uint8_t> Machine::record(Bits pointer) {
  const uint64_t number = variableOf(pointer) - code.variables.size();
  return number < records_.size() ? llvm::MutableArrayRef(records_[number]) : llvm::MutableArrayRef<uint8_t>();
}

bool Machine::spend(uint64_t steps) {
  steps_ += steps;
  if (steps_ > settings_.stepLimit)
    fail(llvm::formatv("a group passed the limit of {0} steps: the shader may loop without end", settings_.stepLimit));
  else if (settings_.cancelled && settings_.cancelled->load(std::memory_order_relaxed))
    fail("cancelled");
  return !failure_;
}

void Machine::fail(const llvm::Twine &cause) {
  if (!failure_)
    failure_ = cause.str();
}

llvm::Expected<ThreadGrid> ThreadGrid::of(const dxil::EntryPoint &entry, const Code &code) {
  const auto [width, height, depth] = entry.threads == Extent() ? Extent{1, 1, 1} : entry.threads;
  if (std::max({width, height, depth}) > MaxThreads || width * height * depth - 1 >= MaxThreads)
    return inputError(llvm::formatv("a group must have 1 to {0} threads", MaxThreads));
  // Shader model 6.6 defines a quad of a two-dimensional group as a square.
  const bool squares =
      code.usesQuads && code.interface->shaderModel >= dxil::Version{6, 6} && width % 2 == 0 && height % 2 == 0;
  const unsigned side = squares ? 2 : 1;
  ThreadGrid grid;
  grid.extent_ = {width, height, depth};
  for (uint32_t z = 0; z < depth; ++z)
    for (uint32_t y = 0; y < height; y += side)
      for (uint32_t x = 0; x < width; x += side)
        for (uint32_t corner = 0; corner < side * side; ++corner)
          grid.threads_.push_back({x + corner % 2, y + corner / 2, z});
  return grid;
}

std::optional<Bits> ThreadGrid::identify(const Request &request, const Extent &group) const {
  const Extent &thread = threads_[request.thread()];
  const unsigned axis = request.arguments.empty() ? 0 : std::min<Bits>(request.arguments[0], 2);
  switch (request.opcode) {
  case dxil::Opcode::ThreadId: return group[axis] * extent_[axis] + thread[axis];
  case dxil::Opcode::GroupId: return group[axis];
  case dxil::Opcode::ThreadIdInGroup: return thread[axis];
  case dxil::Opcode::FlattenedThreadIdInGroup: return (thread[2] * extent_[1] + thread[1]) * extent_[0] + thread[0];
  default: return std::nullopt;
  }
}

} // namespace dxkiln::execute
