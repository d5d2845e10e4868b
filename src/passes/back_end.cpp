// The table of passes, and the pipeline.
#include "passes/back_end.h"

#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

#include <llvm/IR/Verifier.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// Runs on the module, or on each function.
struct Pass {
  StringLiteral name;
  void (*onModule)(Compilation &) = nullptr;
  bool (*onFunction)(Compilation &, Function &) = nullptr;
  /// Whether the optimiser should run again after a change.
  bool leavesLitter = false;
};

constexpr Pass Lowering[] = {
    // First, because optimisation must know what is precise.
    {"resolve-markers", resolveMarkers},
    {"clean-up", nullptr, cleanUp},
    {"unroll-loops", nullptr, unrollLoops},
    {"resolve-handles", nullptr, resolveHandles, true},
    {"lower-operations", nullptr, lowerOperations, true},
    // From here on no resource may lose its last use.
    {"bind-resources", bindResources},
    {"create-handles", createHandles},
    {"finish", nullptr, finishFunction},
};

Error inspect(Compilation &compilation, StringRef pass) {
  if (raw_ostream *out = compilation.options.printAfterAll)
    *out << "; *** IR after " << pass << " ***\n" << compilation.module;
  std::string faults;
  raw_string_ostream out(faults);
  // Locations need no valid scopes.
  bool brokenDebugInfo = false;
  if (compilation.options.verifyEach && verifyModule(compilation.module, &out, &brokenDebugInfo))
    return internalError("the IR is invalid after " + pass + ": " + faults);
  return Error::success();
}

Error run(Compilation &compilation, ArrayRef<Pass> passes) {
  for (const Pass &pass : passes) {
    if (pass.onModule)
      pass.onModule(compilation);
    else
      for (Function *function : compilation.definitions())
        if (!compilation.failed() && pass.onFunction(compilation, *function) && pass.leavesLitter &&
            !compilation.failed())
          cleanUp(compilation, *function);
    if (compilation.failed())
      return compilation.takeError();
    if (Error error = inspect(compilation, pass.name))
      return error;
  }
  return Error::success();
}

} // namespace

Expected<dxil::Program> lower(ir::Shader shader, const Options &options) {
  Compilation compilation(shader, options);
  if (Error error = inspect(compilation, "the front end"))
    return error;
  if (Error error = run(compilation, Lowering))
    return error;
  dxil::Module module = emitModule(compilation);
  if (compilation.failed())
    return compilation.takeError();
  return dxil::Program{std::move(module), std::move(shader.interface)};
}

Expected<ir::Shader> readShader(MemoryBufferRef, const ReadOptions &, LLVMContext &) {
  return inputError("LLVM IR input is not supported yet");
}

} // namespace dxkiln::passes
