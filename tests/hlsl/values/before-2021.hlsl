// Before HLSL 2021, logic is done on each component with no short cuts, and a loop's variable outlives it.
// RUN: %{values} -HV 2016
// RUN: %{values} -HV 2018
#include "values.hlsli"

struct A {
  int x;
};
struct B2 {
  int y;
};

[numthreads(1, 1, 1)]
void main() {
  int calls = 0;
  show(B(false) && ++calls); // is false
  show(B(true) || ++calls); // is true
  show(B(true) ? ++calls : ++calls); // is 3
  show(calls); // is 4
  int3 v = int3(I(0), 1, 2);
  show(v && v.zxy); // is false false true
  show(v ? v * 10 : -1); // is -1 10 20
  for (int i = 0; i < I(3); ++i) {
  }
  show(i); // is 3
  A a = {I(5)};
  B2 b = a;
  show(b.y); // is 5
}
