// Where a constant buffer keeps each value. Word n holds n, so a value shows its own position.
// RUN: %{values}
#include "values.hlsli"

struct Light {
  uint3 color;
  uint2 size;
};
cbuffer Frame {
  uint first;
  uint2 pair;
  uint2 crossing;
  uint items[2];
  uint afterArray;
  Light light;
  uint afterStruct;
  Light lights[2];
  uint2 grid[2][2];
  bool flag;
  uint64_t wide;
};
cbuffer Placed {
  uint late : packoffset(c2.z);
  uint2 early : packoffset(c0.y);
  uint rows[2] : packoffset(c3);
};
// Members may start together, or lie in another's padding.
cbuffer Views {
  uint4 asRows[3] : packoffset(c0);
  int2 asPair : packoffset(c0);
  uint spread[2] : packoffset(c3);
  uint inPadding : packoffset(c3.z);
};
uint loose;
static uint notInTheBuffer = 9;
uint3 alsoLoose;
uint fixedLoose : register(c2);
ConstantBuffer<Light> viewed;

uint pick(Light from[2], uint at) { return from[at].size.y; }

[numthreads(1, 1, 1)]
void main() {
  show(uint4(first, pair, crossing.x)); // is 0 1 2 4
  show(uint3(items[0], items[U(1)], afterArray)); // is 8 12 13
  show(uint3(light.color[U(2)], light.size.x, afterStruct)); // is 18 20 22
  show(lights[U(1)].color); // is 32 33 34
  show(pick(lights, U(1))); // is 37
  show(grid[U(1)][U(0)]); // is 48 49
  show(flag); // is true
  show(wide); // is 0x3900000038
  Light copy = lights[U(1)];
  copy.size.x += 100;
  show(copy.size); // is 136 37
  show(uint4(late, early, rows[U(1)])); // is 10 1 2 16
  show(uint4(asRows[U(2)].y, asPair.y, spread[U(1)], inPadding)); // is 9 1 16 14
  show(uint3(fixedLoose, loose, alsoLoose.x)); // is 8 9 12
  Light whole = viewed;
  show(uint2(viewed.size.y, whole.color.z)); // is 5 2
}
