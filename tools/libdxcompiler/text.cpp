#include "text.h"

#include "system.h"

#include "support/source_files.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

namespace dxkiln::dxc {
namespace {

/// Empty unless the code page is one of Unicode's.
llvm::StringRef byteOrderMark(CodePage codePage) {
  switch (codePage) {
  case CodePage::Utf8: return "\xef\xbb\xbf";
  case CodePage::Utf16: return "\xff\xfe";
  case CodePage::Utf16BigEndian: return "\xfe\xff";
  case CodePage::Utf32: return {"\xff\xfe\0\0", 4};
  case CodePage::Utf32BigEndian: return {"\0\0\xfe\xff", 4};
  default: return {};
  }
}

template <typename Unit> Unit *copyUnits(std::basic_string_view<Unit> text) {
  auto *copy = static_cast<Unit *>(allocateForCaller((text.size() + 1) * sizeof(Unit)));
  if (copy)
    *llvm::copy(text, copy) = 0;
  return copy;
}

} // namespace

std::string toUtf8(WideString text) {
  std::wstring wide = text ? text : L"";
  std::string narrow;
  if (llvm::convertWideToUTF8(wide, narrow))
    return narrow;
  const auto isNoCharacter = [](uint32_t unit) { return (unit >= 0xd800 && unit < 0xe000) || unit > 0x10ffff; };
  std::ranges::replace_if(wide, isNoCharacter, L'\xfffd');
  llvm::convertWideToUTF8(wide, narrow);
  return narrow;
}

std::wstring toWide(llvm::StringRef text) {
  std::wstring wide;
  if (!llvm::ConvertUTF8toWide(text, wide))
    llvm::ConvertUTF8toWide(llvm::json::fixUTF8(text), wide);
  return wide;
}

std::optional<std::string> decode(llvm::StringRef bytes, CodePage codePage) {
  const llvm::StringRef mark = byteOrderMark(codePage);
  if (codePage == CodePage::Unknown || codePage == CodePage::Utf8 || (!mark.empty() && bytes.starts_with(mark)))
    return decodeText(bytes);
  if (!mark.empty())
    return decodeText(bytes.find_first_not_of('\0') == llvm::StringRef::npos ? "" : (mark + bytes).str());
  return decodeLegacyText(bytes.rtrim('\0'), uint32_t(codePage));
}

unsigned unitSize(CodePage codePage) {
  const size_t markSize = byteOrderMark(codePage).size();
  return markSize == 2 || markSize == 4 ? markSize : 1;
}

char *copyForCaller(llvm::StringRef text) { return copyUnits<char>(text); }
wchar_t *copyForCaller(std::wstring_view text) { return copyUnits(text); }

} // namespace dxkiln::dxc
