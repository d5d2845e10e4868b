// Rules that the source breaks are reported at their lines, without -Zi, and several in one run.
// RUN: rm -f %t.dxil
// RUN: %exits 1 dxkiln -T cs_6_0 %s -Fo %t.dxil 2>&1 | FileCheck %s
// RUN: not ls %t.dxil

groupshared float big[9216];
RWBuffer<float> data;
Texture2D<float> image;
SamplerState bilinear;

[numthreads(64, 1, 1)]
void main(uint index : SV_GroupIndex) {
  // CHECK-DAG: source-lines.hlsl:[[@LINE+1]]:{{.*}} too much groupshared memory: 36864 bytes, where the limit is 32768 [GroupSharedSize]
  big[index] = data[index];
  GroupMemoryBarrierWithGroupSync();
  // CHECK-DAG: source-lines.hlsl:[[@LINE+1]]:{{.*}} Sample, which takes derivatives, outside a pixel shader needs 6.6 [OperationNeedsModel]
  data[index] = image.Sample(bilinear, big[index + 1]);
}
