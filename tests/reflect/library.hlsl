// A library's functions, with what they use and import.
// RUN: dxkiln -T lib_6_3 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln reflect %t.dxil | FileCheck %s

struct Payload { float3 color; };

RWBuffer<float> result;
float elsewhere(float value);

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  result[0] = elsewhere(attributes.barycentrics.x);
}

// CHECK:      "stage": "closesthit",
// CHECK-NEXT: "payloadSize": 12,
// CHECK-NEXT: "attributeSize": 8
// CHECK:      "name": "result",
// CHECK:      "space": null,
// CHECK-NEXT: "register": null,
// CHECK:      "functions": [
// CHECK:      "name": "hit",
// CHECK:      "minimumShaderModel": "6.3",
// CHECK:      "resources": [0],
// CHECK-NEXT: "imports": [
// CHECK-NEXT: "\u0001?elsewhere@@YAMM@Z"
