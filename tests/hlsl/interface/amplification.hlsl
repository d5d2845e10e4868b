// An amplification shader hands a groupshared payload to its mesh shaders.
// RUN: dxkiln -T as_6_5 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

struct Payload {
  uint count;
  float3 offsets[2];
};
groupshared Payload data;

[numthreads(2, 1, 1)]
void main(uint t : SV_GroupIndex) {
  InterlockedAdd(data.count, 1);
  data.offsets[t] = t;
  DispatchMesh(4, 3, 2, data);
}

// CHECK: PayloadSize=28
// CHECK: atomicrmw add i32 addrspace(3)* {{.*}} @data, i32 0, i32 0), i32 1
// CHECK: @data, i32 0, i32 1, i32 %{{[0-9]+}}, i32 2
// CHECK: dispatchMesh.struct.Payload(i32 173, i32 4, i32 3, i32 2, %struct.Payload addrspace(3)* @data)
