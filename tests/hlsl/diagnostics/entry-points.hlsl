// Entry points and their attributes.
// RUN: %{messages}

//--- -T cs_6_0
//- error: the entry point 'main' is not defined
void other() {}

//--- -T ps_6_0
void main() {}
void main(float x : X) {}
//   ^ error: the entry point 'main' is overloaded

//--- -T cs_6_0
void main() {}
//   ^ error: an entry point of this stage needs the attribute 'numthreads'

//--- -T cs_6_0
[numthreads(1, 1)] void main() {}
//< error: 'numthreads' takes 3 arguments

//--- -T cs_6_0
[numthreads(0, 1, 1)] void main() {}
//                         ^ error: a group of this stage has 1 to 1024 threads, and is at most 64 deep
//< note: its size is given here

//--- -T cs_6_0
[numthreads(64, 32, 1)] void main() {}
//                           ^ error: a group of this stage has 1 to 1024 threads, and is at most 64 deep
//< note: its size is given here

//--- -T cs_6_0
uint size;
[numthreads(size, 1, 1)] void main() {}
//          ^ error: an argument of 'numthreads' must be a constant integer

//--- -T ps_6_0
[numthreads(1, 1, 1)] [shader("vertex")] void main() {}
//< error: 'numthreads' does not apply to the stage 'pixel'
//                     ^ error: this entry point's stage is 'pixel'

//--- -T cs_6_5
[WaveSize(32)] [numthreads(1, 1, 1)] void main() {}
//< error: this 'WaveSize' needs shader model 6.6

//--- -T cs_6_8
[WaveSize(24)] [numthreads(1, 1, 1)] void main() {}
//< error: a wave's size is a power of two

//--- -T cs_6_8
[WaveSize(32, 16)] [numthreads(1, 1, 1)] void main() {}
//< error: 'WaveSize' takes the least size, the most, and a preferred one between them

//--- -T cs_6_0
[RootSignature(1)] [numthreads(1, 1, 1)] void main() {}
//             ^ error: 'RootSignature' takes a string

//--- -T cs_6_0
[RootSignature("CBV(t0)")] [numthreads(1, 1, 1)] void main() {}
//             ^ error: in the root signature: expected a register such as b0 in CBV, found 't0'

//--- -T vs_6_0
float3 plane;
[clipplanes(plane)] float4 main() : SV_Position { return 0; }
//          ^ error: 'clipplanes' takes global variables of type 'float4', or such parts of them

//--- -T cs_6_0
[numthreads(1, 1, 1)] float main(uniform float x) : X { return x; }
//                          ^ error: an entry point of this stage returns nothing and has no plain 'out' parameters
//                                             ^ error: 'x' is uniform; an entry point takes its uniforms from globals
