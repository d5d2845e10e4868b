// Expressions, as values or as places.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

Values Emitter::undefined(const Type *type) {
  llvm::SmallVector<const Type *, 16> scalars;
  flatten(type, scalars);
  return Values(
      llvm::map_range(scalars, [&](const Type *scalar) { return builder_.undefined(builder_.typeOf(scalar)); }));
}

Values Emitter::emitUnaryOrBinary(const Expr &expr) {
  Scalar type = expr.operands[0]->type->scalar;
  Values result = values(*expr.operands[0]);
  Values right = expr.kind == ExprKind::Unary ? Values() : values(*expr.operands[1]);
  for (auto [at, value] : llvm::enumerate(result))
    value = right.empty() ? builder_.apply(expr.op, type, value) : builder_.apply(expr.op, type, value, right[at]);
  return result;
}

Values Emitter::emitAssignment(const Expr &expr, std::optional<Place> &target) {
  const Type *operation = expr.operands[1]->type;
  Values result = values(*expr.operands[1]);
  const Expr &left = *expr.operands[0];
  if (left.kind == ExprKind::Convert) {
    store(placeOf(*left.operands[0]), result);
    target = temporary(expr.type, result);
    return result;
  }
  target = placeOf(left);
  Values old;
  if (expr.op != Operator::None) {
    old = load(*target);
    for (auto [before, value] : llvm::zip(old, result)) {
      Value *left = builder_.cast(before, expr.type->scalar, operation->scalar);
      value =
          builder_.cast(builder_.apply(expr.op, operation->scalar, left, value), operation->scalar, expr.type->scalar);
    }
  }
  locate(expr.location);
  store(*target, result);
  if (expr.kind == ExprKind::PostAssign)
    return old;
  if (const Field *bits = target->bits)
    result[0] = builder_.readBits(
        builder_.writeBits(builder_.undefined(builder_.typeOf(bits->word->type)), *bits, result[0]), *bits);
  return result;
}

/// `?:`, `&&` and `||`. Arms that are cheap are both evaluated, which needs no branch.
Values Emitter::emitChoice(const Expr &expr) {
  Values tests = values(*expr.operands[0]);
  bool isLogical = expr.kind == ExprKind::ShortCircuit;
  auto arm = [&](bool which) {
    if (!isLogical)
      return values(*expr.operands[which ? 1 : 2]);
    return which == (expr.op == Operator::LogicalAnd) ? values(*expr.operands[1]) : Values{builder_.getInt1(which)};
  };
  bool areCheap = llvm::all_of(expr.operands.drop_front(), [](const Expr *operand) { return operand->isCheap; });
  if (std::optional<uint64_t> known = constantOf(tests[0]);
      known && tests.size() == 1 && (areCheap || expr.kind != ExprKind::Select))
    return arm(*known);
  if (areCheap && isLogical)
    return {builder_.apply(expr.op, Scalar::Bool, tests[0], scalar(*expr.operands[1]))};
  if (areCheap || expr.kind == ExprKind::Select) {
    Values result = arm(true);
    Values otherwise = arm(false);
    for (auto [at, value] : llvm::enumerate(result))
      value = builder_.select(tests[tests.size() == 1 ? 0 : at], value, otherwise[at]);
    return result;
  }
  Lifetime lifetime(*this);
  Place result = allocate(expr.type);
  emitBranches(tests[0], Hint::None, [&] { store(result, arm(true)); }, [&] { store(result, arm(false)); });
  return load(result);
}

/// Calls `visit` for each scalar of a value, with the bit fields that it holds if it is their word.
static void visitScalars(const Type *type,
                         llvm::function_ref<void(const Type *, llvm::ArrayRef<const Field *>)> visit) {
  if (type->isArray()) {
    for (uint32_t at = 0; at < type->count && type->scalarCount; ++at)
      visitScalars(type->element, visit);
  } else if (!type->isStruct()) {
    for (uint32_t at = 0; at < type->scalarCount; ++at)
      visit(type, {});
  } else {
    for (const Field *member : type->record->members) {
      llvm::ArrayRef<const Field *> bits = type->record->bitFields;
      bits = bits.drop_until([&](const Field *field) { return field->word == member; });
      if (member->isWord())
        visit(member->type, bits.take_while([&](const Field *field) { return field->word == member; }));
      else
        visitScalars(member->type, visit);
    }
  }
}

Values Emitter::emitConstruct(const Expr &expr) {
  if (expr.operands.empty())
    return defaultValues(expr.type, /*isZero=*/false);
  llvm::SmallVector<std::pair<Value *, const Type *>, 16> items;
  for (const Expr *operand : expr.operands) {
    Values own = values(*operand);
    const auto *next = own.begin();
    visitScalars(operand->type, [&](const Type *type, llvm::ArrayRef<const Field *> bits) {
      for (const Field *field : bits)
        items.emplace_back(builder_.readBits(*next, *field), field->type);
      if (bits.empty())
        items.emplace_back(*next, type);
      ++next;
    });
  }
  Values result;
  const auto *item = items.begin();
  auto take = [&](const Type *type) {
    auto [value, given] = *item++;
    return type->isNumeric() ? builder_.cast(value, given->scalar, type->scalar) : value;
  };
  visitScalars(expr.type, [&](const Type *type, llvm::ArrayRef<const Field *> bits) {
    Value *value = bits.empty() ? take(type) : builder_.number(type->scalar, 0);
    for (const Field *field : bits)
      value = builder_.writeBits(value, *field, take(field->type));
    result.push_back(value);
  });
  return result;
}

Values Emitter::values(const Expr &expr) {
  if (!spend(expr.type->scalarCount, expr.location))
    return undefined(expr.type);
  const DebugInfo::Within within(debug_, expr);
  switch (expr.kind) {
  case ExprKind::Literal: {
    llvm::Type *type = builder_.typeOf(expr.type->scalar);
    if (isFloat(expr.type->scalar))
      return {llvm::ConstantFP::get(type, expr.real)};
    return {llvm::ConstantInt::get(type, expr.integer, true, /*ImplicitTrunc=*/true)};
  }
  case ExprKind::Unary:
  case ExprKind::Binary: return emitUnaryOrBinary(expr);
  case ExprKind::Assign:
  case ExprKind::PostAssign: {
    std::optional<Place> target;
    return emitAssignment(expr, target);
  }
  case ExprKind::ShortCircuit:
  case ExprKind::Conditional:
  case ExprKind::Select: return emitChoice(expr);
  case ExprKind::Convert: return builder_.convertValue(values(*expr.operands[0]), expr.operands[0]->type, expr.type);
  case ExprKind::Construct: return emitConstruct(expr);
  case ExprKind::IntrinsicCall: return emitIntrinsic(expr);
  case ExprKind::HeapElement:
    if (expr.type->isResource())
      return {builder_.heapHandle(scalar(*expr.operands[0]), resources_->propertiesOf(expr.type))};
    [[fallthrough]];
  case ExprKind::Error:
  case ExprKind::String:
  case ExprKind::DescriptorHeap:
  case ExprKind::ResourcePlane:
  case ExprKind::InitializerList: return undefined(expr.type);
  default: return load(placeOf(expr));
  }
}

Place Emitter::placeOf(const Expr &expr) {
  switch (expr.kind) {
  case ExprKind::Variable: return placeOf(*expr.variable, expr.location);
  case ExprKind::Member: return member(placeOf(*expr.operands[0]), *expr.field);
  case ExprKind::Swizzle:
    return components(placeOf(*expr.operands[0]), {expr.components, expr.type->scalarCount}, expr.type);
  case ExprKind::Index: {
    Place whole = placeOf(*expr.operands[0]);
    return element(whole, scalar(*expr.operands[1]), expr.type);
  }
  case ExprKind::ResourceElement: {
    Value *handle = scalar(*expr.operands[0]);
    Value *plane = expr.operands[2] ? scalar(*expr.operands[2]) : nullptr;
    Place place = resourcePlace(expr.operands[0]->type, handle, values(*expr.operands[1]), expr.type);
    place.plane = plane;
    locate(expr.location);
    return place;
  }
  case ExprKind::Contents: {
    Place view = placeOf(*expr.operands[0]);
    Place place = resourcePlace(view.type, load(view)[0], {}, expr.type);
    if (view.kind == Place::Kind::Uniform && view.uniform && view.uniform->type->in(View))
      place.uniform = view.uniform;
    return place;
  }
  case ExprKind::Call: return emitCall(expr);
  case ExprKind::IntrinsicCall:
    return expr.intrinsic->lowering == Lowering::NodeRecord ? recordPlace(expr) : temporary(expr.type, values(expr));
  case ExprKind::Destination: return placeOf(*expr.operands[0]);
  case ExprKind::Comma: values(*expr.operands[0]); return placeOf(*expr.operands[1]);
  case ExprKind::Assign: {
    std::optional<Place> target;
    Values assigned = emitAssignment(expr, target);
    // Reading a resource again would be another access, which the source does not make.
    return target->kind == Place::Kind::Variable || target->kind == Place::Kind::Pointer
               ? *target
               : temporary(expr.type, assigned);
  }
  default: return temporary(expr.type, values(expr));
  }
}

} // namespace dxkiln::hlsl
