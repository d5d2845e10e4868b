// The intrinsics on each component of floats.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float4 v = float4(F(-2.5), F(-0.25), F(1.5), F(2.75));
  show(abs(v)); // is 2.5 0.25 1.5 2.75
  show(floor(v)); // is -3.0 -1.0 1.0 2.0
  show(ceil(v)); // is -2.0 0.0 2.0 3.0
  show(round(v)); // is -2.0 0.0 2.0 3.0
  show(trunc(v)); // is -2.0 0.0 1.0 2.0
  show(frac(v)); // is 0.5 0.75 0.5 0.75
  show(sign(v * float4(1, 0, 1, 1))); // is -1 0 1 1
  show(saturate(v / 2)); // is 0.0 0.0 0.75 1.0
  show(clamp(v, -1, 2)); // is -1.0 -0.25 1.5 2.0
  show(min(v, 0) + 10 * max(v, 2)); // is 17.5 19.75 20.0 27.5
  show(step(1.5, v)); // is 0.0 0.0 1.0 1.0
  show(smoothstep(-1, 2, v)); // is 0.0 0.15625 0.9259259 1.0
  show(lerp(10, 20, v)); // is -15.0 7.5 25.0 37.5
  show(mad(v, 2, 1)); // is -4.0 0.5 4.0 6.5
  show(fmod(v, 2)); // is -0.5 -0.25 1.5 0.75
  show(rcp(v.xy)); // is -0.4 -4.0
  show(ldexp(v.xy, F(3))); // is -20.0 -2.0
  float4 whole;
  show(modf(v, whole)); // is -0.5 -0.25 0.5 0.75
  show(whole); // is -2.0 0.0 1.0 2.0
  float2 exponent;
  show(frexp(float2(F(12), F(0)), exponent)); // is 0.75 0.0
  show(exponent); // is 4.0 0.0

  show(float2(sqrt(F(6.25)), rsqrt(F(16)))); // is 2.5 0.25
  show(float3(exp(F(1)), exp2(F(-2)), pow(F(4), F(1.5)))); // is 2.7182818 0.25 8.0
  show(float2(pow(F(3), 2), pow(F(0), F(2)))); // is 9.0 0.0
  show(float3(log(F(10)), log2(F(32)), log10(F(1000)))); // is 2.3025851 5.0 3.0
  show(float2(degrees(F(1)), radians(F(90)))); // is 57.29578 1.5707963
  show(float3(sin(F(0.5)), cos(F(0.5)), tan(F(0.5)))); // is 0.4794255 0.8775826 0.5463025
  show(float3(asin(F(0.5)), acos(F(0.5)), atan(F(1)))); // is 0.5235988 1.0471976 0.7853982
  show(float3(sinh(F(1)), cosh(F(1)), tanh(F(1)))); // is 1.1752012 1.5430806 0.7615942
  show(atan2(float4(F(1), 1, -1, -1), float4(1, F(-1), -1, 1))); // is 0.7853982 2.3561945 -2.3561945 -0.7853982
  show(atan2(float3(F(1), -1, 0), float3(F(0), 0, -1))); // is 1.5707963 -1.5707963 3.1415927
  float2 turn;
  sincos(F(0.5), turn.x, turn.y);
  show(turn); // is 0.4794255 0.8775826
}
