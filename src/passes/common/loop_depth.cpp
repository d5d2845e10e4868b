// Collapses each loop into its header, inner loops first, so that every block is passed once.
#include "passes/common/loop_depth.h"

#include "passes/common/control_flow.h"

#include <numeric>

namespace dxkiln::passes {
using namespace llvm;

namespace {

constexpr unsigned MaxLoopDepth = 1024;

/// Blocks go by their positions in reverse post-order, from 1 on. 0 stands for all that are unreachable.
class LoopCollapser {
public:
  explicit LoopCollapser(Function &function)
      : order_(reversePostOrder(function)), positions_(function.getMaxBlockNumber()), owners_(order_.size() + 1),
        depths_(order_.size() + 1) {
    for (auto [index, block] : enumerate(order_))
      positions_[block->getNumber()] = index + 1;
    std::iota(owners_.begin(), owners_.end(), 0);
  }

  /// The header of a loop that holds too many levels, or null.
  BasicBlock *findTooDeep() {
    for (unsigned header = order_.size(); header > 0; --header)
      if (collapse(header) > MaxLoopDepth)
        return order_[header - 1];
    return nullptr;
  }

private:
  unsigned ownerOf(unsigned block) {
    while (owners_[block] != block)
      block = owners_[block] = owners_[owners_[block]];
    return block;
  }

  /// Returns the levels of loops that `header` starts.
  unsigned collapse(unsigned header) {
    unsigned depth = 0;
    for (SmallVector<unsigned> pending = {header}; !pending.empty();) {
      for (BasicBlock *from : predecessors(order_[pending.pop_back_val() - 1])) {
        const unsigned block = ownerOf(positions_[from->getNumber()]);
        if (block >= header)
          depth = std::max(depth, depths_[block] + 1);
        if (block > header) {
          owners_[block] = header;
          pending.push_back(block);
        }
      }
    }
    return depths_[header] = depth;
  }

  const SmallVector<BasicBlock *, 16> order_;
  std::vector<unsigned> positions_;
  std::vector<unsigned> owners_;
  std::vector<unsigned> depths_;
};

} // namespace

bool checkLoopDepth(Compilation &compilation, Function &function) {
  BasicBlock *header = function.getMaxBlockNumber() > MaxLoopDepth ? LoopCollapser(function).findTooDeep() : nullptr;
  if (header)
    compilation.refuse(*header->getTerminator(), "loops nest more than " + Twine(MaxLoopDepth) + " deep");
  return !header;
}

} // namespace dxkiln::passes
