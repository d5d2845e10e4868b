// Warnings of code that is valid but seldom what was meant. Macros and templates are exempt: what is odd in one
// expansion or instance may be needed in another.

#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

void Checker::warnOfSlip(Location location, llvm::StringRef group, const llvm::Twine &message) {
  if (location.isFileID() && !(function && isInstance(*function)))
    diagnostics_.warning(location, group, message);
}

void Checker::checkPrecedence(Location location, Operator op, const Expr &left, const Expr &right) {
  auto isBare = [](const Expr &operand) { return operand.kind == ExprKind::Binary && !operand.isParenthesized; };
  auto compares = [&](const Expr &operand) { return isBare(operand) && isComparison(operand.op); };
  auto adds = [&](const Expr &operand) {
    return isBare(operand) && (operand.op == Operator::Add || operand.op == Operator::Subtract);
  };
  if (isBitwise(op) && compares(left) != compares(right) && !isBitwise(left.op) && !isBitwise(right.op))
    warnOfSlip(location, "parentheses", "the comparison is made before '" + spellingOf(op) + "'; add parentheses");
  else if (isShift(op) && (adds(left) || adds(right)))
    warnOfSlip(location, "shift-op-parentheses", "the sum is made before '" + spellingOf(op) + "'; add parentheses");
}

Expr *Checker::statementCondition(Expr *expr) {
  if (expr->kind == ExprKind::Assign && expr->op == Operator::None && !expr->isParenthesized)
    warnOfSlip(expr->location, "parentheses", "this condition assigns; write '==', or else add parentheses");
  return condition(expr);
}

Expr *Checker::unusedValue(Expr *expr) {
  // A cast or a comma is how code says that it has no use for a value.
  bool isDeliberate = expr->type->isVoid() || expr->kind == ExprKind::Comma || expr->kind == ExprKind::Index;
  if (expr->isCheap && !expr->isError() && !isDeliberate)
    warnOfSlip(expr->location, isComparison(expr->op) ? "unused-comparison" : "unused-value", "this value is not used");
  return concrete(expr);
}

void Checker::checkLoneValue(const Expr &value) {
  if (value.kind == ExprKind::Comma && value.operands[0]->isCheap)
    warnOfSlip(value.location, "comma-in-init", "only the last of these values counts; a constructor needs its type");
}

} // namespace dxkiln::hlsl
