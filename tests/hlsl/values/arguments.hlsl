// Arguments are copied in and out, so aliases cannot see each other during a call.
// RUN: %{values}
#include "values.hlsli"

static int level = 1;
static int table[2] = {1, 2};
struct Pair {
  int first, second;
};

void swap(inout int a, inout int b) {
  int old = a;
  a = b;
  b = old;
}
int raise(inout int x) {
  x += 50;
  return level;
}
int readAfterWrite(int items[2]) {
  table[0] = 9;
  return items[0];
}
void reverse(int from[2], out int to[2]) {
  to[0] = from[1];
  to[1] = from[0];
}
int spoil(Pair p) { return p.first = 0; }
void halve(inout float x) { x /= 2; }
void fill(out float3 v) { v = float3(1.5, 2.5, 3.5); }
void triple(inout int x) { x *= 3; }
void bump(inout int index, out int target) { target = ++index * 100; }
int scaled(int x, int by = 2, int plus = 1) { return x * by + plus; }
int firstOf(int items[2], int ignored) { return items[0]; }
int minus(int a, int b) { return a - b; }

[numthreads(1, 1, 1)]
void main() {
  int2 v = int2(I(1), I(2));
  swap(v.x, v.y);
  show(v); // is 2 1
  swap(v[U(0)], v[U(1)]);
  show(v); // is 1 2
  show(raise(level)); // is 1
  show(level); // is 51
  show(readAfterWrite(table)); // is 1
  reverse(table, table);
  show(int2(table)); // is 2 9
  Pair p = {I(3), 4};
  spoil(p);
  show(p.first); // is 3

  int odd = I(7);
  halve(odd);
  show(odd); // is 3
  int4 whole = 0;
  fill(whole.wzx);
  show(whole); // is 3 0 2 1

  int cells[3] = {10, 20, 30};
  int k = I(1);
  triple(cells[k++]);
  show(int4(cells, k)); // is 10 60 30 2
  triple(++k);
  show(k); // is 9
  k = I(0);
  bump(k, cells[k]);
  show(int4(cells, k)); // is 100 60 30 1
  show(int3(scaled(I(5)), scaled(I(5), 3), scaled(I(5), 3, 0))); // is 11 16 15
  show(minus(scaled(I(10)), scaled(I(1)))); // is 18
}
