// LLVM's rules for the operands of instructions.
#include "dxil/typing.h"

namespace dxkiln::dxil {
namespace {

class TypeChecker {
public:
  TypeChecker(const Module &module, const Instruction &instruction)
      : module_(module), instruction_(instruction), operands_(instruction.operands), result_(instruction.type) {}

  bool check(TypeId returned) const {
    using enum InstructionKind;
    if (isBinary(instruction_.kind))
      return operandsAre({result_, result_}) &&
             scalar(result_).kind == (instruction_.kind >= FAdd ? TypeKind::Float : TypeKind::Integer);
    if (isCast(instruction_.kind))
      return operands_.size() == 1 && checkCast();
    switch (instruction_.kind) {
    case ICmp:
    case FCmp: return operandsAre({type(0), type(0)}) && checkComparison();
    case Select:
      return operandsAre({type(0), result_, result_}) && isData(result_) &&
             (type(0) == types::I1 || isMaskFor(type(0), result_));
    case Phi: return isData(result_) && pairsAre(0, result_);
    case Call: return checkCall();
    case ExtractValue: return operands_.size() > 1 && module_.nestedType(type(0), operands_.drop_front()) == result_;
    case InsertValue:
      return operands_.size() > 2 && type(0) == result_ &&
             module_.nestedType(result_, operands_.drop_front(2)) == type(1);
    case ExtractElement: return operands_.size() == 2 && isVectorOf(type(0), result_) && isInteger(type(1));
    case InsertElement:
      return operandsAre({result_, type(1), type(2)}) && isVectorOf(result_, type(1)) && isInteger(type(2));
    case ShuffleVector: return operandsAre({type(0), type(0), type(2)}) && checkShuffle();
    case Alloca: return operands_.size() == 1 && isInteger(type(0)) && pointsToData(result_, module_[result_].element);
    case GetElementPtr:
      return !operands_.empty() && pointsToData(result_, module_.indexedType(operands_)) &&
             module_[result_].addressSpace == module_[type(0)].addressSpace;
    case Load: return operands_.size() == 1 && pointsToData(type(0), result_);
    case Store: return operands_.size() == 2 && pointsToData(type(0), type(1)) && result_ == types::Void;
    case AtomicRMW: return operandsAre({type(0), result_}) && pointsToData(type(0), result_) && isInteger(result_);
    case CmpXchg:
      return operandsAre({type(0), type(1), type(1)}) && pointsToData(type(0), type(1)) && isInteger(type(1)) &&
             module_[result_].members.equals({type(1), types::I1});
    default: return result_ == types::Void && checkControl(returned);
    }
  }

private:
  TypeId type(size_t position) const {
    return position < operands_.size() ? module_.typeOf(operands_[position]) : types::Void;
  }
  const Type &scalar(TypeId id) const { return module_[module_.scalarType(id)]; }
  uint32_t lanes(TypeId id) const { return module_[id].kind == TypeKind::Vector ? module_[id].count : 0; }
  bool isData(TypeId id) const { return isDataType(module_[id]); }
  bool isInteger(TypeId id) const { return module_[id].kind == TypeKind::Integer; }
  bool isVectorOf(TypeId vector, TypeId element) const { return lanes(vector) && module_[vector].element == element; }
  bool isMaskFor(TypeId mask, TypeId data) const {
    return module_.scalarType(mask) == types::I1 && lanes(mask) == lanes(data);
  }
  bool pointsToData(TypeId pointer, TypeId pointee) const {
    return module_[pointer].kind == TypeKind::Pointer && module_[pointer].element == pointee && isData(pointee);
  }

  bool operandsAre(llvm::ArrayRef<TypeId> wanted) const {
    if (wanted.size() != operands_.size())
      return false;
    for (size_t position = 0; position < wanted.size(); ++position)
      if (module_.typeOf(operands_[position]) != wanted[position])
        return false;
    return true;
  }

  /// Whether the operands from `first` on are pairs of a value and a block.
  bool pairsAre(size_t first, TypeId valueType) const {
    for (size_t position = first; position < operands_.size(); position += 2)
      if (type(position) != valueType || type(position + 1) != types::Label)
        return false;
    return true;
  }

  bool checkCast() const {
    using enum TypeKind;
    const Type &from = scalar(type(0)), &to = scalar(result_);
    auto converts = [&](TypeKind source, TypeKind target) {
      return from.kind == source && to.kind == target && lanes(type(0)) == lanes(result_);
    };
    auto width = [&](TypeId id) { return uint64_t(scalar(id).bits) * std::max(lanes(id), 1U); };
    switch (instruction_.kind) {
    case InstructionKind::Trunc: return converts(Integer, Integer) && from.bits > to.bits;
    case InstructionKind::ZExt:
    case InstructionKind::SExt: return converts(Integer, Integer) && from.bits < to.bits;
    case InstructionKind::FPToUI:
    case InstructionKind::FPToSI: return converts(Float, Integer);
    case InstructionKind::UIToFP:
    case InstructionKind::SIToFP: return converts(Integer, Float);
    case InstructionKind::FPTrunc: return converts(Float, Float) && from.bits > to.bits;
    case InstructionKind::FPExt: return converts(Float, Float) && from.bits < to.bits;
    case InstructionKind::PtrToInt: return converts(Pointer, Integer);
    case InstructionKind::IntToPtr: return converts(Integer, Pointer);
    case InstructionKind::AddrSpaceCast: return converts(Pointer, Pointer) && from.addressSpace != to.addressSpace;
    default:
      if (converts(Pointer, Pointer))
        return from.addressSpace == to.addressSpace;
      return from.bits != 0 && width(type(0)) == width(result_);
    }
  }

  bool checkComparison() const {
    TypeKind compared = scalar(type(0)).kind;
    Predicate predicate = instruction_.predicate;
    if (!isMaskFor(result_, type(0)))
      return false;
    if (instruction_.kind == InstructionKind::FCmp)
      return compared == TypeKind::Float && predicate <= Predicate::True;
    return (compared == TypeKind::Integer || compared == TypeKind::Pointer) && predicate >= Predicate::IntEQ &&
           predicate <= Predicate::IntSLE;
  }

  bool checkCall() const {
    if (!instruction_.callee)
      return false;
    const Type &signature = module_[module_[instruction_.callee].type];
    return signature.element == result_ && operandsAre(signature.members);
  }

  bool checkShuffle() const {
    const auto *mask = module_.find<Constant>(operands_[2]);
    if (!mask || mask->kind == ConstantKind::Expression || !isVectorOf(mask->type, types::I32) ||
        !isVectorOf(type(0), module_.scalarType(result_)) || lanes(result_) != lanes(mask->type))
      return false;
    return llvm::all_of(mask->operands, [&](Value lane) {
      return module_.isUndef(lane) || module_.integerValue(lane).value_or(~0ULL) < 2ULL * lanes(type(0));
    });
  }

  bool checkControl(TypeId returned) const {
    switch (instruction_.kind) {
    case InstructionKind::Ret: return returned == types::Void ? operands_.empty() : operandsAre({returned});
    case InstructionKind::Br:
      return operandsAre({types::Label}) || operandsAre({types::I1, types::Label, types::Label});
    case InstructionKind::Switch:
      for (size_t position = 2; position < operands_.size(); position += 2)
        if (!module_.integerValue(operands_[position]))
          return false;
      return isInteger(type(0)) && pairsAre(0, type(0));
    default: return operands_.empty();
    }
  }

  const Module &module_;
  const Instruction &instruction_;
  llvm::ArrayRef<Value> operands_;
  TypeId result_;
};

} // namespace

bool isWellTyped(const Module &module, const Instruction &instruction, TypeId returned) {
  return instruction.type && TypeChecker(module, instruction).check(returned);
}

bool isDataType(const Type &type) { return type.kind >= TypeKind::Integer && type.kind <= TypeKind::Struct; }

Ordering failureOrdering(Ordering success) {
  switch (success) {
  case Ordering::Monotonic:
  case Ordering::Release: return Ordering::Monotonic;
  case Ordering::Acquire:
  case Ordering::AcquireRelease: return Ordering::Acquire;
  default: return Ordering::SeqCst;
  }
}

} // namespace dxkiln::dxil
