// Text as DXC's callers hold it: in wide strings, or in bytes of some code page.
#pragma once

#include "interfaces.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace dxkiln::dxc {

/// Null is empty. In both directions, what is not Unicode becomes U+FFFD.
std::string toUtf8(WideString text);
std::wstring toWide(llvm::StringRef text);

/// UTF-8 without a byte order mark or a terminator. Bytes of an unknown code page and without a mark stay as they are.
/// Nothing if the system lacks the code page, or the bytes are not of it.
std::optional<std::string> decode(llvm::StringRef bytes, CodePage codePage);

/// Empty unless the code page is one of Unicode's.
llvm::StringRef byteOrderMark(CodePage codePage);

/// The size of a character's smallest unit.
unsigned unitSize(CodePage codePage);

/// The form in which DXC gives a path to an include handler, which engines have come to expect: the system's
/// separators and none doubled, `..` left in place, and `./` before a relative path.
std::string spellAsDxc(llvm::StringRef path);

/// Copies with a terminator, for the caller to give to `CoTaskMemFree`.
char *copyForCaller(llvm::StringRef text);
wchar_t *copyForCaller(std::wstring_view text);

} // namespace dxkiln::dxc
