// The default keeps the order of declaration, -pack-optimized fills the gaps, and what has no room is refused.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil -Fc - | FileCheck %s --check-prefix=STABLE
// RUN: dxkiln -T ps_6_0 %s -pack-optimized -Fo %t.dxil -Fc - | FileCheck %s --check-prefix=OPTIMIZED
// RUN: dxkiln %t.dxil -Fo %t.again -Fc - | FileCheck %s --check-prefix=OPTIMIZED
// RUN: %exits 1 dxkiln -T ps_6_0 %s -E tooMany -Fo %t.dxil 2>&1 | FileCheck %s --check-prefix=FULL

float4 main(float a : A, float2 b : B, float2 c : C, float3 d : D) : SV_Target { return a + b.x + c.x + d.x; }

// STABLE:      ; A 0 x 0
// STABLE-NEXT: ; B 0 yz 0
// STABLE-NEXT: ; C 0 xy 1
// STABLE-NEXT: ; D 0 xyz 2

// OPTIMIZED-DAG: ; A 0 w 0
// OPTIMIZED-DAG: ; D 0 xyz 0
// OPTIMIZED-DAG: ; B 0 xy 1
// OPTIMIZED-DAG: ; C 0 zw 1

float4 tooMany(float4 all[32] : ALL, float last : LAST) : SV_Target { return last; }

// FULL: error: input 'LAST0' of pixel shader 'tooMany' does not fit in the signature's 32 registers
