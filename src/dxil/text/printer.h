// Prints a module as LLVM 3.7 assembly.
#pragma once

#include "dxil/module.h"

#include <llvm/Support/raw_ostream.h>

namespace dxkiln::dxil {

void printModule(llvm::raw_ostream &out, const Module &module);

/// For messages. Each is a single line, without its end.
std::string typeText(const Module &module, TypeId type);
std::string instructionText(const Module &module, InstructionId instruction);

} // namespace dxkiln::dxil
