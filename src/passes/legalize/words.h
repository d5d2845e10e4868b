// Accesses of any width and alignment, on memory that only has 32-bit words.
#pragma once

#include "passes/common/control_flow.h"

#include <llvm/IR/Operator.h>

namespace dxkiln::passes {

constexpr unsigned WordBytes = 4;

/// A byte offset as `constant + sum of index * scale`, in 32 bits. Kept apart, it divides without instructions.
struct Offset {
  struct Step {
    llvm::Value *index;
    int32_t scale;
  };
  int32_t constant = 0;
  llvm::SmallVector<Step, 2> terms;

  /// Adds the offsets of the GEPs around `pointer`, and returns the pointer that they start from.
  llvm::Value *addSteps(llvm::Value *pointer, const llvm::DataLayout &layout);
  void add(llvm::Value *index, int32_t scale = 1);
  Offset plus(int64_t bytes) const;

  /// The remainder by a power of two, where the terms or the access's alignment tell it.
  std::optional<unsigned> remainder(unsigned divisor, llvm::Align alignment = {}) const;
  /// The offset divided by a power of two, rounded down.
  llvm::Value *emit(ir::Builder &builder, unsigned divisor = 1) const;
};

/// The bits of a scalar, lowest word first, with zeros above its width.
Values toWords(ir::Builder &builder, llvm::Value *value);
/// Ignores the bits above the type's width.
llvm::Value *fromWords(ir::Builder &builder, const Values &words, llvm::Type *type);

/// Both take the offset of any byte in the word. A store changes only the bits of `mask`, to which `bits` keeps.
using LoadWord = llvm::function_ref<llvm::Value *(const Offset &)>;
using StoreWord = llvm::function_ref<void(const Offset &, llvm::Value *bits, llvm::Value *mask)>;

llvm::Value *loadFromWords(ir::Builder &builder, const Offset &offset, llvm::Align alignment, llvm::Type *type,
                           LoadWord load);
void storeToWords(ir::Builder &builder, const Offset &offset, llvm::Align alignment, llvm::Value *value,
                  StoreWord store);

/// What an atomic operation leaves in memory.
llvm::Value *applyAtomic(ir::Builder &builder, llvm::AtomicRMWInst::BinOp operation, llvm::Value *old,
                         llvm::Value *operand);
/// Nothing for an operation that a GPU lacks.
std::optional<dxil::AtomicOp> atomicOperation(llvm::AtomicRMWInst::BinOp operation);
/// Replaces a `cmpxchg` whose only users are `extractvalue`, or an `atomicrmw`, given the value that it found.
void replaceAtomic(ir::Builder &builder, llvm::Instruction &atomic, llvm::Value *old);

} // namespace dxkiln::passes
