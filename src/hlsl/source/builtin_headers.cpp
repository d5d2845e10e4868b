#include "hlsl/source/builtin_headers.h"

#include <llvm/ADT/StringSwitch.h>

namespace dxkiln::hlsl {

constexpr llvm::StringLiteral Standard = R"(namespace std {
template <typename _T, typename _U> struct is_same { static const bool value = false; };
template <typename _T> struct is_same<_T, _T> { static const bool value = true; };
})";

constexpr llvm::StringLiteral EnableIf = R"(#if __HLSL_VERSION >= 2021 && !defined(__dxkiln_enable_if)
#define __dxkiln_enable_if
namespace hlsl {
template <bool _Holds, typename _Result> struct enable_if { using type = _Result; };
template <typename _Result> struct enable_if<false, _Result> {};
}
#endif
)";

constexpr llvm::StringLiteral TypeTraits = R"(#if __HLSL_VERSION >= 2021 && !defined(__dxkiln_type_traits)
#define __dxkiln_type_traits
namespace hlsl {
template <typename _T, typename _U> struct __equal { static const bool value = false; };
template <typename _T> struct __equal<_T, _T> { static const bool value = true; };
template <typename _T, typename _Short, typename _Middle, typename _Long> struct __among {
  static const bool value = __equal<_T, _Short>::value || __equal<_T, _Middle>::value || __equal<_T, _Long>::value;
};
#if __HLSL_ENABLE_16_BIT
template <typename _T> struct __with_sign : __among<_T, int16_t, int, int64_t> {};
template <typename _T> struct __without_sign : __among<_T, uint16_t, uint, uint64_t> {};
#else
template <typename _T> struct __with_sign : __among<_T, int, int, int64_t> {};
template <typename _T> struct __without_sign : __among<_T, uint, uint, uint64_t> {};
#endif
template <typename _T> struct is_signed { static const bool value = !__without_sign<_T>::value; };
template <typename _T> struct is_arithmetic {
  static const bool value = __with_sign<_T>::value || __without_sign<_T>::value || __among<_T, half, float, double>::value;
};
}
#endif
)";

std::optional<llvm::StringRef> findBuiltinHeader(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<llvm::StringRef>>(name)
      .Case("std", Standard)
      .Case("enable_if", EnableIf)
      .Case("type_traits", TypeTraits)
      // It declares nothing before shader model 6.10.
      .Cases({"dx/linalg.h", "dx\\linalg.h"}, "")
      .Default(std::nullopt);
}

} // namespace dxkiln::hlsl
