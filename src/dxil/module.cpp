// Building and querying a module.
#include "dxil/module.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <bit>

namespace dxkiln::dxil {
namespace {

uint64_t mix(uint64_t hash, uint64_t word) { return (std::rotl(hash, 29) ^ word) * 0x9e3779b97f4a7c15; }

template <typename Item> uint64_t mix(uint64_t hash, llvm::ArrayRef<Item> list) {
  for (Item item : list)
    hash = mix(hash, std::bit_cast<uint32_t>(item));
  return hash;
}

uint64_t hashOf(const Type &type) {
  return mix(mix(mix(uint64_t(type.kind), type.bits + type.count + type.addressSpace), type.element.index),
             type.members);
}

uint64_t hashOf(const Constant &constant) {
  return mix(mix(mix(uint64_t(constant.kind), constant.type.index), constant.bits), constant.operands);
}

uint64_t hashOf(const Metadata &node) {
  uint64_t start = node.string.empty() ? 0 : llvm::xxh3_64bits(node.string);
  return mix(mix(start, node.value.bits()), llvm::ArrayRef<MetadataId>(node.operands));
}

uint64_t hashOf(const AttributeList &list) {
  uint64_t hash = 0;
  for (const Attribute &attribute : list.attributes)
    hash = mix(mix(mix(hash, uint64_t(attribute.kind) + attribute.number), attribute.position),
               llvm::xxh3_64bits(attribute.key) + attribute.text.size());
  return hash;
}

auto contentOf(const Type &type) {
  return std::tie(type.kind, type.packed, type.opaque, type.bits, type.count, type.addressSpace, type.element,
                  type.members);
}

auto contentOf(const Constant &constant) {
  return std::tie(constant.bits, constant.type, constant.kind, constant.expression, constant.predicate, constant.flags,
                  constant.operands);
}

auto contentOf(const Metadata &node) { return std::tie(node.kind, node.value, node.string, node.operands); }
auto contentOf(const AttributeList &list) { return list.attributes; }

} // namespace

template <typename Item> Id<Item> Module::add(const Item &item) {
  table<Item>().push_back(item);
  return all<Item>().back();
}

template <typename Item> Id<Item> Module::intern(InternTable &known, Item item) {
  constexpr uint32_t Free = ~0U;
  auto probe = [&](uint32_t hash, auto isWanted) -> auto & {
    for (size_t position = hash;; ++position) {
      auto &slot = known.slots[position & (known.slots.size() - 1)];
      if (slot.second == Free || (slot.first == hash && isWanted(slot.second)))
        return slot;
    }
  };
  if (known.used * 2 >= known.slots.size()) {
    auto old = std::move(known.slots);
    known.slots.assign(std::max<size_t>(64, old.size() * 4), {0, Free});
    for (auto slot : old)
      if (slot.second != Free)
        probe(slot.first, [](uint32_t) { return false; }) = slot;
  }
  uint32_t hash = hashOf(item) >> 32;
  auto &slot = probe(hash, [&](uint32_t index) { return contentOf(table<Item>()[index]) == contentOf(item); });
  if (slot.second == Free) {
    saveParts(item);
    slot = {hash, add(item).index};
    ++known.used;
  }
  return {slot.second};
}

template <typename Item> llvm::MutableArrayRef<Item> Module::save(llvm::ArrayRef<Item> list) {
  return list.empty() ? llvm::MutableArrayRef<Item>() : list.copy(arena_);
}

llvm::StringRef Module::save(llvm::StringRef text) { return text.copy(arena_); }
llvm::StringRef Module::saveOnce(llvm::StringRef text) { return sharedStrings_.try_emplace(text).first->first(); }
void Module::saveParts(Type &type) { type.members = save(type.members); }
void Module::saveParts(Constant &constant) { constant.operands = save(constant.operands); }

void Module::saveParts(Metadata &node) {
  node.string = save(node.string);
  node.operands = save<MetadataId>(node.operands);
}

void Module::saveParts(AttributeList &list) {
  llvm::MutableArrayRef<Attribute> saved = save(list.attributes);
  for (Attribute &attribute : saved) {
    attribute.key = save(attribute.key);
    attribute.text = save(attribute.text);
  }
  list.attributes = saved;
}

Module::Module() {
  for (TypeKind kind : {TypeKind::Void, TypeKind::Label, TypeKind::Metadata})
    add(Type{.kind = kind});
  for (unsigned bits : {1, 8, 16, 32, 64})
    integerType(bits);
  for (unsigned bits : {16, 32, 64})
    add(Type{.kind = TypeKind::Float, .bits = bits});
}

llvm::StringRef Module::dataLayout() const {
  return native16BitTypes ? "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
                          : "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
}

TypeId Module::integerType(unsigned bits) { return intern(knownTypes_, Type{.kind = TypeKind::Integer, .bits = bits}); }

TypeId Module::pointerType(TypeId pointee, unsigned addressSpace) {
  return intern(knownTypes_, Type{.kind = TypeKind::Pointer, .addressSpace = addressSpace, .element = pointee});
}

TypeId Module::arrayType(TypeId element, uint32_t count) {
  return intern(knownTypes_, Type{.kind = TypeKind::Array, .count = count, .element = element});
}

TypeId Module::vectorType(TypeId element, uint32_t count) {
  return intern(knownTypes_, Type{.kind = TypeKind::Vector, .count = count, .element = element});
}

TypeId Module::functionType(TypeId result, llvm::ArrayRef<TypeId> parameters) {
  return intern(knownTypes_, Type{.kind = TypeKind::Function, .element = result, .members = parameters});
}

TypeId Module::structType(llvm::StringRef name, llvm::ArrayRef<TypeId> members, bool packed) {
  Type type = {.kind = TypeKind::Struct, .packed = packed, .members = members, .name = name};
  return name.empty() ? intern(knownTypes_, type) : namedStruct(type);
}

TypeId Module::opaqueType(llvm::StringRef name) {
  return namedStruct({.kind = TypeKind::Struct, .opaque = true, .name = name});
}

TypeId Module::namedStruct(Type type) {
  llvm::SmallString<64> name = type.name;
  for (unsigned suffix = 0;; ++suffix) {
    auto [entry, isNew] = structs_.try_emplace(name);
    if (isNew) {
      type.name = entry->first();
      saveParts(type);
      return entry->second = add(type);
    }
    if (contentOf((*this)[entry->second]) == contentOf(type))
      return entry->second;
    name.truncate(type.name.size());
    ("." + llvm::Twine(suffix)).toVector(name);
  }
}

TypeId Module::typeOf(Value value) const {
  switch (value.kind()) {
  case ValueKind::Instruction: return table<Instruction>()[value.index()].type;
  case ValueKind::Constant: return table<Constant>()[value.index()].type;
  case ValueKind::Global: return table<Global>()[value.index()].type;
  case ValueKind::Function: return table<Function>()[value.index()].pointerType;
  case ValueKind::Argument: return table<Argument>()[value.index()].type;
  case ValueKind::Block: return types::Label;
  case ValueKind::Metadata: return types::Metadata;
  default: return types::Void;
  }
}

TypeId Module::memberType(TypeId aggregate, uint64_t index) const {
  const Type &type = (*this)[aggregate];
  if (type.kind == TypeKind::Struct)
    return index < type.members.size() ? type.members[index] : TypeId();
  return index < type.count ? type.element : TypeId();
}

TypeId Module::elementPointerType(llvm::ArrayRef<Value> pointerAndIndices) {
  TypeId reached = indexedType(pointerAndIndices);
  return reached ? pointerType(reached, (*this)[typeOf(pointerAndIndices.front())].addressSpace) : TypeId();
}

TypeId Module::nestedType(TypeId aggregate, llvm::ArrayRef<Value> literals) const {
  for (Value literal : literals) {
    if (!aggregate || literal.kind() != ValueKind::Literal || (*this)[aggregate].kind == TypeKind::Vector)
      return {};
    aggregate = memberType(aggregate, literal.index());
  }
  return aggregate;
}

TypeId Module::indexedType(llvm::ArrayRef<Value> pointerAndIndices) const {
  const Type &pointer = (*this)[typeOf(pointerAndIndices.front())];
  if (pointer.kind != TypeKind::Pointer)
    return {};
  TypeId reached = pointer.element;
  for (size_t position = 1; position < pointerAndIndices.size(); ++position) {
    Value index = pointerAndIndices[position];
    if ((*this)[typeOf(index)].kind != TypeKind::Integer)
      return {};
    if (position == 1)
      continue;
    const Type &type = (*this)[reached];
    bool isSequence = type.kind == TypeKind::Array || type.kind == TypeKind::Vector;
    reached = isSequence ? type.element : memberType(reached, integerValue(index).value_or(~0ULL));
    if (!reached)
      return {};
  }
  return reached;
}

Value Module::scalar(TypeId type, uint64_t bits) {
  const Type &shape = (*this)[type];
  ConstantKind kind = shape.kind == TypeKind::Float ? ConstantKind::Float : ConstantKind::Integer;
  bits &= llvm::maskTrailingOnes<uint64_t>(shape.bits);
  return intern(knownConstants_, Constant{.kind = kind, .type = type, .bits = bits});
}

Value Module::f32(float value) { return scalar(types::F32, std::bit_cast<uint32_t>(value)); }
Value Module::undef(TypeId type) { return intern(knownConstants_, Constant{.type = type}); }

Value Module::zero(TypeId type) {
  if ((*this)[type].bits)
    return scalar(type, 0);
  return intern(knownConstants_, Constant{.kind = ConstantKind::Zero, .type = type});
}

Value Module::aggregate(TypeId type, llvm::ArrayRef<Value> elements) {
  auto isZero = [&](Value element) {
    const auto *constant = find<Constant>(element);
    return constant && constant->kind != ConstantKind::Undef && constant->bits == 0 && constant->operands.empty();
  };
  if (llvm::all_of(elements, isZero))
    return zero(type);
  if (llvm::all_of(elements, [&](Value element) { return isUndef(element); }))
    return undef(type);
  return intern(knownConstants_, Constant{.kind = ConstantKind::Aggregate, .type = type, .operands = elements});
}

Value Module::expression(InstructionKind kind, TypeId type, llvm::ArrayRef<Value> operands, uint16_t flags,
                         Predicate predicate) {
  return intern(knownConstants_, Constant{ConstantKind::Expression, kind, predicate, flags, type, 0, operands});
}

std::optional<uint64_t> Module::integerElement(Value aggregate, unsigned index) const {
  const auto *constant = find<Constant>(aggregate);
  if (!constant || !memberType(constant->type, index))
    return std::nullopt;
  if (constant->kind == ConstantKind::Zero)
    return 0;
  return constant->kind == ConstantKind::Aggregate ? integerValue(constant->operands[index]) : std::nullopt;
}

GlobalId Module::addGlobal(Global global) {
  global.type = pointerType(global.valueType, global.addressSpace);
  GlobalId id = add(global);
  setName(id, global.name);
  return id;
}

FunctionId Module::addFunction(llvm::StringRef name, TypeId type, AttributesId attributes, Linkage linkage) {
  FunctionId id =
      add(Function{.type = type, .pointerType = pointerType(type), .linkage = linkage, .attributes = attributes});
  setName(id, name);
  return id;
}

AttributesId Module::attributeList(llvm::ArrayRef<Attribute> attributes) {
  if (attributes.empty())
    return {};
  llvm::SmallVector<Attribute, 4> sorted(attributes);
  llvm::sort(sorted, [](const Attribute &left, const Attribute &right) {
    return std::tie(left.position, left.key, left.kind) < std::tie(right.position, right.key, right.kind);
  });
  return intern(knownAttributes_, AttributeList{sorted});
}

IdRange<Block> Module::beginBody(FunctionId function, uint32_t blockCount) {
  Function &body = (*this)[function];
  llvm::ArrayRef<TypeId> parameters = (*this)[body.type].members;
  body.arguments = {all<Argument>().size(), uint32_t(parameters.size())};
  for (TypeId type : parameters)
    add(Argument{type});
  body.blocks = {all<Block>().size(), blockCount};
  table<Block>().resize(body.blocks.first + blockCount);
  body.instructions = {all<Instruction>().size(), 0};
  currentFunction_ = function;
  currentBlock_ = body.blocks.front();
  return body.blocks;
}

InstructionId Module::append(Instruction instruction, llvm::ArrayRef<Value> operands) {
  instruction.operands = save(operands);
  instruction.opcode = Opcode::None;
  if (instruction.callee && (*this)[instruction.callee].isOperation && !operands.empty()) {
    Opcode opcode = opcodeFromNumber(integerValue(operands[0]).value_or(~0ULL));
    if (opcode != Opcode::None && operation(opcode).operandCount == operands.size() - 1)
      instruction.opcode = opcode;
  }
  InstructionId id = add(instruction);
  IdRange<Instruction> &inBlock = (*this)[currentBlock_].instructions;
  inBlock.first = id.index - inBlock.count++;
  ++(*this)[currentFunction_].instructions.count;
  if (isTerminator(instruction.kind))
    ++currentBlock_.index;
  return id;
}

InstructionId Module::appendCall(FunctionId callee, llvm::ArrayRef<Value> arguments, LocationId location) {
  TypeId result = (*this)[(*this)[callee].type].element;
  return append({.kind = InstructionKind::Call, .type = result, .callee = callee, .location = location}, arguments);
}

LocationId Module::addLocation(Location location) {
  const std::vector<Location> &earlier = table<Location>();
  bool sameFile = !earlier.empty() && earlier.back().file == location.file;
  location.file = sameFile ? earlier.back().file : saveOnce(location.file);
  return add(location);
}

void Module::setName(Value value, llvm::StringRef name) {
  if (!value.isConstant()) {
    localNames_[value.bits()] = save(name);
    return;
  }
  auto function = value.as<FunctionId>();
  llvm::StringRef &stored = function ? (*this)[function].name : (*this)[value.as<GlobalId>()].name;
  if (auto old = symbols_.find(stored); old != symbols_.end() && old->second == value)
    old->second = {};
  stored = name.empty() ? "" : symbols_.insert_or_assign(name, value).first->first();
  if (function)
    (*this)[function].isOperation = name.starts_with("dx.op.");
}

llvm::StringRef Module::name(Value value) const {
  if (const auto *function = find<Function>(value))
    return function->name;
  if (const auto *global = find<Global>(value))
    return global->name;
  return localNames_.lookup(value.bits());
}

MetadataId Module::metadataString(llvm::StringRef string) {
  return intern(knownMetadata_, Metadata{.kind = MetadataKind::String, .string = string});
}

MetadataId Module::metadataValue(Value value) {
  return intern(knownMetadata_, Metadata{.kind = MetadataKind::Value, .value = value});
}

MetadataId Module::metadataTuple(llvm::ArrayRef<MetadataId> operands) {
  // `intern` only reads the list, and stores a copy.
  return intern(knownMetadata_, Metadata{.operands = {const_cast<MetadataId *>(operands.data()), operands.size()}});
}

MetadataId Module::addMetadata(Metadata node, llvm::ArrayRef<MetadataId> operands) {
  node.string = save(node.string);
  node.operands = save(operands);
  return add(node);
}

void Module::setNamedMetadata(llvm::StringRef name, llvm::ArrayRef<MetadataId> nodes) {
  auto found = std::ranges::find(namedMetadata_, name, &NamedMetadata::name);
  if (found == namedMetadata_.end())
    found = namedMetadata_.insert(found, {save(name)});
  found->nodes = save(nodes);
  if (nodes.empty())
    namedMetadata_.erase(found);
}

llvm::ArrayRef<MetadataId> Module::namedMetadata(llvm::StringRef name) const {
  auto found = std::ranges::find(namedMetadata_, name, &NamedMetadata::name);
  return found == namedMetadata_.end() ? llvm::ArrayRef<MetadataId>() : found->nodes;
}

void Module::attach(InstructionId instruction, llvm::StringRef kind, MetadataId node) {
  auto after = std::ranges::upper_bound(attachments_, instruction, {}, &Attachment::instruction);
  attachments_.insert(after, {instruction, saveOnce(kind), node});
}

llvm::ArrayRef<Attachment> Module::attachments(InstructionId instruction) const {
  auto found = std::ranges::equal_range(attachments_, instruction, {}, &Attachment::instruction);
  return attachments().slice(found.begin() - attachments_.begin(), found.size());
}

MetadataId Module::attachment(InstructionId instruction, llvm::StringRef kind) const {
  for (const Attachment &attached : attachments(instruction))
    if (attached.kind == kind)
      return attached.node;
  return {};
}

} // namespace dxkiln::dxil
