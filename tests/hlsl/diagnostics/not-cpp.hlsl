// C++ that HLSL lacks, and rules of C++ that it keeps.
// RUN: %{messages}

//---
struct S {
  typedef int Number;
//^ error: a struct cannot hold a typedef; write 'using Name = Type;'
  int get() const;
//          ^ error: HLSL has no const methods; a const object may call any method
  static int operator+(int a);
//           ^ error: an operator must be a method that is not static
  int operator[]();
//    ^ error: this method has the wrong number of parameters for '[]'
};
S operator+(S a, S b);
//^ error: an operator must be a method that is not static
interface A {};
interface B : A {};
//        ^ error: an interface has no bases
void defaults(int a = 1, int b);
//                           ^ error: this parameter needs a default value, as the one before it has
void again(int a = 1);
void again(int a = 2) {}
//             ^ error: an earlier declaration has given this parameter its default value
unsigned bare;
//<< error: 'unsigned' needs a type, as in 'unsigned int'
static const int2 Size = int2(2, 3);
static const int Width = Size.x;
static float cells[Width];
//                 ^ error: an array's length cannot come from a vector, matrix, array or struct
static int suffix = 1uu;
//                  ^ error: '1uu' is not an integer of at most 64 bits

//---
template <typename T, typename T> void twins();
//                             ^ error: 'T' is already a parameter of this template
template <typename T> void f(T a, T b) {}
//                         ^ note: the earlier definition is here
template <typename T> void f(T a, T b) {}
//                         ^ error: 'f' is already defined
template <typename T> struct Box {};
template <template <typename> class Holder> struct Outer {};
static Outer<int> wrong;
//     ^ error: 'Outer' needs a template as its argument 1
template <typename T> void g(T a, T b) {}
//                         ^ note: this one does not fit
void h(float x) {
  g(x, 1);
//^ error: no overload of 'g' takes (float, literal int)
  g("a", "b");
//  ^ error: a string cannot be an argument
  auto list = {1, 2};
//            ^ error: 'auto' cannot take its type from a list in braces
}

//---
enum Plain { One };
enum Other { Two };
enum class Scoped { Three };
void f(int n, Plain plain, int2 v) {
  n = One + Two;
//        ^ error: '+' does not take 'Plain' and 'Other' without a cast
  n = -Scoped::Three;
//    ^ error: '-' does not take 'Scoped'
  n = v[Scoped::Three];
//              ^ error: an index must be a scalar, not 'Scoped'
  plain |= 1;
//      ^ error: '|' does not take 'Plain' and 'literal int' without a cast
  Plain listed = {0};
//                ^ error: cannot convert 'literal int' to 'Plain'
  switch (plain) { case Two: break; }
//                      ^ error: cannot convert 'Other' to 'Plain' without a cast
  switch (n) { case 0: int set = 1; case 1: break; }
//                                  ^ error: a jump here would pass the initial value of 'set'; put its case in braces
  switch (n) { case 0: }
//             ^ error: a label needs a statement after it
  for (int i = 0; i < n; ++i) { int i; }
//                                  ^ error: 'i' is already defined
//         ^ note: the earlier definition is here
}

//--- -T cs_6_8
[numthreads(1, 1, 1)] void main() { Barrier(GROUP_SHARED_MEMORY, DEVICE_SCOPE); }
//                                  ^ error: this barrier names no memory that its scope applies to [-Whlsl-barrier]

//---
Buffer<float> left, right;
export float pick(bool first) { return (first ? left : right)[0]; }
//                              ^ error: a local resource must refer to the same global resource on every path

//---
struct Box { int item; };
template <typename T> void fill(T value = (Box)0) {}
export void f() { fill<float>(); }
//                ^ error: the default value of 'value' does not fit 'float'

//---
sampler legacy;
export float4 f(float2 at) { return tex2D(legacy, at); }
//                                  ^ error: 'tex2D' does not exist in shader model 6
