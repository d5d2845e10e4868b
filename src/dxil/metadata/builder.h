// Builds metadata from C++ values.
#pragma once

#include "dxil/module.h"

#include <llvm/ADT/SmallVector.h>

#include <concepts>

namespace dxkiln::dxil::metadata {

/// A `bool` becomes an i1, an enumerator or `unsigned` an i32, and a `Value` stays what it is.
class Builder {
public:
  explicit Builder(Module &module) : module(module) {}

  MetadataId node(MetadataId id) { return id; }
  MetadataId node(Value value) { return value ? module.metadataValue(value) : MetadataId(); }
  MetadataId node(llvm::StringRef text) { return module.metadataString(text); }
  MetadataId node(std::same_as<bool> auto flag) { return node(module.i1(flag)); }
  MetadataId node(std::same_as<unsigned> auto number) { return module.metadataI32(number); }
  template <typename Enum>
    requires std::is_enum_v<Enum>
  MetadataId node(Enum value) {
    return node(unsigned(value));
  }
  MetadataId node(const std::array<unsigned, 3> &numbers) { return tuple(numbers[0], numbers[1], numbers[2]); }

  template <typename... Items> MetadataId tuple(const Items &...items) {
    return module.metadataTuple({node(items)...});
  }

  /// A tuple of `nodeOf(item)` for each item, or null if there are none.
  template <typename Range, typename NodeOf> MetadataId list(const Range &items, NodeOf nodeOf) {
    llvm::SmallVector<MetadataId, 16> nodes;
    for (const auto &item : items)
      nodes.push_back(node(nodeOf(item)));
    return nodes.empty() ? MetadataId() : module.metadataTuple(nodes);
  }

  /// A tuple of one constant array.
  template <typename Number> MetadataId data(TypeId element, const std::vector<Number> &numbers) {
    llvm::SmallVector<Value, 64> values;
    for (Number number : numbers)
      values.push_back(module.scalar(element, number));
    return tuple(module.aggregate(module.arrayType(element, values.size()), values));
  }

  Module &module;
};

/// A tuple of tags, each followed by its value.
template <typename Tag> class TagList {
public:
  explicit TagList(Builder &builder) : builder_(builder) {}

  template <typename Item> void add(Tag tag, const Item &value) {
    nodes_.append({builder_.node(tag), builder_.node(value)});
  }
  template <typename Item> void addIf(bool condition, Tag tag, const Item &value) {
    if (condition)
      add(tag, value);
  }
  /// Null if nothing was added.
  MetadataId finish() const { return nodes_.empty() ? MetadataId() : builder_.module.metadataTuple(nodes_); }

private:
  Builder &builder_;
  llvm::SmallVector<MetadataId, 16> nodes_;
};

} // namespace dxkiln::dxil::metadata
