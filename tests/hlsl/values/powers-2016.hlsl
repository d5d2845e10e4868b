// HLSL 2016 multiplies where a whole exponent takes few steps, which gives negative bases their powers.
// RUN: %{values} -HV 2016
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float x = F(-2);
  show(float4(pow(x, 0), pow(x, 3), pow(x, 8), pow(x, -2))); // is 1.0 -8.0 256.0 0.25
  show(pow(float2(x, 3), 7)); // is -128.0 2187.0
  show(isnan(pow(x, 7))); // is true
}
