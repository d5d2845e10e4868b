// Which parts of its interface a module's code touches.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

namespace dxkiln::dxil {

/// A load or store of one column of a signature's element.
struct SignatureAccess {
  SignatureKind signature = SignatureKind::Input;
  const SignatureElement *element = nullptr;
  /// Nothing if it is computed at run time.
  std::optional<unsigned> row;
  unsigned column = 0;
  /// None for a load.
  Value stored;
};

/// Nothing for any other instruction, and for an access outside the signature.
std::optional<SignatureAccess> signatureAccess(const Module &module, const EntryPoint &entry,
                                               const Instruction &instruction);

/// The entry's function, its patch constant function, and the defined functions that those call.
std::vector<FunctionId> reachableFunctions(const Module &module, const EntryPoint &entry);

/// The globals and functions that a function's own instructions name, in the module's order.
std::vector<Value> symbolsUsedBy(const Module &module, const Function &function);

/// Whether another library must supply the function.
bool isImported(const Function &function);

/// Sets the usage and dynamic-index masks of the entry's elements.
void markUsedElements(const Module &module, EntryPoint &entry);

/// Sets `Resource::usedMembers`.
void markUsedMembers(const Module &module, Interface &interface);

} // namespace dxkiln::dxil
