// A ray query that is passed to a function stays the same query.
// RUN: dxkiln -T cs_6_5 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

RaytracingAccelerationStructure scene;
RWBuffer<float> result;
typedef RayQuery<RAY_FLAG_CULL_BACK_FACING_TRIANGLES> Query;

void finish(inout Query query) {
  while (query.Proceed())
    if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE)
      query.CommitNonOpaqueTriangleHit();
}

[numthreads(1, 1, 1)]
void main() {
  RayDesc ray = {1, 2, 3, 4, 5, 6, 7, 8};
  Query query;
  query.TraceRayInline(scene, RAY_FLAG_FORCE_OPAQUE, 255, ray);
  finish(query);
  result[0] = query.CommittedObjectToWorld4x3()[3][1];
}

// CHECK: [[QUERY:%[0-9]+]] = call i32 @dx.op.allocateRayQuery(i32 178, i32 16)
// CHECK: TraceRayInline(i32 179, i32 [[QUERY]], {{.*}}, i32 1, i32 255, float 1.0{{.*}}, float 8.0
// CHECK: Proceed.i1(i32 180, i32 [[QUERY]])
// CHECK: CommitNonOpaqueTriangleHit(i32 182, i32 [[QUERY]])
// CHECK: StateMatrix.f32(i32 188, i32 [[QUERY]], i32 1, i8 3)
