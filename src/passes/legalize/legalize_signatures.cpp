// Rewrites the signatures of a library's exported and imported functions. As in HLSL, an aggregate goes by pointer and
// a vector by value. Integers widen to 32 or 64 bits.
#include "passes/legalize/handle_types.h"
#include "passes/legalize/legalize.h"

#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

bool goesByPointer(Type *type) { return type->isAggregateType() && !isDxilHandle(type); }

class SignatureRewriter {
public:
  SignatureRewriter(Compilation &compilation, Function &old)
      : compilation_(compilation), builder_(compilation.builder), old_(old),
        returnsByPointer_(goesByPointer(old.getReturnType())) {}

  void run() {
    SmallVector<Type *> parameters(returnsByPointer_, builder_.getPtrTy());
    for (Type *type : old_.getFunctionType()->params())
      parameters.push_back(legalType(type));
    auto *type = FunctionType::get(returnsByPointer_ ? builder_.getVoidTy() : legalType(old_.getReturnType()),
                                   parameters, old_.isVarArg());
    if (type == old_.getFunctionType())
      return;
    new_ = Function::Create(type, old_.getLinkage(), "", compilation_.module);
    new_->takeName(&old_);
    describeParameters();
    if (!old_.isDeclaration())
      moveBody();
    for (User *user : make_early_inc_range(old_.users()))
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == &old_)
        rewriteCall(*call);
    old_.replaceAllUsesWith(new_);
    old_.eraseFromParent();
  }

private:
  Type *legalType(Type *type) {
    if (goesByPointer(type))
      return builder_.getPtrTy();
    unsigned bits = type->getScalarSizeInBits();
    if (!type->isIntOrIntVectorTy() || compilation_.isLegalWidth(bits) || bits > 64)
      return type;
    return type->getWithNewBitWidth(bits < 32 ? 32 : 64);
  }

  Argument *parameterFor(Argument &old) { return new_->getArg(old.getArgNo() + returnsByPointer_); }

  void describeParameters() {
    LLVMContext &context = old_.getContext();
    new_->addFnAttrs(
        AttrBuilder(context, old_.getAttributes().getFnAttrs().removeAttribute(context, Attribute::Memory)));
    if (returnsByPointer_)
      new_->getArg(0)->addAttr(Attribute::getWithStructRetType(context, old_.getReturnType()));
    for (Argument &old : old_.args())
      if (Type *pointee = old.getType()->isPointerTy()   ? old.getPointeeInMemoryValueType()
                          : goesByPointer(old.getType()) ? old.getType()
                                                         : nullptr)
        parameterFor(old)->addAttr(Attribute::getWithByRefType(context, pointee));
  }

  Value *pass(Value *value, Type *type, bool isSigned) {
    return value->getType() == type ? value : builder_.resize(value, type, isSigned);
  }

  void moveBody() {
    new_->splice(new_->end(), &old_);
    new_->setSubprogram(old_.getSubprogram());
    compilation_.before(*new_->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (Argument &old : old_.args())
      old.replaceAllUsesWith(goesByPointer(old.getType()) ? builder_.CreateLoad(old.getType(), parameterFor(old))
                                                          : pass(parameterFor(old), old.getType(), false));
    for (BasicBlock &block : *new_) {
      auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
      if (!exit || !exit->getReturnValue())
        continue;
      compilation_.before(*exit);
      if (returnsByPointer_)
        builder_.CreateStore(exit->getReturnValue(), new_->getArg(0));
      builder_.CreateRet(returnsByPointer_ ? nullptr
                                           : pass(exit->getReturnValue(), new_->getReturnType(),
                                                  old_.hasRetAttribute(Attribute::SExt)));
      exit->eraseFromParent();
    }
  }

  void rewriteCall(CallInst &call) {
    Function &caller = *call.getFunction();
    compilation_.before(call);
    SmallVector<Value *> arguments;
    if (returnsByPointer_)
      arguments.push_back(compilation_.addVariable(caller, call.getType()));
    for (Argument &old : old_.args()) {
      Value *value = call.getArgOperand(old.getArgNo());
      if (goesByPointer(old.getType()))
        builder_.CreateStore(value, arguments.emplace_back(compilation_.addVariable(caller, old.getType())));
      else
        arguments.push_back(pass(value, parameterFor(old)->getType(), old.hasSExtAttr()));
    }
    Value *result = builder_.CreateCall(new_, arguments);
    replace(call, returnsByPointer_ ? builder_.CreateLoad(call.getType(), arguments[0])
                                    : pass(result, call.getType(), false));
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  Function &old_;
  Function *new_ = nullptr;
  bool returnsByPointer_;
};

} // namespace

void legalizeSignatures(Compilation &compilation) {
  SmallVector<Function *> functions;
  for (Function &function : compilation.module)
    if (isUserFunction(function) && (!function.isDeclaration() || !function.use_empty()))
      functions.push_back(&function);
  for (Function *function : functions)
    SignatureRewriter(compilation, *function).run();
}

} // namespace dxkiln::passes
