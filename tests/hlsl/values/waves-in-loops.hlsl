// A wave operation sees only the lanes that are on the same trip of its loop.
// RUN: %{values}
#include "values.hlsli"

uint sumAmongEquals(uint key, uint weight) {
  while (true)
    if (WaveReadLaneFirst(key) == key)
      return WaveActiveSum(weight);
}

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  uint key = uint4(7, 3, 7, 9)[t];
  uint weight = uint4(1, 20, 300, 4000)[t];
  uint total = 0;
  for (bool waiting = true; waiting;) {
    if (WaveActiveMin(key) == key) {
      total = WaveActiveSum(weight);
      waiting = false;
    }
  }
  show(total); // is 301 20 301 4000

  for (;;) {
    if (WaveReadLaneFirst(key) == key) {
      total = WaveActiveSum(weight);
      break;
    }
  }
  show(total); // is 301 20 301 4000
  show(sumAmongEquals(key, weight)); // is 301 20 301 4000

  for (uint trip = 0;; ++trip) {
    if (trip == key) {
      total = WaveActiveSum(weight);
      break;
    }
  }
  show(total); // is 301 20 301 4000
}
