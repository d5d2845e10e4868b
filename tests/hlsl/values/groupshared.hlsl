// Threads exchange values through groupshared memory.
// RUN: %{values}
#include "values.hlsli"

struct Cell {
  uint2 range;
  bool used;
};
groupshared uint sums[4];
groupshared Cell cells[2][2];
groupshared uint4 one;

[numthreads(2, 2, 1)]
void main(uint t : SV_GroupIndex, uint2 at : SV_GroupThreadID) {
  sums[t] = t + 1;
  cells[at.y][at.x].range = uint2(t, 10 * t);
  cells[at.y][at.x].used = t & 1;
  one[t] = t * t;
  GroupMemoryBarrierWithGroupSync();
  show(cells[at.x][at.y].range[t & 1]); // is 0 20 1 30
  show(cells[at.x][at.y].used); // is false false true true
  show(one[3 - t]); // is 9 4 1 0
  for (uint width = 2; width; width /= 2) {
    if (t < width)
      sums[t] += sums[t + width];
    GroupMemoryBarrierWithGroupSync();
  }
  show(sums[0]); // is 10 10 10 10
}
