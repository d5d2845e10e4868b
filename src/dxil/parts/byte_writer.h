// Appends little-endian numbers and text to a part.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>

#include <vector>

namespace dxkiln::dxil {

/// Each method takes any number of integers or enumerators, and cuts them to its width.
struct ByteWriter {
  template <typename... Numbers> void u8(Numbers... numbers) { (put(uint32_t(numbers), 1), ...); }
  template <typename... Numbers> void u16(Numbers... numbers) { (put(uint32_t(numbers), 2), ...); }
  template <typename... Numbers> void u32(Numbers... numbers) { (put(uint32_t(numbers), 4), ...); }

  void words(llvm::ArrayRef<uint32_t> numbers) {
    for (uint32_t number : numbers)
      u32(number);
  }
  void append(llvm::ArrayRef<uint8_t> data) { bytes.insert(bytes.end(), data.begin(), data.end()); }
  /// With a closing NUL. Returns where it starts.
  uint32_t string(llvm::StringRef text) {
    uint32_t start = size();
    bytes.insert(bytes.end(), text.begin(), text.end());
    u8(0);
    return start;
  }
  void padTo(size_t size) { bytes.resize(size); }
  void align() { padTo(llvm::alignTo(size(), 4)); }
  uint32_t size() const { return bytes.size(); }

  std::vector<uint8_t> bytes;

private:
  void put(uint32_t number, unsigned width) {
    for (unsigned byte = 0; byte < width; ++byte)
      bytes.push_back(number >> 8 * byte);
  }
};

} // namespace dxkiln::dxil
