// A mesh shader's payload, vertices, primitives and indices.
// RUN: dxkiln -T ms_6_5 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Payload {
  float scale;
  uint ids[3];
};
struct Vertex {
  float4 position : SV_Position;
};
struct Primitive {
  uint id : ID;
  bool isCulled : SV_CullPrimitive;
};

[numthreads(3, 1, 1)]
[outputtopology("triangle")]
void main(uint t : SV_GroupIndex, in payload Payload data, out vertices Vertex corners[3],
          out primitives Primitive faces[1], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  corners[t].position = data.scale;
  faces[0].id = data.ids[t];
  faces[0].isCulled = false;
  triangles[0] = uint3(2, 1, 0);
}

// CHECK: OutputTopology=triangle
// CHECK: MaxVertices=3
// CHECK: MaxPrimitives=1
// CHECK: PayloadSize=16
// CHECK: Primitive output signature:
// CHECK: ID 0 x 0 NONE uint x nointerpolation
// CHECK-NEXT: SV_CullPrimitive 0 N/A special CULLPRIM bool
// CHECK: [[DATA:%[0-9]+]] = call %struct.Payload* @dx.op.getMeshPayload
// CHECK: [[T:%[0-9]+]] = call i32 @dx.op.flattenedThreadIdInGroup
// CHECK: setMeshOutputCounts(i32 168, i32 3, i32 1)
// CHECK: storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float %{{[0-9]+}}, i32 [[T]])
// CHECK: %struct.Payload* [[DATA]], i32 0, i32 1, i32 [[T]]
// CHECK: storePrimitiveOutput.i32(i32 172, i32 1, i32 0, i8 0, i32 0, i32 0)
// CHECK: emitIndices(i32 169, i32 0, i32 2, i32 1, i32 0)
