// The limit on how deeply loops nest. Analyses of loops and of control dependence cost a function's size times its
// depth.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

/// Refuses a function that is past the limit, and returns false then.
bool checkLoopDepth(Compilation &compilation, llvm::Function &function);

} // namespace dxkiln::passes
