// Rewrites what is valid LLVM IR but not valid DXIL, and that optimisation may bring about at any time.
#include "passes/common/control_flow.h"
#include "passes/lower/lower.h"

#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;

namespace {

void addReturn(ir::Builder &builder, Function &function) {
  Type *type = function.getReturnType();
  builder.CreateRet(type->isVoidTy() ? nullptr : Constant::getNullValue(type));
}

/// The validator refuses a loop without an exit, so it gets one that is never taken.
void addExits(Compilation &compilation, Function &function) {
  CycleInfo loops;
  loops.compute(function);
  for (const Cycle *loop : loops.toplevel_cycles()) {
    SmallVector<BasicBlock *> exits;
    loop->getExitBlocks(exits);
    if (!exits.empty())
      continue;
    ir::Builder &builder = compilation.before(*loop->getHeader()->getTerminator());
    BasicBlock *rest = splitAtInsertionPoint(builder), *exit = BasicBlock::Create(function.getContext(), "", &function);
    builder.CreateCondBr(builder.opaqueTrue(), rest, exit);
    builder.SetInsertPoint(exit);
    addReturn(builder, function);
  }
}

void defineOperand(Use &operand) {
  if (isa<UndefValue>(operand))
    operand = Constant::getNullValue(operand->getType());
}

/// False if the operation should go.
bool defineOperands(Compilation &compilation, CallInst &call, Opcode opcode) {
  const dxil::Operation &row = dxil::operation(opcode);
  bool isMasked = is_contained(
      {Opcode::BufferStore, Opcode::RawBufferStore, Opcode::TextureStore, Opcode::TextureStoreSample}, opcode);
  unsigned component = 0;
  for (unsigned position = 0; position < row.operandCount; ++position) {
    Use &operand = call.getOperandUse(position + 1);
    if (row.operands[position] == dxil::OperandType::Handle && isa<Constant>(operand))
      compilation.refuse(call, "a resource is used that was never assigned");
    if (row.operands[position] != dxil::OperandType::Overload || !row.writesMemory())
      continue;
    if (opcode == Opcode::StoreOutput && isa<UndefValue>(operand))
      return false;
    // The mask follows the four values.
    auto *mask = isMasked ? dyn_cast<ConstantInt>(ir::argument(call, position - component + 4)) : nullptr;
    if (!mask || mask->getValue()[component++])
      defineOperand(operand);
  }
  return true;
}

void defineOperands(Compilation &compilation, Instruction &instruction) {
  if (Opcode opcode = ir::opcodeOf(&instruction); opcode != Opcode::None) {
    if (!defineOperands(compilation, cast<CallInst>(instruction), opcode))
      instruction.eraseFromParent();
  } else if (!isa<PHINode>(instruction)) {
    for (Use &operand : drop_begin(instruction.operands(), isa<InsertElementInst>(instruction)))
      defineOperand(operand);
  }
}

void lowerBreakConditions(Compilation &compilation, Function &function) {
  Value *condition = nullptr;
  const Function *marker =
      compilation.module.getFunction((ir::MarkerPrefix + markerName(ir::Marker::OpaqueTrue)).str());
  if (!marker || marker->use_empty())
    return;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (ir::markerOf(&instruction) != ir::Marker::OpaqueTrue)
      continue;
    if (!condition) {
      ir::Builder &builder = compilation.before(*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      Type *type = ArrayType::get(builder.getInt32Ty(), 1);
      Constant *zero = compilation.module.getOrInsertGlobal(BreakConditionName, type, [&] {
        return new GlobalVariable(compilation.module, type, true, GlobalValue::InternalLinkage,
                                  Constant::getNullValue(type), BreakConditionName);
      });
      condition =
          builder.compare(CmpInst::ICMP_EQ, builder.CreateLoad(builder.getInt32Ty(), zero), builder.getInt32(0));
    }
    replace(instruction, condition);
  }
}

} // namespace

bool finishFunction(Compilation &compilation, Function &function) {
  if (Use *offset = findVariableOffset(compilation, function))
    compilation.refuse(*cast<Instruction>(offset->getUser()),
                       "before shader model 6.7, a texture offset must be a constant");
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isa<UnreachableInst>(instruction)) {
      addReturn(compilation.before(instruction), function);
      instruction.eraseFromParent();
    } else if (any_of(instruction.operand_values(), IsaPred<UndefValue, ConstantPointerNull>)) {
      defineOperands(compilation, instruction);
    }
  }
  if (function.size() > 1)
    addExits(compilation, function);
  lowerBreakConditions(compilation, function);
  return true;
}

} // namespace dxkiln::passes
