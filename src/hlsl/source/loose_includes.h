// Finds the includes that only Windows would: those with backslashes, or in the wrong letter case.
#pragma once

#include "hlsl/source/diagnostics.h"

#include <clang/Lex/Preprocessor.h>

namespace dxkiln::hlsl {

/// It acts only after the preprocessor's own search has failed, so an exact name wins and costs nothing.
void addLooseIncludes(clang::Preprocessor &preprocessor, llvm::ArrayRef<std::string> includeFolders,
                      Diagnostics &diagnostics);

} // namespace dxkiln::hlsl
