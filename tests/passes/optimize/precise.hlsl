// `precise` reaches back through phis and arrays, and no further than what contributes.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s
// CHECK-DAG: fmul float %{{[0-9]+}}, 0.000000e+00
// CHECK-DAG: @dx.op.unary.f32(i32 24, {{.*}} !dx.precise
// CHECK-DAG: fmul fast float %{{[0-9]+}}, 2.500000e-01

float2 main(float3 v : V, nointerpolation uint index : I) : SV_Target {
  float table[8] = (float[8])0;
  table[index] = v.x * 0;
  float chosen = table[1];
  [branch] if (index > 2)
    chosen = sqrt(v.y);
  precise float kept = chosen;
  return float2(kept, v.z * 0.5 * 0.5);
}
