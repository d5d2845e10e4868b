// `-link`: reads libraries, and makes them one input for the back end.
#pragma once

#include "driver/options.h"
#include "dxil/parts/debug_parts.h"
#include "support/source_files.h"

namespace dxkiln::driver {

/// With `-Zi`, `sources` gets those that the libraries hold.
llvm::Expected<ir::Shader> linkLibraries(const Options &options, SourceFiles &files, llvm::LLVMContext &context,
                                         std::vector<dxil::Sources::Pair> &sources);

} // namespace dxkiln::driver
