// `-ftime-report` and `-ftime-trace`: where a compile's time goes.
#pragma once

#include "driver/compile.h"

namespace dxkiln::driver {

/// Runs `work` under LLVM's time profiler if the options ask for that, and adds the report or the trace to `result`.
void runTimed(const Options &options, Result &result, llvm::function_ref<void()> work);

} // namespace dxkiln::driver
