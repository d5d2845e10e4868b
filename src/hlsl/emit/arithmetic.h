// HLSL's operators and conversions on single scalars.
#pragma once

#include "hlsl/ast/ast.h"
#include "ir/builder.h"

namespace dxkiln::hlsl {

/// The scalars and handles of a value. A matrix is counted row by row.
using Values = llvm::SmallVector<llvm::Value *, 4>;
using ValuesRef = llvm::ArrayRef<llvm::Value *>;

class Arithmetic : public ir::Builder {
public:
  using Builder::Builder;

  llvm::Type *typeOf(Scalar scalar);
  /// Of a numeric type's scalars, or of an object.
  llvm::Type *typeOf(const Type *type);
  /// In memory and in signatures, a bool takes 32 bits.
  llvm::Type *storedTypeOf(const Type *type) { return isBool(type) ? getInt32Ty() : typeOf(type); }
  llvm::Value *toStored(llvm::Value *value) {
    return value->getType()->isIntegerTy(1) ? resize(value, getInt32Ty()) : value;
  }
  llvm::Value *fromStored(llvm::Value *value, const Type *type) { return isBool(type) ? isNonZero(value) : value; }

  llvm::Value *number(Scalar scalar, double value);
  llvm::Value *undefined(llvm::Type *type) { return llvm::UndefValue::get(type); }
  llvm::Value *cast(llvm::Value *value, Scalar from, Scalar to);
  llvm::Value *apply(Operator op, Scalar scalar, llvm::Value *operand);
  llvm::Value *apply(Operator op, Scalar scalar, llvm::Value *left, llvm::Value *right);
  llvm::Value *isNonZero(llvm::Value *value);

  /// `index * scale + offset`, where a null index or offset is zero.
  llvm::Value *scaled(llvm::Value *index, uint64_t scale, llvm::Value *offset = nullptr);
  /// `choices[index]`. An index past the end gives the last.
  llvm::Value *choose(llvm::Value *index, ValuesRef choices);
  Values extract(llvm::Value *aggregate, unsigned count);

  /// Converts a value between numeric types, or between any two whose scalars are taken in order.
  Values convertValue(ValuesRef values, const Type *from, const Type *to);
  /// A bit field's value from the word that holds it, and that word with the field replaced.
  llvm::Value *readBits(llvm::Value *word, const Field &field);
  llvm::Value *writeBits(llvm::Value *word, const Field &field, llvm::Value *value);

private:
  static bool isBool(const Type *type) { return type->isNumeric() && type->scalar == Scalar::Bool; }
};

inline std::optional<uint64_t> constantOf(const llvm::Value *value) {
  const auto *constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(value);
  return constant ? std::optional(constant->getZExtValue()) : std::nullopt;
}

} // namespace dxkiln::hlsl
