// Reads LLVM's bitstream: nested blocks of records. It stands in for `llvm::BitstreamCursor`, whose calls for each
// field made up a quarter of the time to validate a large container.
#pragma once

#include "dxil/bitcode/abbreviation.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <vector>

namespace dxkiln::dxil {

class BitReader {
public:
  struct Entry {
    enum Kind : uint8_t { Record, Block, End, Fault };
    Kind kind;
    /// A record's code, or a block's id.
    unsigned number = 0;
  };

  /// `bytes` start after the magic word.
  explicit BitReader(llvm::ArrayRef<uint8_t> bytes);

  /// Moves on to the next record or block, or out of the current block. A block must then be entered or skipped.
  Entry advance();
  void enterBlock(unsigned id);
  void skipBlock();
  /// Reads the block whose abbreviations hold in other blocks.
  void readBlockInfo();

  /// Of the last record, until the next `advance`.
  llvm::ArrayRef<uint64_t> fields() const { return fields_; }
  /// Null, or why the stream cannot be read. The first fault sticks.
  const char *fault() const { return cursor_.position > cursor_.end ? "a block is cut short" : fault_; }
  size_t bytesRead() const { return std::min(cursor_.position, cursor_.end) / 8; }

private:
  using Field = AbbreviationField;
  using Abbreviation = llvm::SmallVector<Field, 6>;

  /// Past the end it reads zeros, so one check for each record is enough. Loops work on a copy, in registers.
  struct Cursor {
    uint64_t peek() const;
    uint64_t fixed(unsigned width);
    uint64_t vbr(unsigned width);
    uint64_t scalar(Field field);
    void alignToWord() { position = (position + 31) & ~uint64_t(31); }
    uint64_t bitsLeft() const { return position < end ? end - position : 0; }

    const uint8_t *bytes;
    /// In bits.
    uint64_t position, end;
  };

  struct Block {
    unsigned codeWidth;
    /// These take the lower numbers.
    llvm::ArrayRef<Abbreviation> shared;
    std::vector<Abbreviation> own;
  };

  bool require(bool condition, const char *cause);
  Abbreviation readAbbreviation();
  void readArray(Field element);
  void readBlob();
  uint64_t readAbbreviatedRecord(uint64_t id);

  Cursor cursor_;
  const char *fault_ = nullptr;
  llvm::SmallVector<Block, 4> blocks_;
  llvm::SmallVector<uint64_t, 64> fields_;
  std::map<uint64_t, std::vector<Abbreviation>> sharedAbbreviations_;
  bool hasBlockInfo_ = false;
};

} // namespace dxkiln::dxil
