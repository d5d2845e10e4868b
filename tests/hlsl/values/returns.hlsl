// Early returns, from loops and with `out` parameters.
// RUN: %{values}
#include "values.hlsli"

struct Found {
  int2 at;
  bool exists;
};

Found factor(int product) {
  Found found = (Found)0;
  for (found.at.x = 2; found.at.x < 6; ++found.at.x)
    for (found.at.y = 2; found.at.y < 6; ++found.at.y)
      if (found.at.x * found.at.y == product) {
        found.exists = true;
        return found;
      }
  return found;
}

void classify(int x, out int kind, inout int calls) {
  ++calls;
  kind = -1;
  if (x < 0)
    return;
  kind = 0;
  [branch] if (x == 0) return;
  kind = 1;
  calls += 10;
}

int root(int square) {
  for (int i = 0;; ++i)
    if (i * i >= square)
      return i;
}

int nextOf(inout int x) { return x++; }

[numthreads(1, 1, 1)]
void main() {
  show(factor(I(15)).at); // is 3 5
  show(factor(I(7)).exists); // is false
  int kind, calls = 0;
  for (int x = I(-1); x < 2; ++x) {
    classify(x, kind, calls);
    show(int2(kind, calls)); // is -1 1 0 2 1 13
  }
  show(root(I(50))); // is 8
  show(nextOf(calls)); // is 13
  show(calls); // is 14
}
