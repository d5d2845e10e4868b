// A forward renderer's main pass: skinning, normal maps, cascaded shadows, clustered lights and an environment map.
#include "lighting.hlsli"

static const uint Cascades = 4;
static const uint3 Clusters = uint3(16, 9, 24);

cbuffer Object : register(b1) {
  float4x4 model;
  float4 baseColor;
  float3 emission;
  float alphaCutoff;
  uint firstJoint;
};

cbuffer Sun : register(b2) {
  Light sun;
  float4x4 cascadeTransforms[Cascades];
  float4 cascadeEnds;
  float shadowTexel;
};

StructuredBuffer<float3x4> joints : register(t0);
StructuredBuffer<Light> lights : register(t1);
Buffer<uint2> clusterRanges : register(t2);
Buffer<uint> clusterLights : register(t3);
Texture2DArray<float> shadowMap : register(t4);
TextureCube<float3> environment : register(t5);
Texture2D materialMaps[4] : register(t6);

struct Vertex {
  float3 position : POSITION;
  uint normal : NORMAL;
  float4 tangent : TANGENT;
  float2 uv : TEXCOORD;
#if SKINNED
  uint4 joints : BLENDINDICES;
  float4 weights : BLENDWEIGHT;
#endif
};

struct Varyings {
  float4 position : SV_Position;
  float3 world : POSITION;
  float3 normal : NORMAL;
  float4 tangent : TANGENT;
  float2 uv : TEXCOORD;
};

Varyings vertex(Vertex input) {
  float3x4 transform = (float3x4)model;
#if SKINNED
  transform = 0;
  [unroll] for (uint i = 0; i < 4; ++i)
    transform += joints[firstJoint + input.joints[i]] * input.weights[i];
#endif
  Varyings result;
  result.world = mul(transform, float4(input.position, 1));
  result.position = mul(frame.viewProjection, float4(result.world, 1));
  result.normal = mul((float3x3)transform, unpackNormal(input.normal));
  result.tangent = float4(mul((float3x3)transform, input.tangent.xyz), input.tangent.w);
  result.uv = input.uv;
  return result;
}

float sunlight(float3 world, float depth) {
  uint cascade = dot(depth > cascadeEnds, 1.0);
  if (cascade >= Cascades)
    return 1;
  float3 at = mul(cascadeTransforms[cascade], float4(world, 1)).xyz;
  float sum = 0;
  [unroll] for (int y = -SHADOW_RADIUS; y <= SHADOW_RADIUS; ++y)
    [unroll] for (int x = -SHADOW_RADIUS; x <= SHADOW_RADIUS; ++x)
      sum += shadowMap.SampleCmpLevelZero(shadowSampler, float3(at.xy + float2(x, y) * shadowTexel, cascade), at.z);
  return sum / square(2 * SHADOW_RADIUS + 1);
}

uint clusterOf(float2 pixel, float depth) {
  float slice = log2(depth / frame.nearPlane) / log2(frame.farPlane / frame.nearPlane);
  uint3 cluster = min(uint3(float3(pixel * frame.texelSize, slice) * Clusters), Clusters - 1);
  return (cluster.z * Clusters.y + cluster.y) * Clusters.x + cluster.x;
}

float3 shade(Surface surface, float3 toEye, Light light) {
  float3 toLight;
  float range;
  float3 incoming = incomingLight(light, surface.position, toLight, range);
  return incoming * reflectance(surface, toEye, toLight);
}

float3 mappedNormal(Varyings input) {
  float3 normal = normalize(input.normal), tangent = normalize(input.tangent.xyz);
  float2 slope = materialMaps[1].Sample(anisotropicWrap, input.uv).xy * 2 - 1;
  float3x3 basis = float3x3(tangent, cross(normal, tangent) * input.tangent.w, normal);
  return normalize(mul(float3(slope, sqrt(saturate(1 - dot(slope, slope)))), basis));
}

float4 pixel(Varyings input, bool front : SV_IsFrontFace) : SV_Target {
  float4 color = baseColor * materialMaps[0].Sample(anisotropicWrap, input.uv);
  clip(color.a - alphaCutoff);
  float3 material = materialMaps[2].Sample(anisotropicWrap, input.uv).rgb;
  Surface surface = makeSurface(input.world, mappedNormal(input) * (front ? 1 : -1), color.rgb, material.b, material.g);
  float3 toEye = normalize(frame.cameraPosition - input.world);
  float depth = linearDepth(input.position.z);

  float3 light = emission * materialMaps[3].Sample(anisotropicWrap, input.uv).rgb;
  light += shade(surface, toEye, sun) * sunlight(input.world, depth);
  uint2 range = clusterRanges[clusterOf(input.position.xy, depth)];
  for (uint i = range.x; i < range.y; ++i)
    light += shade(surface, toEye, lights[clusterLights[i]]);

  float3 mirrored = environment.SampleLevel(linearClamp, reflect(-toEye, surface.normal), surface.roughness * 7);
  light += material.r * (surface.diffuse * environment.SampleLevel(linearClamp, surface.normal, 8) +
                         mirrored * fresnel(surface.specular, dot(surface.normal, toEye)));
  return float4(light, color.a);
}
