// Answers in constant time whether one block of a function dominates another.
#pragma once

#include "dxil/analysis/control_flow.h"

namespace dxkiln::validate {

/// Blocks are numbered as in `ControlFlow`.
class Dominance {
public:
  Dominance(const dxil::Module &module, const dxil::Function &function);

  bool isReachable(uint32_t block) const { return spans_[block].entered != 0; }
  /// A block dominates itself, and every block that cannot be reached.
  bool dominates(uint32_t first, uint32_t second) const {
    return !isReachable(second) || (isReachable(first) && spans_[first].entered <= spans_[second].entered &&
                                    spans_[second].entered <= spans_[first].left);
  }

  dxil::ControlFlow flow;

private:
  /// When a walk of the dominator tree enters a block, and the last such time within its subtree.
  struct Span {
    uint32_t entered = 0;
    uint32_t left = 0;
  };

  std::vector<Span> spans_;
};

/// Walks depth first from `root` over what `state` has not seen, without recursion. `onCycle` gets each edge that leads
/// back to a node whose walk is unfinished.
enum class WalkState : uint8_t { Unseen, Open, Done };
template <typename OnEnter, typename OnLeave, typename OnCycle>
void walk(const dxil::Graph &graph, uint32_t root, std::vector<WalkState> &state, OnEnter onEnter, OnLeave onLeave,
          OnCycle onCycle) {
  llvm::SmallVector<std::pair<uint32_t, llvm::ArrayRef<uint32_t>>, 32> path;
  auto enter = [&](uint32_t node) {
    state[node] = WalkState::Open;
    onEnter(node);
    path.emplace_back(node, graph[node]);
  };
  if (state[root] == WalkState::Unseen)
    enter(root);
  while (!path.empty()) {
    auto &[node, rest] = path.back();
    if (rest.empty()) {
      state[node] = WalkState::Done;
      onLeave(node);
      path.pop_back();
    } else if (uint32_t next = rest.consume_front(); state[next] == WalkState::Unseen) {
      enter(next);
    } else if (state[next] == WalkState::Open) {
      onCycle(node, next);
    }
  }
}

constexpr auto Ignore = [](auto...) {};

} // namespace dxkiln::validate
