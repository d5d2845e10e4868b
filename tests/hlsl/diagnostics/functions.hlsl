// Signatures, redeclarations, results and calls.
// RUN: %{messages}

//---
void a(static int x);
//     ^ error: a parameter cannot be 'static'
void b(const out int x);
//           ^ error: 'out' cannot be combined with 'const'
void c(int x, void y);
//            ^ error: a parameter cannot be void
groupshared void d();
//<< error: a function cannot be 'groupshared'
struct Made {} e();
//<< error: a type cannot be defined in a function's result
export static void f();
//     ^ error: 'static' cannot be combined with 'export'
void g() {}
//   ^ note: the earlier declaration is here
void g() {}
//   ^ error: 'g' is already defined
int h();
//  ^ note: the earlier declaration is here
float h();
//    ^ error: 'h' was declared with another result type
int i() { return; }
//        ^ error: 'i' must return a value
void j() { return 1; }
//         ^ error: 'j' is void and cannot return a value
void k(point line float x[1]);
//           ^ error: 'line' cannot be combined with 'point'

//---
int maybe(bool b) {
  if (b)
    return 1;
}
//<< error: 'maybe' can reach its end without returning a value [-Wreturn-type]

//---
// Only the paths that can run count.
int idleBreaks(int x) {
  switch (x) {
  case 0: return 1; break;
  default: if (x > 0) return 2; else return 3; break;
  }
}
int neverLeft(int x) {
  for (;;) {
    if (false) break;
    if (++x > 9) { return x; break; }
  }
}
int chosen() {
  switch (1u) {
  case 0: break;
  case 1: return 1;
  }
}
int missed() {
  switch (2) {
  case 1: return 1;
  }
}
//<< error: 'missed' can reach its end without returning a value [-Wreturn-type]

//---
void two(int a, float b);
//   ^ note: this one fits
//   ^ note: this one does not fit
void two(float a, int b);
//   ^ note: this one fits
//   ^ note: this one does not fit
void result(out float3 v);
//   ^ note: this one does not fit
void f(float4 v, Texture2D t) {
  two(1.0f, 1.0f);
//^ error: the call of 'two' with (float, float) is ambiguous
  two(1);
//^ error: no overload of 'two' takes (literal int)
  result(v);
//^ error: no overload of 'result' takes (float4)
  result(v.xyz + 1);
//             ^ error: this expression cannot be assigned
  sin(t);
//^ error: no overload of 'sin' takes (Texture2D<float4>)
  dot(v);
//^ error: no overload of 'dot' takes (float4)
}

//--- -T ps_6_0
float absent();
float main() : SV_Target { return absent(); }
//                                ^ error: 'absent' is declared but not defined

//--- -T ps_6_0
float again(float x) { return x < 1 ? x : again(x / 2); }
//    ^ error: 'again' calls itself, which a shader cannot do
//                                        ^ note: the call is here
float main(float x : X) : SV_Target { return again(x); }

//---
void f(inout groupshared int x);
//           ^ error: 'groupshared' cannot be combined with 'inout'
