// The intrinsics on whole vectors.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float3 a = float3(F(1), 2, 2), b = float3(F(3), 0, 4), up = float3(0, F(1), 0);
  show(float4(dot(a, b), length(a), distance(a, b + float3(0, -1, 4)), length(F(-2)))); // is 11.0 3.0 7.0 2.0
  show(dot(int2(I(-2), 3), int2(4, 5))); // is 7
  show(mul(a, b)); // is 11.0
  show(cross(a, b)); // is 8.0 2.0 -6.0
  show(normalize(b)); // is 0.6 0.0 0.8
  show(reflect(a, up)); // is 1.0 -2.0 2.0
  show(refract(float3(0.6, F(-0.8), 0), up, 4.0 / 3)); // is 0.8 -0.6 0.0
  show(refract(float3(0.6, F(-0.8), 0), up, 2)); // is 0.0 0.0 0.0
  show(faceforward(b, a, up)); // is -3.0 0.0 -4.0
  show(faceforward(b, -a, up)); // is 3.0 0.0 4.0
  show(lit(F(0.5), F(0.5), F(3))); // is 1.0 0.5 0.125 1.0
  show(lit(F(-0.5), F(0.5), F(3))); // is 1.0 0.0 0.0 1.0
  show(dst(float4(a, 5), float4(6, 7, 8, 9))); // is 1.0 14.0 2.0 9.0
}
