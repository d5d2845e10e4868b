// Deduces template arguments by walking a parameter's tokens beside the type that it is given.
// It binds what it recognises and skips the rest, which substitution checks afterwards.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

class Parser::Deduction {
public:
  Deduction(Parser &parser, const Template &pattern, llvm::MutableArrayRef<std::optional<TemplateArgument>> deduced)
      : parser_(parser), tokens_(parser.tokens_), pattern_(pattern), deduced_(deduced), sources_(deduced.size()) {}

  /// The position of the comma or closing bracket that ends the parameter or argument at `at`.
  unsigned endOfItem(unsigned at) const {
    for (bool inDefault = false;;) {
      const Token &token = tokens_[at];
      bool closesAngle = !inDefault && (token.is(tok::greater) || token.is(tok::greatergreater));
      if (token.is(tok::comma) || token.is(tok::r_paren) || token.is(tok::eof) || token.is(tok::semi) || closesAngle)
        return at;
      inDefault |= token.is(tok::equal);
      bool opens = token.is(tok::l_paren) || token.is(tok::l_square) || token.is(tok::l_brace);
      at = opens ? parser_.skipBrackets(at) : token.is(tok::less) ? parser_.skipAngles(at) : at + 1;
    }
  }

  /// Matches the items of the list whose bracket is at `open`.
  bool matchList(unsigned open, llvm::ArrayRef<TemplateArgument> arguments, bool isCall = false) {
    for (const TemplateArgument &argument : arguments) {
      if (!match(open + 1, endOfItem(open + 1), argument, isCall))
        return false;
      open = endOfItem(open + 1);
      if (!tokens_[open].is(tok::comma))
        break;
    }
    return true;
  }

private:
  bool bind(const Name *name, TemplateArgument argument) {
    for (auto [parameter, deduced, source] : llvm::zip(pattern_.parameters, deduced_, sources_)) {
      if (parameter.name != name || (deduced && !source))
        continue;
      if (source && (argument.value ? argument.value != source->value : !argument.type->sameAs(source->type)))
        return false;
      source = argument;
      deduced = {argument.value ? nullptr : parser_.check_.concrete(argument.type)->canonical, argument.value};
    }
    return true;
  }

  /// The arguments with which `type` was made from `origin`, if it was.
  std::optional<TemplateArguments> argumentsOf(const Type *type, Decl *origin) {
    auto count = [](int64_t value) { return TemplateArgument{nullptr, value}; };
    if (TypeName *injected = origin->as<TypeName>(); injected && injected->type->record)
      origin = const_cast<Template *>(injected->type->record->origin);
    BuiltinTemplate *builtin = origin ? origin->as<BuiltinTemplate>() : nullptr;
    if (!builtin) {
      if (type->isStruct() && type->record->origin == origin)
        return type->record->arguments;
      bool hasBase = type->isStruct() && !type->record->members.empty() && type->record->members[0]->isBase;
      return hasBase ? argumentsOf(type->record->members[0]->type, origin) : std::nullopt;
    }
    if (builtin->makes != type->kind || builtin->object != type->object)
      return std::nullopt;
    if (type->in(Query))
      return TemplateArguments{count(type->count & 0xffff), count(type->count >> 16)};
    if (type->isObject())
      return TemplateArguments{{type->element}, count(type->count)};
    TemplateArgument scalar{parser_.types_.scalar(type->scalar)};
    return type->isVector() ? TemplateArguments{scalar, count(type->columns)}
                            : TemplateArguments{scalar, count(type->rows), count(type->columns)};
  }

  bool match(unsigned at, unsigned end, TemplateArgument argument, bool isCall) {
    if (argument.value)
      return at + 1 != end || !tokens_[at].isName() || bind(tokens_[at].name, argument);
    while (at < end && (tokens_[at].is(tok::l_square) ||
                        (tokens_[at].keyword != Keyword::None && tokens_[at + 1].is(tok::identifier))))
      at = tokens_[at].is(tok::l_square) ? parser_.skipBrackets(at) : at + 1;
    Scope *scope = nullptr;
    Decl *decl = nullptr;
    for (; at < end && tokens_[at].isName(); at += 2) {
      decl = scope ? parser_.symbols_.lookupIn(scope, tokens_[at].name) : parser_.symbols_.lookup(tokens_[at].name);
      if (!tokens_[at + 1].is(tok::coloncolon) || !decl || !decl->as<Namespace>())
        break;
      scope = decl->as<Namespace>()->scope;
    }
    if (at >= end || !tokens_[at].isName())
      return true;
    bool hasArguments = tokens_[at + 1].is(tok::less);
    unsigned next = hasArguments ? parser_.skipAngles(at + 1) : at + 1;
    if (tokens_[next].is(tok::coloncolon))
      return true;
    while (next < end && tokens_[next].is(tok::identifier))
      ++next;
    const Type *type = argument.type;
    for (; next < end && tokens_[next].is(tok::l_square); next = parser_.skipBrackets(next)) {
      if (!type->isArray() || !match(next + 1, parser_.skipBrackets(next) - 1, {nullptr, type->count}, false))
        return false;
      type = type->element;
    }
    if (!hasArguments)
      return scope || bind(tokens_[at].name, {type});
    if (!decl || (decl->as<Template>() && decl->as<Template>()->makes == Template::Makes::Alias))
      return true;
    std::optional<TemplateArguments> inner = argumentsOf(type, decl);
    // An argument of a call may still convert to a parameter that the other arguments decide.
    return inner ? matchList(at + 1, *inner) : isCall;
  }

  Parser &parser_;
  Tokens tokens_;
  const Template &pattern_;
  llvm::MutableArrayRef<std::optional<TemplateArgument>> deduced_;
  /// What each was deduced from, where a literal still has its own type. Nothing for one that was given.
  llvm::SmallVector<std::optional<TemplateArgument>, 4> sources_;
};

bool Parser::deduceFromCall(Template &pattern, llvm::ArrayRef<Expr *> arguments,
                            llvm::MutableArrayRef<std::optional<TemplateArgument>> deduced) {
  Detour detour(*this, pattern.parametersAt, pattern.scope);
  TemplateArguments types;
  for (const Expr *argument : arguments)
    types.push_back({argument->type});
  return Deduction(*this, pattern, deduced).matchList(pattern.parametersAt, types, /*isCall=*/true);
}

bool Parser::deduceFromPattern(Template &pattern, const TemplateArguments &arguments,
                               llvm::MutableArrayRef<std::optional<TemplateArgument>> deduced) {
  Detour detour(*this, pattern.patternAt, pattern.scope);
  return Deduction(*this, pattern, deduced).matchList(pattern.patternAt, arguments);
}

} // namespace dxkiln::hlsl
