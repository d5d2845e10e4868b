// The trips that a lane spends waiting compute nothing, but keep it apart from the others.
// RUN: dxkiln -T cs_6_0 %s -Fo %t.dxil && %{run} | FileCheck %s
// CHECK: Data: [ 1, 2, 4, 8, 0,

RWStructuredBuffer<uint> Out : register(u1);

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  for (uint turn = 0;; ++turn) {
    if (turn == lane) {
      Out[lane] = WaveActiveBallot(true).x;
      break;
    }
  }
}
