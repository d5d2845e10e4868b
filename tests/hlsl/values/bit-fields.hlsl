// Bit fields share words from the lowest bit, wrap, and keep their signs.
// RUN: %{values}
#include "values.hlsli"

enum Mode : uint { Off, On, Automatic = 3 };
struct Packed {
  uint low : 3;
  int middle : 5;
  Mode mode : 2;
  uint high : 22;
};
struct Split {
  uint a : 20, b : 20;
  uint whole;
  uint64_t wide : 40;
};
RWStructuredBuffer<Packed> packed;

void add(inout uint x) { x += 3; }

[numthreads(1, 1, 1)]
void main() {
  Packed p = {U(5), I(-3), Automatic, 1};
  show((uint)p); // is 0x7ed
  show(int4(p.low, p.middle, p.mode, p.high)); // is 5 -3 3 1
  show(p.low = U(9)); // is 1
  p.middle = I(15);
  p.middle++;
  show(p.middle); // is -16
  p.low -= 2;
  show(uint2(p.low, p.high)); // is 7 1
  Packed q = (Packed)U(0x12345678);
  show(uint3(q.low, q.middle, q.high)); // is 0 15 0x48d15

  Split s = {U(1), 2, 3, 0xffffffffffffull};
  show(uint3(s.a, s.b, s.whole)); // is 1 2 3
  show(s.wide); // is 0xffffffffff
  show(sizeof(Split)); // is 24

  packed[13].high = U(2);
  show((uint)packed[13]); // is 0x80d
  Packed many[2] = {p, q};
  many[U(1)].low = 6;
  show(uint2(many[1].low, many[1].middle)); // is 6 15
}
