// In HLSL 202x, literals have C's types.
// RUN: %{values} -HV 202x
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  show(1); // is 1
  show(0xffffffff); // is 0xffffffff
  show(-2147483648); // is -2147483648
  show(4294967296); // is 0x100000000
  show(1 << 40); // is 256
  show(16777217.0 - 16777216.0); // is 0.0
  show(uint3(sizeof(1), sizeof(1l), sizeof(1.0))); // is 4 8 4
}
