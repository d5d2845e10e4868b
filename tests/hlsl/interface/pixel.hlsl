// A pixel shader's interpolation modes and system values.
// RUN: dxkiln -T ps_6_1 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Input {
  float4 position : SV_Position;
  centroid float2 a : A;
  noperspective float b : B;
  sample float c : C;
  centroid float d : D;
  int e : E;
  bool front : SV_IsFrontFace;
};

[earlydepthstencil]
void main(Input input, uint coverage : SV_Coverage, out float4 colors[2] : SV_Target1, out uint mask : SV_Coverage) {
  clip(input.b);
  colors[0] = EvaluateAttributeAtSample(input.a.y, 3);
  colors[1] = ddx_fine(input.c);
  mask = coverage;
}

// CHECK: Force early depth-stencil test
// CHECK: SV_Position 0 xyzw 0 POS float noperspective
// CHECK-NEXT: A 0 xy 1 NONE float centroid
// CHECK-NEXT: B 0 x 2 NONE float x noperspective
// CHECK-NEXT: C 0 x 3 NONE float x sample
// CHECK-NEXT: D 0 z 1 NONE float centroid
// CHECK-NEXT: E 0 x 4 NONE int nointerpolation
// CHECK-NEXT: SV_IsFrontFace 0 y 4 FFACE uint nointerpolation
// CHECK: SV_Target 1 xyzw 1 TARGET float
// CHECK-NEXT: SV_Target 2 xyzw 2 TARGET float
// CHECK-NEXT: SV_Coverage 0 N/A oMask COVERAGE uint
// CHECK: [[MASK:%[0-9]+]] = call i32 @dx.op.coverage.i32
// CHECK: [[OUT:%[0-9]+]] = fcmp fast olt float %{{[0-9]+}}, 0.0
// CHECK: discard(i32 82, i1 [[OUT]])
// CHECK: evalSampleIndex.f32(i32 88, i32 1, i32 0, i8 1, i32 3)
// CHECK: DerivFineX
// CHECK: storeOutput.i32(i32 5, i32 2, i32 0, i8 0, i32 [[MASK]])
