// Finds what a module's symbols, code and named metadata reach, and gives each item its number in the bitcode.
#pragma once

#include "dxil/module.h"

namespace dxkiln::dxil {

/// Items in the order in which they are written.
template <typename Item> class Sequence {
public:
  explicit Sequence(const Module &module) : numbers_(module.all<Item>().size(), Absent) {}

  bool contains(Id<Item> id) const { return numbers_[id.index] != Absent; }
  uint32_t numberOf(Id<Item> id) const { return numbers_[id.index]; }
  /// Zero for none.
  uint32_t numberPlusOne(Id<Item> id) const { return id ? numberOf(id) + 1 : 0; }
  llvm::ArrayRef<Id<Item>> items() const { return items_; }

  void add(Id<Item> id) {
    numbers_[id.index] = items_.size();
    items_.push_back(id);
  }

  template <typename Key> void sortBy(Key key) {
    llvm::sort(items_, [&](Id<Item> left, Id<Item> right) { return key(left) < key(right); });
    for (uint32_t number = 0; number < items_.size(); ++number)
      numbers_[items_[number].index] = number;
  }

private:
  static constexpr uint32_t Absent = ~0U;

  std::vector<uint32_t> numbers_;
  std::vector<Id<Item>> items_;
};

/// Values are numbered in the order globals, functions, constants. All constants belong to the module, not to
/// functions.
class Numbering {
public:
  Numbering(const Module &module, bool functionBodies);

  uint32_t numberOf(Value constant) const;
  uint32_t valueCount() const { return firstConstant_ + constants.items().size(); }

  Sequence<Type> types;
  Sequence<Constant> constants;
  Sequence<Metadata> metadata;
  Sequence<AttributeList> attributeLists;
  llvm::SmallVector<llvm::StringRef, 4> attachmentKinds;

private:
  void addType(TypeId id);
  void addValue(Value value);
  void addMetadata(MetadataId id);
  void addAttributes(AttributesId id);
  void addCode();

  const Module &module_;
  uint32_t firstConstant_;
};

/// Whether the elements are plain numbers that fit in the aggregate's own record.
bool hasInlineElements(const Module &module, const Constant &constant);

/// Whether this wraps an argument or an instruction, and so is numbered within its function.
inline bool isLocal(const Metadata &node) { return node.kind == MetadataKind::Value && !node.value.isConstant(); }

} // namespace dxkiln::dxil
