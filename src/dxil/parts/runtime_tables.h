// The form of the RDAT part: tables of records, which refer to each other, to strings and to lists by number.
#pragma once

#include "dxil/parts/byte_writer.h"

#include <llvm/ADT/StringMap.h>

#include <array>

namespace dxkiln::dxil {

enum class RuntimeTable : uint8_t {
  Strings = 1,
  Lists,
  Resources,
  Functions,
  Blobs,
  Subobjects,
  NodeIds,
  PortAttributes,
  NodeAttributes,
  Ports,
  Nodes
};

constexpr uint32_t NoRuntimeRecord = ~0U;

/// Stores equal things once. The validator builds the part again and compares bytes, so the order of calls matters.
class RuntimeTableWriter {
public:
  explicit RuntimeTableWriter(bool sharesRecords) : sharesRecords_(sharesRecords) { string(""); }

  uint32_t string(llvm::StringRef text);
  uint32_t list(llvm::ArrayRef<uint32_t> numbers);
  uint32_t blob(llvm::ArrayRef<uint8_t> bytes);
  /// All records of a table have the same number of words.
  uint32_t record(RuntimeTable table, llvm::ArrayRef<uint32_t> words);

  std::vector<uint8_t> finish() const;

private:
  struct Table {
    ByteWriter content;
    llvm::StringMap<uint32_t> offsets;
    /// Zero unless it holds records.
    uint32_t stride = 0;
  };

  uint32_t offsetOf(RuntimeTable table, const ByteWriter &item, bool share);

  bool sharesRecords_;
  std::array<Table, unsigned(RuntimeTable::Nodes) + 1> tables_;
};

/// Safe on any bytes: what is out of range reads as empty, and makes `isSound` false.
class RuntimeTableReader {
public:
  explicit RuntimeTableReader(llvm::ArrayRef<uint8_t> part);

  llvm::StringRef string(uint32_t offset);
  std::vector<uint32_t> list(uint32_t position);
  llvm::ArrayRef<uint8_t> blob(uint32_t offset, uint32_t size) {
    return slice(content(RuntimeTable::Blobs), offset, size);
  }
  uint32_t recordCount(RuntimeTable table) { return content(table).empty() ? 0 : word(content(table), 0); }
  uint32_t field(RuntimeTable table, uint32_t record, unsigned position);

  bool isSound() const { return isSound_; }

private:
  llvm::ArrayRef<uint8_t> content(RuntimeTable table) const { return tables_[unsigned(table)]; }
  llvm::ArrayRef<uint8_t> slice(llvm::ArrayRef<uint8_t> bytes, uint64_t offset, uint64_t size);
  uint32_t word(llvm::ArrayRef<uint8_t> bytes, uint64_t offset);

  std::array<llvm::ArrayRef<uint8_t>, unsigned(RuntimeTable::Nodes) + 1> tables_;
  bool isSound_ = true;
};

} // namespace dxkiln::dxil
