// The rows of options.def as data.
#pragma once

#include "driver/options.h"

namespace dxkiln::driver {

struct OptionRow {
  enum class Kind : uint8_t { Group, Flag, Value, Alias, Ignored, Refused };
  Kind kind;
  /// Without its leading `-` or `/`. A last `*` stands for any text.
  llvm::StringLiteral spelling;
  /// The help, the reason, or the spelling that an alias stands for.
  llvm::StringLiteral text = "";
  llvm::StringLiteral valueName = "";
  unsigned ignoredValues = 0;
  llvm::Error (*apply)(Options &options, llvm::StringRef value) = nullptr;

  bool takesOnlyJoinedValue() const { return spelling == "W" || spelling.ends_with("="); }
};

llvm::ArrayRef<OptionRow> optionTable();

} // namespace dxkiln::driver
