// `dxkiln opt`: runs named passes on LLVM IR and prints the result.
#include "command.h"

#include "passes/back_end.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::tool {
namespace {

struct OptCall {
  llvm::StringRef input, output = "-";
  std::vector<llvm::StringRef> passes;
  passes::ReadOptions reading = {.allowNoEntry = true};
  passes::Options options;
  bool printsModule = true;
};

/// The word that is wrong, if any. As in LLVM's `opt`, an option has one dash or two, and may be a pass.
std::optional<llvm::StringRef> parse(Arguments arguments, OptCall &call) {
  while (!arguments.empty()) {
    llvm::StringRef word = arguments.consume_front(), option = word.starts_with("--") ? word.drop_front() : word;
    if (option.consume_front("-passes="))
      call.passes.push_back(option);
    else if (option.consume_front("-mtriple="))
      call.reading.triple = option;
    else if (option == "-o" && !arguments.empty())
      call.output = arguments.consume_front();
    else if (option == "-disable-output")
      call.printsModule = false;
    else if (option == "-verify-each")
      call.options.verifyEach = true;
    else if (option == "-print-after-all")
      call.options.printAfterAll = &llvm::errs();
    else if (call.input.empty() && (word == "-" || !word.starts_with("-")))
      call.input = word;
    else if (option.starts_with("-") && !passes::findUnknownPass(option.drop_front()))
      call.passes.push_back(option.drop_front());
    else if (option != "-S")
      return word;
  }
  return std::nullopt;
}

llvm::Error run(const OptCall &call) {
  auto file = readFile(call.input);
  if (!file)
    return file.takeError();
  llvm::LLVMContext context;
  llvm::Expected<ir::Shader> shader = passes::readShader(**file, call.reading, context);
  if (!shader)
    return shader.takeError();
  std::string text;
  llvm::raw_string_ostream out(text);
  if (llvm::Error error = passes::runPasses(*shader, llvm::join(call.passes, ","), call.options, out))
    return error;
  if (call.printsModule)
    out << *shader->module;
  return writeFile(call.output, text);
}

} // namespace

ExitStatus optCommand(Arguments arguments) {
  OptCall call;
  if (std::optional<llvm::StringRef> word = parse(arguments, call))
    return wrongCall("opt does not take '" + *word + "'");
  std::string pipeline = llvm::join(call.passes, ",");
  if (std::optional<llvm::StringRef> name = passes::findUnknownPass(pipeline))
    return wrongCall((pipeline.empty() ? "opt needs -passes=" : "there is no pass '" + name->str() + "'") +
                     "; the passes are " + llvm::join(passes::passNames(), ", "));
  if (call.input.empty())
    call.input = "-";
  return report(run(call), call.input);
}

} // namespace dxkiln::tool
