// Decodes LLVM's own instructions into scalar steps. What only rearranges scalars needs no step.
#include "execute/decode/decoder.h"

namespace dxkiln::execute {

using namespace dxil;
using Kind = InstructionKind;

Decoder::Slots Decoder::emit(Step step, llvm::ArrayRef<Slot> operands, unsigned resultCount) {
  const Slots results = newSlots(resultCount);
  if (resultCount != 0)
    step.result = results[0];
  step.operands = operands.copy(code_.arena);
  code_.steps.push_back(step);
  return results;
}

Slot Decoder::emitInteger(Kind kind, Scalar type, Scalar resultType, llvm::ArrayRef<Slot> operands) {
  return emit({.run = steps::arithmetic(kind, type), .type = type, .resultType = resultType}, operands)[0];
}

Slot Decoder::convert(Slot value, Scalar from, Scalar to) {
  return from == to ? value : emitInteger(Kind::FPExt, from, to, value);
}

Slot Decoder::vary(Slot value, Scalar type, Accuracy accuracy, std::optional<Slot> term) {
  if (!code_.variation.rounding || accuracy == Accuracy::Exact || !isFloat(type))
    return value;
  const bool spareExact = accuracy == Accuracy::Rounded && code_.variation.seed % 4 < 2;
  Slots operands = {value};
  if (term)
    operands.push_back(*term);
  return emit({.run = steps::roundDifferently, .detail = spareExact, .type = type}, operands)[0];
}

/// Halves are computed as floats, which rounds sums, products, quotients and roots correctly.
Slot Decoder::emitFloat(Step step, Slots operands, Accuracy accuracy, std::optional<Slot> term) {
  const Scalar type = step.type;
  const Scalar resultType = step.resultType;
  auto widened = [](Scalar scalar) { return scalar == Scalar::F16 ? Scalar::F32 : scalar; };
  step.type = widened(type);
  step.resultType = widened(resultType);
  for (Slot &operand : operands)
    operand = convert(operand, type, step.type);
  const Slot result = convert(emit(step, operands)[0], step.resultType, resultType);
  return vary(result, resultType, accuracy, term);
}

Slot Decoder::emitFloat(Kind kind, Scalar type, Slot left, Slot right) {
  return emitFloat({.run = steps::arithmetic(kind, type), .type = type, .resultType = type}, {left, right},
                   kind >= Kind::FDiv ? Accuracy::Approximate : Accuracy::Rounded,
                   kind <= Kind::FSub ? std::optional(right) : std::nullopt);
}

Slot Decoder::decodeScalar(const Instruction &instruction, size_t element) {
  const Kind kind = instruction.kind;
  const Scalar type = scalarOf(instruction.operands[0]);
  const Scalar resultType = scalarOf(instruction.type);
  Slots operands;
  for (const Value operand : instruction.operands)
    operands.push_back(slot(operand, element));
  if (kind == Kind::Select)
    return emit({.run = steps::select, .resultType = Scalar::I64}, operands)[0];
  if (kind == Kind::ICmp || kind == Kind::FCmp) {
    const Step step = {.run = steps::comparison(instruction.predicate, type),
                       .detail = uint32_t(instruction.predicate),
                       .type = type,
                       .resultType = Scalar::I1};
    return kind == Kind::ICmp ? emit(step, operands)[0] : emitFloat(step, operands, Accuracy::Exact);
  }
  if (kind >= Kind::FAdd && kind <= Kind::FRem)
    return emitFloat(kind, type, operands[0], operands[1]);
  const Slot result =
      emitInteger(kind == Kind::PtrToInt || kind == Kind::IntToPtr ? Kind::Trunc : kind, type, resultType, operands);
  return vary(result, resultType, resultType == Scalar::F16 ? Accuracy::Rounded : Accuracy::Exact);
}

Decoder::Slots Decoder::decodeBitCast(const Instruction &cast) {
  const llvm::ArrayRef<Slot> source = slots(cast.operands[0]);
  const unsigned from = bitWidth(scalarOf(cast.operands[0]));
  const Scalar type = scalarOf(cast.type);
  const unsigned to = bitWidth(type);
  if (from == to)
    return Slots(source);
  Slots result;
  for (size_t bit = 0; bit < source.size() * from; bit += std::min(from, to)) {
    const Slot piece = emitInteger(from > to ? Kind::LShr : Kind::Shl, Scalar::I64, type,
                                   {source[bit / from], constant(bit % std::max(from, to))});
    if (bit % to == 0)
      result.push_back(piece);
    else
      result.back() = emitInteger(Kind::Or, type, type, {result.back(), piece});
  }
  return result;
}

Decoder::Slots Decoder::decodeAggregate(const Instruction &instruction) {
  const bool inserts = instruction.kind == Kind::InsertValue;
  TypeId type = module_.typeOf(instruction.operands[0]);
  uint64_t first = 0;
  for (const Value index : llvm::drop_begin(instruction.operands, inserts ? 2 : 1)) {
    first += shapeBefore(type, index.index()).scalars;
    type = module_.memberType(type, index.index());
    if (!type) {
      fail("an index is outside its aggregate");
      return {};
    }
  }
  const llvm::ArrayRef<Slot> whole = slots(instruction.operands[0]);
  first = std::min<uint64_t>(first, whole.size());
  const uint64_t count = std::min(shapes_[type.index].scalars, whole.size() - first);
  if (!inserts)
    return Slots(whole.slice(first, count));
  Slots result(whole);
  for (uint64_t element = 0; element < count; ++element)
    result[first + element] = slot(instruction.operands[1], element);
  return result;
}

Decoder::Slots Decoder::decodeVector(const Instruction &instruction) {
  const llvm::ArrayRef<Value> operands = instruction.operands;
  Slots elements(slots(operands[0]));
  const Slot missing = constant(undefined(scalarOf(instruction.type)));
  if (instruction.kind == Kind::ShuffleVector) {
    llvm::append_range(elements, slots(operands[1]));
    Slots result;
    for (size_t position = 0; position < slots(operands[2]).size(); ++position) {
      const uint64_t index = module_.integerElement(operands[2], position).value_or(elements.size());
      result.push_back(index < elements.size() ? elements[index] : missing);
    }
    return result;
  }
  const std::optional<uint64_t> known = module_.integerValue(operands.back());
  auto choose = [&](uint64_t position, Slot chosen, Slot otherwise) {
    if (known)
      return known == position ? chosen : otherwise;
    const Slot matches =
        emit({.run = steps::comparison(Predicate::IntEQ, Scalar::I32)}, {slot(operands.back()), constant(position)})[0];
    return emit({.run = steps::select, .resultType = Scalar::I64}, {matches, chosen, otherwise})[0];
  };
  Slot extracted = missing;
  for (const auto [position, element] : llvm::enumerate(elements)) {
    if (instruction.kind == Kind::ExtractElement)
      extracted = choose(position, element, extracted);
    else
      element = choose(position, slot(operands[1]), element);
  }
  return instruction.kind == Kind::ExtractElement ? Slots{extracted} : elements;
}

Slot Decoder::decodeElementPointer(const Instruction &instruction) {
  Slot pointer = slot(instruction.operands[0]);
  TypeId type = module_.typeOf(instruction.operands[0]);
  auto advance = [&](Slot index, Scalar indexType, uint64_t stride) {
    pointer = emit({.run = steps::advancePointer, .detail = uint32_t(stride), .type = indexType}, {pointer, index})[0];
  };
  Bits offset = 0;
  for (const Value index : llvm::drop_begin(instruction.operands)) {
    const std::optional<uint64_t> known = module_.integerValue(index);
    if (known)
      offset += shapeBefore(type, signExtend(*known, bitWidth(scalarOf(index)))).size;
    else
      advance(slot(index), scalarOf(index), shapeBefore(type, 1).size);
    type = module_[type].kind == TypeKind::Struct ? module_.memberType(type, known.value_or(0)) : module_[type].element;
    if (!type)
      break;
  }
  if (offset != 0)
    advance(constant(offset), Scalar::I64, 1);
  return pointer;
}

Decoder::Slots Decoder::decodeAccess(const Instruction &instruction) {
  const llvm::ArrayRef<Value> operands = instruction.operands;
  const Slot pointer = slot(operands[0]);
  if (instruction.kind == Kind::CmpXchg)
    return emit({.run = steps::atomicCompareExchange, .type = scalarOf(operands[1])},
                {pointer, slot(operands[1]), slot(operands[2])}, 2);
  if (instruction.kind == Kind::AtomicRMW) {
    using enum steps::Combine;
    constexpr steps::Combine Ways[] = {Exchange, Add, Subtract, And, Nand, Or, Xor, Max, Min, UMax, UMin};
    const auto how = uint32_t(Ways[size_t(instruction.rmwOp) % std::size(Ways)]);
    return emit({.run = steps::atomicUpdate, .detail = how, .type = scalarOf(operands[1])},
                {pointer, slot(operands[1])});
  }
  const bool stores = instruction.kind == Kind::Store;
  const Layout layout = layoutOf(stores ? module_.typeOf(operands[1]) : instruction.type);
  Slots loaded;
  for (const auto [element, member] : llvm::enumerate(layout.members)) {
    const Step step = {.run = stores ? steps::store : steps::load, .detail = member.offset, .type = member.type};
    if (stores)
      emit(step, {pointer, slot(operands[1], element)}, 0);
    else
      loaded.push_back(emit(step, pointer)[0]);
  }
  return loaded;
}

Decoder::Slots Decoder::decodeInstruction(InstructionId id) {
  const Instruction &instruction = module_[id];
  switch (instruction.kind) {
  case Kind::Call: return instruction.opcode == Opcode::None ? decodeCall(instruction) : decodeOperation(id);
  case Kind::BitCast:
  case Kind::AddrSpaceCast: return decodeBitCast(instruction);
  case Kind::ExtractValue:
  case Kind::InsertValue: return decodeAggregate(instruction);
  case Kind::ExtractElement:
  case Kind::InsertElement:
  case Kind::ShuffleVector: return decodeVector(instruction);
  case Kind::Alloca: {
    const uint64_t count = instruction.operands.empty() ? 1 : module_.integerValue(instruction.operands[0]).value_or(1);
    return {constant(addVariable(module_[instruction.type].element, Variable::Space::Lane, count))};
  }
  case Kind::GetElementPtr: return {decodeElementPointer(instruction)};
  case Kind::Load:
  case Kind::Store:
  case Kind::AtomicRMW:
  case Kind::CmpXchg: return decodeAccess(instruction);
  case Kind::Fence: return {};
  default: break;
  }
  Slots result;
  for (size_t element = 0; element < std::min(shapes_[instruction.type.index].scalars, MaxScalars); ++element)
    result.push_back(decodeScalar(instruction, element));
  return result;
}

} // namespace dxkiln::execute
