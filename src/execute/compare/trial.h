// One run of one entry point, of any stage, in a made-up world.
#pragma once

#include "execute/compare/outputs.h"
#include "execute/machine/machine.h"

namespace dxkiln::execute {

struct Trial {
  Outputs outputs;
  /// Why the run did not reach its end. Empty if it did.
  std::string failure;
  bool ranOutOfSteps = false;
  llvm::BitVector reachedBlocks;
};

/// The step limit in `settings` is for each thread.
Trial runTrial(const Code &code, const dxil::EntryPoint &entry, World &world, Settings settings);

} // namespace dxkiln::execute
