// Ambient occlusion from the horizons around a pixel, written on an SDK's portable header.
#include "common.hlsli"
#include <portable.hlsli>

#if QUALITY == 0
#define SLICES 1
#elif QUALITY == 1
#define SLICES 2
#else
#define SLICES 3
#endif

#define OCCLUSION_SIGNATURE                                                                                            \
  "CBV(b0), RootConstants(num32BitConstants = 4, b1), "                                                                \
  "DescriptorTable(SRV(t0, numDescriptors = " SDK_TEXT(2) "), UAV(u0)), "                                              \
  "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP)"

cbuffer Settings : SDK_SLOT(b, 1) {
  SdkFloat radius;
  SdkFloat falloff;
  SdkUint steps;
  SdkUint flags;
};

Texture2D<SdkFloat> depths : SDK_SLOT(t, 0);
Texture2D<SdkUint> normals : SDK_SLOT(t, 1);
RWTexture2D<unorm float> occlusion : SDK_SLOT(u, 0);

namespace horizon {
SdkFloat3 positionAt(SdkFloat2 uv) { return worldPosition(uv, depths.SampleLevel(linearClamp, uv, 0.0f)); }

SdkHalf cosineTowards(SdkFloat2 uv, SdkFloat2 stride, SdkFloat3 centre, SdkFloat3 normal) {
  SdkHalf highest = 0;
  [loop] for (SdkUint step = 1; step <= steps; ++step) {
    const SdkFloat3 offset = positionAt(uv + stride * step) - centre;
    const SdkFloat weight = 1.0f - sdkRemap(length(offset), radius * falloff, radius);
    highest = sdkMax3(highest, SdkHalf(dot(normalize(offset), normal) * weight), SdkHalf(0));
  }
  return highest;
}
} // namespace horizon

[numthreads(64, 1, 1)]
void main(SdkUint2 group : SV_GroupID, SdkUint lane : SV_GroupIndex) {
  const SdkUint2 pixel = group * 8u + sdkThreadInTile(lane);
  if (any(pixel >= SdkUint2(frame.screenSize)))
    return;
  const SdkFloat2 uv = (pixel + 0.5f) * frame.texelSize;
  const SdkFloat3 centre = horizon::positionAt(uv), normal = unpackNormal(normals[pixel]);
  Random random = randomFor(pixel);
  const SdkFloat jitter = (flags & 0x1) != 0 ? random.next() : 0.5f;
  SdkHalf open = 0;
  [unroll] for (SdkInt slice = 0; slice < SLICES; slice++) {
    SdkFloat2 stride;
    sincos((slice + jitter) * Pi / SLICES, stride.y, stride.x);
    stride *= frame.texelSize * radius / steps;
    open += sdkArcCosine(horizon::cosineTowards(uv, stride, centre, normal));
    open += sdkArcCosine(horizon::cosineTowards(uv, -stride, centre, normal));
  }
  occlusion[pixel] = sdkSmoother(saturate(open / (SLICES * Pi)));
}
