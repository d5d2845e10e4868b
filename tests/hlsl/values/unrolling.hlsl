// An unrolled loop does what the rolled one does.
// RUN: %{values}
#include "values.hlsli"

static const int Weights[3] = {4, 5, 6};

int firstAbove(int floor) {
  [unroll] for (int i = 0; i < 3; ++i) if (Weights[i] > floor) return i;
  return -1;
}

[numthreads(1, 1, 1)]
void main() {
  int sum = 0;
  [unroll] for (int i = 0; i < 6; ++i) {
    if (i == I(1))
      continue;
    if (i == I(4))
      break;
    sum += i;
  }
  show(sum); // is 5
  [unroll] for (int i = 0; i < 3; ++i) [unroll] for (int j = i; j < 3; ++j) show(Weights[j]); // is 4 5 6 5 6 6
  [unroll(4)] for (int i = 0; i < I(2); ++i) show(i); // is 0 1
  [unroll] for (int i = 0; i < 4 && i < I(3); ++i) show(i); // is 0 1 2
  [unroll] for (uint bits = 8; bits; bits >>= 1) show(bits); // is 8 4 2 1
  [unroll] for (int i = 0; i < 0; ++i) show(i);
  int k = 0;
  [unroll] do show(k); while (++k < 2); // is 0 1
  [unroll] while (true) {
    if (++k == 5)
      break;
  }
  show(k); // is 5
  show(int3(firstAbove(I(0)), firstAbove(I(5)), firstAbove(I(6)))); // is 0 2 -1
}
