// Syntax errors, after each of which the parser finds the next declaration or statement.
// RUN: %{messages}

//---
void f() {
  int a = 1
//        ^ error: expected ';' after this
  return;
  int b = (1 + ;
//             ^ error: expected an expression, not ';'
  int c = (1;
//          ^ error: expected ')', not ';'
  int 3;
//    ^ error: expected a name, not '3'
  int d(1);
//     ^ error: a variable is initialised with '=', not with parentheses
  int e = @;
//        ^ error: expected an expression, not a character that HLSL does not use
  int *p;
//    ^ error: HLSL has no pointers or references
  do {} a;
//      ^ error: expected 'while', not 'a'
//      ^ warning: this value is not used [-Wunused-value]
  if (int g) {}
//         ^ error: expected '=', not ')'
  [3] a = 1;
// ^ error: expected an attribute, not '3'
}
float h : 3;
//        ^ error: expected a semantic, register or packoffset, not '3'
3 x;
//<< error: expected a type, not '3'

//---
void unfinished() {

//<< error: expected '}', not the end of the file
//---
static int a = 1f + 99999999999999999999 + 09;
//             ^ error: '1f' is not an integer of at most 64 bits
//                  ^ error: '99999999999999999999' is not an integer of at most 64 bits
//                                         ^ error: '09' is not an integer of at most 64 bits
static float b = 1.0ff + 1e;
//               ^ error: '1.0ff' is not a number
//                       ^ error: '1e' is not a number
static uint c = 'ab';
//              ^ error: a character literal holds one character

//---
#include "absent.hlsli"
//       ^ error: 'absent.hlsli' file not found

//---
#error Choose a quality.
//< error: Choose a quality.
#if 1 +
//     ^ error: expected value in expression
#endif
#define TWICE(x) (2 * x)
//      ^ note: macro 'TWICE' defined here
static int a = TWICE(1, 2);
//                      ^ error: too many arguments provided to function-like macro invocation
//             ^ error: unknown name 'TWICE'
#if 1
//< error: unterminated conditional directive

//---
/* never closed
//<< error: unterminated /* comment
