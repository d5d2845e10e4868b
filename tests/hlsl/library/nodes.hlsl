// A work graph's nodes: their handles, records and metadata.
// RUN: dxkiln -T lib_6_8 %s -Fo %t.dxil
// RUN: dxkiln dis %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}

// CHECK-DAG: %struct.Work = type { i32, [3 x i32], [4 x float] }
struct Work {
  uint id;
  uint3 grid : SV_DispatchGrid;
  float2x2 m;
};
struct [NodeTrackRWInputSharing] Tally {
  uint4 counts;
};

// CHECK-LABEL: define void @spread
// CHECK-DAG: @dx.op.createNodeOutputHandle(i32 247, i32 1)
// CHECK-DAG: @dx.op.annotateNodeRecordHandle({{.*}} { i32 97, i32 32 })
// CHECK-DAG: @dx.op.allocateNodeOutputRecords({{.*}}, i32 2, i1 false)
// A column-major matrix has its element [0][1] third.
// CHECK: getelementptr {{.*}}%struct.Work addrspace(6)* {{.*}}, i32 0, i32 2, i32 2
// CHECK: @dx.op.outputComplete
// CHECK: @dx.op.incrementOutputCount({{.*}}, i32 3, i1 true)
[Shader("node")][NodeMaxDispatchGrid(4, 1, 1)][NumThreads(2, 1, 1)][NodeID("stage", 5)]
void spread(DispatchNodeInputRecord<Work> input, [MaxRecords(6)] EmptyNodeOutput done,
            [MaxRecordsSharedWith(done)][NodeArraySize(4)] NodeOutputArray<Work> next, uint thread : SV_GroupIndex) {
  GroupNodeOutputRecords<Work> records = next[input.Get().id].GetGroupNodeOutputRecords(2);
  records[thread].id = input.Get().m[0][1];
  records.OutputComplete();
  done.ThreadIncrementOutputCount(3);
}

// CHECK-LABEL: define void @tally
// CHECK: @dx.op.annotateNodeRecordHandle({{.*}} { i32 869, i32 16 })
// CHECK: atomicrmw add i32 addrspace(6)*
// CHECK: @dx.op.barrierByNodeRecordHandle({{.*}}, i32 4)
// CHECK: @dx.op.finishedCrossGroupSharing
[Shader("node")][NodeDispatchGrid(4, 1, 1)][NumThreads(4, 1, 1)]
void tally(globallycoherent RWDispatchNodeInputRecord<Tally> input, uint thread : SV_GroupIndex) {
  InterlockedAdd(input.Get().counts[thread], 1);
  Barrier(input, DEVICE_SCOPE);
  input.FinishedCrossGroupSharing();
}

// The node's ID, and the offset, type and length of SV_DispatchGrid.
// CHECK-DAG: = !{!"stage", i32 5}
// CHECK-DAG: = !{i32 4, i32 5, i32 3}
