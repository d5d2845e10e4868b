// Each validator expects its own form of the signature parts and PSV0.
// DEFINE: %{version} =
// DEFINE: %{check} = dxkiln -T vs_6_0 %s -validator-version %{version} -Fo %t.dxil && dxkiln validate %t.dxil
// REDEFINE: %{version} = 1.0
// RUN: %{check}
// RUN: %if dxv %{ dxv %t.dxil %}
// REDEFINE: %{version} = 1.4
// RUN: %{check}
// RUN: %if dxv %{ dxv %t.dxil %}
// REDEFINE: %{version} = 1.6
// RUN: %{check}
// RUN: %if dxv %{ dxv %t.dxil %}
// REDEFINE: %{version} = 1.8
// RUN: %{check}
// RUN: %if dxv %{ dxv %t.dxil %}

RWBuffer<float4> history;

float4 main(float4 a : ODD0, float4 b : ODD1, bool flip : FLIP) : SV_Position { return history[flip] * a + b; }
