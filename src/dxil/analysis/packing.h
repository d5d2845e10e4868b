// Gives the elements of an entry point's signatures their registers.
#pragma once

#include "dxil/interface.h"

#include <llvm/Support/Error.h>

namespace dxkiln::dxil {

constexpr unsigned MaxSignatureRegisters = 32;

enum class Packing : uint8_t {
  /// An element's place depends only on those before it, so a stage may declare a prefix of what the last one wrote.
  PrefixStable,
  Optimized
};

/// Also gives system values their usual spelling, and makes those arbitrary that mean nothing where they stand.
/// With `PrefixStable`, a signature that is packed already stays as it is. An input error if an element has no room.
llvm::Error packSignatures(EntryPoint &entry, const Interface &interface, Packing packing);

} // namespace dxkiln::dxil
