// Turns both input forms of handles into the dialect's, and `llvm.dx.resource.*` intrinsics into operations.
// The handles' types change in place, so the IR is valid again only at the end.
#include "passes/common/memory.h"
#include "passes/legalize/lanes.h"
#include "passes/legalize/legalize.h"
#include "passes/legalize/resource_access.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsDirectX.h>

#include <map>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;
using dxil::Resource;
using ir::argument;

namespace {

bool hasInputHandle(FunctionType *type) { return any_of(type->subtypes(), isInputHandle); }

std::optional<uint32_t> numberAt(Value *value, std::optional<unsigned> member = std::nullopt) {
  auto *constant = dyn_cast<Constant>(value);
  auto *number =
      dyn_cast_if_present<ConstantInt>(constant && member ? constant->getAggregateElement(*member) : constant);
  return number ? std::optional(uint32_t(number->getZExtValue())) : std::nullopt;
}

std::string nameAt(Value *pointer) {
  auto *global = dyn_cast<GlobalVariable>(pointer);
  auto *text = global && global->hasInitializer() ? dyn_cast<ConstantDataArray>(global->getInitializer()) : nullptr;
  return text && text->isCString() ? text->getAsCString().str() : "";
}

class Importer {
public:
  explicit Importer(Compilation &compilation)
      : compilation_(compilation), builder_(compilation.builder), resources_(compilation.interface.resources) {
    for (auto [number, resource] : enumerate(resources_))
      symbols_.try_emplace(resource.symbolName(), number);
  }

  void run() {
    for (Function *function : compilation_.definitions())
      append_range(instructions_, instructionsInOrder(*function));
    // Bindings come first, by their order, because registers are given out in the order of the interface.
    std::multimap<uint32_t, CallInst *> bindings;
    std::vector<CallInst *> others;
    for (Instruction *instruction : instructions_)
      if (auto *call = dyn_cast<CallInst>(instruction); call && call->getCalledFunction())
        isBinding(*call) ? void(bindings.emplace(orderOf(*call), call)) : others.push_back(call);
    retypeValues();
    for (CallInst *call : concat<CallInst *>(make_second_range(bindings), others)) {
      compilation_.before(*call);
      if (std::optional<Value *> result = lower(*call); result && !compilation_.failed())
        replace(*call, call->getType()->isVoidTy() ? nullptr : *result);
      if (compilation_.failed())
        return;
    }
    for (CallInst *cast : compilation_.callsOf(ir::Marker::CastHandle))
      replace(*cast, cast->getArgOperand(0));
    for (CallInst *call : unannotated_) {
      if (!call->use_empty())
        return compilation_.refuse(*call, "a handle from a heap must go straight to annotateHandle");
      call->eraseFromParent();
    }
  }

private:
  static bool isBinding(const CallInst &call) {
    return is_contained({Intrinsic::dx_resource_handlefrombinding, Intrinsic::dx_resource_handlefromimplicitbinding},
                        call.getIntrinsicID());
  }

  static uint32_t orderOf(CallInst &binding) {
    return binding.getIntrinsicID() == Intrinsic::dx_resource_handlefrombinding
               ? 0
               : numberAt(binding.getArgOperand(0)).value_or(0);
  }

  void retypeValues() {
    Type *handle = builder_.handleType();
    for (Function &function : make_early_inc_range(compilation_.module)) {
      if (!hasInputHandle(function.getFunctionType()))
        continue;
      if (isUserFunction(function) && !(function.isDeclaration() && function.use_empty()))
        compilation_.refuse(function, "an exported or imported function cannot take or return a resource");
      else if (function.getName().starts_with(ir::OperationPrefix))
        retire(function);
    }
    for (Instruction *instruction : instructions_) {
      for (Use &operand : instruction->operands())
        if (isa<Constant>(operand) && isInputHandle(operand->getType()))
          operand = UndefValue::get(handle);
      if (isInputHandle(instruction->getType()))
        instruction->mutateType(handle);
    }
  }

  /// Frees the name of an operation's declaration for the one with the dialect's types.
  void retire(Function &operation) {
    if (!operation.use_empty())
      retired_[&operation] = ir::overloadOf(*cast<CallInst>(operation.user_back()));
    operation.setName(operation.getName() + ".input");
  }

  /// Nothing if the call stays.
  std::optional<Value *> lower(CallInst &call) {
    if (Opcode opcode = ir::opcodeOf(&call); opcode != Opcode::None)
      return lowerOperation(call, opcode);
    if (call.getIntrinsicID() == Intrinsic::dx_resource_nonuniformindex)
      return builder_.nonUniform(call.getArgOperand(0));
    if (!call.getCalledFunction()->getName().starts_with("llvm.dx.resource."))
      return std::nullopt;
    FunctionType *signature = call.getFunctionType();
    if (call.getIntrinsicID() == Intrinsic::dx_resource_casthandle && all_of(signature->subtypes(), isInputHandle) &&
        call.arg_size() == 1)
      return call.getArgOperand(0);
    Type *handleType = isBinding(call) || call.arg_empty() ? signature->getReturnType() : signature->getParamType(0);
    HandleType type = requireHandle(compilation_, call, handleType);
    if (compilation_.failed())
      return nullptr;
    return isBinding(call) ? bind(call, type, handleType) : lowerAccess(call, type);
  }

  Value *refuse(CallInst &call, const Twine &cause) {
    compilation_.refuse(call, cause);
    return nullptr;
  }

  Value *bind(CallInst &call, const HandleType &type, Type *handleType) {
    bool isExplicit = call.getIntrinsicID() == Intrinsic::dx_resource_handlefrombinding;
    auto space = numberAt(call.getArgOperand(isExplicit ? 0 : 1)),
         place = numberAt(call.getArgOperand(isExplicit ? 1 : 0));
    auto range = numberAt(call.getArgOperand(2));
    if (!space || !place || !range)
      return refuse(call, "the space, register and size of a binding must be constants");
    std::string name = nameAt(call.getArgOperand(4));
    auto [known, isNew] = bindings_.try_emplace({handleType, isExplicit, *space, *place, isExplicit ? "" : name});
    if (isNew) {
      Resource resource = describeResource(type, name, *range ? *range : Resource::Unbounded, compilation_.module);
      resource.space = space;
      resource.firstRegister = isExplicit ? place : std::nullopt;
      known->second = add(std::move(resource));
    }
    return builder_.boundHandle(known->second, call.getArgOperand(3));
  }

  /// IR from the middle of a pipeline has its resources in metadata too.
  unsigned add(Resource resource) {
    for (unsigned number = 0; number < described_; ++number) {
      Resource &other = resources_[number];
      if (other.properties.resourceClass != resource.properties.resourceClass || other.space != resource.space ||
          (resource.firstRegister ? other.firstRegister != resource.firstRegister : other.name != resource.name))
        continue;
      resource.firstRegister = other.firstRegister;
      other = std::move(resource);
      return number;
    }
    if (resource.name.empty() || !names_.insert(resource.name).second)
      resource.name = (resource.name.empty() ? "resource." : resource.name + ".") + std::to_string(resources_.size());
    resources_.push_back(std::move(resource));
    return resources_.size() - 1;
  }

  Value *lowerAccess(CallInst &call, const HandleType &type) {
    Value *handle = call.getArgOperand(0), *none = UndefValue::get(builder_.getInt32Ty());
    Offset offset;
    switch (call.getIntrinsicID()) {
    case Intrinsic::dx_resource_load_rawbuffer: offset.add(call.getArgOperand(2)); [[fallthrough]];
    case Intrinsic::dx_resource_load_typedbuffer: {
      ResourceAccess access(compilation_, call, type, handle, call.getArgOperand(1));
      Value *value = access.load(offset, Align(), call.getType()->getStructElementType(0));
      return fromMembers(builder_, {value, access.status()}, call.getType());
    }
    case Intrinsic::dx_resource_store_rawbuffer: offset.add(call.getArgOperand(2)); [[fallthrough]];
    case Intrinsic::dx_resource_store_typedbuffer:
      ResourceAccess(compilation_, call, type, handle, call.getArgOperand(1))
          .store(offset, Align(), call.getArgOperand(call.arg_size() - 1));
      return nullptr;
    case Intrinsic::dx_resource_load_cbufferrow_2:
    case Intrinsic::dx_resource_load_cbufferrow_4:
    case Intrinsic::dx_resource_load_cbufferrow_8: return loadRow(call, type);
    case Intrinsic::dx_resource_updatecounter:
      return builder_.op(Opcode::BufferUpdateCounter, nullptr, {handle, call.getArgOperand(1)});
    case Intrinsic::dx_resource_getdimensions_x:
      return builder_.CreateExtractValue(builder_.op(Opcode::GetDimensions, nullptr, {handle, none}), 0);
    default: return refuse(call, "the intrinsic " + call.getCalledFunction()->getName() + " is not supported");
    }
  }

  Value *loadRow(CallInst &call, const HandleType &type) {
    constexpr unsigned RowBytes = 16;
    ResourceAccess access(compilation_, call, type, call.getArgOperand(0), builder_.getInt32(0));
    Offset row;
    row.add(call.getArgOperand(1), RowBytes);
    Values members;
    for (auto [position, member] : enumerate(call.getType()->subtypes()))
      members.push_back(
          access.load(row.plus(position * RowBytes / call.getType()->getStructNumElements()), Align(), member));
    return fromMembers(builder_, members, call.getType());
  }

  std::optional<Value *> lowerOperation(CallInst &call, Opcode opcode) {
    const dxil::Operation &row = dxil::operation(opcode);
    for (unsigned position = 0; position < row.operandCount; ++position)
      if (Value *operand = argument(call, position);
          row.mustBeConstant(position) && !numberAt(operand) && !numberAt(operand, 0))
        return refuse(call, "operand " + Twine(position + 1) + " of " + row.name() + " must be a constant");
    auto overload = retired_.find(call.getCalledFunction());
    if (overload == retired_.end())
      return std::nullopt;
    switch (opcode) {
    case Opcode::CreateHandle:
    case Opcode::CreateHandleFromBinding: return findBound(call, opcode);
    case Opcode::CreateHandleForLib: return findSymbol(call);
    case Opcode::CreateHandleFromHeap: unannotated_.push_back(&call); return std::nullopt;
    case Opcode::AnnotateHandle: return annotate(call);
    default: return builder_.op(opcode, overload->second, ir::arguments(call));
    }
  }

  Value *withUniformity(Value *handle, bool isNonUniform) {
    cast<CallInst>(handle)->setArgOperand(cast<CallInst>(handle)->arg_size() - 1, builder_.getInt1(isNonUniform));
    return handle;
  }

  Value *findBound(CallInst &call, Opcode opcode) {
    bool byId = opcode == Opcode::CreateHandle;
    Value *binding = argument(call, 0), *index = argument(call, byId ? 2 : 1);
    std::optional<uint32_t> resourceClass = byId ? numberAt(binding) : numberAt(binding, 3);
    for (unsigned number = 0, id = 0; number < described_; ++number) {
      const Resource &resource = resources_[number];
      if (resourceClass != unsigned(resource.properties.resourceClass) ||
          (byId ? numberAt(argument(call, 1)) != id++
                : numberAt(binding, 0) != resource.firstRegister || numberAt(binding, 2) != resource.space))
        continue;
      index = builder_.binary(Instruction::Sub, index, builder_.getInt32(resource.firstRegister.value_or(0)));
      return withUniformity(builder_.boundHandle(number, index), numberOf(argument(call, byId ? 3 : 2)));
    }
    return refuse(call, "the handle's resource is not in the metadata 'dx.resources'");
  }

  Value *findSymbol(CallInst &call) {
    auto *load = dyn_cast<LoadInst>(argument(call, 0));
    Offset offset;
    auto *symbol =
        load ? dyn_cast<GlobalVariable>(offset.addSteps(load->getPointerOperand(), compilation_.layout())) : nullptr;
    if (auto found = symbol ? symbols_.find(symbol->getName()) : symbols_.end(); found != symbols_.end()) {
      int32_t size = std::max<int32_t>(1, compilation_.layout().getTypeAllocSize(load->getType()));
      offset.constant /= size;
      for (Offset::Step &term : offset.terms)
        term.scale /= size;
      auto *element = dyn_cast<Instruction>(load->getPointerOperand());
      return withUniformity(builder_.boundHandle(found->second, offset.emit(builder_)),
                            element && element->hasMetadata("dx.nonuniform"));
    }
    return refuse(call, "createHandleForLib must take a load from the global of a resource in 'dx.resources'");
  }

  Value *annotate(CallInst &call) {
    auto *source = dyn_cast<CallInst>(argument(call, 0));
    if (!source || ir::opcodeOf(source) != Opcode::CreateHandleFromHeap)
      return argument(call, 0);
    Value *words = argument(call, 1);
    dxil::ResourceProperties properties =
        dxil::decodeProperties({numberAt(words, 0).value_or(0), numberAt(words, 1).value_or(0)});
    return withUniformity(builder_.heapHandle(argument(*source, 0), properties), numberOf(argument(*source, 2)));
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  std::vector<Resource> &resources_;
  /// How many resources the input's metadata has.
  size_t described_ = resources_.size();
  std::vector<Instruction *> instructions_;
  std::map<std::tuple<Type *, bool, uint32_t, uint32_t, std::string>, unsigned> bindings_;
  StringSet<> names_;
  /// The described resources, by the names of their globals.
  StringMap<unsigned> symbols_;
  /// The input's declarations of operations with handles, and their overloads.
  DenseMap<Function *, Type *> retired_;
  SmallVector<CallInst *> unannotated_;
};

} // namespace

void importResources(Compilation &compilation) { Importer(compilation).run(); }

} // namespace dxkiln::passes
