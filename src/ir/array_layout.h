// Where the elements of a flat array lie in the source's variable. LLVM has no way to say this, so the expression of a
// `#dbg_declare` holds the numbers as a list of constants.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

namespace dxkiln::ir {

struct ArrayLayout {
  struct Dimension {
    uint64_t strideBits;
    uint64_t count;
  };
  uint64_t firstBit = 0;
  uint64_t elementBits = 0;
  /// The outermost first.
  llvm::SmallVector<Dimension, 4> dimensions;

  uint64_t bitOf(uint64_t element) const;
  llvm::DIExpression *encode(llvm::LLVMContext &context) const;
  static ArrayLayout decode(const llvm::DIExpression &expression);
};

/// The expression for some bits of a variable. LLVM wants an empty one where they are all of it.
llvm::DIExpression *pieceOf(const llvm::DILocalVariable &variable, uint64_t firstBit, uint64_t bits);

} // namespace dxkiln::ir
