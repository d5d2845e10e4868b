// Reads and writes LLVM 3.7 bitcode, the form in which a container holds a module.
#pragma once

#include "dxil/module.h"

#include <llvm/Support/Error.h>

namespace dxkiln::dxil {

/// Safe on any bytes. In the result every id is in range, every operand has the type that its instruction needs, and
/// types and constants nest at most `MaxNesting` deep. That definitions dominate uses, and that an operation's function
/// has the table's signature, is for the validator to check. The result does not point into `bytes`.
/// Without `functionBodies`, every function is read as a declaration.
llvm::Expected<Module> readBitcode(llvm::ArrayRef<uint8_t> bytes, bool functionBodies = true);

constexpr unsigned MaxNesting = 256;

struct WriteOptions {
  /// Without bodies every function is written as an external declaration, as in the STAT part.
  bool functionBodies = true;
  /// The names of arguments, blocks and instructions.
  bool localNames = true;
};

/// Writes every global and function, and just those types, constants and nodes that they or the named metadata reach.
/// So to write a second variant of a module, change its named metadata and call this again.
std::vector<uint8_t> writeBitcode(const Module &module, WriteOptions options = {});

} // namespace dxkiln::dxil
