// An array's layout to and from a `DIExpression`.
#include "ir/array_layout.h"

#include <llvm/BinaryFormat/Dwarf.h>

namespace dxkiln::ir {

uint64_t ArrayLayout::bitOf(uint64_t element) const {
  uint64_t bit = firstBit;
  for (auto [strideBits, count] : llvm::reverse(dimensions)) {
    bit += element % count * strideBits;
    element /= count;
  }
  return bit;
}

llvm::DIExpression *ArrayLayout::encode(llvm::LLVMContext &context) const {
  using llvm::dwarf::DW_OP_constu;
  llvm::SmallVector<uint64_t, 16> elements = {DW_OP_constu, firstBit, DW_OP_constu, elementBits};
  for (auto [strideBits, count] : dimensions)
    elements.append({DW_OP_constu, strideBits, DW_OP_constu, count});
  return llvm::DIExpression::get(context, elements);
}

ArrayLayout ArrayLayout::decode(const llvm::DIExpression &expression) {
  const llvm::ArrayRef<uint64_t> elements = expression.getElements();
  ArrayLayout layout = {elements[1], elements[3]};
  for (size_t at = 4; at < elements.size(); at += 4)
    layout.dimensions.push_back({elements[at + 1], elements[at + 3]});
  return layout;
}

llvm::DIExpression *pieceOf(const llvm::DILocalVariable &variable, uint64_t firstBit, uint64_t bits) {
  if (bits >= variable.getSizeInBits())
    return llvm::DIExpression::get(variable.getContext(), {});
  return llvm::DIExpression::get(variable.getContext(), {llvm::dwarf::DW_OP_LLVM_fragment, firstBit, bits});
}

} // namespace dxkiln::ir
