// A geometry shader with two streams.
// RUN: dxkiln -T gs_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Vertex {
  float4 position : SV_Position;
};
struct Record {
  uint id : ID;
};

[maxvertexcount(4)]
[instance(2)]
void main(lineadj Vertex input[4], uint instance : SV_GSInstanceID, inout PointStream<Vertex> points,
          inout PointStream<Record> records) {
  points.Append(input[3]);
  Record record = {instance};
  records.Append(record);
  records.RestartStrip();
}

// CHECK: InputPrimitive=lineadj
// CHECK: OutputTopology=point_list
// CHECK: MaxVertexCount=4
// CHECK: Instances=2
// CHECK: m1:ID 0 x 0 NONE uint x nointerpolation
// CHECK: [[ID:%[0-9]+]] = call i32 @dx.op.gsInstanceID
// CHECK: loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 3)
// CHECK: emitStream(i32 97, i8 0)
// CHECK-NEXT: storeOutput.i32(i32 5, i32 1, i32 0, i8 0, i32 [[ID]])
// CHECK-NEXT: emitStream(i32 97, i8 1)
// CHECK-NEXT: cutStream(i32 98, i8 1)
