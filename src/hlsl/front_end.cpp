#include "hlsl/front_end.h"

#include "hlsl/emit/emitter.h"
#include "hlsl/parse/parser.h"

#include <llvm/Support/TimeProfiler.h>

namespace dxkiln::hlsl {

std::optional<ir::Shader> compile(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                  llvm::LLVMContext &context, llvm::raw_ostream &diagnostics) {
  std::optional<llvm::TimeTraceScope> timed(std::in_place, "preprocess");
  Source source(options, std::move(files), diagnostics);
  if (!source.read())
    return std::nullopt;
  timed.emplace("parse and check");
  TranslationUnit unit;
  Emitter emitter(unit, source, options, context);
  Parser(unit, source, options, [&](const Expr &expr) { return emitter.evaluate(expr); }).parseFile();
  if (source.diagnostics().hasErrors())
    return std::nullopt;
  timed.emplace("emit");
  return emitter.emitShader();
}

bool preprocess(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, llvm::raw_ostream &out,
                llvm::raw_ostream &diagnostics) {
  return Source(options, std::move(files), diagnostics).print(out);
}

} // namespace dxkiln::hlsl
