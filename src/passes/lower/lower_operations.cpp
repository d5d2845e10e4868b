// Fits operations to the shader model, and removes the accesses that the validator knows to be out of bounds.
#include "dxil/sampling.h"
#include "passes/common/control_flow.h"
#include "passes/common/memory.h"
#include "passes/lower/lower.h"

#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;
using ir::argument;

namespace {

constexpr unsigned Components = 4, StatusMember = 4, WordBytes = 4;
/// The operands of raw loads and stores.
enum : unsigned {
  HandleAt,
  IndexAt,
  OffsetAt,
  LoadMaskAt,
  LoadAlignmentAt,
  ValuesAt = 3,
  StoreMaskAt = 7,
  StoreAlignmentAt
};

unsigned memberOf(const User *extract) { return cast<ExtractValueInst>(extract)->getIndices()[0]; }

class OperationLowering {
public:
  OperationLowering(Compilation &compilation, Function &function)
      : compilation_(compilation), builder_(compilation.builder), function_(function) {}

  bool run() {
    SmallVector<Instruction *, 64> candidates;
    for (Instruction &instruction : instructions(function_))
      if (isa<CallInst, LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
        candidates.push_back(&instruction);
    for (Instruction *instruction : candidates) {
      if (auto *call = dyn_cast<CallInst>(instruction))
        lower(*call);
      else if (isOutOfBounds(*instruction))
        replaceByZero(*instruction);
    }
    if (isHelper_)
      recordDiscards();
    return needsCleaning_;
  }

private:
  void replaceByZero(Instruction &instruction) {
    replace(instruction, instruction.use_empty() ? nullptr : Constant::getNullValue(instruction.getType()));
    needsCleaning_ = true;
  }

  bool isOutOfBounds(Instruction &access) const {
    const DataLayout &layout = compilation_.layout();
    Address address = addressOf(accessedPointer(access), layout);
    if (!address.offset || !address.isVariable())
      return false;
    return uint64_t(*address.offset) >= layout.getTypeAllocSize(typeOfVariable(address.base));
  }

  void lower(CallInst &call) {
    switch (Opcode opcode = ir::opcodeOf(&call)) {
    case Opcode::CBufferLoadLegacy: return checkRow(call);
    case Opcode::RawBufferLoad: return lowerRawLoad(call);
    case Opcode::RawBufferStore: return lowerRawStore(call);
    case Opcode::SampleBias: return clampBias(call.getArgOperandUse(10));
    case Opcode::SampleCmpBias: return clampBias(call.getArgOperandUse(11));
    case Opcode::IsHelperLane: return lowerBefore(6, call, [&] { return isHelperLane(); });
    case Opcode::QuadVote: return lowerBefore(7, call, [&] { return quadVote(call); });
    case Opcode::IsNaN:
    case Opcode::IsInf:
    case Opcode::IsFinite:
    case Opcode::IsNormal:
      if (argument(call, 0)->getType()->isHalfTy())
        lowerBefore(9, call, [&] { return classifyHalf(opcode, argument(call, 0)); });
      return;
    default: return;
    }
  }

  /// The GPU clamps a bias, and the validator refuses a constant that it would change.
  static void clampBias(Use &bias) {
    if (auto *constant = dyn_cast<ConstantFP>(bias))
      bias = ConstantFP::get(bias->getType(),
                             std::clamp(constant->getValue().convertToFloat(), dxil::LeastBias, dxil::MostBias));
  }

  void lowerBefore(unsigned minorModel, CallInst &call, function_ref<Value *()> emit) {
    if (compilation_.targetsAtLeast(minorModel))
      return;
    compilation_.before(call);
    replace(call, emit());
    needsCleaning_ = true;
  }

  /// A GPU reads zero past the end of a constant buffer.
  void checkRow(CallInst &load) {
    constexpr uint64_t RowBytes = 16;
    auto *row = dyn_cast<ConstantInt>(argument(load, 1));
    auto buffer = row ? compilation_.propertiesOf(argument(load, 0)) : std::nullopt;
    if (buffer && buffer->size && row->getZExtValue() * RowBytes >= buffer->size)
      replaceByZero(load);
  }

  bool splitsWide(Type *type) const { return type->getScalarSizeInBits() == 64 && !compilation_.targetsAtLeast(3); }

  /// The handle and coordinates of `access`, moved on by `words`.
  SmallVector<Value *, 9> placeOf(CallInst &access, unsigned words) {
    SmallVector<Value *, 9> place = {argument(access, HandleAt), argument(access, IndexAt), argument(access, OffsetAt)};
    Value *&bytes = place[isa<UndefValue>(place[OffsetAt]) ? IndexAt : OffsetAt];
    if (words)
      bytes = builder_.binary(Instruction::Add, bytes, builder_.getInt32(words * WordBytes));
    return place;
  }

  Value *emitLoad(SmallVector<Value *, 9> operands, Type *type, unsigned count, Value *alignment) {
    if (!compilation_.targetsAtLeast(2))
      return builder_.op(Opcode::BufferLoad, type, operands);
    operands.append({builder_.getInt8(maskTrailingOnes<uint8_t>(count)), alignment});
    return builder_.op(Opcode::RawBufferLoad, type, operands);
  }

  void emitStore(SmallVector<Value *, 9> operands, ArrayRef<Value *> values, Value *alignment) {
    Type *type = values[0]->getType();
    append_range(operands, values);
    operands.resize(StoreMaskAt, UndefValue::get(type));
    operands.push_back(builder_.getInt8(maskTrailingOnes<uint8_t>(values.size())));
    bool isRaw = compilation_.targetsAtLeast(2);
    if (isRaw)
      operands.push_back(alignment);
    builder_.op(isRaw ? Opcode::RawBufferStore : Opcode::BufferStore, type, operands);
  }

  void lowerRawLoad(CallInst &load) {
    if (!all_of(load.users(), IsaPred<ExtractValueInst>))
      return;
    unsigned count = 1;
    for (User *user : load.users())
      if (memberOf(user) != StatusMember)
        count = std::max(count, memberOf(user) + 1);
    Type *type = ir::overloadOf(load);
    compilation_.before(load);
    if (splitsWide(type))
      return splitLoad(load, type, count);
    if (compilation_.targetsAtLeast(2))
      return load.setArgOperand(LoadMaskAt + 1, builder_.getInt8(maskTrailingOnes<uint8_t>(count)));
    replace(load, emitLoad(placeOf(load, 0), type, count, nullptr));
  }

  void splitLoad(CallInst &load, Type *type, unsigned count) {
    SmallVector<Value *, 2> rows;
    for (unsigned word = 0; word < 2 * count; word += Components)
      rows.push_back(emitLoad(placeOf(load, word), builder_.getInt32Ty(), std::min(Components, 2 * count - word),
                              argument(load, LoadAlignmentAt)));
    for (User *user : make_early_inc_range(load.users())) {
      unsigned member = memberOf(user);
      auto word = [&](unsigned half) { return builder_.CreateExtractValue(rows[member / 2], member % 2 * 2 + half); };
      Value *low = member == StatusMember ? builder_.CreateExtractValue(rows[0], StatusMember) : word(0);
      replace(*cast<Instruction>(user), member == StatusMember ? low : builder_.joinWords(low, word(1), type));
    }
    load.eraseFromParent();
  }

  void lowerRawStore(CallInst &store) {
    Type *type = ir::overloadOf(store);
    if (!splitsWide(type) && compilation_.targetsAtLeast(2))
      return;
    compilation_.before(store);
    SmallVector<Value *, 8> values;
    for (unsigned at = 0; at < Components && (numberOf(argument(store, StoreMaskAt)) >> at & 1); ++at) {
      if (Value *value = argument(store, ValuesAt + at); splitsWide(type))
        append_range(values, builder_.splitWords(value));
      else
        values.push_back(value);
    }
    for (unsigned first = 0; first < values.size(); first += Components)
      emitStore(placeOf(store, first), ArrayRef(values).drop_front(first).take_front(Components),
                argument(store, StoreAlignmentAt));
    store.eraseFromParent();
  }

  /// A pixel is a helper if it covers no sample, or has been discarded.
  Value *isHelperLane() {
    if (const dxil::EntryPoint *entry = compilation_.entryOf(function_); !entry || entry->stage != dxil::Stage::Pixel)
      return builder_.getFalse();
    if (!isHelper_) {
      IRBuilderBase::InsertPointGuard guard(builder_);
      builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      isHelper_ = compilation_.addVariable(function_, builder_.getInt1Ty());
      Value *coverage = builder_.op(Opcode::Coverage, builder_.getInt32Ty());
      builder_.CreateStore(builder_.compare(CmpInst::ICMP_EQ, coverage, builder_.getInt32(0)), isHelper_);
    }
    return builder_.CreateLoad(builder_.getInt1Ty(), isHelper_);
  }

  void recordDiscards() {
    for (Instruction &instruction : instructions(function_)) {
      if (ir::opcodeOf(&instruction) != Opcode::Discard)
        continue;
      Value *before = compilation_.before(instruction).CreateLoad(builder_.getInt1Ty(), isHelper_);
      builder_.CreateStore(builder_.binary(Instruction::Or, before, argument(cast<CallInst>(instruction), 0)),
                           isHelper_);
    }
  }

  Value *quadVote(CallInst &vote) {
    bool needsAll = numberOf(argument(vote, 1)) == unsigned(dxil::QuadVoteOp::All);
    Value *own = builder_.resize(argument(vote, 0), builder_.getInt32Ty()), *result = own;
    using enum dxil::QuadOp;
    for (dxil::QuadOp across : {ReadAcrossX, ReadAcrossY, ReadAcrossDiagonal})
      result = builder_.binary(needsAll ? Instruction::And : Instruction::Or, result,
                               builder_.op(Opcode::QuadOp, own->getType(), {own, builder_.getInt8(uint8_t(across))}));
    return builder_.compare(CmpInst::ICMP_NE, result, builder_.getInt32(0));
  }

  Value *classifyHalf(Opcode opcode, Value *value) {
    Type *single = builder_.getFloatTy();
    Value *wide = builder_.convert(Instruction::FPExt, value, single), *result = builder_.op(opcode, single, wide);
    if (opcode != Opcode::IsNormal)
      return result;
    Constant *smallest = ConstantFP::get(single, APFloat::getSmallestNormalized(APFloat::IEEEhalf()).convertToDouble());
    return builder_.binary(Instruction::And, result,
                           builder_.compare(CmpInst::FCMP_OGE, builder_.op(Opcode::FAbs, single, wide), smallest));
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  Function &function_;
  AllocaInst *isHelper_ = nullptr;
  bool needsCleaning_ = false;
};

/// The position of the first of an operation's three offsets, if they must be constants.
std::optional<unsigned> firstOffset(Opcode opcode) {
  switch (opcode) {
  case Opcode::Sample:
  case Opcode::SampleBias:
  case Opcode::SampleLevel:
  case Opcode::SampleGrad:
  case Opcode::SampleCmp:
  case Opcode::SampleCmpLevelZero: return 6;
  case Opcode::TextureLoad: return 5;
  default: return std::nullopt;
  }
}

} // namespace

bool lowerOperations(Compilation &compilation, Function &function) {
  return OperationLowering(compilation, function).run();
}

Use *findVariableOffset(const Compilation &compilation, Function &function) {
  if (compilation.targetsAtLeast(7))
    return nullptr;
  for (Instruction &instruction : instructions(function))
    if (std::optional<unsigned> first = firstOffset(ir::opcodeOf(&instruction)))
      for (unsigned axis = 0; axis < 3; ++axis)
        if (Use &offset = instruction.getOperandUse(*first + axis + 1); !isa<Constant>(offset))
          return &offset;
  return nullptr;
}

} // namespace dxkiln::passes
