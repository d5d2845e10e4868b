// RUN: %exits 1 dxkiln -T lib_6_8 %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %exits 1 dxkiln -T lib_6_8 -DBODY %s 2>&1 | FileCheck %s --check-prefix=BODY --implicit-check-not=error:

struct Work {
  uint id;
};

#ifndef BODY
// CHECK: :[[@LINE+1]]:{{.*}} error: a broadcasting node needs 'NodeDispatchGrid' or
[Shader("node")][NumThreads(1, 1, 1)] void noGrid() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a grid has at most 16777215 groups
[Shader("node")][NumThreads(1, 1, 1)][NodeDispatchGrid(4096, 4096, 1)] void largeGrid() {}
// CHECK: :[[@LINE+1]]:{{.*}} error: 'NodeMaxDispatchGrid' needs an input record with SV_DispatchGrid
[Shader("node")][NumThreads(1, 1, 1)][NodeMaxDispatchGrid(4, 1, 1)] void noField(DispatchNodeInputRecord<Work> input) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a thread node cannot take 'GroupNodeInputRecords<Work>'
[Shader("node")][NodeLaunch("thread")] void wrongInput(GroupNodeInputRecords<Work> input) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: a thread node has no 'SV_GroupIndex'
[Shader("node")][NodeLaunch("thread")] void systemValue(uint index : SV_GroupIndex) {}
// CHECK: :[[@LINE+1]]:{{.*}} error: 'MaxRecordsSharedWith' must name another output
[Shader("node")][NodeLaunch("thread")] void self([MaxRecordsSharedWith(output)] NodeOutput<Work> output) {}
#else
// BODY: :[[@LINE+1]]:{{.*}} error: 'NodeLaunch' takes one of
[Shader("node")][NodeLaunch("Thread")] void launch() {}
// BODY: :[[@LINE+1]]:{{.*}} error: 'NodeID' does not apply to the stage 'compute'
[Shader("compute")][NumThreads(1, 1, 1)][NodeID("a")] void compute() {}
// BODY: :[[@LINE+1]]:{{.*}} error: 'uint' cannot be the element of NodeOutput
void scalar(NodeOutput<uint> output);
// BODY: :[[@LINE+1]]:{{.*}} error: this expression cannot be assigned
void readOnly(ThreadNodeInputRecord<Work> input) { input.Get().id = 1; }
// BODY: :[[@LINE+1]]:{{.*}} error: no overload of 'Count'
uint count(ThreadNodeInputRecord<Work> input) { return input.Count(); }
#endif
