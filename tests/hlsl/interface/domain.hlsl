// A domain shader reads control points, patch constants and its place in the patch.
// RUN: dxkiln -T ds_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Point {
  float3 position : POSITION;
};
struct Constants {
  float edges[4] : SV_TessFactor;
  float inside[2] : SV_InsideTessFactor;
  float height : HEIGHT;
};

[domain("quad")]
float4 main(Constants constants, float2 uv : SV_DomainLocation, OutputPatch<Point, 4> patch) : SV_Position {
  return float4(patch[3].position.z, uv.y, constants.height, constants.inside[1]);
}

// CHECK: Domain=quad
// CHECK: InputControlPointCount=4
// CHECK: SV_InsideTessFactor 1 w 5 INSIDE float w
// CHECK-NEXT: HEIGHT 0 x 0 NONE float x
// CHECK: [[V:%[0-9]+]] = call float @dx.op.domainLocation.f32(i32 105, i8 1)
// CHECK: [[Z:%[0-9]+]] = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 3)
// CHECK: [[HEIGHT:%[0-9]+]] = call float @dx.op.loadPatchConstant.f32(i32 104, i32 2, i32 0, i8 0)
// CHECK: [[INSIDE:%[0-9]+]] = call float @dx.op.loadPatchConstant.f32(i32 104, i32 1, i32 1, i8 0)
// CHECK: i8 0, float [[Z]])
// CHECK: i8 1, float [[V]])
// CHECK: i8 2, float [[HEIGHT]])
// CHECK: i8 3, float [[INSIDE]])
