// Reads the blocks and records of bitcode, and the module's attributes, types and symbols.
#include "dxil/bitcode/reader.h"
#include "dxil/typing.h"
#include "support/error.h"

#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {

using namespace llvm::bitc;

constexpr uint64_t MaxTypeParts = 1 << 16;
constexpr unsigned MaxAddressSpace = (1 << 24) - 1;
constexpr unsigned MaxAttributes = 1 << 12;

llvm::Expected<Module> readBitcode(llvm::ArrayRef<uint8_t> bytes, bool functionBodies) {
  if (bytes.size() < 4 || llvm::support::endian::read32le(bytes.data()) != encoding::Magic)
    return inputError("the program is not LLVM bitcode");
  return BitcodeReader(bytes.drop_front(4)).read(functionBodies);
}

BitcodeReader::BitcodeReader(llvm::ArrayRef<uint8_t> bytes)
    : stream_(bytes), budget_(std::min<uint64_t>(bytes.size() * 16 + 4096, Value::MaxIndex / 4)) {}

llvm::Expected<Module> BitcodeReader::read(bool functionBodies) {
  module_.triple.clear();
  BitReader::Entry entry = {};
  if (advance(entry) && require(entry.kind == BitReader::Entry::Block && entry.number == MODULE_BLOCK_ID,
                                "it does not start with an LLVM 3.7 module"))
    readBlock(
        MODULE_BLOCK_ID, [&](unsigned code) { readModuleRecord(code); },
        [&](unsigned id) {
          if (functionBodies || id != FUNCTION_BLOCK_ID)
            return readModuleBlock(id);
          ++bodiesRead_;
          stream_.skipBlock();
        });
  if (!failed())
    finishModule();
  if (failed())
    return inputError("cannot read the bitcode: " + fault_);
  return std::move(module_);
}

void BitcodeReader::fail(const llvm::Twine &cause) {
  if (!failed())
    fault_ = (cause + " (near byte " + llvm::Twine(stream_.bytesRead() + 4) + ")").str();
}

bool BitcodeReader::advance(BitReader::Entry &entry) {
  entry = stream_.advance();
  fields_ = stream_.fields();
  return require(entry.kind != BitReader::Entry::Fault, stream_.fault()) && spend(1 + fields_.size());
}

bool BitcodeReader::spend(uint64_t items) {
  if (require(items <= budget_, "it declares more than a module of its size can hold"))
    budget_ -= items;
  return !failed();
}

void BitcodeReader::readBlock(unsigned id, Callback onRecord, Callback onBlock) {
  stream_.enterBlock(id);
  for (BitReader::Entry entry = {}; !failed() && advance(entry) && entry.kind != BitReader::Entry::End;) {
    if (entry.kind == BitReader::Entry::Record)
      onRecord(entry.number);
    else
      onBlock ? onBlock(entry.number) : stream_.skipBlock();
  }
}

uint32_t BitcodeReader::nextUpTo(uint32_t most) {
  uint64_t number = next();
  return require(number <= most, "a number is out of range") ? number : 0;
}

uint32_t BitcodeReader::alignmentFromCode(uint64_t code) {
  return require(code <= 30, "an alignment is too large") ? 1U << code >> 1 : 0;
}

std::string BitcodeReader::nextText(bool endsWithZero) {
  std::string text;
  while (more()) {
    char letter = char(next());
    if (endsWithZero && letter == 0)
      break;
    text += letter;
  }
  return text;
}

TypeId BitcodeReader::nextType() {
  uint64_t number = next();
  return require(number < types_.size(), "a type is not defined") ? types_[number] : types::I32;
}

TypeId BitcodeReader::nextDataType() {
  TypeId type = nextType();
  return require(isDataType(module_[type]), "a type cannot hold data") ? type : types::I32;
}

AttributesId BitcodeReader::nextAttributes() {
  uint32_t number = nextUpTo(attributeLists_.size());
  return number ? attributeLists_[number - 1] : AttributesId();
}

Linkage BitcodeReader::nextLinkage() {
  using enum Linkage;
  uint64_t code = next();
  for (Linkage linkage : {External, Appending, Internal, ExternalWeak, Common, Private, AvailableExternally, WeakAny,
                          WeakODR, LinkOnceAny, LinkOnceODR})
    if (code == uint64_t(linkage))
      return linkage;
  fail("a linkage is unknown");
  return External;
}

void BitcodeReader::readModuleBlock(unsigned id) {
  switch (id) {
  case BLOCKINFO_BLOCK_ID: return stream_.readBlockInfo();
  case PARAMATTR_GROUP_BLOCK_ID: return readBlock(id, [&](unsigned) { readAttributeGroup(); });
  case PARAMATTR_BLOCK_ID: return readBlock(id, [&](unsigned) { readAttributeList(); });
  case TYPE_BLOCK_ID_NEW: return readBlock(id, [&](unsigned code) { readTypeRecord(code); });
  case VALUE_SYMTAB_BLOCK_ID: return readBlock(id, [&](unsigned code) { readSymbol(code); });
  case CONSTANTS_BLOCK_ID: return readConstants();
  case METADATA_BLOCK_ID: return readMetadata();
  case FUNCTION_BLOCK_ID: return readFunction();
  default: return stream_.skipBlock();
  }
}

void BitcodeReader::readModuleRecord(unsigned code) {
  switch (code) {
  case MODULE_CODE_VERSION: require(next() == 1, "its version is not that of LLVM 3.7"); break;
  case MODULE_CODE_TRIPLE: module_.triple = nextText(); break;
  case MODULE_CODE_DATALAYOUT: module_.native16BitTypes = llvm::StringRef(nextText()).contains("-i16:16"); break;
  case MODULE_CODE_GLOBALVAR: readGlobal(); break;
  case MODULE_CODE_FUNCTION: readFunctionDeclaration(); break;
  case MODULE_CODE_ALIAS_OLD:
  case MODULE_CODE_ASM: fail("DXIL has no aliases or assembly code"); break;
  default: break;
  }
}

void BitcodeReader::readAttributeGroup() {
  std::vector<Attribute> &group = attributeGroups_[next()];
  // LLVM's reader, which the compiler runs after this one, makes a table that long.
  constexpr uint32_t MaxPosition = 4096;
  uint32_t position = nextUpTo(~0U);
  require(position <= MaxPosition || position == Attribute::OnFunction, "an attribute is for no parameter");
  while (more()) {
    Attribute attribute = {.position = position};
    uint64_t form = next();
    if (form == encoding::KeyOnly || form == encoding::KeyAndText) {
      // A metadata string keeps the text alive for as long as the module.
      auto keptText = [&] { return module_[module_.metadataString(nextText(true))].string; };
      attribute.key = keptText();
      attribute.text = form == encoding::KeyAndText ? keptText() : "";
    } else {
      attribute.kind = AttributeKind(nextUpTo(unsigned(AttributeKind::ArgumentMemoryOnly)));
      attribute.number = form == encoding::WithNumber ? next() : 0;
      require(form <= encoding::WithNumber && attribute.kind != AttributeKind::String, "an attribute is unknown");
    }
    group.push_back(attribute);
  }
}

void BitcodeReader::readAttributeList() {
  llvm::SmallVector<Attribute, 8> attributes;
  while (more()) {
    auto group = attributeGroups_.find(next());
    if (!require(group != attributeGroups_.end(), "a group of attributes is not defined"))
      return;
    for (const Attribute &attribute : group->second)
      if (spend(1 + attribute.key.size() + attribute.text.size()))
        attributes.push_back(attribute);
    require(attributes.size() <= MaxAttributes, "a function has too many attributes");
  }
  attributeLists_.push_back(module_.attributeList(attributes));
}

void BitcodeReader::readTypeRecord(unsigned code) {
  if (code == TYPE_CODE_NUMENTRY)
    return;
  if (code == TYPE_CODE_STRUCT_NAME) {
    pendingName_ = nextText();
    return;
  }
  TypeId id = readType(code);
  types_.push_back(id);
  typeExtents_.resize(module_.all<Type>().size());
  const Type &type = module_[id];
  Extent extent;
  if (type.element)
    extent.include(typeExtents_[type.element.index]);
  for (TypeId member : type.members)
    extent.include(typeExtents_[member.index]);
  if (!type.name.empty())
    extent.parts = 1;
  typeExtents_[id.index] = extent;
  require(extent.depth <= MaxNesting && extent.parts <= MaxTypeParts, "a type is too complex");
}

TypeId BitcodeReader::readType(unsigned code) {
  switch (code) {
  case TYPE_CODE_VOID: return types::Void;
  case TYPE_CODE_HALF: return types::F16;
  case TYPE_CODE_FLOAT: return types::F32;
  case TYPE_CODE_DOUBLE: return types::F64;
  case TYPE_CODE_LABEL: return types::Label;
  case TYPE_CODE_METADATA: return types::Metadata;
  case TYPE_CODE_INTEGER: {
    uint64_t bits = next();
    return require(bits >= 1 && bits <= 64, "an integer is not 1 to 64 bits wide") ? module_.integerType(bits)
                                                                                   : types::I32;
  }
  case TYPE_CODE_POINTER: {
    TypeId target = nextType();
    require(module_[target].kind >= TypeKind::Integer, "a pointer points to no data");
    return module_.pointerType(target, more() ? nextUpTo(MaxAddressSpace) : 0);
  }
  case TYPE_CODE_ARRAY: {
    uint32_t count = nextUpTo(~0U);
    return module_.arrayType(nextDataType(), count);
  }
  case TYPE_CODE_VECTOR: {
    uint32_t count = nextUpTo(1 << 16);
    TypeId element = nextType();
    require(count != 0 && module_[element].bits != 0, "a vector does not hold numbers");
    return module_.vectorType(element, count);
  }
  case TYPE_CODE_FUNCTION: {
    require(next() == 0, "a function takes a variable number of arguments");
    TypeId result = nextType();
    require(result == types::Void || isDataType(module_[result]), "a function cannot return its result's type");
    llvm::SmallVector<TypeId, 20> parameters;
    while (more()) {
      parameters.push_back(nextType());
      require(parameters.back() == types::Metadata || isDataType(module_[parameters.back()]), "bad parameter type");
    }
    return module_.functionType(result, parameters);
  }
  case TYPE_CODE_STRUCT_ANON:
  case TYPE_CODE_STRUCT_NAMED:
  case TYPE_CODE_OPAQUE: return readStruct(code);
  default: fail("a type is not one of DXIL's"); return types::I32;
  }
}

TypeId BitcodeReader::readStruct(unsigned code) {
  bool packed = next() != 0;
  llvm::SmallVector<TypeId, 16> members;
  while (more())
    members.push_back(nextDataType());
  if (code == TYPE_CODE_STRUCT_ANON)
    return module_.structType("", members, packed);
  std::string name = std::exchange(pendingName_, {});
  if (name.empty() || module_.findStruct(name))
    name += ".unnamed." + std::to_string(types_.size());
  return code == TYPE_CODE_OPAQUE ? module_.opaqueType(name) : module_.structType(name, members, packed);
}

void BitcodeReader::readGlobal() {
  Global global = {.valueType = nextDataType()};
  uint32_t bits = nextUpTo(MaxAddressSpace << 2 | 3);
  global.isConstant = (bits & 1) != 0;
  global.addressSpace = bits >> 2;
  if (!(bits & encoding::GlobalHasType)) {
    global.addressSpace = module_[global.valueType].addressSpace;
    global.valueType = pointee(global.valueType);
  }
  uint64_t initializer = next();
  global.linkage = nextLinkage();
  global.alignment = alignmentFromCode(next());
  // The section, the visibility and the thread-local mode come first.
  global.unnamedAddress = fields_.size() > 3 && fields_[3] != 0;
  GlobalId id = module_.addGlobal(global);
  values_.emplace_back(id);
  if (initializer)
    initializers_.emplace_back(id, initializer - 1);
}

void BitcodeReader::readFunctionDeclaration() {
  TypeId type = nextType();
  if (module_[type].kind == TypeKind::Pointer)
    type = module_[type].element;
  next(); // The calling convention.
  bool isDeclaration = next() != 0;
  Linkage linkage = nextLinkage();
  AttributesId attributes = nextAttributes();
  if (!require(module_[type].kind == TypeKind::Function, "a function has no function type"))
    return;
  FunctionId id = module_.addFunction("", type, attributes, linkage);
  module_[id].alignment = alignmentFromCode(next());
  // The section, the visibility and the garbage collector come first.
  module_[id].unnamedAddress = fields_.size() > 3 && fields_[3] != 0;
  values_.emplace_back(id);
  if (!isDeclaration)
    definitions_.push_back(id);
}

void BitcodeReader::readSymbol(unsigned code) {
  uint64_t number = next();
  std::string name = nextText();
  Value named;
  if (code == VST_CODE_BBENTRY && function_ && number < module_[function_].blocks.size())
    named = module_[function_].blocks[number];
  else if (code == VST_CODE_ENTRY && number < values_.size() && values_[number].kind() != ValueKind::Constant)
    named = values_[number];
  if (!require(named && named.isConstant() != bool(function_), "a name belongs to no value"))
    return;
  // A call learns its opcode from the callee's name.
  if (function_ || (require(bodiesRead_ == 0, "a name comes after the code") &&
                    require(!module_.findGlobal(name) && !module_.findFunction(name), "two symbols have one name")))
    module_.setName(named, name);
}

void BitcodeReader::finishModule() {
  require(bodiesRead_ == definitions_.size(), "a function's body is missing");
  for (auto [id, number] : initializers_)
    if (require(number < values_.size() && module_.typeOf(values_[number]) == module_[id].valueType,
                "an initial value does not suit its variable"))
      module_[id].initializer = values_[number];
}

} // namespace dxkiln::dxil
