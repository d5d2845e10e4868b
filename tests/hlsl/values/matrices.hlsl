// A matrix's values do not depend on how it is stored.
// RUN: %{values} -Zpc
// RUN: %{values} -Zpr
#include "values.hlsli"

static int2x3 global = {1, 2, 3, 4, 5, 6};
groupshared int2x3 sharedPair[2];

void twice(inout int3 row) { row *= 2; }
row_major int2x3 flipped(column_major int2x3 m) { return int2x3(m[1], m[0]); }

[numthreads(1, 1, 1)]
void main() {
  int2x3 m = int2x3(I(1), 2, 3, 4, 5, I(6));
  show(m[1]); // is 4 5 6
  show(m._m01_m12); // is 2 6
  show(m._21_13); // is 4 3
  show(m[U(1)][U(2)]); // is 6
  show(m[U(1)].zx); // is 6 4
  show(m[0][U(1)]); // is 2
  show(transpose(m)[2]); // is 3 6
  show(mul(m, int3(1, 10, 100))); // is 321 654
  show(mul(int2(1, 10), m)); // is 41 52 63
  show((int4)mul(m, transpose(m))); // is 14 32 32 77
  show((m * m)[1]); // is 16 25 36
  show(mul(2, m)[0]); // is 2 4 6
  show((m > 2)[0]); // is false false true
  show(flipped(m)[0]); // is 4 5 6
  m._11_22 = int2(7, 8);
  m[U(1)][U(0)] = 9;
  m[U(0)].zy = int2(10, 11);
  twice(m[U(1)]);
  show(m[0]); // is 7 11 10
  show(m[1]); // is 18 16 12
  global[U(1)] += 10;
  show(global._21_22_13); // is 14 15 3
  sharedPair[U(1)] = m;
  sharedPair[U(1)][U(1)][U(2)] = 40;
  show(sharedPair[1][U(1)]); // is 18 16 40
  show(determinant(float2x2(F(1), 2, 3, 4))); // is -2.0
  show(determinant(float3x3(F(2), 0, 1, 1, 3, 2, 1, 1, 4))); // is 18.0
  show(determinant(float4x4(0, F(2), 0, 0, 3, 0, 0, 0, 0, 0, 4, 1, 0, 0, 2, 5))); // is -108.0
}
