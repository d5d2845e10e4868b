// Inputs and outputs that cannot pass between stages.
// RUN: %{messages}

//--- -T ps_6_0
struct Input {
  float bare;
//      ^ error: an entry point's inputs and outputs need semantics, and this has none
  double wide : WIDE;
//       ^ error: 'double' cannot pass between stages
  float a[2] : A;
  float b : A1;
//          ^ error: the semantic 'A1' is used twice
};
void main(Input input, float many[2000] : MANY) {}
//                           ^ error: 'float[2000]' is too large to pass between stages

//--- -T ps_6_0
float main() : SV_Target8 { return 0; }
//             ^ error: there are only eight render targets, counted from 0

//--- -T vs_6_0
float main(uint3 id : SV_DispatchThreadID) : SV_Target { return 0; }
//    ^ error: the semantic 'SV_Target' cannot be used there in this stage and shader model
//                                           ^ note: it is given here
//    ^ error: the semantic 'SV_DispatchThreadID' cannot be used there in this stage and shader model
//                    ^ note: it is given here

//--- -T ps_6_0
void main(uint a : SV_Coverage, uint b : SV_InnerCoverage) {}
//   ^ error: 'SV_InnerCoverage' is given twice, or with a semantic that excludes it

//--- -T cs_6_0
[numthreads(1, 1, 1)] void main(uint2 index : SV_GroupIndex) {}
//                                            ^ error: 'SV_GroupIndex' cannot have the type 'uint2'

//--- -T vs_6_0
float3 main() : SV_Position { return 0; }
//     ^ error: a semantic does not allow this type: 'SV_Position' must be a float4 [SemanticType]

//--- -T ps_6_0
void main(linear int x : X) {}
//   ^ error: an interpolation mode is not allowed here: 'X' must be nointerpolation [BadInterpolation]

//--- -T ps_6_0
void main(float4 a[20] : A, float4 b[20] : B) {}
//                                         ^ error: input 'B0' of pixel shader 'main' does not fit in the signature's 32 registers of four components

//--- -T vs_6_0
void main(out float4 position : SV_Position) { position.xy = 0; }
//   ^ error: not every component of a system value is written: 'SV_Position' [OutputNotWritten]
