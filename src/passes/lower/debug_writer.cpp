// The order of each node's fields is that of dxil/debug_nodes.cpp. Of an input that is LLVM IR, only lines are kept.
#include "passes/lower/debug_writer.h"

#include "dxil/debug_nodes.h"
#include "ir/array_layout.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Bitcode/LLVMBitCodes.h>

namespace dxkiln::passes {
using namespace llvm;
using namespace llvm::bitc;

namespace {

constexpr unsigned FullDebug = 1, SubprogramsField = 10, GlobalsField = 11;
constexpr const MDNode *Null = nullptr;

} // namespace

struct DebugWriter::Field {
  template <typename Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  Field(Number value) : number(uint64_t(value)) {}
  Field(StringRef text) : text(text) {}
  Field(const MDNode *node) : node(node) {}
  Field(Id made) : made(made) {}

  std::optional<uint64_t> number;
  StringRef text;
  const MDNode *node = nullptr;
  Id made;
};

DebugWriter::DebugWriter(Compilation &compilation, dxil::Module &out) : compilation_(compilation), out_(out) {
  const Module &module = compilation.module;
  const auto units = module.debug_compile_units();
  mainFile_ =
      units.empty() ? DIFile::get(module.getContext(), module.getModuleIdentifier(), "") : (*units.begin())->getFile();
  const Id none = out_.metadataTuple({});
  unit_ = make(METADATA_COMPILE_UNIT,
               {dwarf::DW_LANG_C_plus_plus, mainFile_, StringRef("dxkiln"), compilation.options.optimize, Null, 0, Null,
                FullDebug, none, Null, Null, Null, Null, 0},
               /*distinct=*/true);
}

dxil::MetadataId DebugWriter::make(unsigned code, ArrayRef<Field> fields, bool distinct) {
  // Strings come first: LLVM 3.7 cannot read a reference to a later one.
  SmallVector<Id, 20> operands;
  for (const Field &field : fields)
    operands.push_back(field.number ? out_.addMetadata({.kind = dxil::MetadataKind::Number, .number = *field.number})
                       : field.text.empty() ? field.made
                                            : out_.metadataString(field.text));
  const Id made = out_.addMetadata({.kind = code ? dxil::MetadataKind::Debug : dxil::MetadataKind::Tuple,
                                    .distinct = distinct,
                                    .debugCode = uint8_t(code)},
                                   operands);
  for (auto [position, field] : enumerate(fields))
    if (field.node)
      references_.push_back({made, unsigned(position), field.node});
  return made;
}

dxil::MetadataId DebugWriter::nodeFor(const MDNode *node) {
  if (!node)
    return {};
  if (Id known = nodes_.lookup(node))
    return known;
  const Id made = translate(*node);
  return nodes_[node] = made;
}

dxil::MetadataId DebugWriter::translate(const MDNode &node) {
  if (isa<MDTuple>(node)) {
    SmallVector<Field> elements;
    for (const Metadata *element : node.operands())
      elements.push_back(cast_if_present<MDNode>(element));
    return make(0, elements);
  }
  if (const auto *place = dyn_cast<DILocation>(&node))
    return make(METADATA_LOCATION, {place->getLine(), place->getColumn(), place->getScope(), callSiteOf(*place)},
                place->isDistinct());
  if (const auto *local = dyn_cast<DILocalVariable>(&node))
    return make(METADATA_LOCAL_VAR,
                {local->getArg() ? dxil::ArgumentTag : dxil::AutoVariableTag, local->getScope(), local->getName(),
                 local->getFile(), local->getLine(), local->getType(), local->getArg(), 0});
  return isa<DIFile, DILocalScope>(node) ? translateScope(node) : translateType(node);
}

dxil::MetadataId DebugWriter::translateScope(const MDNode &node) {
  if (const auto *file = dyn_cast<DIFile>(&node))
    return make(METADATA_FILE, {file->getFilename(), file->getDirectory()});
  if (const auto *block = dyn_cast<DILexicalBlock>(&node))
    return make(METADATA_LEXICAL_BLOCK, {block->getScope(), block->getFile(), block->getLine(), block->getColumn()},
                /*distinct=*/true);
  if (const auto *block = dyn_cast<DILexicalBlockFile>(&node))
    return make(METADATA_LEXICAL_BLOCK_FILE, {block->getScope(), block->getFile(), 0});
  const auto &function = cast<DISubprogram>(node);
  const MDNode *type = compilation_.isHlsl ? function.getType()
                                           : DISubroutineType::get(node.getContext(), DINode::FlagZero, 0,
                                                                   MDTuple::get(node.getContext(), {nullptr}));
  const dxil::FunctionId code = functions_.lookup(&function);
  const MDNode *file = function.getFile() ? function.getFile() : mainFile_;
  return subprograms_.emplace_back(
      make(METADATA_SUBPROGRAM,
           {file, function.getName(), code && out_[code].name != function.getName() ? out_[code].name : StringRef(),
            file, function.getLine(), type, false, true, function.getScopeLine(), Null, 0, 0, DINode::FlagPrototyped,
            compilation_.options.optimize, code ? out_.metadataValue(code) : Id(), Null, Null, Null},
           /*distinct=*/true));
}

dxil::MetadataId DebugWriter::translateType(const MDNode &node) {
  if (const auto *range = dyn_cast<DISubrange>(&node))
    return make(METADATA_SUBRANGE, {cast<ConstantInt *>(range->getCount())->getSExtValue(), 0});
  if (const auto *parameter = dyn_cast<DITemplateTypeParameter>(&node))
    return make(METADATA_TEMPLATE_TYPE, {parameter->getName(), parameter->getType()});
  if (const auto *parameter = dyn_cast<DITemplateValueParameter>(&node))
    return make(METADATA_TEMPLATE_VALUE,
                {parameter->getTag(), parameter->getName(), parameter->getType(),
                 out_.metadataI32(mdconst::extract<ConstantInt>(parameter->getValue())->getZExtValue())});
  if (const auto *signature = dyn_cast<DISubroutineType>(&node))
    return make(METADATA_SUBROUTINE_TYPE, {0, signature->getTypeArray().get()});
  if (const auto *basic = dyn_cast<DIBasicType>(&node))
    return make(METADATA_BASIC_TYPE, {basic->getTag(), basic->getName(), basic->getSizeInBits(),
                                      basic->getAlignInBits(), basic->getEncoding()});
  const auto &type = cast<DIType>(node);
  const auto *composite = dyn_cast<DICompositeType>(&type);
  // LLVM 3.7 wants a file for every class.
  SmallVector<Field, 15> fields = {type.getTag(),
                                   type.getName(),
                                   mainFile_,
                                   type.getLine(),
                                   Null,
                                   composite ? composite->getBaseType() : cast<DIDerivedType>(type).getBaseType(),
                                   type.getSizeInBits(),
                                   type.getAlignInBits(),
                                   type.getOffsetInBits(),
                                   type.getFlags()};
  if (composite)
    fields.append({composite->getElements().get(), 0, Null, composite->getTemplateParams().get()});
  fields.push_back(Null);
  return make(composite ? METADATA_COMPOSITE_TYPE : METADATA_DERIVED_TYPE, fields);
}

dxil::MetadataId DebugWriter::translate(const DIGlobalVariable &global, dxil::GlobalId storage) {
  return make(METADATA_GLOBAL_VAR,
              {unit_, global.getName(), storage ? out_[storage].name : StringRef(), global.getFile(), global.getLine(),
               global.getType(), false, true, storage ? out_.metadataValue(storage) : Id(), Null});
}

void DebugWriter::beginFunction(Function &function, dxil::FunctionId id) {
  resolveReferences();
  locations_.clear();
  current_ = function.getSubprogram();
  if (!current_)
    current_ =
        DISubprogram::getDistinct(function.getContext(), mainFile_, function.getName(), "", mainFile_, 0, nullptr, 0,
                                  nullptr, 0, 0, DINode::FlagZero, DISubprogram::SPFlagZero, nullptr);
  functions_[current_] = id;
  // In LLVM IR, it may have been met as a callee. Those nodes stay without a function.
  if (!compilation_.isHlsl)
    nodes_.clear();
  nodeFor(current_);
}

/// Code of another function without a note of its call counts as called from this one's first line.
const DILocation *DebugWriter::callSiteOf(const DILocation &location) const {
  if (location.getInlinedAt() || location.getScope()->getSubprogram() == current_)
    return location.getInlinedAt();
  return DILocation::get(location.getContext(), current_->getLine(), 0, const_cast<DISubprogram *>(current_));
}

dxil::LocationId DebugWriter::location(const DILocation *location) {
  if (!location)
    return {};
  dxil::LocationId &id = locations_[location];
  if (id)
    return id;
  return id = out_.addLocation({location->getFilename(), location->getLine(), location->getColumn(),
                                nodeFor(location->getScope()), nodeFor(callSiteOf(*location))});
}

void DebugWriter::resolveReferences() {
  while (!references_.empty()) {
    const auto [user, position, target] = references_.pop_back_val();
    const Id made = nodeFor(target);
    out_[user].operands[position] = made;
  }
}

dxil::MetadataId DebugWriter::piece(std::optional<DbgVariableFragmentInfo> fragment) {
  Id &known =
      pieces_[fragment ? std::pair(fragment->OffsetInBits, fragment->SizeInBits) : std::pair<uint64_t, uint64_t>()];
  if (!known)
    known = fragment ? make(METADATA_EXPRESSION, {dwarf::DW_OP_bit_piece, fragment->OffsetInBits, fragment->SizeInBits})
                     : make(METADATA_EXPRESSION, {});
  return known;
}

dxil::InstructionId DebugWriter::call(StringRef name, ArrayRef<dxil::Value> arguments, const DILocation *place) {
  dxil::FunctionId callee = out_.findFunction(name);
  if (!callee) {
    const SmallVector<dxil::TypeId, 4> parameters(map_range(arguments, [&](auto value) { return out_.typeOf(value); }));
    callee = out_.addFunction(name, out_.functionType(dxil::types::Void, parameters),
                              out_.attributeList({{dxil::AttributeKind::NoUnwind}, {dxil::AttributeKind::ReadNone}}));
  }
  return out_.appendCall(callee, arguments, location(place));
}

/// The piece is the first run of adjacent elements, and `dx.dbg.varlayout` says how such runs repeat.
void DebugWriter::declareArray(const DbgVariableRecord &record, dxil::Value array) {
  ir::ArrayLayout layout = ir::ArrayLayout::decode(*record.getExpression());
  uint64_t runBits = layout.elementBits;
  if (!compilation_.interface.native16BitTypes)
    runBits = std::max<uint64_t>(runBits, 32);
  for (; !layout.dimensions.empty() && layout.dimensions.back().strideBits == runBits; layout.dimensions.pop_back())
    runBits *= layout.dimensions.back().count;
  const Id run = piece(ir::pieceOf(*record.getVariable(), layout.firstBit, runBits)->getFragmentInfo());
  const dxil::InstructionId made =
      call("llvm.dbg.declare", {out_.metadataValue(array), nodeFor(record.getVariable()), run}, record.getDebugLoc());
  SmallVector<Id> numbers = {out_.metadataI32(layout.firstBit)};
  for (auto [strideBits, count] : layout.dimensions)
    numbers.append({out_.metadataI32(strideBits), out_.metadataI32(count)});
  if (!layout.dimensions.empty())
    out_.attach(made, "dx.dbg.varlayout", out_.metadataTuple(numbers));
}

void DebugWriter::describe(const DbgVariableRecord &record, dxil::Value value) {
  if (!record.isDbgDeclare())
    call("llvm.dbg.value",
         {out_.metadataValue(value), out_.i64(0), nodeFor(record.getVariable()),
          piece(record.getExpression()->getFragmentInfo())},
         record.getDebugLoc());
  else if (const auto *array = out_.find<dxil::Instruction>(value);
           array && array->kind == dxil::InstructionKind::Alloca)
    declareArray(record, value);
}

void DebugWriter::finish() {
  DenseMap<const DIGlobalVariableExpression *, dxil::GlobalId> storage;
  for (const GlobalVariable &global : compilation_.module.globals())
    if (const auto *node = dyn_cast_if_present<DIGlobalVariableExpression>(global.getMetadata(LLVMContext::MD_dbg)))
      storage[node] = out_.findGlobal(global.getName());
  SmallVector<Id> globals;
  if (compilation_.isHlsl)
    for (const DICompileUnit *unit : compilation_.module.debug_compile_units())
      for (const DIGlobalVariableExpression *global : unit->getGlobalVariables())
        globals.push_back(translate(*global->getVariable(), storage.lookup(global)));
  resolveReferences();
  const MutableArrayRef<Id> unit = out_[unit_].operands;
  unit[SubprogramsField] = out_.metadataTuple(subprograms_);
  unit[GlobalsField] = globals.empty() ? Id() : out_.metadataTuple(globals);
  out_.setNamedMetadata("llvm.dbg.cu", unit_);
  auto flag = [&](StringRef name, uint32_t value) {
    return out_.metadataTuple({out_.metadataI32(Module::Warning), out_.metadataString(name), out_.metadataI32(value)});
  };
  out_.setNamedMetadata("llvm.module.flags", {flag("Dwarf Version", 4), flag("Debug Info Version", 3)});
}

} // namespace dxkiln::passes
