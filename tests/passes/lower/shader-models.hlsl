// The same values come from each shader model's own operations.
// RUN: sed s/RWStructuredBuffer/RWByteAddressBuffer/ %S/../Inputs/words.yaml > %t.yaml
// RUN: dxkiln -T cs_6_0 %s -Fo %t.dxil && dxkiln run %t.yaml %t.dxil | FileCheck %s && dxkiln dis %t.dxil | FileCheck %s --check-prefix=OLD
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln -T cs_6_2 %s -Fo %t.dxil && dxkiln run %t.yaml %t.dxil | FileCheck %s && dxkiln dis %t.dxil | FileCheck %s --check-prefix=SPLIT
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln -T cs_6_6 %s -Fo %t.dxil && dxkiln run %t.yaml %t.dxil | FileCheck %s && dxkiln dis %t.dxil | FileCheck %s --check-prefix=NEW
// RUN: %if dxv %{ dxv %t.dxil %}

// CHECK: Data: [ 42, 53, 0,
// OLD: @dx.op.bufferLoad.i32
// SPLIT: @dx.op.rawBufferLoad.i32({{.*}}, i8 15, i32 {{[48]}})
// NEW: @dx.op.rawBufferLoad.i64({{.*}}, i8 7, i32 {{[48]}})
RWByteAddressBuffer In : register(u0);
RWByteAddressBuffer Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint64_t4 wide = In.Load<uint64_t4>(0);
  Out.Store<uint64_t>(0, wide.y + wide.z);
}
