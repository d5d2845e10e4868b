// The tables that head a disassembly, laid out as DXC's users know them.
#pragma once

#include "dxil/interface.h"

#include <llvm/Support/raw_ostream.h>

namespace dxkiln::dxil {

// These print plain lines, with names as the container has them. The caller makes comments of them.

void printEntryPoint(llvm::raw_ostream &out, const EntryPoint &entry, const Interface &interface);
void printDependencies(llvm::raw_ostream &out, const EntryPoint &entry, const Interface &interface);
void printBufferDefinitions(llvm::raw_ostream &out, const Interface &interface);
void printBindings(llvm::raw_ostream &out, const Interface &interface);

} // namespace dxkiln::dxil
