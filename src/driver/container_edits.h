// The options that add, remove or copy out a container's parts.
#pragma once

#include "driver/compile.h"
#include "support/source_files.h"

namespace dxkiln::driver {

/// Fills the binary outputs of `result` from a container that has just been built, and signs it unless `-Vd` is given.
llvm::Error finishContainer(Bytes bytes, const Options &options, SourceFiles &files, Result &result);

/// The same for a container from elsewhere. The result is signed only if that was.
llvm::Error editContainer(llvm::ArrayRef<uint8_t> bytes, const Options &options, SourceFiles &files, Result &result);

/// The RTS0 part of the container at `path`.
llvm::Expected<llvm::ArrayRef<uint8_t>> readRootSignatureFile(llvm::StringRef path, SourceFiles &files);

} // namespace dxkiln::driver
