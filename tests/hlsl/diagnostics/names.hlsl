// Names that are unknown, taken, or of the wrong kind.
// RUN: %{messages}

//---
static float brightness;
struct S { int a; void method(); };
namespace N {}
void f(S s, float2 v, Texture2D t) {
  float a = brightnes;
//          ^ error: unknown name 'brightnes'; did you mean 'brightness'?
  a = zzz;
//    ^ error: unknown name 'zzz'
  a = saturat(a);
//    ^ error: unknown function 'saturat'; did you mean 'saturate'?
  zzz();
//^ error: unknown function 'zzz'
  Unknown u;
//^ error: unknown type 'Unknown'
  brightness b;
//^ error: 'brightness' is not a type
  a = f;
//    ^ error: 'f' is not a value
  a = s.b;
//      ^ error: 'S' has no member 'b'
  a = s.method;
//      ^ error: 'method' is not a data member of 'S'
  s.other();
//  ^ error: 'S' has no method 'other'
  t.Store(0);
//  ^ error: 'Texture2D<float4>' has no method 'Store'
  a = brightness::x;
//    ^ error: 'brightness' is not a namespace, struct or enumeration
  a = this.a;
//    ^ error: there is no object here: this is not the body of a method that is not static
  a();
// ^ error: 'float' cannot be called
}

//---
int twice;
//  ^ note: the earlier definition is here
float twice;
//    ^ error: 'twice' is already defined
struct S {};
//     ^ note: the earlier definition is here
struct S {};
//     ^ error: 'S' is already defined
void f(int p) { int p; }
//                  ^ error: 'p' is already defined
//         ^ note: the earlier definition is here
enum E { A, A };
//          ^ error: 'A' is already defined
using namespace S;
//              ^ error: 'S' is not a namespace
using ::absent;
//      ^ error: unknown name 'absent'
struct twice t;
//     ^ error: 'twice' is not a struct
int S::absent = 1;
//     ^ error: 'absent' was not declared as a static variable there
void S::absent2() {}
//      ^ error: 'absent2' is not declared there with these parameters
struct T { int b; };
void g(S s) { s.T::b = 1; }
//                 ^ error: 'b' is not a member of 'S'
struct U { void m() {} };
struct V { void n() { U::m(); } };
//                       ^ error: 'm' needs an object of type 'U'
