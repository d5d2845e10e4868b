// What `run` and `compare` share: their options, and reading their containers.
#pragma once

#include "command.h"

#include "dxil/program.h"
#include "execute/machine/machine.h"

namespace dxkiln::tool {

/// Each `take` is false, and does nothing, if the next word is another. A value follows a space or `=`.
class OptionReader {
public:
  explicit OptionReader(Arguments arguments) : left_(arguments) {}

  /// Whether a word is left, and no fault was found.
  bool next() const { return !left_.empty() && fault.empty(); }
  bool take(llvm::StringRef flag);
  bool take(llvm::StringRef name, llvm::StringRef &value);
  template <typename Number> bool take(llvm::StringRef name, Number &value, uint64_t least, uint64_t most) {
    const std::optional<uint64_t> number = takeNumber(name, least, most);
    value = number.value_or(value);
    return number.has_value();
  }
  /// `--wave-size` and `--step-limit`.
  bool take(execute::Settings &settings);
  void takeFile(std::vector<llvm::StringRef> &files);

  std::string fault;

private:
  std::optional<uint64_t> takeNumber(llvm::StringRef name, uint64_t least, uint64_t most);

  Arguments left_;
};

/// An error names the file at fault.
llvm::Expected<std::vector<dxil::Program>> readPrograms(llvm::ArrayRef<llvm::StringRef> files);

} // namespace dxkiln::tool
