// Builds LLVM IR in the back end's dialect, in which GPU operations are `dx.op.*` calls.
// Each method folds by Direct3D's rules, never to poison, and so may return a constant or an existing value.
#pragma once

#include "dxil/interface.h"
#include "dxil/operations.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace dxkiln::ir {

/// A handle is a pointer in this address space, so that LLVM moves it through phis, selects and memory like any
/// scalar. It becomes `%dx.types.Handle` in `dxil::Module`.
constexpr unsigned HandleAddressSpace = 7;

/// Float instructions get the fast-math flags that cannot make poison, unless `strictMath` is set.
class Builder : public llvm::IRBuilder<> {
public:
  explicit Builder(llvm::Module &module, bool strictMath = false);

  llvm::PointerType *handleType() { return getPtrTy(HandleAddressSpace); }

  /// `overload` is null for an operation that has none. `operands` leave out the opcode.
  llvm::Value *op(dxil::Opcode opcode, llvm::Type *overload, llvm::ArrayRef<llvm::Value *> operands = {});

  /// Shift counts are masked to the operand's width.
  llvm::Value *binary(llvm::Instruction::BinaryOps opcode, llvm::Value *left, llvm::Value *right);
  llvm::Value *compare(llvm::CmpInst::Predicate predicate, llvm::Value *left, llvm::Value *right);
  llvm::Value *convert(llvm::Instruction::CastOps opcode, llvm::Value *value, llvm::Type *type);
  llvm::Value *select(llvm::Value *condition, llvm::Value *ifTrue, llvm::Value *ifFalse);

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

private:
  llvm::Module &module_;
};

} // namespace dxkiln::ir
