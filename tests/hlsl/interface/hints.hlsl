// Attributes reach the driver as metadata.
// RUN: dxkiln -T cs_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

RWBuffer<uint> data;

[numthreads(1, 1, 1)]
void main(uint t : SV_GroupIndex) {
  [branch] if (t == 1) data[0] = 1;
  [flatten] if (t == 2) data[1] = 2;
  [loop] for (uint i = 0; i < 2; ++i) data[i] += 3;
}

// CHECK: br i1 {{.*}} !dx.controlflow.hints [[BRANCH:![0-9]+]]
// CHECK: br i1 {{.*}} !dx.controlflow.hints [[FLATTEN:![0-9]+]]
// CHECK: br i1 {{.*}} !llvm.loop
// CHECK: [[BRANCH]] = distinct !{[[BRANCH]], !"dx.controlflow.hints", i32 1}
// CHECK: [[FLATTEN]] = distinct !{[[FLATTEN]], !"dx.controlflow.hints", i32 2}
// CHECK: !"llvm.loop.unroll.disable"
