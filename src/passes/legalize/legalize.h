// The passes that take any LLVM IR to the canonical form. Each is written for a whole class of input: it rewrites all
// of that class, or refuses with a reason.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

/// Neither an intrinsic, an operation nor a marker.
bool isUserFunction(const llvm::Function &function);

/// Drops hints, `freeze` and flags that can make poison, and puts linkage, variables and constructors in one form.
void prepareInput(Compilation &compilation);

/// Inlines every call, and removes the functions that are neither entry points nor exported.
void inlineCalls(Compilation &compilation);
/// The same, but leaves alone the functions that neither call nor are called.
void inlineHelpers(Compilation &compilation);

/// Gives the functions that remain signatures that DXIL has: no aggregates or odd integers, and typed pointers.
void legalizeSignatures(Compilation &compilation);

/// `memcpy`, `memmove` and `memset` become loads and stores, and atomics that a GPU lacks become loops.
bool expandMemoryIntrinsics(Compilation &compilation, llvm::Function &function);

/// Replaces values that are structs or arrays by their members.
bool splitAggregates(Compilation &compilation, llvm::Function &function);
/// The same for vectors too.
bool scalarize(Compilation &compilation, llvm::Function &function);

/// Refuses a `target("dx.*")` type that describes no resource.
void checkHandleTypes(Compilation &compilation);

/// Accesses through pointers into resources become operations on handles.
bool lowerResourcePointers(Compilation &compilation, llvm::Function &function);

/// Makes all handles those of the dialect, adds their resources to the interface, and lowers `llvm.dx.resource.*`.
void importResources(Compilation &compilation);

/// Lowers `llvm.dx.load.input` and `llvm.dx.store.output`.
bool lowerSignatureAccess(Compilation &compilation, llvm::Function &function);

/// Every other intrinsic becomes operations and plain instructions.
bool expandIntrinsics(Compilation &compilation, llvm::Function &function);

/// Gives each variable one flat array type, and replaces pointers by integers. Values must be scalars.
void legalizeMemory(Compilation &compilation);

/// Widens or splits the integers that DXIL lacks. Values must be scalars, and memory legal.
bool legalizeIntegers(Compilation &compilation, llvm::Function &function);

/// Gives each loop a single entry.
bool makeReducible(Compilation &compilation, llvm::Function &function);

} // namespace dxkiln::passes
