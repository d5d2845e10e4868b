// Jumps, switches and attributes that cannot stand where they are.
// RUN: %{messages}

//---
void f(int x, float y) {
  break;
//^ error: 'break' is outside any loop or switch
  continue;
//^ error: 'continue' is outside any loop
  case 1:;
//^ error: a case label is outside any switch
  switch (x.xx) {}
//          ^ error: a switch needs an integer, not 'int2'
  switch (x) {
  case 1:
  case 2 - 1:
//       ^ error: an earlier case has the same value
  case x:
//     ^ error: a case's value must be a constant integer
  default:
  default:
//^ error: a switch has only one default
    if (y) { case 3:; }
//           ^ error: a case label inside an 'if' or a loop is not supported
  }
  [branch][flatten] if (x) {}
//         ^ error: 'branch' and 'flatten' contradict each other
  [unroll(-1)] for (;;) {}
// ^ error: the count of 'unroll' cannot be negative
}

//--- -T ps_6_0
float main(uint count : COUNT) : SV_Target {
  float sum = 0;
  [unroll] for (uint i = 0; i < count; ++i) sum += i;
//         ^ error: this loop cannot be unrolled: its count is not known; give one with [unroll(n)]
  return sum;
}

//--- -T ps_6_0 -HV 2016
float main(uint count : COUNT) : SV_Target {
  float sum = 0;
  [unroll] for (uint i = 0; i < count; ++i) sum += i;
//         ^ warning: this loop cannot be unrolled: its count is not known; give one with [unroll(n)] [-Wunroll]
  return sum;
}
