// Declaring templates and making their instances.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

using Deduced = llvm::SmallVector<std::optional<TemplateArgument>, 4>;

static bool endsArgument(const Token &token) {
  return token.is(tok::comma) || token.is(tok::greater) || token.is(tok::greatergreater) || token.is(tok::eof) ||
         token.is(tok::semi) || token.is(tok::l_brace);
}

bool Parser::parseTemplateParameters(Template &pattern) {
  auto skipToEnd = [&](bool stopAtEquals) {
    while (!endsArgument(peek()) && !(stopAtEquals && at(tok::equal)))
      position_ = at(tok::l_paren) ? skipBrackets(position_) : at(tok::less) ? skipAngles(position_) : position_ + 1;
  };
  expect(tok::less);
  for (size_t first = pattern.parameters.size(); !acceptClosingAngle() && !failed_;) {
    if (pattern.parameters.size() != first)
      expect(tok::comma);
    TemplateParameter parameter;
    parameter.isTemplate = accept(Keyword::Template);
    position_ = parameter.isTemplate ? skipAngles(position_) : position_;
    unsigned start = position_;
    if (peek(1).is(tok::ellipsis))
      failAt(peek().location, "HLSL has no packs of template parameters");
    bool isType =
        (at(Keyword::Typename) || at(Keyword::Class)) && !peek(2).is(tok::less) && !peek(2).is(tok::coloncolon);
    skipToEnd(true);
    const Token &last = tokens_[position_ - 1];
    if (position_ > start + 1 && last.isName() && !tokens_[position_ - 2].is(tok::coloncolon))
      parameter.name = last.name;
    if (parameter.name && llvm::any_of(pattern.parameters, [&](const TemplateParameter &earlier) {
          return earlier.name == parameter.name;
        }))
      diagnostics_.error(last.location, quote(last.name) + " is already a parameter of this template");
    parameter.typeAt = isType ? 0 : start;
    if (accept(tok::equal)) {
      parameter.defaultAt = position_;
      skipToEnd(false);
    }
    if (position_ == start)
      syntaxError("a template parameter");
    pattern.parameters.push_back(parameter);
  }
  return !failed_;
}

/// Finds what the template declares without parsing it, since its types are not known yet.
void Parser::classifyTemplate(Template &pattern) {
  unsigned at = pattern.declarationAt = position_;
  while (tokens_[at].is(tok::l_square))
    at = skipBrackets(at);
  auto setName = [&](unsigned position) {
    pattern.name = tokens_[position].name;
    pattern.location = tokens_[position].location;
    pattern.patternAt = tokens_[position + 1].is(tok::less) ? position + 1 : 0;
  };
  const Token &first = tokens_[at];
  unsigned nameAt = at + 1;
  while (tokens_[nameAt].is(tok::l_square))
    nameAt = skipBrackets(nameAt);
  if ((first.is(Keyword::Struct) || first.is(Keyword::Class) || first.is(Keyword::Using)) && tokens_[nameAt].isName()) {
    pattern.makes = first.is(Keyword::Using) ? Template::Makes::Alias : Template::Makes::Struct;
    pattern.declarationAt = at;
    setName(nameAt);
    pattern.parametersAt = pattern.patternAt ? skipAngles(pattern.patternAt) : nameAt + 1;
    pattern.isDefined = !tokens_[pattern.parametersAt].is(tok::semi);
    return;
  }
  unsigned name = 0;
  while (!tokens_[at].is(tok::l_paren) && !tokens_[at].is(tok::equal) && !tokens_[at].is(tok::semi) &&
         !tokens_[at].is(tok::eof)) {
    if (tokens_[at].is(Keyword::Operator)) {
      llvm::SaveAndRestore position(position_, at);
      pattern.location = peek().location;
      pattern.name = parseOperatorName();
      name = at;
      at = position_;
      break;
    }
    name = tokens_[at].isName() ? at : name;
    at = tokens_[at].is(tok::less) ? skipAngles(at) : tokens_[at].is(tok::l_square) ? skipBrackets(at) : at + 1;
  }
  if (!name || first.is(Keyword::Typedef) || first.is(Keyword::CBuffer) || first.is(Keyword::TBuffer))
    return syntaxError("a function, struct, alias or variable");
  if (!pattern.name)
    setName(name);
  pattern.isQualified = tokens_[name - 1].is(tok::coloncolon);
  pattern.makes = tokens_[at].is(tok::l_paren) ? Template::Makes::Function : Template::Makes::Variable;
  pattern.parametersAt = at;
  pattern.isDefined = pattern.makes == Template::Makes::Variable || !tokens_[skipDeclaration(at) - 1].is(tok::semi) ||
                      tokens_[skipDeclaration(at) - 2].is(tok::r_brace);
}

/// Refuses a definition with the head of an earlier one. `owner` is its scope, or the template that it specialises.
void Parser::refuseRepeated(const Template &pattern, const void *owner) {
  if (!pattern.isDefined)
    return;
  std::vector<std::pair<tok::TokenKind, Name *>> head;
  for (unsigned at = pattern.headAt;
       !tokens_[at].is(tok::l_brace) && !tokens_[at].is(tok::semi) && !tokens_[at].is(tok::eof); ++at)
    head.emplace_back(tokens_[at].kind, tokens_[at].name);
  if (auto [earlier, isNew] = templateHeads_.try_emplace({owner, std::move(head)}, pattern.location); !isNew) {
    diagnostics_.error(pattern.location, quote(pattern.name) + " is already defined");
    diagnostics_.note(earlier->second, "the earlier definition is here");
  }
}

void Parser::declareTemplate(Template &pattern) {
  Decl *earlier = symbols_.lookupHere(pattern.name);
  bool isFunction = pattern.makes == Template::Makes::Function;
  unsigned fixedFrom = isFunction ? pattern.parametersAt : pattern.patternAt;
  for (unsigned at = fixedFrom, end = isFunction ? skipBrackets(at) : at ? skipAngles(at) : 0; at < end; ++at) {
    Name *name = tokens_[at].name;
    bool isParameter = llvm::any_of(pattern.parameters, [&](const TemplateParameter &own) { return own.name == name; });
    pattern.specificity +=
        (name && !isParameter && tokens_[at].keyword == Keyword::None) || tokens_[at].is(tok::l_square);
  }
  pattern.specificity = 64 * pattern.specificity + 63 - std::min<size_t>(pattern.parameters.size(), 63);
  if (pattern.patternAt && !isFunction) {
    Decl *found = symbols_.lookup(pattern.name);
    Template *primary = found ? found->as<Template>() : nullptr;
    if (!primary)
      return diagnostics_.error(pattern.location, quote(pattern.name) + " is not a template");
    refuseRepeated(pattern, primary);
    (pattern.parameters.empty() ? primary->newSpecializations : primary->partialSpecializations).push_back(&pattern);
    return;
  }
  if (isFunction)
    refuseRepeated(pattern, pattern.scope);
  for (Decl *decl = earlier; decl; decl = decl->overload) {
    Template *forward = decl->as<Template>();

    if (!forward || forward->makes != pattern.makes || forward->specificity != pattern.specificity ||
        (forward->isDefined && pattern.isDefined))
      continue;
    if (pattern.isDefined)
      completeTemplate(*forward, pattern);
    return;
  }
  if (isFunction && earlier && (earlier->as<Function>() || earlier->as<Template>())) {
    pattern.overload = earlier;
    symbols_.declare(&pattern);
  } else {
    check_.declare(&pattern);
  }
}

/// Gives a template that was only declared its definition.
void Parser::completeTemplate(Template &forward, const Template &definition) {
  for (auto [own, defined] : llvm::zip(forward.parameters, definition.parameters)) {
    own.name = defined.name;
    own.defaultAt = defined.defaultAt ? defined.defaultAt : own.defaultAt;
  }
  forward.declarationAt = definition.declarationAt;
  forward.parametersAt = definition.parametersAt;
  forward.isDefined = true;
  for (size_t at = 0; at < forward.instances.size(); ++at) {
    auto [arguments, decl] = forward.instances.getArrayRef()[at];
    Function *instance = decl ? decl->as<Function>() : nullptr;
    if (!instance || instance->body)
      continue;
    Deduced given(arguments.begin(), arguments.end());
    Scope *scope = bindArguments(forward, given, arguments, instance->location);
    if (Function *defined = scope ? instantiateFunction(forward, scope, arguments) : nullptr) {
      *instance = *defined;
      defined->isSuperseded = true;
      requireBody(*instance, instance->location);
    }
  }
}

void Parser::parseFunctionSpecialization() {
  Specifiers specifiers = parseSpecifiers(parseAttributes());
  Declarator declarator{nullptr, peek().location, nullptr, specifiers.type, specifiers.annotations};
  ResolvedName name = parseName();
  if (!name.decl)
    return failAt(name.location, quote(name.name) + " is not a template");
  declarator.name = name.name;
  declarator.qualifier = name.qualifier;
  Function *function = parseSignature(specifiers, declarator);
  function->arguments = name.templateArguments.value_or(TemplateArguments());
  function->isSuperseded = true;
  if (accept(tok::semi))
    return;
  functionSpecializations_.push_back(function);
  function->deferredBody = position_;
  position_ = skipBrackets(position_);
  requireBody(*function, {});
}

void Parser::parseTemplate() {
  Location location = take().location;
  if (options_.languageVersion < 2021 && !(symbols_.scope->name && symbols_.scope->name->text == "std"))
    return failAt(location, "templates exist from HLSL 2021 on");
  if (!at(tok::less)) {
    // An explicit instantiation: instances are made where they are needed anyway.
    position_ = skipDeclaration(position_);
    return;
  }
  Template &pattern = unit_.templates.emplace_back();
  pattern.scope = symbols_.scope;
  pattern.headAt = position_;
  // A member template that is defined outside its struct template has the parameters of both.
  do
    if (!parseTemplateParameters(pattern))
      return;
  while (accept(Keyword::Template));
  classifyTemplate(pattern);
  if (failed_)
    return;
  if (pattern.parameters.empty() && pattern.makes == Template::Makes::Function)
    return parseFunctionSpecialization();
  if (pattern.parameters.empty() && pattern.isQualified)
    return parseDeclaration({}, nullptr);
  position_ = skipDeclaration(pattern.parametersAt);
  if (pattern.isQualified)
    outsideMembers_.push_back(&pattern);
  else
    declareTemplate(pattern);
}

/// Looks for the body of a struct template's method among the definitions outside the struct.
void Parser::findOutsideDefinition(Function &function) {
  const Scope *owner = function.origin ? function.scope->parent : function.scope;
  for (Template *outside : outsideMembers_) {
    if (outside->name != function.name || outside->makes != Template::Makes::Function)
      continue;
    TemplateArguments arguments = owner->record ? owner->record->arguments : TemplateArguments();
    if (function.origin)
      arguments.append(function.arguments);
    Deduced given(arguments.begin(), arguments.end());
    Diagnostics::Trap trap(diagnostics_);
    Scope *scope = bindArguments(*outside, given, arguments, function.location);
    Function *defined = scope ? instantiateFunction(*outside, scope, arguments) : nullptr;
    if (!defined)
      continue;
    defined->isSuperseded = true;

    if (defined->scope->parent != owner || !haveSameParameters(*defined, function))
      continue;
    function.parameters = defined->parameters;
    function.deferredBody = defined->deferredBody;
    function.scope = defined->scope;
    return;
  }
}

/// A template that is itself an argument, as a struct without members. Null if none stands here.
const Type *Parser::parseTemplateName() {
  Decl *decl = peek().isName() && endsArgument(peek(1)) ? symbols_.lookup(peek().name) : nullptr;
  Template *named = decl ? decl->as<Template>() : nullptr;
  if (!named || named->makes == Template::Makes::Function ||
      (!named->parameters.empty() && named->parameters[0].defaultAt))
    return nullptr;
  take();
  if (!named->asArgument) {
    Record *record = symbols_.makeRecord(named->name, named->location);
    record->qualifiedName = qualify(named->scope, named->name->text);
    record->origin = named;
    named->asArgument = &record->type;
  }
  return named->asArgument;
}

TemplateArguments Parser::parseTemplateArguments() {
  Nesting nesting(*this);
  llvm::SaveAndRestore inside(inTemplateArguments_, true);
  TemplateArguments arguments;
  expect(tok::less);
  while (!acceptClosingAngle() && !failed_) {
    if (!arguments.empty() && !accept(tok::comma))
      syntaxError("',' or '>'");
    unsigned end = 0;
    if (const Type *named = parseTemplateName()) {
      arguments.push_back({named});
    } else if (atType(&end) && !(end && tokens_[end].is(tok::l_paren))) {
      arguments.push_back({parseTypeName()});
    } else {
      Expr *expr = parseBinary(0);
      std::optional<int64_t> value = check_.constantInteger(expr, "a template's argument");
      arguments.push_back({value ? expr->type : types_.error(), value});
    }
  }
  if (const Token &last = tokens_[position_ - 1];
      last.is(tok::greatergreater) && options_.languageVersion < Version202x)
    diagnostics_.error(last.location, "before HLSL 202x, two closing angle brackets need a space between them");
  return arguments;
}

Scope *Parser::bindArguments(const Template &pattern, llvm::MutableArrayRef<std::optional<TemplateArgument>> given,
                             TemplateArguments &arguments, Location use) {
  if (given.size() > pattern.parameters.size()) {
    diagnostics_.error(use, "too many template arguments for " + quote(pattern.name));
    return nullptr;
  }
  Scope *scope = symbols_.makeScope(pattern.scope);
  scope->holdsArguments = true;
  arguments.clear();
  for (auto [at, parameter] : llvm::enumerate(pattern.parameters)) {
    std::optional<TemplateArgument> argument = at < given.size() ? given[at] : std::nullopt;
    if (!argument && parameter.defaultAt) {
      Detour detour(*this, parameter.defaultAt, scope);
      inTemplateArguments_ = true;
      if (parameter.typeAt)
        argument = {nullptr, check_.constantInteger(parseBinary(0), "a template's argument")};
      else if (const Type *named = parseTemplateName())
        argument = {named};
      else
        argument = {parseTypeName()};
    }
    if (!argument || argument->value.has_value() != (parameter.typeAt != 0)) {
      if (!argument || !argument->type || !argument->type->isError())
        diagnostics_.error(use, quote(pattern.name) + " needs a " + (parameter.typeAt ? "value" : "type") +
                                    " as its argument " + llvm::Twine(at + 1));
      return nullptr;
    }
    if (parameter.typeAt) {
      Detour detour(*this, parameter.typeAt, scope);
      argument->type = parseSpecifiers().type;
      if (!argument->type->isScalar() || isFloat(argument->type->scalar)) {
        diagnostics_.error(tokens_[parameter.typeAt].location, "a template's value parameter must be an integer");
        return nullptr;
      }
      const ScalarInfo &info = infoOf(argument->type->scalar);
      int64_t value = *argument->value;
      argument->value = info.bits == 1    ? value != 0
                        : info.isUnsigned ? int64_t(value & llvm::maxUIntN(info.bits))
                                          : llvm::SignExtend64(value, info.bits);
    }
    argument->type = argument->type->canonical;
    if (argument->type->isError())
      return nullptr;
    const Template *named = argument->type->record ? argument->type->record->origin : nullptr;
    if (parameter.isTemplate != (named && named->asArgument == argument->type)) {
      diagnostics_.error(use, quote(pattern.name) + " needs a " + (parameter.isTemplate ? "template" : "type") +
                                  " as its argument " + llvm::Twine(at + 1));
      return nullptr;
    }
    if (parameter.name)
      scope->members[parameter.name] =
          parameter.isTemplate ? const_cast<Template *>(named)
          : argument->value
              ? static_cast<Decl *>(symbols_.makeConstant(parameter.name, use, argument->type, *argument->value))
              : symbols_.makeTypeName(parameter.name, use, argument->type);
    arguments.push_back(*argument);
  }
  return scope;
}

/// The arguments of `primary` that a specialisation names, with its own parameters bound in `scope`.
std::optional<TemplateArguments> Parser::specializedArguments(const Template &primary, const Template &special,
                                                              Scope *scope, Location use) {
  Diagnostics::Trap trap(diagnostics_);
  Detour detour(*this, special.patternAt, scope);
  TemplateArguments spelled = parseTemplateArguments(), whole;
  Deduced given(spelled.begin(), spelled.end());
  return !trap.caught && bindArguments(primary, given, whole, use) ? std::optional(whole) : std::nullopt;
}

std::pair<Template *, Scope *> Parser::chooseSpecialization(Template &primary, Scope *scope,
                                                            const TemplateArguments &arguments, Location use) {
  TemplateArguments own;
  // One's arguments may need an instance of `primary`, for which only the earlier ones count.
  for (Template *special : std::exchange(primary.newSpecializations, {}))
    if (std::optional<TemplateArguments> named = specializedArguments(primary, *special, special->scope, use))
      if (Template *&known = primary.specializations[*named]; !known || special->isDefined)
        known = special;
  if (auto exact = primary.specializations.find(arguments); exact != primary.specializations.end())
    return {exact->second, bindArguments(*exact->second, {}, own, use)};

  std::pair best(&primary, scope);
  for (Template *candidate : primary.partialSpecializations) {
    if (best.first != &primary && best.first->specificity > candidate->specificity && best.first->isDefined)
      continue;
    Diagnostics::Trap trap(diagnostics_);
    Deduced deduced(candidate->parameters.size());
    Scope *inner =
        deduceFromPattern(*candidate, arguments, deduced) ? bindArguments(*candidate, deduced, own, use) : nullptr;
    if (inner && !trap.caught && specializedArguments(primary, *candidate, inner, use) == arguments)
      best = {candidate, inner};
  }
  return best;
}

static Decl **findInstance(Template &pattern, const TemplateArguments &arguments) {
  auto *found = pattern.instances.find(arguments);
  return found == pattern.instances.end() ? nullptr : &found->second;
}

Decl *Parser::addInstance(Template &pattern, const TemplateArguments &arguments, Decl *instance) {
  constexpr unsigned MaxInstances = 65536;
  ++instanceCount_;
  if (instanceCount_ > MaxInstances)
    stopAt(pattern.location, "templates have more than " + llvm::Twine(MaxInstances) + " instances");
  return pattern.instances[arguments] = instance;
}

Decl *Parser::instantiate(Template &primary, const TemplateArguments &given, Location use) {
  Nesting nesting(*this, 2);
  Deduced optional(given.begin(), given.end());
  TemplateArguments arguments;
  Scope *primaryScope = failed_ ? nullptr : bindArguments(primary, optional, arguments, use);
  if (!primaryScope)
    return nullptr;
  Decl **known = findInstance(primary, arguments);
  TypeName *type = known && *known ? (*known)->as<TypeName>() : nullptr;
  bool awaitsDefinition = type && primary.makes == Template::Makes::Struct && !type->type->record->name;
  if (known && !awaitsDefinition)
    return *known;
  auto [pattern, scope] = chooseSpecialization(primary, primaryScope, arguments, use);
  Detour detour(*this, pattern->parametersAt, scope);
  if (pattern->makes == Template::Makes::Alias) {
    expect(tok::equal);
    const Type *aliased = parseTypeName();
    return aliased->isError() ? nullptr
                              : addInstance(primary, arguments, symbols_.makeTypeName(primary.name, use, aliased));
  }
  Diagnostics::Instantiation instantiation(diagnostics_, use, primary.name->text);
  if (pattern->makes == Template::Makes::Variable) {
    position_ = pattern->declarationAt;
    Specifiers specifiers = parseSpecifiers();
    Declarator declarator{primary.name, pattern->location, nullptr, specifiers.type};
    position_ = pattern->parametersAt;
    Variable *variable = parseVariable(specifiers, declarator, nullptr);
    return addInstance(primary, arguments, variable);
  }
  if (!type) {
    Record *made = symbols_.makeRecord(nullptr, pattern->location);
    made->origin = &primary;
    made->arguments = arguments;
    made->qualifiedName = qualify(primary.scope, primary.name->text) + spellArguments(arguments);
    if (made->qualifiedName.size() > 65536)
      stopAt(use, "the name of this instance is longer than 65536 characters");
    type = symbols_.makeTypeName(primary.name, pattern->location, &made->type);
    addInstance(primary, arguments, type);
  }
  if (pattern->isDefined) {
    Record &record = *type->type->record;
    record.name = primary.name;
    record.scope.parent = scope;
    record.isClass = tokens_[pattern->declarationAt].is(Keyword::Class);
    {
      llvm::SaveAndRestore head(position_, pattern->declarationAt + 1);
      record.attributes = parseAttributes();
    }
    parseStructDefinition(record);
  }
  return type;
}

Function *Parser::instantiateFunction(Template &pattern, Scope *scope, const TemplateArguments &arguments) {
  Diagnostics::Trap trap(diagnostics_);
  Detour detour(*this, pattern.declarationAt, scope);
  Nesting nesting(*this, 2);
  Specifiers specifiers = parseSpecifiers(parseAttributes());
  Declarator declarator = parseDeclarator(specifiers);
  if (declarator.qualifier) {
    // The names of the arguments hide the members of the struct that the definition belongs to.
    scope->parent = declarator.qualifier;
    declarator.qualifier = nullptr;
  }
  if (failed_)
    return nullptr;
  Function *function = parseSignature(specifiers, declarator);
  function->origin = &pattern;
  function->arguments = arguments;
  function->deferredBody = at(tok::l_brace) ? position_ : 0;
  function->isSuperseded = trap.caught;
  return trap.caught ? nullptr : function;
}

Function *Parser::deduce(Template &pattern, llvm::ArrayRef<TemplateArgument> given,
                         llvm::ArrayRef<Expr *> callArguments) {
  if (pattern.makes != Template::Makes::Function || given.size() > pattern.parameters.size())
    return nullptr;
  Deduced deduced(pattern.parameters.size());
  llvm::copy(given, deduced.begin());
  if (!deduceFromCall(pattern, callArguments, deduced))
    return nullptr;
  TemplateArguments arguments;
  Diagnostics::Trap trap(diagnostics_);
  Scope *scope = bindArguments(pattern, deduced, arguments, pattern.location);
  if (!scope || trap.caught)
    return nullptr;
  if (Decl **known = findInstance(pattern, arguments))
    return static_cast<Function *>(*known);
  Function *function = instantiateFunction(pattern, scope, arguments);
  for (Function *special : functionSpecializations_) {
    auto agrees = [](const auto &pair) {
      auto [a, b] = pair;
      return a.value ? a.value == b.value : a.type->sameAs(b.type);
    };
    if (function && special->name == pattern.name && special->scope == pattern.scope &&
        haveSameParameters(*special, *function) && special->result->sameAs(function->result) &&
        llvm::all_of(llvm::zip(special->arguments, arguments), agrees)) {
      special->origin = &pattern;
      special->self = function->self ? special->self : nullptr;
      function = special;
    }
  }
  addInstance(pattern, arguments, function);
  return function;
}

} // namespace dxkiln::hlsl
