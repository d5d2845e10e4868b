// Reads LLVM's bitstream.
#include "dxil/bitcode/bit_reader.h"

#include <llvm/Bitstream/BitCodes.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {

using namespace llvm::bitc;

constexpr unsigned MaxWidth = 32;

/// At least 57 bits.
inline uint64_t BitReader::Cursor::peek() const {
  uint64_t word = 0;
  if (position + 64 <= end) [[likely]]
    word = llvm::support::endian::read64le(bytes + position / 8);
  else
    for (uint64_t byte = end / 8; byte > position / 8; --byte)
      word = word << 8 | bytes[byte - 1];
  return word >> position % 8;
}

inline uint64_t BitReader::Cursor::fixed(unsigned width) {
  const uint64_t value = peek() & ((1ULL << width) - 1);
  position += width;
  return value;
}

inline uint64_t BitReader::Cursor::vbr(unsigned width) {
  const uint64_t more = 1ULL << (width - 1);
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += width - 1) {
    const uint64_t group = fixed(width);
    value |= (group & (more - 1)) << shift;
    if (!(group & more))
      return value;
  }
  // Nothing can be read after a number that has no end.
  position = end + 1;
  return 0;
}

inline uint64_t BitReader::Cursor::scalar(Field field) {
  switch (field.kind) {
  case Field::Fixed: return fixed(field.number);
  case Field::VBR: return vbr(field.number);
  case Field::Char6: return llvm::BitCodeAbbrevOp::DecodeChar6(fixed(6));
  default: return field.number;
  }
}

BitReader::BitReader(llvm::ArrayRef<uint8_t> bytes) : cursor_{bytes.data(), 0, bytes.size() * 8ULL}, blocks_{{2}} {}

bool BitReader::require(bool condition, const char *cause) {
  if (!condition && !fault())
    fault_ = cause;
  return !fault();
}

BitReader::Entry BitReader::advance() {
  while (!fault()) {
    const uint64_t id = cursor_.fixed(blocks_.back().codeWidth);
    if (id == DEFINE_ABBREV) {
      blocks_.back().own.push_back(readAbbreviation());
      continue;
    }
    Entry::Kind kind = Entry::Record;
    uint64_t number = 0;
    fields_.clear();
    if (id == END_BLOCK) {
      kind = Entry::End;
      cursor_.alignToWord();
      if (require(blocks_.size() > 1, "a block ends that has not begun"))
        blocks_.pop_back();
    } else if (id == ENTER_SUBBLOCK) {
      kind = Entry::Block;
      number = cursor_.vbr(BlockIDWidth);
    } else if (id == UNABBREV_RECORD) {
      number = cursor_.vbr(6);
      readArray({Field::VBR, 6});
    } else {
      number = readAbbreviatedRecord(id);
    }
    if (require(llvm::isUInt<32>(number), "a number is out of range"))
      return {kind, unsigned(number)};
  }
  return {Entry::Fault};
}

void BitReader::enterBlock(unsigned id) {
  const uint64_t codeWidth = cursor_.vbr(CodeLenWidth);
  cursor_.alignToWord();
  cursor_.fixed(BlockSizeWidth);
  if (!require(codeWidth >= 1 && codeWidth <= MaxWidth, "a block's codes are not 1 to 32 bits wide"))
    return;
  blocks_.push_back({unsigned(codeWidth)});
  if (const auto shared = sharedAbbreviations_.find(id); shared != sharedAbbreviations_.end())
    blocks_.back().shared = shared->second;
}

void BitReader::skipBlock() {
  cursor_.vbr(CodeLenWidth);
  cursor_.alignToWord();
  const uint64_t words = cursor_.fixed(BlockSizeWidth);
  cursor_.position += words * 32;
}

void BitReader::readBlockInfo() {
  // LLVM 3.7 ignores a second one, and later versions ignore the first.
  if (require(!std::exchange(hasBlockInfo_, true), "there are two blocks of abbreviations"))
    enterBlock(BLOCKINFO_BLOCK_ID);
  std::vector<Abbreviation> *target = nullptr;
  while (!fault()) {
    if (Cursor ahead = cursor_; ahead.fixed(blocks_.back().codeWidth) == DEFINE_ABBREV) {
      cursor_ = ahead;
      if (require(target, "an abbreviation is for no block"))
        target->push_back(readAbbreviation());
      continue;
    }
    const Entry entry = advance();
    if (entry.kind == Entry::End)
      return;
    if (entry.kind == Entry::Block)
      skipBlock();
    else if (entry.number == BLOCKINFO_CODE_SETBID && require(!fields_.empty(), "a record is too short"))
      target = &sharedAbbreviations_[fields_[0]];
  }
}

BitReader::Abbreviation BitReader::readAbbreviation() {
  Abbreviation fields;
  for (uint64_t count = cursor_.vbr(5); count > 0 && !fault(); --count) {
    if (cursor_.fixed(1)) {
      fields.push_back({Field::Literal, cursor_.vbr(8)});
      continue;
    }
    Field field = {Field::Kind(cursor_.fixed(3))};
    const bool hasWidth = field.kind == Field::Fixed || field.kind == Field::VBR;
    field.number = hasWidth ? cursor_.vbr(5) : 0;
    require(field.kind != Field::Literal && field.kind <= Field::Blob && field.number <= MaxWidth &&
                (field.kind != Field::Array || count == 2) && (field.kind != Field::Blob || count == 1),
            "an abbreviation is malformed");
    fields.push_back(hasWidth && field.number == 0 ? Field{Field::Literal} : field);
  }
  auto isScalar = [](Field field) { return field.kind != Field::Array && field.kind != Field::Blob; };
  // The first field is the code. An array's elements take some bits, so the input's size bounds their number.
  require(!fields.empty() && isScalar(fields.front()) &&
              (fields.size() < 2 || fields.end()[-2].kind != Field::Array ||
               (isScalar(fields.back()) && fields.back().kind != Field::Literal)),
          "an abbreviation is malformed");
  return fields;
}

inline void BitReader::readArray(Field element) {
  Cursor cursor = cursor_;
  const uint64_t count = cursor.vbr(6), start = fields_.size();
  if (count > cursor.bitsLeft()) {
    cursor_.position = cursor.end + 1;
    return;
  }
  fields_.resize_for_overwrite(start + count);
  for (uint64_t &field : llvm::MutableArrayRef(fields_).drop_front(start))
    field = cursor.scalar(element);
  cursor_ = cursor;
}

void BitReader::readBlob() {
  uint64_t count = cursor_.vbr(6);
  cursor_.alignToWord();
  for (; count > 0 && !fault(); --count)
    fields_.push_back(cursor_.fixed(8));
  cursor_.alignToWord();
}

uint64_t BitReader::readAbbreviatedRecord(uint64_t id) {
  const Block &block = blocks_.back();
  const uint64_t index = id - FIRST_APPLICATION_ABBREV;
  if (!require(index < block.shared.size() + block.own.size(), "an abbreviation is not defined"))
    return 0;
  const Abbreviation &abbreviation =
      index < block.shared.size() ? block.shared[index] : block.own[index - block.shared.size()];
  const uint64_t code = cursor_.scalar(abbreviation.front());
  for (const Field field : llvm::drop_begin(abbreviation)) {
    if (field.kind == Field::Array || field.kind == Field::Blob) {
      field.kind == Field::Array ? readArray(abbreviation.back()) : readBlob();
      break;
    }
    fields_.push_back(cursor_.scalar(field));
  }
  return code;
}

} // namespace dxkiln::dxil
