// Which inputs, and whether the view's ID, can change each output. Drivers use this to share work between views.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

namespace dxkiln::dxil {

/// One of an entry's tables. Components are counted four to a register.
struct DependencyTable {
  SignatureKind from = SignatureKind::Input;
  SignatureKind to = SignatureKind::Output;
  unsigned stream = 0;
  unsigned inputCount = 0;
  unsigned outputCount = 0;
  /// A bit for each output. Empty unless the shader reads the view's ID.
  std::vector<uint32_t> viewIdMask;
  /// Such a mask for each input.
  std::vector<uint32_t> inputMasks;

  unsigned maskWords() const { return (outputCount + 31) / 32; }
  bool reaches(unsigned input, unsigned output) const {
    return inputMasks[input * maskWords() + output / 32] >> output % 32 & 1;
  }
  bool viewIdReaches(unsigned output) const {
    return !viewIdMask.empty() && (viewIdMask[output / 32] >> output % 32 & 1);
  }
};

/// The value of `EntryPoint::dependencies`. The signatures must be packed.
std::vector<uint32_t> findDependencies(const Module &module, const EntryPoint &entry, bool usesViewId);

/// The tables in `EntryPoint::dependencies`, in the shape that the signatures call for. What is missing is zero.
std::vector<DependencyTable> dependencyTables(const EntryPoint &entry, bool usesViewId);

} // namespace dxkiln::dxil
