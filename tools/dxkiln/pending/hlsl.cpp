// Refuses HLSL until src/hlsl is built.
#include "hlsl/front_end.h"

namespace dxkiln::hlsl {

bool preprocess(const Options &, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>, llvm::raw_ostream &,
                llvm::raw_ostream &diagnostics) {
  diagnostics << "dxkiln: error: the HLSL front end is not built yet\n";
  return false;
}

std::optional<ir::Shader> compile(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                  llvm::LLVMContext &, llvm::raw_ostream &diagnostics) {
  preprocess(options, files, diagnostics, diagnostics);
  return std::nullopt;
}

} // namespace dxkiln::hlsl
