// Every route to an embedded or a separate root signature gives the same bytes.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: dxkiln -T ps_6_0 %s -rootsig-define GOOD -Fo embedded.dxil -Frs good.rs
// RUN: %if dxv %{ dxv embedded.dxil %}
// RUN: dxkiln -T rootsig_1_1 -E GOOD %s -Fo - | diff - good.rs
// RUN: dxkiln -dumpbin embedded.dxil -extractrootsignature -Fo - | diff - good.rs
// RUN: dxkiln -T ps_6_0 %s -setrootsignature good.rs -Fo - | diff - embedded.dxil

// RUN: dxkiln -T ps_6_0 %s -rootsig-define GOOD -Qstrip_rootsignature -Fo bare.dxil
// RUN: not grep RTS0 bare.dxil
// RUN: dxkiln -dumpbin bare.dxil -verifyrootsignature good.rs | count 0
// RUN: dxkiln -dumpbin bare.dxil -setrootsignature good.rs -Fo attached.dxil
// RUN: dxkiln validate attached.dxil
// RUN: dxkiln attached.dxil -extractrootsignature -Fo - | diff - good.rs

// RUN: dxkiln -T rootsig_1_0 -E GOOD %s -Fo old.rs
// RUN: not cmp old.rs good.rs
// RUN: dxkiln -T ps_6_0 %s -rootsig-define GOOD -force-rootsig-ver rootsig_1_0 -Fo /dev/null -Frs - | diff - old.rs

// RUN: dxkiln -T rootsig_1_1 -E LOCAL -D 'LOCAL="RootFlags(LOCAL_ROOT_SIGNATURE)"' %s -Fo local.rs
// RUN: dxkiln reflect local.rs | grep LOCAL_ROOT_SIGNATURE

// RUN: dxkiln -T rootsig_1_1 -E SHORT %s -Fo short.rs
// RUN: %exits 1 dxkiln -T ps_6_0 %s -rootsig-define SHORT 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: %exits 1 dxkiln -T ps_6_0 %s -setrootsignature short.rs 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: %exits 1 dxkiln -dumpbin bare.dxil -verifyrootsignature short.rs 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: %exits 1 dxkiln -dumpbin bare.dxil -setrootsignature short.rs 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: error: the root signature does not bind all of 'colors' (t3 in space 0) for this stage

// RUN: %exits 1 dxkiln -T rootsig_1_1 -E ABSENT %s 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: {{.*}}ABSENT
// RUN: %exits 1 dxkiln -T rootsig_1_1 -E WRONG %s 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: root-signature.hlsl:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}expected a register such as b0 in CBV, found 't0'
#define WRONG "CBV(t0)"

#define SHORT "CBV(b0)"
#define GOOD SHORT ", DescriptorTable(SRV(t0, numDescriptors = 4))"

Buffer<float4> colors : register(t3);
float4 main() : SV_Target { return colors[0]; }
