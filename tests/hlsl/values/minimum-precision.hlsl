// Without native 16-bit types, `half` is a float, and `min16` values take whole words.
// RUN: %{values}
#include "values.hlsli"

struct Small {
  min16uint a;
  min16int b;
};
RWStructuredBuffer<Small> items;

[numthreads(1, 1, 1)]
void main() {
  half h = F(2048);
  show((float)(h + 1)); // is 2049.0
  min16float2 f = (min16float2)float2(F(1.5), 2);
  show((float)dot(f, f)); // is 6.25
  min16int i = (min16int)I(-3);
  show((int)(i * i + i)); // is 6
  show(uint2(items[U(2)].a, items[2].b)); // is 4 5
  items[0].b = i;
  show((int)items[0].b); // is -3
  show(uint2(sizeof(half), sizeof(Small))); // is 4 8
}
