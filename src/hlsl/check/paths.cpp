// What holds on the paths through a function's body: that each returns a value, and assigns the `out` parameters.
#include "hlsl/ast/visit.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {
namespace {

/// A condition's value, if that is a constant.
using Truth = llvm::function_ref<std::optional<int64_t>(const Expr *)>;

/// How control can leave a statement that it has reached, other than by `return` and `continue`.
struct Exits {
  bool atEnd = false;
  bool byBreak = false;
};

Exits exitsOf(const Stmt *stmt, Truth truth);

/// Of a block, or of a switch whose labels `isEntry` picks.
Exits exitsOfSequence(const Stmt &stmt, Truth truth, llvm::function_ref<bool(const Stmt &)> isEntry) {
  Exits exits = {.atEnd = stmt.kind != StmtKind::Switch};
  for (const Stmt *child : stmt.children) {
    if (child->kind == StmtKind::Case) {
      exits.atEnd |= isEntry(*child);
    } else if (exits.atEnd) {
      const Exits own = exitsOf(child, truth);
      exits = {own.atEnd, own.byBreak || exits.byBreak};
    }
  }
  return exits;
}

Exits exitsOfSwitch(const Stmt &stmt, Truth truth) {
  const std::optional<int64_t> chosen = truth(stmt.expr);
  const Stmt *fallback = nullptr, *match = nullptr;
  for (const Stmt *child : stmt.children) {
    if (child->kind == StmtKind::Case && !child->expr)
      fallback = child;
    else if (child->kind == StmtKind::Case && chosen && truth(child->expr) == chosen)
      match = child;
  }
  const Exits inner =
      exitsOfSequence(stmt, truth, [&](const Stmt &label) { return !chosen || &label == (match ? match : fallback); });
  return {inner.atEnd || inner.byBreak || !(match || fallback || stmt.expr->type->isEnum())};
}

Exits exitsOf(const Stmt *stmt, Truth truth) {
  if (!stmt)
    return {.atEnd = true};
  switch (stmt->kind) {
  case StmtKind::Return:
  case StmtKind::Continue: return {};
  case StmtKind::Break: return {.byBreak = true};
  case StmtKind::If: {
    if (std::optional<int64_t> test = truth(stmt->expr))
      return exitsOf(stmt->children[*test == 0], truth);
    const Exits first = exitsOf(stmt->children[0], truth), second = exitsOf(stmt->children[1], truth);
    return {first.atEnd || second.atEnd, first.byBreak || second.byBreak};
  }
  case StmtKind::Loop: {
    const Exits body = exitsOf(stmt->children[0], truth);
    return {body.byBreak || (stmt->expr && truth(stmt->expr) != 1 && (stmt->loop->testsFirst || body.atEnd))};
  }
  case StmtKind::Switch: return exitsOfSwitch(*stmt, truth);
  default: return exitsOfSequence(*stmt, truth, [](const Stmt &) { return true; });
  }
}

/// Finds a way out of a function that has not so much as named a variable.
class UnassignedExit {
public:
  UnassignedExit(const Variable &variable, Truth truth) : variable_(variable), truth_(truth) {}

  /// Whether control passes `stmt` with the variable surely untouched. `end` is where the function ends, if it does so
  /// right after.
  bool passes(const Stmt *stmt, Location end = {}) {
    if (!stmt)
      return leaveAt(end);
    if (isNamedIn(stmt->expr))
      return false;
    switch (stmt->kind) {
    case StmtKind::Return: return leaveAt(stmt->location);
    case StmtKind::Block:
      return stmt->children.empty()
                 ? leaveAt(end)
                 : llvm::all_of(stmt->children.drop_back(), [&](const Stmt *child) { return passes(child); }) &&
                       passes(stmt->children.back(), end);
    case StmtKind::If: {
      if (std::optional<int64_t> test = truth_(stmt->expr))
        return passes(stmt->children[*test == 0], end);
      bool passesFirst = passes(stmt->children[0], end);
      return passes(stmt->children[1], end) && passesFirst;
    }
    default: return !isNamedIn(stmt) && leaveAt(end);
    }
  }

  Location found;

private:
  template <typename Node> bool isNamedIn(const Node *node) const {
    bool isNamed = false;
    visit(node, [&](const Expr &expr) {
      isNamed |= expr.kind == ExprKind::Variable && expr.variable == &variable_;
      return !isNamed;
    });
    return isNamed;
  }
  bool leaveAt(Location exit) {
    found = found.isValid() ? found : exit;
    return exit.isInvalid();
  }

  const Variable &variable_;
  Truth truth_;
};

} // namespace

void Checker::checkFunctionBody(const Function &checked, Location end) {
  if (diagnostics_.hasErrors())
    return;
  auto truth = [&](const Expr *test) { return test->isConstant ? host_.evaluate(*test) : std::nullopt; };
  if (!checked.result->isVoid() && exitsOf(checked.body, truth).atEnd)
    diagnostics_.warning(end, "return-type", quote(checked.name) + " can reach its end without returning a value",
                         Gravity::Error);
  for (const Variable *parameter : checked.parameters) {
    if (parameter->isIn || !parameter->type->isScalar() ||
        findAttribute(parameter->annotations.attributes, "maybe_unused"))
      continue;
    UnassignedExit exit(*parameter, truth);
    exit.passes(checked.body, end);
    if (exit.found.isValid())
      diagnostics_.warning(exit.found, "parameter-usage",
                           "the 'out' parameter " + quote(parameter->name) + " can have no value here");
  }
}

} // namespace dxkiln::hlsl
