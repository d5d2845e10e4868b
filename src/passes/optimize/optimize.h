// The optimisations. Each takes any valid IR without unreachable blocks, leaves it so, and says whether it changed it.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

/// Turns variables that are only accessed at constant offsets into SSA values.
bool promoteVariables(Compilation &compilation, llvm::Function &function);

/// Makes constants of globals that nothing writes and of arrays filled with constants, and drops stores that nothing
/// reads.
bool simplifyVariables(Compilation &compilation, llvm::Function &function);

struct Accesses;
/// The part of that which reads a constant buffer in place of its copy. Leaves dead stores.
bool forwardUniformCopy(Compilation &compilation, llvm::AllocaInst &variable, const Accesses &accesses);

/// Folds instructions and branches, and reuses values that are already computed or loaded.
/// Returns only whether a phi or branch changed, since one walk finds all else.
bool simplifyInstructions(Compilation &compilation, llvm::Function &function, bool countsUses);

/// Regroups float sums and products around the operands that they have in common. Leaves dead code.
bool shareOperands(Compilation &compilation, llvm::Function &function);

/// Merges and bypasses blocks, and turns short branches into selects.
bool simplifyBranches(Compilation &compilation, llvm::Function &function);

/// Removes the instructions, branches and loops on which no effect depends.
bool removeDeadCode(Compilation &compilation, llvm::Function &function);

/// Repeats the passes above until little is left to gain.
bool cleanUp(Compilation &compilation, llvm::Function &function);

/// The part of that which legalisation relies on: it promotes variables, folds, and removes dead code.
bool tidy(Compilation &compilation, llvm::Function &function);

/// Unrolls the loops that must go for texture offsets to be constants.
bool unrollLoops(Compilation &compilation, llvm::Function &function);

} // namespace dxkiln::passes
