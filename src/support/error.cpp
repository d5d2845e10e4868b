#include "support/error.h"

namespace dxkiln {

char InputError::ID;

void InputError::log(llvm::raw_ostream &out) const {
  if (!place.file.empty()) {
    out << place.file;
    if (place.line != 0)
      out << ':' << place.line << ':' << place.column;
    out << ": ";
  }
  out << "error: " << cause;
}

llvm::Error inputError(const llvm::Twine &cause, SourcePlace place) {
  return llvm::make_error<InputError>(cause.str(), std::move(place));
}

llvm::Error internalError(const llvm::Twine &cause) {
  return llvm::createStringError("internal error: " + cause +
                                 "\nThis is a bug in dxkiln. Please report it with the input and the command line.");
}

void printError(llvm::Error error, llvm::StringRef file, llvm::raw_ostream &out) {
  llvm::handleAllErrors(
      std::move(error),
      [&](InputError &input) {
        if (input.place.file.empty())
          input.place.file = file;
        out << input.message() << '\n';
      },
      [&](const llvm::ErrorInfoBase &other) { out << file << ": error: " << other.message() << '\n'; });
}

} // namespace dxkiln
