// Hull shaders share a patch constant function unless it must differ between them.
// RUN: dxkiln -T lib_6_3 %s -Fo %t.dxil
// RUN: dxkiln dis %t.dxil | FileCheck %s --implicit-check-not=define
// RUN: %if dxv %{ dxv %t.dxil %}

struct Point {
  float4 position : SV_Position;
};
struct Factors {
  float edges[2] : SV_TessFactor;
};
Factors factors(InputPatch<Point, 2> points) {
  Factors result;
  ProcessIsolineTessFactors(points[0].position.x, 3, result.edges[0], result.edges[1]);
  return result;
}

#define HULL(name, mode)                                                                                   \
  [shader("hull")][domain("isoline")][partitioning(mode)][outputtopology("line")][outputcontrolpoints(2)] \
  [patchconstantfunc("factors")] Point name(InputPatch<Point, 2> points) { return points[1]; }

// CHECK: define void @first(
// CHECK: define void @"\01?factors@@{{.*}}@Z"(
// CHECK: define void @second(
// CHECK: define void @third(
// CHECK: define void @"\01?factors@@{{.*}}@Z.{{[0-9]+}}"(
HULL(first, "integer")
HULL(second, "integer")
HULL(third, "pow2")
