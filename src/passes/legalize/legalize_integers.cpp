// An integer of a width that DXIL lacks becomes one i32 or i64, or above 64 bits a list of i32, lowest first.
// The bits above its width are always zero.
#include "passes/common/control_flow.h"
#include "passes/legalize/legalize.h"
#include "passes/legalize/term.h"
#include "passes/legalize/wide_integers.h"

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// Multiplication takes instructions by the square of the width.
constexpr unsigned MaxWidth = 1024;

class IntegerLegalizer {
public:
  IntegerLegalizer(Compilation &compilation, Function &function)
      : compilation_(compilation), builder_(compilation.builder), function_(function) {}

  bool run() {
    for (Instruction *instruction : instructionsInOrder(function_)) {
      if (any_of(instruction->operand_values(), isTooWide) || isTooWide(instruction))
        compilation_.refuse(*instruction, "integers of more than " + Twine(MaxWidth) + " bits are not supported");
      else if (Value *expanded = expandWideOperation(compilation_, *instruction))
        replace(*instruction, expanded);
    }
    for (Instruction *instruction : instructionsInOrder(function_))
      if (!compilation_.failed() && needsWork(*instruction))
        visit(*instruction);
    if (compilation_.failed())
      return true;
    for (Instruction *instruction : replaced_)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (auto [input, from] : zip_equal(phi->incoming_values(), phi->blocks()))
          for (auto [part, value] : zip_equal(partsOf(phi), partsOf(input)))
            cast<PHINode>(static_cast<Value *>(part))->addIncoming(value, from);
    for (Instruction *instruction : replaced_)
      instruction->dropAllReferences();
    for (Instruction *instruction : replaced_)
      instruction->eraseFromParent();
    return !replaced_.empty();
  }

private:
  static unsigned widthOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }
  static bool isTooWide(const Value *value) { return widthOf(value) > MaxWidth; }
  bool isIllegal(const Value *value) const {
    return value->getType()->isIntegerTy() && !compilation_.isLegalWidth(widthOf(value));
  }

  /// Truth values have logic in DXIL, but no arithmetic.
  static bool isBooleanArithmetic(const Instruction &instruction) {
    return isa<BinaryOperator, ICmpInst>(instruction) && instruction.getOperand(0)->getType()->isIntegerTy(1) &&
           !instruction.isBitwiseLogicOp();
  }

  bool needsWork(Instruction &instruction) const {
    // Operations take constant bytes.
    auto isProblem = [&](Value *operand) {
      return isIllegal(operand) && !(isa<CallInst>(instruction) && isa<Constant>(operand));
    };
    return isIllegal(&instruction) || any_of(instruction.operand_values(), isProblem) ||
           isBooleanArithmetic(instruction);
  }

  unsigned partWidth(unsigned width) const { return width > 32 && width <= 64 ? 64 : 32; }
  Term term(Value *value) const { return {builder_, value}; }

  Terms partsOf(Value *value) {
    if (auto known = parts_.find(value); known != parts_.end())
      return known->second;
    if (!isa<Constant>(value))
      return {term(value).toBits(partWidth(widthOf(value)))};
    unsigned size = partWidth(widthOf(value));
    APInt number = isa<ConstantInt>(value) ? cast<ConstantInt>(value)->getValue() : APInt(widthOf(value), 0);
    number = number.zext(alignTo(number.getBitWidth(), size));
    Terms parts;
    for (unsigned low = 0; low < number.getBitWidth(); low += size)
      parts.push_back(term(builder_.getInt(number.extractBits(size, low))));
    return parts;
  }

  /// Zeroes the bits above `width`.
  static Terms wrap(Terms parts, unsigned width) {
    Term &top = parts.back();
    top = top & top(APInt::getLowBitsSet(top.bits(), (width - 1) % top.bits() + 1));
    return parts;
  }

  /// With the sign in the bits above its width.
  Terms signedPartsOf(Value *value) {
    Terms parts = partsOf(value);
    Term &top = parts.back();
    unsigned spare = top.bits() * parts.size() - widthOf(value);
    top = (top << spare).apply(Instruction::AShr, top.number(spare));
    return parts;
  }

  Terms partsOf(Value *value, bool isSigned) { return isSigned ? signedPartsOf(value) : partsOf(value); }

  static Term signWord(const Terms &words) { return words.back().apply(Instruction::AShr, words.back().number(31)); }

  Terms resize(Value *value, unsigned width, bool isSigned) {
    Terms parts = partsOf(value, isSigned);
    if (parts.size() == 1 && width <= 64)
      return wrap({parts[0].toBits(partWidth(width), isSigned)}, width);
    if (parts[0].bits() == 64)
      parts = {parts[0].toBits(32), (parts[0] >> 32).toBits(32)};
    parts.resize(divideCeil(width, 32), isSigned ? signWord(parts) : parts[0].number(0));
    if (partWidth(width) == 64)
      parts = {term(builder_.joinWords(parts[0], parts[1], builder_.getInt64Ty()))};
    return wrap(parts, width);
  }

  static Terms addWords(const Terms &left, const Terms &right, bool subtracts) {
    Terms sum;
    Term carry = left[0].number(subtracts);
    for (auto [x, y] : zip_equal(left, right)) {
      Term partial = x + (subtracts ? ~y : y), total = partial + carry, first = partial < x;
      carry = (first | (total < partial)).toBits(32);
      sum.push_back(total);
    }
    return sum;
  }

  static Terms multiplyWords(const Terms &left, const Terms &right) {
    Terms product(left.size(), left[0].number(0));
    for (unsigned row = 0; row < left.size(); ++row) {
      Term factor = left[row].toBits(64), carry = factor.number(0);
      for (unsigned column = 0; row + column < left.size(); ++column) {
        Term partial = factor * right[column].toBits(64), total = partial + product[row + column].toBits(64) + carry;
        product[row + column] = total.toBits(32);
        carry = total >> 32;
      }
    }
    return product;
  }

  /// A left shift is a right shift by a negative count.
  static Terms shiftWords(const Terms &words, int count, Term fill) {
    auto word = [&](int position) {
      return position < 0 ? fill.number(0) : position < int(words.size()) ? words[position] : fill;
    };
    int first = divideFloorSigned(count, 32), bits = count & 31;
    Terms shifted;
    for (int position = first; position < first + int(words.size()); ++position) {
      Term low = word(position) >> bits;
      shifted.push_back(bits ? low | word(position + 1) << (32 - bits) : low);
    }
    return shifted;
  }

  Terms binary(BinaryOperator &instruction) {
    Instruction::BinaryOps opcode = instruction.getOpcode();
    bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Terms left = partsOf(instruction.getOperand(0), isSigned || opcode == Instruction::AShr),
          right = partsOf(instruction.getOperand(1), isSigned);
    if (left.size() == 1 || instruction.isBitwiseLogicOp()) {
      for (auto [x, y] : zip_equal(left, right))
        x = x.apply(opcode, y);
      return left;
    }
    if (!instruction.isShift())
      return opcode == Instruction::Mul ? multiplyWords(left, right)
                                        : addWords(left, right, opcode == Instruction::Sub);
    int count = int(cast<ConstantInt>(instruction.getOperand(1))->getValue().urem(widthOf(&instruction)));
    return shiftWords(left, opcode == Instruction::Shl ? -count : count,
                      opcode == Instruction::AShr ? signWord(left) : left[0].number(0));
  }

  /// The highest word that differs decides.
  Term compare(ICmpInst &instruction) {
    Terms left = partsOf(instruction.getOperand(0), instruction.isSigned()),
          right = partsOf(instruction.getOperand(1), instruction.isSigned());
    auto predicateAt = [&](size_t position) {
      return position + 1 == left.size() ? instruction.getPredicate() : instruction.getUnsignedPredicate();
    };
    Term result = left[0].compare(predicateAt(0), right[0]);
    for (size_t position = 1; position < left.size(); ++position) {
      Term here = left[position].compare(predicateAt(position), right[position]);
      result = (left[position] == right[position]).choose(result, here);
    }
    return result;
  }

  /// Only a half has the size of an illegal integer. At minimum precision its bits come from a conversion.
  Terms convert(CastInst &cast) {
    Value *source = cast.getOperand(0);
    Type *type = cast.getType();
    bool isSigned = isa<SExtInst, SIToFPInst, FPToSIInst>(cast);
    if (isa<TruncInst, ZExtInst, SExtInst>(cast))
      return resize(source, widthOf(&cast), isSigned);
    if (isa<UIToFPInst, SIToFPInst>(cast))
      return {partsOf(source, isSigned)[0].to(type, isSigned)};
    if (isa<FPToUIInst, FPToSIInst>(cast))
      return wrap({term(source).toBits(partWidth(widthOf(&cast)), isSigned)}, widthOf(&cast));
    if (type->isHalfTy())
      return {term(builder_.op(dxil::Opcode::LegacyF16ToF32, nullptr, {partsOf(source)[0]})).to(type)};
    if (source->getType()->isHalfTy())
      return {term(builder_.op(dxil::Opcode::LegacyF32ToF16, nullptr, {term(source).to(builder_.getFloatTy())}))};
    return source->getType() == type ? partsOf(source) : Terms();
  }

  /// A wide value is first turned into the number of its case.
  void rewriteSwitch(SwitchInst &choice) {
    Terms parts = partsOf(choice.getCondition());
    Term selector = parts.size() == 1 ? parts[0] : parts[0].number(-1);
    for (auto &each : choice.cases()) {
      Terms wanted = partsOf(each.getCaseValue());
      if (parts.size() > 1) {
        Term differs = parts[0].number(0);
        for (auto [x, y] : zip_equal(parts, wanted))
          differs = differs | (x ^ y);
        wanted[0] = differs.number(each.getCaseIndex());
        selector = (differs == 0).choose(wanted[0], selector);
      }
      each.setValue(cast<ConstantInt>(static_cast<Value *>(wanted[0])));
    }
    choice.setCondition(selector);
  }

  Terms split(Instruction &instruction) {
    Terms parts;
    if (isa<PHINode>(instruction)) {
      for (Term zero : partsOf(Constant::getNullValue(instruction.getType())))
        parts.push_back(term(builder_.CreatePHI(zero.type(), instruction.getNumOperands())));
    } else if (isa<SelectInst>(instruction)) {
      for (auto [x, y] : zip_equal(partsOf(instruction.getOperand(1)), partsOf(instruction.getOperand(2))))
        parts.push_back(term(instruction.getOperand(0)).choose(x, y));
    } else if (auto *arithmetic = dyn_cast<BinaryOperator>(&instruction)) {
      parts = wrap(binary(*arithmetic), widthOf(&instruction));
    } else if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
      parts = {compare(*comparison)};
    } else if (auto *cast = dyn_cast<CastInst>(&instruction)) {
      parts = convert(*cast);
    }
    return parts;
  }

  void visit(Instruction &instruction) {
    compilation_.before(instruction);
    if (auto *choice = dyn_cast<SwitchInst>(&instruction))
      return rewriteSwitch(*choice);
    Terms parts = split(instruction);
    if (parts.empty())
      return compilation_.refuse(instruction, "DXIL has no integer of this width here");
    if (isIllegal(&instruction))
      parts_.try_emplace(&instruction, parts);
    else
      instruction.replaceAllUsesWith(parts[0].to(instruction.getType()));
    replaced_.push_back(&instruction);
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  Function &function_;
  DenseMap<Value *, Terms> parts_;
  SmallVector<Instruction *> replaced_;
};

} // namespace

bool legalizeIntegers(Compilation &compilation, Function &function) {
  return IntegerLegalizer(compilation, function).run();
}

} // namespace dxkiln::passes
