// Sizes and offsets of source-level types in buffers.
#include "dxil/analysis/buffer_layout.h"

#include <llvm/Support/MathExtras.h>

namespace dxkiln::dxil {

using Shape = DataType::Shape;

BufferLayout::Extent BufferLayout::extentOf(const DataType &type) {
  if (type.shape == Shape::Array)
    return repeat(extentOf(*type.element), type.count);
  if (type.shape == Shape::Struct) {
    if (!structs_.contains(&type)) {
      Extent extent = measureStruct(type);
      structs_[&type] = extent;
    }
    return structs_[&type];
  }
  uint64_t scalar = std::max(bitWidth(type.component) / 8, native16BitTypes_ ? 2U : 4U);
  if (type.shape != Shape::Matrix)
    return {scalar * type.rows * type.columns, scalar};
  return repeat({scalar * (type.rowMajor ? type.columns : type.rows), scalar},
                type.rowMajor ? type.rows : type.columns);
}

uint64_t BufferLayout::place(const Field &field, uint64_t &end) {
  Extent extent = extentOf(*field.type);
  uint64_t offset = isConstantBuffer_ ? field.cbufferOffset : llvm::alignTo(end, extent.alignment);
  end = offset + extent.size;
  return offset;
}

/// A constant buffer starts each element in a new register, and does not pad the last.
BufferLayout::Extent BufferLayout::repeat(Extent element, unsigned count) const {
  uint64_t stride = isConstantBuffer_ ? llvm::alignTo(element.size, RegisterSize) : element.size;
  return {count ? stride * (count - 1) + element.size : 0, element.alignment, stride};
}

BufferLayout::Extent BufferLayout::measureStruct(const DataType &type) {
  if (isConstantBuffer_)
    return {type.cbufferSize};
  Extent extent;
  for (const Field &field : type.fields) {
    place(field, extent.size);
    extent.alignment = std::max(extent.alignment, extentOf(*field.type).alignment);
  }
  extent.size = llvm::alignTo(extent.size, extent.alignment);
  return extent;
}

} // namespace dxkiln::dxil
