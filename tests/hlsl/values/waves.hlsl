// Wave and quad operations, over four active lanes.
// RUN: %{values}
#include "values.hlsli"

[numthreads(4, 1, 1)]
void main(uint t : SV_GroupIndex) {
  uint x = t + U(2);
  show(WaveGetLaneIndex()); // is 0 1 2 3
  show(WaveIsFirstLane()); // is true false false false
  show(WavePrefixSum(x)); // is 0 2 5 9
  show(WavePrefixProduct(x)); // is 1 2 6 24
  show(WavePrefixCountBits(x & 1)); // is 0 0 1 1
  show(WaveReadLaneAt(x, 3 - t)); // is 5 4 3 2
  uint4 peers = WaveMatch(x & 1);
  show(peers.x); // is 5 10 5 10
  show(WaveMultiPrefixSum(x, peers)); // is 0 0 2 3
  show(WaveMultiPrefixProduct(x, peers)); // is 1 1 2 3
  show(WaveMultiPrefixBitOr(x, peers) + WaveMultiPrefixCountBits(true, peers)); // is 0 0 3 4
  show(QuadReadAcrossX(x)); // is 3 2 5 4
  show(QuadReadAcrossY(x)); // is 4 5 2 3
  show(QuadReadAcrossDiagonal(x) + QuadReadLaneAt(x, 1)); // is 8 7 6 5
  show(ddx_fine((float)x * x)); // is 5.0 5.0 9.0 9.0
  show(ddy_coarse((float)x * x)); // is 12.0 12.0 12.0 12.0

  uint4 sums = uint4(WaveActiveSum(x), WaveActiveProduct(x), WaveActiveCountBits(x > 2), WaveActiveBallot(x > 3).x);
  uint3 bits = uint3(WaveActiveBitAnd(x | 8), WaveActiveBitOr(x), WaveActiveBitXor(x * x));
  int3 bounds = int3(WaveActiveMin((int)x - 4), WaveActiveMax((int)x - 4), WaveActiveMin(x - 4));
  bool4 votes = bool4(WaveActiveAnyTrue(t == 3), WaveActiveAllTrue(t), WaveActiveAllEqual(uint2(t, 1)));
  if (t == 0) {
    show(sums); // is 14 120 3 12
    show(bits); // is 8 7 4
    show(bounds); // is -2 1 0
    show(votes); // is true false false true
  } else {
    show(WaveReadLaneFirst(x)); // is 3 3 3
  }
}
