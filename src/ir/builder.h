// Builds LLVM IR in the back end's dialect, in which GPU operations are `dx.op.*` calls.
// Each method folds by Direct3D's rules, never to poison, and so may return a constant or an existing value.
#pragma once

#include "dxil/interface.h"
#include "ir/dialect.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace dxkiln::ir {

/// Float instructions get the fast-math flags that cannot make poison, unless `strictMath` is set.
class Builder : public llvm::IRBuilder<> {
public:
  explicit Builder(llvm::Module &module, bool strictMath = false);

  llvm::PointerType *handleType() { return getPtrTy(HandleAddressSpace); }

  /// Whether float instructions from now on are precise.
  void setStrictMath(bool strictMath);

  /// `overload` is null for an operation that has none, and the struct for one that takes or returns a pointer to a
  /// struct. `operands` leave out the opcode.
  llvm::Value *op(dxil::Opcode opcode, llvm::Type *overload, llvm::ArrayRef<llvm::Value *> operands = {});
  /// The type of an operation's result or operand, such as `%dx.types.ResRet.f32`.
  llvm::Type *operandType(dxil::OperandType type, llvm::Type *overload = nullptr);

  /// Shift counts are masked to the operand's width.
  llvm::Value *binary(llvm::Instruction::BinaryOps opcode, llvm::Value *left, llvm::Value *right);
  /// The same for a shift whose count is known to be in range.
  llvm::Value *unmaskedBinary(llvm::Instruction::BinaryOps opcode, llvm::Value *left, llvm::Value *right);
  llvm::Value *compare(llvm::CmpInst::Predicate predicate, llvm::Value *left, llvm::Value *right);
  llvm::Value *convert(llvm::Instruction::CastOps opcode, llvm::Value *value, llvm::Type *type);
  llvm::Value *select(llvm::Value *condition, llvm::Value *ifTrue, llvm::Value *ifFalse);
  llvm::Value *negate(llvm::Value *value);
  llvm::Value *invert(llvm::Value *value);
  /// An integer at another width.
  llvm::Value *resize(llvm::Value *value, llvm::Type *type, bool isSigned = false);
  /// A double or i64 from its low and high 32 bits, and back.
  llvm::Value *joinWords(llvm::Value *low, llvm::Value *high, llvm::Type *type);
  std::array<llvm::Value *, 2> splitWords(llvm::Value *value);

  /// Element `index`, counted from zero, of `Interface::resources[resource]`.
  llvm::Value *boundHandle(unsigned resource, llvm::Value *index);
  /// A descriptor of the resource heap or, by `properties`, of the sampler heap.
  llvm::Value *heapHandle(llvm::Value *index, const dxil::ResourceProperties &properties);
  /// Returns `index`, marked so that a handle whose index derives from it is created as non-uniform.
  llvm::Value *nonUniform(llvm::Value *index);

  /// Keeps everything that contributes to `value` from being reordered or fused.
  void markPrecise(llvm::Value *value);
  /// True at run time, but opaque to every optimiser: a branch on it keeps a loop's exit block inside the loop.
  llvm::Value *opaqueTrue();

  llvm::CallInst *marker(Marker marker, llvm::Type *result, llvm::ArrayRef<llvm::Value *> operands);

  /// Whether `cbufferLoadLegacy` gives eight 16-bit values in a row, and not four of minimum precision.
  /// Set it before the first such load.
  bool native16BitTypes = false;

private:
  llvm::Function *declare(dxil::Opcode opcode, llvm::Type *overload, llvm::ArrayRef<llvm::Value *> operands);

  bool mayFold(const llvm::Value *operand) const;

  llvm::Module &module_;
  unsigned depth_ = 0;
  bool strictMath_ = false;
  llvm::DenseMap<std::pair<unsigned, llvm::Type *>, llvm::Function *> operations_, markers_;
};

} // namespace dxkiln::ir
