// LLVM's floating-point intrinsics. DXIL has few operations on doubles: those with an exact answer are computed from
// arithmetic and bits, and the transcendental ones are approximated or refused.
#include "passes/legalize/intrinsics.h"

#include <cmath>
#include <numbers>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;

namespace {

bool isDouble(Term x) { return x.type()->isDoubleTy(); }
const fltSemantics &semanticsOf(Term x) { return x.type()->getFltSemantics(); }
Term infinity(Term x) { return x(ConstantFP::getInfinity(x.type())); }
Term magnitude(Term x) { return x.op(Opcode::FAbs); }

/// The word that holds the sign and the exponent. A half goes through a float, as it may have no bits of its own.
Term topWord(Term x) {
  ir::Builder &builder = x.builder();
  return isDouble(x) ? x(builder.splitWords(x)[1])
                     : x.to(builder.getFloatTy()).convert(Instruction::BitCast, builder.getInt32Ty());
}

Term withTopWord(Term x, Term word) {
  ir::Builder &builder = x.builder();
  return isDouble(x) ? x(builder.joinWords(builder.splitWords(x)[0], word, x.type()))
                     : word.convert(Instruction::BitCast, builder.getFloatTy()).to(x.type());
}

Term copySign(Term x, Term sign) {
  Term rest = topWord(x) & INT32_MAX;
  return withTopWord(x, rest | (topWord(sign) & INT32_MIN));
}

/// Adding and subtracting 2^52 rounds a double to the nearest integer.
Term roundDouble(Opcode opcode, Term x) {
  x.builder().setStrictMath(true);
  constexpr double Whole = 0x1p52;
  Term size = magnitude(x), nearest = size + Whole - Whole;
  Term down = (nearest > size).choose(nearest - 1, nearest), up = (nearest < size).choose(nearest + 1, nearest);
  Term rounded = opcode == Opcode::Round_ne   ? nearest
                 : opcode == Opcode::Round_z  ? down
                 : opcode == Opcode::Round_ni ? x.isNegative().choose(up, down)
                                              : x.isNegative().choose(down, up);
  return (size < Whole).choose(copySign(rounded, x), x);
}

Term round(Opcode opcode, Term x) { return isDouble(x) ? roundDouble(opcode, x) : x.op(opcode); }

Term roundHalfAway(Term x) {
  x.builder().setStrictMath(true);
  Term whole = round(Opcode::Round_z, x), isFar = magnitude(x - whole) >= 0.5;
  return isFar.choose(whole + copySign(x.number(1), x), whole);
}

struct Format {
  int fractionBits;
  int bias;
};
Format topWordFormat(Term x) { return isDouble(x) ? Format{20, 1023} : Format{23, 127}; }

Term powerOfTwo(Term like, Term exponent) {
  Format format = topWordFormat(like);
  return withTopWord(like.number(0), (exponent + format.bias) << format.fractionBits);
}

/// Three factors reach from the smallest number to the largest.
Term scaleByPower(const IntrinsicLane &lane, Term x, Term exponent) {
  if (x.type()->isHalfTy())
    return scaleByPower(lane, x.to(x.builder().getFloatTy()), exponent).to(x.type());
  x.builder().setStrictMath(true);
  int limit = topWordFormat(x).bias - 1;
  auto clamp = [&](Term value, int most) {
    return expandAs(lane, Intrinsic::smin,
                    {expandAs(lane, Intrinsic::smax, {value, value.number(-most)}), value.number(most)});
  };
  Term rest = clamp(exponent.toBits(std::max(32U, exponent.bits()), true), 3 * limit).toBits(32);
  Term last = clamp(rest, limit), middle = clamp(rest - last, limit), first = rest - last - middle;
  for (Term step : {first, middle, last})
    x = x * powerOfTwo(x, step);
  return x;
}

/// The fraction, from a half up to one, and the exponent.
Terms splitExponent(Term x) {
  if (x.type()->isHalfTy()) {
    Terms parts = splitExponent(x.to(x.builder().getFloatTy()));
    return {parts[0].to(x.type()), parts[1]};
  }
  constexpr int Boost = 64;
  x.builder().setStrictMath(true);
  auto [fractionBits, bias] = topWordFormat(x);
  Term isTiny = magnitude(x) < std::ldexp(1, 1 - bias), normal = isTiny.choose(x * std::ldexp(1, Boost), x);
  Term word = topWord(normal), mask = word.number(2 * bias + 1) << fractionBits, field = (word & mask) >> fractionBits;
  Term exponent = field - isTiny.choose(word.number(bias - 1 + Boost), word.number(bias - 1));
  Term fraction = withTopWord(normal, (word & ~mask) | ((bias - 1) << fractionBits));
  Term isZero = field == 0, isSpecial = isZero | (field == 2 * bias + 1);
  return {isSpecial.choose(x, fraction), isSpecial.choose(word.number(0), exponent)};
}

/// Newton's method from the float's root. The last step uses the exact residual, which rounds correctly.
Term squareRootOfDouble(const IntrinsicLane &lane, Term x) {
  Terms parts = splitExponent(x);
  Term reduced = ((parts[1] & 1) != 0).choose(parts[0] * 2, parts[0]);
  Term root = reduced.to(x.builder().getFloatTy()).op(Opcode::Sqrt).to(x.type());
  for (unsigned step = 0; step < 3; ++step)
    root = root + (-root).op(Opcode::Fma, root, reduced) / root * 0.5;
  Term scaled = scaleByPower(lane, root, parts[1].apply(Instruction::AShr, parts[1].number(1))), isZero = x == 0;
  return (isZero | (x == infinity(x))).choose(x, scaled);
}

Term classify(Term x, FPClassTest classes) {
  Term size = magnitude(x), smallest = x(ConstantFP::get(x.type(), APFloat::getSmallestNormalized(semanticsOf(x))));
  Term word = topWord(x), isNegative = word.isNegative(), any = x(x.builder().getFalse());
  // A GPU compares a denormal float as zero, so only its bits tell them apart.
  Term isZero = isDouble(x) ? x == 0 : (word & INT32_MAX) == 0, isSmall = size < smallest,
       isFinite = size < infinity(x);
  Term isQuiet = (word & (1 << (topWordFormat(x).fractionBits - 1))) != 0;
  auto add = [&](FPClassTest first, FPClassTest second, Term isFirst, Term matches) {
    Term wanted = isFirst.choose(any(x.builder().getInt1(classes & first)), any(x.builder().getInt1(classes & second)));
    any = any | (wanted & matches);
  };
  add(fcQNan, fcSNan, isQuiet, x.isNaN());
  add(fcNegInf, fcPosInf, isNegative, size == infinity(x));
  add(fcNegNormal, fcPosNormal, isNegative, isFinite & ~isSmall);
  add(fcNegSubnormal, fcPosSubnormal, isNegative, isSmall & ~isZero);
  add(fcNegZero, fcPosZero, isNegative, isZero);
  return any;
}

/// Gives NaN for NaN if `propagatesNaN`, and orders -0 before +0.
Term orderedExtreme(Opcode opcode, bool propagatesNaN, Term x, Term y) {
  Term isFirstNegative = topWord(x).isNegative();
  Term ofEqual = opcode == Opcode::FMin ? isFirstNegative.choose(x, y) : isFirstNegative.choose(y, x);
  Term plain = x.op(opcode, y), result = (x == y).choose(ofEqual, plain);
  return propagatesNaN ? x.compare(CmpInst::FCMP_UNO, y).choose(x.number(std::nan("")), result) : result;
}

Term saturatingConversion(Term x, Type *type, bool isSigned) {
  unsigned width = type->getIntegerBitWidth();
  Term result = x.to(type, isSigned);
  Term most = x(isSigned ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width));
  Term least = x(isSigned ? APInt::getSignedMinValue(width) : APInt::getZero(width));
  double limit = std::ldexp(1, int(width) - isSigned);
  result = (x >= limit).choose(most, result);
  result = x.compare(CmpInst::FCMP_OLE, x.number(isSigned ? -limit : 0)).choose(least, result);
  return x.isNaN().choose(result.number(0), result);
}

Term integerPower(Term x, Term exponent) {
  Term isInverse = exponent.isNegative(), count = isInverse.choose(-exponent, exponent), product = x.number(1),
       square = x;
  auto *constant = dyn_cast<ConstantInt>(static_cast<Value *>(count));
  for (unsigned bit = 0; bit < (constant ? constant->getValue().getActiveBits() : count.bits()); ++bit) {
    product = product * ((count >> bit & 1) != 0).choose(square, x.number(1));
    square = square * square;
  }
  return isInverse.choose(x.number(1) / product, product);
}

/// As in C, a negative number has powers with whole exponents.
Term power(Term x, Term y, bool isFast) {
  if (isFast)
    return (x.op(Opcode::Log) * y).op(Opcode::Exp);
  Term size = (magnitude(x).op(Opcode::Log) * y).op(Opcode::Exp), half = y * 0.5;
  Term isWhole = y.op(Opcode::Round_z) == y, isOdd = isWhole & (half.op(Opcode::Round_z) != half);
  Term result = (x.isNegative() & ~isWhole).choose(x.number(std::nan("")), isOdd.choose(copySign(size, x), size));
  Term isOne = x == 1;
  return (isOne | (y == 0)).choose(x.number(1), result);
}

Term angleOf(Term y, Term x) {
  Term isFlat = y == 0, ratio = y / x, angle = isFlat.choose(y, ratio.op(Opcode::Atan));
  Term turned = angle + copySign(x.number(std::numbers::pi), y);
  return topWord(x).isNegative().choose(turned, angle);
}

Terms expandTranscendental(const IntrinsicLane &lane, Term x, Term y) {
  using namespace std::numbers;
  switch (lane.id) {
  case Intrinsic::sin: return {x.op(Opcode::Sin)};
  case Intrinsic::cos: return {x.op(Opcode::Cos)};
  case Intrinsic::sincos: return {x.op(Opcode::Sin), x.op(Opcode::Cos)};
  case Intrinsic::tan: return {x.op(Opcode::Tan)};
  case Intrinsic::asin: return {x.op(Opcode::Asin)};
  case Intrinsic::acos: return {x.op(Opcode::Acos)};
  case Intrinsic::atan: return {x.op(Opcode::Atan)};
  case Intrinsic::atan2: return {angleOf(x, y)};
  case Intrinsic::sinh: return {x.op(Opcode::Hsin)};
  case Intrinsic::cosh: return {x.op(Opcode::Hcos)};
  case Intrinsic::tanh: return {x.op(Opcode::Htan)};
  case Intrinsic::exp: return {(x * log2e).op(Opcode::Exp)};
  case Intrinsic::exp2: return {x.op(Opcode::Exp)};
  case Intrinsic::exp10: return {(x * (ln10 * log2e)).op(Opcode::Exp)};
  case Intrinsic::log: return {x.op(Opcode::Log) * ln2};
  case Intrinsic::log2: return {x.op(Opcode::Log)};
  case Intrinsic::log10: return {x.op(Opcode::Log) * (ln2 * log10e)};
  case Intrinsic::pow: return {power(x, y, lane.isFast)};
  default: return {};
  }
}

/// A function of doubles at the precision of floats, which only fast math allows.
Terms approximate(const IntrinsicLane &lane, Term x, Term y) {
  if (!lane.isFast || lane.operands.size() > 2 || !y.isFloat() || Intrinsic::isTargetIntrinsic(lane.id))
    return {};
  Term first = x.to(x.builder().getFloatTy());
  Terms results = expandTranscendental(lane, first, y.to(first.type()));
  for (Term &result : results)
    result = result.to(x.type());
  return results;
}

} // namespace

Terms expandFloatIntrinsic(const IntrinsicLane &lane) {
  if (lane.operands.empty() || !lane.operands[0].isFloat() ||
      ir::scalarKind(lane.operands[0].type()) == dxil::OperandType::Void)
    return {};
  Term x = lane.operands[0], y = lane.operands[lane.operands.size() > 1];
  switch (lane.id) {
  case Intrinsic::fabs: return {magnitude(x)};
  case Intrinsic::canonicalize: return {x};
  case Intrinsic::copysign: return {copySign(x, y)};
  case Intrinsic::sqrt: return {isDouble(x) ? squareRootOfDouble(lane, x) : x.op(Opcode::Sqrt)};
  case Intrinsic::floor: return {round(Opcode::Round_ni, x)};
  case Intrinsic::ceil: return {round(Opcode::Round_pi, x)};
  case Intrinsic::trunc: return {round(Opcode::Round_z, x)};
  case Intrinsic::rint:
  case Intrinsic::nearbyint:
  case Intrinsic::roundeven: return {round(Opcode::Round_ne, x)};
  case Intrinsic::round: return {roundHalfAway(x)};
  case Intrinsic::lrint:
  case Intrinsic::llrint: return {round(Opcode::Round_ne, x).to(lane.result, true)};
  case Intrinsic::lround:
  case Intrinsic::llround: return {roundHalfAway(x).to(lane.result, true)};
  case Intrinsic::modf: {
    Term whole = round(Opcode::Round_z, x), fraction = x - whole;
    return {copySign((whole == x).choose(x.number(0), fraction), x), whole};
  }
  case Intrinsic::fma: return {x.op(isDouble(x) ? Opcode::Fma : Opcode::FMad, y, lane.operands[2])};
  case Intrinsic::fmuladd: return {x.op(Opcode::FMad, y, lane.operands[2])};
  case Intrinsic::minnum: return {x.op(Opcode::FMin, y)};
  case Intrinsic::maxnum: return {x.op(Opcode::FMax, y)};
  case Intrinsic::minimum: return {orderedExtreme(Opcode::FMin, true, x, y)};
  case Intrinsic::maximum: return {orderedExtreme(Opcode::FMax, true, x, y)};
  case Intrinsic::minimumnum: return {orderedExtreme(Opcode::FMin, false, x, y)};
  case Intrinsic::maximumnum: return {orderedExtreme(Opcode::FMax, false, x, y)};
  case Intrinsic::is_fpclass: return {classify(x, FPClassTest(numberOf(y)))};
  case Intrinsic::ldexp: return {scaleByPower(lane, x, y)};
  case Intrinsic::frexp: {
    Terms parts = splitExponent(x);
    return {parts[0], parts[1].to(lane.result, true)};
  }
  case Intrinsic::powi: return {integerPower(x, y)};
  case Intrinsic::fptosi_sat: return {saturatingConversion(x, lane.result, true)};
  case Intrinsic::fptoui_sat: return {saturatingConversion(x, lane.result, false)};
  default: return isDouble(x) ? approximate(lane, x, y) : expandTranscendental(lane, x, y);
  }
}

} // namespace dxkiln::passes
