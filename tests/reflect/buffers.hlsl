// A struct has one layout in a constant buffer and another in a structured buffer.
// RUN: dxkiln -T cs_6_0 %s -Fo %t.dxil
// RUN: dxkiln reflect %t.dxil | FileCheck %s
// RUN: dxkiln -T cs_6_0 %s -Qstrip_reflect -Fo %t.dxil
// RUN: dxkiln reflect %t.dxil | FileCheck %s --check-prefix=STRIPPED --implicit-check-not=members

struct Light {
  float3 color;
  float2 size;
  row_major float2x3 shape;
};

cbuffer Frame : register(b2, space1) {
  float unread;
  Light light;
  float weights[3];
};
RWStructuredBuffer<Light> lights[] : register(u4);

[numthreads(8, 4, 1)]
void main(uint index : SV_GroupIndex) {
  lights[0][index].color = light.color * weights[index];
}

// CHECK: "threads": [8, 4, 1]

// CHECK-LABEL: "name": "lights",
// CHECK-NEXT:  "class": "UAV",
// CHECK-NEXT:  "kind": "StructuredBuffer",
// CHECK-NEXT:  "space": 0,
// CHECK-NEXT:  "register": 4,
// CHECK-NEXT:  "count": null,
// CHECK-NEXT:  "dimensions": [0],
// CHECK-NEXT:  "stride": 44,
// CHECK:       "name": "Light",
// CHECK:       "name": "size",
// CHECK-NEXT:  "offset": 12,
// CHECK:       "name": "shape",
// CHECK-NEXT:  "offset": 20,
// CHECK:       "rowMajor": true,
// CHECK-NEXT:  "stride": 12,

// CHECK-LABEL: "name": "Frame",
// CHECK:       "space": 1,
// CHECK-NEXT:  "register": 2,
// CHECK:       "size": 116,
// CHECK:       "name": "unread",
// CHECK-NEXT:  "offset": 0,
// CHECK-NEXT:  "used": false,
// CHECK:       "name": "light",
// CHECK-NEXT:  "offset": 16,
// CHECK-NEXT:  "used": true,
// CHECK:       "name": "size",
// CHECK-NEXT:  "offset": 16,
// CHECK:       "name": "shape",
// CHECK-NEXT:  "offset": 32,
// CHECK:       "name": "weights",
// CHECK-NEXT:  "offset": 80,
// CHECK-NEXT:  "used": true,
// CHECK:       "size": 36,
// CHECK-NEXT:  "count": 3,
// CHECK-NEXT:  "stride": 16,

// STRIPPED:      "name": "",
// STRIPPED-NEXT: "class": "UAV",
// STRIPPED:      "stride": 44
// STRIPPED:      "size": 116
