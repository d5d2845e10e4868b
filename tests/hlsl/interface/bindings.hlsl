// Automatic registers fill the gaps that explicit ones leave, and unused resources take none.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

Buffer<float> unused;
Buffer<float> first;
Buffer<float> fixed : register(t1);
Buffer<float> pair[2];
Buffer<float> elsewhere : register(space3);
Buffer<float> unbounded[] : register(t4, space2);
RWBuffer<float> written : register(u5);
float loose;
cbuffer Named { float member; }

float main(uint i : I) : SV_Target {
  written[0] = loose + member;
  return first[0] + fixed[0] + pair[1][0] + elsewhere[0] + unbounded[NonUniformResourceIndex(i)][0];
}

// CHECK: Resource Bindings:
// CHECK: $Globals cbuffer NA NA CB0 cb0 1
// CHECK-NEXT: Named cbuffer NA NA CB1 cb1 1
// CHECK-NEXT: first texture f32 buf T0 t0 1
// CHECK-NEXT: fixed texture f32 buf T1 t1 1
// CHECK-NEXT: pair texture f32 buf T2 t2 2
// CHECK-NEXT: elsewhere texture f32 buf T3 t0,space3 1
// CHECK-NEXT: unbounded texture f32 buf T4 t4,space2 unbounded
// CHECK-NEXT: written UAV f32 buf U0 u5 1
// CHECK: createHandle(i32 57, i8 0, i32 2, i32 3, i1 false)
// CHECK: [[AT:%[0-9]+]] = add i32 %{{[0-9]+}}, 4
// CHECK: createHandle(i32 57, i8 0, i32 4, i32 [[AT]], i1 true)
