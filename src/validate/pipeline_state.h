// Compares PSV0 parts, in which each compiler may arrange the tables of strings and semantic indices in its own way.
#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace dxkiln::validate {

/// False also if `actual` is malformed, or has something in its tables that nothing refers to.
bool samePipelineState(llvm::ArrayRef<uint8_t> actual, llvm::ArrayRef<uint8_t> expected);

} // namespace dxkiln::validate
