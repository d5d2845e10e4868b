// The back end: LLVM IR and a shader's interface in, a DXIL program out.
#pragma once

#include "dxil/program.h"
#include "ir/shader.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

namespace dxkiln::passes {

struct Options {
  bool optimize = true;
  /// `-auto-binding-space`: the space of resources that name none. Without it, a library leaves them unbound.
  std::optional<unsigned> autoBindingSpace;
  /// `-flegacy-resource-reservation`: the registers of unused resources go to no other.
  bool reserveUnusedRegisters = false;
  /// Also gives `Program::debugModule`.
  bool debugInfo = false;
  /// Runs LLVM's verifier after every pass.
  bool verifyEach = false;
  /// Receives the IR after every pass.
  llvm::raw_ostream *printAfterAll = nullptr;
};

/// Optimises and legalises the code, drops unused resources and binds the rest.
/// Signatures are not packed yet, and the module has no DXIL metadata.
llvm::Expected<dxil::Program> lower(ir::Shader shader, const Options &options);

/// What the command line says of an IR input. What it leaves open, the input decides.
struct ReadOptions {
  std::optional<dxil::Stage> stage;
  std::optional<dxil::Version> shaderModel;
  std::optional<dxil::Version> validator;
  /// Empty where the input has only one entry point.
  std::string entryPoint;
  bool native16BitTypes = false;
  /// Errors in a text name their line. That costs time.
  bool trackLocations = true;
  /// Replaces the input's target triple.
  std::string triple;
  /// Takes a module without an entry point as a library, whatever its target.
  bool allowNoEntry = false;
};

/// Reads LLVM IR text, LLVM bitcode or a DXIL container, whichever the bytes are.
llvm::Expected<ir::Shader> readShader(llvm::MemoryBufferRef input, const ReadOptions &options,
                                      llvm::LLVMContext &context);

/// The same for what the linker has made.
llvm::Expected<ir::Shader> readLinked(dxil::Program program, llvm::LLVMContext &context);

/// Runs the passes that `pipeline` names, separated by commas. Each first runs the passes that it relies on.
/// Those that print write to `out`. The module is left without locations and unused declarations.
llvm::Error runPasses(ir::Shader &shader, llvm::StringRef pipeline, const Options &options, llvm::raw_ostream &out);

/// The names that `runPasses` knows.
std::vector<llvm::StringRef> passNames();
std::optional<llvm::StringRef> findUnknownPass(llvm::StringRef pipeline);

} // namespace dxkiln::passes
