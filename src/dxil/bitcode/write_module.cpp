// Writes everything in a module but the bodies of its functions.
#include "dxil/bitcode/writer.h"
#include "dxil/debug_nodes.h"

namespace dxkiln::dxil {

using namespace llvm::bitc;

std::vector<uint8_t> writeBitcode(const Module &module, WriteOptions options) {
  return BitcodeWriter(module, options).write();
}

std::vector<uint8_t> BitcodeWriter::write() {
  stream_.enterBlock(MODULE_BLOCK_ID, 3);
  add(1);
  emit(MODULE_CODE_VERSION);
  writeAttributes();
  writeTypes();
  addText(module_.triple);
  emit(MODULE_CODE_TRIPLE);
  addText(module_.dataLayout());
  emit(MODULE_CODE_DATALAYOUT);
  writeSymbols();
  writeConstants();
  writeMetadata();
  writeAttachmentKinds();
  writeSymbolNames();
  for (FunctionId id : module_.all<Function>())
    if (options_.functionBodies && !module_[id].isDeclaration())
      writeFunction(module_[id]);
  stream_.exitBlock();
  return stream_.finish();
}

void BitcodeWriter::emit(unsigned code, unsigned abbreviation) {
  stream_.record(code, record_, abbreviation);
  record_.clear();
}

unsigned BitcodeWriter::abbreviateText(unsigned code) {
  return stream_.abbreviate(code, {{Field::Array}, {Field::Fixed, 8}});
}

/// A list is written as groups, one for each position that has attributes.
void BitcodeWriter::writeAttributes() {
  if (numbering_.attributeLists.items().empty())
    return;
  llvm::SmallVector<unsigned, 8> lastGroups;
  unsigned group = 0;
  stream_.enterBlock(PARAMATTR_GROUP_BLOCK_ID, 3);
  for (AttributesId list : numbering_.attributeLists.items()) {
    for (llvm::ArrayRef<Attribute> rest = module_.attributes(list); !rest.empty();) {
      uint32_t position = rest.front().position;
      add(++group);
      add(position);
      while (!rest.empty() && rest.front().position == position)
        addAttribute(rest.consume_front());
      emit(PARAMATTR_GRP_CODE_ENTRY);
    }
    lastGroups.push_back(group);
  }
  stream_.exitBlock();

  group = 0;
  stream_.enterBlock(PARAMATTR_BLOCK_ID, 3);
  for (unsigned last : lastGroups) {
    while (group != last)
      add(++group);
    emit(PARAMATTR_CODE_ENTRY);
  }
  stream_.exitBlock();
}

void BitcodeWriter::addAttribute(const Attribute &attribute) {
  if (attribute.kind != AttributeKind::String) {
    add(attribute.number ? encoding::WithNumber : encoding::Plain);
    add(unsigned(attribute.kind));
    if (attribute.number)
      add(attribute.number);
    return;
  }
  add(attribute.text.empty() ? encoding::KeyOnly : encoding::KeyAndText);
  addText(attribute.key);
  add(0);
  if (!attribute.text.empty()) {
    addText(attribute.text);
    add(0);
  }
}

void BitcodeWriter::writeTypes() {
  stream_.enterBlock(TYPE_BLOCK_ID_NEW, 4);
  unsigned nameAbbreviation = abbreviateText(TYPE_CODE_STRUCT_NAME);
  add(numbering_.types.items().size());
  emit(TYPE_CODE_NUMENTRY);
  for (TypeId id : numbering_.types.items()) {
    if (!module_[id].name.empty()) {
      addText(module_[id].name);
      emit(TYPE_CODE_STRUCT_NAME, nameAbbreviation);
    }
    emit(addTypeFields(module_[id]));
  }
  stream_.exitBlock();
}

unsigned BitcodeWriter::addTypeFields(const Type &type) {
  auto addMembers = [&] {
    for (TypeId member : type.members)
      addType(member);
  };
  switch (type.kind) {
  case TypeKind::Label: return TYPE_CODE_LABEL;
  case TypeKind::Metadata: return TYPE_CODE_METADATA;
  case TypeKind::Integer: add(type.bits); return TYPE_CODE_INTEGER;
  case TypeKind::Float: return type.bits == 16 ? TYPE_CODE_HALF : type.bits == 32 ? TYPE_CODE_FLOAT : TYPE_CODE_DOUBLE;
  case TypeKind::Pointer:
    addType(type.element);
    add(type.addressSpace);
    return TYPE_CODE_POINTER;
  case TypeKind::Array:
  case TypeKind::Vector:
    add(type.count);
    addType(type.element);
    return type.kind == TypeKind::Array ? TYPE_CODE_ARRAY : TYPE_CODE_VECTOR;
  case TypeKind::Struct:
    add(type.packed);
    addMembers();
    return type.opaque ? TYPE_CODE_OPAQUE : type.name.empty() ? TYPE_CODE_STRUCT_ANON : TYPE_CODE_STRUCT_NAMED;
  case TypeKind::Function:
    add(0); // It is not variadic.
    addType(type.element);
    addMembers();
    return TYPE_CODE_FUNCTION;
  default: return TYPE_CODE_VOID;
  }
}

void BitcodeWriter::writeSymbols() {
  for (GlobalId id : module_.all<Global>()) {
    const Global &global = module_[id];
    addType(global.valueType);
    add(global.addressSpace << 2 | encoding::GlobalHasType | unsigned(global.isConstant));
    add(global.initializer ? numbering_.numberOf(global.initializer) + 1 : 0);
    record_.append({uint64_t(global.linkage), encoding::alignmentCode(global.alignment), /*section=*/0});
    if (global.unnamedAddress)
      record_.append({/*visibility=*/0, /*threadLocal=*/0, 1, /*initializedElsewhere=*/0, /*dll=*/0, /*comdat=*/0});
    emit(MODULE_CODE_GLOBALVAR);
  }
  for (FunctionId id : module_.all<Function>()) {
    const Function &function = module_[id];
    bool hasBody = options_.functionBodies && !function.isDeclaration();
    Linkage linkage = hasBody || function.isDeclaration() ? function.linkage : Linkage::External;
    addType(function.type);
    record_.append({/*convention=*/0, !hasBody, uint64_t(linkage),
                    numbering_.attributeLists.numberPlusOne(function.attributes),
                    encoding::alignmentCode(function.alignment), /*section=*/0, /*visibility=*/0, /*collector=*/0,
                    function.unnamedAddress, /*prologue=*/0, /*dll=*/0, /*comdat=*/0, /*prefix=*/0, /*personality=*/0});
    emit(MODULE_CODE_FUNCTION);
  }
}

void BitcodeWriter::writeConstants() {
  if (numbering_.constants.items().empty())
    return;
  stream_.enterBlock(CONSTANTS_BLOCK_ID, 4);
  unsigned integerAbbreviation = stream_.abbreviate(CST_CODE_INTEGER, Field{Field::VBR, 8});
  TypeId current;
  for (ConstantId id : numbering_.constants.items()) {
    if (module_[id].type != current) {
      addType(current = module_[id].type);
      emit(CST_CODE_SETTYPE);
    }
    unsigned code = addConstantFields(module_[id]);
    emit(code, code == CST_CODE_INTEGER ? integerAbbreviation : 0);
  }
  stream_.exitBlock();
}

unsigned BitcodeWriter::addConstantFields(const Constant &constant) {
  switch (constant.kind) {
  case ConstantKind::Undef: return CST_CODE_UNDEF;
  case ConstantKind::Expression: return addExpressionFields(constant);
  case ConstantKind::Aggregate: {
    bool isInline = hasInlineElements(module_, constant);
    for (Value element : constant.operands)
      add(isInline ? module_.find<Constant>(element)->bits : numbering_.numberOf(element));
    return isInline ? CST_CODE_DATA : CST_CODE_AGGREGATE;
  }
  default: break;
  }
  if (constant.bits == 0)
    return CST_CODE_NULL;
  bool isFloat = constant.kind == ConstantKind::Float;
  add(isFloat ? constant.bits : encoding::signedCode(llvm::SignExtend64(constant.bits, module_[constant.type].bits)));
  return isFloat ? CST_CODE_FLOAT : CST_CODE_INTEGER;
}

unsigned BitcodeWriter::addExpressionFields(const Constant &constant) {
  InstructionKind kind = constant.expression;
  auto addOperands = [&](size_t typed) {
    for (auto [position, operand] : llvm::enumerate(constant.operands)) {
      if (position < typed)
        addType(module_.typeOf(operand));
      add(numbering_.numberOf(operand));
    }
  };
  if (kind == InstructionKind::GetElementPtr) {
    addType(module_[module_.typeOf(constant.operands[0])].element);
    addOperands(constant.operands.size());
    return constant.flags & flag::InBounds ? CST_CODE_CE_INBOUNDS_GEP : CST_CODE_CE_GEP_OLD;
  }
  if (isCast(kind)) {
    add(encoding::castCode(kind));
    addOperands(1);
    return CST_CODE_CE_CAST;
  }
  if (isBinary(kind)) {
    add(encoding::binaryCode(kind));
    addOperands(0);
    if (unsigned flags = encoding::flagsCode(kind, constant.flags))
      add(flags);
    return CST_CODE_CE_BINOP;
  }
  addOperands(kind == InstructionKind::Select ? 0 : 1);
  if (kind == InstructionKind::Select)
    return CST_CODE_CE_SELECT;
  add(unsigned(constant.predicate));
  return CST_CODE_CE_CMP;
}

void BitcodeWriter::writeMetadata() {
  if (numbering_.metadata.items().empty())
    return;
  stream_.enterBlock(METADATA_BLOCK_ID, 3);
  unsigned stringAbbreviation = abbreviateText(METADATA_STRING_OLD), nameAbbreviation = abbreviateText(METADATA_NAME);
  for (MetadataId id : numbering_.metadata.items()) {
    const Metadata &node = module_[id];
    if (node.kind == MetadataKind::String) {
      addText(node.string);
      emit(METADATA_STRING_OLD, stringAbbreviation);
    } else if (node.kind == MetadataKind::Value) {
      addType(module_.typeOf(node.value));
      add(numbering_.numberOf(node.value));
      emit(METADATA_VALUE);
    } else if (node.kind == MetadataKind::Tuple) {
      for (MetadataId operand : node.operands)
        add(numbering_.metadata.numberPlusOne(operand));
      emit(node.distinct ? METADATA_DISTINCT_NODE : METADATA_NODE);
    } else {
      addDebugFields(node);
      emit(node.debugCode);
    }
  }
  for (const NamedMetadata &named : module_.namedMetadata()) {
    addText(named.name);
    emit(METADATA_NAME, nameAbbreviation);
    for (MetadataId node : named.nodes)
      add(numbering_.metadata.numberOf(node));
    emit(METADATA_NAMED_NODE);
  }
  stream_.exitBlock();
}

void BitcodeWriter::addDebugFields(const Metadata &node) {
  DebugNodeShape shape = *debugNodeShape(node.debugCode);
  add(node.distinct);
  for (auto [position, operand] : llvm::enumerate(node.operands)) {
    DebugField field = debugField(shape, position);
    add(isReference(field) ? numbering_.metadata.numberPlusOne(operand) - (field == DebugField::RequiredNode)
                           : module_[operand].number);
  }
}

void BitcodeWriter::writeAttachmentKinds() {
  if (numbering_.attachmentKinds.empty())
    return;
  stream_.enterBlock(METADATA_BLOCK_ID, 3);
  for (auto [position, kind] : llvm::enumerate(numbering_.attachmentKinds)) {
    add(FirstAttachmentKind + position);
    addText(kind);
    emit(METADATA_KIND);
  }
  stream_.exitBlock();
}

void BitcodeWriter::writeSymbolNames() {
  stream_.enterBlock(VALUE_SYMTAB_BLOCK_ID, 4);
  unsigned abbreviation = stream_.abbreviate(VST_CODE_ENTRY, {{Field::VBR, 8}, {Field::Array}, {Field::Fixed, 8}});
  auto writeName = [&](Value symbol) {
    if (module_.name(symbol).empty())
      return;
    add(numbering_.numberOf(symbol));
    addText(module_.name(symbol));
    emit(VST_CODE_ENTRY, abbreviation);
  };
  for (GlobalId id : module_.all<Global>())
    writeName(id);
  for (FunctionId id : module_.all<Function>())
    writeName(id);
  stream_.exitBlock();
}

} // namespace dxkiln::dxil
