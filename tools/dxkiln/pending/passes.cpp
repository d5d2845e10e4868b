// Refuses all code until src/passes is built.
#include "passes/back_end.h"
#include "support/error.h"

namespace dxkiln::passes {

llvm::Expected<dxil::Program> lower(ir::Shader, const Options &) { return inputError("the back end is not built yet"); }

llvm::Expected<ir::Shader> readShader(llvm::MemoryBufferRef, const ReadOptions &, llvm::LLVMContext &) {
  return inputError("the back end is not built yet");
}

} // namespace dxkiln::passes
