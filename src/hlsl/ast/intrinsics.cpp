#include "hlsl/ast/intrinsics.h"

namespace dxkiln::hlsl {
namespace {

using Op = dxil::Opcode;

constexpr Intrinsic Table[] = {
#define METHOD(name, families, signature, generic, lowering, ...)                                                      \
  {#name, families, signature, Generic::generic, Lowering::lowering, __VA_ARGS__},
#define FUNCTION(name, ...) METHOD(name, GlobalFunction, __VA_ARGS__)
#include "hlsl/ast/intrinsics.def"
};

} // namespace

bool Intrinsic::isPure() const {
  if (lowering != Lowering::PerComponent)
    return lowering <= Lowering::Transpose;
  const dxil::Operation &operation = dxil::operation(opcode);
  return operation.memory == dxil::Memory::ReadNone && !operation.isConvergent();
}

dxil::Version Intrinsic::minimumModel() const {
  if (lowering == Lowering::ByteAtomic && name.ends_with("64"))
    return {6, 6};
  bool isEmulated =
      lowering == Lowering::QuadVote || lowering == Lowering::HelperLane || opcode == Op::BarrierByMemoryType;
  return opcode == Op::None || isEmulated ? dxil::Version{6, 0} : dxil::operation(opcode).minimumModel();
}

const Intrinsic *findIntrinsic(llvm::StringRef name) {
  const Intrinsic *found = llvm::find_if(Table, [&](const Intrinsic &row) { return row.name == name; });
  return found == std::end(Table) ? nullptr : found;
}

llvm::ArrayRef<Intrinsic> intrinsics() { return Table; }

} // namespace dxkiln::hlsl
