// A full-screen triangle that maps scene light to the display.
#include "common.hlsli"

Texture2D<float3> scene : register(t0);
Texture2D<float3> bloom : register(t1);

struct Varyings {
  float4 position : SV_Position;
  float2 uv : TEXCOORD;
};

Varyings vertex(uint index : SV_VertexID) {
  Varyings result;
  result.uv = float2(index & 1, index >> 1) * 2;
  result.position = float4(result.uv * float2(2, -2) + float2(-1, 1), 0, 1);
  return result;
}

float4 pixel(Varyings input) : SV_Target {
  float3 light = (scene[input.position.xy] + 0.05 * bloom.Sample(linearClamp, input.uv)) * frame.exposure;
  float3 color = toSrgb(saturate(light / (1 + luminance(light))));
  Random random = randomFor(input.position.xy);
  return float4(color + (random.next() - 0.5) / 255, 1);
}
