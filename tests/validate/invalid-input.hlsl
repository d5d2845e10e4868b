// DXIL that comes in with a fault is blamed for it, as text and as a container.
// RUN: dxkiln -T ps_6_0 %s -Fc - | sed '/"SV_Target"/s/i8 4, i32 0/i8 4, i32 3/' > %t.ll
// RUN: %exits 1 dxkiln %t.ll -Fo %t.out 2>&1 | FileCheck %s --implicit-check-not=internal
// RUN: dxkiln -Vd %t.ll -Fo %t.dxil
// RUN: %exits 1 dxkiln %t.dxil -Fo %t.out 2>&1 | FileCheck %s --implicit-check-not=internal
// CHECK: error: a signature is wrongly packed

float4 main() : SV_Target { return 1; }
