// Overload resolution, and calls of the user's functions, methods and operators.
#include "hlsl/ast/intrinsics.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

std::optional<uint64_t> Checker::costOfCall(const Function &candidate, llvm::ArrayRef<Expr *> arguments) {
  if (arguments.size() > candidate.parameters.size())
    return std::nullopt;
  uint64_t cost = 0;
  for (auto [at, parameter] : llvm::enumerate(candidate.parameters)) {
    if (at >= arguments.size()) {
      if (!parameter->initializer)
        return std::nullopt;
      continue;
    }
    const Type *given = arguments[at]->type;
    bool isSlice = given->isStruct() && derivesFrom(given->record, parameter->type->record);
    bool comesBack = parameter->isOut && !isSlice;
    if (!canConvert(given, parameter->type) && parameter->isIn)
      return std::nullopt;
    const Variable *root = rootVariable(arguments[at]);
    bool isShared = root && root->isGroupShared;
    if (parameter->isGroupShared && !(isShared && given->sameAs(parameter->type)))
      return std::nullopt;
    cost += isShared && !parameter->isGroupShared && options_.languageVersion >= Version202x;
    if (comesBack && (!canConvert(parameter->type, given) ||
                      (given->isNumeric() && given->scalarCount > parameter->type->scalarCount)))
      return std::nullopt;
    cost += conversionCost(given, parameter->type) + (comesBack ? conversionCost(parameter->type, given) : 0);
  }
  return cost;
}

Expr *Checker::callFunction(const Callee &callee, Function &target, llvm::ArrayRef<Expr *> arguments) {
  for (const Expr *argument : arguments)
    if (argument->type->kind == TypeKind::String)
      return error(argument->location, "a string cannot be an argument");
  host_.requireBody(target, callee.location);
  // Until its body is known, a function may do anything with its parameters.
  bool isKnown = target.body != nullptr;
  llvm::SmallVector<Expr *, 8> operands;
  auto passOn = [&](Expr *argument, const Variable &parameter) {
    if (Variable *root = rootVariable(argument)) {
      root->hasDynamicComponent |= parameter.type->hasArray && (parameter.hasDynamicComponent || !isKnown);
      root->isAtomicTarget |= parameter.isAtomicTarget;
      root->isMeshPayload |= parameter.isMeshPayload;
    }
    operands.push_back(argument);
  };
  if (target.self) {
    Expr *object = callee.object ? callee.object : self(callee.location);
    if (object->isError())
      return object;
    if (!derivesFrom(object->type->record, target.self->type->record))
      return error(callee.location, quote(callee.name) + " needs an object of type " + quote(target.self->type));
    object = toBase(object, target.self->type->record);
    if (object->isAssignable && (target.self->isWritten || !isKnown))
      recordWrite(object);
    passOn(object, *target.self);
  }
  for (auto [at, parameter] : llvm::enumerate(target.parameters)) {
    Expr *argument = at < arguments.size() ? arguments[at] : parameter->initializer;
    if (argument->isError())
      return error(callee.location,
                   "the default value of " + quote(parameter->name) + " does not fit " + quote(parameter->type));
    if (!parameter->isOut) {
      argument = convert(argument, parameter->type);
    } else {
      if (argument->type->isStruct() && derivesFrom(argument->type->record, parameter->type->record))
        argument = toBase(argument, parameter->type->record);
      bool isResource = argument->type->withoutArrays()->isResource() && !argument->isAssignable;
      if (!isResource && !requireAssignable(argument, argument->location))
        return invalid(callee.location);
    }
    if (argument->isError())
      return argument;
    passOn(argument, *parameter);
  }
  effects->calls.push_back(&target);
  effects->weight = llvm::SaturatingAdd(effects->weight, target.effects.weight);
  effects->pendingConstants += target.effects.pendingConstants != 0;
  Expr *expr = make(ExprKind::Call, callee.location, target.result, operands);
  expr->function = &target;
  return expr;
}

static std::string describeTypes(llvm::ArrayRef<Expr *> arguments) {
  return "(" +
         llvm::join(llvm::map_range(arguments, [](const Expr *argument) { return describe(argument->type); }), ", ") +
         ")";
}

static bool hasRowIn(Name *name, uint32_t family) {
  const Intrinsic *row = Symbols::intrinsic(name);
  for (; row && row != intrinsics().end() && row->name == name->text; ++row)
    if (row->families & family)
      return true;
  return false;
}

Expr *Checker::reportNoMatch(const Callee &callee, llvm::ArrayRef<Decl *> sets, llvm::ArrayRef<Expr *> arguments,
                             uint32_t family) {
  if (sets.empty() && !hasRowIn(callee.name, family)) {
    if (callee.object)
      return error(callee.location, quote(callee.object->type) + " has no method " + quote(callee.name));
    llvm::StringRef near = symbols_.suggest(callee.name);
    return error(callee.location, "unknown function " + quote(callee.name) +
                                      (near.empty() ? "" : "; did you mean '" + near.str() + "'?"));
  }
  Expr *result = error(callee.location, "no overload of " + quote(callee.name) + " takes " + describeTypes(arguments));
  for (Decl *set : sets)
    for (Decl *candidate = set; candidate; candidate = candidate->overload)
      diagnostics_.note(candidate->location, "this one does not fit");
  return result;
}

/// Whether `a` wins against `b` at equal cost: a plain function beats a template, and a narrower template a wider one.
static int preference(const Function &a, const Function &b) {
  if (!a.origin || !b.origin)
    return int(!a.origin) - int(!b.origin);
  return int(a.origin->specificity > b.origin->specificity) - int(a.origin->specificity < b.origin->specificity);
}

Expr *Checker::call(const Callee &named, llvm::ArrayRef<Expr *> arguments) {
  Callee callee = named;
  if ((callee.object && callee.object->isError()) ||
      llvm::any_of(arguments, [](Expr *item) { return item->isError(); }))
    return invalid(callee.location);
  llvm::SmallVector<Decl *, 2> sets;
  uint32_t family = 0;
  if (callee.object) {
    callee.object = contents(callee.object);
    const Type *type = callee.object->type;
    if (type->isStruct())
      symbols_.lookupFunctions(callee.qualifier ? callee.qualifier : &type->record->scope, callee.name, sets);
    family = type->object ? type->object->families : 0;
  } else {
    symbols_.lookupFunctions(callee.qualifier, callee.name, sets);
    family = symbols_.intrinsicFamily(callee.qualifier);
    for (const Expr *argument : arguments) {
      if (callee.qualifier || !argument->type->record)
        continue;
      Scope *home = &argument->type->record->scope;
      while (home->parent && !home->name)
        home = home->parent;
      symbols_.lookupFunctions(home, callee.name, sets);
    }
    if (!callee.qualifier && callee.name->text == "MaybeReorderThread" && symbols_.lookup(source_.intern("HitObject")))
      family |= DxFunction;
  }

  Function *best = nullptr;
  Function *rival = nullptr;
  uint64_t bestCost = UINT64_MAX;
  for (Decl *set : sets) {
    for (Decl *decl = set; decl; decl = decl->overload) {
      Function *candidate = callee.templateArguments ? nullptr : decl->as<Function>();
      if (Template *pattern = decl->as<Template>())
        candidate = host_.deduce(*pattern, callee.templateArguments.value_or(TemplateArguments()), arguments);
      std::optional<uint64_t> cost = candidate ? costOfCall(*candidate, arguments) : std::nullopt;
      if (!cost || *cost > bestCost || candidate == best)
        continue;
      int order = *cost < bestCost ? 1 : preference(*candidate, *best);
      if (order == 0)
        rival = candidate;
      else if (order > 0)
        std::tie(best, rival, bestCost) = std::tuple(candidate, nullptr, *cost);
    }
  }

  // A function in a namespace or struct hides the intrinsic of its name.
  bool isHidden = best && (best->self || (best->scope->parent && !best->origin) || bestCost == 0);
  IntrinsicMatch match;
  if (!isHidden && matchIntrinsic(callee, family, arguments, match)) {
    uint64_t cost = 0;
    for (const IntrinsicMatch::Parameter &parameter : match.parameters)
      cost += best && parameter.argument ? conversionCost(parameter.argument->type, parameter.type) : 0;
    if (cost < bestCost)
      return callIntrinsic(callee, match);
  }
  if (!best)
    return reportNoMatch(callee, sets, arguments, family);
  if (rival) {
    Expr *result = error(callee.location,
                         "the call of " + quote(callee.name) + " with " + describeTypes(arguments) + " is ambiguous");
    for (const Function *candidate : {rival, best})
      diagnostics_.note(candidate->location, "this one fits");
    return result;
  }
  return callFunction(callee, *best, arguments);
}

Expr *Checker::callOperator(Location location, llvm::StringRef spelling, llvm::ArrayRef<Expr *> operands) {
  if (!operands[0]->type->isStruct() && !operands[0]->type->in(View))
    return nullptr;
  Name *name = source_.intern(("operator" + spelling).str());
  Expr *object = contents(operands[0]);
  if (object->type->isStruct() && symbols_.lookupIn(&object->type->record->scope, name))
    return call({name, location, nullptr, object}, operands.drop_front());
  return nullptr;
}

} // namespace dxkiln::hlsl
