// Writes LLVM's bitstream.
#include "dxil/bitcode/bit_writer.h"

#include <llvm/Bitstream/BitCodeEnums.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {

using namespace llvm::bitc;
using llvm::support::endian::write32le;

/// Each call stores eight bytes, and keeps those that are full. `width` is at most 56.
inline void BitWriter::Cursor::fixed(uint64_t value, unsigned width) {
  pending |= value << pendingCount;
  pendingCount += width;
  llvm::support::endian::write64le(next, pending);
  next += pendingCount / 8;
  pending >>= pendingCount & ~7U;
  pendingCount %= 8;
}

inline void BitWriter::Cursor::vbr(uint64_t value, unsigned width) {
  for (uint64_t more = 1ULL << (width - 1); value >= more; value >>= width - 1)
    fixed((value & (more - 1)) | more, width);
  fixed(value, width);
}

BitWriter::BitWriter(uint32_t magic) : bytes_(4096), cursor_{bytes_.data()}, blocks_{{2, 0}} {
  cursor_.fixed(magic, 32);
}

void BitWriter::alignToWord() { cursor_.fixed(0, -(size() * 8 + cursor_.pendingCount) % 32); }

/// Also makes room for the entry. A field takes at most 16 bytes, and so do the code, the length and the last store.
inline void BitWriter::beginEntry(unsigned id, size_t fieldCount) {
  if (size_t used = size(), needed = used + 16 * (fieldCount + 3); needed > bytes_.size()) {
    bytes_.resize(std::max(needed, 2 * bytes_.size()));
    cursor_.next = bytes_.data() + used;
  }
  cursor_.fixed(id, blocks_.back().codeWidth);
}

void BitWriter::enterBlock(unsigned id, unsigned codeWidth) {
  beginEntry(ENTER_SUBBLOCK, 0);
  cursor_.vbr(id, BlockIDWidth);
  cursor_.vbr(codeWidth, CodeLenWidth);
  alignToWord();
  cursor_.fixed(0, BlockSizeWidth);
  blocks_.push_back({codeWidth, size()});
}

void BitWriter::exitBlock() {
  beginEntry(END_BLOCK, 0);
  alignToWord();
  size_t start = blocks_.back().start;
  write32le(&bytes_[start - 4], (size() - start) / 4);
  blocks_.pop_back();
}

unsigned BitWriter::abbreviate(unsigned code, llvm::ArrayRef<Field> fields) {
  beginEntry(DEFINE_ABBREV, fields.size());
  cursor_.vbr(fields.size() + 1, 5);
  auto define = [&](Field field) {
    bool isLiteral = field.kind == Field::Literal;
    cursor_.fixed(field.kind << 1 | unsigned(isLiteral), isLiteral ? 1 : 4);
    if (field.kind != Field::Array)
      cursor_.vbr(field.number, isLiteral ? 8 : 5);
  };
  define({Field::Literal, code});
  for (Field field : fields)
    define(field);
  blocks_.back().abbreviations.emplace_back(fields);
  return FIRST_APPLICATION_ABBREV + blocks_.back().abbreviations.size() - 1;
}

void BitWriter::record(unsigned code, llvm::ArrayRef<uint64_t> fields, unsigned abbreviation) {
  beginEntry(abbreviation ? abbreviation : unsigned(UNABBREV_RECORD), fields.size());
  Cursor cursor = cursor_;
  // A record without an abbreviation is its code, and an array of 6-bit groups.
  Field element = {Field::VBR, 6};
  bool hasArray = abbreviation == 0;
  if (hasArray) {
    cursor.vbr(code, 6);
  } else {
    for (const Field &field : blocks_.back().abbreviations[abbreviation - FIRST_APPLICATION_ABBREV]) {
      if (hasArray)
        element = field;
      else if (field.kind == Field::Array)
        hasArray = true;
      else if (uint64_t value = fields.consume_front(); field.kind != Field::Literal)
        field.kind == Field::Fixed ? cursor.fixed(value, field.number) : cursor.vbr(value, field.number);
    }
  }
  if (hasArray)
    cursor.vbr(fields.size(), 6);
  for (uint64_t value : fields)
    element.kind == Field::Fixed ? cursor.fixed(value, element.number) : cursor.vbr(value, element.number);
  cursor_ = cursor;
}

std::vector<uint8_t> BitWriter::finish() {
  bytes_.resize(size());
  return std::move(bytes_);
}

} // namespace dxkiln::dxil
