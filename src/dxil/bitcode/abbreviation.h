// How an abbreviation in LLVM's bitstream spells one field of a record.
#pragma once

#include <cstdint>

namespace dxkiln::dxil {

struct AbbreviationField {
  /// Numbered as in the stream. An `Array` stands for all further fields, and the next entry describes them.
  /// The last two are only read.
  enum Kind : uint8_t { Literal, Fixed, VBR, Array, Char6, Blob };
  Kind kind;
  /// The value of a literal, or a width.
  uint64_t number = 0;
};

} // namespace dxkiln::dxil
