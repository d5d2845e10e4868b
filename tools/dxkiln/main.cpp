// The program's entry: picks a subcommand from the table and runs it.
#include "command.h"
#include "heap.h"

#include "support/error.h"

#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace dxkiln::tool {
namespace {

struct Command {
  llvm::StringLiteral name;
  ExitStatus (*run)(Arguments);
  llvm::StringLiteral arguments;
  llvm::StringLiteral summary;
};

constexpr Command Commands[] = {
    {"compile", compileCommand, "-T <profile> [options] <input>", "Compile a shader. The word `compile` is optional"},
#define COMMAND(name, function, arguments, summary) {name, function, arguments, summary},
#include "commands.def"
#undef COMMAND
};

void printUsage(const Command &command, llvm::raw_ostream &out) {
  out << "  dxkiln " << command.name << ' ' << command.arguments << "\n      " << command.summary << '\n';
}

ExitStatus run(Arguments arguments) {
  const Command *command = llvm::find_if(
      Commands, [&](const Command &candidate) { return !arguments.empty() && candidate.name == arguments.front(); });
  if (command == std::end(Commands))
    return compileCommand(arguments);
  if (command->run != compileCommand && llvm::is_contained(arguments, "--help")) {
    llvm::outs() << "Usage:\n";
    printUsage(*command, llvm::outs());
    return ExitStatus::Done;
  }
  return command->run(arguments.drop_front());
}

} // namespace

ExitStatus report(llvm::Error error, llvm::StringRef file) {
  if (!error)
    return ExitStatus::Done;
  printError(std::move(error), file.empty() ? "dxkiln" : file, llvm::errs());
  return ExitStatus::Failed;
}

ExitStatus wrongCall(const llvm::Twine &cause) {
  llvm::errs() << "dxkiln: error: " << cause << '\n';
  return ExitStatus::WrongCall;
}

void printCommands(llvm::raw_ostream &out) {
  for (const Command &command : Commands)
    printUsage(command, out);
}

} // namespace dxkiln::tool

int main(int argc, char **argv) {
  using namespace dxkiln::tool;
#ifdef _WIN32
  // It replaces the arguments, which come in the system's code page, with UTF-8.
  const llvm::InitLLVM utf8Arguments(argc, argv);
#endif
  prepareHeap();
  const std::vector<llvm::StringRef> arguments(argv + 1, argv + argc);
  ExitStatus status = run(arguments);
  llvm::outs().flush();
  if (llvm::outs().has_error()) {
    status = report(dxkiln::inputError("cannot write to standard output: " + llvm::outs().error().message()));
    llvm::outs().clear_error();
  }
#if LLVM_ADDRESS_SANITIZER_BUILD || defined(__LLVM_INSTR_PROFILE_GENERATE)
  return static_cast<int>(status);
#else
  // Nothing is left to flush, and tearing LLVM's globals down is a measurable share of a small compile.
  std::_Exit(static_cast<int>(status));
#endif
}
