// Translates types, constants, globals, declarations and metadata.
#include "passes/lower/symbol_table.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::InstructionKind;
using dxil::TypeId;

TypeId SymbolTable::type(Type *type) {
  if (TypeId known = types_.lookup(type))
    return known;
  TypeId made = translate(type);
  return types_[type] = made;
}

TypeId SymbolTable::translate(Type *type) {
  if (type->isVoidTy())
    return dxil::types::Void;
  if (dxil::OperandType kind = ir::scalarKind(type); kind != dxil::OperandType::Void)
    return out_.operandType(kind);
  if (ir::isHandle(type))
    return out_.operandType(dxil::OperandType::Handle);
  if (auto *record = dyn_cast<StructType>(type))
    return translate(*record);
  TypeId element = isa<ArrayType, FixedVectorType>(type) ? this->type(type->getContainedType(0)) : TypeId();
  if (!element)
    return {};
  return type->isArrayTy() ? out_.arrayType(element, type->getArrayNumElements())
                           : out_.vectorType(element, cast<FixedVectorType>(type)->getNumElements());
}

TypeId SymbolTable::translate(StructType &record) {
  StringRef name = record.hasName() ? record.getName() : "";
  if (record.isOpaque())
    return out_.opaqueType(name);
  SmallVector<TypeId, 8> members;
  for (Type *member : record.elements()) {
    bool isOpaqueState = member->isPointerTy() && name.starts_with("dx.types.");
    members.push_back(isOpaqueState ? out_.pointerType(dxil::types::I8) : type(member));
    if (!members.back())
      return {};
  }
  return out_.structType(name, members, record.isPacked());
}

dxil::Value SymbolTable::constant(Constant *constant) {
  if (dxil::Value known = constants_.lookup(constant))
    return known;
  dxil::Value made = translate(constant);
  return constants_[constant] = made;
}

dxil::Value SymbolTable::translate(Constant *constant) {
  if (auto *global = dyn_cast<GlobalVariable>(constant))
    return translate(*global);
  if (auto *element = dyn_cast<GEPOperator>(constant))
    return translate(*element);
  Type *source = constant->getType();
  TypeId id = type(source);
  if (!id || isa<ConstantExpr>(constant))
    return {};
  if (isa<UndefValue>(constant))
    return out_.undef(id);
  if (constant->isNullValue())
    return out_.zero(id);
  if (source->isIntegerTy())
    return out_.scalar(id, numberOf(constant));
  if (source->isFloatingPointTy())
    return out_.scalar(id, cast<ConstantFP>(constant)->getValue().bitcastToAPInt().getZExtValue());
  SmallVector<dxil::Value, 16> elements;
  while (Constant *element = constant->getAggregateElement(elements.size()))
    if (!elements.emplace_back(this->constant(element)))
      return {};
  return out_.aggregate(id, elements);
}

dxil::Value SymbolTable::translate(GlobalVariable &global) {
  if (!global.hasName())
    global.setName("global");
  dxil::Global made = {
      .name = global.getName(),
      .valueType = type(global.getValueType()),
      .addressSpace = global.getAddressSpace(),
      .isConstant = global.isConstant(),
      .alignment = uint32_t(std::max(Align(4), compilation_.layout().getABITypeAlign(global.getValueType())).value())};
  if (!made.valueType)
    return {};
  bool isShared = made.addressSpace == dxil::GroupSharedAddressSpace;
  if (global.hasInitializer() && (!isShared || (compilation_.isLibrary() && global.hasLocalLinkage()))) {
    made.initializer = isShared ? out_.undef(made.valueType) : constant(global.getInitializer());
    if (!made.initializer)
      return {};
    made.linkage = global.hasLocalLinkage() ? dxil::Linkage::Internal : dxil::Linkage::External;
  }
  return out_.addGlobal(made);
}

dxil::Value SymbolTable::translate(GEPOperator &element) {
  SmallVector<dxil::Value, 4> operands;
  for (Value *operand : element.operand_values())
    if (!operands.emplace_back(constant(cast<Constant>(operand))))
      return {};
  TypeId source = type(element.getSourceElementType());
  if (!source)
    return {};
  operands[0] = retype(operands[0], source, std::bind_front(&SymbolTable::constantAddress, this));
  return constantAddress(InstructionKind::GetElementPtr, out_.elementPointerType(operands), operands);
}

dxil::Value SymbolTable::constantAddress(InstructionKind kind, TypeId type, ArrayRef<dxil::Value> operands) {
  return out_.expression(kind, type, operands, kind == InstructionKind::GetElementPtr ? dxil::flag::InBounds : 0);
}

dxil::Value SymbolTable::retype(dxil::Value pointer, TypeId pointee, MakeAddress make) {
  dxil::Type original = out_[out_.typeOf(pointer)];
  if (original.element == pointee)
    return pointer;
  SmallVector<dxil::Value, 4> operands = {pointer, out_.i32(0)};
  TypeId inner = original.element;
  // A matrix is a struct that is accessed as one vector.
  bool wantsVector = out_[pointee].kind == dxil::TypeKind::Vector;
  auto isMatrix = [&](TypeId id) { return wantsVector && out_[id].name.starts_with("class.matrix."); };
  for (; inner && inner != pointee && !isMatrix(inner); inner = out_.memberType(inner, 0))
    operands.push_back(out_.i32(0));
  if (inner && inner != original.element)
    pointer = make(InstructionKind::GetElementPtr, out_.pointerType(inner, original.addressSpace), operands);
  return inner == pointee ? pointer
                          : make(InstructionKind::BitCast, out_.pointerType(pointee, original.addressSpace), pointer);
}

dxil::AttributesId SymbolTable::attributesOf(Function &function) {
  using dxil::AttributeKind;
  SmallVector<dxil::Attribute, 4> attributes;
  for (Argument &argument : function.args())
    if (argument.hasStructRetAttr())
      attributes.push_back({AttributeKind::StructReturn, argument.getArgNo() + 1});
  if (function.hasFnAttribute(Attribute::NoInline) && !compilation_.isEntry(function))
    attributes.push_back({AttributeKind::NoInline});
  attributes.push_back({AttributeKind::NoUnwind});
  return out_.attributeList(attributes);
}

dxil::FunctionId SymbolTable::function(Function &function) {
  if (dxil::FunctionId known = out_.findFunction(function.getName()))
    return known;
  SmallVector<TypeId, 8> types = {type(function.getReturnType())};
  for (Argument &argument : function.args()) {
    Type *pointee = argument.getType()->isPointerTy() ? argument.getPointeeInMemoryValueType() : nullptr;
    TypeId id = type(pointee ? pointee : argument.getType());
    types.push_back(id && pointee ? out_.pointerType(id, argument.getType()->getPointerAddressSpace()) : id);
  }
  if (is_contained(types, TypeId()) || function.isVarArg()) {
    compilation_.refuse(function, "DXIL cannot express the signature " + spelling(*function.getFunctionType()));
    return {};
  }
  return out_.addFunction(function.getName(), out_.functionType(types[0], ArrayRef(types).drop_front()),
                          attributesOf(function),
                          function.hasLocalLinkage() && !compilation_.isEntry(function) ? dxil::Linkage::Internal
                                                                                        : dxil::Linkage::External);
}

/// A hint's first operand is the hint itself.
dxil::MetadataId SymbolTable::hint(const MDNode &original, ArrayRef<dxil::MetadataId> contents) {
  dxil::MetadataId &made = hints_[&original];
  if (made)
    return made;
  SmallVector<dxil::MetadataId, 3> operands(1);
  append_range(operands, contents);
  made = out_.addMetadata({.distinct = true}, operands);
  return out_[made].operands[0] = made;
}

dxil::MetadataId SymbolTable::loopHint(const MDNode &loop) {
  for (const Metadata *operand : loop.operands()) {
    const auto *property = dyn_cast_if_present<MDTuple>(operand);
    const auto *name =
        property && property->getNumOperands() ? dyn_cast_if_present<MDString>(property->getOperand(0)) : nullptr;
    if (!name)
      continue;
    auto *count = mdconst::dyn_extract_or_null<ConstantInt>(property->operands().back());
    if (name->getString() == "llvm.loop.unroll.count" && count)
      return hint(loop, out_.metadataTuple(
                            {out_.metadataString(name->getString()), out_.metadataI32(count->getLimitedValue())}));
    if (name->getString() == "llvm.loop.unroll.full" || name->getString() == "llvm.loop.unroll.disable")
      return hint(loop, out_.metadataTuple(out_.metadataString(name->getString())));
  }
  return {};
}

dxil::MetadataId SymbolTable::branchHint(const Instruction &branch) {
  using enum dxil::ControlFlowHint;
  for (dxil::ControlFlowHint known : {ForceCase, Branch, Flatten})
    if (ir::hasHint(branch, known))
      return hint(*branch.getMetadata(ir::HintMetadata),
                  {out_.metadataString(ir::HintMetadata), out_.metadataI32(unsigned(known))});
  return {};
}

dxil::LocationId SymbolTable::location(const DILocation *location) {
  if (!location)
    return {};
  dxil::LocationId &id = locations_[location];
  if (!id)
    id = out_.addLocation({location->getFilename(), location->getLine(), location->getColumn()});
  return id;
}

} // namespace dxkiln::passes
