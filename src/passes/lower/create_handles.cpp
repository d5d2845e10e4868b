// Replaces handle markers by the operations that the shader model has for them.
#include "passes/lower/lower.h"

namespace dxkiln::passes {
using namespace llvm;
using dxil::Opcode;
using dxil::OperandType;

namespace {

class HandleCreator {
public:
  explicit HandleCreator(Compilation &compilation) : compilation_(compilation), builder_(compilation.builder) {
    std::array<unsigned, 4> counts = {};
    for (const dxil::Resource &resource : compilation.interface.resources)
      ids_.push_back(counts[size_t(resource.properties.resourceClass)]++);
  }

  void run() {
    for (CallInst *marker : compilation_.callsOf(ir::Marker::BoundHandle))
      replace(*marker, isa<Constant>(marker->getArgOperand(1)) ? sharedHandle(*marker) : boundHandle(*marker, *marker));
    for (CallInst *marker : compilation_.callsOf(ir::Marker::HeapHandle)) {
      if (!compilation_.targetsAtLeast(6))
        return compilation_.refuse(*marker, "descriptor heaps need shader model 6.6");
      dxil::ResourceProperties properties = *compilation_.propertiesOf(marker);
      Value *isSampler = builder_.getInt1(properties.resourceClass == dxil::ResourceClass::Sampler);
      Value *handle = compilation_.before(*marker).op(Opcode::CreateHandleFromHeap, nullptr,
                                                      {marker->getArgOperand(2), isSampler, marker->getArgOperand(3)});
      replace(*marker, annotate(handle, properties));
    }
  }

private:
  /// A handle with a constant index is made once, at the start of its function.
  Value *sharedHandle(CallInst &marker) {
    Function *function = marker.getFunction();
    Value *&handle = shared_[{function, marker.getArgOperand(0), marker.getArgOperand(1)}];
    if (handle)
      return handle;
    marker.setArgOperand(2, builder_.getFalse());
    Instruction *&last = lastShared_[function];
    Instruction &place = last ? *last->getNextNode() : *function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
    return handle = last = cast<Instruction>(boundHandle(marker, place));
  }

  Value *boundHandle(CallInst &marker, Instruction &place) {
    compilation_.before(place).SetCurrentDebugLocation(marker.getDebugLoc());
    unsigned number = numberOf(marker.getArgOperand(0));
    const dxil::Resource &resource = compilation_.interface.resources[number];
    if (compilation_.isLibrary())
      return annotate(builder_.Insert(marker.clone()), resource.properties);
    Constant *first = builder_.getInt32(*resource.firstRegister);
    Constant *resourceClass = builder_.getInt8(uint8_t(resource.properties.resourceClass));
    Value *index = builder_.binary(Instruction::Add, marker.getArgOperand(1), first),
          *nonUniform = marker.getArgOperand(2);
    if (!compilation_.targetsAtLeast(6))
      return builder_.op(Opcode::CreateHandle, nullptr,
                         {resourceClass, builder_.getInt32(ids_[number]), index, nonUniform});
    unsigned last = resource.count == dxil::Resource::Unbounded ? ~0U : *resource.firstRegister + resource.count - 1;
    Constant *binding = record(OperandType::ResBind,
                               {first, builder_.getInt32(last), builder_.getInt32(*resource.space), resourceClass});
    return annotate(builder_.op(Opcode::CreateHandleFromBinding, nullptr, {binding, index, nonUniform}),
                    resource.properties);
  }

  Value *annotate(Value *handle, const dxil::ResourceProperties &properties) {
    if (!compilation_.targetsAtLeast(6))
      return handle;
    auto [first, second] = dxil::encodeProperties(properties);
    Constant *words = record(OperandType::ResourceProperties, {builder_.getInt32(first), builder_.getInt32(second)});
    return builder_.op(Opcode::AnnotateHandle, nullptr, {handle, words});
  }

  Constant *record(OperandType type, ArrayRef<Constant *> members) {
    return ConstantStruct::get(cast<StructType>(builder_.operandType(type)), members);
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  /// Of each resource among those of its class.
  SmallVector<unsigned, 16> ids_;
  DenseMap<std::tuple<Function *, Value *, Value *>, Value *> shared_;
  DenseMap<Function *, Instruction *> lastShared_;
};

} // namespace

void createHandles(Compilation &compilation) { HandleCreator(compilation).run(); }

} // namespace dxkiln::passes
