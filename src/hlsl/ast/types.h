// HLSL's types, interned so that equal types are one pointer.
#pragma once

#include "hlsl/ast/objects.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

namespace dxkiln::hlsl {

/// `Half` is the 32-bit type that `half` names without native 16-bit types.
enum class Scalar : uint8_t {
  Bool,
  LiteralInt,
  Min12Int,
  Min16Int,
  Min16Uint,
  Int16,
  Uint16,
  Int,
  Uint,
  Int64,
  Uint64,
  PackedS8,
  PackedU8,
  LiteralFloat,
  Min10Float,
  Min16Float,
  Float16,
  Half,
  Float,
  Double
};
constexpr unsigned ScalarKinds = unsigned(Scalar::Double) + 1;

struct ScalarInfo {
  llvm::StringLiteral name;
  /// Of a value. Literals are computed in 64 bits.
  uint8_t bits;
  /// In a buffer.
  uint8_t bytes;
  bool isUnsigned;
  dxil::ComponentType component;
};
const ScalarInfo &infoOf(Scalar scalar);

inline bool isFloat(Scalar scalar) { return scalar >= Scalar::LiteralFloat; }
inline bool isInteger(Scalar scalar) { return scalar != Scalar::Bool && !isFloat(scalar); }
inline bool isLiteral(Scalar scalar) { return scalar == Scalar::LiteralInt || scalar == Scalar::LiteralFloat; }
inline bool isUnsigned(Scalar scalar) { return infoOf(scalar).isUnsigned; }
inline bool isMinimumPrecision(Scalar scalar) { return infoOf(scalar).bits == 16 && infoOf(scalar).bytes == 4; }

/// The type in which an operation on two scalars is done.
Scalar commonScalar(Scalar left, Scalar right);

enum class TypeKind : uint8_t { Error, Void, String, Scalar, Vector, Matrix, Array, Struct, Object };

/// What changes a type's storage or binding, and not which values it holds.
enum Modifier : uint8_t {
  RowMajor = 1,
  ColumnMajor = 2,
  SNorm = 4,
  UNorm = 8,
  GloballyCoherent = 16,
  ReorderCoherent = 32,
  /// With native 16-bit types, `min16` and the narrower minimum types are those types, but overloads tell them apart.
  FromMin16 = 64,
  FromMinNarrow = 128,
};

/// No value has more scalars.
constexpr uint32_t MaxScalars = 1 << 22;

struct Record;

struct Type {
  TypeKind kind = TypeKind::Error;
  Scalar scalar = Scalar::Int;
  uint8_t modifiers = 0;
  uint8_t rows = 1;
  uint16_t columns = 1;
  bool hasArray = false;
  bool hasObject = false;
  bool hasPreciseField = false;
  /// An array's length (0 if it has no bound), or an object's number: control points, samples or ray flags.
  uint32_t count = 0;
  /// Scalars and objects in a value of this type.
  uint32_t scalarCount = 0;
  /// The same, with each array counted as one element. Each leaf of a variable is stored on its own.
  uint32_t leafCount = 0;
  /// Structs in a value of this type, itself included. Empty ones have no scalars, but each walk visits them.
  uint32_t structCount = 0;
  const Type *element = nullptr;
  /// Of a struct, or of a scalar that is an enumeration.
  Record *record = nullptr;
  const ObjectInfo *object = nullptr;
  /// Without modifiers. Types are the same to the language when these are equal.
  const Type *canonical = this;

  bool isTooLarge() const { return std::max(scalarCount, structCount) > MaxScalars; }
  bool isError() const { return kind == TypeKind::Error; }
  bool isVoid() const { return kind == TypeKind::Void; }
  bool isScalar() const { return kind == TypeKind::Scalar; }
  bool isVector() const { return kind == TypeKind::Vector; }
  bool isMatrix() const { return kind == TypeKind::Matrix; }
  bool isArray() const { return kind == TypeKind::Array; }
  bool isStruct() const { return kind == TypeKind::Struct; }
  bool isObject() const { return kind == TypeKind::Object; }
  bool isEnum() const { return isScalar() && record; }
  bool isNumeric() const { return kind >= TypeKind::Scalar && kind <= TypeKind::Matrix; }
  bool isAggregate() const { return isArray() || isStruct(); }
  bool isResource() const { return object && object->isResource(); }
  bool in(uint32_t family) const { return object && object->in(family); }
  bool sameAs(const Type *other) const { return canonical == other->canonical; }
  const Type *withoutArrays() const { return isArray() ? element->withoutArrays() : this; }
};

inline bool differInPromotion(const Type *a, const Type *b) {
  return ((a->modifiers ^ b->modifiers) & (FromMin16 | FromMinNarrow)) != 0;
}

std::string describe(const Type *type);

/// Appends the type of each scalar or object of a value, in order. A numeric type stands for its scalars.
void flatten(const Type *type, llvm::SmallVectorImpl<const Type *> &scalars);
/// The same, as a list in braces counts them: each bit field on its own, not the word that holds it.
void flattenFields(const Type *type, llvm::SmallVectorImpl<const Type *> &scalars);

/// The scalar that a value starts with, which is the component type of a texture of structs.
Scalar firstScalarOf(const Type *type);

class Types {
public:
  explicit Types(llvm::BumpPtrAllocator &arena) : arena_(arena) {}

  const Type *error() const { return &error_; }
  const Type *voidType() const { return &void_; }
  const Type *string() const { return &string_; }
  const Type *scalar(Scalar scalar) { return numeric(TypeKind::Scalar, scalar, 1, 1); }
  const Type *vector(Scalar scalar, unsigned size) { return numeric(TypeKind::Vector, scalar, 1, size); }
  const Type *matrix(Scalar scalar, unsigned rows, unsigned columns) {
    return numeric(TypeKind::Matrix, scalar, rows, columns);
  }
  const Type *scalarOrVector(Scalar kind, unsigned size) { return size == 1 ? scalar(kind) : vector(kind, size); }
  const Type *withScalar(const Type *shape, Scalar scalar) {
    return numeric(shape->kind, scalar, shape->rows, shape->columns);
  }
  const Type *array(const Type *element, uint32_t count);
  const Type *object(const ObjectInfo *object, const Type *element = nullptr, uint32_t count = 0);
  /// Adds modifiers to a type, or to an array's innermost element.
  const Type *modified(const Type *type, uint8_t modifiers);

private:
  const Type *numeric(TypeKind kind, Scalar scalar, unsigned rows, unsigned columns);
  const Type *intern(const Type &type, const Type *canonical);

  llvm::BumpPtrAllocator &arena_;
  Type error_;
  Type void_{TypeKind::Void};
  Type string_{TypeKind::String};
  /// By scalar, rows (0 for scalars and vectors) and columns (0 for scalars).
  const Type *small_[ScalarKinds][5][5] = {};
  llvm::DenseMap<std::tuple<uint64_t, const void *, const void *, uint32_t>, const Type *> interned_;
};

} // namespace dxkiln::hlsl
