// The manual's page of intrinsics, made from their table.
#pragma once

#include <llvm/Support/raw_ostream.h>

namespace dxkiln::hlsl {

/// Writes Markdown.
void printIntrinsicReference(llvm::raw_ostream &out);

} // namespace dxkiln::hlsl
