// Dominators by the Semi-NCA algorithm, without recursion: an unrolled shader can have a very deep graph.

#include "dxil/analysis/control_flow.h"

#include <numeric>

namespace dxkiln::dxil {
namespace {

constexpr uint32_t None = ControlFlow::None;

/// All but `number_` are indexed by, and hold, numbers in depth-first preorder.
class DominatorFinder {
public:
  DominatorFinder(const Graph &forward, const Graph &backward, uint32_t root) : number_(forward.size(), None) {
    numberFrom(root, forward);
    ancestor_ = parent_;
    semidominator_.resize(nodes_.size());
    std::iota(semidominator_.begin(), semidominator_.end(), 0);
    least_ = semidominator_;
    for (uint32_t current = nodes_.size(); --current;) {
      for (uint32_t predecessor : backward[nodes_[current]])
        if (number_[predecessor] != None)
          semidominator_[current] = std::min(semidominator_[current], leastAbove(number_[predecessor], current));
      least_[current] = semidominator_[current];
    }
  }

  std::vector<uint32_t> dominators() const {
    std::vector<uint32_t> byNumber = parent_;
    std::vector<uint32_t> byNode(number_.size(), None);
    for (uint32_t current = 1; current < nodes_.size(); ++current) {
      uint32_t &dominator = byNumber[current];
      while (dominator > semidominator_[current])
        dominator = byNumber[dominator];
      byNode[nodes_[current]] = nodes_[dominator];
    }
    return byNode;
  }

private:
  void numberFrom(uint32_t root, const Graph &forward) {
    std::vector<std::pair<uint32_t, uint32_t>> pending = {{root, 0}};
    while (!pending.empty()) {
      auto [node, parent] = pending.back();
      pending.pop_back();
      if (number_[node] != None)
        continue;
      number_[node] = nodes_.size();
      nodes_.push_back(node);
      parent_.push_back(parent);
      for (uint32_t next : forward[node])
        pending.emplace_back(next, number_[node]);
    }
  }

  /// The least semidominator on the path up from `start` through nodes after `current`. Shortens that path.
  uint32_t leastAbove(uint32_t start, uint32_t current) {
    if (start <= current)
      return start;
    for (uint32_t node = start; ancestor_[node] > current; node = ancestor_[node])
      path_.push_back(node);
    for (; !path_.empty(); path_.pop_back()) {
      uint32_t node = path_.back();
      least_[node] = std::min(least_[node], least_[ancestor_[node]]);
      ancestor_[node] = ancestor_[ancestor_[node]];
    }
    return least_[start];
  }

  std::vector<uint32_t> number_, nodes_, parent_, ancestor_, semidominator_, least_, path_;
};

} // namespace

Graph::Graph(uint32_t size, llvm::ArrayRef<Edge> edges, bool reversed) : starts_(size + 1), targets_(edges.size()) {
  for (Edge edge : edges)
    ++starts_[reversed ? edge.to : edge.from];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Edge edge : llvm::reverse(edges))
    targets_[--starts_[reversed ? edge.to : edge.from]] = reversed ? edge.from : edge.to;
}

ControlFlow ControlFlow::of(const Module &module, const Function &function) {
  uint32_t exit = function.blocks.size();
  std::vector<Graph::Edge> edges;
  for (uint32_t block = 0; block < exit; ++block) {
    size_t before = edges.size();
    for (Value operand : module.terminator(function.blocks[block]).operands)
      if (auto target = operand.as<BlockId>())
        edges.push_back({block, target.index - function.blocks.first});
    if (edges.size() == before)
      edges.push_back({block, exit});
  }
  return {Graph(exit + 1, edges), Graph(exit + 1, edges, /*reversed=*/true)};
}

std::vector<uint32_t> ControlFlow::dominators() const {
  return DominatorFinder(successors, predecessors, 0).dominators();
}

std::vector<uint32_t> ControlFlow::postDominators() const {
  return DominatorFinder(predecessors, successors, exit()).dominators();
}

} // namespace dxkiln::dxil
