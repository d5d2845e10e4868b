// What the subcommands share: their form, the exit statuses, and how they report a failure.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace dxkiln::tool {

enum class ExitStatus : uint8_t {
  Done = 0,
  /// The input is at fault, or a check failed.
  Failed = 1,
  WrongCall = 2,
  /// `compare` could not tell.
  NoVerdict = 3
};

/// The words after the subcommand's name.
using Arguments = llvm::ArrayRef<llvm::StringRef>;

#define COMMAND(name, function, arguments, summary) ExitStatus function(Arguments);
#include "commands.def"
#undef COMMAND

/// What runs when the first word names no subcommand.
ExitStatus compileCommand(Arguments arguments);

/// Prints the error, if there is one, and gives `Failed` or `Done`. An error without a place is put down to `file`.
ExitStatus report(llvm::Error error, llvm::StringRef file = {});

/// Prints `dxkiln: error: <cause>` and gives `WrongCall`.
ExitStatus wrongCall(const llvm::Twine &cause);

/// Prints the usage line of every subcommand.
void printCommands(llvm::raw_ostream &out);

} // namespace dxkiln::tool
