// Structs, bit fields and enumerations.
// RUN: %{messages}

//---
struct A { int a; };
struct B { int b; };
struct Both : A, B {};
//               ^ error: a struct has only one base that is not an interface
struct Public : public A {};
//              ^ error: HLSL has no 'public' bases
struct Number : float {};
//              ^ error: a base must be a complete struct, which 'float' is not
interface Face { int field; };
//                   ^ error: an interface has no fields
struct Fields {
  groupshared int a;
//^ error: a field cannot be 'groupshared'
  int b[];
//    ^ error: a field's array needs a length
  int d = 1;
//      ^ error: a field cannot have a default value
  Fields inner;
//       ^ error: 'inner' has the incomplete type 'Fields'
  float e : 3;
//      ^ error: a bit field must be an integer of exact width, not 'float'
  uint f : 33;
//     ^ error: this bit field's width must be from 1 to 32
  A operator=(A other);
//  ^ error: '=' cannot be overloaded
};
enum Real : float { X };
//   ^ error: an enumeration's type must be an integer, not 'float'
enum Ahead;
//   ^ error: an enumeration that is declared ahead needs a type
enum Values { Y = 0.5 };
//                ^ error: an enumerator's value must be a constant integer

//--- -HV 2018
struct Bits { uint a : 3; };
//                 ^ error: bit fields exist from HLSL 2021 on
struct Sum { int operator+(int b); };
//               ^ error: operators can be overloaded from HLSL 2021 on
template <typename T> void f();
//<< error: templates exist from HLSL 2021 on

//--- -HV 2016
enum E { A };
//<< error: enumerations exist from HLSL 2017 on

//---
struct S { int operator int(); };
//             ^ error: HLSL has no conversion operators
