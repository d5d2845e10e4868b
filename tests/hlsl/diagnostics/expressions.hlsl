// Operands of the wrong type or shape.
// RUN: %{messages}

//---
struct S { int a; };
enum class Scoped { A };
void f(S s, float3 v, float2x2 m, bool b, double d, min16int n) {
  -s;
//^ error: '-' does not take 'S'
  ~v;
//^ error: '~' does not take 'float3'
  s + 1;
//  ^ error: '+' does not take 'S' and 'literal int'
  v << 1;
//  ^ error: '<<' does not take 'float3' and 'literal int': it needs integers
  v + m;
//  ^ error: '+' does not take 'float3' and 'float2x2': their shapes differ
  b++;
// ^ error: 'bool' cannot be incremented or decremented
  b += 1;
//  ^ error: '+' does not take 'bool' and 'literal int'
  d % d;
//  ^ error: '%' does not take 'double' and 'double': doubles have no remainder
  n / n;
//  ^ error: '/' does not take 'min16int' and 'min16int': signed integers of minimum precision cannot be divided
  Scoped::A + 1;
//          ^ error: '+' does not take 'Scoped' and 'literal int': a scoped enumeration needs a cast
  v > 0 && b;
//      ^ error: '&&' takes scalars; use and() for vectors and matrices
  s ? 1 : 2;
//  ^ error: a condition must be numeric, not 'S'
  v > 0 ? 1 : 2;
//      ^ error: '?:' takes a scalar condition; use select() for vectors and matrices
  b ? v : m;
//  ^ error: the shapes of 'bool', 'float3' and 'float2x2' differ
  b ? s : s;
//  ^ error: '?:' cannot choose between 'S' and 'S'
  if (v) {}
//    ^ error: a condition must be a scalar, not 'float3'; use any() or all()
}

//---
int constant;
void f(float3 v, float2x2 m, const int c, Texture2D t, SamplerState s) {
  int items[2];
  v.w;
//  ^ error: 'float3' has no component 'w'
  v.xg;
//  ^ error: 'float3' has no component 'xg'
  v.xxxxx;
//  ^ error: a swizzle names at most four components
  m._33;
//  ^ error: 'float2x2' has no component '_33'
  v[3];
//  ^ error: index 3 is out of range: there are 3 elements
  items[-1];
//      ^ error: index -1 is out of range: there are 2 elements
  items[v];
//      ^ error: an index must be a scalar, not 'float3'
  c[0];
// ^ error: 'int' cannot be indexed
  t.mips[0];
//      ^ error: 'mips' and 'sample' take two indices
  constant = 1;
//         ^ error: 'constant' is a uniform and cannot be changed; a 'static' variable can
  c = 1;
//  ^ error: 'c' is const and cannot be changed
  v.xx = 1;
//     ^ error: a swizzle that repeats a component cannot be assigned
  t[uint2(0, 0)] = 1;
//               ^ error: this expression cannot be assigned
}

//---
struct S { int a; };
struct T { Texture2D t; };
enum E { A };
void f(S s, float2 v, Texture2D t) {
  float3 a = v;
//           ^ error: cannot convert 'float2' to 'float3'
  int b = s;
//        ^ error: cannot convert 'S' to 'int' without a cast
  E e = 0;
//      ^ error: cannot convert 'literal int' to 'E' without a cast
  S c = S(1, 2);
//      ^ error: 'S' has no constructor; use a cast or a list in braces
  float2 d = float2(t, 1);
//                  ^ error: 'Texture2D<float4>' cannot be part of 'float2'
  float3 g = float3(v);
//           ^ error: 'float3' needs 3 scalars, not 2
  int h[3] = {1, 2};
//           ^ error: 'int[3]' needs 3 scalars, not 2
  int i[1] = {f(s, v, t)};
//            ^ error: 'void' cannot be part of this list
  T j = {1};
//       ^ error: cannot convert 'literal int' to 'Texture2D<float4>'
}
