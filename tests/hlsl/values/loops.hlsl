// Every form of loop, and what a loop's variables hold after it.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int sum = 0;
  for (int i = 0; i < I(10); ++i) {
    if (i == 2)
      continue;
    if (i == 5)
      break;
    sum += i;
  }
  show(sum); // is 8

  int n = I(3);
  while (n--)
    show(n); // is 2 1 0
  show(n); // is -1
  do {
    if (++n < 2)
      continue;
    show(n); // is 2 3
  } while (n < I(3));
  do {
    if (B(true))
      continue;
    n = 100;
  } while (false);
  show(n); // is 3

  int a = 0, b = 1;
  for (int i = 0, j = I(12); i < j; ++i, --j) {
    int next = a + b;
    a = b;
    b = next;
  }
  show(int2(a, b)); // is 8 13

  int3 turn = int3(1, 2, 3);
  [loop] for (uint i = 0; i < 4; ++i) turn = turn.yzx;
  show(turn); // is 2 3 1

  int pairs = 0;
  for (int i = 0; i < I(4); ++i)
    for (int j = 0;; ++j) {
      if (j >= i)
        break;
      ++pairs;
    }
  show(pairs); // is 6

  int left = I(2);
  while (int trip = left--)
    show(trip); // is 2 1
  for (int i = 0; i < 8; ++i) {
    show(i); // is 0 3 6
    i += I(2);
  }
  int bound = 4;
  for (int i = 0; i < bound; ++i)
    show(--bound); // is 3 2
  for (float f = 0; f < 1; f += 0.375)
    show(f); // is 0.0 0.375 0.75
  for (uint i = 2; i < 3; --i)
    show(i); // is 2 1 0
  int before = -1;
  for (int i = 0; i < I(3); before = i++) {
  }
  show(before); // is 2
}
