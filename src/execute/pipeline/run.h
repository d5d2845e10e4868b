// Runs a pipeline's shaders on its buffers.
#pragma once

#include "dxil/program.h"
#include "execute/machine/machine.h"
#include "execute/pipeline/description.h"

namespace dxkiln::execute {

/// `programs` has one for each of the pipeline's shaders, or one library for them all. The buffers end the same
/// whatever the number of `cores`, where zero means all.
llvm::Error runPipeline(Pipeline &pipeline, llvm::ArrayRef<dxil::Program> programs, const Settings &settings = {},
                        unsigned cores = 0);

} // namespace dxkiln::execute
