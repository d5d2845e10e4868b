// Runs a wave with maximal reconvergence: of all the blocks where lanes wait, always the first in the code's order.
#include "execute/machine/wave.h"

#include "execute/machine/machine.h"

#include <cstring>

namespace dxkiln::execute {

Wave::Wave(Machine &machine, unsigned width)
    : machine(machine), code(machine.code), width(width), slots_(size_t(code.slotCount) * width),
      memory_(code.memory[size_t(Variable::Space::Lane)].size() * width),
      rayQueries_(size_t(code.rayQueryCount) * width), waitingLanes_(code.blocks.size()),
      waitingBlocks_(code.blocks.size()) {
  for (const auto &[slot, bits] : code.constants)
    std::fill_n(values(slot), width, bits);
}

void Wave::start(const Routine &routine, unsigned first, unsigned laneCount) {
  firstThread = first;
  helpers.reset();
  callers_.clear();
  for (const unsigned block : waitingBlocks_.set_bits())
    waitingLanes_[block].reset();
  waitingBlocks_.reset();
  const std::vector<uint8_t> &initial = code.memory[size_t(Variable::Space::Lane)];
  for (unsigned lane = 0; lane < laneCount && !initial.empty(); ++lane)
    llvm::copy(initial, &memory_[lane * initial.size()]);
  for (const Parameter &parameter : routine.parameters)
    std::fill_n(values(parameter.slot), width, parameter.pointer);
  activate(~LaneMask() >> (MaxWaveSize - laneCount));
  enter(routine);
  pause();
}

bool Wave::resume() {
  next_ = std::exchange(afterPause_, nullptr);
  while (next_) {
    const Step &step = *next_++;
    step.run(*this, step);
  }
  return afterPause_ != nullptr;
}

void Wave::activate(const LaneMask &lanes) {
  if (lanes == active_)
    return;
  active_ = lanes;
  activeCount_ = 0;
  for (unsigned lane = 0; lane < width; ++lane) {
    activeLanes_[activeCount_] = lane;
    activeCount_ += lanes[lane];
  }
  if (code.variation.reversesOrder())
    std::reverse(activeLanes_.begin(), activeLanes_.begin() + activeCount_);
  contiguous_ =
      !code.variation.reversesOrder() && activeCount_ != 0 && activeLanes_[activeCount_ - 1] == activeCount_ - 1;
}

void Wave::enter(const Routine &routine) {
  firstWaiting_ = endBlock_ = routine.endBlock;
  follow({routine.firstBlock}, active_);
  schedule();
}

void Wave::follow(const Edge &edge, const LaneMask &lanes) {
  if (lanes.none())
    return;
  if (!edge.copies.empty())
    activate(lanes);
  for (const Copy &copy : edge.copies)
    forEachLane([from = values(copy.from), to = values(copy.to)](unsigned lane) { to[lane] = from[lane]; });
  waitingLanes_[edge.target] |= lanes;
  waitingBlocks_.set(edge.target);
  firstWaiting_ = std::min(firstWaiting_, edge.target);
}

void Wave::schedule() {
  next_ = nullptr;
  if (const int block = waitingBlocks_.find_first_in(firstWaiting_, endBlock_); block >= 0) {
    firstWaiting_ = block + 1;
    waitingBlocks_.reset(block);
    machine.reached.set(block);
    activate(std::exchange(waitingLanes_[block], {}));
    // A lone lane takes about as long as several.
    if (machine.spend(uint64_t(code.blocks[block].count) * std::max(activeCount_, MinWaveSize)))
      next_ = &code.steps[code.blocks[block].first];
  } else if (!callers_.empty()) {
    const Frame caller = callers_.back();
    callers_.pop_back();
    activate(caller.active);
    next_ = caller.next;
    firstWaiting_ = caller.firstWaiting;
    endBlock_ = caller.endBlock;
  }
}

void Wave::call(const Routine &callee) {
  if (callers_.size() >= code.routines.size())
    return fail("a function calls itself, which DXIL forbids");
  callers_.push_back({next_, active_, firstWaiting_, endBlock_});
  enter(callee);
}

void Wave::pause() { afterPause_ = std::exchange(next_, nullptr); }

void Wave::fail(const llvm::Twine &cause) {
  machine.fail(cause);
  next_ = nullptr;
}

llvm::MutableArrayRef<uint8_t> Wave::memory(unsigned lane, Bits pointer, size_t size) {
  const uint64_t offset = offsetOf(pointer);
  if (variableOf(pointer) >= code.variables.size()) {
    const llvm::MutableArrayRef<uint8_t> record = machine.record(pointer);
    return offset + size <= record.size() ? record.slice(offset, size) : record.take_front(0);
  }
  const Variable &variable = code.variables[variableOf(pointer)];
  if (size == 0 || offset + size > variable.size)
    return {};
  const size_t start = variable.offset + offset;
  if (variable.space == Variable::Space::Lane)
    return {&memory_[lane * code.memory[size_t(Variable::Space::Lane)].size() + start], size};
  return {&machine.sharedMemory(variable.space)[start], size};
}

Bits Wave::load(unsigned lane, Bits pointer, Scalar type) {
  const llvm::ArrayRef<uint8_t> bytes = memory(lane, pointer, byteSize(type));
  if (bytes.empty())
    return undefined(lane, type);
  Bits value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value & lowBits(bitWidth(type));
}

void Wave::store(unsigned lane, Bits pointer, Scalar type, Bits value) {
  if (const llvm::MutableArrayRef<uint8_t> bytes = memory(lane, pointer, byteSize(type)); !bytes.empty())
    std::memcpy(bytes.data(), &value, bytes.size());
}

Bits Wave::undefined(unsigned lane, Scalar type) const {
  return code.variation.undefined ? arbitraryValue(mix(mix(code.variation.seed, lane), next_ ? next_->result : 0), type)
                                  : 0;
}

RayQuery &Wave::rayQuery(unsigned lane, Bits handle) { return rayQueries_[handle % code.rayQueryCount * width + lane]; }

} // namespace dxkiln::execute
