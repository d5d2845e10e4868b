#include "hlsl/ast/types.h"

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

const ScalarInfo &infoOf(Scalar scalar) {
  using enum dxil::ComponentType;
  static constexpr ScalarInfo Scalars[ScalarKinds] = {
      {"bool", 1, 4, true, I1},
      {"literal int", 64, 4, false, I32},
      {"min12int", 16, 4, false, I16},
      {"min16int", 16, 4, false, I16},
      {"min16uint", 16, 4, true, U16},
      {"int16_t", 16, 2, false, I16},
      {"uint16_t", 16, 2, true, U16},
      {"int", 32, 4, false, I32},
      {"uint", 32, 4, true, U32},
      {"int64_t", 64, 8, false, I64},
      {"uint64_t", 64, 8, true, U64},
      {"int8_t4_packed", 32, 4, true, U32},
      {"uint8_t4_packed", 32, 4, true, U32},
      {"literal float", 64, 4, false, F32},
      {"min10float", 16, 4, false, F16},
      {"min16float", 16, 4, false, F16},
      {"half", 16, 2, false, F16},
      {"half", 32, 4, false, F32},
      {"float", 32, 4, false, F32},
      {"double", 64, 8, false, F64},
  };
  return Scalars[unsigned(scalar)];
}

Scalar commonScalar(Scalar left, Scalar right) {
  using enum Scalar;
  if (left == right)
    return left;
  if (left > right)
    std::swap(left, right);
  if (right == LiteralFloat)
    return left == LiteralInt ? LiteralFloat : Float;
  if (isFloat(right))
    return right;
  if (right == LiteralInt)
    return Int;
  if (left == Bool || left == LiteralInt)
    return right >= PackedS8 ? Uint : right;
  bool anyUnsigned = isUnsigned(left) || isUnsigned(right);
  switch (std::max(infoOf(left).bits, infoOf(right).bits)) {
  case 16: return right <= Min16Uint ? right : anyUnsigned ? Uint16 : Int16;
  case 32: return anyUnsigned ? Uint : Int;
  default: return anyUnsigned ? Uint64 : Int64;
  }
}

std::string describe(const Type *type) {
  std::string scalar = infoOf(type->scalar).name.str();
  switch (type->kind) {
  case TypeKind::Error: return "<error>";
  case TypeKind::Void: return "void";
  case TypeKind::String: return "string";
  case TypeKind::Scalar: return type->record ? type->record->qualifiedName : scalar;
  case TypeKind::Vector:
    if (type->columns > 4 || isLiteral(type->scalar))
      return llvm::formatv("vector<{0}, {1}>", scalar, type->columns);
    return scalar + std::to_string(type->columns);
  case TypeKind::Matrix: return llvm::formatv("{0}{1}x{2}", scalar, unsigned(type->rows), type->columns);
  case TypeKind::Array: {
    std::string bounds;
    for (; type->isArray(); type = type->element)
      bounds += "[" + (type->count ? std::to_string(type->count) : "") + "]";
    return describe(type) + bounds;
  }
  case TypeKind::Struct: return type->record->name ? type->record->qualifiedName : "unnamed struct";
  case TypeKind::Object: return type->object->name.str() + (type->element ? "<" + describe(type->element) + ">" : "");
  }
  return {};
}

static void flatten(const Type *type, bool splitWords, llvm::SmallVectorImpl<const Type *> &scalars) {
  if (type->isArray()) {
    for (uint32_t index = 0; index < type->count && type->scalarCount; ++index)
      flatten(type->element, splitWords, scalars);
  } else if (type->isStruct()) {
    for (const Field *member : type->record->members) {
      if (!splitWords || !member->isWord())
        flatten(member->type, splitWords, scalars);
      else
        for (const Field *bits : type->record->bitFields)
          scalars.append(bits->word == member, bits->type);
    }
  } else {
    scalars.append(type->scalarCount, type);
  }
}

void flatten(const Type *type, llvm::SmallVectorImpl<const Type *> &scalars) { flatten(type, false, scalars); }

void flattenFields(const Type *type, llvm::SmallVectorImpl<const Type *> &scalars) { flatten(type, true, scalars); }

Scalar firstScalarOf(const Type *type) {
  type = type->withoutArrays();
  return type->isStruct() && !type->record->members.empty() ? firstScalarOf(type->record->members[0]->type)
                                                            : type->scalar;
}

const Type *Types::intern(const Type &type, const Type *canonical) {
  uint64_t shape = uint64_t(type.kind) | uint64_t(type.scalar) << 8 | uint64_t(type.modifiers) << 16 |
                   uint64_t(type.rows) << 24 | uint64_t(type.columns) << 32;
  const void *origin = type.object ? static_cast<const void *>(type.object) : type.record;
  const Type *&slot = interned_[{shape, type.element, origin, type.count}];
  if (!slot) {
    Type *made = new (arena_) Type(type);
    made->canonical = canonical ? canonical : made;
    slot = made;
  }
  return slot;
}

const Type *Types::numeric(TypeKind kind, Scalar scalar, unsigned rows, unsigned columns) {
  auto make = [&] {
    Type type{kind, scalar, 0, uint8_t(rows), uint16_t(columns)};
    type.scalarCount = type.leafCount = rows * columns;
    return intern(type, nullptr);
  };
  if (columns > 4)
    return make();
  const Type *&slot =
      small_[unsigned(scalar)][kind == TypeKind::Matrix ? rows : 0][kind == TypeKind::Scalar ? 0 : columns];
  if (!slot)
    slot = make();
  return slot;
}

const Type *Types::array(const Type *element, uint32_t count) {
  if (element->isError())
    return element;
  Type type{TypeKind::Array};
  type.element = element;
  type.count = count;
  type.hasArray = true;
  type.hasObject = element->hasObject;
  type.hasPreciseField = element->hasPreciseField;
  type.scalarCount = std::min<uint64_t>(uint64_t(element->scalarCount) * count, MaxScalars + 1);
  type.leafCount = element->leafCount;
  type.structCount = std::min<uint64_t>(uint64_t(element->structCount) * count, MaxScalars + 1);
  return intern(type, element->canonical == element ? nullptr : array(element->canonical, count));
}

const Type *Types::object(const ObjectInfo *info, const Type *element, uint32_t count) {
  Type type{TypeKind::Object};
  type.object = info;
  type.element = element;
  type.count = count;
  type.hasObject = true;
  type.scalarCount = type.leafCount = 1;
  return intern(type, !element || element->canonical == element ? nullptr : object(info, element->canonical, count));
}

const Type *Types::modified(const Type *type, uint8_t modifiers) {
  if (type->isArray())
    return array(modified(type->element, modifiers), type->count);
  if (!modifiers || !(type->isNumeric() || type->isObject()))
    return type;
  Type changed = *type;
  if (modifiers & (RowMajor | ColumnMajor))
    changed.modifiers &= ~(RowMajor | ColumnMajor);
  changed.modifiers |= modifiers;
  return intern(changed, type->canonical);
}

} // namespace dxkiln::hlsl
