// Switch statements. Their labels and statements form one list, whatever blocks they stand in.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

struct Parser::SwitchBody {
  const Type *type;
  llvm::SmallVector<Stmt *, 16> statements;
  llvm::SmallDenseSet<int64_t> seen;
  bool hasDefault = false;
  /// A variable in scope whose initial value a jump to the next label would pass by.
  const Variable *initialized = nullptr;
};

void Parser::parseCase(SwitchBody &body) {
  const Token &keyword = take();
  Stmt *label = body.statements.emplace_back(makeStatement(StmtKind::Case, keyword.location));
  check_.effects->weight += 2;
  if (keyword.is(Keyword::Default)) {
    if (std::exchange(body.hasDefault, true))
      diagnostics_.error(keyword.location, "a switch has only one default");
  } else {
    label->expr = parseAssignment();
    if (const Type *type = label->expr->type;
        isScopedEnum(type) || isScopedEnum(body.type) || (type->isEnum() && body.type->isEnum()))
      label->expr = check_.convert(label->expr, body.type);
    std::optional<int64_t> value = check_.constantInteger(label->expr, "a case's value");
    label->caseValue = llvm::SignExtend64(value.value_or(0), infoOf(body.type->scalar).bits);
    // The set keeps the two largest numbers for itself.
    if (value && label->caseValue < INT64_MAX - 1 && !body.seen.insert(label->caseValue).second)
      diagnostics_.error(label->expr->location, "an earlier case has the same value");
  }
  if (body.initialized)
    diagnostics_.error(keyword.location, "a jump here would pass the initial value of " +
                                             quote(body.initialized->name) + "; put its case in braces");
  if (expect(tok::colon) && at(tok::r_brace))
    diagnostics_.error(keyword.location, "a label needs a statement after it");
}

/// Whether the braces at `open` hold a label of the switch around them.
bool Parser::holdsCase(unsigned open) const {
  for (unsigned at = open, end = skipBrackets(open); at < end; ++at) {
    if (tokens_[at].is(Keyword::Case) || tokens_[at].is(Keyword::Default))
      return true;
    if (tokens_[at].is(Keyword::Switch))
      at = skipDeclaration(at) - 1;
  }
  return false;
}

/// Parses a block, or else one statement with its labels.
void Parser::parseCases(SwitchBody &body) {
  Nesting nesting(*this);
  Symbols::Block block(symbols_);
  llvm::SaveAndRestore outer(body.initialized);
  bool hasBraces = accept(tok::l_brace);
  for (bool isDone = false; !isDone && !at(tok::r_brace) && !at(tok::eof);) {
    unsigned start = position_;
    if (at(Keyword::Case) || at(Keyword::Default)) {
      parseCase(body);
    } else if (at(tok::l_brace) && holdsCase(position_)) {
      parseCases(body);
    } else {
      size_t count = body.statements.size();
      parseStatement(body.statements);
      for (const Stmt *added : llvm::drop_begin(body.statements, count))
        if (added->kind == StmtKind::Declaration && added->variable->initializer &&
            body.statements.back()->kind != StmtKind::Loop)
          body.initialized = added->variable;
      isDone = !hasBraces;
    }
    recover(start);
  }
  if (hasBraces)
    expect(tok::r_brace);
}

Stmt *Parser::parseSwitch(llvm::ArrayRef<Attribute> attributes) {
  Symbols::Block block(symbols_);
  Location location = take().location;
  llvm::SmallVector<Stmt *, 16> before;
  expect(tok::l_paren);
  Expr *value = check_.concrete(parseCondition(before));
  if (!value->isError() && (!value->type->isNumeric() || value->type->scalarCount != 1))
    value = check_.error(value->location, "a switch needs an integer, not " + quote(value->type));
  else if (!value->type->isEnum())
    value = check_.convert(value, types_.scalar(infoOf(value->type->scalar).bits < 32 || isFloat(value->type->scalar)
                                                    ? Scalar::Int
                                                    : value->type->scalar));
  expect(tok::r_paren);
  llvm::SaveAndRestore depth(switchDepth_, switchDepth_ + 1);
  SwitchBody body{value->type};
  parseCases(body);
  // A jump to a later case passes declarations by, so those stand before the switch and are assigned in it.
  for (Stmt *&inner : body.statements) {
    if (inner->kind != StmtKind::Declaration)
      continue;
    Variable *variable = inner->variable;
    before.push_back(std::exchange(inner, makeStatement(StmtKind::Block, inner->location)));
    variable->isWritten = true;
    if (Expr *initializer = std::exchange(variable->initializer, nullptr)) {
      variable->isConst = false;
      inner->kind = StmtKind::Expression;
      inner->expr =
          check_.assign(inner->location, Operator::None, check_.reference(inner->location, variable), initializer);
    }
  }
  before.push_back(makeStatement(StmtKind::Switch, location, value, body.statements));
  before.back()->hint = hintOf(attributes, OnSwitch);
  return makeStatement(StmtKind::Block, location, nullptr, before);
}

} // namespace dxkiln::hlsl
