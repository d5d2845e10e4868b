// Lists in braces and flat casts take scalars in order, whatever their nesting.
// RUN: %{values}
#include "values.hlsli"

struct Inner {
  float x;
  int2 y;
};
struct Outer {
  Inner inner[2];
  bool flag;
};
struct Triple {
  int a, b, c;
};
struct Empty {};
struct WithEmpty {
  Empty nothing;
  int x;
};

[numthreads(1, 1, 1)]
void main() {
  float4 v = float4(F(1.5), 2.5, 3.5, 4.5);
  Outer o = {v, {{5}, 6}, I(7),};
  show(float2(o.inner[0].x, o.inner[1].x)); // is 1.5 4.5
  show(int4(o.inner[0].y, o.inner[1].y)); // is 2 3 5 6
  show(o.flag); // is true
  float flat[] = {o};
  show(float3(flat[0], flat[2], flat[6])); // is 1.5 3.0 1.0

  Outer filled = (Outer)F(2.5);
  show(float3(filled.inner[1].x, filled.inner[1].y.y, filled.flag)); // is 2.5 2.0 1.0
  Triple t = (Triple)o;
  show((int3)t); // is 1 2 3
  show(((Inner)v).y); // is 2 3
  float2 halves[2] = (float2[2])v;
  show(halves[U(1)]); // is 3.5 4.5
  show((float4)halves); // is 1.5 2.5 3.5 4.5
  int2x2 m = {t, 9};
  int fromMatrix[4] = {m};
  show(int4(fromMatrix)); // is 1 2 3 9
  WithEmpty e = {I(4)};
  show(e.x); // is 4
  int k = I(0);
  int3 counted = {k++, k++, k++};
  show(counted); // is 0 1 2
  Triple once = (Triple)k++;
  show(int4(once, k)); // is 3 3 3 4
}
