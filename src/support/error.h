// The two ways in which a stage fails: the input is at fault, or dxkiln is.
#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace dxkiln {

/// A place in the user's input. A line of zero means that only the file, or nothing, is known.
struct SourcePlace {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

class InputError : public llvm::ErrorInfo<InputError> {
public:
  static char ID;

  InputError(std::string cause, SourcePlace place) : cause(std::move(cause)), place(std::move(place)) {}

  /// Prints `file:line:column: error: cause`, less the parts of the place that are unknown.
  void log(llvm::raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  std::string cause;
  SourcePlace place;
};

llvm::Error inputError(const llvm::Twine &cause, SourcePlace place = {});

/// A broken promise of our own. The message asks for a report.
llvm::Error internalError(const llvm::Twine &cause);

/// Prints each error on a line of its own. One that names no file is put down to `file`.
void printError(llvm::Error error, llvm::StringRef file, llvm::raw_ostream &out);

} // namespace dxkiln
