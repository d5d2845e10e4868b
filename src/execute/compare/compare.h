// Finds out whether two compiled shaders behave alike, by running both on the same made-up inputs.
#pragma once

#include "dxil/program.h"
#include "execute/machine/machine.h"

namespace dxkiln::execute {

struct CompareOptions {
  /// The step limit is for each thread.
  Settings settings = {.stepLimit = 100'000};
  uint64_t firstSeed = 0;
  /// How many seeds must reach an output. Up to four times as many are tried.
  unsigned seeds = 10;
};

/// From best to worst.
enum class Verdict : uint8_t { Same, Unknown, Different };

/// Prints what it finds. `first` is the reference: what it leaves undefined is not compared.
Verdict compare(const dxil::Program &first, const dxil::Program &second, const CompareOptions &options,
                llvm::raw_ostream &out);

} // namespace dxkiln::execute
