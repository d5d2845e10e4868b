// Modifiers, registers and attributes where they do not belong.
// RUN: %{messages}

//---
linear float a;
//<< error: a global variable cannot be 'linear'
float2x2 row_major b;
//       ^ error: 'row_major' must stand before the type
typedef in float C;
//      ^ error: a typedef cannot be 'in'
typedef float D : DEPTH;
//                ^ error: a typedef has no semantic
static shared float e;
//     ^ error: 'shared' cannot be combined with 'static'
volatile float f;
//<< error: expected a type, not 'volatile'
struct S { const float g; triangle float h; static float i = 1; };
//         ^ error: a field cannot be 'const'
//                        ^ error: a field cannot be 'triangle'
//                                                       ^ error: only a constant can be given its value inside its struct
void j(in in float k, nointerpolation sample float l);
//        ^ error: 'in' cannot be combined with 'in'
//                                    ^ error: 'sample' cannot be combined with 'nointerpolation'
extern string m = "m";
//<< error: a string or a subobject cannot be 'extern'
string n() {}
//<< error: a function cannot return a string

//---
float a : register(t0);
//        ^ error: 'float' needs a 'c' register
Buffer<float> b : register(t0) : register(t1);
//                               ^ error: another register of this kind is already given
cbuffer C : packoffset(c0) {}
//          ^ error: only a variable in a constant buffer has a packoffset
cbuffer D : register(ps, b0) {}
//          ^ error: a buffer's register holds for all profiles
float e : read(caller);
//        ^ error: only a payload's fields have access qualifiers
struct [raypayload] F { float g : read(caller) : read(miss) : write(caller); };
//                                               ^ error: 'read' is already given

//---
[numthreads(1, 1, 1)] static float a;
//< error: 'numthreads' applies only to a function
[domain("Tri")] void b() {}
//      ^ error: 'domain' takes one of: isoline, tri, quad
[maxtessfactor(a)] void c() {}
//             ^ error: 'maxtessfactor' takes a constant number
[shader("vertex")] [earlydepthstencil] void d() {}
//                  ^ error: 'earlydepthstencil' does not apply to the stage 'vertex'
[shiny(anything)] void e(int n) {
//< warning: the unknown attribute 'shiny' is ignored [-Wunknown-attributes]
  [unroll] if (n) {}
// ^ warning: 'unroll' is ignored: it applies to a loop [-Wattribute-statement]
  [branch] while (n) {}
// ^ warning: 'branch' is ignored: it applies to an 'if' or a switch [-Wattribute-statement]
  [unroll] [fastopt] while (n) {}
//          ^ error: 'unroll' and 'fastopt' contradict each other
}
