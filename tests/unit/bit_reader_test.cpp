// The bitstream reader, on random streams from LLVM's writer.
#include "dxil/bitcode/bit_reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitstream/BitstreamWriter.h>

#include <gtest/gtest.h>
#include <random>

namespace dxkiln::dxil {
namespace {

using Operand = llvm::BitCodeAbbrevOp;
using Entry = BitReader::Entry;
using Fields = std::vector<uint64_t>;
using Entries = std::vector<std::tuple<Entry::Kind, unsigned, Fields>>;

constexpr unsigned BlockId = 8, CodeWidth = 6;

class RandomStream {
public:
  explicit RandomStream(unsigned seed) : random_(seed) {
    llvm::BitstreamWriter writer(bytes);
    writer.EnterBlockInfoBlock();
    for (unsigned count = below(4); count > 0; --count)
      writer.EmitBlockInfoAbbrev(BlockId, shared_.emplace_back(abbreviation()));
    writer.ExitBlock();
    writeBlock(writer, 0);
  }

  llvm::SmallString<0> bytes;
  Entries entries;

private:
  using Abbreviation = std::shared_ptr<llvm::BitCodeAbbrev>;

  unsigned below(unsigned bound) { return random_() % bound; }
  uint64_t number(unsigned bits) { return random_() >> (63 - below(bits)); }

  Operand encoding() {
    const unsigned kind = below(3);
    return kind == 0 ? Operand(Operand::Char6) : Operand(kind == 1 ? Operand::Fixed : Operand::VBR, 2 + below(31));
  }

  uint64_t valueFor(const Operand &operand) {
    if (operand.isLiteral())
      return operand.getLiteralValue();
    if (operand.getEncoding() == Operand::Char6)
      return Operand::DecodeChar6(below(64));
    return number(operand.getEncoding() == Operand::Fixed ? operand.getEncodingData() : 64);
  }

  Abbreviation abbreviation() {
    auto result = std::make_shared<llvm::BitCodeAbbrev>();
    result->Add(below(2) ? Operand(below(1000)) : Operand(Operand::Fixed, 1 + below(16)));
    for (unsigned count = below(5); count > 0; --count)
      result->Add(below(4) ? encoding() : Operand(number(64)));
    const unsigned tail = below(3);
    if (tail != 0)
      result->Add(Operand(tail == 1 ? Operand::Array : Operand::Blob));
    if (tail == 1)
      result->Add(encoding());
    return result;
  }

  /// The code comes first.
  Fields recordFor(const llvm::BitCodeAbbrev &abbreviation) {
    Fields fields;
    for (unsigned position = 0; position < abbreviation.getNumOperandInfos(); ++position) {
      const Operand &operand = abbreviation.getOperandInfo(position);
      const bool isArray = operand.isEncoding() && operand.getEncoding() == Operand::Array;
      if (!isArray && (operand.isLiteral() || operand.getEncoding() != Operand::Blob)) {
        fields.push_back(valueFor(operand));
        continue;
      }
      for (unsigned count = below(70); count > 0; --count)
        fields.push_back(isArray ? valueFor(abbreviation.getOperandInfo(position + 1)) : below(256));
      break;
    }
    return fields;
  }

  static void writeRecord(llvm::BitstreamWriter &writer, unsigned id, const llvm::BitCodeAbbrev &abbreviation,
                          llvm::ArrayRef<uint64_t> record) {
    const unsigned last = abbreviation.getNumOperandInfos() - 1;
    const Operand &tail = abbreviation.getOperandInfo(last);
    if (tail.isLiteral() || tail.getEncoding() != Operand::Blob)
      return writer.EmitRecordWithAbbrev(id, record);
    writer.EmitRecordWithBlob(id, record.take_front(last), std::string(record.begin() + last, record.end()));
  }

  void writeBlock(llvm::BitstreamWriter &writer, unsigned depth) {
    writer.EnterSubblock(BlockId, CodeWidth);
    entries.emplace_back(Entry::Block, BlockId, Fields());
    std::vector<Abbreviation> known = shared_;
    for (unsigned count = below(30); count > 0; --count) {
      const unsigned choice = below(8);
      if (choice == 0 && depth < 3) {
        writeBlock(writer, depth + 1);
      } else if (choice == 1) {
        writer.EmitAbbrev(known.emplace_back(abbreviation()));
      } else if (choice < 5 && !known.empty()) {
        const unsigned index = below(known.size());
        const Fields record = recordFor(*known[index]);
        writeRecord(writer, llvm::bitc::FIRST_APPLICATION_ABBREV + index, *known[index], record);
        entries.emplace_back(Entry::Record, record[0], Fields(record.begin() + 1, record.end()));
      } else {
        Fields fields(below(10));
        std::ranges::generate(fields, [&] { return number(64); });
        writer.EmitRecord(choice, fields);
        entries.emplace_back(Entry::Record, choice, fields);
      }
    }
    writer.ExitBlock();
    entries.emplace_back(Entry::End, 0, Fields());
  }

  std::mt19937_64 random_;
  std::vector<Abbreviation> shared_;
};

/// Up to the end of the first block after the shared abbreviations. Nothing after a fault.
std::optional<Entries> readAll(llvm::StringRef bytes) {
  // A copy of the exact size lets a sanitiser see a read past the end.
  const std::vector<uint8_t> copy(bytes.bytes_begin(), bytes.bytes_end());
  BitReader reader(copy);
  if (reader.advance().kind == Entry::Block)
    reader.readBlockInfo();
  Entries entries;
  for (int depth = 0; entries.empty() || depth > 0;) {
    const Entry entry = reader.advance();
    if (entry.kind == Entry::Fault)
      return std::nullopt;
    entries.emplace_back(entry.kind, entry.number, reader.fields().vec());
    depth += (entry.kind == Entry::Block) - (entry.kind == Entry::End);
    if (entry.kind == Entry::Block)
      reader.enterBlock(entry.number);
  }
  return entries;
}

TEST(BitReader, ReadsWhatLLVMWrites) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const RandomStream stream(seed);
    EXPECT_EQ(readAll(stream.bytes), stream.entries) << "seed " << seed;
  }
}

TEST(BitReader, NoticesEveryTruncation) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const RandomStream stream(seed);
    for (size_t size = 0; size < stream.bytes.size(); size += 1 + size / 16)
      EXPECT_FALSE(readAll(stream.bytes.substr(0, size))) << "seed " << seed << ", size " << size;
  }
}

TEST(BitReader, RefusesAnArrayLongerThanTheInput) {
  llvm::SmallString<0> bytes;
  {
    llvm::BitstreamWriter writer(bytes);
    writer.Emit(llvm::bitc::UNABBREV_RECORD, 2);
    writer.EmitVBR(1, 6);
    writer.EmitVBR64(1ULL << 40, 6);
    writer.FlushToWord();
  }
  BitReader reader(llvm::arrayRefFromStringRef(bytes));
  EXPECT_EQ(reader.advance().kind, Entry::Fault);
  EXPECT_STREQ(reader.fault(), "a block is cut short");
}

} // namespace
} // namespace dxkiln::dxil
