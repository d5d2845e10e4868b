// LLVM's rules for the operands of instructions. The reader applies them to input, and the validator to our own code.
#pragma once

#include "dxil/module.h"

namespace dxkiln::dxil {

/// Whether the number and types of the operands suit the instruction and its type. `returned` is the result type of
/// the function that holds it.
bool isWellTyped(const Module &module, const Instruction &instruction, TypeId returned);

/// Whether an instruction or a variable can have this type.
bool isDataType(const Type &type);

/// What a `cmpxchg` has when it fails: the strongest ordering that its ordering on success allows.
Ordering failureOrdering(Ordering success);

} // namespace dxkiln::dxil
