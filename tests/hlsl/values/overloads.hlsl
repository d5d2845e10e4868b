// The overload that needs the mildest conversions wins.
// RUN: %{values}
#include "values.hlsli"

int kind(int) { return 1; }
int kind(uint) { return 2; }
int kind(float) { return 3; }
int kind(bool) { return 4; }
int kind(float2) { return 5; }
int kind(float2x2) { return 6; }
int kind(int items[2]) { return 7; }
int kind(int items[3]) { return 8; }

int widens(double) { return 1; }
int widens(int) { return 2; }
int keepsSign(int64_t) { return 1; }
int keepsSign(float) { return 2; }
int keepsAll(float2) { return 1; }
int keepsAll(int3) { return 2; }
int saturate(int2 a, int2 b) { return 9; }

[numthreads(1, 1, 1)]
void main() {
  show(int4(kind(I(0)), kind(U(0)), kind(F(0)), kind(B(false)))); // is 1 2 3 4
  int two[2] = {0, 0}, three[3] = {0, 0, 0};
  show(int4(kind(F(0).xx), kind((float2x2)0), kind(two), kind(three))); // is 5 6 7 8
  show(int4(kind(1u), kind(1.0), kind(I(1) < 2), kind(I(0).xx))); // is 2 3 4 5
  show(int3(widens(F(0)), keepsSign(I(0)), keepsAll(F(0).xxx))); // is 1 1 2
  show(float2(saturate(1, 2), saturate(F(2)))); // is 9.0 1.0
}
