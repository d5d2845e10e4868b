// A copy of a constant buffer's array is read from the buffer, unless the copy changes.
// RUN: %{values}
// RUN: dxkiln -T cs_6_0 -I %S/../Inputs -D KEEP %s | FileCheck %s --implicit-check-not=alloca
// CHECK: define void @main
#include "values.hlsli"

struct Light {
  uint4 color;
  uint2 range;
};
cbuffer Scene {
  uint4 padding;
  Light lights[6];
}
struct Inputs {
  Light lights[6];
  uint scale;
};

[numthreads(1, 1, 1)]
void main() {
  Inputs inputs;
  inputs.lights = lights;
  inputs.scale = U(1);
  Light light = inputs.lights[U(3)];
  show(light.range * inputs.scale); // is 32 33
#ifndef KEEP
  Light changed[6] = lights;
  changed[2].color.x = 7;
  show(uint2(changed[U(2)].color.x, changed[U(3)].color.x)); // is 7 28
#endif
}
