// Swizzles, and components that are chosen while the shader runs.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int4 v = int4(I(1), I(2), I(3), I(4));
  show(v.wzyx); // is 4 3 2 1
  show(v.bgr.yx); // is 2 3
  show(v.y.xxx); // is 2 2 2
  v.xy = v.yx;
  show(v); // is 2 1 3 4
  v.wzy.xz += int2(10, 20);
  show(v); // is 2 21 3 14
  v.zx = 0;
  show(v[U(3)]); // is 14
  v[U(2)] = 5;
  v[U(0)]--;
  show(v); // is -1 21 5 14
  show(v.wzy[U(2)]); // is 21
  v.wzy[U(1)] = 6;
  show(v++); // is -1 21 6 14
  show((v * 2)[U(1)]); // is 44
  show(v > 7); // is false true false true
  show(!v); // is true false false false
  show(int4(v.xy, int2(8, 9)) << int4(0, 1, 2, 3)); // is 0 44 32 72
  show(select(v > 7, v, -v)); // is 0 22 -7 15
  show(and(v > 0, v < 20)); // is false false true true
  show(or(v == 0, v == 7)); // is true false true false
  show(bool4(any(v), all(v), any(v.xx), all(v.yz))); // is true false false true
  bool3 flags = false;
  flags[U(1)] = true;
  show(flags); // is false true false
  int s = I(3);
  s.x += 1;
  show(s); // is 4
}
