// Classifies instructions by their effects. Operations are judged by their table, never by their attributes.
#include "passes/common/effects.h"

#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;

namespace {

Effect effectOfOperation(const Compilation &compilation, const CallInst &call, Opcode opcode) {
  const dxil::Operation &row = dxil::operation(opcode);
  if (row.writesMemory())
    return Effect::Writes;
  if (row.memory == dxil::Memory::ReadNone)
    return row.isConvergent() ? Effect::Stable : Effect::None;
  if (opcode == Opcode::GetDimensions || opcode == Opcode::CBufferLoadLegacy || opcode == Opcode::GetMeshPayload ||
      opcode == Opcode::CreateHandle)
    return Effect::Stable;
  if (row.operandCount == 0 || row.operands[0] != dxil::OperandType::Handle)
    return Effect::Reads;
  std::optional<dxil::ResourceProperties> resource = compilation.propertiesOf(ir::argument(call, 0));
  return resource && resource->resourceClass != dxil::ResourceClass::UAV ? Effect::Stable : Effect::Reads;
}

Effect effectOfCall(const Compilation &compilation, const CallInst &call) {
  if (Opcode opcode = ir::opcodeOf(&call); opcode != Opcode::None)
    return effectOfOperation(compilation, call, opcode);
  switch (ir::markerOf(&call)) {
  case ir::Marker::BoundHandle: return isa<Constant>(call.getArgOperand(1)) ? Effect::None : Effect::Stable;
  case ir::Marker::Precise: return Effect::Writes;
  case ir::Marker::None: break;
  default: return Effect::Stable;
  }
  // LLVM calls some intrinsics pure that discard, or look at other lanes.
  bool isPure = isa<IntrinsicInst>(call) && call.doesNotAccessMemory() && !call.isConvergent();
  return isPure ? Effect::Stable : Effect::Writes;
}

} // namespace

Effect effectOf(const Compilation &compilation, const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return effectOfCall(compilation, *call);
  if (instruction.mayWriteToMemory() || instruction.isTerminator())
    return Effect::Writes;
  return isa<LoadInst, AllocaInst>(instruction) ? Effect::Reads : Effect::None;
}

bool hasTrait(const Instruction &instruction, unsigned traits) {
  Opcode opcode = ir::opcodeOf(&instruction);
  return opcode != Opcode::None && dxil::operation(opcode).has(traits);
}

} // namespace dxkiln::passes
