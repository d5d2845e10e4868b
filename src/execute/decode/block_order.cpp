// Finds the nest of loops, innermost first, and then lists it in reverse post-order.
#include "execute/decode/block_order.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace dxkiln::execute {

namespace {

using Graph = std::vector<std::vector<uint32_t>>;
constexpr uint32_t None = ~0U;

std::vector<uint32_t> reversePostOrder(const Graph &successors) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(successors.size());
  std::vector<std::pair<uint32_t, size_t>> path = {{0, successors[0].size()}};
  seen[0] = true;
  while (!path.empty()) {
    auto &[block, left] = path.back();
    if (left == 0) {
      order.push_back(block);
      path.pop_back();
    } else if (const uint32_t next = successors[block][--left]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, successors[next].size());
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// Blocks are numbered by their positions in reverse post-order.
struct Loops {
  /// The header of the innermost loop around each block. That of a header is the next loop out.
  std::vector<uint32_t> parents;
  std::vector<bool> isHeader;
};

Loops findLoops(const Graph &predecessors) {
  const uint32_t count = predecessors.size();
  Loops loops = {std::vector(count, None), std::vector(count, false)};
  std::vector<uint32_t> outermost(count);
  std::iota(outermost.begin(), outermost.end(), 0);
  auto root = [&](uint32_t block) {
    while (outermost[block] != block)
      block = outermost[block] = outermost[outermost[block]];
    return block;
  };
  for (uint32_t header = count; header-- > 0;) {
    std::vector<uint32_t> work;
    llvm::copy_if(predecessors[header], std::back_inserter(work), [&](uint32_t from) { return from >= header; });
    loops.isHeader[header] = !work.empty();
    while (!work.empty()) {
      const uint32_t block = root(work.back());
      work.pop_back();
      if (block > header) {
        loops.parents[block] = outermost[block] = header;
        llvm::append_range(work, predecessors[block]);
      }
    }
  }
  return loops;
}

} // namespace

std::vector<PlacedBlock> orderBlocks(const Graph &successors) {
  const std::vector<uint32_t> order = reversePostOrder(successors);
  std::vector<uint32_t> positions(successors.size());
  for (const auto [position, block] : llvm::enumerate(order))
    positions[block] = position;
  Graph predecessors(order.size());
  for (const uint32_t block : order)
    for (const uint32_t next : successors[block])
      predecessors[positions[next]].push_back(positions[block]);

  const Loops loops = findLoops(predecessors);
  Graph members(order.size());
  std::vector<PlacedBlock> work;
  for (uint32_t position = order.size(); position-- > 0;) {
    if (loops.parents[position] == None)
      work.push_back({position});
    else
      members[loops.parents[position]].push_back(position);
  }
  std::vector<PlacedBlock> placed;
  while (!work.empty()) {
    const auto [position, isLatch] = work.back();
    work.pop_back();
    placed.push_back({order[position], isLatch});
    if (!isLatch && loops.isHeader[position]) {
      work.push_back({position, true});
      for (const uint32_t member : members[position])
        work.push_back({member});
    }
  }
  return placed;
}

} // namespace dxkiln::execute
