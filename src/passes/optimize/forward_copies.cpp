// An array that only ever holds a copy of one in a constant buffer is read from that buffer.
#include "passes/common/memory.h"
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// One component of a constant buffer's register.
struct Uniform {
  Instruction *handle;
  int64_t row;
  unsigned component;
};

std::optional<Uniform> asUniform(Value *value) {
  auto *extract = dyn_cast<ExtractValueInst>(value);
  if (!extract || ir::opcodeOf(extract->getAggregateOperand()) != dxil::Opcode::CBufferLoadLegacy)
    return std::nullopt;
  auto &load = *cast<CallInst>(extract->getAggregateOperand());
  auto *handle = dyn_cast<Instruction>(ir::argument(load, 0));
  auto *row = dyn_cast<ConstantInt>(ir::argument(load, 1));
  if (!handle || !row || !handle->getParent()->isEntryBlock())
    return std::nullopt;
  return Uniform{handle, int64_t(row->getZExtValue()), extract->getIndices()[0]};
}

} // namespace

bool forwardUniformCopy(Compilation &compilation, AllocaInst &variable, const Accesses &accesses) {
  auto *array = dyn_cast<ArrayType>(variable.getAllocatedType());
  if (!array || array->getNumElements() < 2 || accesses.stores.size() < array->getNumElements())
    return false;
  const SmallVector<Value *> elements = storedElements(accesses, *array).value_or(SmallVector<Value *>());
  if (elements.empty() || !all_of(elements, [](Value *element) { return element && asUniform(element); }))
    return false;
  Uniform first = *asUniform(elements[0]);
  int64_t stride = asUniform(elements[1])->row - first.row;
  for (auto [index, element] : enumerate(elements))
    if (Uniform own = *asUniform(element); own.handle != first.handle || own.component != first.component ||
                                           own.row != first.row + int64_t(index) * stride)
      return false;
  for (LoadInst *load : accesses.loads)
    if (load->getType() != array->getElementType() ||
        !(constantIndex(*load, *array) || elementIndex(load->getPointerOperand(), variable)) ||
        (load->getParent()->isEntryBlock() && load->comesBefore(first.handle)))
      return false;

  for (LoadInst *load : accesses.loads) {
    ir::Builder &builder = compilation.before(*load);
    std::optional<uint64_t> known = constantIndex(*load, *array);
    Value *index = known ? builder.getInt32(*known)
                         : builder.resize(elementIndex(load->getPointerOperand(), variable), builder.getInt32Ty());
    Value *row =
        builder.binary(Instruction::Add, builder.binary(Instruction::Mul, index, builder.getInt32(uint32_t(stride))),
                       builder.getInt32(first.row));
    replace(*load,
            builder.CreateExtractValue(
                builder.op(dxil::Opcode::CBufferLoadLegacy, load->getType(), {first.handle, row}), first.component));
  }
  return true;
}

} // namespace dxkiln::passes
