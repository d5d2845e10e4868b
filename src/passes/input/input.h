// The steps of `readShader`.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

/// Parses and verifies text or bitcode. Text without debug information can get its own lines as locations.
llvm::Expected<std::unique_ptr<llvm::Module>> parseModule(llvm::MemoryBufferRef input, llvm::LLVMContext &context,
                                                          bool tracksLocations = false);

/// The same for bitcode, with an error where LLVM's reader crashes. `context` must be unused.
llvm::Expected<std::unique_ptr<llvm::Module>> parseBitcodeSafely(llvm::MemoryBufferRef input,
                                                                 llvm::LLVMContext &context);
/// That again, for bitcode that our own reader has not been through.
llvm::Expected<std::unique_ptr<llvm::Module>> parseUncheckedBitcode(llvm::MemoryBufferRef input,
                                                                    llvm::LLVMContext &context);

bool isBitcodeFile(llvm::MemoryBufferRef input);

/// Removes all debug information if its source locations cannot be followed safely.
void dropUnsoundDebugInfo(llvm::Module &module);

/// The interface that a module's DXIL metadata describes.
llvm::Expected<dxil::Interface> readDxilMetadata(Compilation &compilation);

/// Gives the pointer parameters of `module` the types that they have in `typed`, which is the same code.
void restorePointeeTypes(const dxil::Module &typed, llvm::Module &module);

/// Turns the linker's `dxil::LineMetadata` into debug locations.
void restoreLines(llvm::Module &module);

/// A stage by its name in a triple or in `hlsl.shader`.
std::optional<dxil::Stage> stageNamed(llvm::StringRef name);

/// Adds an entry point for each function with the attribute `hlsl.shader`.
void readEntryAttributes(Compilation &compilation, const ReadOptions &options);

/// Gives entry points the root signatures that Clang puts in `dx.rootsignatures`.
void readRootSignatures(Compilation &compilation);

/// Refuses a `dx.op.*` call that does not fit the table of operations.
void checkOperations(Compilation &compilation);

} // namespace dxkiln::passes
