#include "hlsl/check/symbols.h"

#include "hlsl/ast/intrinsics.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringSwitch.h>

namespace dxkiln::hlsl {

Symbols::Block::~Block() {
  for (; symbols_.locals_.size() > start_; symbols_.locals_.pop_back()) {
    Name *name = symbols_.locals_.back();
    LocalBinding *binding = std::exchange(name->local, name->local->outer);
    binding->outer = std::exchange(symbols_.freeBindings_, binding);
  }
  symbols_.blockStart_ = outerStart_;
  --symbols_.depth;
}

Decl *Symbols::lookupOwn(Scope *where, Name *name) {
  return where->parent ? where->members.lookup(name) : name->global;
}

/// Calls `visit` on a scope, its bases and the namespaces opened in it, until that returns true.
static bool visitScopes(Scope *scope, llvm::SmallPtrSetImpl<Scope *> &seen, llvm::function_ref<bool(Scope *)> visit) {
  if (!seen.insert(scope).second)
    return false;
  if (visit(scope))
    return true;
  if (scope->record)
    for (Field *base : scope->record->bases)
      if (visitScopes(&base->type->record->scope, seen, visit))
        return true;
  return llvm::any_of(scope->opened, [&](Scope *opened) { return visitScopes(opened, seen, visit); });
}

Decl *Symbols::lookupIn(Scope *where, Name *name) {
  Decl *found = lookupOwn(where, name);
  if (!found && ((where->record && !where->record->bases.empty()) || !where->opened.empty())) {
    llvm::SmallPtrSet<Scope *, 8> seen;
    visitScopes(where, seen, [&](Scope *visited) { return (found = lookupOwn(visited, name)) != nullptr; });
  }
  return found || where->parent ? found : builtin(name);
}

Decl *Symbols::lookup(Name *name) {
  if (name->local && name->local->frame == frame)
    return name->local->decl;
  for (Scope *where = scope; where; where = where->parent)
    if (Decl *found = lookupIn(where, name))
      return found;
  return nullptr;
}

Decl *Symbols::lookupHere(Name *name) {
  if (depth == 0)
    return lookupOwn(scope, name);
  return name->local && name->local->index >= blockStart_ ? name->local->decl : nullptr;
}

void Symbols::lookupFunctions(Scope *qualifier, Name *name, llvm::SmallVectorImpl<Decl *> &sets) {
  size_t before = sets.size();
  llvm::SmallPtrSet<Scope *, 8> seen;
  for (Scope *where = qualifier ? qualifier : scope; where; where = qualifier ? nullptr : where->parent) {
    visitScopes(where, seen, [&](Scope *visited) {
      Decl *found = lookupOwn(visited, name);
      if (found && (found->as<Function>() || found->as<Template>()) && !llvm::is_contained(sets, found))
        sets.push_back(found);
      return found && visited->record;
    });
    if (sets.size() != before)
      return;
  }
}

const Intrinsic *Symbols::intrinsic(Name *name) {
  if (!std::exchange(name->intrinsicSearched, true))
    name->intrinsic = findIntrinsic(name->text);
  return name->intrinsic;
}

llvm::StringRef Symbols::suggest(Name *name) {
  llvm::StringRef best;
  unsigned limit = name->text.size() / 3;
  auto consider = [&](llvm::StringRef text) {
    if (limit && name->text.edit_distance(text, true, limit) <= limit && text != name->text) {
      best = text;
      limit = name->text.edit_distance(text) - 1;
    }
  };
  for (Name *local : locals_)
    consider(local->text);
  for (const Variable *global : unit_.globals)
    if (global->name)
      consider(global->name->text);
  for (const Function &function : unit_.functions)
    consider(function.name->text);
  for (const Intrinsic &row : intrinsics())
    if (row.families == GlobalFunction)
      consider(row.name);
  return best;
}

void Symbols::declareIn(Scope *where, Name *name, Decl *decl) {
  (where->parent ? where->members[name] : name->global) = decl;
}

void Symbols::declare(Name *name, Decl *decl) {
  if (depth == 0)
    return declareIn(scope, name, decl);
  LocalBinding *binding =
      freeBindings_ ? std::exchange(freeBindings_, freeBindings_->outer) : unit_.make<LocalBinding>();
  *binding = {decl, name->local, frame, unsigned(locals_.size())};
  name->local = binding;
  locals_.push_back(name);
}

Scope *Symbols::makeScope(Scope *parent, Name *name) {
  Scope &made = unit_.scopes.emplace_back();
  made.parent = parent;
  made.name = name;
  return &made;
}

Record *Symbols::makeRecord(Name *name, Location location) {
  Record &record = unit_.records.emplace_back();
  record.name = name;
  record.location = location;
  record.qualifiedName = name ? qualify(scope, name->text) : "";
  record.type.kind = TypeKind::Struct;
  record.type.structCount = 1;
  record.type.record = record.scope.record = &record;
  record.scope.parent = scope;
  return &record;
}

template <typename T> static T *makeDecl(TranslationUnit &unit, Name *name, Location location, const Type *type) {
  T *decl = unit.make<T>();
  decl->name = name;
  decl->location = location;
  decl->type = type;
  return decl;
}

Variable *Symbols::makeVariable(Name *name, Location location, const Type *type, Storage storage) {
  auto *variable = makeDecl<Variable>(unit_, name, location, type);
  variable->storage = storage;
  variable->scope = scope;
  variable->id = unit_.variableCount++;
  return variable;
}

Variable *Symbols::makeConstant(Name *name, Location location, const Type *type, int64_t value) {
  Variable *constant = makeVariable(name, location, type, Storage::Static);
  Expr *literal = constant->initializer = unit_.make<Expr>();
  *literal = {.kind = ExprKind::Literal, .isConstant = true, .isCheap = true, .location = location, .type = type};
  literal->integer = value;
  constant->isConst = constant->isConstant = true;
  return constant;
}

TypeName *Symbols::makeTypeName(Name *name, Location location, const Type *type) {
  return makeDecl<TypeName>(unit_, name, location, type);
}

void Symbols::addBase(Record *record, Location location, const Type *type) {
  record->bases.emplace_back(addMember(record, nullptr, location, type))->isBase = true;
}

Field *Symbols::addMember(Record *record, Name *name, Location location, const Type *type) {
  auto *field = makeDecl<Field>(unit_, name, location, type);
  Type &whole = record->type;
  field->owner = record;
  field->index = record->members.size();
  field->firstScalar = whole.scalarCount;
  field->firstLeaf = whole.leafCount;
  whole.scalarCount = std::min(whole.scalarCount + type->scalarCount, MaxScalars + 1);
  whole.leafCount = std::min(whole.leafCount + type->leafCount, MaxScalars + 1);
  whole.structCount = std::min(whole.structCount + type->structCount, MaxScalars + 1);
  whole.hasArray |= type->hasArray;
  whole.hasObject |= type->hasObject;
  whole.hasPreciseField |= type->hasPreciseField;
  if (const Record *inner = type->withoutArrays()->record)
    record->depth = std::max(record->depth, inner->depth + 1);
  record->members.push_back(field);
  return field;
}

uint32_t Symbols::intrinsicFamily(const Scope *where) const {
  if (!where || !where->parent)
    return GlobalFunction;
  return where == dxScope_ ? DxFunction : where == hitObjectScope_ ? HitObjectStatic : 0;
}

Scope *Symbols::scopeOf(const Type *type) {
  return type->record ? &type->record->scope : type->in(HitObject) ? hitObjectScope_ : nullptr;
}

const Type *Symbols::numericTypeNamed(llvm::StringRef text) {
  using enum Scalar;
  bool native = options_.native16BitTypes;
  auto scalarNamed = [&](llvm::StringRef base) -> std::optional<Scalar> {
    auto ifNative = [&](Scalar scalar) { return native ? std::optional(scalar) : std::nullopt; };
    return llvm::StringSwitch<std::optional<Scalar>>(base)
        .Cases({"float", "float32_t"}, Float)
        .Cases({"uint", "uint32_t", "dword"}, Uint)
        .Cases({"int", "int32_t"}, Int)
        .Case("bool", Bool)
        .Case("half", native ? Float16 : Half)
        .Cases({"double", "float64_t"}, Double)
        .Case("int64_t", Int64)
        .Case("uint64_t", Uint64)
        .Case("min16float", native ? Float16 : Min16Float)
        .Case("min10float", native ? Float16 : Min10Float)
        .Case("min16int", native ? Int16 : Min16Int)
        .Case("min12int", native ? Int16 : Min12Int)
        .Case("min16uint", native ? Uint16 : Min16Uint)
        .Case("float16_t", ifNative(Float16))
        .Case("int16_t", ifNative(Int16))
        .Case("uint16_t", ifNative(Uint16))
        .Case("int8_t4_packed", PackedS8)
        .Case("uint8_t4_packed", PackedU8)
        .Default(std::nullopt);
  };
  auto dimension = [&](size_t fromEnd) -> unsigned {
    char c = text.size() > fromEnd ? text[text.size() - fromEnd] : 0;
    return c >= '1' && c <= '4' ? c - '0' : 0;
  };
  if (dimension(1) && dimension(3) && text[text.size() - 2] == 'x')
    if (auto scalar = scalarNamed(text.drop_back(3)))
      return unit_.types.matrix(*scalar, dimension(3), dimension(1));
  if (dimension(1))
    if (auto scalar = scalarNamed(text.drop_back()))
      return unit_.types.vector(*scalar, dimension(1));
  auto scalar = scalarNamed(text);
  return scalar ? unit_.types.scalar(*scalar) : nullptr;
}

const Type *Symbols::builtinStruct(Name *name, std::initializer_list<std::pair<const char *, const Type *>> fields) {
  Record *record = makeRecord(name, {});
  record->qualifiedName = name->text;
  record->scope.parent = &unit_.global;
  for (auto [text, type] : fields)
    record->scope.members[source_.intern(text)] = addMember(record, source_.intern(text), {}, type);
  record->isComplete = true;
  return &record->type;
}

Decl *Symbols::builtin(Name *name) {
  if (!std::exchange(name->builtinSearched, true))
    name->builtin = makeBuiltin(name);
  return name->builtin;
}

Decl *Symbols::makeBuiltin(Name *name) {
  Types &types = unit_.types;
  llvm::StringRef text = name->text;
  auto typeName = [&](const Type *type) { return makeTypeName(name, {}, type); };
  auto builtinTemplate = [&](TypeKind makes, const ObjectInfo *object) {
    auto *made = unit_.make<BuiltinTemplate>();
    made->name = name;
    made->makes = makes;
    made->object = object;
    return made;
  };
  if (const Type *type = numericTypeNamed(text)) {
    bool isPromoted = options_.native16BitTypes && text.starts_with("min");
    return typeName(types.modified(type, !isPromoted ? 0 : text.starts_with("min16") ? FromMin16 : FromMinNarrow));
  }
  if (text == "vector" || text == "matrix")
    return builtinTemplate(text == "vector" ? TypeKind::Vector : TypeKind::Matrix, nullptr);
  if (const ObjectInfo *object = findObject(text == "sampler" ? "SamplerState" : text)) {
    if (object->arguments == ObjectArguments::None)
      return typeName(types.object(object));
    return builtinTemplate(TypeKind::Object, object);
  }
  if (auto value = findBuiltinConstant(text))
    return makeConstant(name, {}, types.scalar(Scalar::Uint), *value);
  if (text == "string")
    return typeName(types.string());
  const Type *real = types.scalar(Scalar::Float);
  const Type *point = types.vector(Scalar::Float, 3);
  if (text == "RayDesc")
    return typeName(builtinStruct(name, {{"Origin", point}, {"TMin", real}, {"Direction", point}, {"TMax", real}}));
  if (text == "BuiltInTriangleIntersectionAttributes")
    return typeName(builtinStruct(name, {{"barycentrics", types.vector(Scalar::Float, 2)}}));
  if (text == "BuiltInTrianglePositions")
    return typeName(builtinStruct(name, {{"p0", point}, {"p1", point}, {"p2", point}}));
  if (text == "SAMPLER_FEEDBACK_MIN_MIP" || text == "SAMPLER_FEEDBACK_MIP_REGION_USED")
    return typeName(builtinStruct(name, {}));
  if (text == "RAY_FLAG" || text == "RAYQUERY_FLAG" || text == "COMMITTED_STATUS" || text == "CANDIDATE_TYPE" ||
      text == "MEMORY_TYPE_FLAG" || text == "BARRIER_SEMANTIC_FLAG")
    return typeName(types.scalar(Scalar::Uint));
  if (text == "ResourceDescriptorHeap" || text == "SamplerDescriptorHeap")
    return makeVariable(name, {}, types.object(findObject(text[0] == 'R' ? "descriptor heap" : "sampler heap")),
                        Storage::Uniform);
  if (text == "dx") {
    auto *dx = unit_.make<Namespace>();
    dx->name = name;
    dx->scope = dxScope_ = makeScope(&unit_.global, name);
    Name *hitObject = source_.intern("HitObject");
    hitObjectScope_ = makeScope(dxScope_, hitObject);
    dxScope_->members[hitObject] = makeTypeName(hitObject, {}, types.object(findObject("dx::HitObject")));
    return dx;
  }
  return nullptr;
}

} // namespace dxkiln::hlsl
