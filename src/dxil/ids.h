// Typed indices into the tables of a `Module`, and `Value`, which can name any operand.
#pragma once

#include <compare>
#include <cstdint>

namespace dxkiln::dxil {

/// False when it names nothing. Indices are dense, so a side table can be a plain vector.
template <typename Item> struct Id {
  uint32_t index = ~0U;

  constexpr explicit operator bool() const { return index != ~0U; }
  constexpr auto operator<=>(const Id &) const = default;
};

template <typename Item> struct IdRange {
  struct Iterator {
    uint32_t index;
    Id<Item> operator*() const { return {index}; }
    void operator++() { ++index; }
    bool operator==(const Iterator &) const = default;
  };

  uint32_t first = 0;
  uint32_t count = 0;

  Iterator begin() const { return {first}; }
  Iterator end() const { return {first + count}; }
  uint32_t size() const { return count; }
  bool empty() const { return count == 0; }
  Id<Item> operator[](uint32_t position) const { return {first + position}; }
  Id<Item> front() const { return {first}; }
  Id<Item> back() const { return {first + count - 1}; }
  bool contains(Id<Item> id) const { return id.index - first < count; }
};

using TypeId = Id<struct Type>;
using ConstantId = Id<struct Constant>;
using GlobalId = Id<struct Global>;
using FunctionId = Id<struct Function>;
using ArgumentId = Id<struct Argument>;
using BlockId = Id<struct Block>;
using InstructionId = Id<struct Instruction>;
using MetadataId = Id<struct Metadata>;
using LocationId = Id<struct Location>;
using AttributesId = Id<struct AttributeList>;

/// A `Literal` is a bare number, as the indices of `extractvalue` are.
enum class ValueKind : uint8_t { None, Constant, Global, Function, Argument, Instruction, Block, Metadata, Literal };

/// Equal constants are equal values.
class Value {
public:
  static constexpr unsigned IndexBits = 28;
  static constexpr uint32_t MaxIndex = (1U << IndexBits) - 1;

  constexpr Value() = default;
  constexpr Value(ValueKind kind, uint32_t index) : bits_(uint32_t(kind) << IndexBits | index) {}
  template <typename Item> constexpr Value(Id<Item> id) : Value(id ? Value(kindOf(id), id.index) : Value()) {}
  static constexpr Value literal(uint32_t number) { return {ValueKind::Literal, number}; }

  constexpr ValueKind kind() const { return ValueKind(bits_ >> IndexBits); }
  constexpr uint32_t index() const { return bits_ & MaxIndex; }
  /// A key for hash tables.
  constexpr uint32_t bits() const { return bits_; }
  /// `value.as<BlockId>()` is false if the value is of another kind.
  template <typename IdType> constexpr IdType as() const {
    return kind() == kindOf(IdType()) ? IdType{index()} : IdType();
  }
  /// Whether it is the same everywhere: a constant, or the address of a global or function.
  constexpr bool isConstant() const { return kind() >= ValueKind::Constant && kind() <= ValueKind::Function; }

  constexpr explicit operator bool() const { return bits_ != 0; }
  constexpr auto operator<=>(const Value &) const = default;

private:
  static constexpr ValueKind kindOf(ConstantId) { return ValueKind::Constant; }
  static constexpr ValueKind kindOf(GlobalId) { return ValueKind::Global; }
  static constexpr ValueKind kindOf(FunctionId) { return ValueKind::Function; }
  static constexpr ValueKind kindOf(ArgumentId) { return ValueKind::Argument; }
  static constexpr ValueKind kindOf(InstructionId) { return ValueKind::Instruction; }
  static constexpr ValueKind kindOf(BlockId) { return ValueKind::Block; }
  static constexpr ValueKind kindOf(MetadataId) { return ValueKind::Metadata; }

  uint32_t bits_ = 0;
};

} // namespace dxkiln::dxil
