// Native 16-bit types wrap and round in 16 bits, and are packed in buffers.
// RUN: %{values} -enable-16bit-types
#include "values.hlsli"

struct Small {
  uint16_t a, b;
  uint16_t3 c;
  uint d;
};
ConstantBuffer<Small> constants;
RWStructuredBuffer<Small> items;
groupshared half halves[2];

[numthreads(1, 1, 1)]
void main() {
  uint16_t u = (uint16_t)U(0xffff);
  show((uint)(u + (uint16_t)2)); // is 1
  show(u + U(2)); // is 0x10001
  show((uint)(u * u)); // is 1
  int16_t s = (int16_t)U(0x8000);
  show((int2)int16_t2(s, s >> 4)); // is -32768 -2048
  show((int)(s / (int16_t)-4)); // is 8192
  show(uint2(countbits(u), firstbithigh(u))); // is 16 15

  half h = (half)F(2048);
  show((float)(h + 1.0h)); // is 2048.0
  show(h + F(1)); // is 2049.0
  show((float)(h * h)); // is inf
  show((uint)asuint16((half)F(-2))); // is 0xc000
  show((float)asfloat16((uint16_t)U(0x3e00))); // is 1.5
  show((float)dot(half2(h, 2), half2(0.25, 3))); // is 518.0
  show(dot2add(half2(h, 2), half2(2, 3), F(0.5))); // is 4102.5
  halves[U(1)] = sqrt(h * 2);
  show((float)halves[1]); // is 64.0
  show((int4)unpack_s8s16((int8_t4_packed)U(0x807f02ff))); // is -1 2 127 -128

  show(uint2(sizeof(half3), sizeof(Small))); // is 6 16
  show(uint4(constants.c, constants.d)); // is 1 0 2 3
  items[1].b = u;
  items[1].c[U(1)] = 9;
  show(uint4(items[1].a, items[1].b, items[1].c.xy)); // is 4 0xffff 5 9
}
