// From HLSL 2021 on, `&&`, `||` and `?:` evaluate only what they need.
// RUN: %{values} -HV 2021
// RUN: %{values} -HV 202x
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int calls = 0;
  show(B(false) && ++calls); // is false
  show(B(true) || ++calls); // is true
  show(B(true) && ++calls); // is true
  show(B(false) ? calls += 10 : calls += 100); // is 101
  show(select(B(true), calls, 0)); // is 101
  int i = 7;
  for (int i = 0; i < I(3) && ++calls; ++i) {
  }
  show(int2(i, calls)); // is 7 104
}
