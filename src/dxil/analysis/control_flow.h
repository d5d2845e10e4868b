// A function's control flow graph, and the dominator trees over it.
#pragma once

#include "dxil/module.h"

#include <vector>

namespace dxkiln::dxil {

/// A directed graph over the numbers from zero, with each node's edges side by side.
class Graph {
public:
  struct Edge {
    uint32_t from;
    uint32_t to;
  };

  Graph(uint32_t size, llvm::ArrayRef<Edge> edges, bool reversed = false);

  uint32_t size() const { return starts_.size() - 1; }
  llvm::ArrayRef<uint32_t> operator[](uint32_t node) const {
    return llvm::ArrayRef(targets_).slice(starts_[node], starts_[node + 1] - starts_[node]);
  }

private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> targets_;
};

/// Blocks are numbered from zero within the function. One more node, the exit, follows each block that leaves it.
struct ControlFlow {
  static constexpr uint32_t None = ~0U;

  static ControlFlow of(const Module &module, const Function &function);

  uint32_t exit() const { return successors.size() - 1; }
  /// Each node's immediate dominator: `None` for the entry, and for what cannot be reached.
  std::vector<uint32_t> dominators() const;
  /// Each node's immediate post-dominator: `None` for the exit, and for what cannot reach it.
  std::vector<uint32_t> postDominators() const;

  Graph successors;
  Graph predecessors;
};

} // namespace dxkiln::dxil
