// Intrinsics with arguments, shader models or stages that they do not allow.
// RUN: %{messages}

//--- -T lib_6_6
ByteAddressBuffer bytes;
Texture2D<uint> integers;
Texture2D<float> reals;
SamplerState linearWrap;
void f() {
  bytes.Load<SamplerState>(0);
//      ^ error: 'Load' needs numeric data, not 'SamplerState'
  bytes.Load<int, int>(0);
//      ^ error: 'Load' takes one template argument, from HLSL 2018 on
  integers.Sample(linearWrap, 0);
//         ^ error: 'Sample' cannot sample 'Texture2D<uint>' before shader model 6.7
  reals.GatherRaw(linearWrap, 0);
//      ^ error: 'GatherRaw' needs a texture of unsigned scalars
  AddUint64(uint3(1, 2, 3), uint3(1, 2, 3));
//^ error: 'AddUint64' takes uint2 or uint4
}

//--- -T cs_6_0
groupshared uint64_t wide;
[numthreads(1, 1, 1)] void main() {
  uint local = 0;
  InterlockedAdd(local, 1);
//^ error: an atomic operation needs a whole scalar of groupshared memory or of a writable resource
  InterlockedAdd(wide, 1);
//^ error: atomic operations on 64 bits need shader model 6.6
  WaveMatch(local);
//^ error: 'WaveMatch' needs shader model 6.5
  float rounded[2];
  float2 a, b, c;
  ProcessIsolineTessFactors(1.0f, 1.0f, rounded[0], rounded[1]);
//^ error: only a hull shader can process tessellation factors
}

//--- -T cs_6_6
uint flags;
[numthreads(1, 1, 1)] void main() {
  Barrier(UAV_MEMORY, flags);
//^ error: the flags of 'Barrier' must be constants that the language defines
  Barrier(NODE_INPUT_MEMORY, 0);
//^ error: this 'Barrier' needs shader model 6.8
}

//--- -T ps_6_0
float main(float x : X, nointerpolation int n : N) : SV_Target {
  return EvaluateAttributeCentroid(x + 1) + EvaluateAttributeCentroid(n);
//       ^ error: 'EvaluateAttributeCentroid' needs one of the pixel shader's inputs, unchanged
//                                          ^ error: 'EvaluateAttributeCentroid' needs an input of floats
}

//--- -T vs_6_0
float4 main(float x : X) : SV_Position {
  return ddx(x);
//       ^ error: an operation is not available in this stage: DerivCoarseX in vertex shader 'main' [OperationStage]
}

//--- -T cs_6_0
[numthreads(1, 1, 1)] void main() {
  discard;
//^ error: an operation is not available in this stage: Discard in compute shader 'main' [OperationStage]
}

//--- -T ps_6_0
Texture2D image;
SamplerState linearWrap;
float4 main(int2 offset : OFFSET) : SV_Target {
  return image.Sample(linearWrap, 0, offset);
//             ^ error: before shader model 6.7, a texture offset must be a constant
}

//--- -T as_6_9
struct Payload { vector<float, 5> v; };
[numthreads(1, 1, 1)] void main() { DispatchMesh(1, 1, 1, (Payload)0); }
//                                  ^ error: 'DispatchMesh' cannot pass a vector of more than four components to another shader
