// The lanes that run together: their slots, their private memory, and which of them are where in the code.
#pragma once

#include "execute/machine/code.h"
#include "execute/machine/rays.h"

#include <llvm/ADT/BitVector.h>

#include <bitset>

namespace dxkiln::execute {

class Machine;

constexpr unsigned MinWaveSize = 4, MaxWaveSize = 128;
using LaneMask = std::bitset<MaxWaveSize>;

class Wave {
public:
  /// `width` is a whole number of quads.
  Wave(Machine &machine, unsigned width);

  void start(const Routine &routine, unsigned first, unsigned laneCount);
  /// Runs up to a barrier or the end. False once the wave has ended.
  bool resume();

  Bits *values(Slot slot) { return &slots_[size_t(slot) * width]; }
  Bits *operand(const Step &step, unsigned position) { return values(step.operands[position]); }
  Bits *result(const Step &step, unsigned position = 0) { return values(step.result + position); }

  template <typename Action> void forEachLane(Action action) {
    if (const unsigned count = activeCount_; contiguous_) {
      for (unsigned lane = 0; lane < count; ++lane)
        action(lane);
    } else {
      for (unsigned at = 0; at < count; ++at)
        action(unsigned(activeLanes_[at]));
    }
  }
  const LaneMask &active() const { return active_; }
  /// The lanes that wave operations see.
  LaneMask voters() const { return helpersVote ? active_ : active_ & ~helpers; }

  /// Empty unless all the bytes are within the variable that `pointer` points into.
  llvm::MutableArrayRef<uint8_t> memory(unsigned lane, Bits pointer, size_t size);
  Bits load(unsigned lane, Bits pointer, Scalar type);
  void store(unsigned lane, Bits pointer, Scalar type, Bits value);
  /// Zero, unless the code's variation says otherwise.
  Bits undefined(unsigned lane, Scalar type) const;
  RayQuery &rayQuery(unsigned lane, Bits handle);

  /// Sends some of the active lanes along an edge. `schedule` must follow the last edge of a block.
  void follow(const Edge &edge, const LaneMask &lanes);
  void schedule();
  void call(const Routine &callee);
  /// Lets the group's other waves run.
  void pause();
  void fail(const llvm::Twine &cause);

  Machine &machine;
  const Code &code;
  const unsigned width;
  /// The number of lane 0 among the machine's threads.
  unsigned firstThread = 0;
  /// Pixels that only serve derivatives: they write nothing.
  LaneMask helpers;
  bool helpersVote = false;

private:
  struct Frame {
    const Step *next;
    LaneMask active;
    uint32_t firstWaiting, endBlock;
  };

  void activate(const LaneMask &lanes);
  void enter(const Routine &routine);

  std::vector<Bits> slots_;
  std::vector<uint8_t> memory_;
  std::vector<RayQuery> rayQueries_;

  const Step *next_ = nullptr;
  const Step *afterPause_ = nullptr;
  LaneMask active_;
  std::array<uint8_t, MaxWaveSize> activeLanes_ = {};
  unsigned activeCount_ = 0;
  bool contiguous_ = false;

  std::vector<LaneMask> waitingLanes_;
  llvm::BitVector waitingBlocks_;
  /// No block of the running routine before this has lanes waiting.
  uint32_t firstWaiting_ = 0;
  uint32_t endBlock_ = 0;
  std::vector<Frame> callers_;
};

} // namespace dxkiln::execute
