// Calls: that an operation is called as the table describes it, and the operands of those that touch no resource.
#include "dxil/names.h"
#include "dxil/text/printer.h"
#include "validate/validator.h"

namespace dxkiln::validate {
namespace {

constexpr uint64_t ForceTwoStateMicromaps = 0x400, AllowMicromaps = 1;

bool isOverload(const Module &module, const Operation &row, TypeId overload) {
  const Type &type = module[overload];
  if (!row.isOverloaded())
    return true;
  if (row.overloads() == "u")
    return type.kind == TypeKind::Pointer && module[type.element].kind == TypeKind::Struct;
  if (row.overloads() == "o")
    return !type.name.empty();
  return llvm::any_of(row.overloads(), [&](char letter) {
    return scalarTypeOf(OperandType(letter)) == module.scalarType(overload) &&
           row.allowsOverload(OperandType(letter), type.kind == TypeKind::Vector);
  });
}

bool isInfinite(const Module &module, Value value) {
  const auto *constant = module.find<Constant>(value);
  if (!constant || constant->kind != ConstantKind::Float)
    return false;
  return constant->type == types::F16 ? (constant->bits & 0x7fff) == 0x7c00
                                      : (constant->bits & 0x7fffffff) == 0x7f800000;
}

/// `ALL_MEMORY` stands for whatever memory the stage has.
uint64_t namedMemory(const Module &module, const Instruction &call) {
  uint64_t memory = call.opcode == Opcode::BarrierByMemoryType ? module.integerValue(call.argument(0)).value_or(0) : 0;
  return memory == barrier_memory::All ? 0 : memory;
}

} // namespace

void Validator::requireModel(unsigned minorModel, const llvm::Twine &what) {
  if (!atLeast(minorModel))
    report(Rule::OperationNeedsModel, what + " needs 6." + llvm::Twine(minorModel));
}

std::optional<uint64_t> Validator::requireConstant(const Instruction &call, unsigned position, const char *what) {
  std::optional<uint64_t> value = module_.integerValue(call.argument(position));
  if (!value)
    report(Rule::OperandNotConstant, what + (" of " + operation(call.opcode).name()));
  return value;
}

void Validator::requireSet(llvm::ArrayRef<Value> values) {
  if (llvm::any_of(values, [&](Value value) { return module_.isUndef(value); }))
    report(Rule::UninitializedValue);
}

void Validator::checkCall(const Instruction &call) {
  const Function &callee = module_[call.callee];
  usedFunctions_.set(call.callee.index);
  if (!callee.isDeclaration()) {
    if (seenCallees_.insert(call.callee.index).second)
      currentFacts().calls.push_back(instruction_);
  } else if (!callee.isOperation) {
    if (!interface_.isLibrary() && !(atLeast(6) && callee.name.starts_with("llvm.lifetime.")))
      report(Rule::UndefinedFunction, "'" + callee.name + "'");
  } else if (call.opcode == Opcode::None) {
    report(Rule::UnknownOpcode);
  } else if (checkOperationFunction(call)) {
    checkOperation(call);
  }
}

bool Validator::checkOperationFunction(const Instruction &call) {
  uint64_t key = uint64_t(call.opcode) << 32 | call.callee.index;
  if (checkedCallees_.contains(key))
    return true;
  const Operation &row = operation(call.opcode);
  TypeId overload = module_.overloadOf(call);
  if (!isOverload(module_, row, overload)) {
    report(Rule::WrongOverload, row.name() + " with " + typeText(module_, overload));
    return false;
  }
  if (!module_.isFunctionOf(call.callee, call.opcode, overload)) {
    report(Rule::WrongFunction, "'" + module_[call.callee].name + "' for " + row.name());
    return false;
  }
  if (!atLeast(row.minorModel)) {
    requireModel(row.minorModel, row.name());
    return false;
  }
  checkedCallees_.insert(key);
  return true;
}

void Validator::checkOperation(const Instruction &call) {
  const Operation &row = operation(call.opcode);
  if (row.stages != 0xffff || row.has(trait::Barrier)) {
    currentFacts().restricted.push_back(instruction_);
    if (interface_.isLibrary() && currentFacts().entries.empty() && !row.allowedIn(Stage::Library))
      report(Rule::OperationPlace, row.name() + " must be in an entry point");
  }
  checkHandles(call);

  switch (call.opcode) {
  case Opcode::Asin:
  case Opcode::Acos:
  case Opcode::Log:
  case Opcode::DerivCoarseX:
  case Opcode::DerivCoarseY:
  case Opcode::DerivFineX:
  case Opcode::DerivFineY:
    if (isInfinite(module_, call.argument(0)))
      report(Rule::InfiniteOperand, row.name());
    return;
  case Opcode::IsNaN:
  case Opcode::IsInf:
  case Opcode::IsFinite:
  case Opcode::IsNormal:
    if (module_.scalarType(module_.typeOf(call.argument(0))) == types::F16)
      requireModel(9, row.name() + " of a half");
    return;
  case Opcode::CreateHandle:
  case Opcode::CreateHandleFromBinding:
  case Opcode::CreateHandleForLib:
  case Opcode::AnnotateHandle: return checkHandleCreation(call);
  case Opcode::CheckAccessFullyMapped: return checkStatus(call.argument(0));
  default: break;
  }
  if (row.has(trait::Barrier))
    checkBarrier(call);
  else if (call.opcode >= Opcode::AllocateRayQuery2 || call.opcode == Opcode::AllocateRayQuery)
    checkRayOperation(call);
  else
    checkStageOperation(call);
}

void Validator::checkRayOperation(const Instruction &call) {
  const Operation &row = operation(call.opcode);
  if (row.operands[0] == OperandType::HitObject)
    requireSet(call.argument(0));
  auto requireComponent = [&](unsigned position, const char *what, unsigned most) {
    requireRange(Rule::OperandRange, what, requireConstant(call, position, what).value_or(0), 0, most);
  };
  switch (call.opcode) {
  case Opcode::AllocateRayQuery:
  case Opcode::AllocateRayQuery2:
    if (!llvm::all_of(call.arguments(), [](Value flags) { return flags.isConstant(); }))
      report(Rule::OperandNotConstant, "the flags of a RayQuery");
    else if (call.opcode == Opcode::AllocateRayQuery2 &&
             (module_.integerValue(call.argument(0)).value_or(0) & ForceTwoStateMicromaps) &&
             !(module_.integerValue(call.argument(1)).value_or(0) & AllowMicromaps))
      report(Rule::RayQueryFlags);
    return;
  case Opcode::MaybeReorderThread:
    return requireSet(call.arguments().take_back(module_.integerValue(call.argument(2)).value_or(0) ? 2 : 1));
  case Opcode::HitObject_MakeMiss: return requireSet(call.arguments().take_front(2));
  case Opcode::HitObject_LoadLocalRootTableConstant:
    if (module_.integerValue(call.argument(1)).value_or(0) % 4 != 0)
      report(Rule::OperandRange, "the offset in the local root table must be a multiple of 4");
    [[fallthrough]];
  case Opcode::HitObject_SetShaderTableIndex:
  case Opcode::HitObject_FromRayQuery:
  case Opcode::HitObject_FromRayQueryWithAttrs:
  case Opcode::HitObject_Invoke:
  case Opcode::HitObject_TraceRay: return requireSet(call.arguments());
  case Opcode::HitObject_ObjectToWorld3x4:
  case Opcode::HitObject_WorldToObject3x4:
    requireComponent(2, "the column", 3);
    return requireComponent(1, "the row", 2);
  case Opcode::HitObject_WorldRayOrigin:
  case Opcode::HitObject_WorldRayDirection:
  case Opcode::HitObject_ObjectRayOrigin:
  case Opcode::HitObject_ObjectRayDirection: return requireComponent(1, "the component", 2);
  default: return;
  }
}

void Validator::checkBarrier(const Instruction &call) {
  if (call.opcode == Opcode::Barrier) {
    using namespace barrier_mode;
    uint64_t mode = requireConstant(call, 0, "the mode").value_or(UAVFenceGlobal);
    if ((mode & UAVFenceGlobal) && (mode & UAVFenceGroup))
      report(Rule::BarrierMode, "a fence for the device includes one for the group");
    if (!(mode & (UAVFenceGlobal | UAVFenceGroup | GroupSharedFence)))
      report(Rule::BarrierMode, "it orders no memory");
    return;
  }
  if (call.opcode == Opcode::BarrierByMemoryType && requireConstant(call, 0, "the memory flags") > barrier_memory::All)
    report(Rule::BarrierMode, "a memory flag is unknown");
  uint64_t known = barrier_semantic::All & ~(atLeast(9) ? 0 : barrier_semantic::ReorderScope);
  if (requireConstant(call, 1, "the semantic flags") > known)
    report(Rule::BarrierMode, "a semantic flag is unknown in this shader model");
}

void Validator::checkBarrierInStage(const Instruction &call, const EntryPoint &entry) {
  uint64_t flags = module_.integerValue(call.arguments().back()).value_or(0), memory = namedMemory(module_, call);
  bool isLegacy = call.opcode == Opcode::Barrier;
  bool needsGroup = isLegacy ? flags != barrier_mode::UAVFenceGlobal
                             : (memory & barrier_memory::GroupShared) ||
                                   (flags & (barrier_semantic::GroupSync | barrier_semantic::GroupScope));
  if (needsGroup && !hasThreadGroup(entry))
    report(Rule::NeedsThreadGroup,
           "a barrier for the group, in " + dxil::nameOf(entry.stage) + " shader '" + entry.name + "'");
  if ((memory & (barrier_memory::NodeInput | barrier_memory::NodeOutput)) && entry.stage != Stage::Node)
    report(Rule::OperationStage, "a barrier on node memory needs a node shader");
  if (!isLegacy && (flags & barrier_semantic::ReorderScope) && entry.stage != Stage::RayGeneration)
    report(Rule::OperationStage, "REORDER_SCOPE needs a ray generation shader");
}

} // namespace dxkiln::validate
