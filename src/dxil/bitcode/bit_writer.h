// Writes LLVM's bitstream: nested blocks of records. It stands in for `llvm::BitstreamWriter`, whose calls for each
// field made up a third of the time from a finished module to its container.
#pragma once

#include "dxil/bitcode/abbreviation.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace dxkiln::dxil {

class BitWriter {
public:
  using Field = AbbreviationField;

  explicit BitWriter(uint32_t magic);

  void enterBlock(unsigned id, unsigned codeWidth);
  void exitBlock();
  /// The abbreviation lasts until the block ends.
  unsigned abbreviate(unsigned code, llvm::ArrayRef<Field> fields);
  void record(unsigned code, llvm::ArrayRef<uint64_t> fields, unsigned abbreviation = 0);
  std::vector<uint8_t> finish();

private:
  /// The end of the stream. Loops work on a copy, which stays in registers.
  struct Cursor {
    void fixed(uint64_t value, unsigned width);
    void vbr(uint64_t value, unsigned width);

    uint8_t *next;
    /// The bits that do not fill a byte yet.
    uint64_t pending = 0;
    unsigned pendingCount = 0;
  };

  struct Block {
    unsigned codeWidth;
    size_t start;
    llvm::SmallVector<llvm::SmallVector<Field, 4>, 4> abbreviations;
  };

  size_t size() const { return cursor_.next - bytes_.data(); }
  void alignToWord();
  void beginEntry(unsigned id, size_t fieldCount);

  std::vector<uint8_t> bytes_;
  Cursor cursor_;
  llvm::SmallVector<Block, 4> blocks_;
};

} // namespace dxkiln::dxil
