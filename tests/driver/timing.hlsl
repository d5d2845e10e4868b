// RUN: dxkiln -T cs_6_0 %s -Fo %t.dxil -ftime-report 2>&1 | FileCheck %s
// CHECK: ms compile
// CHECK-DAG: ms preprocess
// CHECK-DAG: ms parse and check
// CHECK-DAG: ms clean-up
// CHECK-DAG: ms validate

// RUN: dxkiln -T cs_6_0 %s -Fo %t.traced.dxil -ftime-trace=%t.json
// RUN: FileCheck %s --check-prefix=TRACE < %t.json
// RUN: cmp %t.dxil %t.traced.dxil
// TRACE: {"traceEvents":[{{.*}}"name":"emit"

[numthreads(1, 1, 1)]
void main() {}
