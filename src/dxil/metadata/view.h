// Reads metadata that may have any shape.
#pragma once

#include "dxil/module.h"

#include <string>

namespace dxkiln::dxil::metadata {

/// Notes the first fault of a reading, which goes on with zeros and empty lists.
struct Reading {
  void fail(llvm::StringRef cause) {
    if (fault.empty())
      fault = (subject + " " + cause).str();
  }

  const Module &module;
  /// What is being read, for the message.
  llvm::StringRef subject;
  std::string fault;
};

/// A node, or null.
class View {
public:
  View(Reading &reading, MetadataId id) : reading_(&reading), id_(id) {}

  explicit operator bool() const { return bool(id_); }
  void fail(llvm::StringRef cause) const { reading_->fail(cause); }

  /// Null is an empty tuple.
  unsigned size() const { return id_ ? as(MetadataKind::Tuple, "lacks a tuple").operands.size() : 0; }
  View operator[](unsigned position) const {
    if (position < size())
      return {*reading_, reading_->module[id_].operands[position]};
    fail("has too few fields");
    return {*reading_, {}};
  }
  View withSize(unsigned wanted) const {
    if (size() != wanted)
      fail("has a wrong number of fields");
    return *this;
  }
  std::vector<View> items() const {
    std::vector<View> views;
    views.reserve(size());
    for (unsigned position = 0; position < size(); ++position)
      views.push_back((*this)[position]);
    return views;
  }

  llvm::StringRef string() const { return as(MetadataKind::String, "lacks a string").string; }
  Value value() const { return as(MetadataKind::Value, "lacks a value").value; }
  uint64_t wideNumber() const {
    std::optional<uint64_t> number = reading_->module.integerValue(value());
    if (!number)
      fail("lacks an integer");
    return number.value_or(0);
  }
  unsigned number() const { return wideNumber(); }
  template <typename Number> Number upTo(Number last) const {
    if (uint64_t number = wideNumber(); number <= uint64_t(last))
      return Number(number);
    fail("has a number that is out of range");
    return Number(0);
  }
  std::array<unsigned, 3> triple() const { return {withSize(3)[0].number(), (*this)[1].number(), (*this)[2].number()}; }

  /// The numbers in a tuple of one constant array.
  template <typename Number> std::vector<Number> data() const {
    std::vector<Number> numbers;
    if (const auto *array = reading_->module.find<Constant>((*this)[0].value()))
      for (Value element : array->operands)
        numbers.push_back(reading_->module.integerValue(element).value_or(0));
    return numbers;
  }

  /// Calls `read(tag, value)` for each pair of a tuple. A tag after `last` is a fault.
  template <typename Tag, typename Read> void forEachTag(Tag last, Read read) const {
    for (unsigned position = 0; position < size() && reading_->fault.empty(); position += 2)
      read((*this)[position].upTo(last), (*this)[position + 1]);
  }

private:
  Metadata as(MetadataKind kind, llvm::StringRef otherwise) const {
    if (id_ && reading_->module[id_].kind == kind)
      return reading_->module[id_];
    fail(otherwise);
    return {};
  }

  Reading *reading_;
  MetadataId id_;
};

} // namespace dxkiln::dxil::metadata
