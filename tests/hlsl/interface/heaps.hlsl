// A descriptor from a heap takes the type of the variable that it initialises.
// RUN: dxkiln -T ps_6_6 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

float4 main(uint i : I) : SV_Target {
  Texture2D image = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
  SamplerState filter = SamplerDescriptorHeap[7];
  return image.Sample(filter, 0);
}

// CHECK: Resource descriptor heap indexing
// CHECK: Sampler descriptor heap indexing
// CHECK: [[IMAGE:%[0-9]+]] = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 %{{[0-9]+}}, i1 false, i1 true)
// CHECK: [[IMAGE]], %dx.types.ResourceProperties { i32 2, i32 1033 })
// CHECK: [[FILTER:%[0-9]+]] = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 7, i1 true, i1 false)
// CHECK: [[FILTER]], %dx.types.ResourceProperties { i32 14, i32 0 })
