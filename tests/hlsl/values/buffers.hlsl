// Structured, byte address and typed buffers, and counters. Word n of each starts as n.
// RUN: %{values}
#include "values.hlsli"

struct Item {
  uint id;
  uint3 at;
  bool live;
  uint tags[2];
};
struct Padded {
  uint small;
  uint64_t large;
};
RWStructuredBuffer<Item> items;
StructuredBuffer<Padded> padded;
RWByteAddressBuffer bytes;
ByteAddressBuffer source;
RWBuffer<uint> typed;
RWStructuredBuffer<uint> counted;

void clearX(inout uint3 v) { v.x = 0; }

[numthreads(1, 1, 1)]
void main() {
  show(uint4(items[U(2)].id, items[2].at.z, items[2].tags[U(1)], items[2].at[U(1)])); // is 14 17 20 16
  show(items[0].live); // is true
  items[1] = items[U(2)];
  items[1].at.zx += uint2(100, 200);
  items[1].at[U(1)]++;
  show(items.Load(1).at); // is 215 17 117
  clearX(items[1].at);
  show(items[1].at); // is 0 17 117
  show(padded[1].large); // is 0x700000006

  show(uint4(source.Load(U(8)), source.Load3(16))); // is 2 4 5 6
  show(source.Load<Item>(U(4)).tags[U(1)]); // is 7
  show(source.Load<uint2x3>(U(4))[0]); // is 1 2 3
  bytes.Store2(U(4), uint2(70, 80));
  bytes.Store<float>(12, F(1));
  show(bytes.Load4(0)); // is 0 70 80 0x3f800000
  bytes.Store(0, items[2]);
  show(uint2(bytes.Load(12), bytes.Load(20))); // is 17 19

  typed[U(3)] *= 5;
  show(uint2(typed[3], typed.Load(4))); // is 15 4
  uint count, stride, size;
  padded.GetDimensions(count, stride);
  bytes.GetDimensions(size);
  show(uint3(count, stride, size)); // is 48 16 768
  show(counted.IncrementCounter()); // is 0
  show(counted.IncrementCounter()); // is 1
  show(counted.DecrementCounter()); // is 1
}
