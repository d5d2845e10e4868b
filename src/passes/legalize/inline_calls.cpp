// Inlines from the leaves up, and simplifies each function before it is copied.
#include "passes/common/control_flow.h"
#include "passes/legalize/legalize.h"
#include "passes/optimize/optimize.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

constexpr unsigned MaxCallDepth = 1024;
/// Inlining can turn an indirect call into a direct one. If that does not end, the calls are recursive.
constexpr unsigned MaxRounds = 32;

class Inliner {
public:
  explicit Inliner(Compilation &compilation) : compilation_(compilation), builder_(compilation.builder) {}

  void run() {
    SmallVector<Function *> others;
    for (Function *function : compilation_.definitions()) {
      if (compilation_.isRoot(*function))
        flatten(*function, 0);
      else
        others.push_back(function);
    }
    if (compilation_.failed())
      return;
    for (Function *function : others)
      function->deleteBody();
    for (Function *function : compilation_.definitions())
      checkCalls(*function);
  }

  void runOnCallers() {
    for (Function *function : compilation_.definitions())
      if (!callsOfDefinitions(*function).empty())
        flatten(*function, 0);
    for (Function *function : inlined_)
      if (!compilation_.isRoot(*function) && !compilation_.failed())
        function->deleteBody();
  }

private:
  static SmallVector<CallInst *> callsOfDefinitions(Function &function) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
        calls.push_back(call);
    return calls;
  }

  void flatten(Function &function, unsigned depth) {
    if (!sizes_.try_emplace(&function).second)
      return;
    for (unsigned round = 0; !compilation_.failed(); ++round) {
      tidy(compilation_, function);
      SmallVector<CallInst *> calls = callsOfDefinitions(function);
      if (calls.empty())
        break;
      for (CallInst *call : calls) {
        Function &callee = *call->getCalledFunction();
        if (depth == MaxCallDepth)
          return compilation_.refuse(*call, "calls nest more than " + Twine(MaxCallDepth) + " deep");
        flatten(callee, depth + 1);
        copied_ += sizes_[&callee];
        if (!sizes_[&callee] || round == MaxRounds)
          compilation_.refuse(*call, "the call of '" + callee.getName() + "' is recursive, which DXIL does not allow");
        else if (copied_ > MaxInstructions)
          compilation_.refuse(*call, "inlining would make more than " + Twine(MaxInstructions) + " instructions");
        if (compilation_.failed())
          return;
        inlineCall(*call, callee);
        inlined_.insert(&callee);
      }
      removeUnreachableBlocks(function);
    }
    sizes_[&function] = function.getInstructionCount();
  }

  Value *passedValue(CallInst &call, Argument &parameter) {
    Value *value = call.getArgOperand(parameter.getArgNo());
    Type *copied = call.getParamByValType(parameter.getArgNo());
    if (!copied)
      return value;
    AllocaInst *copy = compilation_.addVariable(*call.getFunction(), copied);
    copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
    builder_.CreateMemCpy(copy, copy->getAlign(), value, call.getParamAlign(parameter.getArgNo()),
                          compilation_.layout().getTypeAllocSize(copied));
    return builder_.CreateAddrSpaceCast(copy, value->getType());
  }

  static void noteCall(const DILocation &call, ArrayRef<BasicBlock *> blocks, ValueMap &copies) {
    LLVMContext &context = call.getContext();
    auto *site =
        DILocation::getDistinct(context, call.getLine(), call.getColumn(), call.getScope(), call.getInlinedAt());
    DenseMap<const MDNode *, MDNode *> known;
    for (BasicBlock *block : blocks)
      for (Instruction &copy : *cast<BasicBlock>(copies[block]))
        if (const DebugLoc place = copy.getDebugLoc())
          copy.setDebugLoc(DILocation::get(context, place.getLine(), place.getCol(), place.getScope(),
                                           DebugLoc::appendInlinedAt(place, site, context, known)));
  }

  void inlineCall(CallInst &call, Function &callee) {
    BasicBlock &entry = call.getFunction()->getEntryBlock();
    compilation_.before(call);
    ValueMap copies;
    for (Argument &parameter : callee.args())
      copies[&parameter] = passedValue(call, parameter);
    BasicBlock *after = splitAtInsertionPoint(builder_);
    SmallVector<BasicBlock *> blocks(make_pointer_range(callee));
    cloneBlocks(blocks, *after, copies);
    if (compilation_.options.debugInfo && call.getDebugLoc())
      noteCall(*call.getDebugLoc().get(), blocks, copies);
    auto *start = cast<BasicBlock>(copies[blocks.front()]);
    builder_.CreateBr(start);
    for (Instruction &instruction : make_early_inc_range(*start))
      if (auto *local = dyn_cast<AllocaInst>(&instruction); local && isa<Constant>(local->getArraySize()))
        local->moveBefore(entry.begin());
    PHINode *result = call.use_empty() ? nullptr : PHINode::Create(call.getType(), 1, "", after->begin());
    for (BasicBlock *block : blocks) {
      auto *exit = dyn_cast<ReturnInst>(cast<BasicBlock>(copies[block])->getTerminator());
      if (!exit)
        continue;
      if (result)
        result->addIncoming(exit->getReturnValue(), exit->getParent());
      BranchInst::Create(after, exit->getParent());
      exit->eraseFromParent();
    }
    replace(call, result);
  }

  void checkCalls(Function &function) {
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (!call)
        continue;
      Function *callee = call->getCalledFunction();
      if (call->isInlineAsm())
        compilation_.refuse(*call, "inline assembly is not supported");
      else if (!callee && isa<Function>(call->getCalledOperand()))
        compilation_.refuse(*call, "the call does not match the type of '" + call->getCalledOperand()->getName() + "'");
      else if (!callee)
        compilation_.refuse(*call, "the call is indirect, which DXIL does not allow");
      else if (!compilation_.isLibrary() && isUserFunction(*callee))
        compilation_.refuse(*call, "the function '" + callee->getName() + "' is not defined");
    }
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  /// Zero while a function is being worked on.
  DenseMap<Function *, size_t> sizes_;
  SmallPtrSet<Function *, 8> inlined_;
  size_t copied_ = 0;
};

} // namespace

bool isUserFunction(const Function &function) {
  return !function.isIntrinsic() && !function.getName().starts_with(ir::OperationPrefix) &&
         !function.getName().starts_with(ir::MarkerPrefix);
}

void inlineCalls(Compilation &compilation) { Inliner(compilation).run(); }

void inlineHelpers(Compilation &compilation) { Inliner(compilation).runOnCallers(); }

} // namespace dxkiln::passes
