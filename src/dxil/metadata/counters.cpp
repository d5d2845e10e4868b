// The instruction counts that `ID3D12ShaderReflection::GetDesc` reports.

#include "dxil/analysis/handles.h"
#include "dxil/analysis/layout.h"
#include "dxil/metadata/builder.h"
#include "dxil/metadata/metadata.h"
#include "dxil/metadata/tags.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::dxil::metadata {
namespace {

/// Each count of array bytes is followed by that of accesses to such arrays.
enum Counter : uint8_t {
  LocalBytes,
  StaticBytes = LocalBytes + 2,
  GroupSharedBytes = StaticBytes + 2,
  Atomic = GroupSharedBytes + 2,
  Barrier,
  Branches,
  Fence,
  Floats,
  Cuts,
  Emits,
  Instructions,
  Ints,
  SignatureLoads,
  SignatureStores,
  TextureBias,
  TextureCompare,
  TextureGradient,
  TextureLoads,
  TextureNormal,
  TextureStores,
  Uints,
  Uncounted
};

constexpr llvm::StringLiteral CounterNames =
    "array_local_bytes array_local_ldst array_static_bytes array_static_ldst array_tgsm_bytes array_tgsm_ldst atomic "
    "barrier branches fence floats gs_cut gs_emit insts ints sig_ld sig_st tex_bias tex_cmp tex_grad tex_load tex_norm "
    "tex_store uints";

struct OpcodeRange {
  Counter counter;
  Opcode first;
  Opcode last = first;
};

constexpr OpcodeRange OpcodeRanges[] = {
    {Atomic, Opcode::BufferUpdateCounter},
    {Atomic, Opcode::AtomicBinOp, Opcode::AtomicCompareExchange},
    {Barrier, Opcode::Barrier},
    {Barrier, Opcode::BarrierByMemoryType, Opcode::BarrierByNodeRecordHandle},
    {Floats, Opcode::FAbs, Opcode::Round_z},
    {Floats, Opcode::FMax, Opcode::FMin},
    {Floats, Opcode::Fma},
    {Floats, Opcode::Dot2, Opcode::Dot4},
    {Floats, Opcode::Dot2AddHalf},
    {Floats, Opcode::FDot},
    {Cuts, Opcode::CutStream, Opcode::EmitThenCutStream},
    {Emits, Opcode::EmitStream},
    {Emits, Opcode::EmitThenCutStream},
    {Ints, Opcode::IMax, Opcode::IMin},
    {Ints, Opcode::IMul},
    {Ints, Opcode::IMad},
    {Ints, Opcode::Ibfe},
    {Ints, Opcode::Dot4AddI8Packed},
    {Ints, Opcode::VectorReduceAnd, Opcode::VectorReduceOr},
    {SignatureLoads, Opcode::LoadInput},
    {SignatureLoads, Opcode::LoadOutputControlPoint, Opcode::LoadPatchConstant},
    {SignatureStores, Opcode::StoreOutput},
    {SignatureStores, Opcode::StorePatchConstant},
    {SignatureStores, Opcode::StoreVertexOutput, Opcode::StorePrimitiveOutput},
    {TextureBias, Opcode::SampleBias},
    {TextureCompare, Opcode::SampleCmp, Opcode::SampleCmpLevelZero},
    {TextureCompare, Opcode::TextureGatherCmp},
    {TextureCompare, Opcode::SampleCmpLevel},
    {TextureCompare, Opcode::SampleCmpGrad, Opcode::SampleCmpBias},
    {TextureGradient, Opcode::SampleGrad},
    {TextureLoads, Opcode::TextureLoad},
    {TextureLoads, Opcode::BufferLoad},
    {TextureLoads, Opcode::RawBufferLoad},
    {TextureLoads, Opcode::RawBufferVectorLoad},
    {TextureNormal, Opcode::Sample},
    {TextureNormal, Opcode::SampleLevel},
    {TextureNormal, Opcode::TextureGather},
    {TextureNormal, Opcode::TextureGatherRaw},
    {TextureStores, Opcode::TextureStore},
    {TextureStores, Opcode::BufferStore},
    {TextureStores, Opcode::RawBufferStore},
    {TextureStores, Opcode::WriteSamplerFeedback, Opcode::WriteSamplerFeedbackGrad},
    {TextureStores, Opcode::TextureStoreSample},
    {TextureStores, Opcode::RawBufferVectorStore},
    {Uints, Opcode::Bfrev, Opcode::FirstbitSHi},
    {Uints, Opcode::UMax, Opcode::UMin},
    {Uints, Opcode::UMul, Opcode::USubb},
    {Uints, Opcode::UMad, Opcode::Msad},
    {Uints, Opcode::Ubfe, Opcode::Bfi},
    {Uints, Opcode::Dot4AddU8Packed},
    {Uints, Opcode::VectorReduceAnd, Opcode::VectorReduceOr},
};

/// For an array, the count of bytes that it belongs to.
Counter arrayCounter(const Module &module, Value variable) {
  const Type &pointer = module[module.typeOf(variable)];
  if (pointer.kind != TypeKind::Pointer || module[pointer.element].kind != TypeKind::Array)
    return Uncounted;
  const auto *global = module.find<Global>(variable);
  if (!global)
    return variable.kind() == ValueKind::Instruction ? LocalBytes : Uncounted;
  return global->addressSpace == GroupSharedAddressSpace ? GroupSharedBytes
         : global->isConstant                            ? Uncounted
                                                         : StaticBytes;
}

Counter counterOf(const Module &module, const Instruction &instruction) {
  using Kind = InstructionKind;
  Kind kind = instruction.kind;
  if ((kind >= Kind::FAdd && kind <= Kind::FRem) || (kind >= Kind::FPToUI && kind <= Kind::FPExt) || kind == Kind::FCmp)
    return Floats;
  if (llvm::is_contained(
          {Kind::Add, Kind::Sub, Kind::Mul, Kind::SDiv, Kind::SRem, Kind::AShr, Kind::Trunc, Kind::SExt, Kind::ICmp},
          kind))
    return Ints;
  if (isBinary(kind) || kind == Kind::ZExt)
    return Uints;
  switch (kind) {
  case Kind::AtomicRMW:
  case Kind::CmpXchg: return Atomic;
  case Kind::Fence: return Fence;
  case Kind::Br: return instruction.operands.size() > 1 ? Branches : Uncounted;
  case Kind::Load:
  case Kind::Store: {
    Counter bytes = arrayCounter(module, underlyingObject(module, instruction.operands[0]));
    return bytes == Uncounted ? Uncounted : Counter(bytes + 1);
  }
  default: return Uncounted;
  }
}

} // namespace

void writeCounters(Module &target, const Module &code) {
  std::array<unsigned, Uncounted + 1> counts = {};
  std::array<unsigned, size_t(Opcode::None) + 1> calls = {};
  Layout layout(code);
  auto addVariable = [&](Value variable) {
    counts[arrayCounter(code, variable)] += layout.sizeOf(code[code.typeOf(variable)].element);
  };
  for (GlobalId id : code.all<Global>())
    addVariable(id);
  for (InstructionId id : code.all<Instruction>()) {
    const Instruction &instruction = code[id];
    ++calls[size_t(instruction.opcode)];
    ++counts[counterOf(code, instruction)];
    if (instruction.kind == InstructionKind::Alloca)
      addVariable(id);
  }
  counts[Instructions] = code.all<Instruction>().size();
  for (const OpcodeRange &range : OpcodeRanges)
    for (auto opcode = size_t(range.first); opcode <= size_t(range.last); ++opcode)
      counts[range.counter] += calls[opcode];

  Builder builder(target);
  llvm::SmallVector<MetadataId, 32> nodes;
  size_t counter = 0;
  for (llvm::StringRef name : llvm::split(CounterNames, ' '))
    if (unsigned count = counts[counter++])
      nodes.append({builder.node(name), builder.node(count)});
  if (!nodes.empty())
    target.setNamedMetadata(Counters, target.metadataTuple(nodes));
}

} // namespace dxkiln::dxil::metadata
