#include "system.h"

#ifdef _WIN32
#include <llvm/Support/ConvertUTF.h>

#include <objbase.h>
#include <oleauto.h>

void *dxkiln::dxc::allocateForCaller(size_t size) { return CoTaskMemAlloc(size); }
void dxkiln::dxc::freeFromCallee(void *block) { CoTaskMemFree(block); }

wchar_t *dxkiln::dxc::makeCountedString(std::wstring_view text) { return SysAllocStringLen(text.data(), text.size()); }

std::optional<std::string> dxkiln::dxc::decodeLegacyText(llvm::StringRef bytes, uint32_t codePage) {
  std::wstring wide(bytes.size(), L'\0');
  wide.resize(MultiByteToWideChar(codePage, 0, bytes.data(), int(bytes.size()), wide.data(), int(wide.size())));
  std::string text;
  if (wide.empty() != bytes.empty() || !llvm::convertWideToUTF8(wide, text))
    return std::nullopt;
  return text;
}
#else
#include <cstdlib>
#include <iconv.h>

void *dxkiln::dxc::allocateForCaller(size_t size) { return std::malloc(size); }
void dxkiln::dxc::freeFromCallee(void *block) { std::free(block); }

wchar_t *dxkiln::dxc::makeCountedString(std::wstring_view text) {
  // The size in bytes takes the place of one character before the text.
  auto *block = static_cast<wchar_t *>(std::calloc(text.size() + 2, sizeof(wchar_t)));
  if (!block)
    return nullptr;
  block[0] = text.size() * sizeof(wchar_t);
  text.copy(block + 1, text.size());
  return block + 1;
}

std::optional<std::string> dxkiln::dxc::decodeLegacyText(llvm::StringRef bytes, uint32_t codePage) {
  constexpr uint32_t IsoPages = 28590, IsoPageCount = 16, MaxGrowth = 4;
  const std::string name = codePage - IsoPages <= IsoPageCount ? "ISO-8859-" + std::to_string(codePage - IsoPages)
                                                               : "CP" + std::to_string(codePage);
  iconv_t converter = iconv_open("UTF-8", name.c_str());
  if (converter == reinterpret_cast<iconv_t>(-1))
    return std::nullopt;
  std::string text(MaxGrowth * bytes.size(), '\0');
  char *input = const_cast<char *>(bytes.data()), *output = text.data();
  size_t inputLeft = bytes.size(), outputLeft = text.size();
  if (inputLeft > 0)
    iconv(converter, &input, &inputLeft, &output, &outputLeft);
  // Some converters hold a letter back, in case an accent follows.
  iconv(converter, nullptr, nullptr, &output, &outputLeft);
  iconv_close(converter);
  text.resize(text.size() - outputLeft);
  return inputLeft == 0 ? std::optional(std::move(text)) : std::nullopt;
}
#endif
