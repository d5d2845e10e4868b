// Functions and methods: signatures, redeclarations and bodies.
#include "dxil/names.h"
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

static bool isInTemplate(const Scope *scope) { return scope && (scope->holdsArguments || isInTemplate(scope->parent)); }

void Parser::parseParameter(Function &function) {
  Specifiers specifiers = parseSpecifiers(parseAttributes());
  Declarator declarator = parseDeclarator(specifiers, /*needsName=*/false);
  Variable *parameter =
      symbols_.makeVariable(declarator.name, declarator.location, declarator.type, Storage::Parameter);
  parameter->isConst = specifiers.isConst;
  parameter->isOut = specifiers.isOut || specifiers.isGroupShared;
  parameter->isIn = specifiers.isIn || !specifiers.isOut;
  parameter->isGroupShared = parameter->isAtomicTarget = parameter->hasDynamicComponent = specifiers.isGroupShared;
  parameter->annotations = declarator.annotations;

  parseAnnotations(parameter->annotations);
  checkModifiers(specifiers, Declared::Parameter);
  if (accept(tok::equal)) {
    llvm::SaveAndRestore effects(check_.effects, &function.effects);
    Expr *value = parseInitializer();
    // In a template, a default value need fit only the instances that use it.
    std::optional<Diagnostics::Trap> trap;
    if (isInTemplate(symbols_.scope))
      trap.emplace(diagnostics_);
    parameter->initializer = check_.initialize(parameter->type, value);
  }
  if (parameter->type->isVoid())
    diagnostics_.error(specifiers.location, "a parameter cannot be void");
  function.parameters.push_back(parameter);
}

void Parser::checkOperator(const Function &function) {
  llvm::StringRef spelling = function.name->text.substr(strlen("operator"));
  size_t count = function.parameters.size();
  bool isUnary = spelling == "~" || spelling == "!";
  bool mayBeUnary = isUnary || spelling == "+" || spelling == "-" || spelling == "*" || spelling == "&";
  if (!function.self)
    diagnostics_.error(function.location, "an operator must be a method that is not static");
  else if (spelling != "()" && !(count == 0 ? mayBeUnary : count == 1 && !isUnary))
    diagnostics_.error(function.location, "this method has the wrong number of parameters for '" + spelling + "'");
}

void Parser::checkDefaultArguments(const Function &function) {
  auto hasDefault = [](const Variable *parameter) { return parameter->initializer != nullptr; };
  const auto *lacking =
      std::find_if_not(llvm::find_if(function.parameters, hasDefault), function.parameters.end(), hasDefault);
  if (lacking != function.parameters.end())
    diagnostics_.error((*lacking)->location, "this parameter needs a default value, as the one before it has");
}

Function *Parser::parseSignature(const Specifiers &specifiers, const Declarator &declarator) {
  Function &function = unit_.functions.emplace_back();
  function.name = declarator.name;
  function.location = declarator.location;
  function.result = declarator.type;
  function.scope = declarator.qualifier ? declarator.qualifier : symbols_.scope;
  function.isStatic = specifiers.isStatic;
  function.isInline = specifiers.isInline;
  function.isExported = specifiers.isExport;
  function.hasConstResult = specifiers.isConst;
  function.annotations = declarator.annotations;
  checkModifiers(specifiers, function.scope->record ? Declared::Method : Declared::Function);
  if (declarator.type->kind == TypeKind::String)
    diagnostics_.error(specifiers.location, "a function cannot return a string");
  else if (specifiers.declaresType && declarator.type->record &&
           declarator.type->record->location > specifiers.location)
    diagnostics_.error(specifiers.location, "a type cannot be defined in a function's result");

  llvm::SaveAndRestore scope(symbols_.scope, function.scope);
  expect(tok::l_paren);
  if (at(Keyword::Void) && peek(1).is(tok::r_paren))
    take();
  if (!at(tok::r_paren)) {
    do
      parseParameter(function);
    while (accept(tok::comma));
  }
  expect(tok::r_paren);
  if (at(Keyword::Const))
    failAt(peek().location, "HLSL has no const methods; a const object may call any method");
  function.result = parseArrayBounds(function.result);
  parseAnnotations(function.annotations);

  // The scope of a template's arguments may lie between a method and its struct.
  const Scope *owner = function.scope;
  while (!owner->record && !owner->name && owner->parent)
    owner = owner->parent;
  if (owner->record && !function.isStatic && symbols_.depth == 0) {
    function.self = symbols_.makeVariable(nullptr, function.location, &owner->record->type, Storage::Parameter);
    function.self->isOut = true;
  }
  if (function.name->text.starts_with("operator") && llvm::isPunct(function.name->text.back()) &&
      function.name->text.back() != '_')
    checkOperator(function);
  return &function;
}

bool haveSameParameters(const Function &a, const Function &b) {
  return llvm::equal(a.parameters, b.parameters, [](const Variable *x, const Variable *y) {
    return x->type->sameAs(y->type) && !differInPromotion(x->type, y->type) && x->isOut == y->isOut &&
           x->isGroupShared == y->isGroupShared;
  });
}

/// The function that this declaration stands for: an earlier one with the same parameters, or else itself.
Function *Parser::mergeWithEarlier(Function *function, Scope *where) {
  Decl *latest = where->parent ? where->members.lookup(function->name) : function->name->global;
  if (latest && !latest->as<Function>() && !latest->as<Template>()) {
    llvm::SaveAndRestore scope(symbols_.scope, where);
    llvm::SaveAndRestore depth(symbols_.depth, 0U);
    check_.declare(function);
    return function;
  }
  for (Decl *decl = latest; decl; decl = decl->overload) {
    Function *earlier = decl->as<Function>();
    if (!earlier || !haveSameParameters(*earlier, *function))
      continue;
    bool isRedefinition = at(tok::l_brace) && (earlier->body || earlier->deferredBody);
    if (isRedefinition || !earlier->result->sameAs(function->result)) {
      diagnostics_.error(function->location,
                         quote(function->name) +
                             (isRedefinition ? " is already defined" : " was declared with another result type"));
      diagnostics_.note(earlier->location, "the earlier declaration is here");
      return function;
    }
    earlier->isExported |= function->isExported;
    llvm::SmallVector<Attribute> attributes(earlier->annotations.attributes);
    llvm::append_range(attributes, function->annotations.attributes);
    for (auto [old, parameter] : llvm::zip(earlier->parameters, function->parameters)) {
      if (old->initializer && parameter->initializer)
        diagnostics_.error(parameter->location, "an earlier declaration has given this parameter its default value");
      old->initializer = parameter->initializer = parameter->initializer ? parameter->initializer : old->initializer;
    }
    earlier->effects.globals.append(function->effects.globals);
    earlier->effects.calls.append(function->effects.calls);
    if (at(tok::l_brace)) {
      earlier->parameters = function->parameters;
      earlier->annotations = function->annotations;
      earlier->location = function->location;
      earlier->result = function->result;
    }
    earlier->annotations.attributes = unit_.copy<Attribute>(attributes);
    function->isSuperseded = true;
    return earlier;
  }
  if (where != symbols_.scope && where->record)
    diagnostics_.error(function->location, quote(function->name) + " is not declared there with these parameters");
  function->overload = latest;
  symbols_.declareIn(where, function->name, function);
  return function;
}

void Parser::parseFunction(const Specifiers &specifiers, const Declarator &declarator) {
  if (symbols_.depth && !peek(1).is(tok::r_paren) && !peek(1).is(tok::identifier))
    return failAt(peek().location, "a variable is initialised with '=', not with parentheses");
  Function *function = parseSignature(specifiers, declarator);
  if (failed_)
    return;
  function = mergeWithEarlier(function, function->scope);
  checkDefaultArguments(*function);
  if (const Attribute *shader = findAttribute(function->annotations.attributes, "shader"))
    checkStageAttributes(*function,
                         function->name->text == options_.entryPoint && options_.stage != dxil::Stage::Library
                             ? options_.stage
                             : *dxil::stageNamed(textOf(*shader)),
                         diagnostics_);
  if (!at(tok::l_brace) || symbols_.depth) {
    expect(tok::semi);
  } else if (Record *record = currentRecord()) {
    function->isInline = true;
    function->deferredBody = position_;
    position_ = skipBrackets(position_);
    // A template's methods need to be valid only for the instances that call them.
    if (!isInTemplate(&record->scope))
      pendingMethods_.push_back(function);
  } else {
    llvm::SaveAndRestore scope(symbols_.scope, function->scope);
    parseBody(*function);
  }
}

void Parser::parseBody(Function &function) {
  llvm::SaveAndRestore current(check_.function, &function);
  llvm::SaveAndRestore effects(check_.effects, &function.effects);
  Symbols::Block parameters(symbols_);
  if (!function.result->isVoid() && !check_.requireComplete(function.location, function.result, "the result"))
    function.result = types_.error();
  for (Variable *parameter : function.parameters) {
    check_.checkVariable(*parameter);
    check_.declare(parameter);
  }
  Stmt *body = parseBlock(/*opensScope=*/false);
  function.body = body;
  if (!failed_)
    check_.checkFunctionBody(function, tokens_[position_ - 1].location);
}

void Parser::requireBody(Function &function, Location use) {
  if (!function.deferredBody && !function.body)
    findOutsideDefinition(function);
  if (!function.deferredBody || diagnostics_.shouldStop())
    return;
  for (const Scope *scope = function.scope; scope; scope = scope->parent) {
    if (scope->record && !scope->record->isComplete) {
      pendingMethods_.push_back(&function);
      return;
    }
  }

  Diagnostics::Instantiation instantiation(diagnostics_, isInstance(function) ? use : Location(), function.name->text);
  // A body that is parsed at the end of its struct sees the types around a local struct.
  Detour detour(*this, std::exchange(function.deferredBody, 0), function.scope, /*keepLocals=*/use.isInvalid());
  Nesting nesting(*this, 4);
  parseBody(function);
}

} // namespace dxkiln::hlsl
