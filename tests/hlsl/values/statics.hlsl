// Static variables start in order of declaration, and those in functions start once.
// RUN: %{values}
#include "values.hlsli"

static int counter;
int next() { return ++counter; }
static int first = next();
static int unread = next();
static const int third = next() * 10;
static int2 zeros[2];
static int large[40] = {(int[39])3, 4};

int remembered(int x) {
  static int initial = x;
  static int calls = 0;
  return initial * 100 + ++calls;
}

struct Limits {
  static const int Most = 7;
  static int used;
};
int Limits::used = 2;

void use() { ++Limits::used; }

[numthreads(1, 1, 1)]
void main() {
  show(int3(first, third, counter)); // is 1 30 3
  show(zeros[U(1)]); // is 0 0
  for (int i = 0; i < I(3); ++i) {
    show(remembered(i + 5)); // is 501 502 503
    use();
    next();
  }
  show(int3(counter, Limits::used, Limits::Most)); // is 6 5 7
  large[U(2)] += large[U(39)];
  show(int3(large[1], large[2], large[39])); // is 3 7 4
}
