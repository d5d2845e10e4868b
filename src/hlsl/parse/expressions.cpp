// Expressions.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {
namespace {

struct BinaryOperator {
  Operator op = Operator::None;
  unsigned precedence = 0;
};

BinaryOperator binaryOperator(tok::TokenKind kind) {
  using enum Operator;
  switch (kind) {
  case tok::pipepipe: return {LogicalOr, 1};
  case tok::ampamp: return {LogicalAnd, 2};
  case tok::pipe: return {BitOr, 3};
  case tok::caret: return {BitXor, 4};
  case tok::amp: return {BitAnd, 5};
  case tok::equalequal: return {Equal, 6};
  case tok::exclaimequal: return {NotEqual, 6};
  case tok::less: return {Less, 7};
  case tok::greater: return {Greater, 7};
  case tok::lessequal: return {LessEqual, 7};
  case tok::greaterequal: return {GreaterEqual, 7};
  case tok::lessless: return {ShiftLeft, 8};
  case tok::greatergreater: return {ShiftRight, 8};
  case tok::plus: return {Add, 9};
  case tok::minus: return {Subtract, 9};
  case tok::star: return {Multiply, 10};
  case tok::slash: return {Divide, 10};
  case tok::percent: return {Remainder, 10};
  default: return {};
  }
}

std::optional<Operator> assignmentOperator(tok::TokenKind kind) {
  using enum Operator;
  switch (kind) {
  case tok::equal: return None;
  case tok::plusequal: return Add;
  case tok::minusequal: return Subtract;
  case tok::starequal: return Multiply;
  case tok::slashequal: return Divide;
  case tok::percentequal: return Remainder;
  case tok::lesslessequal: return ShiftLeft;
  case tok::greatergreaterequal: return ShiftRight;
  case tok::ampequal: return BitAnd;
  case tok::pipeequal: return BitOr;
  case tok::caretequal: return BitXor;
  default: return std::nullopt;
  }
}

bool isValue(Decl *decl) { return decl && (decl->as<Variable>() || decl->as<Field>()); }

} // namespace

Expr *Parser::parseExpression() {
  Expr *expr = parseAssignment();
  while (at(tok::comma)) {
    Location location = take().location;
    expr = check_.comma(location, expr, parseAssignment());
  }
  return expr;
}

Expr *Parser::parseAssignment() {
  Nesting nesting(*this);
  Expr *left = parseBinary(0);
  std::optional<Operator> op = assignmentOperator(peek().kind);
  if (!op)
    return left;
  Location location = take().location;
  return check_.assign(location, *op, left, parseAssignment());
}

/// A precedence of zero takes `?:` too.
Expr *Parser::parseBinary(unsigned minimumPrecedence) {
  Expr *left = parseUnary();
  for (;;) {
    auto [op, precedence] = binaryOperator(peek().kind);
    if (precedence <= minimumPrecedence ||
        (inTemplateArguments_ && (op == Operator::Greater || op == Operator::ShiftRight)))
      break;
    Location location = take().location;
    position_ += op == Operator::ShiftRight;
    left = check_.binary(location, op, left, parseBinary(precedence));
  }
  if (minimumPrecedence != 0 || !at(tok::question))
    return left;
  Location location = take().location;
  Expr *ifTrue = parseExpression();
  expect(tok::colon);
  return check_.conditional(location, left, ifTrue, parseAssignment());
}

Expr *Parser::parseSizeof() {
  Location location = take().location;
  if (accept(tok::l_paren)) {
    unsigned end = 0;
    if (atType(&end) && !(end && tokens_[end].is(tok::l_paren))) {
      llvm::SaveAndRestore brackets(inTemplateArguments_, false);
      const Type *type = parseTypeName();
      expect(tok::r_paren);
      return check_.sizeOf(location, type);
    }
    --position_;
  }
  Effects unevaluated;
  llvm::SaveAndRestore effects(check_.effects, &unevaluated);
  return check_.sizeOf(location, parseUnary()->type);
}

Expr *Parser::parseUnary() {
  const Token &token = peek();
  auto operand = [&] {
    Nesting nesting(*this);
    take();
    return parseUnary();
  };
  switch (token.kind) {
  case tok::plus: return check_.unary(token.location, Operator::Plus, operand());
  case tok::minus: return check_.unary(token.location, Operator::Negate, operand());
  case tok::tilde: return check_.unary(token.location, Operator::BitNot, operand());
  case tok::exclaim: return check_.unary(token.location, Operator::LogicalNot, operand());
  case tok::plusplus: return check_.increment(token.location, Operator::Add, operand(), false);
  case tok::minusminus: return check_.increment(token.location, Operator::Subtract, operand(), false);
  case tok::l_paren: break;
  default: return token.is(Keyword::Sizeof) ? parseSizeof() : parsePostfix(parsePrimary());
  }
  take();
  unsigned end = 0;
  bool isCast = atType(&end) && !(end && tokens_[end].is(tok::l_paren));
  llvm::SaveAndRestore brackets(inTemplateArguments_, false);
  if (!isCast) {
    // Parentheses around a function's name keep a macro of that name from expanding.
    if (peek().isName() && peek(1).is(tok::r_paren) && peek(2).is(tok::l_paren) &&
        !isValue(symbols_.lookup(peek().name))) {
      Callee callee{peek().name, peek().location};
      position_ += 2;
      return parsePostfix(check_.call(callee, parseArguments()));
    }
    Expr *inner = parseExpression();
    expect(tok::r_paren);
    inner->isParenthesized = true;
    return parsePostfix(inner);
  }
  const Type *type = parseTypeName();
  if (!at(tok::r_paren)) {
    syntaxError("')'");
    return check_.invalid(token.location);
  }
  return check_.convert(operand(), type, Conversion::Explicit);
}

llvm::SmallVector<Expr *, 8> Parser::parseArguments() {
  llvm::SaveAndRestore brackets(inTemplateArguments_, false);
  llvm::SmallVector<Expr *, 8> arguments;
  if (expect(tok::l_paren) && !at(tok::r_paren)) {
    do
      arguments.push_back(parseAssignment());
    while (accept(tok::comma));
  }
  if (!expect(tok::r_paren))
    arguments.assign(1, check_.invalid({}));
  return arguments;
}

Expr *Parser::parseMember(Expr *object) {
  bool isTemplate = accept(Keyword::Template);
  Callee callee{nullptr, peek().location, nullptr, object};
  if (peek(1).is(tok::coloncolon)) {
    ResolvedName qualified = parseName();
    if (Field *field = qualified.decl ? qualified.decl->as<Field>() : nullptr)
      return check_.field(qualified.location, object, field);
    callee = qualified;
    callee.object = object;
  } else {
    callee.name = at(Keyword::Operator) ? parseOperatorName() : expectName();
  }
  if (at(tok::less)) {
    const Type *type = object->type->in(View) ? object->type->element : object->type;
    Decl *decl = type->isStruct() ? symbols_.lookupIn(&type->record->scope, callee.name) : nullptr;
    for (; decl; decl = decl->overload)
      isTemplate |= decl->as<Template>() != nullptr;
    if (isTemplate || type->in(Bytes))
      callee.templateArguments = parseTemplateArguments();
  }
  if (failed_)
    return check_.invalid(callee.location);
  if (!at(tok::l_paren))
    return check_.member(callee.location, object, callee.name);
  const Type *type = object->type;
  Decl *decl = type->isStruct() ? symbols_.lookupIn(&type->record->scope, callee.name) : nullptr;
  return decl && decl->as<Field>() ? check_.member(callee.location, object, callee.name)
                                   : check_.call(callee, parseArguments());
}

Expr *Parser::parsePostfix(Expr *expr) {
  for (;;) {
    Location location = peek().location;
    if (accept(tok::period)) {
      expr = parseMember(expr);
    } else if (accept(tok::l_square)) {
      llvm::SaveAndRestore brackets(inTemplateArguments_, false);
      Expr *index = parseExpression();
      expect(tok::r_square);
      expr = check_.index(location, expr, index, at(tok::period) || at(tok::l_square));
    } else if (at(tok::plusplus) || at(tok::minusminus)) {
      expr = check_.increment(location, take().is(tok::plusplus) ? Operator::Add : Operator::Subtract, expr, true);
    } else if (at(tok::l_paren)) {
      llvm::SmallVector<Expr *, 8> operands = parseArguments();
      operands.insert(operands.begin(), expr);
      Expr *call = expr->isError() ? expr : check_.callOperator(location, "()", operands);
      expr = call ? call : check_.error(location, quote(expr->type) + " cannot be called");
    } else {
      if (expr->kind == ExprKind::ResourcePlane)
        return check_.error(expr->location, "'mips' and 'sample' take two indices");
      return expr;
    }
  }
}

Expr *Parser::parseNamedExpression() {
  ResolvedName name = parseName();
  if (failed_)
    return check_.invalid(name.location);
  if (name.type)
    return name.type->isError() && !at(tok::l_paren) ? check_.invalid(name.location)
                                                     : check_.construct(name.location, name.type, parseArguments());
  if (Variable *variable = name.decl ? name.decl->as<Variable>() : nullptr)
    return check_.reference(name.location, variable);
  if (Field *field = name.decl ? name.decl->as<Field>() : nullptr)
    return check_.field(name.location, check_.self(name.location), field);
  if (at(tok::l_paren))
    return check_.call(name, parseArguments());
  if (name.decl)
    return check_.error(name.location, quote(name.name) + " is not a value");
  llvm::StringRef near = symbols_.suggest(name.name);
  return check_.error(name.location, "unknown name " + quote(name.name) +
                                         (near.empty() ? "" : "; did you mean '" + near.str() + "'?"));
}

Expr *Parser::parsePrimary() {
  const Token &token = peek();
  if (token.isName() || token.is(tok::coloncolon) || token.is(Keyword::Operator) || accept(Keyword::Typename))
    return parseNamedExpression();
  if (token.is(tok::numeric_constant))
    return parseNumber();
  if (token.is(tok::string_literal))
    return parseString();
  if (token.is(tok::char_constant))
    return parseCharacter();
  if (token.is(Keyword::True) || token.is(Keyword::False))
    return check_.integer(token.location, Scalar::Bool, take().is(Keyword::True));
  if (accept(Keyword::This))
    return check_.self(token.location);
  if (token.is(Keyword::Unsigned) || token.is(Keyword::Void)) {
    const Type *type = parseSpecifiers().type;
    return check_.construct(token.location, type, parseArguments());
  }
  syntaxError("an expression");
  return check_.invalid(token.location);
}

} // namespace dxkiln::hlsl
