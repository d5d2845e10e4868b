// Qualified names, and telling types from expressions.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

constexpr int64_t MaxLongVector = 1024;

const Type *Parser::builtinInstance(const BuiltinTemplate &pattern, Location location,
                                    const TemplateArguments &arguments) {
  auto fail = [&](const llvm::Twine &why) {
    diagnostics_.error(location, quote(pattern.name) + " " + why);
    return types_.error();
  };
  auto number = [&](size_t at, int64_t otherwise) {
    return at < arguments.size() ? arguments[at].value.value_or(-1) : otherwise;
  };
  if (llvm::any_of(arguments, [](const TemplateArgument &argument) { return argument.type->isError(); }))
    return types_.error();
  const Type *element = arguments.empty() || arguments[0].value ? nullptr : arguments[0].type;
  if (pattern.makes != TypeKind::Object) {
    bool isVector = pattern.makes == TypeKind::Vector;
    if (arguments.empty())
      element = types_.scalar(Scalar::Float);
    if (!element || !element->isScalar() || arguments.size() > (isVector ? 2 : 3))
      return fail(isVector ? "takes a scalar type and a length" : "takes a scalar type, rows and columns");
    int64_t limit = isVector && options_.shaderModel >= dxil::Version{6, 9} ? MaxLongVector : 4;
    if (std::min(number(1, 4), number(2, 4)) < 1 || std::max(number(1, 4), number(2, 4)) > limit)
      return fail("takes sizes from 1 to " + llvm::Twine(limit));
    return types_.modified(isVector ? types_.vector(element->scalar, number(1, 4))
                                    : types_.matrix(element->scalar, number(1, 4), number(2, 4)),
                           element->modifiers);
  }
  const ObjectInfo &object = *pattern.object;
  if (object.arguments == ObjectArguments::Flags) {
    if (arguments.empty() || arguments.size() > 2 || number(0, 0) < 0 || number(1, 0) < 0)
      return fail("takes constant ray flags");
    constexpr int64_t ForceTwoStates = 0x400;
    if (number(1, 0) && options_.shaderModel < dxil::Version{6, 9})
      return fail("takes flags of its own from shader model 6.9 on");
    if (number(0, 0) & ForceTwoStates && !(number(1, 0) & 1))
      return fail("needs RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS for RAY_FLAG_FORCE_OMM_2_STATE");
    return types_.object(&object, nullptr, number(0, 0) | number(1, 0) << 16);
  }
  if (arguments.empty() && object.arguments == ObjectArguments::OptionalElement)
    element = types_.vector(Scalar::Float, 4);
  size_t most = object.arguments >= ObjectArguments::ElementAndCount ? 2 : 1;
  size_t least = object.arguments == ObjectArguments::ElementAndCount ? 2 : 0;
  if (!element || arguments.size() > most || arguments.size() < least || number(1, 0) < 0)
    return fail(most == 2 ? "takes a type and a count" : "takes one type");
  if (object.in(Patch) && number(1, 0) == 0)
    return fail("needs at least one control point");
  check_.checkObjectElement(location, object, element);
  // DXC gives a buffer's bare matrices the default orientation whatever they say, and engines upload them so.
  return types_.object(&object, element->withoutArrays()->isMatrix() ? element->canonical : element, number(1, 0));
}

void Parser::applyTemplateArguments(ResolvedName &name) {
  Decl *decl = name.decl;
  TypeName *injected = decl->as<TypeName>();
  if (injected && at(tok::less) && injected->type->record && injected->type->record->origin &&
      name.name == injected->type->record->name)
    decl = const_cast<Template *>(injected->type->record->origin);
  if (BuiltinTemplate *builtin = decl->as<BuiltinTemplate>()) {
    name.type =
        builtinInstance(*builtin, name.location, at(tok::less) ? parseTemplateArguments() : TemplateArguments());
    return;
  }
  Template *pattern = decl->as<Template>();
  if (pattern && pattern->makes != Template::Makes::Function) {
    bool hasDefaults = !pattern->parameters.empty() && pattern->parameters[0].defaultAt;
    if (!at(tok::less) && !hasDefaults)
      diagnostics_.error(name.location, quote(name.name) + " is a template and needs arguments");
    name.decl = at(tok::less) ? instantiate(*pattern, parseTemplateArguments(), name.location)
                : hasDefaults ? instantiate(*pattern, {}, name.location)
                              : nullptr;
    if (!name.decl)
      name.type = types_.error();
  } else if (at(tok::less)) {
    for (; decl && !name.templateArguments; decl = decl->overload)
      if (decl->as<Template>())
        name.templateArguments = parseTemplateArguments();
  }
  if (TypeName *type = name.decl ? name.decl->as<TypeName>() : nullptr) {
    name.type = type->type;
    name.isConstType = type->isConst;
  }
}

Parser::ResolvedName Parser::parseName() {
  Scope *qualifier = accept(tok::coloncolon) ? &unit_.global : nullptr;
  for (;;) {
    ResolvedName name;
    accept(Keyword::Template);
    name.location = peek().location;
    name.qualifier = qualifier;
    name.name = at(Keyword::Operator) ? parseOperatorName() : expectName();
    name.decl = qualifier ? symbols_.lookupIn(qualifier, name.name) : symbols_.lookup(name.name);
    if (name.decl)
      applyTemplateArguments(name);
    if (!at(tok::coloncolon))
      return name;
    Namespace *space = name.decl ? name.decl->as<Namespace>() : nullptr;
    qualifier = space ? space->scope : name.type ? symbols_.scopeOf(name.type) : nullptr;
    // In `float ::f()`, the type ends before the colons.
    if (!qualifier && name.type && name.type->isNumeric())
      return name;
    if (!qualifier) {
      failAt(name.location, quote(name.name) + " is not a namespace, struct or enumeration");
      return name;
    }
    take();
  }
}

static bool startsSpecifiers(Keyword keyword) {
  using enum Keyword;
  switch (keyword) {
  case Class:
  case ColumnMajor:
  case Const:
  case Decltype:
  case Enum:
  case Export:
  case Extern:
  case GroupShared:
  case In:
  case Inline:
  case InOut:
  case Interface:
  case Out:
  case RowMajor:
  case SNorm:
  case Static:
  case Struct:
  case Typedef:
  case Typename:
  case Uniform:
  case UNorm:
  case Unsigned:
  case Void:

  case Centroid:
  case Linear:
  case NoInterpolation:
  case NoPerspective:
  case Shared:
  case Auto: return true;
  default: return false;
  }
}

bool Parser::atType(unsigned *end) {
  const Token &token = peek();
  if (end)
    *end = 0;
  if (!token.isName() && !token.is(tok::coloncolon))
    return startsSpecifiers(token.keyword);
  if (token.keyword != Keyword::None && peek(1).is(tok::identifier))
    return true;
  if (token.isName() && !peek(1).is(tok::coloncolon)) {
    Decl *decl = symbols_.lookup(token.name);
    Template *pattern = decl ? decl->as<Template>() : nullptr;
    bool makesType = pattern && (pattern->makes == Template::Makes::Struct || pattern->makes == Template::Makes::Alias);
    if (!decl || !(decl->as<TypeName>() || decl->as<BuiltinTemplate>() || makesType))
      return false;
    if (!peek(1).is(tok::less)) {
      if (end)
        *end = position_ + 1;
      return true;
    }
  }
  std::tuple key(position_, symbols_.scope, symbols_.frame);
  if (!knownTypes_.contains(key)) {
    Diagnostics::Trap trap(diagnostics_);
    llvm::SaveAndRestore start(position_);
    bool isType = parseName().type != nullptr;
    knownTypes_[key] = {isType, position_};
    failed_ = diagnostics_.shouldStop();
  }
  auto [isType, after] = knownTypes_[key];
  if (end)
    *end = after;
  return isType;
}

bool Parser::atDeclaration() {
  unsigned end = 0;
  if (atType(&end)) {
    // As in C++, `int(x) = 1` declares.
    unsigned length = end - position_;
    return !end || !peek(length).is(tok::l_paren) ||
           (peek(length + 1).isName() && peek(length + 2).is(tok::r_paren) &&
            (peek(length + 3).is(tok::equal) || peek(length + 3).is(tok::l_square)));
  }
  // Two names in a row can only be a declaration, here with an unknown type.
  return peek().isName() && peek(1).isName();
}

} // namespace dxkiln::hlsl
