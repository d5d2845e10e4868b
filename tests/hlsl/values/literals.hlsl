// Numbers as they are written, and the types that they take from their surroundings.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  show(uint4(0x1F, 017, 10u, 'A')); // is 31 15 10 65
  show(float4(1., .5, 1e2, 25e-1f)); // is 1.0 0.5 100.0 2.5
  show(float3(1.h, 2.0F, 1E+1)); // is 1.0 2.0 10.0
  show(0x100000000ull); // is 4294967296
  show(-5ll); // is -5
  show(0.5l); // is 0.5
  show((float)1.#INF); // is inf
  show((float3)2.0.xxx); // is 2.0 2.0 2.0
  show((int2)3.xx); // is 3 3
  show(1.5f.rr); // is 1.5 1.5
  show((float)(7 / 2)); // is 3.0
  show((float)(7 / 2.0)); // is 3.5
  show((int)-2147483648); // is -2147483648
  show((uint64_t)(1 << 40)); // is 0x10000000000
  show((float)(16777217.0 - 16777216.0)); // is 1.0
  show(U(1) - 2); // is 0xffffffff
  show(I(-8) >> 1); // is -4
  show((uint)(1 << U(31))); // is 0x80000000
  show((float)(B(true) ? 1 : 2.5)); // is 1.0
  show((int)((B(true) ? 1.5 : 2.5) * 3)); // is 4
  show((float)((B(true) ? 7 : 9) / 2)); // is 3.0
  show((uint)((B(true) ? -8 : 8) / 2)); // is 0xfffffffc
  show((uint)((B(true) ? -8 : 8) >> 1)); // is 0xfffffffc
  show((bool)((B(true) ? 2 : 4) & 6)); // is true
  show((bool)(B(true) ? 0.5 : 0.0)); // is true
  show((uint64_t)(B(true) ? 0x100000000 : 1)); // is 0x100000000
  show((float)(B(true) ? 4294967295 : 1)); // is 4294967296.0
  show((float)max(1, 2) / 4); // is 0.5
  show((float)(max(1, 2) / 4)); // is 0.0
  show((float)(B(true) * 0.5)); // is 0.5
  show(uint2('\n', '\0')); // is 10 0
}
