// The `Results` of a pipeline: each compares two buffers by a rule.
#pragma once

#include "execute/pipeline/description.h"

namespace dxkiln::execute {

/// One error for each check that fails, with its first wrong number.
llvm::Error checkResults(const Pipeline &pipeline);

} // namespace dxkiln::execute
