// Decodes calls of DXIL operations. One that no step handles is left to the stage's host.
#include "execute/decode/decoder.h"

namespace dxkiln::execute {

using namespace dxil;
using Kind = InstructionKind;

namespace {

/// Enough for any handler: four components and a status.
constexpr unsigned MaxResults = steps::StatusResult + 1;
constexpr uint32_t MaxRayQueries = 1 << 16;

bool isApproximate(Opcode opcode) {
  return (opcode >= Opcode::Cos && opcode <= Opcode::Rsqrt && opcode != Opcode::Frc) || opcode == Opcode::FMad;
}

/// Whether the operation does arithmetic on floats, and does not just move or classify their bits.
bool computesFloats(Opcode opcode) {
  return opcode == Opcode::Saturate || (opcode >= Opcode::Cos && opcode <= Opcode::Round_z) || opcode == Opcode::FMax ||
         opcode == Opcode::FMin || opcode == Opcode::FMad || opcode == Opcode::Fma ||
         (opcode >= Opcode::DerivCoarseX && opcode <= Opcode::DerivFineY);
}

/// What `user` takes an operand for.
Meaning meaningTo(const Module &module, const Instruction &user, Value operand) {
  if (user.kind == Kind::BitCast && user.type == types::I32)
    return Meaning::Integer;
  if ((user.kind == Kind::BitCast && user.type == types::F32) || user.opcode == Opcode::MakeDouble)
    return Meaning::Float;
  if ((user.kind == Kind::BitCast && user.type == types::F16) || user.opcode == Opcode::LegacyF16ToF32)
    return Meaning::Half;
  const bool shifts = user.kind == Kind::LShr || user.kind == Kind::AShr;
  if ((shifts && module.integerValue(user.operands[1]) >= 8) || user.opcode == Opcode::Unpack4x8)
    return Meaning::Packed;
  return module.typeOf(operand) == types::F32 ? Meaning::Float : Meaning::Integer;
}

} // namespace

void Decoder::findUses(const Function &function) {
  for (const Instruction &user : module_.instructions(function.instructions))
    for (const Value operand : user.operands)
      if (const auto *source = module_.find<Instruction>(operand); source && source->kind == Kind::ExtractValue)
        meanings_[operand.bits()] = std::max(meanings_.lookup(operand.bits()), meaningTo(module_, user, operand));
  for (const InstructionId id : function.instructions) {
    const Instruction &user = module_[id];
    for (const Value operand : user.operands) {
      if (module_.opcodeOf(operand) == Opcode::None || module_[module_.typeOf(operand)].kind != TypeKind::Struct)
        continue;
      const Meaning meaning = meanings_.lookup_or(Value(id).bits(), meaningOf(scalarOf(operand)));
      for (const auto [component, use] : llvm::enumerate(componentUses_[operand.index()]))
        if (user.kind != Kind::ExtractValue || user.operands.back().index() == component)
          use = std::max(use, meaning);
    }
  }
}

Decoder::Slots Decoder::argumentSlots(const Instruction &call, size_t element) {
  Slots operands;
  for (const Value argument : call.arguments())
    operands.push_back(slot(argument, element));
  return operands;
}

Decoder::Slots Decoder::decodeElementwise(const Instruction &call, Step step) {
  if (!call.arguments().empty())
    step.type = scalarOf(call.argument(step.opcode == Opcode::Pack4x8 ? 1 : 0));
  if (llvm::is_contained({OperandType::TwoI32, OperandType::I32Carry, OperandType::SplitDouble, OperandType::FourI32,
                          OperandType::FourOverloads},
                         operation(step.opcode).result)) {
    Slots result = emit(step, argumentSlots(call, 0), MaxResults);
    // Vectors match where all their elements do.
    for (size_t element = 1; element < slots(call.argument(0)).size(); ++element)
      for (const auto [word, next] : llvm::zip(result, emit(step, argumentSlots(call, element), MaxResults)))
        word = emitInteger(Kind::And, Scalar::I32, Scalar::I32, {word, next});
    return result;
  }
  const Accuracy accuracy = isApproximate(step.opcode) ? Accuracy::Approximate : Accuracy::Exact;
  Slots result;
  for (size_t element = 0; element < std::min(shapes_[call.type.index].scalars, MaxScalars); ++element) {
    const Slots operands = argumentSlots(call, element);
    result.push_back(computesFloats(step.opcode) ? emitFloat(step, operands, accuracy) : emit(step, operands)[0]);
  }
  return result;
}

Slot Decoder::decodeDot(const Instruction &call) {
  const Scalar type = scalarOf(call.type);
  llvm::ArrayRef<Value> arguments = call.arguments();
  std::optional<Slot> sum;
  if (call.opcode == Opcode::Dot2AddHalf)
    sum = slot(arguments.consume_front());
  Slots factors;
  for (const Value argument : arguments)
    for (const Slot scalar : slots(argument))
      factors.push_back(convert(scalar, scalarOf(argument), type));
  for (size_t position = 0; position < factors.size() / 2; ++position) {
    const Slot product = emitFloat(Kind::FMul, type, factors[position], factors[factors.size() / 2 + position]);
    sum = sum ? emitFloat(Kind::FAdd, type, *sum, product) : product;
  }
  return *sum;
}

Decoder::Slots Decoder::decodeHandle(const Instruction &call, Step step) {
  if (step.opcode == Opcode::AnnotateHandle)
    return emit(step, {slot(call.argument(0)), slot(call.argument(1), 0), slot(call.argument(1), 1)});
  if (step.opcode == Opcode::CreateHandleForLib) {
    const auto *load = module_.find<Instruction>(call.argument(0));
    return emit(step,
                {load && load->kind == Kind::Load ? slot(load->operands[0]) : constant(0), slot(call.argument(0))});
  }
  const bool byNumber = step.opcode == Opcode::CreateHandle;
  auto binding = [&](unsigned member) { return module_.integerElement(call.argument(0), member); };
  const std::optional<uint64_t> wantedClass = byNumber ? module_.integerValue(call.argument(0)) : binding(3);
  uint64_t number = 0;
  for (const auto [position, resource] : llvm::enumerate(interface_.resources)) {
    if (wantedClass != uint64_t(resource.properties.resourceClass))
      continue;
    if (byNumber ? module_.integerValue(call.argument(1)) == number++
                 : binding(0) == resource.firstRegister.value_or(~0U) && binding(2) == resource.space.value_or(0)) {
      step.detail = position;
      return emit(step, slot(call.argument(byNumber ? 2 : 1)));
    }
  }
  fail("the shader makes a handle of a resource that it does not declare");
  return {};
}

/// A step loads four components, so eight halves or a long vector take several.
Decoder::Slots Decoder::decodeLoad(InstructionId id, Step step) {
  const Instruction &call = module_[id];
  const bool hasStatus = step.opcode != Opcode::CBufferLoad && step.opcode != Opcode::CBufferLoadLegacy;
  const bool usesAll = step.opcode == Opcode::CBufferLoad || step.opcode == Opcode::RawBufferVectorLoad;
  const uint64_t count = std::clamp<uint64_t>(shapes_[call.type.index].scalars, 1, MaxScalars) - hasStatus;
  const uint64_t mask =
      step.opcode == Opcode::RawBufferLoad ? module_.integerValue(call.argument(3)).value_or(0xF) : ~0ULL;
  const std::array<Meaning, 8> uses = componentUses_.lookup(id.index);
  Slots result;
  for (step.detail = 0; step.detail < count; step.detail += 4) {
    for (const auto [offset, use] : llvm::enumerate(step.uses)) {
      const uint64_t component = step.detail + offset;
      const bool isRead = component < count && (mask >> component % 64 & 1);
      use = !isRead ? Meaning::Unused : usesAll ? meaningOf(step.resultType) : uses[component % uses.size()];
    }
    const Slots loaded = emit(step, argumentSlots(call, 0), MaxResults);
    llvm::append_range(result, llvm::ArrayRef(loaded).take_front(std::min<uint64_t>(count - step.detail, 4)));
    if (step.detail + 4 >= count)
      result.push_back(loaded[steps::StatusResult]);
  }
  return result;
}

void Decoder::decodeVectorStore(const Instruction &call, Step step) {
  const size_t count = slots(call.argument(3)).size();
  for (step.detail = 0; step.detail < count; step.detail += 4) {
    Slots operands = {slot(call.argument(0)), slot(call.argument(1)), slot(call.argument(2))};
    for (unsigned offset = 0; offset < 4; ++offset)
      operands.push_back(slot(call.argument(3), step.detail + offset));
    operands.push_back(constant(lowBits(std::min<size_t>(count - step.detail, 4))));
    emit(step, operands, 0);
  }
}

Decoder::Slots Decoder::decodeRequest(const Instruction &call, Step step) {
  step.run = steps::askHost;
  if (const Type &overload = module_[module_.overloadOf(call)]; overload.kind == TypeKind::Pointer)
    step.detail = addLayout(overload.element);
  return emit(step, argumentSlots(call, 0));
}

Decoder::Slots Decoder::decodeOperation(InstructionId id) {
  const Instruction &call = module_[id];
  const Opcode opcode = call.opcode;
  Step step = {.opcode = opcode, .type = scalarOf(module_.overloadOf(call)), .resultType = scalarOf(call.type)};
  code_.usesQuads |= operation(opcode).has(trait::Gradient | trait::Quad);
  if (operation(opcode).has(trait::Barrier)) {
    static_assert(unsigned(barrier_mode::SyncGroup) == barrier_semantic::GroupSync);
    if (module_.integerValue(call.operands.back()).value_or(0) & barrier_mode::SyncGroup) {
      code_.hasBarrier = true;
      emit({.run = steps::barrier}, {}, 0);
    }
    return {};
  }
  step.run = steps::crossLane(opcode) ? steps::crossLane(opcode) : steps::arithmetic(opcode, step.type);
  if (step.run)
    return decodeElementwise(call, step);

  for (const auto lookUp : {steps::bufferOperation, steps::textureOperation, steps::threadOperation})
    step.run = step.run ? step.run : lookUp(opcode);
  switch (opcode) {
  case Opcode::Dot2:
  case Opcode::Dot3:
  case Opcode::Dot4:
  case Opcode::FDot:
  case Opcode::Dot2AddHalf: return {decodeDot(call)};
  case Opcode::VectorReduceAnd:
  case Opcode::VectorReduceOr: {
    Slot total = slot(call.argument(0));
    for (const Slot element : slots(call.argument(0)).drop_front())
      total =
          emitInteger(opcode == Opcode::VectorReduceAnd ? Kind::And : Kind::Or, step.type, step.type, {total, element});
    return {total};
  }
  case Opcode::CreateHandle:
  case Opcode::CreateHandleFromBinding:
  case Opcode::CreateHandleForLib:
  case Opcode::AnnotateHandle: return decodeHandle(call, step);
  case Opcode::CBufferLoad:
  case Opcode::CBufferLoadLegacy:
  case Opcode::BufferLoad:
  case Opcode::RawBufferLoad:
  case Opcode::RawBufferVectorLoad: return decodeLoad(id, step);
  case Opcode::RawBufferVectorStore: decodeVectorStore(call, step); return {};
  case Opcode::AllocateRayQuery:
  case Opcode::AllocateRayQuery2:
    step.detail = code_.rayQueryCount++;
    if (code_.rayQueryCount > MaxRayQueries)
      fail("the shader has too many ray queries");
    return emit(step, argumentSlots(call, 0));
  case Opcode::RenderTargetGetSampleCount: return {constant(1)};
  case Opcode::CycleCounterLegacy:
  case Opcode::MaybeReorderThread: return {};
  default: break;
  }
  if (!step.run)
    return decodeRequest(call, step);
  // An operand that is left undefined means no offset or no clamp, so it never varies.
  Slots operands = argumentSlots(call, 0);
  for (const auto [argument, operand] : llvm::zip(call.arguments(), operands))
    if (module_.isUndef(argument) && operation(opcode).result == OperandType::ResRet)
      operand = constant(0);
  return emit(step, operands, steps::textureOperation(opcode) ? MaxResults : 1);
}

} // namespace dxkiln::execute
