// The first pass over IR input. It removes what only advises an optimiser, before anything can rely on it.
#include "passes/common/control_flow.h"
#include "passes/common/memory.h"
#include "passes/legalize/handle_types.h"
#include "passes/legalize/legalize.h"
#include "passes/lower/lower.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

#include <map>

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// What a hint stands for: null where it has no value. Nothing if `call` is no hint.
std::optional<Value *> valueOfHint(IntrinsicInst &call) {
  Type *type = call.getType();
  switch (call.getIntrinsicID()) {
  case Intrinsic::annotation:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::ptr_annotation:
  case Intrinsic::ssa_copy:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address: return call.getArgOperand(0);
  case Intrinsic::objectsize: return ConstantInt::getSigned(type, numberOf(call.getArgOperand(1)) ? 0 : -1);
  case Intrinsic::is_constant: return ConstantInt::getBool(type, isa<ConstantData>(call.getArgOperand(0)));
  case Intrinsic::experimental_widenable_condition: return ConstantInt::getTrue(type);
  case Intrinsic::allow_runtime_check:
  case Intrinsic::allow_ubsan_check:
  case Intrinsic::experimental_convergence_anchor:
  case Intrinsic::experimental_convergence_entry:
  case Intrinsic::experimental_convergence_loop:
  case Intrinsic::invariant_start:
  case Intrinsic::stacksave: return Constant::getNullValue(type);
  // A GPU cannot trap.
  case Intrinsic::debugtrap:
  case Intrinsic::trap:
  case Intrinsic::ubsantrap:
  case Intrinsic::assume:
  case Intrinsic::codeview_annotation:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::invariant_end:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::sideeffect:
  case Intrinsic::stackrestore:
  case Intrinsic::var_annotation: return nullptr;
  default: return isa<DbgInfoIntrinsic>(call) ? std::optional<Value *>(nullptr) : std::nullopt;
  }
}

class Preparer {
public:
  explicit Preparer(Compilation &compilation)
      : compilation_(compilation), module_(compilation.module), builder_(compilation.builder),
        keptMetadata_({LLVMContext::MD_loop, module_.getMDKindID(ir::HintMetadata),
                       module_.getMDKindID(ir::PreciseMetadata), module_.getMDKindID("dx.nonuniform")}) {}

  void run() {
    for (GlobalAlias &alias : make_early_inc_range(module_.aliases())) {
      alias.replaceAllUsesWith(alias.getAliasee());
      alias.eraseFromParent();
    }
    for (Function *function : compilation_.definitions()) {
      removeUnreachableBlocks(*function);
      for (Instruction *instruction : instructionsInOrder(*function))
        prepare(*instruction);
    }
    callConstructors();
    lowerBufferMembers();
    restoreBreakConditions();
    for (GlobalVariable &global : make_early_inc_range(module_.globals()))
      prepare(global);
  }

private:
  void prepare(GlobalVariable &global) {
    if (global.hasAppendingLinkage() && global.use_empty())
      return global.eraseFromParent();
    if (!global.hasInitializer())
      return;
    global.setLinkage(GlobalValue::InternalLinkage);
    global.setExternallyInitialized(false);
    if (global.getAddressSpace() != dxil::GroupSharedAddressSpace)
      return;
    // Front ends write zero for a variable without an initialiser.
    if (!isa<UndefValue>(global.getInitializer()) && !global.getInitializer()->isNullValue())
      compilation_.refuseVariable(global, "is group-shared, and so cannot have an initialiser");
    global.setInitializer(UndefValue::get(global.getValueType()));
  }

  void prepare(Instruction &instruction) {
    instruction.dropDbgRecords();
    // Clang's name for the same numbers.
    if (MDNode *hint = instruction.isTerminator() ? instruction.getMetadata("hlsl.controlflow.hint") : nullptr)
      instruction.setMetadata(ir::HintMetadata, hint);
    instruction.dropUnknownNonDebugMetadata(keptMetadata_);
    instruction.dropPoisonGeneratingFlags();
    auto isUnsupported = [](const Value *value) {
      return value->getType()->isScalableTy() || ir::isHandle(value->getType());
    };
    if (isUnsupported(&instruction) || any_of(instruction.operand_values(), isUnsupported))
      return compilation_.refuse(instruction, "scalable vectors and address space 7 are not supported");
    if (instruction.isEHPad() || isa<InvokeInst, ResumeInst, CallBrInst, IndirectBrInst, VAArgInst>(instruction))
      return compilation_.refuse(instruction, Twine("a GPU has no '") + instruction.getOpcodeName() + "'");
    // No pass makes poison, and each treats `undef` as zero.
    if (isa<FreezeInst>(instruction)) {
      Value *frozen = instruction.getOperand(0);
      bool isUndefined = isa<UndefValue>(frozen) && !frozen->getType()->isTargetExtTy();
      return replace(instruction, isUndefined ? Constant::getNullValue(frozen->getType()) : frozen);
    }
    if (instruction.getOpcode() == Instruction::FNeg)
      return replace(instruction, compilation_.before(instruction).negate(instruction.getOperand(0)));
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      return prepare(*local);
    if (auto *element = dyn_cast<GetElementPtrInst>(&instruction))
      return shortenChain(*element);
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return prepare(*call);
    // No pass moves an access out of a loop or past a barrier, and DXIL has no stronger kind.
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      load->setVolatile(false);
      load->setAtomic(AtomicOrdering::NotAtomic);
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      store->setVolatile(false);
      store->setAtomic(AtomicOrdering::NotAtomic);
    }
  }

  /// Many passes walk from a pointer to its base, which an unrolled loop may have left any number of constant steps
  /// away.
  void shortenChain(GetElementPtrInst &element) {
    constexpr unsigned MaxSteps = 8;
    APInt offset(compilation_.layout().getIndexTypeSizeInBits(element.getType()), 0);
    Value *base = &element;
    for (unsigned steps = 0; steps < MaxSteps; ++steps) {
      auto *step = dyn_cast<GetElementPtrInst>(base);
      if (!step || step->getType()->isVectorTy() || !step->accumulateConstantOffset(compilation_.layout(), offset))
        return;
      base = step->getPointerOperand();
    }
    replace(element, compilation_.before(element).CreatePtrAdd(base, builder_.getInt(offset)));
  }

  void prepare(AllocaInst &local) {
    auto *count = dyn_cast<ConstantInt>(local.getArraySize());
    if (!count)
      return;
    if (!count->isOne())
      local.setAllocatedType(ArrayType::get(local.getAllocatedType(), count->getLimitedValue(UINT32_MAX)));
    local.setOperand(0, builder_.getInt32(1));
    BasicBlock &entry = local.getFunction()->getEntryBlock();
    if (local.getParent() != &entry || (local.getPrevNode() && !isa<AllocaInst>(local.getPrevNode())))
      local.moveBefore(entry.begin());
  }

  void prepare(CallInst &call) {
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&call)) {
      if (std::optional<Value *> value = valueOfHint(*intrinsic))
        return replace(call, *value);
    }
    call.setTailCall(false);
    // The front end's flags say for an intrinsic what metadata says for an operation.
    if (isa<IntrinsicInst>(call) && isa<FPMathOperator>(call) && !call.hasAllowReassoc() && !call.hasApproxFunc() &&
        call.getIntrinsicID() != Intrinsic::fmuladd)
      call.setMetadata(ir::PreciseMetadata, MDNode::get(call.getContext(), {}));
    if (call.hasOperandBundles()) {
      CallInst *plain = CallInst::Create(&call, {}, call.getIterator());
      plain->copyMetadata(call);
      replace(call, plain);
    }
  }

  /// Runs the constructors once in each thread, in whichever function is called first.
  void callConstructors() {
    GlobalVariable *list = module_.getNamedGlobal("llvm.global_ctors");
    auto *entries = list && list->hasInitializer() ? dyn_cast<ConstantArray>(list->getInitializer()) : nullptr;
    if (!entries)
      return;
    std::multimap<uint64_t, Function *> byPriority;
    for (Value *entry : entries->operand_values())
      if (auto *record = dyn_cast<ConstantStruct>(entry); record && isa<ConstantInt>(record->getOperand(0)))
        if (auto *function = dyn_cast<Function>(record->getOperand(1)); function && function->arg_empty())
          byPriority.emplace(numberOf(record->getOperand(0)), function);
    auto *isDone = new GlobalVariable(module_, builder_.getInt32Ty(), false, GlobalValue::InternalLinkage,
                                      builder_.getInt32(0), "constructed");
    for (Function *function : compilation_.definitions()) {
      // Clang's entry points call the constructors themselves.
      auto isCalledHere = [&](const auto &entry) {
        return entry.second == function || any_of(entry.second->users(), [&](User *user) {
                 return isa<CallInst>(user) && cast<CallInst>(user)->getFunction() == function;
               });
      };
      if (!compilation_.isRoot(*function) || any_of(byPriority, isCalledHere))
        continue;
      compilation_.before(*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      emitCases(builder_, builder_.CreateLoad(builder_.getInt32Ty(), isDone), {0, 1}, [&](unsigned done) {
        for (Function *constructor : make_second_range(byPriority))
          if (!done)
            builder_.CreateCall(constructor);
        builder_.CreateStore(builder_.getInt32(1), isDone);
        return Values();
      });
    }
  }

  /// Clang declares each member of a constant buffer as a global, and lists them after the handle's in `hlsl.cbs`.
  void lowerBufferMembers() {
    NamedMDNode *buffers = module_.getNamedMetadata("hlsl.cbs");
    for (unsigned number = 0; buffers && number < buffers->getNumOperands(); ++number) {
      ArrayRef<MDOperand> globals = buffers->getOperand(number)->operands();
      auto *handle = globals.empty() ? nullptr : mdconst::dyn_extract_or_null<GlobalVariable>(globals[0]);
      std::optional<HandleType> type =
          handle ? describeHandle(handle->getValueType(), compilation_.layout()) : std::nullopt;
      if (!type || !type->contents)
        continue;
      for (auto [global, offset] : zip(globals.drop_front(), memberOffsets(type->contents, compilation_.layout())))
        if (auto *member = mdconst::dyn_extract_or_null<GlobalVariable>(global))
          lowerBufferMember(*member, *handle, offset);
    }
  }

  void lowerBufferMember(GlobalVariable &member, GlobalVariable &handle, unsigned offset) {
    convertUsersOfConstantsToInstructions(&member);
    for (Use &use : make_early_inc_range(member.uses())) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      if (!user)
        continue;
      auto *phi = dyn_cast<PHINode>(user);
      compilation_.before(phi ? *phi->getIncomingBlock(use)->getTerminator() : *user);
      use = builder_.marker(ir::Marker::ResourcePointer, member.getType(),
                            {builder_.CreateLoad(handle.getValueType(), &handle), builder_.getInt32(offset)});
    }
  }

  /// DXC's break condition is a load of a constant zero, which would fold.
  void restoreBreakConditions() {
    GlobalVariable *zero = module_.getNamedGlobal(BreakConditionName);
    if (!zero)
      return;
    for (LoadInst *load : accessesOf(*zero).loads) {
      if (!load->getType()->isIntegerTy())
        continue;
      compilation_.before(*load);
      replace(*load, builder_.resize(builder_.invert(builder_.opaqueTrue()), load->getType()));
    }
    zero->setName("");
  }

  Compilation &compilation_;
  Module &module_;
  ir::Builder &builder_;
  std::array<unsigned, 4> keptMetadata_;
};

} // namespace

void prepareInput(Compilation &compilation) { Preparer(compilation).run(); }

} // namespace dxkiln::passes
