// Which types convert to which, and at what cost in overload resolution.
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

bool derivesFrom(const Record *record, const Record *base) {
  return record == base || (record && llvm::any_of(record->bases, [&](const Field *own) {
                              return derivesFrom(own->type->record, base);
                            }));
}

/// A scalar fills any shape, and any shape can be cut down.
static bool canReshape(const Type *from, const Type *to) {
  if (from->scalarCount == 1 || to->scalarCount == 1)
    return true;
  if (from->kind == to->kind)
    return to->rows <= from->rows && to->columns <= from->columns;
  const Type *matrix = from->isMatrix() ? from : to;
  bool isLine = matrix->rows == 1 || matrix->columns == 1;
  return to->scalarCount == from->scalarCount || (isLine && to->scalarCount < from->scalarCount);
}

bool Checker::canConvertAggregate(const Type *from, const Type *to, Conversion conversion) {
  if (from->isStruct() && to->isStruct() && derivesFrom(from->record, to->record))
    return true;
  if (from->isArray() && to->isArray() && (to->count == 0 || from->count == 0))
    return from->element->sameAs(to->element);
  if (from->isTooLarge() || to->isTooLarge() || from->isVoid() || (to->isStruct() && !to->record->isComplete))
    return false;
  bool isExplicit = conversion == Conversion::Explicit;
  if (isExplicit && from->isNumeric() && from->scalarCount == 1 && !to->hasObject)
    return true;
  if (!isExplicit) {
    bool involvesNamedStruct = (from->isStruct() || to->isStruct()) && !(to->isStruct() && !to->record->name);
    if (!from->isAggregate() || !to->isAggregate() || (modern() && involvesNamedStruct) ||
        from->scalarCount != to->scalarCount)
      return false;
  }
  if (from->scalarCount < to->scalarCount)
    return false;
  llvm::SmallVector<const Type *, 32> sources, targets;
  flatten(from, sources);
  flatten(to, targets);
  return llvm::all_of(llvm::zip(sources, targets), [&](auto pair) {
    auto [source, target] = pair;
    if (source->isObject() || target->isObject())
      return source->sameAs(target);
    return isExplicit || source->scalar == target->scalar;
  });
}

bool Checker::canConvert(const Type *from, const Type *to, Conversion conversion) {
  if (from->sameAs(to) || from->isError() || to->isError())
    return true;
  bool isExplicit = conversion == Conversion::Explicit;
  if (from->isNumeric() && to->isNumeric()) {
    if (!isExplicit && (to->isEnum() || isScopedEnum(from)))
      return false;
    return canReshape(from, to);
  }
  if (to->isVoid())
    return isExplicit;
  if (from->in(HeapElement))
    return to->isResource() && to->object->isSampler() == (from->object->resourceClass == dxil::ResourceClass::Sampler);
  if (from->in(View) && !to->isObject())
    return canConvert(from->element, to, conversion);
  return (from->isAggregate() || to->isAggregate()) && canConvertAggregate(from, to, conversion);
}

Expr *Checker::toBase(Expr *object, const Record *base) {
  while (object->type->record != base) {
    const Field *step = *llvm::find_if(object->type->record->bases,
                                       [&](const Field *own) { return derivesFrom(own->type->record, base); });
    bool isAssignable = object->isAssignable;
    object = make(ExprKind::Member, object->location, step->type, object);
    object->field = step;
    object->isAssignable = isAssignable;
  }
  return object;
}

/// Moves a conversion down to the literals, so that no code runs in their 64 bits.
Expr *Checker::retypeLiteral(Expr *expr, Scalar target) {
  auto retyped = [&](size_t firstOperand, Scalar scalar) {
    llvm::SmallVector<Expr *, 3> operands(expr->operands);
    for (Expr *&operand : llvm::drop_begin(operands, firstOperand))
      operand = convertNumeric(operand, types_.withScalar(operand->type, scalar));
    Expr *copy = unit_.make<Expr>();
    *copy = *expr;
    copy->operands = unit_.copy<Expr *>(operands);
    copy->type = types_.withScalar(expr->type, scalar);
    return copy;
  };
  bool isReal = isFloat(expr->type->scalar);
  switch (expr->kind) {
  case ExprKind::Conditional:
  case ExprKind::Select:
  case ExprKind::Comma: return retyped(1, target);
  case ExprKind::Convert:
  case ExprKind::Swizzle: return retyped(0, target);
  case ExprKind::Unary:
  case ExprKind::Binary:
    // Literal integers are signed, whatever they are converted to.
    return retyped(0, isReal                                          ? (isFloat(target) ? target : Scalar::Float)
                      : !isFloat(target) && infoOf(target).bits == 64 ? Scalar::Int64
                      : infoOf(target).bits == 16 && isInteger(target) && expr->op <= Operator::Multiply ? target
                                                                                                         : Scalar::Int);
  default: return expr;
  }
}

Expr *Checker::convertNumeric(Expr *expr, const Type *to) {
  Scalar from = expr->type->scalar;
  if (expr->type->sameAs(to))
    return expr;
  if (expr->kind == ExprKind::Literal && isLiteral(from) && from != to->scalar && !to->isEnum()) {
    if (isFloat(to->scalar))
      expr = real(expr->location, to->scalar, isFloat(from) ? expr->real : double(expr->integer));
    else if (!isFloat(from))
      expr = integer(expr->location, to->scalar, to->scalar == Scalar::Bool ? expr->integer != 0 : expr->integer);
  } else if (isLiteral(from) && !expr->isConstant && !isLiteral(to->scalar)) {
    expr = retypeLiteral(expr, to->scalar);
  }
  return expr->type->sameAs(to) ? expr : make(ExprKind::Convert, expr->location, to, expr);
}

void Checker::warnOfLoss(const Expr *expr, const Type *to) {
  const Type *from = expr->type;
  if (to->scalarCount < from->scalarCount)
    diagnostics_.warning(expr->location, "conversion", quote(from) + " is cut down to " + quote(to));
  if (expr->kind == ExprKind::Literal && isFloat(from->scalar) && isInteger(to->scalar) &&
      expr->real != std::trunc(expr->real))
    diagnostics_.warning(expr->location, "literal-conversion",
                         "converting this number to " + quote(to) + " drops its fraction");
  if (expr->kind == ExprKind::Literal && from->scalar == Scalar::LiteralInt && isInteger(to->scalar) &&
      !llvm::isIntN(infoOf(to->scalar).bits, expr->integer) && !llvm::isUIntN(infoOf(to->scalar).bits, expr->integer))
    warnOfSlip(expr->location, "constant-conversion", quote(to) + " cannot hold this number");
  bool narrows = infoOf(to->scalar).bits < infoOf(from->scalar).bits && isFloat(from->scalar) == isFloat(to->scalar);
  if (narrows && !isLiteral(from->scalar) && to->scalar != Scalar::Bool && !expr->isConstant)
    diagnostics_.warning(expr->location, "conversion",
                         "converting " + quote(from) + " to " + quote(to) + " may lose data");
}

Expr *Checker::convert(Expr *expr, const Type *to, Conversion conversion) {
  if (expr->type->sameAs(to) && expr->kind != ExprKind::InitializerList)
    return expr;
  if (expr->isError() || to->isError())
    return invalid(expr->location);
  if (expr->kind == ExprKind::InitializerList)
    return error(expr->location, "a list in braces can only initialise a variable");
  if (!canConvert(expr->type, to, conversion)) {
    bool needsCast = canConvert(expr->type, to, Conversion::Explicit);
    return error(expr->location,
                 "cannot convert " + quote(expr->type) + " to " + quote(to) + (needsCast ? " without a cast" : ""));
  }
  if (expr->type->isNumeric() && to->isNumeric()) {
    if (conversion == Conversion::Implicit)
      warnOfLoss(expr, to);
    else if (expr->isAssignable && expr->type->isVector() && !to->isMatrix() && !to->isEnum() &&
             to->scalar == expr->type->scalar && to->columns <= expr->type->columns && expr->type->columns <= 4)
      return leadingComponents(expr, to);
    return convertNumeric(expr, to);
  }
  if (expr->type->in(HeapElement) && !to->isVoid()) {
    if (expr->kind == ExprKind::Conditional || expr->kind == ExprKind::Select)
      return make(expr->kind, expr->location, to,
                  {expr->operands[0], convert(expr->operands[1], to), convert(expr->operands[2], to)});
    if (expr->kind != ExprKind::HeapElement)
      return error(expr->location, "a heap's descriptor must be given a resource's type where it is indexed");
    return make(ExprKind::HeapElement, expr->location, to, expr->operands);
  }
  if (expr->type->in(View))
    return convert(contents(expr), to, conversion);
  if (expr->type->isStruct() && to->isStruct() && derivesFrom(expr->type->record, to->record))
    return toBase(expr, to->record);
  if (to->isArray() && (to->count == 0 || expr->type->scalarCount == 0))
    return expr;
  return make(ExprKind::Convert, expr->location, to, expr->isConstant ? expr : concrete(expr));
}

Expr *Checker::condition(Expr *expr) {
  if (expr->type->isNumeric() && expr->type->scalarCount > 1)
    return error(expr->location, "a condition must be a scalar, not " + quote(expr->type) + "; use any() or all()");
  return convert(expr, types_.scalar(Scalar::Bool));
}

const Type *Checker::concrete(const Type *type) {
  if (!type->isNumeric() || !isLiteral(type->scalar))
    return type;
  return types_.withScalar(type, isFloat(type->scalar) ? Scalar::Float : Scalar::Int);
}

Expr *Checker::concrete(Expr *expr) {
  const Type *type = concrete(expr->type);
  return type == expr->type ? expr : convertNumeric(expr, type);
}

namespace {

/// From the mildest to the worst. Costs are summed over arguments, and no sum of mild ones outweighs a worse one.
enum class Step : uint8_t { None, Promotion, ChangeOfSign, Cast };

bool isPromotion(Scalar from, Scalar to) {
  if (isLiteral(from) || isLiteral(to) || from == Scalar::Bool || isFloat(from) != isFloat(to))
    return false;
  if (isFloat(from) || to == Scalar::Min16Int)
    return from < to;
  bool keepsSign = !isMinimumPrecision(from) || isUnsigned(from) == isUnsigned(to);
  return infoOf(from).bits < infoOf(to).bits && keepsSign && to < Scalar::PackedS8;
}

Step stepBetween(Scalar from, Scalar to) {
  if (from == to)
    return Step::None;
  if (isPromotion(from, to))
    return Step::Promotion;
  if (isFloat(from) != isFloat(to) || from == Scalar::Bool || to == Scalar::Bool || isMinimumPrecision(from) ||
      isMinimumPrecision(to))
    return Step::Cast;
  if (isLiteral(from) || isLiteral(to))
    return Step::None;
  return !isFloat(from) && infoOf(from).bits == infoOf(to).bits ? Step::ChangeOfSign : Step::Cast;
}

} // namespace

/// The argument goes to the common type of both, and from there to the parameter's. DXC weighs the two steps apart.
uint64_t Checker::conversionCost(const Type *from, const Type *to) {
  if (from->sameAs(to))
    return differInPromotion(from, to);
  auto weight = [](unsigned rank) { return uint64_t(1) << (2 + 7 * rank); };
  uint64_t cost = to->scalarCount > from->scalarCount ? weight(0) : to->scalarCount < from->scalarCount ? weight(7) : 0;
  if (!from->isNumeric() || !to->isNumeric())
    return cost + 1;
  Scalar common = commonScalar(from->scalar, to->scalar);
  if (Step step = stepBetween(common, to->scalar); step != Step::None)
    cost += weight(2 * unsigned(step) - 1);
  if (Step step = stepBetween(from->scalar, common); step != Step::None)
    cost += weight(2 * unsigned(step));
  // Among equals, a literal prefers its own type, and a shape its own kind.
  return cost + (concrete(from)->scalar != to->scalar) + (from->kind != to->kind) + from->isEnum() +
         differInPromotion(from, to);
}

} // namespace dxkiln::hlsl
