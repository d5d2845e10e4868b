// A short loop is unrolled unless it mostly loads and stores, which no constant makes go away.
// RUN: dxkiln -T gs_6_0 -E copy %s | FileCheck %s --check-prefix=ROLLED
// RUN: dxkiln -T ps_6_0 -E sum %s | FileCheck %s --check-prefix=UNROLLED

struct Vertex {
  float4 position : SV_Position;
  float3 normal : NORMAL;
};

// ROLLED: phi i32
// ROLLED: call void @dx.op.emitStream
// ROLLED-NOT: call void @dx.op.emitStream
[maxvertexcount(3)]
void copy(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
  for (int i = 0; i < 3; ++i)
    stream.Append(corners[i]);
}

// UNROLLED-NOT: phi
// UNROLLED: ret void
float sum(Vertex vertex) : SV_Target {
  float total = 0;
  for (int i = 0; i < 3; ++i)
    total += vertex.normal[i] * i;
  return total;
}
