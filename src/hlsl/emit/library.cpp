// Libraries: which functions they export, ray tracing's entry points, and calls across their boundary.
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/mangling.h"

#include <llvm/ADT/StringSet.h>

namespace dxkiln::hlsl {

using dxil::Stage;
using llvm::Value;

static std::optional<Stage> stageNamed(llvm::StringRef name) {
  static constexpr llvm::StringLiteral Names[] = {
      "pixel",  "vertex",     "geometry", "hull",     "domain", "compute",       "",    "raygeneration", "intersection",
      "anyhit", "closesthit", "miss",     "callable", "mesh",   "amplification", "node"};
  const auto *found = llvm::find(Names, name);
  return found == std::end(Names) || name.empty() ? std::nullopt : std::optional(Stage(found - Names));
}

/// The names under which `-exports` lists a function. Each item is `name`, or `alias,...=name`.
static llvm::SmallVector<llvm::StringRef, 1> exportedNames(const Options &options, const Function &function,
                                                           llvm::StringSet<> &found) {
  llvm::SmallVector<llvm::StringRef, 1> names;
  for (llvm::StringRef list : options.exports) {
    for (llvm::StringRef item : llvm::split(list, ';')) {
      auto [aliases, own] = item.split('=');
      own = own.empty() ? aliases : own;
      if (own == function.name->text) {
        found.insert(item);
        aliases.split(names, ',');
      }
    }
  }
  return options.exports.empty() ? decltype(names){function.name->text} : names;
}

void Emitter::emitLibrary() {
  struct Export {
    const Function &function;
    llvm::StringRef name;
    std::optional<Stage> stage;
  };
  std::vector<Export> exports;
  llvm::StringSet<> found;
  for (const Function &function : unit_.functions) {
    if (!function.body || function.isSuperseded)
      continue;
    const Attribute *shader = findAttribute(function.annotations.attributes, "shader");
    bool namesStage = shader && shader->arguments.size() == 1 && shader->arguments[0]->kind == ExprKind::String;
    std::optional<Stage> stage = namesStage ? stageNamed(shader->arguments[0]->text->text) : std::nullopt;
    if (shader && !stage)
      error(shader->location, "'shader' takes the name of a stage, such as \"compute\"");
    bool isVisible = !function.isStatic && !function.isInline && !function.origin && !function.scope->record;
    if (stage || (!options_.exportShadersOnly &&
                  (function.isExported || (isVisible && (options_.externalByDefault || !options_.exports.empty())))))
      for (llvm::StringRef name : exportedNames(options_, function, found))
        exports.push_back({function, name, stage});
  }
  for (llvm::StringRef list : options_.exports)
    for (llvm::StringRef item : llvm::split(list, ';'))
      if (!item.empty() && !found.contains(item))
        error({}, "-exports names '" + item + "', which is not defined");
  for (const Export &item : exports) {
    llvm::SaveAndRestore global(staticsAreGlobal_, !item.stage);
    if (item.stage)
      emitEntryPoint(item.function, *item.stage, item.name);
    else
      emitExported(item.function, mangle(item.function, item.name));
  }
}

/// Whether a parameter or result crosses a library's boundary through a pointer.
static bool goesByAddress(const Type *type, bool isOut = false) {
  return isOut || !type->isNumeric() || type->isMatrix();
}

llvm::Function *Emitter::declareExternal(const Function &function, llvm::StringRef symbol) {
  if (llvm::Function *known = shader_.module->getFunction(symbol))
    return known;
  auto valueType = [&](const Type *type) -> llvm::Type * {
    return type->isVector() ? llvm::FixedVectorType::get(builder_.typeOf(type), type->columns) : builder_.typeOf(type);
  };
  llvm::SmallVector<llvm::Type *> parameters;
  llvm::SmallVector<std::pair<unsigned, const Type *>> pointers;
  auto add = [&](const Type *type, bool isOut, Location location) {
    if (type->hasObject)
      error(location, "an object cannot be passed to or from another library yet");
    if (goesByAddress(type, isOut))
      pointers.emplace_back(parameters.size(), type);
    parameters.push_back(goesByAddress(type, isOut) ? builder_.getPtrTy() : valueType(type));
  };
  bool returnsValue = !function.result->isVoid() && !goesByAddress(function.result);
  if (!returnsValue && !function.result->isVoid())
    add(function.result, true, function.location);
  if (function.self)
    add(function.self->type, true, function.location);
  for (const Variable *parameter : function.parameters)
    add(parameter->type, parameter->isOut, parameter->location);
  auto *type =
      llvm::FunctionType::get(returnsValue ? valueType(function.result) : builder_.getVoidTy(), parameters, false);
  llvm::Function *declared = llvm::Function::Create(type, llvm::Function::ExternalLinkage, symbol, *shader_.module);
  for (auto [at, pointee] : pointers)
    declared->addParamAttr(at, llvm::Attribute::getWithByRefType(builder_.getContext(), memoryTypeOf(pointee)));
  return declared;
}

Value *Emitter::packValue(const Type *type, ValuesRef values) {
  if (!type->isVector())
    return values[0];
  Value *vector = builder_.undefined(llvm::FixedVectorType::get(values[0]->getType(), values.size()));
  for (auto [at, value] : llvm::enumerate(values))
    vector = builder_.CreateInsertElement(vector, value, builder_.getInt32(at));
  return vector;
}

Values Emitter::unpackValue(const Type *type, Value *packed) {
  Values values;
  for (unsigned at = 0; at < type->scalarCount; ++at)
    values.push_back(type->isVector() ? builder_.CreateExtractElement(packed, builder_.getInt32(at)) : packed);
  return values;
}

void Emitter::emitExported(const Function &function, llvm::StringRef symbol) {
  llvm::Function *defined = declareExternal(function, symbol);
  if (!defined->empty())
    return error(function.location, quote(function.name) + " is exported twice under one name");
  if (diagnostics_.hasErrors())
    return;
  Lifetime lifetime(*this);
  beginFunction(defined, &function);
  locate(function.location);
  llvm::Argument *argument = defined->arg_end() - function.parameters.size();
  if (function.self)
    bind(*function.self, pointerPlace(function.self->type, argument - 1));
  for (const Variable *parameter : function.parameters) {
    const Type *type = parameter->type;
    Place place = goesByAddress(type, parameter->isOut) ? pointerPlace(type, argument)
                                                        : temporary(type, unpackValue(type, argument));
    if (parameter->isOut || !parameter->isWritten)
      bind(*parameter, place);
    else
      bindValue(*parameter, place);
    ++argument;
  }
  Values result = load(inlineBody(function));
  if (!defined->getReturnType()->isVoidTy()) {
    builder_.CreateRet(packValue(function.result, result));
    return;
  }
  if (!function.result->isVoid())
    store(pointerPlace(function.result, defined->getArg(0)), result);
  builder_.CreateRetVoid();
}

void Emitter::emitRayStage(const Function &function) {
  Stage stage = entry_->stage;
  size_t expected = stage == Stage::AnyHit || stage == Stage::ClosestHit ? 2
                    : stage == Stage::Miss || stage == Stage::Callable   ? 1
                                                                         : 0;
  if (!function.result->isVoid() || function.parameters.size() != expected)
    return error(function.location,
                 "an entry point of this stage returns nothing and has " + llvm::Twine(expected) + " parameters");
  for (auto [at, parameter] : llvm::enumerate(function.parameters)) {
    if (!parameter->type->isStruct() || parameter->type->hasObject || !parameter->isIn || parameter->isOut != (at == 0))
      return error(parameter->location, quote(parameter->name) + " must be an " + (at == 0 ? "'inout'" : "'in'") +
                                            " struct without objects");
    (at == 0 ? entry_->payloadSize : entry_->attributeSize) = resources_->naturalLayout.sizeOf(parameter->type);
  }
  emitExported(function, entry_->function);
}

Place Emitter::emitExternalCall(const Expr &expr) {
  const Function &callee = *expr.function;
  llvm::Function *declared = declareExternal(callee, mangle(callee, callee.name->text));
  if (diagnostics_.hasErrors())
    return temporary(expr.type, undefined(expr.type));
  Values arguments;
  auto passByAddress = [&](const Type *type) {
    arguments.push_back(makeAlloca(memoryTypeOf(type)));
    return pointerPlace(type, arguments.back());
  };
  std::optional<Place> result;
  if (!expr.type->isVoid() && goesByAddress(expr.type))
    result = passByAddress(expr.type);
  llvm::SmallVector<std::pair<Place, Place>, 2> copiedOut;
  for (auto [at, operand] : llvm::enumerate(expr.operands)) {
    const Variable &parameter =
        callee.self && at == 0 ? *callee.self : *callee.parameters[at - (callee.self != nullptr)];
    Place place = placeOf(*operand);
    Values given = parameter.isIn ? builder_.convertValue(load(place), place.type, parameter.type) : Values();
    if (!goesByAddress(parameter.type, parameter.isOut)) {
      arguments.push_back(packValue(parameter.type, given));
      continue;
    }
    Place copy = passByAddress(parameter.type);
    if (parameter.isIn)
      store(copy, given);
    if (parameter.isOut && operand->isAssignable)
      copiedOut.emplace_back(place, copy);
  }
  llvm::CallInst *call = builder_.CreateCall(declared, arguments);
  call->setAttributes(declared->getAttributes());
  for (auto &[place, copy] : copiedOut)
    store(place, builder_.convertValue(load(copy), copy.type, place.type));
  return temporary(expr.type, result ? load(*result) : unpackValue(expr.type, call));
}

} // namespace dxkiln::hlsl
