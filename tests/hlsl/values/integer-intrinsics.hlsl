// The intrinsics on integers, bits and packed bytes.
// RUN: %{values}
#include "values.hlsli"

[numthreads(1, 1, 1)]
void main() {
  show(int4(abs(I(-3)), min(I(-1), 1), max(I(-1), 1), clamp(I(-5), -2, 2))); // is 3 -1 1 -2
  show(uint2(min(U(-1), 1), max(U(-1), 1))); // is 1 0xffffffff
  show(int4(sign(I(-7)), sign(I(0)), sign(U(-7)), mad(I(-2), 3, 1))); // is -1 0 1 -5
  show(uint2(countbits(U(0xf0f1)), reversebits(U(6)))); // is 9 0x60000000
  show(uint2(firstbitlow(U(40)), firstbitlow(U(0)))); // is 3 0xffffffff
  show(uint3(firstbithigh(U(40)), firstbithigh(U(0)), firstbithigh(U(-1)))); // is 5 0xffffffff 31
  show(int3(firstbithigh(I(40)), firstbithigh(I(-1)), firstbithigh(I(-9)))); // is 5 -1 3
  show(AddUint64(uint2(U(0xffffffff), 1), uint2(2, 3))); // is 1 5
  show(msad4(U(0x04030201), uint2(0x04030201, 0x08070605), uint4(0, 10, 20, 30))); // is 0 14 28 42
  show(f32tof16(float2(F(1), F(-2.5)))); // is 0x3c00 0xc100
  show(f16tof32(uint2(U(0x3800), U(0xffff4000)))); // is 0.5 2.0
  show(D3DCOLORtoUBYTE4(float4(F(1), 0.5, 0, 0.25))); // is 0 127 255 63

  show(dot4add_u8packed(U(0xff020304), 0x01010203, 100)); // is 375
  show(dot4add_i8packed(U(0xff020304), 0x01010203, 100)); // is 119
  int4 v = int4(I(-1), 2, 300, -300);
  show(uint2(pack_u8((uint4)v), pack_s8(v))); // is 0xd42c02ff 0xd42c02ff
  show(uint2(pack_clamp_u8(v), pack_clamp_s8(v))); // is 0x00ff0200 0x807f02ff
  show(unpack_u8u32((uint8_t4_packed)U(0x807f02ff))); // is 255 2 127 128
  show(unpack_s8s32((int8_t4_packed)U(0x807f02ff))); // is -1 2 127 -128
}
