// Copies types from one module to another.
#pragma once

#include "dxil/module.h"

namespace dxkiln::dxil {

class TypeCopier {
public:
  TypeCopier(const Module &from, Module &to) : from_(from), to_(to) {}

  TypeId copy(TypeId id) {
    if (id <= types::F64)
      return id;
    if (TypeId known = copies_.lookup(id.index))
      return known;
    TypeId result = copyAnew(from_[id]);
    return copies_[id.index] = result;
  }

private:
  TypeId copyAnew(const Type &type) {
    llvm::SmallVector<TypeId> members;
    for (TypeId member : type.members)
      members.push_back(copy(member));
    switch (type.kind) {
    case TypeKind::Pointer: return to_.pointerType(copy(type.element), type.addressSpace);
    case TypeKind::Array: return to_.arrayType(copy(type.element), type.count);
    case TypeKind::Vector: return to_.vectorType(copy(type.element), type.count);
    case TypeKind::Function: return to_.functionType(copy(type.element), members);
    case TypeKind::Struct:
      return type.opaque ? to_.opaqueType(type.name) : to_.structType(type.name, members, type.packed);
    default: return to_.integerType(type.bits);
    }
  }

  const Module &from_;
  Module &to_;
  llvm::DenseMap<uint32_t, TypeId> copies_;
};

} // namespace dxkiln::dxil
