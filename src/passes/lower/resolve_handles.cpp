// DXIL has no handles in phis, selects or memory. Such a handle becomes two integers that take the same route: which
// source it came from, and its index there. Its users make it again, in a branch over the sources if there are several.
#include "passes/common/control_flow.h"
#include "passes/common/memory.h"
#include "passes/lower/lower.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;
using ir::Marker;

namespace {

enum Part : unsigned { Source, Index };

bool isRouted(const Value *value) {
  return ir::isHandle(value->getType()) && isa<PHINode, SelectInst, LoadInst>(value);
}

bool isCreation(const Value *value) {
  Marker marker = ir::markerOf(value);
  return marker == Marker::BoundHandle || marker == Marker::HeapHandle;
}

/// Both markers end in the index and the non-uniform flag. What comes before names the source.
unsigned indexPosition(const CallInst &creation) { return creation.arg_size() - 2; }

/// The same arrays, of integers. Null if `type` holds anything but handles.
Type *twinType(Type *type) {
  if (!type->isArrayTy())
    return ir::isHandle(type) ? Type::getInt32Ty(type->getContext()) : nullptr;
  Type *element = twinType(type->getArrayElementType());
  return element ? ArrayType::get(element, type->getArrayNumElements()) : nullptr;
}

class HandleResolver {
public:
  HandleResolver(Compilation &compilation, Function &function) : compilation_(compilation), function_(function) {}

  bool run() {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function_))
      if (auto *call = dyn_cast<CallInst>(&instruction); call && any_of(call->args(), isRouted))
        calls.push_back(call);
    bool changed = !calls.empty();
    // Forwards, so that each search can stop at the handles before it.
    std::reverse(calls.begin(), calls.end());
    while (!calls.empty() && !compilation_.failed())
      resolve(*calls.pop_back_val(), calls);
    return changed;
  }

private:
  struct Origins {
    SmallSetVector<unsigned, 4> sources;
    bool nonUniform = false;
  };

  unsigned sourceOf(CallInst &creation) {
    Value *second = indexPosition(creation) == 2 ? creation.getArgOperand(1) : nullptr;
    auto [known, isNew] = sourceNumbers_.try_emplace({creation.getArgOperand(0), second}, sources_.size());
    if (isNew)
      sources_.push_back(&creation);
    return known->second;
  }

  /// Adds what may be loaded through `pointer`. False if that cannot be told.
  static bool addStored(Value *pointer, SmallSetVector<Value *, 16> &web) {
    Value *variable = baseOf(pointer);
    auto *global = dyn_cast<GlobalVariable>(variable);
    if (!(isa<AllocaInst>(variable) || (global && global->hasLocalLinkage())) || !twinType(typeOfVariable(variable)))
      return false;
    if (!web.insert(variable))
      return true;
    Accesses accesses = accessesOf(*variable);
    for (StoreInst *store : accesses.stores)
      web.insert(store->getValueOperand());
    return !accesses.escapes;
  }

  std::optional<Origins> findOrigins(Value *handle) {
    Origins origins;
    SmallSetVector<Value *, 16> web;
    web.insert(handle);
    for (size_t next = 0; next < web.size(); ++next) {
      Value *value = web[next];
      if (auto known = origins_.find(value); known != origins_.end()) {
        origins.sources.insert_range(known->second.sources);
        origins.nonUniform |= known->second.nonUniform;
      } else if (isCreation(value)) {
        auto &creation = *cast<CallInst>(value);
        origins.sources.insert(sourceOf(creation));
        origins.nonUniform |= numberOf(creation.getArgOperand(indexPosition(creation) + 1)) != 0;
      } else if (isa<PHINode, SelectInst>(value)) {
        web.insert_range(drop_begin(cast<User>(value)->operand_values(), isa<SelectInst>(value)));
      } else if (auto *load = dyn_cast<LoadInst>(value)) {
        if (!addStored(load->getPointerOperand(), web))
          return std::nullopt;
      } else if (!isa<Constant, AllocaInst>(value)) {
        return std::nullopt;
      }
    }
    return origins_[handle] = origins;
  }

  /// The twin of a handle, or of a pointer to handles. Its operands are filled in by `completeTwins`.
  Value *twin(Value *value, Part part) {
    if (Value *known = twins_[part].lookup(value))
      return known;
    Value *made = makeTwin(value, part);
    return twins_[part][value] = made;
  }

  Value *makeTwin(Value *value, Part part) {
    Type *integer = compilation_.builder.getInt32Ty();
    Constant *zero = ConstantInt::get(integer, 0);
    if (isCreation(value)) {
      auto &creation = *cast<CallInst>(value);
      return part == Source ? ConstantInt::get(integer, sourceOf(creation))
                            : creation.getArgOperand(indexPosition(creation));
    }
    if (auto *element = dyn_cast<GEPOperator>(value))
      return twinAddress(*element, part);
    if (isa<Constant>(value) && !isa<GlobalVariable>(value))
      return UndefValue::get(integer);
    incomplete_.emplace_back(value, part);
    if (auto *global = dyn_cast<GlobalVariable>(value)) {
      Type *type = twinType(global->getValueType());
      return new GlobalVariable(compilation_.module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                                "handles");
    }
    if (auto *local = dyn_cast<AllocaInst>(value))
      return compilation_.addVariable(*local->getFunction(), twinType(local->getAllocatedType()));
    auto place = cast<Instruction>(value)->getIterator();
    if (auto *load = dyn_cast<LoadInst>(value))
      return new LoadInst(integer, twin(load->getPointerOperand(), part), "", place);
    if (auto *select = dyn_cast<SelectInst>(value))
      return SelectInst::Create(select->getCondition(), zero, zero, "", place);
    return PHINode::Create(integer, 2, "", place);
  }

  Value *twinAddress(GEPOperator &element, Part part) {
    Value *base = twin(element.getPointerOperand(), part);
    Type *type = twinType(element.getSourceElementType());
    SmallVector<Value *> indices(element.indices());
    if (auto *instruction = dyn_cast<Instruction>(&element))
      return GetElementPtrInst::Create(type, base, indices, "", instruction->getIterator());
    return ConstantExpr::getGetElementPtr(type, cast<Constant>(base), indices);
  }

  void completeTwins() {
    while (!incomplete_.empty()) {
      auto [value, part] = incomplete_.pop_back_val();
      Value *made = twins_[part][value];
      if (auto *phi = dyn_cast<PHINode>(value)) {
        for (auto [input, from] : zip_equal(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(made)->addIncoming(twin(input, part), from);
      } else if (auto *select = dyn_cast<SelectInst>(value)) {
        for (unsigned arm : {1, 2})
          cast<SelectInst>(made)->setOperand(arm, twin(select->getOperand(arm), part));
      } else if (!isa<LoadInst>(value)) {
        for (StoreInst *store : accessesOf(*value).stores)
          new StoreInst(twin(store->getValueOperand(), part), twin(store->getPointerOperand(), part),
                        store->getIterator());
      }
    }
  }

  /// The condition or assignment by which several resources reach `user`, where that has a place in the source.
  static Instruction &meetingPlace(Value *handle, Instruction &user) {
    if (auto *load = dyn_cast<LoadInst>(handle))
      return *accessesOf(*baseOf(load->getPointerOperand())).stores.back();
    return isa<SelectInst>(handle) ? *cast<Instruction>(handle) : user;
  }

  /// Resolves one handle of `call`. Its copies join `pending` if they have another.
  void resolve(CallInst &call, SmallVectorImpl<CallInst *> &pending) {
    Use &handle = *find_if(call.args(), isRouted);
    std::optional<Origins> origins = findOrigins(handle);
    if (!origins || origins->sources.empty())
      return compilation_.refuse(call, origins ? "a resource is used that was never assigned"
                                               : "cannot tell which resource this handle refers to");
    auto isBound = [&](unsigned number) { return ir::markerOf(sources_[number]) == Marker::BoundHandle; };
    if (origins->sources.size() > 1 && compilation_.isHlsl && any_of(origins->sources, isBound))
      return compilation_.refuse(meetingPlace(handle, call),
                                 "a local resource must refer to the same global resource on every path");
    Value *source = origins->sources.size() > 1 ? twin(handle, Source) : nullptr, *index = twin(handle, Index);
    completeTwins();
    // No phi may hold an operation's struct, so its members are merged one by one.
    SmallVector<Instruction *> results;
    if (call.getType()->isStructTy() && all_of(call.users(), IsaPred<ExtractValueInst>))
      transform(call.users(), std::back_inserter(results), CastTo<Instruction>);
    else if (!call.use_empty())
      results.push_back(&call);
    ir::Builder &builder = compilation_.before(call);
    Values merged = emitCases(builder, source, origins->sources.getArrayRef(), [&](unsigned number) {
      auto *creation = builder.Insert(cast<CallInst>(sources_[number]->clone()));
      creation->setArgOperand(indexPosition(*creation), index);
      creation->setArgOperand(indexPosition(*creation) + 1, builder.getInt1(origins->nonUniform));
      auto *copy = builder.Insert(cast<CallInst>(call.clone()));
      copy->setArgOperand(handle.getOperandNo(), creation);
      if (any_of(copy->args(), isRouted))
        pending.push_back(copy);
      Values values;
      for (Instruction *result : results)
        values.push_back(
            result == &call ? copy : builder.CreateExtractValue(copy, cast<ExtractValueInst>(result)->getIndices()));
      return values;
    });
    for (auto [result, value] : zip_equal(results, merged))
      result == &call ? call.replaceAllUsesWith(value) : replace(*result, value);
    call.eraseFromParent();
  }

  Compilation &compilation_;
  Function &function_;
  /// One creation of each source, to copy.
  SmallVector<CallInst *> sources_;
  DenseMap<Value *, Origins> origins_;
  DenseMap<std::pair<Value *, Value *>, unsigned> sourceNumbers_;
  /// An index may be the result of a call that is replaced later.
  std::array<DenseMap<Value *, WeakTrackingVH>, 2> twins_;
  SmallVector<std::pair<Value *, Part>> incomplete_;
};

} // namespace

bool resolveHandles(Compilation &compilation, Function &function) {
  return HandleResolver(compilation, function).run();
}

} // namespace dxkiln::passes
