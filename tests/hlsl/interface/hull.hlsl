// A hull shader, whose patch constant function reads the control points that it wrote.
// RUN: dxkiln -T hs_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Point {
  float3 position : POSITION;
};
struct Constants {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
  float height : HEIGHT;
};

Constants constants(const OutputPatch<Point, 3> patch) {
  Constants result = {1, 2, 3, 4, patch[2].position.y};
  return result;
}

[domain("tri")]
[partitioning("fractional_odd")]
[outputtopology("triangle_ccw")]
[outputcontrolpoints(3)]
[patchconstantfunc("constants")]
[maxtessfactor(9)]
Point main(InputPatch<Point, 6> patch, uint id : SV_OutputControlPointID) {
  return patch[2 * id];
}

// CHECK: Domain=tri
// CHECK: InputControlPointCount=6
// CHECK: OutputControlPointCount=3
// CHECK: Partitioning=fractional_odd
// CHECK: OutputPrimitive=triangle_ccw
// CHECK: Patch constant signature:
// CHECK: SV_TessFactor 2 w 2 EDGE
// CHECK-NEXT: SV_InsideTessFactor 0 x 3 INSIDE
// CHECK-NEXT: HEIGHT 0 x 0 NONE
// CHECK: define void @main
// CHECK: outputControlPointID
// CHECK: define void @"\01?constants@
// CHECK: [[Y:%[0-9]+]] = call float @dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 1, i32 2)
// CHECK: storePatchConstant.f32(i32 106, i32 0, i32 2, i8 0, float 3.0
// CHECK: storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 4.0
// CHECK: storePatchConstant.f32(i32 106, i32 2, i32 0, i8 0, float [[Y]])
// CHECK: float 9.000000e+00}
