// What an instruction does besides giving its value, and so how freely a pass may treat it.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

enum class Effect : uint8_t {
  /// It may run where it did not before.
  None,
  /// It gives the same value every time, but reads a resource or other lanes: it must not run on a new path.
  Stable,
  /// It reads state that may change. It may still be deleted.
  Reads,
  Writes
};

Effect effectOf(const Compilation &compilation, const llvm::Instruction &instruction);

/// Whether it is an operation with any of these `dxil::trait` bits.
bool hasTrait(const llvm::Instruction &instruction, unsigned traits);

} // namespace dxkiln::passes
