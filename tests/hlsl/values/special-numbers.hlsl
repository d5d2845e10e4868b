// Infinities, NaNs and divisions by zero give what a GPU gives.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  float infinity = asfloat(U(0x7f800000)), nan = asfloat(U(0x7fc00000));
  float4 v = float4(F(1), infinity, nan, asfloat(U(1)));
  show(isinf(v)); // is false true false false
  show(isnan(v)); // is false false true false
  show(isfinite(v)); // is true false false true
  show(isnormal(v)); // is true false false false
  show(v < 1.#INF); // is true false false true
  show(bool3(nan == F(1), nan != F(1), nan >= F(1))); // is false true false
  show(float3(min(nan, F(2)), max(F(2), nan), saturate(nan))); // is 2.0 2.0 0.0
  show(float3(F(1) / F(0), log2(F(0)), sqrt(F(-1)))); // is inf -inf nan
  show(asuint(-F(0))); // is 0x80000000
}
