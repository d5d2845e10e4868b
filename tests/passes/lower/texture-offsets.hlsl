// Before shader model 6.7 an offset must be a constant, even where the loop around it asks to stay.
// RUN: dxkiln -T ps_6_0 -Od -DEND=2 %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: %exits 1 dxkiln -T ps_6_0 -DEND=count %s -Fo %t.dxil 2>&1 | FileCheck %s --check-prefix=ERROR

Texture2D<float> Image;
SamplerState Linear;

float main(float2 place : TEXCOORD, nointerpolation int count : COUNT) : SV_Target {
  float sum = 0;
  // CHECK: @dx.op.sample.f32({{.*}}, i32 -1, i32 0, i32 undef
  // CHECK: @dx.op.sample.f32({{.*}}, i32 0, i32 0, i32 undef
  // CHECK: @dx.op.sample.f32({{.*}}, i32 1, i32 0, i32 undef
  // ERROR: texture-offsets.hlsl:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}}offset
  [loop] for (int x = -1; x < END; ++x)
    sum += Image.Sample(Linear, place, int2(x, 0));
  return sum;
}
