// What the library needs of the operating system and LLVM does not wrap.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace dxkiln::dxc {

/// Memory that `CoTaskMemFree` takes back, which outside Windows is `free`.
void *allocateForCaller(size_t size);
void freeFromCallee(void *block);

/// A `BSTR`, which `SysFreeString` takes back.
wchar_t *makeCountedString(std::wstring_view text);

/// Converts to UTF-8 from a code page such as 1252 or 932.
std::optional<std::string> decodeLegacyText(llvm::StringRef bytes, uint32_t codePage);

} // namespace dxkiln::dxc
