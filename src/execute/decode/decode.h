// Turns a module into the form that a machine runs.
#pragma once

#include "dxil/program.h"
#include "execute/machine/code.h"

namespace dxkiln::execute {

/// Decodes every entry point and what it calls. `program` must outlive the result.
llvm::Expected<std::unique_ptr<Code>> decode(const dxil::Program &program, const Variation &variation = {});

} // namespace dxkiln::execute
