/* The kind of header that an effects SDK shares between C++, GLSL and HLSL: mostly macros, conditions, and helpers
   that any one pass leaves unused. */
#ifndef SDK_PORTABLE_H
#define SDK_PORTABLE_H

#define SDK_VERSION(major, minor) (((major) << 8) | (minor))
#ifndef SDK_LEVEL
#define SDK_LEVEL SDK_VERSION(2, 0x1)
#endif

#if defined(__cplusplus) && !defined(__hlsl_dx_compiler)
#include <cstdint>
#define SDK_INOUT(type) type &
#error "Only the declarations of constants are for C++."
#elif defined(SDK_GLSL)
#extension GL_EXT_shader_explicit_arithmetic_types : require
#if SDK_LEVEL < SDK_VERSION(2, 0)
#define SDK_INOUT(type) inout highp type
#endif
#else
#pragma warning(disable : 3205)
#pragma dxc diagnostic push
#pragma dxc diagnostic ignored "-Wconversion"
#define SDK_INOUT(type) inout type
#endif

#define SDK_JOIN_NOW(first, second) first##second
#define SDK_JOIN(first, second) SDK_JOIN_NOW(first, second)
#define SDK_TEXT_NOW(words) #words
#define SDK_TEXT(words) SDK_TEXT_NOW(words)
#define SDK_SLOT(letter, number) register(SDK_JOIN(letter, number), space0)
#define SDK_EACH_WIDTH(macro, ...) macro(, __VA_ARGS__) macro(2, __VA_ARGS__) macro(3, __VA_ARGS__) macro(4, __VA_ARGS__)

#define SDK_ALIASES(width, prefix, scalar) typedef scalar##width prefix##width;
SDK_EACH_WIDTH(SDK_ALIASES, SdkFloat, float)
SDK_EACH_WIDTH(SDK_ALIASES, SdkInt, int)
SDK_EACH_WIDTH(SDK_ALIASES, SdkUint, uint)
#if defined(__HLSL_ENABLE_16_BIT) && (SDK_LEVEL >= SDK_VERSION(2, 0) || defined(SDK_FORCE_HALF))
SDK_EACH_WIDTH(SDK_ALIASES, SdkHalf, float16_t)
#else
SDK_EACH_WIDTH(SDK_ALIASES, SdkHalf, min16float)
#endif
#undef SDK_ALIASES

#define SDK_ORDER(width, Scalar)                                                                                       \
  Scalar##width sdkMin3(Scalar##width a, Scalar##width b, Scalar##width c) { return min(a, min(b, c)); }               \
  Scalar##width sdkMax3(Scalar##width a, Scalar##width b, Scalar##width c) { return max(a, max(b, c)); }               \
  Scalar##width sdkMedian(Scalar##width a, Scalar##width b, Scalar##width c) {                                         \
    return max(min(a, b), min(max(a, b), c));                                                                          \
  }                                                                                                                    \
  void sdkSort(SDK_INOUT(Scalar##width) low, SDK_INOUT(Scalar##width) high) {                                          \
    const Scalar##width least = min(low, high);                                                                        \
    high = max(low, high);                                                                                             \
    low = least;                                                                                                       \
  }
SDK_EACH_WIDTH(SDK_ORDER, SdkFloat)
SDK_EACH_WIDTH(SDK_ORDER, SdkHalf)
SDK_EACH_WIDTH(SDK_ORDER, SdkInt)
SDK_EACH_WIDTH(SDK_ORDER, SdkUint)

#define SDK_CURVES(width, Scalar)                                                                                      \
  Scalar##width sdkRemap(Scalar##width x, Scalar##width from, Scalar##width to) {                                      \
    return saturate((x - from) * rcp(to - from));                                                                      \
  }                                                                                                                    \
  Scalar##width sdkSmoother(Scalar##width x) { return x * x * x * (x * (x * Scalar(6.0) - Scalar(15.0)) + Scalar(10)); } \
  Scalar##width sdkCompress(Scalar##width x) { return x / (Scalar(1.0) + abs(x)); }                                    \
  Scalar##width sdkToLog(Scalar##width x) { return (log2(max(x, Scalar(1.0e-4))) + Scalar(9.72)) / Scalar(17.52); }    \
  Scalar##width sdkArcCosine(Scalar##width x) {                                                                        \
    const Scalar##width angle = (Scalar(1.5708) - Scalar(0.1566) * abs(x)) * sqrt(Scalar(1.0) - abs(x));               \
    return lerp(Scalar(3.1416) - angle, angle, step(Scalar(0.0), x));                                                  \
  }
SDK_EACH_WIDTH(SDK_CURVES, SdkFloat)
SDK_EACH_WIDTH(SDK_CURVES, SdkHalf)

#define SDK_BITS(width, unused)                                                                                        \
  SdkUint##width sdkField(SdkUint##width word, SdkUint start, SdkUint count) {                                         \
    return (word >> start) & ((1u << count) - 1u);                                                                     \
  }                                                                                                                    \
  SdkFloat##width sdkRoughReciprocal(SdkFloat##width x) { return asfloat(0x7EF00000u - asuint(x)); }                   \
  SdkFloat##width sdkCopySign(SdkFloat##width x, SdkFloat##width from) {                                               \
    return asfloat((asuint(x) & 0x7FFFFFFFu) | (asuint(from) & 0x80000000u));                                          \
  }
SDK_EACH_WIDTH(SDK_BITS, )

#if 0
// Threads in rows, for checking the swizzle below.
SdkUint2 sdkThreadInTile(SdkUint lane) { return SdkUint2(lane % 8u, lane / 8u); }
#elif SDK_LEVEL > 0
SdkUint2 sdkThreadInTile(SdkUint lane) {
  return SdkUint2(sdkField(lane, 0u, 1u) | sdkField(lane, 2u, 2u) << 1u, sdkField(lane, 1u, 1u) | sdkField(lane, 4u, 2u) << 1u);
}
#endif

#pragma dxc diagnostic pop
#endif // SDK_PORTABLE_H
