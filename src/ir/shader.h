// What every front end hands to the back end.
#pragma once

#include "dxil/interface.h"

#include <llvm/IR/Module.h>

namespace dxkiln::ir {

/// Entry points of the classic stages are `void()` functions that use `loadInput`, `storeOutput` and their like.
struct Shader {
  std::unique_ptr<llvm::Module> module;
  dxil::Interface interface;
  /// False promises the canonical form that docs/back-end.md describes, and skips the general lowerings.
  bool needsLegalization = false;
  /// Without native 16-bit types, whether i16 means minimum precision, as in DXIL, or wraps at 16 bits, as in LLVM.
  bool minimumPrecisionIntegers = true;
};

} // namespace dxkiln::ir
