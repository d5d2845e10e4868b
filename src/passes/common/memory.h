// Finds the variable behind a pointer, the accesses of a variable, and the values in an initialiser.
#pragma once

#include <llvm/IR/Instructions.h>

namespace dxkiln::passes {

struct Address {
  /// What is left of the pointer without its GEPs and casts.
  llvm::Value *base = nullptr;
  /// In bytes, if it is constant.
  std::optional<int64_t> offset;

  /// Whether `base` is a variable, which nothing but its own pointers can reach.
  bool isVariable() const { return llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(base); }
  /// Whether `base` is a variable of which each thread has its own.
  bool isPrivate() const { return isVariable() && base->getType()->getPointerAddressSpace() == 0; }
};

Address addressOf(llvm::Value *pointer, const llvm::DataLayout &layout);
llvm::Value *baseOf(llvm::Value *pointer);
/// What an alloca or global holds, or what a parameter or operation says that it points to. Otherwise null.
llvm::Type *typeOfVariable(const llvm::Value *base);

/// Of a load, store or atomic instruction. Null for any other.
llvm::Value *accessedPointer(llvm::Instruction &instruction);
llvm::Type *accessedType(const llvm::Instruction &instruction);

/// The plain loads, stores and lifetime markers of a variable.
struct Accesses {
  llvm::SmallVector<llvm::LoadInst *, 8> loads;
  llvm::SmallVector<llvm::StoreInst *, 8> stores;
  llvm::SmallVector<llvm::Instruction *, 2> lifetimes;
  /// Whether it has other uses too.
  bool escapes = false;
};

Accesses accessesOf(llvm::Value &variable);

/// The index of an element of the array in `variable` that a GEP on it computes. Null for any other pointer.
llvm::Value *elementIndex(llvm::Value *pointer, llvm::AllocaInst &variable);

/// The element of `array` that a load or store covers exactly, if it is at a constant offset in its variable.
std::optional<uint64_t> constantIndex(llvm::Instruction &access, const llvm::ArrayType &array);
/// The one value that the stores give each element, or null. Nothing if they give several, or have no constant index.
std::optional<llvm::SmallVector<llvm::Value *>> storedElements(const Accesses &accesses, const llvm::ArrayType &array);

/// Null unless a value of exactly `type` starts at `offset`.
llvm::Constant *readConstant(llvm::Constant *whole, int64_t offset, llvm::Type *type, const llvm::DataLayout &layout);

} // namespace dxkiln::passes
