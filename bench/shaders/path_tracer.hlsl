// A bindless path tracer on inline ray queries, with its bounces unrolled.
#include "lighting.hlsli"

struct Mesh {
  uint vertexBuffer;
  uint indexBuffer;
  uint colorMap;
  uint materialMap;
  float4 baseColor;
  float3 emission;
  float alphaCutoff;
};

struct PackedVertex {
  float3 position;
  uint normal;
  uint uv;
};

cbuffer Tracing : register(b1) {
  uint lightCount;
  uint framesSoFar;
};

RaytracingAccelerationStructure world : register(t0);
StructuredBuffer<Mesh> meshes : register(t1);
StructuredBuffer<Light> lights : register(t2);
TextureCube<float3> sky : register(t3);
RWTexture2D<float4> image : register(u0);

void interpolate(Mesh mesh, uint primitive, float2 barycentrics, out float3 normal, out float2 uv) {
  ByteAddressBuffer indices = ResourceDescriptorHeap[NonUniformResourceIndex(mesh.indexBuffer)];
  ByteAddressBuffer vertices = ResourceDescriptorHeap[NonUniformResourceIndex(mesh.vertexBuffer)];
  uint3 corners = indices.Load3(primitive * 12);
  float3 weights = float3(1 - barycentrics.x - barycentrics.y, barycentrics);
  normal = 0;
  uv = 0;
  [unroll] for (uint i = 0; i < 3; ++i) {
    PackedVertex corner = vertices.Load<PackedVertex>(corners[i] * sizeof(PackedVertex));
    normal += unpackNormal(corner.normal) * weights[i];
    uv += unpackHalves(corner.uv) * weights[i];
  }
}

float4 sampleMap(uint index, float2 uv) {
  Texture2D map = ResourceDescriptorHeap[NonUniformResourceIndex(index)];
  return map.SampleLevel(anisotropicWrap, uv, 0);
}

bool trace(inout RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query, uint flags, RayDesc ray) {
  query.TraceRayInline(world, flags, 0xff, ray);
  while (query.Proceed()) {
    Mesh mesh = meshes[query.CandidateInstanceID()];
    float3 normal;
    float2 uv;
    interpolate(mesh, query.CandidatePrimitiveIndex(), query.CandidateTriangleBarycentrics(), normal, uv);
    if (sampleMap(mesh.colorMap, uv).a >= mesh.alphaCutoff)
      query.CommitNonOpaqueTriangleHit();
  }
  return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT;
}

bool findSurface(RayDesc ray, out Surface surface, out float3 emission) {
  RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
  if (!trace(query, RAY_FLAG_NONE, ray)) {
    surface = (Surface)0;
    emission = sky.SampleLevel(linearClamp, ray.Direction, 0);
    return false;
  }
  Mesh mesh = meshes[query.CommittedInstanceID()];
  float3 normal;
  float2 uv;
  interpolate(mesh, query.CommittedPrimitiveIndex(), query.CommittedTriangleBarycentrics(), normal, uv);
  normal = normalize(mul((float3x3)query.CommittedObjectToWorld3x4(), normal));
  float4 material = sampleMap(mesh.materialMap, uv);
  surface = makeSurface(ray.Origin + ray.Direction * query.CommittedRayT(), faceforward(normal, ray.Direction, normal),
                        mesh.baseColor.rgb * fromSrgb(sampleMap(mesh.colorMap, uv).rgb), material.b, material.g);
  emission = mesh.emission;
  return true;
}

float3 directLight(Surface surface, float3 toEye, inout Random random) {
  RayDesc ray;
  ray.Origin = surface.position;
  ray.TMin = 1e-3;
  float3 incoming = incomingLight(lights[random.next() * lightCount], surface.position, ray.Direction, ray.TMax);
  RayQuery<RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES> query;
  if (trace(query, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, ray))
    return 0;
  return incoming * reflectance(surface, toEye, ray.Direction) * lightCount;
}

// Picks the next direction from the diffuse or the glossy lobe, and returns its weight.
float3 scatter(Surface surface, inout float3 direction, inout Random random) {
  float3 toEye = -direction;
  float2 numbers = random.next2();
  float alpha = square(surface.roughness);
  bool glossy = random.next() < 0.5;
  float cosine = sqrt(glossy ? (1 - numbers.x) / (1 + (square(alpha) - 1) * numbers.x) : 1 - numbers.x);
  float2 around;
  sincos(2 * Pi * numbers.y, around.y, around.x);
  float3 picked = mul(float3(around * sqrt(1 - square(cosine)), cosine), basisAround(surface.normal));
  direction = glossy ? reflect(direction, picked) : picked;

  float3 halfway = normalize(toEye + direction);
  float tilt = saturate(dot(surface.normal, halfway));
  float density = 0.5 * (saturate(dot(surface.normal, direction)) / Pi +
                         distribution(tilt, alpha) * tilt / max(4 * dot(toEye, halfway), 1e-4));
  return reflectance(surface, toEye, direction) / max(density, 1e-6);
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
  if (any(pixel >= frame.screenSize))
    return;
  Random random = randomFor(pixel);
  float3 target = worldPosition((pixel + random.next2()) * frame.texelSize, 0.5);
  RayDesc ray = {frame.cameraPosition, 1e-3, normalize(target - frame.cameraPosition), frame.farPlane};

  float3 light = 0, throughput = 1;
  [unroll] for (uint bounce = 0; bounce < BOUNCES; ++bounce) {
    Surface surface;
    float3 emission;
    bool hit = findSurface(ray, surface, emission);
    light += throughput * emission;
    if (!hit)
      break;
    light += throughput * directLight(surface, -ray.Direction, random);
    throughput *= scatter(surface, ray.Direction, random);
    ray.Origin = surface.position;
  }
  image[pixel] = float4(lerp(image[pixel].rgb, light, 1.0 / (framesSoFar + 1)), 1);
}
