// Translates function bodies into a `dxil::Module`. Whatever is not legal by now is refused, never written.
#include "passes/common/control_flow.h"
#include "passes/common/memory.h"
#include "passes/lower/debug_writer.h"
#include "passes/lower/lower.h"
#include "passes/lower/symbol_table.h"

#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;
using Kind = dxil::InstructionKind;
using dxil::TypeId;

namespace {

std::optional<Kind> kindOf(const Instruction &instruction) {
  switch (instruction.getOpcode()) {
#define SAME(name)                                                                                                     \
  case Instruction::name: return Kind::name;
    // clang-format off
  SAME(Add) SAME(Sub) SAME(Mul) SAME(UDiv) SAME(SDiv) SAME(URem) SAME(SRem) SAME(Shl) SAME(LShr) SAME(AShr) SAME(And)
  SAME(Or) SAME(Xor) SAME(FAdd) SAME(FSub) SAME(FMul) SAME(FDiv) SAME(FRem) SAME(Trunc) SAME(ZExt) SAME(SExt)
  SAME(FPToUI) SAME(FPToSI) SAME(UIToFP) SAME(SIToFP) SAME(FPTrunc) SAME(FPExt) SAME(BitCast) SAME(ICmp) SAME(FCmp)
  SAME(Select) SAME(Call) SAME(ExtractValue) SAME(InsertValue) SAME(ExtractElement) SAME(InsertElement)
  SAME(ShuffleVector) SAME(Alloca) SAME(GetElementPtr) SAME(Load) SAME(Store) SAME(AtomicRMW) SAME(Ret) SAME(Br)
  SAME(Switch)
    // clang-format on
#undef SAME
                      case Instruction::PHI:
    return Kind::Phi;
  case Instruction::AtomicCmpXchg: return Kind::CmpXchg;
    default : return std::nullopt;
  }
}

class Emitter {
public:
  Emitter(Compilation &compilation, dxil::Module &out, bool withDebugInfo)
      : compilation_(compilation), out_(out), symbols_(compilation, out) {
    if (withDebugInfo)
      debug_.emplace(compilation, out);
  }

  void run() {
    if (compilation_.isLibrary())
      for (dxil::Resource &resource : compilation_.interface.resources)
        resources_.push_back(dxil::addResourceSymbol(out_, compilation_.interface, resource));
    for (Function *function : compilation_.definitions())
      if (dxil::FunctionId id = symbols_.function(*function); !compilation_.failed())
        emitBody(*function, id);
    if (debug_)
      debug_->finish();
  }

private:
  using Operands = SmallVector<dxil::Value, 20>;

  void emitBody(Function &function, dxil::FunctionId id) {
    if (debug_)
      debug_->beginFunction(function, id);
    values_.clear();
    values_.reserve(function.getInstructionCount() + function.size());
    auto order = reversePostOrder(function);
    dxil::IdRange<dxil::Block> blocks = out_.beginBody(id, order.size());
    for (auto [position, block] : enumerate(order))
      values_[block] = blocks[position];
    for (Argument &argument : function.args())
      values_[&argument] = out_[id].arguments[argument.getArgNo()];
    for (BasicBlock *block : order) {
      for (Instruction &instruction : *block) {
        if (debug_ && compilation_.isHlsl && !isa<PHINode>(instruction))
          describeVariables(instruction);
        emit(instruction);
        if (compilation_.failed())
          return;
      }
    }
    for (BasicBlock *block : order)
      for (PHINode &phi : block->phis())
        completePhi(phi);
  }

  /// It adds no global and refuses nothing, so that the code stays that of the module without debug information.
  void describeVariables(Instruction &next) {
    for (const DbgVariableRecord &record : filterDbgVars(next.getDbgRecordRange())) {
      Value *described = record.getVariableLocationOp(0);
      dxil::Value known = values_.lookup(described);
      if (TypeId id = !known && described ? symbols_.type(described->getType()) : TypeId())
        known = isa<ConstantData>(described) ? symbols_.constant(cast<Constant>(described)) : out_.undef(id);
      if (known)
        debug_->describe(record, known);
    }
  }

  void completePhi(PHINode &phi) {
    current_ = &phi;
    MutableArrayRef<dxil::Value> operands = out_[values_[&phi].as<dxil::InstructionId>()].operands;
    for (unsigned edge = 0; edge < phi.getNumIncomingValues(); ++edge) {
      operands[2 * edge] = value(phi.getIncomingValue(edge));
      operands[2 * edge + 1] = value(phi.getIncomingBlock(edge));
    }
  }

  void refuse(const Twine &what) { compilation_.refuse(*current_, "DXIL cannot express " + what); }

  TypeId type(Type *type) {
    TypeId id = symbols_.type(type);
    if (!id)
      refuse("the type " + spelling(*type));
    return id ? id : dxil::types::I32;
  }

  dxil::Value value(Value *value) {
    auto *constant = dyn_cast<Constant>(value);
    dxil::Value known = constant ? symbols_.constant(constant) : values_.lookup(value);
    if (!known)
      refuse("the operand " + spelling(*value));
    return known ? known : out_.i32(0);
  }

  dxil::Value address(Kind kind, TypeId type, ArrayRef<dxil::Value> operands) {
    if (all_of(operands, std::mem_fn(&dxil::Value::isConstant)))
      return symbols_.constantAddress(kind, type, operands);
    return out_.append({.kind = kind, .type = type, .location = location_}, operands);
  }

  dxil::Value pointer(Value *untyped, TypeId pointee) {
    dxil::Value typed = value(untyped);
    return compilation_.failed() ? typed : symbols_.retype(typed, pointee, std::bind_front(&Emitter::address, this));
  }

  void emit(Instruction &instruction) {
    current_ = &instruction;
    location_ = debug_ ? debug_->location(instruction.getDebugLoc()) : symbols_.location(instruction.getDebugLoc());
    std::optional<Kind> kind = kindOf(instruction);
    if (!kind)
      return refuse(Twine("the instruction '") + instruction.getOpcodeName() + "'");
    dxil::Value made = *kind == Kind::Call            ? emitCall(cast<CallInst>(instruction))
                       : *kind == Kind::GetElementPtr ? emitAddress(cast<GetElementPtrInst>(instruction))
                                                      : emitPlain(instruction, *kind);
    if (compilation_.failed())
      return;
    if (!instruction.use_empty() || *kind == Kind::Phi || debug_)
      values_[&instruction] = made;
    if (instruction.hasMetadataOtherThanDebugLoc())
      attachMetadata(instruction, made.as<dxil::InstructionId>());
  }

  void attachMetadata(Instruction &instruction, dxil::InstructionId made) {
    if (isa<CallInst>(instruction) && !ir::isFast(instruction))
      out_.attach(made, ir::PreciseMetadata, out_.metadataTuple(out_.metadataI32(1)));
    if (!instruction.isTerminator())
      return;
    const MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop);
    if (dxil::MetadataId hint = loop ? symbols_.loopHint(*loop) : dxil::MetadataId())
      out_.attach(made, "llvm.loop", hint);
    if (dxil::MetadataId hint = symbols_.branchHint(instruction))
      out_.attach(made, ir::HintMetadata, hint);
  }

  dxil::Value emitAddress(GetElementPtrInst &element) {
    Operands operands = {pointer(element.getPointerOperand(), type(element.getSourceElementType()))};
    for (Value *index : element.indices())
      operands.push_back(value(index));
    return compilation_.failed() ? dxil::Value()
                                 : address(Kind::GetElementPtr, out_.elementPointerType(operands), operands);
  }

  dxil::Value emitPlain(Instruction &instruction, Kind kind) {
    dxil::Instruction made = {.kind = kind, .location = location_};
    Operands operands;
    if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
      made.type = out_.pointerType(type(local->getAllocatedType()));
      made.alignment = std::max(Align(4), local->getAlign()).value();
      return out_.append(made, value(local->getArraySize()));
    }
    made.type = type(instruction.getType());
    if (auto *compare = dyn_cast<CmpInst>(&instruction))
      made.predicate = dxil::Predicate(compare->getPredicate());
    if ((dxil::isBinary(kind) || kind == Kind::FCmp) && ir::isFast(instruction))
      made.flags = dxil::flag::Fast;
    if (accessedPointer(instruction))
      describeAccess(instruction, made, operands);
    else
      listOperands(instruction, operands);
    return out_.append(made, operands);
  }

  void describeAccess(Instruction &access, dxil::Instruction &made, Operands &operands) {
    Type *accessed = accessedType(access);
    operands.push_back(pointer(accessedPointer(access), type(accessed)));
    for (Value *operand : access.operand_values())
      if (operand != accessedPointer(access))
        operands.push_back(value(operand));
    if (isa<LoadInst, StoreInst>(access))
      made.alignment = std::max(1U, accessed->getScalarSizeInBits() / 8);
    else
      made.ordering = dxil::Ordering::SeqCst;
    if (auto *update = dyn_cast<AtomicRMWInst>(&access)) {
      made.rmwOp = dxil::RMWOp(update->getOperation());
      if (update->getOperation() > AtomicRMWInst::UMin)
        refuse("this atomic operation");
    }
  }

  void listOperands(Instruction &instruction, Operands &operands) {
    if (auto *phi = dyn_cast<PHINode>(&instruction))
      return operands.resize(2 * phi->getNumIncomingValues());
    if (auto *branch = dyn_cast<BranchInst>(&instruction); branch && branch->isConditional())
      return operands.append(
          {value(branch->getCondition()), value(branch->getSuccessor(0)), value(branch->getSuccessor(1))});
    if (auto *choice = dyn_cast<SwitchInst>(&instruction)) {
      operands = {value(choice->getCondition()), value(choice->getDefaultDest())};
      for (auto &each : choice->cases())
        operands.append({value(each.getCaseValue()), value(each.getCaseSuccessor())});
      return;
    }
    for (Value *operand : instruction.operand_values())
      operands.push_back(value(operand));
    if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
      transform(extract->indices(), std::back_inserter(operands), dxil::Value::literal);
    else if (auto *insert = dyn_cast<InsertValueInst>(&instruction))
      transform(insert->indices(), std::back_inserter(operands), dxil::Value::literal);
    else if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
      operands.push_back(value(shuffle->getShuffleMaskForBitcode()));
  }

  dxil::Value emitCall(CallInst &call) {
    if (auto *lifetime = dyn_cast<LifetimeIntrinsic>(&call))
      return emitLifetime(*lifetime);
    dxil::FunctionId callee;
    if (dxil::Opcode opcode = ir::opcodeOf(&call); opcode != dxil::Opcode::None)
      callee = operationFunction(call, opcode);
    else if (ir::markerOf(&call) == ir::Marker::BoundHandle)
      return emitLibraryHandle(call);
    else if (Function *function = call.getCalledFunction(); function && !function->isIntrinsic())
      callee = symbols_.function(*function);
    else
      refuse("this call");
    if (compilation_.failed())
      return {};
    Operands operands;
    for (auto [argument, parameter] : zip_equal(call.args(), ArrayRef(out_[out_[callee].type].members))) {
      bool isPointer = out_[parameter].kind == dxil::TypeKind::Pointer;
      operands.push_back(isPointer ? pointer(argument, out_[parameter].element) : value(argument));
    }
    return out_.appendCall(callee, operands, location_);
  }

  dxil::FunctionId operationFunction(CallInst &call, dxil::Opcode opcode) {
    dxil::FunctionId &known = operations_[call.getCalledOperand()];
    if (known)
      return known;
    Type *overload = ir::overloadOf(call);
    TypeId id = overload ? type(overload) : dxil::types::Void;
    if (dxil::operation(opcode).overloads() == "u") {
      const Use *passed = find_if(call.args(), [](Value *argument) {
        return argument->getType()->isPointerTy() && !ir::isHandle(argument->getType());
      });
      Type *address = passed == call.arg_end() ? call.getType() : (*passed)->getType();
      id = out_.pointerType(id, address->isPointerTy() ? address->getPointerAddressSpace() : 0);
    }
    return known = out_.operationFunction(opcode, id);
  }

  dxil::Value emitLifetime(LifetimeIntrinsic &marker) {
    StringRef name = Intrinsic::getBaseName(marker.getIntrinsicID());
    dxil::FunctionId callee = out_.findFunction(name);
    TypeId bytes = out_.pointerType(dxil::types::I8);
    if (!callee)
      callee = out_.addFunction(name, out_.functionType(dxil::types::Void, {dxil::types::I64, bytes}),
                                out_.attributeList(dxil::Attribute{dxil::AttributeKind::NoUnwind}));
    Value *variable = marker.getArgOperand(0);
    uint64_t size = compilation_.layout().getTypeAllocSize(cast<AllocaInst>(variable)->getAllocatedType());
    return out_.appendCall(callee, {out_.i64(size), address(Kind::BitCast, bytes, value(variable))}, location_);
  }

  /// Loads an element of the resource's global, whose arrays keep the dimensions of the source.
  dxil::Value emitLibraryHandle(CallInst &marker) {
    Operands operands = {resources_[numberOf(marker.getArgOperand(0))], out_.i32(0)};
    SmallVector<uint32_t> lengths;
    TypeId element = out_[out_.typeOf(operands[0])].element;
    for (; out_[element].kind == dxil::TypeKind::Array; element = out_[element].element)
      lengths.push_back(out_[element].count);
    dxil::Value rest = value(marker.getArgOperand(1));
    auto divide = [&](Kind kind, uint32_t length) -> dxil::Value {
      if (std::optional<uint64_t> index = out_.integerValue(rest))
        return out_.i32(kind == Kind::UDiv ? *index / length : *index % length);
      return out_.append({.kind = kind, .type = dxil::types::I32}, {rest, out_.i32(length)});
    };
    for (size_t dimension = lengths.size(); dimension-- > 0;) {
      operands.insert(operands.begin() + 2, dimension ? divide(Kind::URem, lengths[dimension]) : rest);
      rest = dimension ? divide(Kind::UDiv, lengths[dimension]) : rest;
    }
    dxil::Value place =
        lengths.empty() ? operands[0] : address(Kind::GetElementPtr, out_.pointerType(element), operands);
    if (auto computed = place.as<dxil::InstructionId>(); computed && numberOf(marker.getArgOperand(2)))
      out_.attach(computed, "dx.nonuniform", out_.metadataTuple(out_.metadataI32(1)));
    dxil::Value loaded =
        out_.append({.kind = Kind::Load, .type = element, .alignment = 4, .location = location_}, place);
    return out_.appendOperation(dxil::Opcode::CreateHandleForLib, element, loaded, location_);
  }

  Compilation &compilation_;
  dxil::Module &out_;
  SymbolTable symbols_;
  std::optional<DebugWriter> debug_;

  SmallVector<dxil::Value> resources_;
  DenseMap<Value *, dxil::FunctionId> operations_;
  DenseMap<Value *, dxil::Value> values_;
  Instruction *current_ = nullptr;
  dxil::LocationId location_;
};

} // namespace

dxil::Module emitModule(Compilation &compilation, bool withDebugInfo) {
  dxil::Module out;
  out.native16BitTypes = compilation.interface.native16BitTypes;
  Emitter(compilation, out, withDebugInfo).run();
  return out;
}

} // namespace dxkiln::passes
