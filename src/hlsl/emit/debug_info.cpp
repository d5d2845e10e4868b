// Every call is inlined as it is emitted, so the chain of `inlinedAt` locations is the emitter's own call stack.
#include "hlsl/emit/debug_info.h"

#include "hlsl/emit/debug_variables.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Module.h>

namespace dxkiln::hlsl {

struct DebugInfo::State {
  struct Position {
    llvm::DIFile *file;
    unsigned line;
    unsigned column;
  };
  struct Context {
    llvm::DILocalScope *scope;
    llvm::DILocation *inlinedAt;
    /// The builder's location when this was entered.
    llvm::DILocation *outer;
  };

  Position positionOf(Location location) {
    const clang::PresumedLoc place = source.place(location);
    if (place.isInvalid())
      return {unit->getFile(), 0, 0};
    llvm::DIFile *&file = files[place.getFilename()];
    if (!file)
      file = nodes.createFile(place.getFilename(), "");
    return {file, place.getLine(), place.getColumn()};
  }

  llvm::DILocation *locationOf(Location location) {
    const auto [file, line, column] = positionOf(location);
    llvm::DILocalScope *scope = contexts.back().scope;
    if (file != scope->getFile())
      scope = nodes.createLexicalBlockFile(scope, file);
    return llvm::DILocation::get(builder.getContext(), line, column, scope, contexts.back().inlinedAt);
  }

  llvm::DISubprogram *subprogramOf(const Function &function) {
    llvm::DILocalScope *&known = scopes[&function];
    if (known)
      return known->getSubprogram();
    llvm::SmallVector<llvm::Metadata *, 8> signature = {types.describe(function.result)};
    for (const Variable *parameter : function.parameters)
      signature.push_back(types.describe(parameter->type));
    const auto [file, line, column] = positionOf(function.location);
    const std::string owner = function.self ? describe(function.self->type) + "::" : "";
    known = nodes.createFunction(file, owner + function.name->text.str(), "", file, line,
                                 nodes.createSubroutineType(nodes.getOrCreateTypeArray(signature)), line,
                                 llvm::DINode::FlagPrototyped,
                                 llvm::DISubprogram::toSPFlags(false, /*IsDefinition=*/true, options.optimize));
    return known->getSubprogram();
  }

  void push(llvm::DILocalScope *scope, llvm::DILocation *inlinedAt) {
    contexts.push_back({scope, inlinedAt, builder.getCurrentDebugLocation()});
  }

  bool followsVariables() const { return options.debugInfo && !options.optimize; }

  const Source &source;
  const Options &options;
  llvm::IRBuilderBase &builder;
  Slots &slots;
  const std::vector<Place *> &bindings;
  llvm::DIBuilder nodes;
  DebugTypes types{nodes, builder.getContext()};
  DebugVariables variables{types, builder, slots, bindings};
  llvm::DICompileUnit *unit = nullptr;
  llvm::DenseMap<const char *, llvm::DIFile *> files{};
  /// Of the current LLVM function, by the `Function` or `Stmt` that opens them.
  llvm::DenseMap<const void *, llvm::DILocalScope *> scopes{};
  const Function *root = nullptr;
  std::vector<Context> contexts;
};

DebugInfo::DebugInfo(llvm::Module &module, const Source &source, const Options &options, llvm::IRBuilderBase &builder,
                     Slots &slots, const std::vector<Place *> &bindings)
    : state_(new State{source, options, builder, slots, bindings, llvm::DIBuilder(module)}) {
  llvm::DIBuilder &nodes = state_->nodes;
  state_->unit = nodes.createCompileUnit(llvm::DISourceLanguageName(llvm::dwarf::DW_LANG_C_plus_plus),
                                         nodes.createFile(options.sourcePath, ""), "dxkiln", options.optimize, "", 0);
}

DebugInfo::~DebugInfo() = default;

void DebugInfo::beginFunction(llvm::Function &function, const Function &written) {
  state_->scopes.clear();
  state_->root = &written;
  function.setSubprogram(state_->subprogramOf(written));
  state_->contexts = {{function.getSubprogram()}};
  locate(written.location);
}

void DebugInfo::locate(Location location) {
  if (state_->followsVariables())
    state_->variables.noteAssignments();
  if (location.isValid() && !state_->contexts.empty())
    state_->builder.SetCurrentDebugLocation(state_->locationOf(location));
}

void DebugInfo::declare(const Variable &variable, unsigned parameter) {
  State &state = *state_;
  if (!state.followsVariables() || variable.id >= state.bindings.size() || !state.bindings[variable.id])
    return;
  // Debuggers know a static that lives in registers by this prefix.
  const std::string name = (variable.isGlobal() ? "global." : "") + (variable.name    ? variable.name->text.str()
                                                                     : parameter == 1 ? "this"
                                                                                      : "");
  const auto [file, line, column] = state.positionOf(variable.location);
  llvm::DILocalScope *scope = state.contexts.back().scope;
  llvm::DIType *type = state.types.describe(variable.type);
  state.variables.follow(variable,
                         parameter ? state.nodes.createParameterVariable(scope, name, parameter, file, line, type)
                                   : state.nodes.createAutoVariable(scope, name, file, line, type),
                         state.locationOf(variable.location));
}

void DebugInfo::enter(const Expr &expr) {
  State &state = *state_;
  const State::Context context = state.contexts.empty() ? State::Context() : state.contexts.back();
  state.push(context.scope, context.inlinedAt);
  // An error is better shown at its statement or call than at an operand.
  if (state.options.debugInfo && context.scope)
    locate(expr.location);
  else
    state.contexts.back().outer = nullptr;
}

void DebugInfo::enter(const Stmt &block) {
  State &state = *state_;
  llvm::DILocalScope *&scope = state.scopes[&block];
  if (!scope) {
    const auto [file, line, column] = state.positionOf(block.location);
    scope = state.nodes.createLexicalBlock(state.contexts.back().scope, file, line, column);
  }
  state.push(scope, state.contexts.back().inlinedAt);
}

void DebugInfo::enter(const Function &function) {
  State &state = *state_;
  const llvm::DILocation *call = state.builder.getCurrentDebugLocation();
  // Two calls from one place, as in an unrolled loop, are two instances of the callee's variables.
  state.push(state.subprogramOf(function),
             &function == state.root
                 ? nullptr
                 : llvm::DILocation::getDistinct(call->getContext(), call->getLine(), call->getColumn(),
                                                 call->getScope(), call->getInlinedAt()));
  locate(function.location);
  unsigned position = 0;
  if (function.self)
    declare(*function.self, ++position);
  for (const Variable *parameter : function.parameters)
    if (++position; parameter->name)
      declare(*parameter, position);
}

void DebugInfo::leave() {
  if (state_->followsVariables())
    state_->variables.noteAssignments();
  if (llvm::DILocation *outer = state_->contexts.back().outer)
    state_->builder.SetCurrentDebugLocation(outer);
  state_->contexts.pop_back();
}

void DebugInfo::finish(const TranslationUnit &unit) {
  State &state = *state_;
  state.variables.finish();
  for (const Variable *global : unit.globals) {
    const Place *place = global->id < state.bindings.size() ? state.bindings[global->id] : nullptr;
    if (!state.options.debugInfo || !place || !global->name || global->storage == Storage::Static ||
        (global->storage == Storage::Uniform && global->isWritten))
      continue;
    const auto [file, line, column] = state.positionOf(global->location);
    auto *node = state.nodes.createGlobalVariableExpression(state.unit, global->name->text, "", file, line,
                                                            state.types.describe(global->type), false);
    if (place->kind == Place::Kind::Variable && global->type->leafCount == 1)
      llvm::cast<llvm::GlobalVariable>(place->leaves->memory)->addDebugInfo(node);
  }
  state.nodes.finalize();
}

} // namespace dxkiln::hlsl
