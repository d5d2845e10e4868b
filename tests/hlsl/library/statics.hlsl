// Exported functions share the statics that change. An entry point that stays in its library keeps its own.
// RUN: dxkiln -T lib_6_3 %s -Fo %t.dxil
// RUN: dxkiln dis %t.dxil | FileCheck %s
// RUN: %if dxv %{ dxv %t.dxil %}

RWBuffer<uint> buffer;
// CHECK-DAG: @count = internal {{.*}}[i32 7]
// CHECK-DAG: @initialized = internal global i32 0
static uint count = 7;
static uint seed = buffer[1];

// CHECK-LABEL: define {{.*}}next
// CHECK: load {{.*}}@count
// CHECK: store {{.*}}@count
export uint next() { return count++; }

// CHECK-LABEL: define {{.*}}random
// CHECK: load {{.*}}@initialized
// CHECK: br i1
// CHECK: @dx.op.bufferLoad
// CHECK: store i32 1, {{.*}}@initialized
export uint random() { return seed *= 5; }

// CHECK-LABEL: define void @main
// CHECK-NOT: @count
// CHECK: @dx.op.bufferStore.i32({{.*}} i32 15, i32 15, i32 15, i32 15,
[shader("compute")][numthreads(1, 1, 1)] void main() { buffer[0] = next() + next(); }
