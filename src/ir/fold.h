// The folding rules that the builder and the peephole pass share. They follow Direct3D, so no operand makes poison:
// shift counts wrap, division by zero gives all ones, conversions saturate, and `undef` counts as zero.
// Each function returns null where no rule applies. A rule may insert instructions, but never more than it makes dead.
#pragma once

#include "ir/builder.h"

namespace dxkiln::ir {

/// The default is safe while a function is still being built, before `precise` is known.
struct FoldRules {
  /// The algebra of real numbers may be applied to floats.
  bool fast = false;
  /// A value's uses are complete, so a rule may count them.
  bool usesKnown = false;
};

/// Inserts before `instruction`. Phis and memory are left to the passes.
llvm::Value *fold(Builder &builder, llvm::Instruction &instruction, bool usesKnown);

/// A commutative operator's constant is on the right.
llvm::Value *foldBinary(Builder &builder, llvm::Instruction::BinaryOps opcode, llvm::Value *left, llvm::Value *right,
                        FoldRules rules);
llvm::Value *foldIntegerBinary(Builder &builder, llvm::Instruction::BinaryOps opcode, llvm::Value *left,
                               llvm::Value *right, FoldRules rules);
llvm::Value *foldFloatBinary(Builder &builder, llvm::Instruction::BinaryOps opcode, llvm::Value *left,
                             llvm::Value *right, FoldRules rules);
llvm::Value *foldCompare(Builder &builder, llvm::CmpInst::Predicate predicate, llvm::Value *left, llvm::Value *right);
llvm::Value *foldConversion(Builder &builder, llvm::Instruction::CastOps opcode, llvm::Value *value, llvm::Type *type);
llvm::Value *foldSelect(Builder &builder, llvm::Value *condition, llvm::Value *ifTrue, llvm::Value *ifFalse);
llvm::Value *foldOperation(Builder &builder, dxil::Opcode opcode, llvm::ArrayRef<llvm::Value *> operands,
                           FoldRules rules);

/// The bits of an integer that may be set.
llvm::APInt possibleBits(const llvm::Value *value, unsigned depth = 4);

/// An integer or float constant, as opposed to `undef` or an address.
inline bool isNumber(const llvm::Value *value) { return llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value); }

} // namespace dxkiln::ir
