// What holds on the paths through a function's body: that each returns a value, and assigns the `out` parameters.
#include "hlsl/ast/visit.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {
namespace {

/// A condition's value, if that is a constant.
using Truth = llvm::function_ref<std::optional<int64_t>(const Expr *)>;

bool breaksOut(const Stmt *stmt) {
  if (!stmt || stmt->kind == StmtKind::Loop || stmt->kind == StmtKind::Switch)
    return false;
  return stmt->kind == StmtKind::Break || llvm::any_of(stmt->children, breaksOut);
}

/// Whether control can come out at the end.
bool canComplete(const Stmt *stmt, Truth truth) {
  if (!stmt)
    return true;
  switch (stmt->kind) {
  case StmtKind::Return:
  case StmtKind::Break:
  case StmtKind::Continue: return false;
  case StmtKind::If: {
    std::optional<int64_t> test = truth(stmt->expr);
    return (test != 0 && canComplete(stmt->children[0], truth)) || (test != 1 && canComplete(stmt->children[1], truth));
  }
  case StmtKind::Loop:
    if (breaksOut(stmt->children[0]))
      return true;
    return stmt->expr && truth(stmt->expr) != 1 && (stmt->loop->testsFirst || canComplete(stmt->children[0], truth));
  default: break;
  }
  bool completes = stmt->kind != StmtKind::Switch;
  bool hasDefault = false;
  for (const Stmt *child : stmt->children) {
    hasDefault |= child->kind == StmtKind::Case && !child->expr;
    completes = child->kind == StmtKind::Case || (completes && canComplete(child, truth));
  }
  if (stmt->kind != StmtKind::Switch)
    return completes;
  return completes || llvm::any_of(stmt->children, breaksOut) || !(hasDefault || stmt->expr->type->isEnum());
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
  if (!checked.result->isVoid() && canComplete(checked.body, truth))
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
