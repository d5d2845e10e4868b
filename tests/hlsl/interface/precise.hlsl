// What a precise value is computed from loses `fast`, and nothing else does.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Result {
  precise float exact : SV_Target0;
  float loose : SV_Target1;
};

Result main(float3 v : V) {
  Result result = {v.x * v.y + v.z - v.z, v.x / v.y};
  return result;
}

// CHECK: fmul float
// CHECK-NEXT: fadd float
// CHECK-NEXT: fsub float
// CHECK-NEXT: fdiv fast float
