// Expands wide division, shifts and conversions into addition, comparison and shifts by constants.
#include "passes/legalize/wide_integers.h"

#include "passes/common/control_flow.h"
#include "passes/legalize/term.h"

#include <cmath>

namespace dxkiln::passes {
using namespace llvm;

namespace {

Term negateIf(Term condition, Term x) { return condition.choose(-x, x); }

/// One shift for each bit of the count.
Term shift(Instruction::BinaryOps opcode, Term x, Term count) {
  count = count.toBits(32);
  for (unsigned step = 1; step < x.bits(); step *= 2) {
    Term shifted = x.apply(opcode, x.number(step));
    x = ((count & step) != 0).choose(shifted, x);
  }
  return x;
}

/// Long division, one bit at a time. The quotient's bits move in where the dividend's move out.
Term divide(Instruction::BinaryOps opcode, Term x, Term y) {
  ir::Builder &builder = x.builder();
  bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Term isNegative = isSigned ? x.isNegative() : x(builder.getFalse()),
       byNegative = isSigned ? y.isNegative() : isNegative;
  Term divisor = negateIf(byNegative, y);
  Values result = emitLoop(builder, builder.getInt32(x.bits()), {negateIf(isNegative, x), x.number(0)},
                           [&](Value *, const Values &state) {
                             Term bits = x(state[0]), carry = x(state[1]).isNegative(), doubled = x(state[1]) << 1,
                                  rest = doubled | bits >> (x.bits() - 1);
                             Term fits = carry | (rest >= divisor), moved = bits << 1;
                             return Values{moved | fits.to(x.type()), fits.choose(rest - divisor, rest)};
                           });
  bool isQuotient = opcode == Instruction::UDiv || opcode == Instruction::SDiv;
  return isQuotient ? negateIf(isNegative ^ byNegative, x(result[0])) : negateIf(isNegative, x(result[1]));
}

/// Shifts down to 64 bits, and keeps a trace of the lost ones so that the conversion rounds only once.
Term toFloat(Term x, Type *type, bool isSigned) {
  Term isNegative = isSigned ? x.isNegative() : x(x.builder().getFalse());
  x = negateIf(isNegative, x);
  Term scale = x(ConstantFP::get(type, 1));
  for (unsigned step = bit_floor(x.bits() - 64); step; step /= 2) {
    Term isLarge = (x >> (63 + step)) != 0, lost = ((x << (x.bits() - step)) != 0).to(x.type());
    x = isLarge.choose(x >> step | lost, x);
    scale = isLarge.choose(scale * std::ldexp(1, step), scale);
  }
  return negateIf(isNegative, x.toBits(64).to(type) * scale);
}

Term fromFloat(Term x, Type *type) {
  bool isDouble = x.bits() == 64;
  unsigned fractionBits = isDouble ? 52 : 23, bias = isDouble ? 1023 : 127;
  Term bits = (isDouble ? x : x.to(x.builder().getFloatTy()))
                  .convert(Instruction::BitCast, x.builder().getIntNTy(isDouble ? 64 : 32));
  Term one = bits.number(1) << fractionBits, significand = ((bits & (one - 1)) | one).to(type);
  Term exponent = (bits >> fractionBits).toBits(32) & (2 * bias + 1), point = exponent.number(bias + fractionBits);
  Term large = shift(Instruction::Shl, significand, exponent - point),
       small = shift(Instruction::LShr, significand, point - exponent);
  Term size = (exponent >= point).choose(large, small);
  size = (exponent < bias).choose(size.number(0), size);
  return negateIf(bits.isNegative(), size);
}

} // namespace

Value *expandWideOperation(Compilation &compilation, Instruction &instruction) {
  auto isWide = [](Type *type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; };
  if (!isa<BinaryOperator, CastInst>(instruction) ||
      !(isWide(instruction.getType()) || isWide(instruction.getOperand(0)->getType())))
    return nullptr;
  Term x(compilation.before(instruction), instruction.getOperand(0));
  auto opcode = Instruction::BinaryOps(instruction.getOpcode());
  if (instruction.isIntDivRem())
    return divide(opcode, x, x(instruction.getOperand(1)));
  if (instruction.isShift() && !isa<ConstantInt>(instruction.getOperand(1)))
    return shift(opcode, x, x(instruction.getOperand(1)));
  if (isa<UIToFPInst, SIToFPInst>(instruction))
    return toFloat(x, instruction.getType(), isa<SIToFPInst>(instruction));
  return isa<FPToUIInst, FPToSIInst>(instruction) ? fromFloat(x, instruction.getType()) : static_cast<Value *>(nullptr);
}

} // namespace dxkiln::passes
