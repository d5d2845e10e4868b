// LLVM's integer intrinsics, at any width. What they leave of odd widths is for `legalizeIntegers`.
#include "passes/legalize/intrinsics.h"

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;

namespace {

Term extreme(const IntrinsicLane &lane, Opcode opcode, CmpInst::Predicate keepsFirst) {
  Term x = lane.operands[0], y = lane.operands[1];
  return x.bits() > 1 && lane.compilation.isLegalWidth(x.bits()) ? x.op(opcode, y)
                                                                 : x.compare(keepsFirst, y).choose(x, y);
}

/// Lowest first.
Terms wordsOf(Term x) {
  Terms words;
  for (unsigned low = 0; low < x.bits(); low += 32)
    words.push_back((x >> low).toBits(32));
  return words;
}

Term countOnes(Term x) {
  Term sum = x.toBits(32).number(0);
  for (Term word : wordsOf(x))
    sum = sum + word.op(Opcode::Countbits);
  return sum.to(x.type());
}

Term countZeros(Term x, bool leading) {
  Terms words = wordsOf(x);
  if (!leading)
    std::reverse(words.begin(), words.end());
  int padding = leading ? 32 * words.size() - x.bits() : 0, skipped = 32 * words.size();
  Term count = words[0].number(x.bits());
  for (Term word : words) {
    Term found = word.op(leading ? Opcode::FirstbitHi : Opcode::FirstbitLo) + ((skipped -= 32) - padding);
    count = (word == 0).choose(count, found);
  }
  return count.to(x.type());
}

Term reverseBits(Term x) {
  unsigned width = alignTo(x.bits(), 32);
  Term reversed = x.toBits(width).number(0);
  for (Term word : wordsOf(x))
    reversed = reversed << 32 | word.op(Opcode::Bfrev).toBits(width);
  return (reversed >> (width - x.bits())).to(x.type());
}

Term swapBytes(Term x) {
  Term swapped = x.number(0);
  for (unsigned low = 0; low < x.bits(); low += 8)
    swapped = swapped | (x >> low & 0xFF) << (x.bits() - 8 - low);
  return swapped;
}

/// The inner shift is done in two steps, so that neither count reaches the width.
Term funnel(const Terms &operands, bool left) {
  Term high = operands[0], low = operands[1];
  if (high.bits() == 1)
    return left ? high : low;
  Term count = operands[2] % high.bits(), rest = count.number(high.bits() - 1) - count;
  Term upper = left ? high << count : high << 1 << rest;
  return upper | (left ? low >> 1 >> rest : low >> count);
}

/// The wrapped result, and whether it overflowed.
Terms checked(Instruction::BinaryOps opcode, bool isSigned, Term x, Term y) {
  if (opcode == Instruction::Mul) {
    Term wideX = x.toBits(2 * x.bits(), isSigned), product = wideX * y.to(wideX.type(), isSigned);
    Term result = product.to(x.type());
    return {result, result.to(product.type(), isSigned) != product};
  }
  Term result = x.apply(opcode, y);
  if (!isSigned)
    return {result, opcode == Instruction::Add ? result < x : x < y};
  Term changed = result ^ x;
  return {result, (changed & (opcode == Instruction::Add ? result ^ y : x ^ y)).isNegative()};
}

Term signedLimit(Term x) {
  return x.isNegative().choose(x(APInt::getSignedMinValue(x.bits())), x(APInt::getSignedMaxValue(x.bits())));
}

Term saturating(Instruction::BinaryOps opcode, bool isSigned, Term x, Term y) {
  Terms outcome = checked(opcode, isSigned, x, y);
  return outcome[1].choose(isSigned ? signedLimit(x) : x.number(opcode == Instruction::Add ? -1 : 0), outcome[0]);
}

Term saturatingShift(bool isSigned, Term x, Term count) {
  Term result = x << count, lost = result.apply(isSigned ? Instruction::AShr : Instruction::LShr, count) != x;
  return lost.choose(isSigned ? signedLimit(x) : x.number(-1), result);
}

Term threeWay(const IntrinsicLane &lane, CmpInst::Predicate greater) {
  Term x = lane.operands[0], y = lane.operands[1], above = x.compare(greater, y).to(lane.result);
  return above - y.compare(greater, x).to(lane.result);
}

} // namespace

Terms expandIntegerIntrinsic(const IntrinsicLane &lane) {
  if (lane.operands.empty() || !lane.operands[0].type()->isIntegerTy())
    return {};
  Term x = lane.operands[0], y = lane.operands[lane.operands.size() > 1];
  switch (lane.id) {
  case Intrinsic::smax: return {extreme(lane, Opcode::IMax, CmpInst::ICMP_SGT)};
  case Intrinsic::smin: return {extreme(lane, Opcode::IMin, CmpInst::ICMP_SLT)};
  case Intrinsic::umax: return {extreme(lane, Opcode::UMax, CmpInst::ICMP_UGT)};
  case Intrinsic::umin: return {extreme(lane, Opcode::UMin, CmpInst::ICMP_ULT)};
  case Intrinsic::abs: return {expandAs(lane, Intrinsic::smax, {x, -x})};
  case Intrinsic::ctpop: return {countOnes(x)};
  case Intrinsic::ctlz: return {countZeros(x, true)};
  case Intrinsic::cttz: return {countZeros(x, false)};
  case Intrinsic::bitreverse: return {reverseBits(x)};
  case Intrinsic::bswap: return {swapBytes(x)};
  case Intrinsic::fshl: return {funnel(lane.operands, true)};
  case Intrinsic::fshr: return {funnel(lane.operands, false)};
  case Intrinsic::sadd_with_overflow: return checked(Instruction::Add, true, x, y);
  case Intrinsic::uadd_with_overflow: return checked(Instruction::Add, false, x, y);
  case Intrinsic::ssub_with_overflow: return checked(Instruction::Sub, true, x, y);
  case Intrinsic::usub_with_overflow: return checked(Instruction::Sub, false, x, y);
  case Intrinsic::smul_with_overflow: return checked(Instruction::Mul, true, x, y);
  case Intrinsic::umul_with_overflow: return checked(Instruction::Mul, false, x, y);
  case Intrinsic::sadd_sat: return {saturating(Instruction::Add, true, x, y)};
  case Intrinsic::uadd_sat: return {saturating(Instruction::Add, false, x, y)};
  case Intrinsic::ssub_sat: return {saturating(Instruction::Sub, true, x, y)};
  case Intrinsic::usub_sat: return {saturating(Instruction::Sub, false, x, y)};
  case Intrinsic::sshl_sat: return {saturatingShift(true, x, y)};
  case Intrinsic::ushl_sat: return {saturatingShift(false, x, y)};
  case Intrinsic::scmp: return {threeWay(lane, CmpInst::ICMP_SGT)};
  case Intrinsic::ucmp: return {threeWay(lane, CmpInst::ICMP_UGT)};
  default: return {};
  }
}

} // namespace dxkiln::passes
