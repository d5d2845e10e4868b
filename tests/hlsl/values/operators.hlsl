// The operators on scalars, with their precedence and their side effects.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  show(int4(I(7) + I(-9), I(7) - I(9), I(7) * I(-9), -I(7))); // is -2 -2 -63 -7
  show(int4(I(7) / I(2), I(-7) / I(2), I(7) / I(-2), I(-8) / 4)); // is 3 -3 -3 -2
  show(int4(I(7) % I(3), I(-7) % I(3), I(7) % I(-3), I(-7) % 4)); // is 1 -1 1 -3
  show(uint2(U(0xfffffffe) / U(3), U(0xfffffffe) % U(7))); // is 1431655764 2
  show(U(1) - U(2)); // is 0xffffffff
  show(U(0x10001) * U(0x10001)); // is 0x20001
  show(uint4(U(12) & U(10), U(12) | U(10), U(12) ^ U(10), ~U(12))); // is 8 14 6 0xfffffff3
  show(I(-16) >> I(2)); // is -4
  show(I(-16) >> U(2)); // is -4
  show(U(0xfffffff0) >> I(2)); // is 0x3ffffffc
  show(uint3(U(3) << U(32), U(3) << U(33), U(8) >> U(34))); // is 3 6 2
  show(float4(F(1.5) + F(2), F(1.5) - F(2), F(1.5) * F(-2), F(1.5) / F(2))); // is 3.5 -0.5 -3.0 0.75
  show(float2(F(5.5) % F(2), F(-5.5) % F(2))); // is 1.5 -1.5
  show(bool4(I(-1) < I(1), I(-1) < U(1), U(2) >= U(2), F(1) > F(1))); // is true false true false
  show(bool4(I(1) == I(1), I(1) != I(1), !I(4), !F(0))); // is true false false true
  show(B(true) + B(true)); // is 2
  show(-B(true)); // is -1
  show(bool3(B(true) & B(false), B(true) | B(false), B(true) ^ B(true))); // is false true false
  show(bool2(B(true) > B(false), B(true) < B(false))); // is true false

  show(I(1) + I(2) * I(3) << I(1) | I(1)); // is 15
  show(I(10) - I(3) - I(2)); // is 5
  show(I(6) & I(3) == I(3)); // is 0
  show(B(false) ? I(1) : B(true) ? I(2) : I(3)); // is 2

  int x = I(5);
  show(x++); // is 5
  show(++x); // is 7
  show(x--); // is 7
  show(--x); // is 5
  show(x += 3, x *= 2, x -= 1, x /= 2, x %= 4); // is 3
  show(x <<= 4, x |= 5, x &= 60, x ^= 9, x >>= 1); // is 30
  show(x *= F(0.25)); // is 7
  int y;
  show(y = x = I(4)); // is 4
  (x += 1) *= 3;
  show(int2(x, y)); // is 15 4
  float f = F(0.5);
  show(++f); // is 1.5
}
