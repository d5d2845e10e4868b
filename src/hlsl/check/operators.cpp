// Unary, binary and conditional operators, and assignment.
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

static bool needsIntegers(Operator op) {
  return (op >= Operator::ShiftLeft && op <= Operator::BitXor) || op == Operator::BitNot;
}

static Expr *withOperator(Expr *expr, Operator op) {
  expr->op = op;
  return expr;
}

Expr *Checker::unary(Location location, Operator op, Expr *operand) {
  const Type *type = operand->type;
  if (type->isError())
    return operand;
  if (Expr *overloaded = callOperator(location, spellingOf(op), operand))
    return overloaded;
  if (!type->isNumeric() || (needsIntegers(op) && isFloat(type->scalar)) || isScopedEnum(type))
    return error(location, "'" + spellingOf(op) + "' does not take " + quote(type));
  if (op == Operator::Negate && operand->kind == ExprKind::Literal && isFloat(type->scalar))
    return real(location, type->scalar, -operand->real);
  if (op == Operator::Negate && operand->kind == ExprKind::Literal && type->scalar == Scalar::LiteralInt)
    return integer(location, type->scalar, int64_t(0 - uint64_t(operand->integer)));
  Scalar scalar = op == Operator::LogicalNot ? Scalar::Bool : type->scalar == Scalar::Bool ? Scalar::Int : type->scalar;
  if (!type->isEnum() || op == Operator::LogicalNot)
    type = types_.withScalar(type, scalar);
  return withOperator(make(ExprKind::Unary, location, type, convertNumeric(operand, type)), op);
}

Expr *Checker::increment(Location location, Operator op, Expr *operand, bool postfix) {
  const Type *type = operand->type;
  if (type->isError())
    return operand;
  if (!type->isNumeric() || type->scalar == Scalar::Bool || type->isEnum())
    return error(location, quote(type) + " cannot be incremented or decremented");
  Expr *expr = assign(location, op, operand, integer(location, Scalar::LiteralInt, 1));
  if (postfix && !expr->isError()) {
    expr->kind = ExprKind::PostAssign;
    expr->isAssignable = false;
  }
  return expr;
}

/// The larger shape if the smaller is a scalar, and otherwise the smaller. Null if neither fits the other.
const Type *Checker::commonShape(const Type *left, const Type *right) {
  if (left->kind == right->kind && left->rows == right->rows && left->columns == right->columns)
    return left;
  if (left->scalarCount < right->scalarCount)
    std::swap(left, right);
  const Type *larger = types_.withScalar(left, Scalar::Int);
  const Type *smaller = types_.withScalar(right, Scalar::Int);
  return canConvert(smaller, larger) ? left : canConvert(larger, smaller) ? right : nullptr;
}

/// The type to which both operands are converted. Null after an error.
const Type *Checker::operationType(Location location, Operator op, Expr *left, Expr *right, bool assigns) {
  auto fail = [&](const llvm::Twine &why) {
    diagnostics_.error(location, "'" + spellingOf(op) + "' does not take " + quote(left->type) + " and " +
                                     quote(right->type) + why);
    return nullptr;
  };
  if (!left->type->isNumeric() || !right->type->isNumeric())
    return fail("");
  Scalar first = left->type->scalar;
  Scalar second = right->type->scalar;
  if (needsIntegers(op) && (isFloat(first) || isFloat(second)))
    return fail(": it needs integers");
  if ((isScopedEnum(left->type) || isScopedEnum(right->type)) && !(isComparison(op) && left->type == right->type))
    return fail(": a scoped enumeration needs a cast");
  if (left->type->isEnum() && left->type != right->type && (right->type->isEnum() || assigns))
    return fail(" without a cast");
  if (left->type->isEnum() && left->type == right->type && !isLogical(op))
    return left->type;
  const Type *shape = assigns ? left->type : commonShape(left->type, right->type);
  if (!shape)
    return fail(": their shapes differ");
  bool keepsBool = isComparison(op) || isBitwise(op);
  if (assigns && first == Scalar::Bool && !keepsBool)
    return fail("");
  Scalar scalar = isLogical(op) ? Scalar::Bool : isShift(op) ? first : commonScalar(first, second);
  // A 32-bit `half` stays one only beside itself, a bool or a literal.
  if (Scalar other = first == scalar ? second : first;
      scalar == Scalar::Half && other != scalar && other != Scalar::Bool && !isLiteral(other))
    scalar = Scalar::Float;
  if (isShift(op) && isLiteral(first) && !isLiteral(second)) {
    scalar = second == Scalar::Uint ? Scalar::Uint : Scalar::Int;
    diagnostics_.warning(location, "ambig-lit-shift",
                         "a literal without a suffix is shifted as '" + infoOf(scalar).name +
                             "'; write 1u or 1ll to choose");
  }
  if (scalar == Scalar::Bool && !isLogical(op) && (!keepsBool || (isComparison(op) && op < Operator::Equal)))
    scalar = Scalar::Int;
  if ((op == Operator::Divide || op == Operator::Remainder) && isMinimumPrecision(scalar) && isInteger(scalar) &&
      !isUnsigned(scalar))
    return fail(": signed integers of minimum precision cannot be divided");
  if (op == Operator::Remainder && scalar == Scalar::Double)
    return fail(": doubles have no remainder");
  const Type *type = types_.withScalar(shape, scalar);
  return isComparison(op) && !(left->isConstant && right->isConstant) ? concrete(type) : type;
}

Expr *Checker::binary(Location location, Operator op, Expr *left, Expr *right) {
  if (left->isError() || right->isError())
    return invalid(location);
  if (Expr *overloaded = callOperator(location, spellingOf(op), {left, right}))
    return overloaded;
  checkPrecedence(location, op, *left, *right);
  const Type *type = operationType(location, op, left, right, false);
  if (!type)
    return invalid(location);
  bool shortCircuits = isLogical(op) && modern();
  if (shortCircuits && type->scalarCount != 1)
    return error(location, "'" + spellingOf(op) + "' takes scalars; use " +
                               (op == Operator::LogicalAnd ? "and" : "or") + "() for vectors and matrices");
  for (const Expr *operand : {left, right})
    if (operand->type->scalarCount > type->scalarCount)
      warnOfLoss(operand, types_.withScalar(type, operand->type->scalar));
  const Type *result = isComparison(op) ? types_.withScalar(type, Scalar::Bool) : type;
  ExprKind kind = shortCircuits ? ExprKind::ShortCircuit : ExprKind::Binary;
  return withOperator(make(kind, location, result, {convertNumeric(left, type), convertNumeric(right, type)}), op);
}

/// Whether a cast of an array or struct keeps its first scalars as they are, and so names them.
static bool namesLeadingScalars(const Expr &cast) {
  const Expr &whole = *cast.operands[0];
  if (!whole.isAssignable || !whole.type->isAggregate() || whole.type->hasObject)
    return false;
  llvm::SmallVector<const Type *, 32> all, kept;
  flatten(whole.type, all);
  flatten(cast.type, kept);
  return llvm::all_of(llvm::zip(all, kept), [](auto pair) { return get<0>(pair)->scalar == get<1>(pair)->scalar; });
}

Expr *Checker::assign(Location location, Operator op, Expr *left, Expr *right) {
  if (op == Operator::None && left->kind == ExprKind::Convert)
    left->isAssignable = namesLeadingScalars(*left);
  if (left->isError() || right->isError() || !requireAssignable(left, location))
    return invalid(location);
  if (op == Operator::None) {
    right = convert(right, left->type);
  } else {
    const Type *type = operationType(location, op, left, right, true);
    if (!type)
      return invalid(location);
    right = isShift(op) && canConvert(right->type, type)
                ? convertNumeric(right, type)
                : convert(right, type, right->type->isEnum() ? Conversion::Explicit : Conversion::Implicit);
    effects->weight += type->scalarCount;
  }
  if (right->isError())
    return right;
  Expr *expr = make(ExprKind::Assign, location, left->type, {left, right});
  expr->isAssignable = left->kind != ExprKind::Convert;
  return withOperator(expr, op);
}

Expr *Checker::conditional(Location location, Expr *test, Expr *ifTrue, Expr *ifFalse) {
  if (test->isError() || ifTrue->isError() || ifFalse->isError())
    return invalid(location);
  if (!test->type->isNumeric())
    return error(location, "a condition must be numeric, not " + quote(test->type));
  if (modern() && test->type->scalarCount != 1)
    return error(location, "'?:' takes a scalar condition; use select() for vectors and matrices");
  const Type *left = ifTrue->type;
  const Type *right = ifFalse->type;
  const Type *type = left;
  if (left->isNumeric() && right->isNumeric()) {
    const Type *shape = commonShape(left, right);
    if (shape && shape->scalarCount == 1 && test->type->scalarCount != 1)
      shape = test->type;
    if (left->isEnum() && right->isEnum() && left != right)
      return error(location, "'?:' cannot choose between " + quote(left) + " and " + quote(right));
    if (!shape || (test->type->scalarCount != 1 && test->type->scalarCount != shape->scalarCount))
      return error(location,
                   "the shapes of " + quote(test->type) + ", " + quote(left) + " and " + quote(right) + " differ");
    if (!left->isEnum() || left != right || !shape->isScalar())
      type = types_.withScalar(shape, commonScalar(left->scalar, right->scalar));
    ifTrue = convertNumeric(ifTrue, type);
    ifFalse = convertNumeric(ifFalse, type);
  } else if (!left->sameAs(right) || !left->isObject() || test->type->scalarCount != 1) {
    return error(location, "'?:' cannot choose between " + quote(left) + " and " + quote(right));
  }
  test = convertNumeric(test, types_.withScalar(test->type, Scalar::Bool));
  return make(modern() ? ExprKind::Conditional : ExprKind::Select, location, type, {test, ifTrue, ifFalse});
}

Expr *Checker::comma(Location location, Expr *left, Expr *right) {
  if (left->isError() || right->isError())
    return invalid(location);
  return make(ExprKind::Comma, location, right->type, {concrete(left), right});
}

} // namespace dxkiln::hlsl
