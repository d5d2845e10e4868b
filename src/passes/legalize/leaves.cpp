// Walks the members of a type.
#include "passes/legalize/leaves.h"

namespace dxkiln::passes {
using namespace llvm;

namespace {

struct Walk {
  const DataLayout &layout;
  bool splitVectors;
  uint64_t begin, end;
  function_ref<void(Leaf)> visit;

  void repeat(Type *element, uint64_t count, uint64_t stride, uint64_t offset) const {
    uint64_t first = stride && begin > offset ? (begin - offset) / stride : 0;
    for (uint64_t index = first; stride && index < count && offset + index * stride < end; ++index)
      enter(element, offset + index * stride);
  }

  void enter(Type *type, uint64_t offset) const {
    auto *vector = dyn_cast<FixedVectorType>(type);
    if (type->isArrayTy()) {
      Type *element = type->getArrayElementType();
      repeat(element, type->getArrayNumElements(), layout.getTypeAllocSize(element), offset);
    } else if (isAggregate(type)) {
      const StructLayout *members = layout.getStructLayout(cast<StructType>(type));
      for (auto [position, member] : enumerate(type->subtypes()))
        enter(member, offset + members->getElementOffset(position));
    } else if (vector && splitVectors && layout.typeSizeEqualsStoreSize(vector->getElementType())) {
      repeat(vector->getElementType(), vector->getNumElements(), layout.getTypeStoreSize(vector->getElementType()),
             offset);
    } else if (offset >= begin && offset + layout.getTypeStoreSize(type) <= end &&
               !(type->isTargetExtTy() && type->getTargetExtName() == "dx.Padding")) {
      visit({type, offset});
    }
  }
};

} // namespace

bool isAggregate(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  if (!record)
    return type->isArrayTy();
  return !(record->getNumElements() == 1 && record->hasName() && record->getName().starts_with("dx.types."));
}

void forEachLeaf(Type *type, const DataLayout &layout, bool splitVectors, uint64_t begin, uint64_t end,
                 function_ref<void(Leaf)> visit) {
  Walk{layout, splitVectors, begin, end, visit}.enter(type, 0);
}

} // namespace dxkiln::passes
