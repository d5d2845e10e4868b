// Culls instances against the frustum and a depth pyramid, and appends the survivors with one atomic for each wave.
#include "common.hlsli"

struct Instance {
  float3x4 transform;
  float3 center;
  uint mesh;
  float3 extent;
  uint flags;
};

cbuffer Culling : register(b1) {
  uint instanceCount;
  uint pyramidLevels;
};

StructuredBuffer<Instance> instances : register(t0);
Texture2D<float> pyramid : register(t1);
RWByteAddressBuffer visibleCount : register(u0);
RWStructuredBuffer<uint2> visible : register(u1);

bool isVisible(Instance instance) {
  float3 low = 1e30, high = -1e30;
  [unroll] for (uint corner = 0; corner < 8; ++corner) {
    float3 side = float3(corner & 1, (corner >> 1) & 1, corner >> 2) * 2 - 1;
    float3 world = mul(instance.transform, float4(instance.center + side * instance.extent, 1));
    float4 projected = mul(frame.viewProjection, float4(world, 1));
    projected.xyz /= max(projected.w, frame.nearPlane);
    low = min(low, projected.xyz);
    high = max(high, projected.xyz);
  }
  if (any(low > 1) || any(high < float3(-1, -1, 0)))
    return false;

  float4 box = saturate(float4(low.x, -high.y, high.x, -low.y) * 0.5 + 0.5);
  float2 size = (box.zw - box.xy) * frame.screenSize;
  float level = min(ceil(log2(max(size.x, size.y))), pyramidLevels - 1);
  float farthest = max(max(pyramid.SampleLevel(linearClamp, box.xy, level), pyramid.SampleLevel(linearClamp, box.zy, level)),
                       max(pyramid.SampleLevel(linearClamp, box.xw, level), pyramid.SampleLevel(linearClamp, box.zw, level)));
  return low.z <= farthest;
}

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
  bool keep = index < instanceCount && isVisible(instances[index]);
  uint kept = WaveActiveCountBits(keep);
  uint first = 0;
  if (WaveIsFirstLane())
    visibleCount.InterlockedAdd(0, kept, first);
  uint slot = WaveReadLaneFirst(first) + WavePrefixCountBits(keep);
  if (keep)
    visible[slot] = uint2(index, instances[index].mesh);
}
