// The order of blocks in which lanes that parted meet again as early as they can.
#pragma once

#include <cstdint>
#include <vector>

namespace dxkiln::execute {

struct PlacedBlock {
  uint32_t block;
  /// Not the block, but the end of the loop that it heads: lanes wait here for the iteration to finish.
  bool isLatch = false;

  bool operator==(const PlacedBlock &) const = default;
};

/// Orders the blocks that block 0 reaches: each after its predecessors, back edges aside, and each loop in one piece.
std::vector<PlacedBlock> orderBlocks(const std::vector<std::vector<uint32_t>> &successors);

} // namespace dxkiln::execute
