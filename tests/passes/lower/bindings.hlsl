// Open registers fill the lowest gaps in order of declaration. An unused resource takes none, and reserves none.
// RUN: dxkiln -T cs_6_0 %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --implicit-check-not=Unused
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln -T cs_6_0 -auto-binding-space 7 %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --check-prefix=SPACE

// CHECK: Fixed {{.*}} t1 {{ *}}1
// CHECK: Pair {{.*}} t2 {{ *}}2
// CHECK: Single {{.*}} t0 {{ *}}1
// CHECK: Rest {{.*}} t4{{ *}}unbounded
// CHECK: @dx.op.createHandle(i32 57, i8 0, i32 3, i32 %{{[0-9]+}}, i1 true)
// SPACE: Fixed {{.*}} t1 {{ *}}1
// SPACE: Pair {{.*}} t0,space7
Buffer<float> Unused : register(t0);
Buffer<float> Fixed : register(t1);
Buffer<float> Pair[2];
Buffer<float> Single;
Buffer<float> Rest[];
RWBuffer<float> Out;

[numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  Out[0] = Unused[0] * 0 + Fixed[0] + Pair[1][0] + Single[0] + Rest[NonUniformResourceIndex(thread) + 1][0];
}
