// 64-bit integers and doubles.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  uint64_t big = (uint64_t)U(3) << 32 | 5;
  show(big * 0x10); // is 0x3000000050
  show(big / U(2)); // is 0x180000002
  show(big >> U(33)); // is 1
  show(big << U(64)); // is 0x300000005
  show(big + I(-6)); // is 0x2ffffffff
  show((uint)big); // is 5
  show((bool)(big - 5)); // is true
  int64_t negative = I(-8);
  show(negative >> 1); // is -4
  show(negative + U(0xffffffff)); // is 0xfffffff7
  show(abs(negative) + min(negative, 1) * 2); // is -8
  show(uint3(countbits(big), firstbithigh(big), firstbitlow(big - 5))); // is 4 33 32
  show(reversebits((uint64_t)U(1))); // is 0x8000000000000000
  show((float)big); // is 12884901888.0

  double precise53 = (double)U(16777216) + 1;
  show(precise53 - F(16777216)); // is 1.0
  show((int)(precise53 / -2)); // is -8388608
  show(fma(precise53, 2.0l, -33554432.0l)); // is 2.0
  show(saturate(precise53) + abs(-0.5l) + max(precise53, 0.0l) - precise53); // is 1.5
  uint low, high;
  asuint(precise53, low, high);
  show(uint2(low, high)); // is 0x10000000 0x41700000
  show(asdouble(U(0), U(0xc0040000))); // is -2.5
}
