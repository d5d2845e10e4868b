// RUN: dxkiln -T cs_6_2 %s -Fo %t.dxil
// RUN: dxkiln -T cs_6_2 -enable-16bit-types %s -Fo %t.dxil
#include <enable_if>
#include <type_traits>
#include <type_traits>

template <typename T> typename hlsl::enable_if<hlsl::is_signed<T>::value, int>::type kind(T value) { return -1; }
template <typename T> typename hlsl::enable_if<!hlsl::is_signed<T>::value, float>::type kind(T value) { return 1; }

_Static_assert(hlsl::is_arithmetic<half>::value && hlsl::is_arithmetic<uint64_t>::value, "");
_Static_assert(!hlsl::is_arithmetic<float2>::value && !hlsl::is_arithmetic<bool>::value, "");
_Static_assert(std::is_same<__decltype(kind(1u)), float>::value, "");
_Static_assert(std::is_same<__decltype(kind(1.0f)), int>::value, "");

[numthreads(1, 1, 1)]
void main() {}
