// Numbers the dominator tree.
#include "validate/dominance.h"

namespace dxkiln::validate {

using namespace dxil;

Dominance::Dominance(const Module &module, const Function &function)
    : flow(ControlFlow::of(module, function)), spans_(flow.successors.size()) {
  std::vector<uint32_t> parents = flow.dominators();
  std::vector<Graph::Edge> edges;
  edges.reserve(parents.size());
  for (uint32_t block = 0; block < parents.size(); ++block)
    if (parents[block] != ControlFlow::None)
      edges.push_back({parents[block], block});
  uint32_t time = 0;
  std::vector<WalkState> state(parents.size());
  walk(
      Graph(parents.size(), edges), 0, state, [&](uint32_t block) { spans_[block].entered = ++time; },
      [&](uint32_t block) { spans_[block].left = time; }, Ignore);
}

} // namespace dxkiln::validate
