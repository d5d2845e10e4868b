// Checks the offsets of the members of a constant buffer.
#include "validate/cbuffer_layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

namespace dxkiln::validate {
namespace {

using namespace dxil;
using Shape = DataType::Shape;

constexpr uint64_t RowSize = 16;

/// Each item but the last is padded to whole rows.
uint64_t sizeOfItems(uint64_t count, uint64_t size) {
  return count ? std::min<uint64_t>((count - 1) * llvm::alignTo(size, RowSize) + size, ~0U) : 0;
}

uint64_t sizeOf(const DataType &type, bool native16BitTypes) {
  uint64_t component = std::max(bitWidth(type.component), native16BitTypes ? 16U : 32U) / 8;
  switch (type.shape) {
  case Shape::Struct: return type.cbufferSize;
  case Shape::Array: return sizeOfItems(type.count, sizeOf(*type.element, native16BitTypes));
  case Shape::Matrix:
    return type.rowMajor ? sizeOfItems(type.rows, type.columns * component)
                         : sizeOfItems(type.columns, type.rows * component);
  default: return type.component == ComponentType::Invalid ? 0 : component * type.rows * type.columns;
  }
}

} // namespace

const Field *findMisplacedMember(const Resource &resource, bool native16BitTypes) {
  if (resource.properties.resourceClass != ResourceClass::CBuffer || !resource.contents)
    return nullptr;
  llvm::SmallVector<const DataType *> pending = {resource.contents.get()};
  llvm::SmallPtrSet<const DataType *, 8> seen;
  while (!pending.empty()) {
    const DataType &type = *pending.pop_back_val();
    if (type.cbufferSize == 0 || !seen.insert(&type).second)
      continue;
    auto fields = llvm::to_vector(llvm::make_pointer_range(type.fields));
    llvm::sort(fields, [](const Field *left, const Field *right) {
      return std::pair(left->cbufferOffset, left) < std::pair(right->cbufferOffset, right);
    });
    uint64_t taken = 0;
    for (const Field *field : fields) {
      const DataType *inner = field->type.get();
      while (inner->shape == Shape::Array)
        inner = inner->element.get();
      uint64_t start = field->cbufferOffset, end = start + sizeOf(*field->type, native16BitTypes);
      if (end != start &&
          (end > type.cbufferSize || start < taken || (inner != field->type.get() && start % RowSize != 0)))
        return field;
      // Another member may lie in a gap within a struct.
      if (inner->shape == Shape::Struct)
        pending.push_back(inner);
      else
        taken = std::max(taken, end);
    }
  }
  return nullptr;
}

} // namespace dxkiln::validate
