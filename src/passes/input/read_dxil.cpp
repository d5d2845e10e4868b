// Reads the parts of an input that are DXIL already: its metadata, and its calls of operations.
#include "passes/input/input.h"
#include "passes/legalize/handle_types.h"
#include "passes/legalize/legalize.h"
#include "passes/lower/symbol_table.h"

namespace dxkiln::passes {
using namespace llvm;
using dxil::OperandType;

namespace {

/// Copies metadata to a `dxil::Module`, so that one reader serves containers and text.
class MetadataCopier {
public:
  MetadataCopier(Compilation &compilation, dxil::Module &out) : out_(out), symbols_(compilation, out) {}

  dxil::MetadataId copy(Metadata *node, unsigned depth = 0) {
    constexpr unsigned MaxDepth = 16;
    if (auto *text = dyn_cast_if_present<MDString>(node))
      return out_.metadataString(text->getString());
    if (auto *constant = mdconst::dyn_extract_or_null<Constant>(node)) {
      dxil::Value value = translate(constant);
      return value ? out_.metadataValue(value) : dxil::MetadataId();
    }
    auto *tuple = dyn_cast_if_present<MDTuple>(node);
    if (!tuple || depth == MaxDepth)
      return {};
    if (auto [known, isNew] = copies_.try_emplace(tuple); !isNew)
      return known->second;
    SmallVector<dxil::MetadataId> operands;
    for (Metadata *operand : tuple->operands())
      operands.push_back(copy(operand, depth + 1));
    return copies_[tuple] = out_.metadataTuple(operands);
  }

private:
  dxil::Value translate(Constant *constant) {
    if (auto *function = dyn_cast<Function>(constant))
      return translate(*function);
    if (!constant->getType()->isPointerTy())
      return symbols_.constant(constant);
    // A resource's symbol. LLVM no longer knows what an `undef` pointer points to.
    dxil::TypeId standIn = out_.structType("resource", dxil::types::I32);
    auto *global = dyn_cast<GlobalVariable>(constant);
    if (!global || !global->hasName() || out_.findFunction(global->getName()))
      return out_.undef(out_.pointerType(standIn));
    dxil::GlobalId known = out_.findGlobal(global->getName());
    return known ? known : out_.addGlobal({.name = global->getName(), .valueType = standIn});
  }

  dxil::FunctionId translate(Function &function) {
    if (dxil::FunctionId known = out_.findFunction(function.getName()))
      return known;
    SmallVector<dxil::Attribute> attributes;
    for (Attribute attribute : function.getAttributes().getFnAttrs())
      if (attribute.isStringAttribute())
        attributes.push_back({.key = attribute.getKindAsString(), .text = attribute.getValueAsString()});
    return out_.addFunction(function.getName(), out_.functionType(dxil::types::Void, {}),
                            out_.attributeList(attributes));
  }

  dxil::Module &out_;
  SymbolTable symbols_;
  DenseMap<MDTuple *, dxil::MetadataId> copies_;
};

/// Null for a type that no parameter points to.
Type *translateType(const dxil::Module &module, dxil::TypeId id, LLVMContext &context, unsigned depth = 0) {
  constexpr unsigned MaxDepth = 32;
  const dxil::Type &type = module[id];
  switch (type.kind) {
  case dxil::TypeKind::Integer: return Type::getIntNTy(context, type.bits);
  case dxil::TypeKind::Float:
    return type.bits == 16   ? Type::getHalfTy(context)
           : type.bits == 32 ? Type::getFloatTy(context)
                             : Type::getDoubleTy(context);
  case dxil::TypeKind::Struct: return type.opaque ? nullptr : StructType::getTypeByName(context, type.name);
  case dxil::TypeKind::Array:
  case dxil::TypeKind::Vector:
    if (Type *element = depth < MaxDepth ? translateType(module, type.element, context, depth + 1) : nullptr)
      return type.kind == dxil::TypeKind::Array ? static_cast<Type *>(ArrayType::get(element, type.count))
                                                : FixedVectorType::get(element, type.count);
    return nullptr;
  default: return nullptr;
  }
}

bool fitsTable(Compilation &compilation, CallInst &call) {
  dxil::Opcode opcode = ir::opcodeOf(&call);
  if (opcode == dxil::Opcode::None)
    return false;
  const dxil::Operation &row = dxil::operation(opcode);
  StringRef className = call.getCalledFunction()->getName().substr(ir::OperationPrefix.size()).split('.').first;
  if (className != row.className() || call.arg_size() != row.operandCount + 1U ||
      !call.getArgOperand(0)->getType()->isIntegerTy(32))
    return false;
  Type *overload = ir::overloadOf(call);
  bool takesStruct = row.overloads() == "u", takesResource = row.overloads() == "o";
  if (row.isOverloaded() && !takesResource &&
      !(overload &&
        (takesStruct || row.allowsOverload(ir::scalarKind(overload->getScalarType()), overload->isVectorTy()))))
    return false;
  auto fits = [&](Type *type, OperandType expected) {
    if (expected == OperandType::Handle)
      return isDxilHandle(type);
    if (expected == OperandType::Overload && (takesStruct || takesResource))
      return takesResource || type->isPointerTy();
    return type == compilation.builder.operandType(expected, overload);
  };
  return fits(call.getType(), row.result) && all_of(seq<unsigned>(row.operandCount), [&](unsigned position) {
           return fits(ir::argument(call, position)->getType(), row.operands[position]);
         });
}

} // namespace

Expected<dxil::Interface> readDxilMetadata(Compilation &compilation) {
  dxil::Module module;
  MetadataCopier copier(compilation, module);
  for (NamedMDNode &list : compilation.module.named_metadata()) {
    if (!list.getName().starts_with("dx."))
      continue;
    SmallVector<dxil::MetadataId> nodes;
    for (MDNode *node : list.operands())
      if (dxil::MetadataId copy = copier.copy(node))
        nodes.push_back(copy);
    module.setNamedMetadata(list.getName(), nodes);
  }
  Expected<dxil::Interface> interface = dxil::readInterface(module);
  if (!interface)
    return interface;
  for (dxil::Resource &resource : interface->resources) {
    resource.typeName.clear();
    resource.contents.reset();
    resource.usedMembers.clear();
    resource.properties.componentCount *= 4;
    if (resource.count != 1)
      resource.dimensions = {resource.count == dxil::Resource::Unbounded ? 0 : resource.count};
  }
  return interface;
}

void restorePointeeTypes(const dxil::Module &typed, Module &module) {
  for (Function &function : module) {
    dxil::FunctionId id = isUserFunction(function) ? typed.findFunction(function.getName()) : dxil::FunctionId();
    if (!id)
      continue;
    for (auto [parameter, type] : zip(function.args(), typed[typed[id].type].members))
      if (parameter.getType()->isPointerTy() && typed[type].kind == dxil::TypeKind::Pointer &&
          !parameter.getPointeeInMemoryValueType())
        if (Type *pointee = translateType(typed, typed[type].element, module.getContext()))
          parameter.addAttr(Attribute::getWithByRefType(module.getContext(), pointee));
  }
}

void checkOperations(Compilation &compilation) {
  for (Function &function : compilation.module) {
    if (!function.getName().starts_with(ir::OperationPrefix))
      continue;
    if (!function.isDeclaration() || function.arg_empty() || function.hasAddressTaken())
      return compilation.refuse(function, "an operation must be a declaration with an opcode, and can only be called");
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user); call && !fitsTable(compilation, *call))
        return compilation.refuse(*call,
                                  "the call of " + function.getName() + " does not match its opcode's signature");
  }
}

} // namespace dxkiln::passes
