// Resources as locals, statics, fields, arguments and results.
// RUN: %{values}
#include "values.hlsli"

RWStructuredBuffer<uint> first;
RWStructuredBuffer<uint> second;
static RWStructuredBuffer<uint> alias = second;

struct Cursor {
  RWStructuredBuffer<uint> buffer;
  uint at;
  void put(uint x) { buffer[at++] = x; }
};

RWStructuredBuffer<uint> choose(bool useFirst) {
  if (useFirst)
    return first;
  return second;
}
void open(out Cursor cursor, RWStructuredBuffer<uint> buffer) {
  cursor.buffer = buffer;
  cursor.at = U(2);
}

[numthreads(1, 1, 1)]
void main() {
  alias[0] = 10;
  choose(true)[0] = 20;
  show(uint2(first[0], second[0])); // is 20 10
  Cursor cursor;
  open(cursor, second);
  for (uint i = 0; i < U(2); ++i)
    cursor.put(30 + i);
  show(uint3(second[2], second[3], first[3])); // is 30 31 3
  RWStructuredBuffer<uint> both[2] = {first, second};
  [unroll] for (int i = 0; i < 2; ++i) both[i][5] += i + 1;
  show(uint2(first[5], second[5])); // is 6 7
  bool isFirst = B(true);
  RWStructuredBuffer<uint> chosen = isFirst ? first : second;
  if (isFirst)
    show(chosen[0]); // is 20
  // However long its body is, a loop is unrolled to tell the resources apart.
  for (int j = 0; j < 2; ++j)
    show(both[j][5] * uint4(1, 2, 3, 4)); // is 6 12 18 24 7 14 21 28
}
