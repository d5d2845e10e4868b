// The text that `dxkiln dis` and `-Fc` give.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace dxkiln::dxil {

/// `bytes` are a container, or bare LLVM 3.7 bitcode.
llvm::Expected<std::string> disassemble(llvm::ArrayRef<uint8_t> bytes);

} // namespace dxkiln::dxil
