// RDAT starts with a version, a count and the offsets of its tables. Each has a type and a size, and one of records
// also their count and stride.

#include "dxil/parts/runtime_tables.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {
namespace {

constexpr uint32_t FormatVersion = 0x10;
constexpr uint32_t HeaderSize = 8;

using enum RuntimeTable;
constexpr RuntimeTable TableOrder[] = {Strings, Resources,      Functions,      Lists, Blobs, Subobjects,
                                       NodeIds, NodeAttributes, PortAttributes, Ports, Nodes};

} // namespace

uint32_t RuntimeTableWriter::offsetOf(RuntimeTable kind, const ByteWriter &item, bool share) {
  Table &table = tables_[unsigned(kind)];
  uint32_t end = table.content.size();
  auto [known, isNew] = table.offsets.try_emplace(llvm::toStringRef(item.bytes), end);
  if (share && !isNew)
    return known->second;
  table.content.append(item.bytes);
  return end;
}

uint32_t RuntimeTableWriter::string(llvm::StringRef text) {
  ByteWriter item;
  item.string(text);
  return offsetOf(Strings, item, /*share=*/true);
}

uint32_t RuntimeTableWriter::list(llvm::ArrayRef<uint32_t> numbers) {
  ByteWriter item;
  item.u32(numbers.size());
  item.words(numbers);
  return offsetOf(Lists, item, /*share=*/true) / sizeof(uint32_t);
}

uint32_t RuntimeTableWriter::blob(llvm::ArrayRef<uint8_t> bytes) { return offsetOf(Blobs, {bytes}, /*share=*/true); }

uint32_t RuntimeTableWriter::record(RuntimeTable table, llvm::ArrayRef<uint32_t> words) {
  ByteWriter item;
  item.words(words);
  tables_[unsigned(table)].stride = item.size();
  return offsetOf(table, item, sharesRecords_) / item.size();
}

std::vector<uint8_t> RuntimeTableWriter::finish() const {
  ByteWriter body;
  std::vector<uint32_t> offsets;
  for (RuntimeTable kind : TableOrder) {
    const Table &table = tables_[unsigned(kind)];
    if (!table.content.size())
      continue;
    offsets.push_back(body.size());
    body.u32(kind, llvm::alignTo(table.content.size(), 4) + (table.stride ? HeaderSize : 0));
    if (table.stride)
      body.u32(table.content.size() / table.stride, table.stride);
    body.append(table.content.bytes);
    body.align();
  }
  ByteWriter out;
  out.u32(FormatVersion, offsets.size());
  for (uint32_t offset : offsets)
    out.u32(HeaderSize + offsets.size() * sizeof(uint32_t) + offset);
  out.append(body.bytes);
  return std::move(out.bytes);
}

RuntimeTableReader::RuntimeTableReader(llvm::ArrayRef<uint8_t> part) {
  uint32_t count = word(part, 4);
  for (uint64_t position = 0; position < count && isSound_; ++position) {
    uint64_t offset = word(part, HeaderSize + position * sizeof(uint32_t));
    if (uint32_t kind = word(part, offset); kind < tables_.size())
      tables_[kind] = slice(part, offset + HeaderSize, word(part, offset + 4));
  }
}

llvm::ArrayRef<uint8_t> RuntimeTableReader::slice(llvm::ArrayRef<uint8_t> bytes, uint64_t offset, uint64_t size) {
  isSound_ &= offset <= bytes.size() && size <= bytes.size() - offset;
  return isSound_ ? bytes.slice(offset, size) : llvm::ArrayRef<uint8_t>();
}

uint32_t RuntimeTableReader::word(llvm::ArrayRef<uint8_t> bytes, uint64_t offset) {
  llvm::ArrayRef<uint8_t> data = slice(bytes, offset, sizeof(uint32_t));
  return data.empty() ? 0 : llvm::support::endian::read32le(data.data());
}

llvm::StringRef RuntimeTableReader::string(uint32_t offset) {
  return llvm::toStringRef(slice(content(Strings), offset, content(Strings).size() - offset)).split('\0').first;
}

std::vector<uint32_t> RuntimeTableReader::list(uint32_t position) {
  std::vector<uint32_t> numbers;
  if (position == NoRuntimeRecord)
    return numbers;
  auto at = [&](uint64_t index) { return word(content(Lists), (position + index) * sizeof(uint32_t)); };
  for (uint32_t count = at(0); numbers.size() < count && isSound_;)
    numbers.push_back(at(numbers.size() + 1));
  return numbers;
}

uint32_t RuntimeTableReader::field(RuntimeTable table, uint32_t record, unsigned position) {
  uint64_t stride = word(content(table), 4);
  return word(slice(content(table), HeaderSize + record * stride, stride), position * sizeof(uint32_t));
}

} // namespace dxkiln::dxil
