// Writes a shader's interface as a module's named metadata. `readInterface` in program.h is the way back.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

namespace dxkiln::dxil::metadata {

/// Every function and resource symbol that the interface names must be in the module.
/// With `reflection`, resources get their names and annotated types.
void writeInterface(Module &module, const Interface &interface, bool reflection);

/// The module of the STAT part: the interface with reflection, instruction counts, and declarations only.
Module reflectionModule(const Module &module, const Interface &interface);

/// Counts the instructions of `code` by kind, and writes the counts to `target`.
void writeCounters(Module &target, const Module &code);

/// The source's name within a symbol, which may be mangled.
llvm::StringRef unmangledName(llvm::StringRef symbol);

} // namespace dxkiln::dxil::metadata
