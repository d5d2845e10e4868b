// The arguments of the subcommands that take one file, and perhaps `-o` and another.
#pragma once

#include "command.h"

#include <optional>

namespace dxkiln::tool {

struct InputAndOutput {
  llvm::StringRef input;
  std::optional<llvm::StringRef> output;
};

inline std::optional<InputAndOutput> parseInputAndOutput(Arguments arguments) {
  InputAndOutput files;
  while (!arguments.empty()) {
    llvm::StringRef word = arguments.consume_front();
    if (word == "-o" && !arguments.empty() && !files.output)
      files.output = arguments.consume_front();
    else if (files.input.empty() && (word == "-" || !word.starts_with("-")))
      files.input = word;
    else
      return std::nullopt;
  }
  return files.input.empty() ? std::nullopt : std::optional(files);
}

} // namespace dxkiln::tool
