// Where the parts of a value lie in a buffer. Objects take no room.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

constexpr unsigned RegisterBytes = 16;

class BufferLayout {
public:
  /// `Natural` aligns each scalar to its size, as in structured and byte address buffers. `Registers` packs into the
  /// 16-byte registers of constant buffers.
  enum class Rules : uint8_t { Natural, Registers };

  explicit BufferLayout(Rules rules = Rules::Natural, bool rowMajorByDefault = false)
      : rules_(rules), rowMajorByDefault_(rowMajorByDefault) {}

  uint64_t sizeOf(const Type *type);
  /// The size of the largest scalar.
  unsigned alignmentOf(const Type *type);
  /// From one element of an array to the next.
  uint64_t strideOf(const Type *element);
  uint64_t offsetOf(const Field &member) { return layoutOf(*member.owner).offsets[member.index]; }
  /// Of a scalar of a vector or matrix, counted row by row.
  unsigned offsetOfComponent(const Type *type, unsigned component) const;
  /// The first offset from `offset` on at which a value of this type may start.
  uint64_t place(uint64_t offset, const Type *type);

  bool isRowMajor(const Type *matrix) const {
    return matrix->modifiers & (RowMajor | ColumnMajor) ? (matrix->modifiers & RowMajor) != 0 : rowMajorByDefault_;
  }

private:
  struct RecordLayout {
    llvm::SmallVector<uint64_t, 8> offsets;
    uint64_t size = 0;
    unsigned alignment = 1;
  };
  const RecordLayout &layoutOf(const Record &record);

  Rules rules_;
  bool rowMajorByDefault_;
  llvm::DenseMap<const Record *, std::unique_ptr<RecordLayout>> records_;
};

} // namespace dxkiln::hlsl
