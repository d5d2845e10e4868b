// Sizes and offsets of source-level types in a constant buffer, or else in a structured buffer.
#pragma once

#include "dxil/interface.h"

#include <llvm/ADT/DenseMap.h>

namespace dxkiln::dxil {

class BufferLayout {
public:
  static constexpr uint64_t RegisterSize = 16;

  struct Extent {
    uint64_t size = 0;
    uint64_t alignment = 1;
    /// From one element of an array to the next, or from one row or column of a matrix.
    uint64_t stride = 0;
  };

  BufferLayout(bool isConstantBuffer, bool native16BitTypes)
      : isConstantBuffer_(isConstantBuffer), native16BitTypes_(native16BitTypes) {}

  Extent extentOf(const DataType &type);
  /// The field's offset. `end` is that of the field before, and becomes this one's.
  uint64_t place(const Field &field, uint64_t &end);

private:
  Extent repeat(Extent element, unsigned count) const;
  Extent measureStruct(const DataType &type);

  bool isConstantBuffer_;
  bool native16BitTypes_;
  llvm::DenseMap<const DataType *, Extent> structs_;
};

} // namespace dxkiln::dxil
