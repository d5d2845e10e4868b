// A vertex shader's signatures: nested structs, matrices, arrays and indices that count on.
// RUN: dxkiln -T vs_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Skin {
  uint4 bones;
  float4 weights;
};
struct Output {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  float2 more[2] : texcoord1;
  nointerpolation uint id : ID;
  float clip : SV_ClipDistance;
};

Output main(Skin skin : SKIN2, float3x2 turn : TURN, uint vertex : SV_VertexID, inout float fog : FOG) {
  Output output = (Output)0;
  output.position = skin.weights;
  output.uv = turn[2];
  output.more[vertex & 1] = 1;
  output.id = skin.bones.y;
  return output;
}

// CHECK: Input signature:
// CHECK: SKIN 2 xyzw 0 NONE uint y
// CHECK-NEXT: SKIN 3 xyzw 1 NONE float xyzw
// CHECK-NEXT: TURN 0 xyz 2 NONE float z
// CHECK-NEXT: TURN 1 xyz 3 NONE float z
// CHECK-NEXT: SV_VertexID 0 x 4 VERTID uint x
// CHECK-NEXT: FOG 0 x 5 NONE float x
// CHECK: Output signature:
// CHECK: SV_Position 0 xyzw 0 POS float xyzw noperspective
// CHECK-NEXT: TEXCOORD 0 xy 1 NONE float xy linear
// CHECK-NEXT: texcoord 1 zw 1 NONE float zw linear
// CHECK-NEXT: texcoord 2 zw 2 NONE float zw linear
// CHECK-NEXT: ID 0 x 3 NONE uint x nointerpolation
// CHECK-NEXT: SV_ClipDistance 0 x 4 CLIPDST float x linear
// CHECK-NEXT: FOG 0 x 2 NONE float x linear
// CHECK: [[U:%[0-9]+]] = call float @dx.op.loadInput.f32(i32 4, i32 2, i32 0, i8 2,
// CHECK: [[V:%[0-9]+]] = call float @dx.op.loadInput.f32(i32 4, i32 2, i32 1, i8 2,
// CHECK: storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float [[U]])
// CHECK: storeOutput.f32(i32 5, i32 1, i32 0, i8 1, float [[V]])
