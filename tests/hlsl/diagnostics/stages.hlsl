// The parameters of geometry, hull, domain and mesh shaders.
// RUN: %{messages}

//--- -T gs_6_0
struct V { float4 p : SV_Position; };
[maxvertexcount(3)]
void main(triangle V a[2], point V b[1], line V c[2], inout LineStream<V> first, inout PointStream<V> second) {}
//                   ^ error: 'a' must be an array of its primitive's 3 vertices
//                                              ^ error: 'c' has another primitive than the parameter before it
//   ^ error: 'second' is one of several streams, which must all hold points
//                                                                                                    ^ note: it is declared here

//--- -T vs_6_0
struct V { float4 p : P; };
void main(InputPatch<V, 3> patch, inout PointStream<V> stream, out vertices V v[3]) {}
//                         ^ error: 'patch' cannot be a parameter of this stage
//                                                     ^ error: 'stream' must be one of at most four 'inout' streams of a geometry shader
//                                                                            ^ error: 'v' has a role that only one parameter of a mesh shader can have

//--- -T gs_6_0
struct V { float4 p : SV_Position; };
[maxvertexcount(3)] void main(point V v[1], inout PointStream<V> stream) {
  PointStream<V> local;
  local.Append(v[0]);
//      ^ error: the stream must be one of a geometry shader's parameters
}

//--- -T ds_6_0
struct V { float4 p : P; };
[domain("cube")] void main() {}
//      ^ error: 'domain' takes one of: isoline, tri, quad

//--- -T ds_6_0
struct V { float4 p : P; };
[domain("tri")] void main(OutputPatch<V, 3> a, OutputPatch<V, 3> b, OutputPatch<V, 33> c) {}
//                   ^ error: 'b' is a second patch of its kind
//                                                               ^ note: it is declared here
//                                                                                     ^ error: 'c' must be an input of at most 32 control points

//--- -T hs_6_0
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("absent")] void main() {}
//                                 ^ error: the patch constant function 'absent' is not defined

//--- -T hs_6_0
struct V { float4 p : P; };
struct W { float4 q : Q; };
void constants(InputPatch<V, 3> a, OutputPatch<W, 2> b, out float factors[2] : SV_TessFactor) {
//                              ^ error: 'a' must have the hull shader's 2 control points
//                                                   ^ error: 'b' has the element 'Q', which the hull shader's control points lack
  factors = (float[2])1;
}
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("constants")] V main(InputPatch<V, 2> patch) { return patch[0]; }

//--- -T hs_6_0
void constants() {}
[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("constants")] void main() { constants(); }
//                                    ^ error: a hull shader and its patch constant function must not call each other

//--- -T ms_6_5
struct V { float4 p : SV_Position; };
struct P { uint id : ID; };
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(in payload uint a, out vertices V b[257], out indices uint2 c[1], out primitives P d[2]) {}
//                        ^ error: 'a' must be an input struct without objects
//                                          ^ error: 'b' must be an 'out' array of at most 256 elements
//                                                                    ^ error: 'c' must hold uint2 for lines, or uint3 for triangles
//                                                                                           ^ error: 'd' must be as long as the other array of primitives

//--- -T ms_6_5
struct V { float4 p : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(out vertices V v[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 1);
  v[0].p = v[1].p;
//^ error: a mesh shader cannot read its outputs
  triangles[0].x = 0;
//               ^ error: a primitive's indices are assigned all at once
}

//---
void f(InputPatch<float, 0> patch);
//     ^ error: 'InputPatch' needs at least one control point
