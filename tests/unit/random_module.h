// Makes well-typed modules at random, with every kind of type, constant, instruction and metadata.
#pragma once

#include "dxil/module.h"

#include <random>

namespace dxkiln::dxil {

class RandomModule {
public:
  explicit RandomModule(unsigned seed) : random_(seed) {
    module.native16BitTypes = true;
    scalars_ = {types::I1, types::I16, types::I32, types::I64, types::F16, types::F32, types::F64};
    for (unsigned count = 1 + below(3); count--;)
      addGlobal();
    for (unsigned count = 1 + below(3); count--;)
      addFunction();
    module.setNamedMetadata("list", {node(3), node(2)});
  }

  Module module;

private:
  using enum InstructionKind;

  unsigned below(size_t limit) { return random_() % limit; }
  template <typename List> auto anyOf(const List &list) { return std::data(list)[below(std::size(list))]; }
  template <typename Item> Item anyOf(std::initializer_list<Item> list) { return list.begin()[below(list.size())]; }
  std::string name() { return anyOf({"plain.", "with space ", "\x01?quote\"", "9"}) + std::to_string(names_++); }

  TypeId type(unsigned depth) {
    switch (depth ? below(6) : 0) {
    case 1: {
      TypeId element = type(depth - 1);
      return module.arrayType(element, 1 + below(4));
    }
    case 2: {
      TypeId element = anyOf(scalars_);
      return module.vectorType(element, 1 + below(4));
    }
    case 3: {
      std::array members = {type(depth - 1), type(depth - 1)};
      bool packed = below(2);
      return module.structType(below(2) ? name() : "", members, packed);
    }
    default: return anyOf(scalars_);
    }
  }

  Value constant(TypeId type) {
    if (below(8) == 0)
      return below(2) ? module.undef(type) : module.zero(type);
    if (module[type].bits) {
      uint64_t bits = random_();
      return module.scalar(type, anyOf<uint64_t>({bits, bits % 5, -(bits % 5), 1ULL << (module[type].bits - 1)}));
    }
    llvm::SmallVector<Value> elements;
    while (TypeId member = module.memberType(type, elements.size()))
      elements.push_back(constant(member));
    return module.aggregate(type, elements);
  }

  MetadataId node(unsigned depth) {
    llvm::SmallVector<MetadataId> operands;
    for (unsigned count = below(4); count--;)
      operands.push_back(anyOf({MetadataId(), module.metadataString(name()), module.metadataValue(constant(type(1))),
                                module.metadataValue(GlobalId{0}), depth ? node(depth - 1) : MetadataId()}));
    if (operands.empty() || below(4))
      return module.metadataTuple(operands);
    MetadataId loop = module.addMetadata({.distinct = true}, operands);
    return module[loop].operands[0] = loop;
  }

  void addGlobal() {
    TypeId array = module.arrayType(type(2), 3);
    bool defined = below(2);
    Value global = module.addGlobal({name(), array, below(2) * 3, defined ? constant(array) : Value(),
                                     defined ? Linkage::Internal : Linkage::External, below(2) == 0, below(2) == 0, 4});
    std::array<Value, 3> path = {global, module.i32(0), module.i32(1 + below(2))};
    addresses_.push_back(module.expression(GetElementPtr, module.elementPointerType(path), path, flag::InBounds));
  }

  /// Blocks run in the order entry, last, ..., second, so that most operands refer forward.
  void addFunction() {
    std::array parameters = {types::I32, type(1)};
    AttributesId attributes = module.attributeList(
        {{AttributeKind::NoUnwind}, {AttributeKind::ZeroExtend, 1}, {.key = "key", .text = anyOf({"", "text"})}});
    FunctionId function = module.addFunction(name(), module.functionType(types::Void, parameters), attributes);
    IdRange<Block> blocks = module.beginBody(function, 3 + below(3));
    std::vector<Value> earlier = {module[function].arguments[0], module[function].arguments[1]};
    for (BlockId block : blocks) {
      values_ = earlier;
      Value next = block == blocks.front() ? blocks.back() : BlockId{block.index - 1};
      if (block == blocks.back())
        add({.kind = Phi, .type = types::I32}, {value(types::I32), blocks[0], module.i32(7), block});
      size_t first = module.all<Instruction>().size();
      for (unsigned count = below(12); count--;)
        addInstruction();
      if (block == blocks.back())
        referForward(module[function], first);
      if (block == blocks[1])
        add({.kind = anyOf({Ret, Unreachable})}, {});
      else if (block == blocks.back())
        add({.kind = Br}, {value(types::I1), block, next});
      else if (block == blocks.front() || below(2))
        add({.kind = Br}, {next});
      else
        add({.kind = Switch}, {value(types::I32), next, module.i32(-3), next});
    }
  }

  /// Makes the middle blocks use values of the last one, which dominates them.
  void referForward(const Function &function, uint32_t firstOfLast) {
    for (uint32_t index = module[function.blocks[1]].instructions.first; index + 1 < firstOfLast; ++index) {
      Instruction &user = module[InstructionId{index}];
      for (Value &operand : user.operands)
        if (operand.kind() == ValueKind::Instruction && below(2))
          operand = value(module.typeOf(operand), operand);
    }
  }

  Value value(TypeId type, Value otherwise = {}) {
    for (Value known : llvm::reverse(values_))
      if (module.typeOf(known) == type && below(3))
        return known;
    return otherwise ? otherwise : constant(type);
  }

  Value add(Instruction instruction, llvm::ArrayRef<Value> operands) {
    InstructionId id = module.append(instruction, operands);
    if (instruction.type != types::Void) {
      values_.emplace_back(id);
      if (below(4) == 0)
        module.setName(id, name());
    }
    if (below(8) == 0)
      module.attach(id, anyOf({"dx.precise", "dx.nonuniform"}), node(1));
    return id;
  }

  void addInstruction() {
    TypeId integer = anyOf({types::I16, types::I32, types::I64}), real = anyOf({types::F16, types::F32, types::F64});
    TypeId any = type(2), vector = module.vectorType(real, 2);
    Value index = value(types::I32), address = anyOf(addresses_);
    switch (below(13)) {
    case 0: add({.kind = InstructionKind(below(13)), .type = integer}, {value(integer), value(integer)}); break;
    case 1:
      add({.kind = anyOf({Add, Shl}), .flags = flag::NoSignedWrap, .type = integer}, {value(integer), value(integer)});
      break;
    case 2:
      add({.kind = anyOf({FAdd, FSub, FMul, FDiv, FRem}),
           .flags = anyOf<uint16_t>({0, flag::Fast, flag::NoSignedZeros}),
           .type = vector},
          {value(vector), value(vector)});
      break;
    case 3:
      add({.kind = anyOf({FPToUI, FPToSI}), .type = integer},
          {add({.kind = anyOf({UIToFP, SIToFP}), .type = real}, {index})});
      break;
    case 4:
      add({.kind = FCmp, .predicate = Predicate(below(16)), .type = types::I1}, {value(real), value(real)});
      break;
    case 5:
      add({.kind = ICmp, .predicate = Predicate(32 + below(10)), .type = types::I1}, {index, value(types::I32)});
      break;
    case 6: add({.kind = Select, .type = any}, {value(types::I1), value(any), value(any)}); break;
    case 7: module.appendOperation(Opcode::FMax, real, {value(real), value(real)}); break;
    case 8: {
      TypeId array = module.arrayType(any, 2);
      Value changed = add({.kind = InsertValue, .type = array}, {value(array), value(any), Value::literal(below(2))});
      add({.kind = ExtractValue, .type = any}, {changed, Value::literal(1)});
      break;
    }
    case 9: {
      Value changed = add({.kind = InsertElement, .type = vector}, {value(vector), value(real), index});
      Value mask = module.aggregate(module.vectorType(types::I32, 2), {module.i32(3), module.i32(below(4))});
      add({.kind = ExtractElement, .type = real},
          {add({.kind = ShuffleVector, .type = vector}, {changed, value(vector), mask}), index});
      break;
    }
    case 10: add({.kind = Load, .type = module[module.typeOf(address)].element, .alignment = 4}, {address}); break;
    default: addMemoryAccesses(integer, index);
    }
  }

  void addMemoryAccesses(TypeId type, Value index) {
    Value array =
        add({.kind = Alloca, .type = module.pointerType(module.arrayType(type, 8)), .alignment = 8}, {module.i32(1)});
    Value pointer =
        add({.kind = GetElementPtr, .flags = anyOf<uint16_t>({0, flag::InBounds}), .type = module.pointerType(type)},
            {array, module.i32(0), index});
    add({.kind = Store, .flags = anyOf<uint16_t>({0, flag::Volatile}), .alignment = 2}, {pointer, value(type)});
    add({.kind = AtomicRMW, .rmwOp = RMWOp(below(11)), .ordering = Ordering::SeqCst, .type = type},
        {pointer, value(type)});
    add({.kind = CmpXchg,
         .ordering = anyOf({Ordering::SeqCst, Ordering::AcquireRelease}),
         .type = module.structType("", {type, types::I1})},
        {pointer, value(type), value(type)});
  }

  std::mt19937_64 random_;
  unsigned names_ = 0;
  std::vector<TypeId> scalars_;
  std::vector<Value> addresses_, values_;
};

} // namespace dxkiln::dxil
