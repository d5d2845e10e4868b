// The few forms of JSON value that reflection uses, on top of LLVM's streaming writer.
#pragma once

#include "dxil/interface.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

namespace dxkiln::reflect {

class JsonWriter : public llvm::json::OStream {
public:
  /// A struct is listed wherever it is used, so a few nested ones could fill any memory.
  static constexpr unsigned MaxMebibytes = 32;

  explicit JsonWriter(llvm::raw_ostream &out) : OStream(out, /*IndentSize=*/2), out_(out) {}

  /// From then on, lists are cut short.
  bool isFull() const { return out_.tell() > MaxMebibytes << 20; }

  /// Bytes that are not UTF-8 become the replacement character.
  static llvm::json::Value toText(llvm::StringRef bytes) {
    return llvm::json::isUTF8(bytes) ? llvm::json::Value(bytes) : llvm::json::fixUTF8(bytes);
  }
  void text(llvm::StringRef key, llvm::StringRef bytes) { attribute(key, toText(bytes)); }
  /// Null stands for all ones: no bound, or no register.
  void numberOrNull(llvm::StringRef key, uint32_t number) {
    attribute(key, number == ~0U ? llvm::json::Value(nullptr) : number);
  }
  /// JSON has no infinities and no NaN, so those become null.
  void real(llvm::StringRef key, float number) {
    attribute(key, std::isfinite(number) ? llvm::json::Value(number) : nullptr);
  }
  /// A flag is left out unless it is set.
  void flag(llvm::StringRef key, bool isSet) {
    if (isSet)
      attribute(key, true);
  }
  /// On one line.
  void numbers(llvm::StringRef key, llvm::ArrayRef<unsigned> list) {
    attributeBegin(key);
    rawValue([&](llvm::raw_ostream &out) {
      out << '[';
      llvm::interleaveComma(list, out);
      out << ']';
    });
    attributeEnd();
  }
  template <typename Range> void texts(llvm::StringRef key, const Range &list) {
    attributeArray(key, [&] {
      for (llvm::StringRef item : list)
        value(toText(item));
    });
  }
  /// An array with an object for each item, which `write(item)` fills.
  template <typename Range, typename Write> void objects(llvm::StringRef key, const Range &list, Write write) {
    attributeArray(key, [&] {
      for (const auto &item : list)
        if (!isFull())
          object([&] { write(item); });
    });
  }

private:
  llvm::raw_ostream &out_;
};

void writeResources(JsonWriter &json, const dxil::Interface &interface);

/// Writes the key `rootSignature`, unless `bytes` are empty.
llvm::Error writeRootSignature(JsonWriter &json, llvm::ArrayRef<uint8_t> bytes);

} // namespace dxkiln::reflect
