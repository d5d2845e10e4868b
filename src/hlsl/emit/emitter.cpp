// The emitter's set-up, its limits, and the start of each LLVM function.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

/// About the scalars computed after inlining and unrolling. The largest real shaders take a twentieth of it.
constexpr uint64_t MaxWork = 3'000'000;

Emitter::Emitter(TranslationUnit &unit, Source &source, const Options &options, llvm::LLVMContext &context)
    : unit_(unit), source_(source), diagnostics_(source.diagnostics()), options_(options),
      shader_{std::make_unique<llvm::Module>("", context)}, builder_(*shader_.module, options.strictMath) {
  builder_.native16BitTypes = options.native16BitTypes;
  dxil::Interface &interface = shader_.interface;
  interface.stage = options.stage;
  interface.shaderModel = options.shaderModel;
  interface.native16BitTypes = options.native16BitTypes;
  auto *type = llvm::FunctionType::get(builder_.getVoidTy(), false);
  beginFunction(llvm::Function::Create(type, llvm::Function::InternalLinkage, "", *shader_.module), {});
  scratch_ = builder_.GetInsertBlock();
}

bool Emitter::spend(uint64_t work, Location location) {
  work_ += work;
  if (work_ > MaxWork && !diagnostics_.shouldStop()) {
    error(location, "the shader is too large once its calls are inlined and its loops unrolled");
    diagnostics_.stop();
  }
  return !diagnostics_.shouldStop();
}

std::optional<int64_t> Emitter::evaluate(const Expr &expr) {
  auto *constant = llvm::dyn_cast<llvm::ConstantInt>(scalar(expr));
  if (!constant)
    return std::nullopt;
  return isUnsigned(expr.type->scalar) ? int64_t(constant->getZExtValue()) : constant->getSExtValue();
}

void Emitter::beginFunction(llvm::Function *function, llvm::ArrayRef<const Function *> roots) {
  function_ = function;
  handles_.clear();
  slots_.clear();
  discardedFlag_ = nullptr;
  builder_.SetCurrentDebugLocation({});
  llvm::BasicBlock *body = makeBlock();
  enter(makeBlock());
  entryEnd_ = builder_.CreateBr(body);
  enter(body);
  if (debug_)
    debug_->beginFunction(*function, *roots.front());
  initializeStatics(roots);
}

void Emitter::locate(Location location) {
  statement_ = location;
  if (debug_)
    debug_->locate(location);
}

std::optional<ir::Shader> Emitter::emitShader() {
  resources_.emplace(unit_, options_, diagnostics_, shader_.interface.resources);
  if (options_.trackLocations || options_.debugInfo)
    debug_ = std::make_unique<DebugInfo>(*shader_.module, source_, options_, builder_, slots_, bindings_);
  if (options_.stage == dxil::Stage::Library)
    emitLibrary();
  else if (const Function *entry = findFunction(options_.entryPoint, {}, "the entry point"))
    emitEntryPoint(*entry, options_.stage);
  scratch_->getParent()->eraseFromParent();
  if (diagnostics_.hasErrors())
    return std::nullopt;
  if (debug_)
    debug_->finish(unit_);
  return std::move(shader_);
}

} // namespace dxkiln::hlsl
