// Plain C++ that DXC refuses means here what it means in C++.
// RUN: %{values}
#include "values.hlsli"

struct Base {
  int x;
  int twice() { return 2 * x; }
  Base operator-() {
    Base negated = {-x};
    return negated;
  }
  int operator>>(int by) { return x >> by; }
};
struct Derived : Base {
  using Pair = int2;
  Pair pair;
};
template <typename T> struct Box {
  T item;
};
template <typename T> int code(T) { return 0; }
template <typename T> int code(vector<T, 2>) { return 1; }
int code(bool) { return 2; }

groupshared int cells[countbits(0x3f)];

void clear(inout Base base) { base.x = 0; }
void count(inout int cell) { InterlockedAdd(cell, 1); }

[numthreads(1, 1, 1)]
void main() {
  Derived d = {I(6), 1, 2};
  show(int3(d.twice(), (-d).x, d >> 1)); // is 12 -6 3
  clear(d);
  show((int3)d); // is 0 1 2
  Box<Box<int> > box = {I(4)};
  show(int3(code(box), code(d.pair), code(B(true)))); // is 0 1 2
  cells[5] = box.item.item;
  count(cells[U(5)]);
  show(cells[5]); // is 5
}
