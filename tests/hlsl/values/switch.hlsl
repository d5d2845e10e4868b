// Switches fall through, and `break` and `continue` find their own statements.
// RUN: %{values}
#include "values.hlsli"

int steps(int x) {
  int r = 0;
  switch (x) {
  case -1:
  case 1:
    r += 1;
  default:
    r += 10;
  case 2 + 1:
    r += 100;
    break;
  case 4:
    return x * 2;
  case 5: {
    if (x > 0)
      break;
    r = 7;
  }
  }
  return r;
}

[numthreads(1, 1, 1)]
void main() {
  show(int3(steps(I(-1)), steps(I(1)), steps(I(2)))); // is 111 111 110
  show(int3(steps(I(3)), steps(I(4)), steps(I(5)))); // is 100 8 0
  for (uint i = 0; i < U(4); ++i) {
    [branch] switch (i) {
    case 0:
      continue;
    case 1:
      switch (i + 1) {
      case 2:
        break;
      default:
        continue;
      }
      break;
    case 2:
      while (true)
        break;
      continue;
    }
    show(i); // is 1 3
  }
  switch (U(0xffffffff)) {
  case 0xffffffff:
    show(true); // is true
  }
  switch ((uint64_t)U(1) << 32) {
  case 0:
    show(false);
    break;
  case 0x100000000ull:
    show(true); // is true
  }
}
