// Valid code that is seldom what was meant. Parentheses, casts, macros and templates say that it is.
// RUN: %{messages}

//---
#define SET(x) x = 1
template <typename T> void ignore(T x) { x; }
float2 f(int a, int b) {
  if (a = b) {}
//      ^ warning: this condition assigns; write '==', or else add parentheses [-Wparentheses]
  if ((a = b)) {}
  if (SET(a)) {}
  if (a & b == 1) {}
//      ^ warning: the comparison is made before '&'; add parentheses [-Wparentheses]
  if (a > 0 & b == 1) {}
  a = a << b + 1;
//      ^ warning: the sum is made before '<<'; add parentheses [-Wshift-op-parentheses]
  if (a);
//      ^ warning: this ';' is all that the 'if' controls [-Wempty-body]
  a == b;
//  ^ warning: this value is not used [-Wunused-comparison]
  abs(a);
//^ warning: this value is not used [-Wunused-value]
  (void)a;
  ignore(a);
  int c = 0x100000000, d = 0xffffffff;
//        ^ warning: 'int' cannot hold this number [-Wconstant-conversion]
  float2 e = (1, 2);
//             ^ warning: only the last of these values counts; a constructor needs its type [-Wcomma-in-init]
  return (a++, e);
}

//---
void early(bool leave, out float x) {
  if (leave)
    return;
//  ^ warning: the 'out' parameter 'x' can have no value here [-Wparameter-usage]
  x = 1;
}
void oneArm(bool set, out float x) {
  if (set)
    x = 1;
}
//<< warning: the 'out' parameter 'x' can have no value here [-Wparameter-usage]
void bothArms(bool set, out float x) {
  if (set)
    x = 1;
  else
    oneArm(true, x);
}
void excused([maybe_unused] out float x) {}

//--- -HV 2018
void f() {
  for (int i = 0; i < 2; ++i) {}
  for (int i = 0; i < 2; ++i) {}
//         ^ warning: 'i' hides an earlier variable, also after this loop [-Wfor-redefinition]
}
