// LLVM's verifier, less its rule that a `target("dx.*")` handle may not pass through phis, selects and calls.
#pragma once

#include <llvm/IR/Module.h>

namespace dxkiln::passes {

/// What is wrong, in the verifier's words. Empty if nothing is. Broken debug information is no fault, but may be
/// dropped.
std::string findFaults(llvm::Module &module);
std::string findFaults(const llvm::Function &function);

} // namespace dxkiln::passes
