// The current SSA value of every scalar variable, and how those differ between the paths that meet at a point.
// Assignments are logged, so that a branch costs as much as it changes, however many variables are alive.
#pragma once

#include "hlsl/emit/arithmetic.h"

#include <llvm/ADT/MapVector.h>

namespace dxkiln::hlsl {

class Slots {
public:
  struct Assignment {
    unsigned slot;
    llvm::Value *previous;
  };

  size_t size() const { return values_.size(); }
  llvm::Value *operator[](unsigned slot) const { return values_[slot]; }
  void add(llvm::Value *value) { values_.push_back(value); }
  void truncate(size_t size) { values_.resize(size); }
  void clear() { *this = {}; }
  void set(unsigned slot, llvm::Value *value) {
    if (values_[slot] != value)
      log_.push_back({slot, std::exchange(values_[slot], value)});
  }

  llvm::ArrayRef<Assignment> log() const { return log_; }
  /// Undoes the assignments since the log had this length.
  void rewind(size_t length) {
    for (; log_.size() > length; log_.pop_back())
      values_[log_.back().slot] = log_.back().previous;
    seen_ = std::min(seen_, length);
  }
  /// The assignments since the last call.
  llvm::ArrayRef<Assignment> takeUnseen() { return log().drop_front(std::exchange(seen_, log_.size())); }

private:
  std::vector<llvm::Value *> values_;
  std::vector<Assignment> log_;
  size_t seen_ = 0;
};

/// A point that several paths reach. It follows the slots that existed when it was made.
class Join {
public:
  struct Edge {
    llvm::BasicBlock *from;
    /// Of the slots that had changed when the edge was taken, in the order of `changed()`.
    Values values;
  };

  explicit Join(const Slots &slots) : size_(slots.size()), logRead_(slots.log().size()) {}

  /// The slots that were assigned since it was made, each with the value that it had then.
  llvm::ArrayRef<std::pair<unsigned, llvm::Value *>> changed(const Slots &slots) {
    for (auto [slot, previous] : slots.log().drop_front(std::exchange(logRead_, slots.log().size())))
      if (slot < size_)
        changed_.try_emplace(slot, previous);
    return changed_.getArrayRef();
  }

  void addEdge(llvm::BasicBlock *from, const Slots &slots) {
    Edge &edge = edges.emplace_back(from);
    for (auto [slot, original] : changed(slots))
      edge.values.push_back(slots[slot]);
  }

  /// Another point that follows the same slots from the same start.
  Join withoutEdges(const Slots &slots) {
    std::ignore = changed(slots);
    return {size_, logRead_, changed_};
  }

  llvm::BasicBlock *block = nullptr;
  llvm::SmallVector<Edge, 2> edges;

private:
  using Changes = llvm::SmallMapVector<unsigned, llvm::Value *, 8>;
  Join(size_t size, size_t logRead, Changes changed) : size_(size), logRead_(logRead), changed_(std::move(changed)) {}

  size_t size_;
  size_t logRead_;
  Changes changed_;
};

} // namespace dxkiln::hlsl
