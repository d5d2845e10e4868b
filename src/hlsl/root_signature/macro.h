// The `rootsig_1_x` profiles, which compile one macro of a source and nothing else.
#pragma once

#include "hlsl/front_end.h"

namespace dxkiln::hlsl {

/// The RTS0 part for the macro `Options::entryPoint`. Prints errors to `diagnostics`, and returns nothing after one.
std::optional<std::vector<uint8_t>> compileRootSignatureMacro(Options options,
                                                              llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                              llvm::raw_ostream &diagnostics);

/// The string that a macro expands to at the end of the source. Nothing if there was an error.
std::optional<std::string> readStringMacro(Options options, llvm::StringRef name,
                                           llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                           llvm::raw_ostream &diagnostics);

} // namespace dxkiln::hlsl
