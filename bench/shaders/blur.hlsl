// One direction of a depth-aware Gaussian blur, with the row cached in group-shared memory.
#include "common.hlsli"

static const int Width = 64;
static const int Radius = 8;

Texture2D<float3> source : register(t0);
Texture2D<float> depths : register(t1);
RWTexture2D<float4> destination : register(u0);

groupshared float4 row[Width + 2 * Radius];

[numthreads(Width, 1, 1)]
void main(uint2 pixel : SV_DispatchThreadID, uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
  for (int slot = thread; slot < Width + 2 * Radius; slot += Width) {
    int2 at = int2(clamp(int(group.x) * Width + slot - Radius, 0, int(frame.screenSize.x) - 1), pixel.y);
    row[slot] = float4(source[at], linearDepth(depths[at]));
  }
  GroupMemoryBarrierWithGroupSync();

  float depth = row[thread + Radius].w;
  float4 sum = 0;
  [unroll] for (int offset = -Radius; offset <= Radius; ++offset) {
    float4 tap = row[thread + Radius + offset];
    sum += float4(tap.rgb, 1) * exp(-square(offset / (0.4 * Radius)) / 2) * saturate(1 - abs(tap.w - depth) / depth);
  }
  destination[pixel] = float4(sum.rgb / sum.w, 1);
}
