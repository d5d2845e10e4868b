// Forms that few shaders use: casts as targets, labels in blocks, names in parentheses, and endless unrolled loops.
// RUN: %{values}
#include "values.hlsli"

struct Pair { int2 a; };
struct Triple { int3 a; int b; };
enum Flags { Red = 1, Green = 2 };
namespace shapes { struct Later; }
struct shapes::Later { int x; };

template <typename T> struct Box {
  T item;
  template <typename V> V as();
};
template <typename T> template <typename V> V Box<T>::as() { return (V)item; }
template <template <typename> class Holder> struct Two { Holder<int> first; Holder<float> second; };

struct Identity { int of(int x) { return x; } };
struct Negation { int of(int x) { return -x; } };
template <typename Map> int apply(int x, Map map = (Identity)0) { return map.of(x); }

sampler legacy;
float4 neverCalled(float2 at) { return tex2D(legacy, at) + texCUBElod(legacy, at.xyxy); }

#define twice(x) 0
int (twice)(int (x)) { return 2 * x; }

int fall(int from) {
  int sum = 0;
  switch (from) {
  case 0: {
    sum += 1;
  case 1:
    sum += 10;
    switch (from) { case 1: sum += 1000; break; }
    break;
  }
  { default: sum = -1; }
  }
  return sum;
}

[numthreads(1, 1, 1)]
void main() {
  int4 v = I(9);
  (int2)v = int2(1, 2);
  (int)v += 4;
  show(v); // is 5 2 9 9
  int3x3 m = I(7);
  ((int2x2)m)[U(1)] = int2(1, 2);
  show(m[1]); // is 1 2 7
  int many[3] = {I(1), 2, 3}, few[2] = {8, 9};
  (int[2])many = few;
  show((int3)many); // is 8 9 3
  Triple t = (Triple)I(4);
  for (int i = 0; i < I(2); ++i)
    (Pair)t = Pair(i);
  show((int4)t); // is 1 1 4 4

  Flags both = Red | Green;
  both &= ~Red;
  show((int)both); // is 2
  shapes::Later later = {I(3)};
  int(doubled) = (twice)(later.x);
  show(doubled); // is 6
  Two<Box> two = {1, F(2.5)};
  show(two.first.item + two.second.as<int>()); // is 3
  show(int3(fall(I(0)), fall(I(1)), fall(I(2)))); // is 11 1010 -1

  show(int2(apply<Identity>(I(2)), apply(I(2), (Negation)0))); // is 2 -2

  int count = B(true) ? 3 : 2, total = 0;
  [unroll] for (int trip = 0; trip < count; ++trip)
    total += trip;
  show(total); // is 3

  int left = I(300), trips = 0;
  [unroll] for (;;)
    if (--left < 290)
      break;
  [unroll] while (true)
    if (++trips == left)
      break;
  show(int2(left, trips)); // is 289 289
}
