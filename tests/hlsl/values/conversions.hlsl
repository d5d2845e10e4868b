// Conversions between scalars, and between shapes.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  show(int2(F(2.9), F(-2.9))); // is 2 -2
  show((uint)F(3e9)); // is 3000000000
  show(float2(I(-1), U(0xffffffff))); // is -1.0 4294967296.0
  show((uint)I(-2)); // is 0xfffffffe
  show(bool4(F(0.25), F(-0.0), I(256), U(0))); // is true false true false
  show(float2(B(true), B(false))); // is 1.0 0.0
  show(I(-1) + U(0)); // is 0xffffffff
  show(I(-6) / U(2)); // is 0x7ffffffd
  show(I(1) / F(2)); // is 0.5
  show(B(true) ? I(1) : F(2)); // is 1.0
  show(B(true) ? I(-1) : U(2)); // is 0xffffffff
  bool b = I(6);
  show((int)b); // is 1

  float4 v = float4(F(1.5), 2.5, 3.5, 4.5);
  show((int3)v); // is 1 2 3
  show((float)v); // is 1.5
  show((float3)I(2)); // is 2.0 2.0 2.0
  show(v.xy + v.zyx); // is 5.0 5.0
  show(v * I(2)); // is 3.0 5.0 7.0 9.0
  show(vector<int, 1>(I(2)) * int3(1, 2, 3)); // is 2 4 6

  int3x3 m = {I(1), 2, 3, 4, 5, 6, 7, 8, 9};
  show((int4)(int2x2)m); // is 1 2 4 5
  show((int3)(int3x1)m); // is 1 4 7
  show(((float2x2)v)[1]); // is 3.5 4.5
  show((int)m); // is 1
  show(asuint(F(1))); // is 0x3f800000
  show(asint(F(-2))); // is -1073741824
  show(asfloat(U(0x40400000))); // is 3.0
}
