// The fields of LLVM 3.7's debug information nodes, for the reader, the writer and the printer.
#pragma once

#include "dxil/module.h"

#include <optional>

namespace dxkiln::dxil {

/// LLVM 3.7 has tags of its own for local variables.
constexpr unsigned AutoVariableTag = 0x100, ArgumentTag = 0x101;

struct DebugNodeShape {
  /// A letter of `DebugField` for each operand, in the order of the bitcode record.
  llvm::StringRef fields;
  llvm::StringRef name;
  /// With a space between them. A `DIExpression` has none: it is a list of any number of numbers.
  llvm::StringRef fieldNames;
};

enum class DebugField : char {
  Unsigned = 'u',
  Signed = 'i',
  /// With the sign in the lowest bit.
  Rotated = 'r',
  Bool = 'b',
  String = 's',
  Node = 'n',
  /// The text leaves it out if it is null.
  Constant = 'c',
  /// Never null, so that its record holds the node's number and not one more.
  RequiredNode = 'N'
};

constexpr bool isReference(DebugField field) {
  using enum DebugField;
  return field == String || field == Node || field == Constant || field == RequiredNode;
}

/// By bitcode record code. Nothing for a record that is no debug node, or one that HLSL has no use for.
std::optional<DebugNodeShape> debugNodeShape(unsigned code);

/// A node's operand by the name of its field. False if `node` is no debug node, or has no such field.
MetadataId findDebugField(const Module &module, MetadataId node, llvm::StringRef name);

/// Damaged scopes and calls may form a cycle, so no more than this many are followed.
constexpr unsigned MaxScopeDepth = 300;
/// The subprogram that a variable or scope is in, or is.
MetadataId findSubprogram(const Module &module, MetadataId scope);

inline DebugField debugField(const DebugNodeShape &shape, size_t position) {
  return position < shape.fields.size() ? DebugField(shape.fields[position]) : DebugField::Unsigned;
}

} // namespace dxkiln::dxil
