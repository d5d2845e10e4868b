// What an engine's shaders share: the frame's constants, and small helpers that most of them leave unused.
#pragma once

static const float Pi = 3.14159265;

struct FrameConstants {
  float4x4 viewProjection;
  float4x4 inverseViewProjection;
  float3 cameraPosition;
  float time;
  float2 screenSize;
  float2 texelSize;
  float nearPlane;
  float farPlane;
  float exposure;
  uint frameIndex;
};

ConstantBuffer<FrameConstants> frame : register(b0);
SamplerState linearClamp : register(s0);
SamplerState anisotropicWrap : register(s1);
SamplerComparisonState shadowSampler : register(s2);

template <typename T> T square(T value) { return value * value; }

float luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }

float3 toSrgb(float3 color) { return select(color < 0.0031308, 12.92 * color, 1.055 * pow(color, 1.0 / 2.4) - 0.055); }

float3 fromSrgb(float3 color) { return select(color < 0.04045, color / 12.92, pow((color + 0.055) / 1.055, 2.4)); }

float linearDepth(float depth) {
  return frame.nearPlane * frame.farPlane / lerp(frame.farPlane, frame.nearPlane, depth);
}

float3 worldPosition(float2 uv, float depth) {
  float4 position = mul(frame.inverseViewProjection, float4(uv * float2(2, -2) + float2(-1, 1), depth, 1));
  return position.xyz / position.w;
}

float3 unpackNormal(uint bits) {
  float2 folded = float2(bits & 0xffff, bits >> 16) / 32767.5 - 1;
  float3 normal = float3(folded, 1 - abs(folded.x) - abs(folded.y));
  normal.xy += select(normal.xy >= 0, -1.0, 1.0) * saturate(-normal.z);
  return normalize(normal);
}

float2 unpackHalves(uint bits) { return f16tof32(uint2(bits, bits >> 16)); }

float3x3 basisAround(float3 normal) {
  float3 tangent = normalize(cross(abs(normal.y) < 0.99 ? float3(0, 1, 0) : float3(1, 0, 0), normal));
  return float3x3(tangent, cross(normal, tangent), normal);
}

uint hash(uint value) {
  value = (value ^ (value >> 16)) * 0x45d9f3bu;
  value = (value ^ (value >> 16)) * 0x45d9f3bu;
  return value ^ (value >> 16);
}

struct Random {
  uint state;

  float next() {
    state = hash(state + 0x9e3779b9u);
    return (state >> 8) / 16777216.0;
  }

  float2 next2() {
    float first = next();
    return float2(first, next());
  }
};

Random randomFor(uint2 pixel) {
  Random random = {hash(pixel.x + hash(pixel.y + hash(frame.frameIndex)))};
  return random;
}
