// Atomic operations on groupshared memory and on buffers, whose word n starts as n.
// RUN: %{values}
#include "values.hlsli"

struct Tally {
  uint2 counts;
  int least;
};
groupshared int signedCell;
groupshared uint cells[2];
groupshared uint64_t wide;
RWStructuredBuffer<Tally> tallies;
RWByteAddressBuffer bytes;
RWBuffer<uint> typed;

[numthreads(1, 1, 1)]
void main() {
  int old;
  signedCell = 5;
  InterlockedMin(signedCell, I(-2), old);
  show(int2(old, signedCell)); // is 5 -2
  InterlockedMax(signedCell, 3);
  InterlockedAdd(signedCell, I(-7), old);
  show(int2(old, signedCell)); // is 3 -4

  uint was;
  cells[1] = 12;
  InterlockedMin(cells[U(1)], 0xfffffff0u);
  InterlockedAnd(cells[U(1)], 10);
  InterlockedOr(cells[U(1)], 3);
  InterlockedXor(cells[U(1)], 6, was);
  show(uint2(was, cells[1])); // is 11 13
  InterlockedCompareExchange(cells[1], 12, 50, was);
  InterlockedCompareStore(cells[1], 13, 60);
  show(uint2(was, cells[1])); // is 13 60
  InterlockedExchange(cells[1], 7, was);
  show(uint2(was, cells[1])); // is 60 7
  wide = 0xffffffff;
  InterlockedAdd(wide, (uint64_t)U(1));
  show(wide); // is 0x100000000

  InterlockedAdd(tallies[U(1)].counts.y, 10, was);
  InterlockedMin(tallies[1].least, I(-1));
  show(int3(was, tallies[1].counts.y, tallies[1].least)); // is 4 14 -1
  bytes.InterlockedMax(U(8), U(0x80000000), was);
  bytes.InterlockedCompareStore(12, 3, 30);
  bytes.InterlockedMin(16, I(-1));
  show(uint4(was, bytes.Load3(8))); // is 2 0x80000000 30 0xffffffff
  InterlockedOr(typed[U(4)], 3, was);
  show(uint2(was, typed[4])); // is 4 7
}
