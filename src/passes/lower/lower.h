// The passes that take the canonical form to what DXIL can express.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

/// Spreads `precise` backwards and `nonUniform` forwards, and removes their markers and needless break conditions.
void resolveMarkers(Compilation &compilation);

/// Gives every operation a handle straight from a marker, where phis, selects or memory stood between them.
bool resolveHandles(Compilation &compilation, llvm::Function &function);

/// Removes accesses that are out of bounds by a constant, and rewrites the operations that the shader model lacks.
bool lowerOperations(Compilation &compilation, llvm::Function &function);

/// A texture offset that is not a constant, although the shader model needs one. Null if there is none.
llvm::Use *findVariableOffset(const Compilation &compilation, llvm::Function &function);

/// Drops unused resources from the interface, finds counters, and chooses the registers that were left open.
void bindResources(Compilation &compilation);

/// Replaces handle markers by DXIL's operations. A library keeps `BoundHandle`, for `emitModule`.
void createHandles(Compilation &compilation);

/// Removes the last things that the validator refuses: `undef` operands, `unreachable`, and loops without an exit.
bool finishFunction(Compilation &compilation, llvm::Function &function);

/// Translates legal IR, giving each pointer a type.
dxil::Module emitModule(Compilation &compilation, bool withDebugInfo = false);

/// The global that DXC's break conditions read.
constexpr llvm::StringLiteral BreakConditionName = "dx.break.cond";

} // namespace dxkiln::passes
