// Corners of the language that need no entry point.
// RUN: dxkiln -T lib_6_3 -HV 202x -enable-16bit-types %s -Fo %t.dxil
// RUN: dxkiln -T lib_6_3 -HV 202x %s -Fo %t.dxil
// RUN: %exits 1 dxkiln -T lib_6_3 -HV 2021 -enable-16bit-types %s 2>&1 | FileCheck %s

template <typename T = float> struct Box { T value; };
Box defaulted;
_Static_assert(std::is_same<__decltype(defaulted.value), float>::value, "a template with defaults needs no brackets");

// CHECK: :[[@LINE+1]]:{{.*}} error: before HLSL 202x, two closing angle brackets need a space
Box<Box<int>> nested;

#ifdef __HLSL_ENABLE_16_BIT
// CHECK: :[[@LINE+1]]:{{.*}} error: '1.0f16' is not a number
_Static_assert(sizeof(1.0f16) == 2 && sizeof(1.0f32) == 4 && sizeof(1.0f64) == 8, "suffixes name widths");
#endif

struct Outer {
  struct {
    uint2 inner;
  };
  uint last;
} outer;
_Static_assert(sizeof(Outer) == 12 && sizeof(outer.inner) == 8, "a member without a name lends its fields");

float annotated < bool isLarger = 1 > 2; > = 1;

#ifndef __HLSL_ENABLE_16_BIT
_Static_assert(std::is_same<__decltype(1.0h + 1), float>::value, "a 32-bit half meets an int as a float");
#endif
