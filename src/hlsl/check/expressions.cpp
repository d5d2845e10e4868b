// Expression nodes, literals and constants.
#include "hlsl/ast/layout.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

constexpr unsigned MaxExpressionDepth = 2048;

Expr *Checker::make(ExprKind kind, Location location, const Type *type, llvm::ArrayRef<Expr *> operands) {
  using enum ExprKind;
  Expr *expr = unit_.make<Expr>();
  expr->kind = kind;
  expr->location = location;
  expr->type = type;
  expr->operands = unit_.copy(operands);
  bool isPure = kind != Assign && kind != PostAssign && kind != Call && kind != ResourceElement && kind != HeapElement;
  expr->isConstant = expr->isCheap = isPure;
  for (const Expr *operand : operands) {
    if (!operand)
      continue;
    expr->isConstant &= operand->isConstant;
    expr->isCheap &= operand->isCheap;
    expr->readsAggregate |= operand->readsAggregate || !operand->type->isScalar();
    expr->depth = std::max<uint16_t>(expr->depth, operand->depth + 1);
  }
  if (expr->depth > MaxExpressionDepth)
    return error(location, "the expression is nested more than " + llvm::Twine(MaxExpressionDepth) + " levels deep");
  if (!expr->isConstant && (kind == Unary || kind == Binary || kind == Select || kind == Conditional))
    effects->weight += type->scalarCount;
  return expr;
}

Expr *Checker::invalid(Location location) { return make(ExprKind::Error, location, types_.error()); }

Expr *Checker::error(Location location, const llvm::Twine &message) {
  diagnostics_.error(location, message);
  return invalid(location);
}

Expr *Checker::integer(Location location, Scalar scalar, int64_t value) {
  Expr *literal = make(ExprKind::Literal, location, types_.scalar(scalar));
  literal->integer = value;
  return literal;
}

Expr *Checker::real(Location location, Scalar scalar, double value) {
  Expr *literal = make(ExprKind::Literal, location, types_.scalar(scalar));
  literal->real = value;
  return literal;
}

Expr *Checker::string(Location location, llvm::StringRef text) {
  Expr *literal = make(ExprKind::String, location, types_.string());
  literal->text = new (unit_.arena) Name{text.copy(unit_.arena)};
  return literal;
}

Expr *Checker::sizeOf(Location location, const Type *type) {
  if (type->isError() || !requireComplete(location, type, "the operand of sizeof"))
    return invalid(location);
  if (type->hasObject || type->kind == TypeKind::String || (type->isNumeric() && isLiteral(type->scalar)))
    return error(location, quote(type) + " has no size");
  return integer(location, Scalar::Uint, BufferLayout().sizeOf(type));
}

std::optional<int64_t> Checker::constantInteger(Expr *expr, const llvm::Twine &what) {
  if (expr->isError())
    return std::nullopt;
  if (expr->isConstant && expr->readsAggregate) {
    diagnostics_.error(expr->location, what + " cannot come from a vector, matrix, array or struct");
    return std::nullopt;
  }
  if (expr->type->isScalar() && !isFloat(expr->type->scalar) && expr->isConstant) {
    if (expr->kind == ExprKind::Literal && expr->type->scalar == Scalar::LiteralInt)
      return expr->integer;
    if (auto value = host_.evaluate(*expr))
      return value;
  }
  diagnostics_.error(expr->location, what + " must be a constant integer");
  return std::nullopt;
}

bool Checker::requireModel(Location location, dxil::Version model, const llvm::Twine &what) {
  if (options_.shaderModel >= model)
    return true;
  diagnostics_.error(location,
                     what + " needs shader model " + llvm::Twine(model.major) + "." + llvm::Twine(model.minor));
  return false;
}

} // namespace dxkiln::hlsl
