// Calls of intrinsics, and the lowering of those that belong to the pipeline's stages.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using dxil::Opcode;
using llvm::Value;

Values Emitter::emitIntrinsic(const Expr &expr) {
  const Intrinsic &row = *expr.intrinsic;
  if (row.lowering == Lowering::NodeRecord)
    return load(recordPlace(expr));
  IntrinsicCall call{expr, row};
  call.arguments.resize(expr.operands.size());
  for (size_t at = expr.operands.size(); at-- > 0;) {
    const Expr *operand = expr.operands[at];
    bool isPayload = operand && row.opcode == Opcode::DispatchMesh && operand->type->isStruct();
    bool isAssignedObject = at == 0 && row.opcode == Opcode::HitObject_SetShaderTableIndex;
    if (operand && (operand->kind == ExprKind::Destination || isPayload || isAssignedObject))
      call.destinations.insert(call.destinations.begin(), {at, placeOf(*operand)});
    else if (operand)
      call.arguments[at] = values(*operand);
  }
  locate(expr.location);
  // Whether the stage allows an operation is the validator's to say: code that uses it may yet be optimised away.
  if (row.minimumModel() > options_.shaderModel) {
    error(expr.location, "'" + row.name + "' needs shader model 6." + llvm::Twine(row.minimumModel().minor));
    return undefined(expr.type);
  }
  waveOperations_ += row.opcode != Opcode::None && dxil::operation(row.opcode).has(dxil::trait::Wave);
  Values result = lower(call);
  for (auto &[operand, scalar, values] : call.outputs) {
    const Place &place = llvm::find_if(call.destinations, [&](auto &entry) { return entry.first == operand; })->second;
    Values converted;
    for (size_t at = 0; at < place.type->scalarCount; ++at)
      converted.push_back(builder_.cast(values[at % values.size()], scalar, place.type->scalar));
    store(place, converted);
  }
  return result;
}

Values Emitter::lower(IntrinsicCall &call) {
  switch (call.row.lowering) {
  case Lowering::Direct: return lowerDirect(call);
  case Lowering::Evaluate: return lowerEvaluate(call);
  case Lowering::QuadVote: return {lowerQuadVote(call)};
  case Lowering::HelperLane: return {lowerHelperLane()};
  case Lowering::Barrier: lowerBarrier(call); return {};
  case Lowering::NodeMethod: return lowerNodeMethod(call);
  case Lowering::Ignored: return {};
  case Lowering::Withdrawn:
    error(call.expr.location, "'" + call.row.name + "' does not exist in shader model 6");
    return undefined(call.expr.type);
  case Lowering::TessFactors:
    if (!entry_ || entry_->stage != dxil::Stage::Hull)
      error(call.expr.location, "only a hull shader can process tessellation factors");
    else
      lowerTessFactors(builder_, call, entry_->tessellation.partitioning);
    return {};
  case Lowering::NonUniform:
    for (Value *&index : call.arguments[0])
      index = index->getType()->isIntegerTy() ? builder_.nonUniform(index) : index;
    return call.arguments[0];
  case Lowering::Clip: {
    Value *isOut = builder_.getFalse();
    for (Value *value : call.arguments[0])
      isOut = builder_.apply(Operator::BitOr, Scalar::Bool, isOut,
                             builder_.apply(Operator::Less, Scalar::Float, value, builder_.number(Scalar::Float, 0)));
    discard(isOut);
    return {};
  }
  case Lowering::WaveMatch: {
    Values lanes(4, builder_.getInt32(~0U));
    for (Value *value : call.arguments[0])
      for (auto [all, own] :
           llvm::zip(lanes, builder_.extract(builder_.op(Opcode::WaveMatch, value->getType(), value), 4)))
        all = builder_.binary(llvm::Instruction::And, all, own);
    return lanes;
  }
  case Lowering::StreamAppend:
  case Lowering::StreamRestart: {
    std::optional<uint64_t> stream = constantOf(call.arguments[0][0]);
    if (!stream || *stream >= streams_.size()) {
      error(call.expr.location, "the stream must be one of a geometry shader's parameters");
      return {};
    }
    if (call.has(1))
      store(streams_[*stream], call.arguments[1]);
    builder_.op(call.row.opcode, nullptr, builder_.getInt8(*stream));
    return {};
  }
  default:
    return call.row.lowering >= Lowering::Atomic ? lowerResourceIntrinsic(call) : lowerMath(builder_, call, options_);
  }
}

void Emitter::discard(Value *test) {
  if (constantOf(test) == 0)
    return;
  builder_.op(Opcode::Discard, nullptr, test);
  // A pixel that is discarded goes on as a helper, which `IsHelperLane` must know before the model that has it.
  if (options_.shaderModel >= dxil::Version{6, 6} || !source_.intern("IsHelperLane")->intrinsic)
    return;
  Value *isHelper = builder_.select(test, builder_.getInt32(1), builder_.toStored(lowerHelperLane()));
  if (discardedFlag_)
    builder_.CreateStore(isHelper, discardedFlag_);
}

Value *Emitter::lowerHelperLane() {
  if (options_.shaderModel >= dxil::Version{6, 6})
    return builder_.op(Opcode::IsHelperLane, builder_.getInt1Ty());
  if (!entry_ || entry_->stage != dxil::Stage::Pixel)
    return builder_.getFalse();
  if (!discardedFlag_) {
    llvm::IRBuilderBase::InsertPointGuard guard(builder_);
    llvm::Type *type = llvm::ArrayType::get(builder_.getInt32Ty(), 1);
    Value *flag = makeAlloca(type);
    builder_.SetInsertPoint(entryEnd_);
    discardedFlag_ = builder_.CreateConstInBoundsGEP2_32(type, flag, 0, 0);
    Value *coverage = builder_.op(Opcode::Coverage, builder_.getInt32Ty());
    builder_.CreateStore(builder_.toStored(builder_.invert(builder_.isNonZero(coverage))), discardedFlag_);
  }
  return builder_.isNonZero(builder_.CreateLoad(builder_.getInt32Ty(), discardedFlag_));
}

Value *Emitter::lowerQuadVote(IntrinsicCall &call) {
  Value *vote = call.arguments[0][0];
  if (options_.shaderModel >= dxil::Version{6, 7})
    return builder_.op(Opcode::QuadVote, vote->getType(), {vote, builder_.getInt8(call.row.mode)});
  Value *own = builder_.toStored(vote);
  Value *result = own;
  for (uint8_t direction = 0; direction < 3; ++direction)
    result = builder_.binary(call.row.mode ? llvm::Instruction::And : llvm::Instruction::Or, result,
                             builder_.op(Opcode::QuadOp, own->getType(), {own, builder_.getInt8(direction)}));
  return builder_.isNonZero(result);
}

void Emitter::lowerBarrier(IntrinsicCall &call) {
  namespace memory = dxil::barrier_memory;
  namespace semantic = dxil::barrier_semantic;
  namespace mode = dxil::barrier_mode;
  std::optional<uint64_t> types = call.row.opcode == Opcode::BarrierByMemoryType ? constantOf(call.arguments[0][0]) : 0;
  std::optional<uint64_t> flags = constantOf(call.arguments[1][0]);
  if (!types || !flags || *types > memory::All || *flags > semantic::All)
    return error(call.expr.location, "the flags of 'Barrier' must be constants that the language defines");
  uint64_t needed = *flags & semantic::DeviceScope ? memory::UAV | memory::NodeInput : memory::All;
  if (call.row.opcode == Opcode::BarrierByMemoryType && *flags & (semantic::DeviceScope | semantic::GroupScope) &&
      !(*types & needed))
    diagnostics_.warning(call.expr.location, "hlsl-barrier", "this barrier names no memory that its scope applies to",
                         Gravity::Error);
  if (options_.shaderModel >= dxil::Version{6, 8}) {
    builder_.op(call.row.opcode, nullptr, {call.arguments[0][0], call.arguments[1][0]});
    return;
  }
  unsigned fences = (*types & memory::GroupShared ? mode::GroupSharedFence : 0) |
                    (!(*types & memory::UAV)          ? 0
                     : *flags & semantic::DeviceScope ? mode::UAVFenceGlobal
                                                      : mode::UAVFenceGroup);
  if (!fences || (*types != memory::All && *types & (memory::NodeInput | memory::NodeOutput)))
    return error(call.expr.location, "this 'Barrier' needs shader model 6.8");
  builder_.op(Opcode::Barrier, nullptr,
              builder_.getInt32(fences | (*flags & semantic::GroupSync ? mode::SyncGroup : 0)));
}

Values Emitter::lowerEvaluate(IntrinsicCall &call) {
  Values result;
  for (Value *value : call.arguments[0]) {
    while (llvm::isa<llvm::CastInst>(value))
      value = llvm::cast<llvm::CastInst>(value)->getOperand(0);
    if (ir::opcodeOf(value) != Opcode::LoadInput) {
      error(call.expr.location, "'" + call.row.name + "' needs one of the pixel shader's inputs, unchanged");
      return undefined(call.expr.type);
    }
    Values operands(llvm::ArrayRef(ir::arguments(*llvm::cast<llvm::CallInst>(value))).take_front(3));
    if (call.has(1))
      operands.append(call.arguments[1]);
    if (call.row.opcode == Opcode::AttributeAtVertex)
      operands.back() = builder_.resize(operands.back(), builder_.getInt8Ty());
    else if (!value->getType()->isFloatingPointTy())
      error(call.expr.location, "'" + call.row.name + "' needs an input of floats");
    Scalar own = value->getType()->isHalfTy()    ? Scalar::Float16
                 : value->getType()->isFloatTy() ? Scalar::Float
                                                 : Scalar::Int;
    result.push_back(
        builder_.cast(builder_.op(call.row.opcode, value->getType(), operands), own, call.expr.type->scalar));
  }
  return result;
}

Values Emitter::lowerDirect(IntrinsicCall &call) {
  Opcode opcode = call.row.opcode;
  const dxil::Operation &operation = dxil::operation(opcode);
  const Type *type = call.expr.type;
  llvm::Type *overload = operation.isOverloaded() ? builder_.typeOf(type) : nullptr;
  Values operands;
  std::optional<Place> payload;
  const Place *destination = call.destinations.empty() ? nullptr : &call.destinations[0].second;
  for (auto [at, values] : llvm::enumerate(call.arguments)) {
    bool isDestination = destination && call.destinations[0].first == at;
    // The struct of an operation with such an overload comes last, and goes by address.
    if (operation.overloads() != "u" || at + 1 != call.arguments.size()) {
      operands.append(isDestination ? load(*destination) : values);
      continue;
    }
    overload = memoryTypeOf(call.typeOf(at));
    // A shader's own payload is handed on without a copy.
    if (isDestination && destination->kind == Place::Kind::Pointer &&
        (opcode == Opcode::DispatchMesh ||
         (!destination->path && llvm::isa<llvm::Argument>(destination->base) && destination->pointee == overload))) {
      operands.push_back(addressOf(*destination));
      continue;
    }
    payload = pointerPlace(call.typeOf(at), makeAlloca(overload));
    if (opcode != Opcode::HitObject_Attributes)
      store(*payload, isDestination ? load(*destination) : values);
    operands.push_back(payload->base);
  }
  if (opcode == Opcode::DispatchMesh && entry_)
    entry_->payloadSize = resources_->naturalLayout.sizeOf(call.typeOf(3));
  if (opcode == Opcode::MaybeReorderThread && operands.size() == 1)
    operands.append({builder_.undefined(builder_.getInt32Ty()), builder_.getInt32(0)});
  else if (opcode == Opcode::MaybeReorderThread && operands.size() == 2)
    operands.insert(operands.begin(), builder_.op(Opcode::HitObject_MakeNop, nullptr));

  auto constant = [&](size_t operand, unsigned value) {
    return llvm::ConstantInt::get(builder_.operandType(operation.operands[operand]), value);
  };
  size_t given = operands.size();
  if (given < operation.operandCount && !type->isVoid()) {
    Values result;
    for (unsigned at = 0; at < type->scalarCount; ++at) {
      operands.resize(given);
      // The operations give 3x4 matrices.
      unsigned row = type->rows == 4 ? at % 3 : at / 4;
      if (type->isMatrix())
        operands.push_back(constant(given, row));
      operands.push_back(constant(operands.size(), !type->isMatrix() ? at : type->rows == 4 ? at / 3 : at % 4));
      result.push_back(builder_.op(opcode, overload, operands));
    }
    return result;
  }
  if (given < operation.operandCount)
    operands.push_back(constant(given, call.row.mode));
  Value *result = builder_.op(opcode, overload, operands);
  if (opcode == Opcode::HitObject_SetShaderTableIndex)
    store(*destination, result);
  else if (payload && destination && opcode != Opcode::DispatchMesh)
    store(*destination, load(*payload));
  if (operation.memory == dxil::Memory::NoReturn) {
    builder_.CreateUnreachable();
    enter(makeBlock());
  }
  return type->isVector() ? builder_.extract(result, type->scalarCount) : type->isVoid() ? Values() : Values{result};
}

} // namespace dxkiln::hlsl
