// Each way to read a texture passes its coordinates, offsets and levels in the right places.
// RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil
// RUN: %if dxv %{ dxv %t.dxil %}
// RUN: dxkiln dis %t.dxil | sed -E 's/([(,] ?)(i32|float) /\1/g; s/0+e\+00/0/g' | FileCheck %s

Texture1D<float> ramp;
Texture2D<float> image;
Texture2DArray<float> layers;
Texture2DMS<float, 4> samples;
Texture3D<int> volume;
TextureCube<float> sky;
RWTexture2D<unorm float2> target;
SamplerState filter;
SamplerComparisonState shadow;

float main() : SV_Target {
  float sum = ramp.Sample(filter, 1, 2);
  sum += image.SampleBias(filter, float2(1, 2), 3, int2(4, 5), 6);
  sum += layers.SampleLevel(filter, float3(1, 2, 3), 4);
  sum += sky.SampleGrad(filter, float3(1, 2, 3), 4, 5);
  sum += image.SampleCmp(shadow, float2(1, 2), 3);
  sum += image.SampleCmpLevelZero(shadow, float2(1, 2), 3, int2(-8, 7));
  sum += image.GatherBlue(filter, float2(1, 2), int2(3, 4)).w;
  sum += image.GatherCmp(shadow, float2(1, 2), 3).x;
  sum += image.CalculateLevelOfDetail(filter, float2(1, 2));
  sum += volume.Load(int4(1, 2, 3, 4), int3(5, 6, 7));
  sum += image.mips[3][uint2(1, 2)];
  sum += samples.Load(int2(1, 2), 3);
  uint width, height, levels;
  image.GetDimensions(2, width, height, levels);
  target[uint2(1, 2)] = float2(0.25, 0.5);
  return sum + levels;
}

// CHECK: samples texture f32 2dMS4
// CHECK: volume texture i32 3d
// CHECK: sky texture f32 cube
// CHECK: target UAV unorm_f32 2d
// CHECK: sample.f32(60, {{.*}}, 1.0, undef, undef, undef, 2, undef, undef, undef)
// CHECK: sampleBias.f32(61, {{.*}}, 1.0, 2.0, undef, undef, 4, 5, undef, 3.0, 6.0)
// CHECK: sampleLevel.f32(62, {{.*}}, 1.0, 2.0, 3.0, undef, 0, 0, undef, 4.0)
// CHECK: sampleGrad.f32(63, {{.*}}, 1.0, 2.0, 3.0, undef, undef, undef, undef, 4.0, 4.0, 4.0, 5.0, 5.0, 5.0, undef)
// CHECK: sampleCmp.f32(64, {{.*}}, 1.0, 2.0, undef, undef, 0, 0, undef, 3.0, undef)
// CHECK: sampleCmpLevelZero.f32(65, {{.*}}, 1.0, 2.0, undef, undef, -8, 7, undef, 3.0)
// CHECK: textureGather.f32(73, {{.*}}, 1.0, 2.0, undef, undef, 3, 4, 2)
// CHECK: textureGatherCmp.f32(74, {{.*}}, 1.0, 2.0, undef, undef, 0, 0, 0, 3.0)
// CHECK: calculateLOD.f32(81, {{.*}}, 1.0, 2.0, undef, i1 true)
// CHECK: textureLoad.i32(66, {{.*}}, 4, 1, 2, 3, 5, 6, 7)
// CHECK: textureLoad.f32(66, {{.*}}, 3, 1, 2, undef, undef, undef, undef)
// CHECK: textureLoad.f32(66, {{.*}}, 3, 1, 2, undef, undef, undef, undef)
// CHECK: [[SIZES:%[0-9]+]] = call %dx.types.Dimensions @dx.op.getDimensions(72, {{.*}}, 2)
// CHECK: extractvalue %dx.types.Dimensions [[SIZES]], 3
// CHECK: textureStore.f32(67, {{.*}}, 1, 2, undef, 2.500000e-01, 5.000000e-01, {{.*}}, i8 15)
