// Byte offsets, and the shifts and masks that fit an access to words.
#include "passes/legalize/words.h"

#include "ir/fold.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace dxkiln::passes {
using namespace llvm;
using enum Instruction::BinaryOps;

namespace {

const DataLayout &layoutOf(ir::Builder &builder) { return builder.GetInsertBlock()->getDataLayout(); }

/// A run of bytes that crosses no word, neither in the value nor in memory.
struct Piece {
  unsigned start;
  Offset place;
  /// Where it stands in the word in memory, in bits.
  Value *shift;
  Value *mask;
};

void forEachPiece(ir::Builder &builder, const Offset &offset, Align alignment, Type *type,
                  function_ref<void(const Piece &)> visit) {
  unsigned size = layoutOf(builder).getTypeStoreSize(type);
  std::optional<unsigned> phase = offset.remainder(WordBytes, alignment);
  for (unsigned start = 0, length = 0; start < size; start += length) {
    Offset place = offset.plus(start);
    Value *byte = nullptr;
    if (phase) {
      unsigned inWord = (*phase + start) % WordBytes;
      length = WordBytes - std::max(inWord, start % WordBytes);
      byte = builder.getInt32(inWord);
    } else {
      length = offset.remainder(2, alignment) == 0U ? 2 : 1;
      byte = builder.binary(And, place.emit(builder), builder.getInt32(WordBytes - 1));
    }
    length = std::min(length, size - start);
    visit({start, place, builder.binary(Shl, byte, builder.getInt32(3)),
           builder.getInt32(maskTrailingOnes<uint32_t>(8 * length))});
  }
}

} // namespace

Value *Offset::addSteps(Value *pointer, const DataLayout &layout) {
  for (; isa<GEPOperator, AddrSpaceCastOperator, BitCastOperator>(pointer);
       pointer = cast<User>(pointer)->getOperand(0)) {
    if (!isa<GEPOperator>(pointer))
      continue;
    for (auto step = gep_type_begin(cast<User>(pointer)), end = gep_type_end(cast<User>(pointer)); step != end;
         ++step) {
      if (StructType *record = step.getStructTypeOrNull())
        *this = plus(layout.getStructLayout(record)->getElementOffset(numberOf(step.getOperand())));
      else
        add(step.getOperand(), int32_t(step.getSequentialElementStride(layout).getKnownMinValue()));
    }
  }
  return pointer;
}

void Offset::add(Value *index, int32_t scale) {
  if (auto *number = dyn_cast<ConstantInt>(index))
    constant = int32_t(constant + number->getValue().sextOrTrunc(32).getSExtValue() * scale);
  else if (scale && !isa<UndefValue>(index))
    terms.push_back({index, scale});
}

Offset Offset::plus(int64_t bytes) const { return {int32_t(constant + bytes), terms}; }

std::optional<unsigned> Offset::remainder(unsigned divisor, Align alignment) const {
  auto isMultiple = [&](const Step &term) {
    return countr_zero(uint32_t(term.scale)) + ir::possibleBits(term.index).countr_zero() >= Log2_32(divisor);
  };
  if (all_of(terms, isMultiple))
    return uint32_t(constant) % divisor;
  return alignment.value() >= divisor ? std::optional(0U) : std::nullopt;
}

Value *Offset::emit(ir::Builder &builder, unsigned divisor) const {
  unsigned shift = Log2_32(divisor);
  if (any_of(terms, [&](const Step &term) { return uint32_t(term.scale) % divisor; }))
    return builder.binary(LShr, emit(builder), builder.getInt32(shift));
  Value *sum = builder.getInt32(0);
  for (const Step &term : reverse(terms))
    sum = builder.binary(Add, sum,
                         builder.binary(Mul, builder.resize(term.index, builder.getInt32Ty(), true),
                                        builder.getInt32(term.scale >> shift)));
  return builder.binary(Add, sum, builder.getInt32(constant >> shift));
}

Values toWords(ir::Builder &builder, Value *value) {
  if (value->getType()->isDoubleTy())
    return Values(ArrayRef<Value *>(builder.splitWords(value)));
  unsigned width = layoutOf(builder).getTypeSizeInBits(value->getType());
  value = builder.convert(value->getType()->isPointerTy() ? Instruction::PtrToInt : Instruction::BitCast, value,
                          builder.getIntNTy(width));
  Values words;
  for (unsigned low = 0; low < width; low += 32)
    words.push_back(
        builder.resize(builder.unmaskedBinary(LShr, value, builder.getIntN(width, low)), builder.getInt32Ty()));
  return words;
}

Value *fromWords(ir::Builder &builder, const Values &words, Type *type) {
  if (type->isDoubleTy())
    return builder.joinWords(words[0], words[1], type);
  unsigned width = layoutOf(builder).getTypeSizeInBits(type);
  Value *bits = builder.getIntN(width, 0);
  for (auto [position, word] : enumerate(words))
    bits = builder.binary(
        Or, builder.unmaskedBinary(Shl, builder.resize(word, bits->getType()), builder.getIntN(width, 32 * position)),
        bits);
  if (type->isPointerTy())
    return builder.CreateIntToPtr(bits, type);
  return builder.convert(Instruction::BitCast, bits, type);
}

Value *loadFromWords(ir::Builder &builder, const Offset &offset, Align alignment, Type *type, LoadWord load) {
  Values words(divideCeil(layoutOf(builder).getTypeStoreSize(type), WordBytes), builder.getInt32(0));
  forEachPiece(builder, offset, alignment, type, [&](const Piece &piece) {
    Value *bits = builder.binary(And, builder.binary(LShr, load(piece.place), piece.shift), piece.mask);
    Value *&word = words[piece.start / WordBytes];
    word = builder.binary(Or, word, builder.binary(Shl, bits, builder.getInt32(8 * (piece.start % WordBytes))));
  });
  return fromWords(builder, words, type);
}

void storeToWords(ir::Builder &builder, const Offset &offset, Align alignment, Value *value, StoreWord store) {
  Values words = toWords(builder, value);
  forEachPiece(builder, offset, alignment, value->getType(), [&](const Piece &piece) {
    Value *bits = builder.binary(LShr, words[piece.start / WordBytes], builder.getInt32(8 * (piece.start % WordBytes)));
    store(piece.place, builder.binary(Shl, builder.binary(And, bits, piece.mask), piece.shift),
          builder.binary(Shl, piece.mask, piece.shift));
  });
}

Value *applyAtomic(ir::Builder &builder, AtomicRMWInst::BinOp operation, Value *old, Value *operand) {
  auto keepIf = [&](CmpInst::Predicate predicate) {
    return builder.select(builder.compare(predicate, old, operand), old, operand);
  };
  auto step = [&](int by) { return builder.binary(Add, old, ConstantInt::getSigned(old->getType(), by)); };
  Value *zero = Constant::getNullValue(old->getType());
  switch (operation) {
  case AtomicRMWInst::Add: return builder.binary(Add, old, operand);
  case AtomicRMWInst::Sub: return builder.binary(Sub, old, operand);
  case AtomicRMWInst::And: return builder.binary(And, old, operand);
  case AtomicRMWInst::Nand: return builder.invert(builder.binary(And, old, operand));
  case AtomicRMWInst::Or: return builder.binary(Or, old, operand);
  case AtomicRMWInst::Xor: return builder.binary(Xor, old, operand);
  case AtomicRMWInst::Max: return keepIf(CmpInst::ICMP_SGT);
  case AtomicRMWInst::Min: return keepIf(CmpInst::ICMP_SLT);
  case AtomicRMWInst::UMax: return keepIf(CmpInst::ICMP_UGT);
  case AtomicRMWInst::UMin: return keepIf(CmpInst::ICMP_ULT);
  case AtomicRMWInst::FAdd: return builder.binary(FAdd, old, operand);
  case AtomicRMWInst::FSub: return builder.binary(FSub, old, operand);
  case AtomicRMWInst::FMax: return builder.CreateMaxNum(old, operand);
  case AtomicRMWInst::FMin: return builder.CreateMinNum(old, operand);
  case AtomicRMWInst::FMaximum: return builder.CreateMaximum(old, operand);
  case AtomicRMWInst::FMinimum: return builder.CreateMinimum(old, operand);
  case AtomicRMWInst::UIncWrap: {
    Value *wraps = builder.compare(CmpInst::ICMP_UGE, old, operand);
    return builder.select(wraps, zero, step(1));
  }
  case AtomicRMWInst::UDecWrap: {
    Value *lower = step(-1);
    return builder.select(builder.compare(CmpInst::ICMP_UGE, lower, operand), operand, lower);
  }
  case AtomicRMWInst::USubCond:
  case AtomicRMWInst::USubSat: {
    Value *fits = builder.compare(CmpInst::ICMP_UGE, old, operand);
    return builder.select(fits, builder.binary(Sub, old, operand), operation == AtomicRMWInst::USubSat ? zero : old);
  }
  default: return operand;
  }
}

std::optional<dxil::AtomicOp> atomicOperation(AtomicRMWInst::BinOp operation) {
  // In the order of `dxil::AtomicOp`.
  constexpr AtomicRMWInst::BinOp Native[] = {AtomicRMWInst::Add,  AtomicRMWInst::And,  AtomicRMWInst::Or,
                                             AtomicRMWInst::Xor,  AtomicRMWInst::Min,  AtomicRMWInst::Max,
                                             AtomicRMWInst::UMin, AtomicRMWInst::UMax, AtomicRMWInst::Xchg};
  const auto *found = find(Native, operation);
  return found == std::end(Native) ? std::nullopt : std::optional(dxil::AtomicOp(found - Native));
}

void replaceAtomic(ir::Builder &builder, Instruction &atomic, Value *old) {
  if (isa<AtomicCmpXchgInst>(atomic))
    for (User *user : make_early_inc_range(atomic.users()))
      replace(*cast<Instruction>(user), cast<ExtractValueInst>(user)->getIndices()[0]
                                            ? builder.compare(CmpInst::ICMP_EQ, old, atomic.getOperand(1))
                                            : old);
  replace(atomic, atomic.use_empty() ? nullptr : old);
}

} // namespace dxkiln::passes
