// The debug parts of a container, and its PDB.
#pragma once

#include "driver/compile.h"
#include "dxil/parts/debug_parts.h"

namespace dxkiln::driver {

/// Adds ILDN, and ILDB or the PDB where the options put those in the container, which stays unsigned. Fills the PDB
/// and its name in `result`. `module` is needed with `-Zi` only.
void addDebugOutputs(Bytes &container, dxil::Module *module, const dxil::Sources &sources, const Options &options,
                     Result &result);

/// For `-dumpbin -Fd`: a PDB of the debug information that a container holds.
llvm::Error extractPdb(llvm::ArrayRef<uint8_t> container, Result &result);

/// Compiles the sources in a PDB, or in a container with debug information, with the arguments that it records.
llvm::Error recompile(llvm::ArrayRef<uint8_t> input, const Options &options, Result &result);

} // namespace dxkiln::driver
