// The operations on integers wider than 64 bits that do not split word by word, written in terms of those that do.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

/// Division, shifts by a variable and conversions with floats. Null for any other instruction.
llvm::Value *expandWideOperation(Compilation &compilation, llvm::Instruction &instruction);

} // namespace dxkiln::passes
