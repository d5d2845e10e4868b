// Microsoft's validator refuses members that overlap only where the DXIL part describes them.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: %exits 1 dxkiln -T ps_6_0 %s -Qkeep_reflect_in_dxil 2>&1 | FileCheck %s

// CHECK: error: the members of a constant buffer overlap, or leave it: 'asIntegers' in 'Views'
// CHECK: error: the members of a constant buffer overlap, or leave it: 'asInteger' in 'More'
cbuffer Views {
  float4 asFloats : packoffset(c0);
  uint4 asIntegers : packoffset(c0);
};

cbuffer More {
  float asFloat : packoffset(c0);
  uint asInteger : packoffset(c0);
};

float4 main() : SV_Target { return asFloats + asIntegers + asFloat + asInteger; }
