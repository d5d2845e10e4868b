// Thread counts from constants, wave sizes, thread ids and barriers.
// RUN: dxkiln -T cs_6_8 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | FileCheck %s

static const uint Side = 4;
RWTexture3D<uint> volume;

[WaveSize(16, 64, 32)]
[numthreads(Side * 2, Side, 2)]
void main(uint3 id : SV_DispatchThreadID, uint group : SV_GroupID, int2 local : SV_GroupThreadID) {
  volume[id] = group + local.y;
  DeviceMemoryBarrierWithGroupSync();
  volume[id] = 0;
  AllMemoryBarrier();
}

// CHECK: NumThreads=(8,4,2)
// CHECK: WaveSize=(16,64,32)
// CHECK: threadId.i32(i32 93, i32 2)
// CHECK: groupId.i32(i32 94, i32 0)
// CHECK: threadIdInGroup.i32(i32 95, i32 1)
// CHECK: textureStore
// CHECK: barrier(i32 80, i32 3)
// CHECK: textureStore
// CHECK: barrier(i32 80, i32 10)
