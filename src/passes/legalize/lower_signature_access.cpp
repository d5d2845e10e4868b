// Lowers the intrinsics for a vertex or pixel shader's inputs and outputs. They name an element by its number alone, so
// without signatures in DXIL metadata, the elements get the conventional semantics that docs/ir-input.md lists.
#include "dxil/semantics.h"
#include "passes/legalize/handle_types.h"
#include "passes/legalize/lanes.h"
#include "passes/legalize/legalize.h"

#include <llvm/IR/IntrinsicsDirectX.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::SemanticKind;

namespace {

enum : unsigned { ElementAt = 1, RowAt, ColumnAt, VertexAt, ValueAt };
constexpr unsigned MaxElements = 32, MaxColumns = 4;

dxil::SignatureElement conventionalElement(dxil::Stage stage, bool isOutput, unsigned number) {
  bool isPixel = stage == dxil::Stage::Pixel;
  SemanticKind kind = isPixel && isOutput                  ? SemanticKind::Target
                      : isPixel != isOutput && number == 0 ? SemanticKind::Position
                                                           : SemanticKind::Arbitrary;
  return {.name = kind == SemanticKind::Arbitrary ? "TEXCOORD" : dxil::semanticName(kind).str(),
          .kind = kind,
          .indices = {number},
          .columns = kind == SemanticKind::Position ? MaxColumns : 1,
          .interpolation = isPixel == isOutput              ? dxil::Interpolation::Undefined
                           : kind == SemanticKind::Position ? dxil::Interpolation::LinearNoPerspective
                                                            : dxil::Interpolation::Linear};
}

class SignatureLowering {
public:
  SignatureLowering(Compilation &compilation, dxil::EntryPoint *entry)
      : compilation_(compilation), entry_(entry),
        isDescribed_(entry && !(entry->inputs.empty() && entry->outputs.empty())) {}

  void lower(CallInst &call, bool isOutput) {
    Type *type = isOutput ? call.getArgOperand(ValueAt)->getType() : call.getType(), *scalar = type->getScalarType();
    auto *number = dyn_cast<ConstantInt>(call.getArgOperand(ElementAt)),
         *column = dyn_cast<ConstantInt>(call.getArgOperand(ColumnAt));
    if (!entry_ || !number || !column || number->uge(MaxElements) ||
        column->getZExtValue() + laneCount(type) > MaxColumns ||
        !dxil::operation(dxil::Opcode::LoadInput).allowsOverload(ir::scalarKind(scalar)))
      return compilation_.refuse(call, "an input or output needs an entry point, a constant element and column, and up "
                                       "to four 16-bit or 32-bit numbers");
    if (!isDescribed_)
      describe(call, isOutput, number->getZExtValue(), column->getZExtValue(), type);
    ir::Builder &builder = compilation_.before(call);
    Values lanes = isOutput ? lanesOf(builder, call.getArgOperand(ValueAt)) : Values(laneCount(type));
    for (auto [position, lane] : enumerate(lanes))
      lane = builder.op(isOutput ? dxil::Opcode::StoreOutput : dxil::Opcode::LoadInput, scalar,
                        {number, call.getArgOperand(RowAt), builder.getInt8(column->getZExtValue() + position),
                         isOutput ? lane : call.getArgOperand(VertexAt)});
    replace(call, isOutput ? nullptr : fromLanes(builder, lanes, type));
  }

private:
  void describe(CallInst &call, bool isOutput, unsigned number, unsigned column, Type *type) {
    auto *row = dyn_cast<ConstantInt>(call.getArgOperand(RowAt));
    if ((entry_->stage != dxil::Stage::Vertex && entry_->stage != dxil::Stage::Pixel) || !row || !row->isZero())
      return compilation_.refuse(call, "this input or output must be described by DXIL metadata");
    // Clang 22 gives every element the number 0.
    if (!accessed_.insert({call.getParent(), isOutput, number, column}).second)
      return compilation_.refuse(
          call, "element " + Twine(number) +
                    " is accessed twice in one block: each input and output needs a number of its own");
    dxil::Signature &signature = isOutput ? entry_->outputs : entry_->inputs;
    while (signature.size() <= number)
      signature.push_back(conventionalElement(entry_->stage, isOutput, signature.size()));
    dxil::SignatureElement &element = signature[number];
    element.columns = std::max(element.columns, column + laneCount(type));
    element.component = componentOf(type->getScalarType(), false);
    if (type->isIntOrIntVectorTy() && element.interpolation == dxil::Interpolation::Linear)
      element.interpolation = dxil::Interpolation::Constant;
  }

  Compilation &compilation_;
  dxil::EntryPoint *entry_;
  bool isDescribed_;
  DenseSet<std::tuple<BasicBlock *, unsigned, unsigned, unsigned>> accessed_;
};

} // namespace

bool lowerSignatureAccess(Compilation &compilation, Function &function) {
  SignatureLowering lowering(compilation, compilation.entryOf(function));
  for (Instruction *instruction : instructionsInOrder(function))
    if (auto *call = dyn_cast<CallInst>(instruction);
        call && is_contained({Intrinsic::dx_load_input, Intrinsic::dx_store_output}, call->getIntrinsicID()))
      lowering.lower(*call, call->getIntrinsicID() == Intrinsic::dx_store_output);
  return false;
}

} // namespace dxkiln::passes
