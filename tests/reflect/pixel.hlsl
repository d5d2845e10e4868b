// Signatures, features and the root signature.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: dxkiln reflect %t.dxil -o %t.json
// RUN: %python -m json.tool %t.json > %t.parsed
// RUN: FileCheck %s < %t.json

Texture2D<float2> image;
SamplerState nearest;

[RootSignature("DescriptorTable(SRV(t0, numDescriptors = unbounded)), StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT)")]
float main(float2 uv : TEXCOORD1, float2 fade : FADE) : sv_depth {
  return WaveActiveSum(image.Sample(nearest, uv).x) * fade.y;
}

// CHECK:      "features": [
// CHECK-NEXT: "WaveOps"
// CHECK-NEXT: ],
// CHECK:      "semantic": "TEXCOORD",
// CHECK-NEXT: "indices": [1],
// CHECK:      "semantic": "FADE",
// CHECK:      "register": 0,
// CHECK-NEXT: "mask": "zw",
// CHECK-NEXT: "usedMask": "w"
// CHECK:      "semantic": "SV_Depth",
// CHECK:      "register": null,
// CHECK:      "kind": "table",
// CHECK:      "count": null,
// CHECK:      "filter": "FILTER_MIN_MAG_MIP_POINT",
// CHECK:      "kind": "Texture2D",
// CHECK:      "component": "f32",
// CHECK-NEXT: "componentCount": 2
