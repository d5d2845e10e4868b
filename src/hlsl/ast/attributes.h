// The attributes in square brackets that the language knows: where each may stand, and what it takes.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

enum AttributeSite : uint8_t { OnFunction = 1, OnParameter = 2, OnRecord = 4, OnLoop = 8, OnIf = 16, OnSwitch = 32 };

struct AttributeInfo {
  llvm::StringLiteral name;
  uint8_t sites;
  /// A letter for each: `i` an integer, `n` a number, `s` a string, `p` a parameter's name and `e` any expression.
  /// Those after a `?` are optional.
  llvm::StringLiteral arguments = "";
  /// A bit for each `dxil::Stage` whose entry points may have it. None means all.
  uint16_t stages = 0;
  /// What its string may be, with spaces between.
  llvm::StringLiteral words = "";
};

/// Names are found in any letter case. Null for an unknown one.
const AttributeInfo *findAttributeInfo(llvm::StringRef name);

/// The argument of an attribute that takes one string.
inline llvm::StringRef textOf(const Attribute &attribute) { return attribute.arguments[0]->text->text; }

/// The position of that string among the attribute's words, from one. Zero if it is none of them.
unsigned choiceOf(const Attribute &attribute);

} // namespace dxkiln::hlsl
