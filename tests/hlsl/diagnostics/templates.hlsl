// An error in a template names the instances that led to it.
// RUN: %{messages}

//---
template <typename T> T inner(T x) { return x.absent; }
//                                            ^ error: 'float' has no component 'absent'
template <typename T> T outer(T x) { return inner(x); }
//                                          ^ note: in the instance of 'inner' that is needed here
float f() { return outer(1.0f); }
//                 ^ note: in the instance of 'outer' that is needed here

//---
template <typename T, int N> struct Box { T items[N]; };
//                                               ^ error: an array's length must be from 1 to 4294967295
static Box a;
//     ^ error: 'Box' is a template and needs arguments
static Box<int> b;
//     ^ error: 'Box' needs a value as its argument 2
static Box<1, 1> c;
//     ^ error: 'Box' needs a type as its argument 1
static Box<int, 1, 1> d;
//     ^ error: too many template arguments for 'Box'
static Box<int, 0> e;
//     ^ note: in the instance of 'Box' that is needed here
template <float X> struct Real {};
//        ^ error: a template's value parameter must be an integer
static Real<1> f;
template <> struct Absent<int> {};
//                 ^ error: 'Absent' is not a template
template <> void absent<int>() {}
//               ^ error: 'absent' is not a template
template <typename... Ts> void pack();
//        ^ error: HLSL has no packs of template parameters
template <typename T, > void comma();
//                    ^ error: expected a template parameter, not '>'
template <typename T> ;
//                    ^ error: expected a function, struct, alias or variable, not ';'
static Box<int 1> g;
//             ^ error: expected ',' or '>', not '1'

//---
template <typename T> T same(T a, T b) { return a; }
//                      ^ note: this one does not fit
void f(int i, float x) { same(i, x); }
//                       ^ error: no overload of 'same' takes (int, float)

//---
template <typename T> struct Box { T item; };
static Box<Box<int>> nested;
//                ^ error: before HLSL 202x, two closing angle brackets need a space between them

//--- -HV 202x
template <typename T> struct Box { T item; };
static Box<Box<int>> nested;

//---
template <typename T> [unclosed
//                    ^ error: expected a function, struct, alias or variable, not '['
