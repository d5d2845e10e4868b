// Keeps the debug information of an array whose elements move from memory to SSA values.
#pragma once

#include <llvm/IR/Instruction.h>

namespace dxkiln::passes {

/// The variables that a `#dbg_declare` puts in `array`. It costs next to nothing where there are none.
llvm::SmallVector<llvm::DbgVariableRecord *, 0> declarationsOf(llvm::Value &array);

/// Notes that the element at that position has `value` from `place` on.
void describeElement(llvm::ArrayRef<llvm::DbgVariableRecord *> declarations, uint64_t element, llvm::Value *value,
                     llvm::Instruction &place);

} // namespace dxkiln::passes
