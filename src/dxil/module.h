// A DXIL module in its own terms: LLVM 3.7 IR with typed pointers, as flat tables indexed by typed ids.
// `module[id]` gives the entity, by a reference that lasts until the next one of its kind is added. Methods that add
// something copy the lists and strings that they are given.
#pragma once

#include "dxil/entities.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <string>
#include <tuple>
#include <vector>

namespace dxkiln::dxil {

/// False if the letter does not stand for one fixed scalar type, or for `void`.
TypeId scalarTypeOf(OperandType type);

class Module {
public:
  Module();

  /// Chooses between DXIL's two data layouts, and the shape of `CBufRet`. Set it before declaring operations.
  bool native16BitTypes = false;
  std::string triple = "dxil-ms-dx";
  llvm::StringRef dataLayout() const;

  template <typename Item> const Item &operator[](Id<Item> id) const { return table<Item>()[id.index]; }
  /// Types, constants and metadata that is not distinct are shared, and must not be changed.
  template <typename Item> Item &operator[](Id<Item> id) { return table<Item>()[id.index]; }
  /// `for (FunctionId id : module.all<Function>())`
  template <typename Item> IdRange<Item> all() const { return {0, uint32_t(table<Item>().size())}; }
  /// `module.find<Instruction>(value)` is null if the value is of another kind.
  template <typename Item> const Item *find(Value value) const {
    auto id = value.as<Id<Item>>();
    return id ? &(*this)[id] : nullptr;
  }

  // Types. Equal types have equal ids. The scalars are in `types`.

  TypeId integerType(unsigned bits);
  TypeId pointerType(TypeId pointee, unsigned addressSpace = 0);
  TypeId arrayType(TypeId element, uint32_t count);
  TypeId vectorType(TypeId element, uint32_t count);
  TypeId functionType(TypeId result, llvm::ArrayRef<TypeId> parameters);
  /// Without a name, a literal struct. If a different struct has the name, this one gets a numeric suffix.
  TypeId structType(llvm::StringRef name, llvm::ArrayRef<TypeId> members, bool packed = false);
  TypeId opaqueType(llvm::StringRef name);
  TypeId findStruct(llvm::StringRef name) const { return structs_.lookup(name); }
  /// The type of an operation's result or operand: `operandType(OperandType::Handle)` is %dx.types.Handle.
  TypeId operandType(OperandType type, TypeId overload = types::Void);

  TypeId typeOf(Value value) const;
  /// The element of a vector. Any other type is its own.
  TypeId scalarType(TypeId type) const { return (*this)[type].kind == TypeKind::Vector ? (*this)[type].element : type; }
  /// A member or element of a struct, array or vector. False if there is none at `index`.
  TypeId memberType(TypeId aggregate, uint64_t index) const;
  /// The type of a `getelementptr` with these operands. False if they do not fit.
  TypeId elementPointerType(llvm::ArrayRef<Value> pointerAndIndices);
  /// What that `getelementptr` points to.
  TypeId indexedType(llvm::ArrayRef<Value> pointerAndIndices) const;
  /// The part of an aggregate that the literals of an `extractvalue` name. False if there is none.
  TypeId nestedType(TypeId aggregate, llvm::ArrayRef<Value> literals) const;

  // Constants. Equal constants are equal values.

  /// An integer, cut to the type's width, or a float's bit pattern.
  Value scalar(TypeId type, uint64_t bits);
  Value i1(bool value) { return scalar(types::I1, value); }
  Value i8(uint8_t value) { return scalar(types::I8, value); }
  Value i32(uint32_t value) { return scalar(types::I32, value); }
  Value i64(uint64_t value) { return scalar(types::I64, value); }
  Value f32(float value);
  Value undef(TypeId type);
  Value zero(TypeId type);
  /// Becomes `Zero` or `Undef` if all the elements are.
  Value aggregate(TypeId type, llvm::ArrayRef<Value> elements);
  Value expression(InstructionKind kind, TypeId type, llvm::ArrayRef<Value> operands, uint16_t flags = 0,
                   Predicate predicate = Predicate::False);

  /// The zero-extended value of an integer constant.
  std::optional<uint64_t> integerValue(Value value) const {
    const auto *constant = find<Constant>(value);
    return constant && constant->kind == ConstantKind::Integer ? std::optional(constant->bits) : std::nullopt;
  }
  /// The integer at `index` in a constant struct, array or vector, which may be `Zero`.
  std::optional<uint64_t> integerElement(Value aggregate, unsigned index) const;
  bool isUndef(Value value) const {
    const auto *constant = find<Constant>(value);
    return constant && constant->kind == ConstantKind::Undef;
  }

  // Globals and functions. The caller keeps their names distinct.

  GlobalId addGlobal(Global global);
  FunctionId addFunction(llvm::StringRef name, TypeId type, AttributesId attributes = {},
                         Linkage linkage = Linkage::External);
  GlobalId findGlobal(llvm::StringRef name) const { return symbols_.lookup(name).as<GlobalId>(); }
  FunctionId findFunction(llvm::StringRef name) const { return symbols_.lookup(name).as<FunctionId>(); }
  /// The function of an operation, declared on first use with its name, type and attributes.
  FunctionId operationFunction(Opcode opcode, TypeId overload = types::Void);
  /// Whether `function` has the name and type that `operationFunction` would give it.
  bool isFunctionOf(FunctionId function, Opcode opcode, TypeId overload) const;
  /// False for an empty list.
  AttributesId attributeList(llvm::ArrayRef<Attribute> attributes);
  llvm::ArrayRef<Attribute> attributes(AttributesId list) const {
    return list ? (*this)[list].attributes : llvm::ArrayRef<Attribute>();
  }

  // Code. Bodies are built one at a time, and their blocks in order: a terminator ends one and starts the next.
  // Instructions take consecutive ids, so a forward reference can be computed, or patched in `operands` later.

  IdRange<Block> beginBody(FunctionId function, uint32_t blockCount);
  /// `module.append({.kind = InstructionKind::FAdd, .flags = flag::Fast, .type = types::F32}, {left, right})`
  InstructionId append(Instruction instruction, llvm::ArrayRef<Value> operands = {});
  InstructionId appendCall(FunctionId callee, llvm::ArrayRef<Value> arguments, LocationId location = {});
  /// `arguments` leave out the opcode.
  InstructionId appendOperation(Opcode opcode, TypeId overload, llvm::ArrayRef<Value> arguments = {},
                                LocationId location = {});
  LocationId addLocation(Location location);

  llvm::ArrayRef<Instruction> instructions(IdRange<Instruction> range) const {
    return llvm::ArrayRef(table<Instruction>()).slice(range.first, range.count);
  }
  /// Its operands of the kind `Block` are the block's successors.
  const Instruction &terminator(BlockId block) const { return (*this)[(*this)[block].instructions.back()]; }
  /// The operation that `value` calls, or `None`.
  Opcode opcodeOf(Value value) const {
    const auto *instruction = find<Instruction>(value);
    return instruction ? instruction->opcode : Opcode::None;
  }
  /// The overload of an operation's call, or `types::Void` if it has none.
  TypeId overloadOf(const Instruction &call) const;

  /// Any value but a constant may have a name.
  void setName(Value value, llvm::StringRef name);
  llvm::StringRef name(Value value) const;
  bool hasLocalNames() const { return !localNames_.empty(); }

  // Metadata. Equal strings, values and tuples have equal ids. Only what is referred to is written.

  MetadataId metadataString(llvm::StringRef string);
  MetadataId metadataValue(Value value);
  MetadataId metadataI32(uint32_t value) { return metadataValue(i32(value)); }
  MetadataId metadataTuple(llvm::ArrayRef<MetadataId> operands);
  /// A node that is not shared, and whose operands may be set later: a loop hint refers to itself.
  MetadataId addMetadata(Metadata node, llvm::ArrayRef<MetadataId> operands = {});
  /// Replaces the list of that name. An empty list removes it.
  void setNamedMetadata(llvm::StringRef name, llvm::ArrayRef<MetadataId> nodes);
  llvm::ArrayRef<MetadataId> namedMetadata(llvm::StringRef name) const;
  llvm::ArrayRef<NamedMetadata> namedMetadata() const { return namedMetadata_; }
  void attach(InstructionId instruction, llvm::StringRef kind, MetadataId node);
  llvm::ArrayRef<Attachment> attachments(InstructionId instruction) const;
  MetadataId attachment(InstructionId instruction, llvm::StringRef kind) const;
  /// Sorted by instruction.
  llvm::ArrayRef<Attachment> attachments() const { return attachments_; }

private:
  /// Finds an entity by its content: open addressing, over pairs of hash and index.
  struct InternTable {
    std::vector<std::pair<uint32_t, uint32_t>> slots;
    uint32_t used = 0;
  };

  template <typename Item> std::vector<Item> &table() { return std::get<std::vector<Item>>(tables_); }
  template <typename Item> const std::vector<Item> &table() const { return std::get<std::vector<Item>>(tables_); }
  template <typename Item> Id<Item> add(const Item &item);
  template <typename Item> Id<Item> intern(InternTable &known, Item item);
  template <typename Item> llvm::MutableArrayRef<Item> save(llvm::ArrayRef<Item> list);
  llvm::StringRef save(llvm::StringRef text);
  llvm::StringRef saveOnce(llvm::StringRef text);
  void saveParts(Type &type);
  void saveParts(Constant &constant);
  void saveParts(Metadata &node);
  void saveParts(AttributeList &list);
  TypeId namedStruct(Type type);

  llvm::BumpPtrAllocator arena_;
  std::tuple<std::vector<Type>, std::vector<Constant>, std::vector<Global>, std::vector<Function>,
             std::vector<Argument>, std::vector<Block>, std::vector<Instruction>, std::vector<Metadata>,
             std::vector<Location>, std::vector<AttributeList>>
      tables_;
  InternTable knownTypes_, knownConstants_, knownMetadata_, knownAttributes_;
  llvm::StringMap<TypeId> structs_;
  llvm::StringMap<Value> symbols_;
  llvm::StringMap<char> sharedStrings_;
  llvm::DenseMap<uint64_t, FunctionId> operationFunctions_;
  llvm::DenseMap<uint32_t, llvm::StringRef> localNames_;
  std::vector<NamedMetadata> namedMetadata_;
  std::vector<Attachment> attachments_;
  FunctionId currentFunction_;
  BlockId currentBlock_;
};

} // namespace dxkiln::dxil
