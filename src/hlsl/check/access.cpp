// Expressions that name storage: variables, members, swizzles and elements.
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

Expr *Checker::reference(Location location, Variable *variable) {
  if (variable->type->isError())
    return invalid(location);
  if (variable->type->in(Heap)) {
    if (!requireModel(location, {6, 6}, quote(variable->name)))
      return invalid(location);
    return make(ExprKind::DescriptorHeap, location, variable->type);
  }
  if (variable->isConstant && variable->initializer->kind == ExprKind::Literal) {
    Expr *literal = unit_.make<Expr>();
    *literal = *variable->initializer;
    literal->location = location;
    literal->isParenthesized = false;
    return literal;
  }
  Expr *expr = make(ExprKind::Variable, location, variable->type);
  expr->variable = variable;
  expr->isConstant = variable->isConstant;
  expr->readsAggregate = variable->isConstant && variable->initializer->readsAggregate;
  // With `-Gec`, a uniform that is assigned becomes a static that starts with its value.
  const bool mayBecomeStatic = variable->storage == Storage::Uniform && options_.backwardCompatible &&
                               !variable->type->hasObject && options_.stage != dxil::Stage::Library;
  expr->isAssignable = !variable->isConst && (variable->storage != Storage::Uniform || mayBecomeStatic);
  expr->isCheap = variable->storage != Storage::GroupShared;
  if ((variable->storage == Storage::Static && !variable->isConstant) || mayBecomeStatic)
    effects->globals.push_back(variable);
  return expr;
}

Expr *Checker::self(Location location) {
  if (!function || !function->self)
    return error(location, "there is no object here: this is not the body of a method that is not static");
  return reference(location, function->self);
}

Expr *Checker::contents(Expr *view) {
  if (!view->type->in(View))
    return view;
  Expr *expr = make(ExprKind::Contents, view->location, view->type->element, view);
  expr->isConstant = false;
  return expr;
}

Expr *Checker::field(Location location, Expr *object, const Field *field) {
  if (object->isError() || field->type->isError())
    return invalid(location);
  if (!derivesFrom(object->type->record, field->owner))
    return error(location, quote(field->name) + " is not a member of " + quote(object->type));
  object = toBase(object, field->owner);
  Expr *expr = make(ExprKind::Member, location, field->type, object);
  expr->field = field;
  expr->isAssignable = object->isAssignable && !field->isConst;
  return expr;
}

/// Reads `xyzw` or `rgba`. Empty if the text is neither.
static llvm::SmallVector<uint8_t, 4> vectorComponents(llvm::StringRef text) {
  llvm::StringRef letters = llvm::StringRef("xyzw").contains(text[0]) ? "xyzw" : "rgba";
  llvm::SmallVector<uint8_t, 4> components;
  for (char c : text) {
    if (!letters.contains(c))
      return {};
    components.push_back(letters.find(c));
  }
  return components;
}

/// Reads `_m00_m11` or `_11_22`. Empty if the text is neither, or leaves the matrix.
static llvm::SmallVector<uint8_t, 4> matrixComponents(llvm::StringRef text, const Type &matrix) {
  llvm::StringRef prefix = text.starts_with("_m") ? "_m" : "_";
  char first = prefix == "_m" ? '0' : '1';
  llvm::SmallVector<uint8_t, 4> components;
  for (; !text.empty(); text = text.drop_front(2)) {
    if (!text.consume_front(prefix) || text.size() < 2)
      return {};
    unsigned row = text[0] - first;
    unsigned column = text[1] - first;
    if (row >= matrix.rows || column >= matrix.columns)
      return {};
    components.push_back(row * matrix.columns + column);
  }
  return components;
}

Expr *Checker::swizzle(Location location, Expr *object, llvm::StringRef text) {
  const Type *type = object->type;
  auto components = type->isMatrix() ? matrixComponents(text, *type) : vectorComponents(text);
  if (components.empty() || *llvm::max_element(components) >= type->scalarCount || type->columns > 4)
    return error(location, quote(type) + " has no component '" + text + "'");
  if (components.size() > 4)
    return error(location, "a swizzle names at most four components");
  Expr *expr = make(ExprKind::Swizzle, location, types_.scalarOrVector(type->scalar, components.size()), object);
  unsigned seen = 0;
  for (auto [at, component] : llvm::enumerate(components)) {
    expr->components[at] = component;
    seen |= 1U << component;
  }
  expr->isAssignable = object->isAssignable && size_t(std::popcount(seen)) == components.size();
  return expr;
}

/// A cast that only shortens a vector names its first components, which can be assigned.
Expr *Checker::leadingComponents(Expr *vector, const Type *to) {
  Expr *expr = swizzle(vector->location, vector, llvm::StringRef("xyzw").take_front(to->scalarCount));
  expr->type = to;
  return expr;
}

Expr *Checker::member(Location location, Expr *object, Name *name) {
  object = contents(object);
  const Type *type = object->type;
  if (type->isError())
    return object;
  if (type->isNumeric())
    return swizzle(location, object, name->text);
  if (name->text == "Length" && (type->in(Patch) || (type->isArray() && options_.languageVersion <= 2016)))
    return integer(location, Scalar::Uint, type->count);
  if ((name->text == "mips" && type->in(Mipmapped)) || (name->text == "sample" && type->in(Multisampled)))
    return make(ExprKind::ResourcePlane, location, types_.voidType(), object);
  if (Decl *decl = type->isStruct() ? symbols_.lookupIn(&type->record->scope, name) : nullptr) {
    if (const Field *found = decl->as<Field>())
      return field(location, object, found);
    if (Variable *variable = decl->as<Variable>())
      return reference(location, variable);
    return error(location, quote(name) + " is not a data member of " + quote(type));
  }
  return error(location, quote(type) + " has no member " + quote(name));
}

Expr *Checker::toIndex(Expr *index, uint32_t bound, bool mustBeInRange) {
  if (!index->type->isNumeric() || index->type->scalarCount != 1 || isScopedEnum(index->type))
    return error(index->location, "an index must be a scalar, not " + quote(index->type));
  Expr *converted = convert(index, types_.scalar(Scalar::Uint), Conversion::Explicit);
  if (!bound || !index->isConstant || converted->isError())
    return converted;
  auto value = converted->kind == ExprKind::Literal ? converted->integer : host_.evaluate(*converted);
  if (!value || uint32_t(*value) < bound)
    return converted;
  const std::string message =
      "index " + std::to_string(int32_t(*value)) + " is out of range: there are " + std::to_string(bound) + " elements";
  if (mustBeInRange)
    return error(index->location, message);
  diagnostics_.warning(index->location, "array-bounds", message, Gravity::Advice);
  return converted;
}

Expr *Checker::indexObject(Location location, Expr *object, Expr *index) {
  const Type *uint = types_.scalar(Scalar::Uint);
  Expr *plane = nullptr;
  if (object->kind == ExprKind::ResourcePlane) {
    if (object->operands.size() == 1)
      return make(ExprKind::ResourcePlane, location, object->type, {object->operands[0], convert(index, uint)});
    plane = object->operands[1];
    object = object->operands[0];
  }
  const Type *type = object->type;
  if (type->in(Heap)) {
    const ObjectInfo *element = findObject(type->object->name == "sampler heap" ? "heap sampler" : "heap descriptor");
    return make(ExprKind::HeapElement, location, types_.object(element), convert(index, uint));
  }
  if (type->in(NodeObject) && type->object->nodeGroups & (ManyRecords | OutputArray))
    return call({source_.intern("operator[]"), location, nullptr, object}, index);
  if (!type->in(Elements | Mipmapped | Multisampled))
    return error(location, quote(type) + " cannot be indexed");
  Expr *coordinate = convert(index, types_.scalarOrVector(Scalar::Uint, type->object->coordinates));
  if (coordinate->isError() || (plane && plane->isError()))
    return invalid(location);
  Expr *expr = make(ExprKind::ResourceElement, location, type->element, {object, coordinate, plane});
  expr->isAssignable = type->object->isWritable();
  effects->weight += 3;
  return expr;
}

Expr *Checker::index(Location location, Expr *object, Expr *index, bool isNarrowed) {
  if (object->isError() || index->isError())
    return invalid(location);
  if (Expr *overloaded = callOperator(location, "[]", {object, index}))
    return overloaded;
  const Type *type = object->type;
  const Type *element = type->element;
  uint32_t bound = type->count;
  if (type->isMatrix() && object->kind == ExprKind::Convert) {
    // A row of a matrix that is cast to a smaller one is a part of the whole matrix's row.
    Expr *whole = object->operands[0];
    if (whole->isAssignable && whole->type->isMatrix() && whole->type->scalar == type->scalar &&
        whole->type->scalarCount > 1) {
      Expr *row = this->index(location, whole, toIndex(index, type->rows, true), isNarrowed);
      return row->isError() ? row : leadingComponents(row, types_.vector(type->scalar, type->columns));
    }
  }
  if (type->isVector() || type->isMatrix()) {
    element = type->isVector() ? types_.scalar(type->scalar) : types_.vector(type->scalar, type->columns);
    bound = type->isVector() ? type->columns : type->rows;
    if (Variable *root = index->isConstant ? nullptr : rootVariable(object))
      root->hasDynamicComponent = true;
  } else if (!type->isArray() && !type->in(Patch)) {
    return indexObject(location, object, index);
  }
  // DXC looks only at the last step of an access, and shaders have such indices in branches that never run.
  index = toIndex(index, bound, !type->isArray() || (options_.languageVersion > 2016 && !isNarrowed));
  if (index->isError())
    return index;
  Expr *expr = make(ExprKind::Index, location, element, {object, index});
  expr->isAssignable = object->isAssignable && !type->in(Patch);
  // An index may be in range only where the expression is meant to run.
  expr->isCheap &= index->isConstant || !type->isArray();
  const Variable *root = rootVariable(object);
  bool isStageInput = type->in(Patch) || (root && root->annotations.primitive != dxil::InputPrimitive::Undefined);
  bool isPrivate = root && !root->isGlobal() && !root->isGroupShared && !isStageInput;
  effects->privateIndices += isPrivate && !index->isConstant;
  // Only a global array of resources can be indexed as the shader runs. A parameter may stand for one.
  if (root && type->hasObject && !index->isConstant && root->storage != Storage::Parameter)
    effects->pendingConstants += root->storage != Storage::Uniform || !root->type->withoutArrays()->isResource();
  effects->weight += isPrivate || index->isConstant ? 0 : 2 * element->leafCount;
  return expr;
}

Variable *Checker::rootVariable(const Expr *expr) {
  while (expr->kind == ExprKind::Member || expr->kind == ExprKind::Index || expr->kind == ExprKind::Swizzle ||
         expr->kind == ExprKind::Assign)
    expr = expr->operands[0];
  return expr->kind == ExprKind::Variable ? expr->variable : nullptr;
}

void Checker::recordWrite(Expr *target) {
  unsigned firstLeaf = 0;
  unsigned leafCount = target->type->leafCount;
  for (;; target = target->operands[0]) {
    if (target->kind == ExprKind::Member) {
      firstLeaf += target->field->firstLeaf;
    } else if (target->kind == ExprKind::Swizzle || target->kind == ExprKind::Index) {
      if (target->operands[0]->type->isNumeric())
        leafCount = target->operands[0]->type->leafCount;
    } else if (target->kind == ExprKind::Convert) {
      leafCount = target->operands[0]->type->leafCount;
    } else if (target->kind == ExprKind::Comma) {
      return recordWrite(target->operands[1]);
    } else {
      break;
    }
  }
  if (target->kind != ExprKind::Variable)
    return;
  target->variable->isWritten = true;
  effects->writes.push_back({target->variable, firstLeaf, leafCount});
}

bool Checker::requireAssignable(Expr *target, Location location) {
  if (target->isAssignable) {
    recordWrite(target);
    return true;
  }
  const Variable *root = rootVariable(target);
  if (root && root->storage == Storage::Uniform)
    diagnostics_.error(location, quote(root->name) + " is a uniform and cannot be changed; a 'static' variable can");
  else if (root && root->isConst)
    diagnostics_.error(location, quote(root->name) + " is const and cannot be changed");
  else if (target->kind == ExprKind::Swizzle && target->operands[0]->isAssignable)
    diagnostics_.error(location, "a swizzle that repeats a component cannot be assigned");
  else if (!target->isError())
    diagnostics_.error(location, "this expression cannot be assigned");
  return false;
}

} // namespace dxkiln::hlsl
