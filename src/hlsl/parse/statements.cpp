// Statements, but for switches.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

Stmt *Parser::makeStatement(StmtKind kind, Location location, Expr *expr, llvm::ArrayRef<Stmt *> children) {
  Stmt *stmt = unit_.make<Stmt>();
  stmt->kind = kind;
  stmt->location = location;
  stmt->expr = expr;
  stmt->children = unit_.copy(children);
  return stmt;
}

Stmt *Parser::parseBlock(bool opensScope) {
  std::optional<Symbols::Block> block;
  if (opensScope)
    block.emplace(symbols_);
  llvm::SaveAndRestore scope(symbols_.scope);
  Location location = peek().location;
  llvm::SmallVector<Stmt *, 16> statements;
  expect(tok::l_brace);
  while (!at(tok::r_brace) && !at(tok::eof)) {
    unsigned start = position_;
    parseStatement(statements);
    recover(start);
  }
  expect(tok::r_brace);
  return makeStatement(StmtKind::Block, location, nullptr, statements);
}

Stmt *Parser::parseSubstatement(bool sharesScope) {
  Symbols::Block block(symbols_, sharesScope);
  if (at(tok::l_brace)) {
    Nesting nesting(*this);
    return parseBlock(/*opensScope=*/false);
  }
  Location location = peek().location;
  llvm::SmallVector<Stmt *, 2> statements;
  parseStatement(statements);
  return makeStatement(StmtKind::Block, location, nullptr, statements);
}

/// Null if no statement of control flow starts here.
Stmt *Parser::parseControl(llvm::ArrayRef<Attribute> attributes, llvm::SmallVectorImpl<Stmt *> &statements) {
  auto jump = [&](StmtKind kind, bool isAllowed) {
    const Token &token = take();
    if (!isAllowed)
      diagnostics_.error(token.location,
                         quote(token.name) + " is outside any loop" + (kind == StmtKind::Break ? " or switch" : ""));
    expect(tok::semi);
    return makeStatement(kind, token.location);
  };
  switch (peek().keyword) {
  case Keyword::If: return parseIf(attributes);
  case Keyword::For:
  case Keyword::While:
  case Keyword::Do: return parseLoop(attributes, statements);
  case Keyword::Switch: return parseSwitch(attributes);
  case Keyword::Return: return parseReturn();
  case Keyword::Break: return jump(StmtKind::Break, loopDepth_ || switchDepth_);
  case Keyword::Continue: return jump(StmtKind::Continue, loopDepth_);
  case Keyword::Discard: return jump(StmtKind::Discard, true);
  case Keyword::Case:
  case Keyword::Default:
    failAt(peek().location, switchDepth_ ? "a case label inside an 'if' or a loop is not supported"
                                         : "a case label is outside any switch");
    return nullptr;
  default: return at(tok::l_brace) ? parseBlock() : nullptr;
  }
}

static uint8_t siteOf(const Token &first) {
  switch (first.keyword) {
  case Keyword::If: return OnIf;
  case Keyword::Switch: return OnSwitch;
  case Keyword::For:
  case Keyword::While:
  case Keyword::Do: return OnLoop;
  default: return 0;
  }
}

void Parser::parseStatement(llvm::SmallVectorImpl<Stmt *> &statements) {
  Nesting nesting(*this);
  llvm::ArrayRef<Attribute> attributes = parseAttributes();
  if (at(Keyword::Using) || at(Keyword::StaticAssert) || atDeclaration())
    return parseDeclaration(attributes, &statements);
  check_.checkAttributeSites(attributes, siteOf(peek()));
  if (accept(tok::semi))
    return;
  if (Stmt *control = parseControl(attributes, statements))
    return statements.push_back(control);
  Location location = peek().location;
  Expr *expr = parseExpression();
  expect(tok::semi);
  statements.push_back(makeStatement(StmtKind::Expression, location, check_.unusedValue(expr)));
}

Expr *Parser::parseCondition(llvm::SmallVectorImpl<Stmt *> &before) {
  if (!atDeclaration())
    return parseExpression();
  Specifiers specifiers = parseSpecifiers();
  Declarator declarator = parseDeclarator(specifiers);
  if (!at(tok::equal))
    syntaxError("'='");
  return failed_ ? check_.invalid(declarator.location)
                 : check_.reference(declarator.location, parseVariable(specifiers, declarator, &before));
}

Hint Parser::hintOf(llvm::ArrayRef<Attribute> attributes, AttributeSite site) {
  bool isLoop = site == OnLoop;
  const Attribute *first = findAttribute(attributes, isLoop ? "unroll" : "branch");
  const Attribute *second = findAttribute(attributes, isLoop ? "loop" : "flatten");
  if (const Attribute *rival = second || !isLoop ? second : findAttribute(attributes, "fastopt"); first && rival)
    diagnostics_.error(rival->location, quote(first->name) + " and " + quote(rival->name) + " contradict each other");
  return first ? (isLoop ? Hint::Unroll : Hint::Branch) : second ? (isLoop ? Hint::Loop : Hint::Flatten) : Hint::None;
}

Stmt *Parser::parseIf(llvm::ArrayRef<Attribute> attributes) {
  Symbols::Block block(symbols_);
  Location location = take().location;
  llvm::SmallVector<Stmt *, 2> statements;
  expect(tok::l_paren);
  Expr *test = check_.statementCondition(parseCondition(statements));
  expect(tok::r_paren);
  if (at(tok::semi) && peek().location == tokens_[position_ - 1].location.getLocWithOffset(1) &&
      !peek(1).is(Keyword::Else))
    check_.warnOfSlip(peek().location, "empty-body", "this ';' is all that the 'if' controls");
  Stmt *ifTrue = parseSubstatement();
  Stmt *ifFalse = accept(Keyword::Else) ? parseSubstatement() : nullptr;
  Stmt *stmt = makeStatement(StmtKind::If, location, test, {ifTrue, ifFalse});
  stmt->hint = hintOf(attributes, OnIf);
  check_.effects->weight += 2;
  if (statements.empty())
    return stmt;
  statements.push_back(stmt);
  return makeStatement(StmtKind::Block, location, nullptr, statements);
}

EffectsMark Parser::markEffects() const {
  const Effects &effects = *check_.effects;
  return {unsigned(effects.writes.size()), unsigned(effects.calls.size()), effects.pendingConstants,
          effects.privateIndices, effects.weight};
}

/// The emitter knows the count. For an enclosing loop's choice of unrolling, a guess will do.
uint64_t Parser::guessTrips(const Stmt *first, const Expr *test) {
  auto valueOf = [&](const Expr *expr) {
    bool isNumber = expr && expr->isConstant && expr->type->isScalar() && isInteger(expr->type->scalar);
    return !isNumber ? std::nullopt : expr->kind == ExprKind::Literal ? expr->integer : evaluate(*expr);
  };
  auto from = valueOf(first && first->kind == StmtKind::Declaration ? first->variable->initializer : nullptr);
  auto to = valueOf(test && isComparison(test->op) ? test->operands[1] : nullptr);
  if (!from || !to)
    return 4;
  bool includesEnd = test->op == Operator::LessEqual || test->op == Operator::GreaterEqual;
  return std::clamp<int64_t>(std::abs(int64_t(int32_t(*to)) - int32_t(*from)) + includesEnd, 1, 32);
}

Stmt *Parser::parseLoop(llvm::ArrayRef<Attribute> attributes, llvm::SmallVectorImpl<Stmt *> &outer) {
  const Token &keyword = take();
  Loop *loop = unit_.make<Loop>();
  loop->testsFirst = !keyword.is(Keyword::Do);
  // Before HLSL 2021, the variables of a `for` belong to the block around it, and may hide their namesakes there.
  bool leaksVariables = keyword.is(Keyword::For) && options_.languageVersion < 2021;
  std::optional<Symbols::Block> block(std::in_place, symbols_);
  llvm::SmallVector<Stmt *, 2> before;
  llvm::SmallVector<Stmt *, 2> eachTrip;
  Expr *test = nullptr;
  if (loop->testsFirst)
    expect(tok::l_paren);
  if (keyword.is(Keyword::For)) {
    if (atDeclaration()) {
      parseDeclaration({}, &before);
    } else if (!accept(tok::semi)) {
      before.push_back(makeStatement(StmtKind::Expression, keyword.location, check_.unusedValue(parseExpression())));
      expect(tok::semi);
    }
  }
  loop->start = markEffects();
  if (loop->testsFirst && !(keyword.is(Keyword::For) && at(tok::semi)))
    test = check_.statementCondition(parseCondition(eachTrip));
  if (keyword.is(Keyword::For) && expect(tok::semi) && !at(tok::r_paren))
    loop->step = check_.unusedValue(parseExpression());
  if (loop->testsFirst)
    expect(tok::r_paren);
  loop->body = markEffects();
  ++loopDepth_;
  Stmt *body = parseSubstatement(/*sharesScope=*/!leaksVariables);
  --loopDepth_;
  if (!loop->testsFirst) {
    if (!accept(Keyword::While))
      syntaxError("'while'");
    expect(tok::l_paren);
    test = check_.statementCondition(parseExpression());
    expect(tok::r_paren);
    expect(tok::semi);
  }
  loop->end = markEffects();
  if (!eachTrip.empty()) {
    // A condition that declares a variable becomes the first statements of the body.
    Stmt *leave = makeStatement(StmtKind::Break, keyword.location);
    eachTrip.append(
        {makeStatement(StmtKind::If, keyword.location, std::exchange(test, nullptr), {nullptr, leave}), body});
    body = makeStatement(StmtKind::Block, keyword.location, nullptr, eachTrip);
  }

  Stmt *stmt = makeStatement(StmtKind::Loop, keyword.location, test, body);
  stmt->loop = loop;
  stmt->hint = hintOf(attributes, OnLoop);
  if (const Attribute *unroll = findAttribute(attributes, "unroll"); unroll && !unroll->arguments.empty()) {
    int64_t limit = unroll->arguments[0]->integer;
    if (limit < 0)
      diagnostics_.error(unroll->location, "the count of 'unroll' cannot be negative");
    loop->unrollLimit = std::clamp<int64_t>(limit, 0, UINT32_MAX);
  }
  uint64_t trips = guessTrips(before.empty() ? nullptr : before.back(), test);
  check_.effects->weight += (trips - 1) * std::min<uint64_t>(loop->end.weight - loop->start.weight, UINT32_MAX);
  before.push_back(stmt);
  block.reset();
  if (!leaksVariables)
    return before.size() == 1 ? stmt : makeStatement(StmtKind::Block, keyword.location, nullptr, before);
  for (Stmt *declaration : llvm::drop_end(before)) {
    if (declaration->kind == StmtKind::Declaration) {
      Variable *variable = declaration->variable;
      if (symbols_.lookupHere(variable->name))
        check_.warnOfSlip(variable->location, "for-redefinition",
                          quote(variable->name) + " hides an earlier variable, also after this loop");
      symbols_.declare(variable);
    }
    outer.push_back(declaration);
  }
  return stmt;
}

Stmt *Parser::parseReturn() {
  Location location = take().location;
  Function &function = *check_.function;
  Expr *value = at(tok::semi) ? nullptr : parseExpression();
  ++function.returnCount;
  if (value)
    check_.checkLoneValue(*value);
  if (expect(tok::semi) && !function.result->isError()) {
    if (!value && !function.result->isVoid())
      diagnostics_.error(location, quote(function.name) + " must return a value");
    else if (value && function.result->isVoid() && !value->type->isVoid() && !value->isError())
      diagnostics_.error(location, quote(function.name) + " is void and cannot return a value");
    else if (value)
      value = check_.convert(value, function.result);
  }
  return makeStatement(StmtKind::Return, location, value);
}

} // namespace dxkiln::hlsl
