// A shader hands its own payload on without a copy, and copies a local one.
// RUN: dxkiln -T lib_6_3 %s -Fo %t.dxil
// RUN: dxkiln dis %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}

struct Payload {
  float3 color;
  float2x2 m;
};
RaytracingAccelerationStructure scene;

// CHECK-LABEL: define {{.*}}forward
// CHECK-NOT: alloca
// CHECK: @dx.op.traceRay.struct.Payload({{.*}}, %struct.Payload* %0)
[shader("miss")] void forward(inout Payload payload) { TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, payload); }

// CHECK-LABEL: define {{.*}}copy
// CHECK: [[LOCAL:%[0-9]+]] = alloca %struct.Payload
// CHECK: @dx.op.traceRay.struct.Payload({{.*}}, %struct.Payload* [[LOCAL]])
// A column-major matrix has its element [1][0] second.
// CHECK: extractelement <4 x float> {{.*}}, i32 1
[shader("miss")] void copy(inout Payload payload) {
  Payload local = (Payload)0;
  TraceRay(scene, 0, 255, 0, 1, 0, (RayDesc)0, local);
  payload.color.y = local.m[1][0];
}
