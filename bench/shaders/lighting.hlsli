// A metallic-roughness surface, and the lights that fall on it.
#pragma once

#include "common.hlsli"

enum LightKind : uint { Directional, Point, Spot };

struct Light {
  float3 position;
  float range;
  float3 direction;
  LightKind kind;
  float3 color;
  float cosineOfCone;
};

struct Surface {
  float3 position;
  float3 normal;
  float3 diffuse;
  float3 specular;
  float roughness;
};

Surface makeSurface(float3 position, float3 normal, float3 color, float metalness, float roughness) {
  Surface surface = {position, normal, color * (1 - metalness), lerp(0.04, color, metalness), max(roughness, 0.03)};
  return surface;
}

float3 fresnel(float3 specular, float cosine) { return specular + (1 - specular) * pow(1 - saturate(cosine), 5); }

float distribution(float cosine, float alpha) {
  return square(alpha) / (Pi * square(square(cosine) * (square(alpha) - 1) + 1));
}

float visibility(float toLight, float toEye, float alpha) {
  return 0.5 / max(lerp(2 * toLight * toEye, toLight + toEye, alpha), 1e-5);
}

// The reflectance times the cosine towards the light.
float3 reflectance(Surface surface, float3 toEye, float3 toLight) {
  float3 halfway = normalize(toEye + toLight);
  float cosine = saturate(dot(surface.normal, toLight));
  float alpha = square(surface.roughness);
  float gloss = distribution(saturate(dot(surface.normal, halfway)), alpha) *
                visibility(cosine, saturate(dot(surface.normal, toEye)), alpha);
  return (surface.diffuse / Pi + fresnel(surface.specular, dot(toEye, halfway)) * gloss) * cosine;
}

float3 incomingLight(Light light, float3 position, out float3 toLight, out float range) {
  if (light.kind == Directional) {
    toLight = -light.direction;
    range = frame.farPlane;
    return light.color;
  }
  range = distance(light.position, position);
  toLight = (light.position - position) / range;
  float falloff = square(saturate(1 - square(square(range / light.range)))) / (square(range) + 1);
  if (light.kind == Spot)
    falloff *= smoothstep(light.cosineOfCone, 1, dot(-toLight, light.direction));
  return light.color * falloff;
}
