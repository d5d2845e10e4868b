#include "text.h"

#include "system.h"

#include "support/source_files.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

namespace dxkiln::dxc {
namespace {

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

std::string spellAsDxc(llvm::StringRef path) {
  const char separator = llvm::sys::path::get_separator().front();
  std::string spelled;
  for (const char letter : path)
    if (letter != '/' && letter != '\\')
      spelled += letter;
    else if (!spelled.ends_with(separator) || (spelled.size() == 1 && separator == '\\'))
      spelled += separator;
  const std::string here = {'.', separator};
  const bool hasDrive = spelled.size() > 1 && spelled[1] == ':';
  return spelled.starts_with(separator) || spelled.starts_with(here) || hasDrive ? spelled : here + spelled;
}

char *copyForCaller(llvm::StringRef text) { return copyUnits<char>(text); }
wchar_t *copyForCaller(std::wstring_view text) { return copyUnits(text); }

} // namespace dxkiln::dxc
