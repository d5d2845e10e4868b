// Elements of one resource array may meet in a local resource. As in DXC, different resources may not.
// RUN: dxkiln -T cs_6_0 -DOTHER=Buffers[2] %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: %exits 1 dxkiln -T cs_6_0 -DOTHER=Alone %s -Fo %t.dxil 2>&1 | FileCheck %s --check-prefix=ERROR

RWBuffer<uint> Buffers[4];
RWBuffer<uint> Alone;

[numthreads(1, 1, 1)]
void main(uint group : SV_GroupID) {
  RWBuffer<uint> chosen = Buffers[3];
  // CHECK: [[INDEX:%[0-9]+]] = select i1 %{{[0-9]+}}, i32 2, i32 3
  // CHECK-NEXT: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 [[INDEX]], i1 false)
  // ERROR: local-resources.hlsl:[[@LINE+1]]:{{[0-9]+}}: error: a local resource must refer to the same global resource
  if (group > 1)
    chosen = OTHER;
  chosen[0] = 1;
}
