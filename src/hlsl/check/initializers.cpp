// Constructors and lists in braces. Both take the scalars of their items in order, whatever the nesting.
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

Expr *Checker::construct(Location location, const Type *type, llvm::ArrayRef<Expr *> arguments) {
  if (type->isError() || llvm::any_of(arguments, [](const Expr *argument) { return argument->isError(); }))
    return invalid(location);
  if (arguments.empty() && type->in(Query | HitObject)) {
    Expr *fresh = make(ExprKind::Construct, location, type);
    fresh->isConstant = fresh->isCheap = false;
    return fresh;
  }
  bool isCast = arguments.size() == 1 && !type->isVector() && !type->isMatrix();
  if (isCast)
    return convert(arguments[0], type, Conversion::Explicit);
  if (!type->isNumeric())
    return error(location, quote(type) + " has no constructor; use a cast or a list in braces");
  llvm::SmallVector<Expr *, 16> items;
  uint64_t count = 0;
  for (Expr *argument : arguments) {
    if (argument->type->hasObject || isScopedEnum(argument->type) ||
        !(argument->type->isNumeric() || argument->type->isAggregate()))
      return error(argument->location, quote(argument->type) + " cannot be part of " + quote(type));
    count += argument->type->scalarCount;
    bool isNumeric = argument->type->isNumeric();
    items.push_back(isNumeric ? convertNumeric(argument, types_.withScalar(argument->type, type->scalar)) : argument);
  }
  if (count != type->scalarCount)
    return error(location,
                 quote(type) + " needs " + llvm::Twine(type->scalarCount) + " scalars, not " + llvm::Twine(count));
  return make(ExprKind::Construct, location, type, items);
}

static void gatherItems(Expr *item, llvm::SmallVectorImpl<Expr *> &items) {
  if (item->kind != ExprKind::InitializerList)
    return items.push_back(item);
  for (Expr *inner : item->operands)
    gatherItems(inner, items);
}

Expr *Checker::initialize(const Type *&type, Expr *initializer) {
  Location location = initializer->location;
  bool needsLength = type->isArray() && type->count == 0;
  if (initializer->kind != ExprKind::InitializerList) {
    if (needsLength && initializer->type->isArray())
      type = types_.array(type->element, initializer->type->count);
    checkLoneValue(*initializer);
    return convert(initializer, type);
  }
  if (type->in(Subobject))
    return initializeSubobject(type, initializer);
  llvm::SmallVector<Expr *, 16> items;
  gatherItems(initializer, items);
  llvm::SmallVector<const Type *, 16> sources, targets;
  for (Expr *&item : items) {
    if (item->isError() || type->isError())
      return invalid(location);
    if (item->type->isVoid() || sources.size() + item->type->scalarCount > MaxScalars)
      return error(item->location, quote(item->type) + " cannot be part of this list");
    if (!type->hasObject)
      item = contents(item);
    flattenFields(item->type, sources);
  }
  if (needsLength) {
    flattenFields(type->element, targets);
    if (!targets.empty())
      type = types_.array(type->element, std::max<size_t>(1, llvm::divideCeil(sources.size(), targets.size())));
    targets.clear();
  }
  if (type->isTooLarge())
    return invalid(location);
  flattenFields(type, targets);
  if (sources.size() != targets.size())
    return error(location, quote(type) + " needs " + llvm::Twine(targets.size()) + " scalars, not " +
                               llvm::Twine(sources.size()));
  size_t at = 0;
  for (Expr *&item : items) {
    if (item->type->isNumeric() && isLiteral(item->type->scalar) && targets[at]->isNumeric() && !targets[at]->isEnum())
      item = convertNumeric(item, types_.withScalar(item->type, item->type->isScalar() ? targets[at]->scalar
                                                                                       : concrete(item->type)->scalar));
    if (item->type->in(HeapElement))
      item = convert(item, targets[at]);
    llvm::SmallVector<const Type *, 16> own;
    flattenFields(item->type, own);
    for (const Type *source : own) {
      const Type *target = targets[at++];
      if ((source->isObject() || target->isObject() || target->isEnum() || isScopedEnum(source)) &&
          !source->sameAs(target))
        return error(item->location, "cannot convert " + quote(source) + " to " + quote(target));
    }
    if (item->isError())
      return item;
  }
  return make(ExprKind::Construct, location, type, items);
}

} // namespace dxkiln::hlsl
