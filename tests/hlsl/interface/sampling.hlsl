// Constant biases are clamped, a status may pass through variables, and a global array may be indexed past its end.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

Texture2D layers[2];
SamplerState smooth;

float4 layer(int index, float2 at) { return layers[index].Sample(smooth, at); }

float4 main(float2 at : UV) : SV_Target {
  uint status;
  // CHECK: @dx.op.sampleBias.f32({{.*}} float 0x402FFAE140000000,
  // CHECK: @dx.op.checkAccessFullyMapped
  float4 color = layers[0].SampleBias(smooth, at, 20, 0, 0, status);
  // CHECK: @dx.op.sampleBias.f32({{.*}} float -1.600000e+01,
  // CHECK: @dx.op.checkAccessFullyMapped
  if (at.x > 1)
    color = layers[1].SampleBias(smooth, at, -17, 0, 0, status) + layer(2, at);
  return CheckAccessFullyMapped(status) ? color : 0;
}
