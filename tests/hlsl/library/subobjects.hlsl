// RUN: dxkiln -T lib_6_3 %s -Fo %t.dxil
// RUN: dxkiln reflect %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: %exits 1 dxkiln -T lib_6_3 -DWRONG %s 2>&1 | FileCheck %s --check-prefix=WRONG

// CHECK: "sizes"
// CHECK: 48
// CHECK: 8
RaytracingShaderConfig sizes = {12 * 4, sizeof(float2)};
// CHECK: "group"
// CHECK: "closest"
// CHECK: "intersect"
ProceduralPrimitiveHitGroup group = {"", "closest", "intersect"};
// CHECK: "arguments"
LocalRootSignature arguments = {"UAV(u0)"};
// CHECK: "association"
// CHECK: "arguments"
// CHECK: "group"
// CHECK: "miss"
SubobjectToExportsAssociation association = {"arguments", "group;miss"};

#ifdef WRONG
// WRONG: :[[@LINE+1]]:{{.*}} error: 'TriangleHitGroup' needs 2 items, not 1
TriangleHitGroup few = {"a"};
// WRONG: :[[@LINE+1]]:{{.*}} error: this string cannot be empty
GlobalRootSignature empty = {""};
// WRONG: :[[@LINE+1]]:{{.*}} error: 'local' is a subobject
void f() { StateObjectConfig local = {1}; }
#endif
