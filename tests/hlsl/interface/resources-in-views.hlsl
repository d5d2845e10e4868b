// A resource in a constant buffer's struct is bound on its own. A texture and a sampler may take each other's letter.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Material {
  Texture2D layers[2];
  float4 tint;
};
ConstantBuffer<Material> material : register(b2);
Texture2D detail : register(s3);
SamplerState smooth : register(t4);

float4 main(float2 at : UV) : SV_Target {
  return material.layers[1].Sample(smooth, at) * detail.Sample(smooth, at) * material.tint;
}

// CHECK: Resource Bindings:
// CHECK: material cbuffer NA NA CB0 cb2 1
// CHECK-NEXT: smooth sampler NA NA S0 s4 1
// CHECK-NEXT: detail texture f32 2d T0 t3 1
// CHECK-NEXT: material.layers.1 texture f32 2d T1 t0 1
