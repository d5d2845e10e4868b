// A listing names no type that LLVM keeps for an unused parameter, and still compiles again.
// RUN: dxkiln -T lib_6_3 %s -Fc %t.ll
// RUN: dxkiln %t.ll -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln reflect %t.dxil | FileCheck %s

struct Payload {
  uint hits;
};

// CHECK: "payloadSize": 4
// CHECK: "attributeSize": 8
[shader("anyhit")] void count(inout Payload payload, BuiltInTriangleIntersectionAttributes unused) { ++payload.hits; }
