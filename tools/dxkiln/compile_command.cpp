// `dxkiln [options] <input>`: compiles one shader, as `dxc` does.
#include "command.h"

#include "driver/outputs.h"
#include "driver/words.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

namespace dxkiln::tool {
namespace {

ExitStatus printRequestedText(const driver::Options &options) {
  llvm::raw_ostream &out = llvm::outs();
  if (options.showHelp) {
    out << "dxkiln compiles HLSL or LLVM IR to DXIL.\n\nUsage:\n";
    printCommands(out);
    out << "\nAn option starts with - or /, and its value may be joined to it. @<file> reads options from a file.\n";
  }
  if (options.showHelp || options.showOptionTables)
    driver::printOptions(out, options.showOptionTables);
  else
    out << "dxkiln " << driver::version() << " (DXIL 1.9, LLVM " LLVM_VERSION_STRING ")\n";
  return ExitStatus::Done;
}

/// Engines ask one compiler for both DXIL and SPIR-V. The other compiler's exit status becomes ours.
ExitStatus runSpirvCompiler(const std::string &name, llvm::ArrayRef<std::string> arguments) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  if (!program || !llvm::sys::fs::can_execute(*program))
    return wrongCall("DXKILN_SPIRV_COMPILER names '" + name + "', which is not a program");
  if (llvm::sys::fs::equivalent(*program, llvm::sys::fs::getMainExecutable("dxkiln", nullptr)))
    return wrongCall("DXKILN_SPIRV_COMPILER names dxkiln itself");
  llvm::SmallVector<llvm::StringRef> command = {*program};
  llvm::append_range(command, arguments);
  std::string problem;
  const int status = llvm::sys::ExecuteAndWait(*program, command, std::nullopt, {}, 0, 0, &problem);
  return status < 0 ? report(llvm::createStringError(problem), *program) : static_cast<ExitStatus>(status);
}

/// As in DXC, a compile that names no file for the shader prints it.
bool printsListing(const driver::Options &options) {
  const driver::OutputPaths &paths = options.outputs;
  using enum driver::Action;
  return !llvm::is_contained({CompileRootSignature, Preprocess, ListDependencies}, options.action) &&
         paths.object.empty() && paths.header.empty() && paths.listing.empty() && paths.privateData.empty() &&
         paths.pdb.empty() && options.rootSignatureToVerify.empty();
}

llvm::Error writeResult(const driver::Options &options, const driver::Result &result) {
  llvm::Expected<std::vector<driver::Output>> outputs = driver::formatOutputs(options, result);
  return outputs ? driver::writeOutputs(*outputs) : outputs.takeError();
}

ExitStatus compile(const driver::Options &options) {
  driver::Result result = driver::compile(options, llvm::vfs::getRealFileSystem());
  if (llvm::Error error = driver::checkInputsSurvive(options, result.dependencies))
    return report(std::move(error));
  if (result.succeeded) {
    llvm::Error error = writeResult(options, result);
    result.succeeded = !error;
    llvm::raw_string_ostream diagnostics(result.diagnostics);
    driver::printDiagnostic(std::move(error), options, diagnostics);
  }
  const ExitStatus status = result.succeeded ? ExitStatus::Done : ExitStatus::Failed;
  if (const std::string &path = options.outputs.diagnostics; !path.empty())
    if (report(writeFile(path, result.diagnostics)) == ExitStatus::Done)
      return status;
  llvm::errs() << result.diagnostics;
  return options.outputs.diagnostics.empty() ? status : ExitStatus::Failed;
}

} // namespace

ExitStatus compileCommand(Arguments arguments) {
  const auto files = llvm::vfs::getRealFileSystem();
  llvm::Expected<std::vector<std::string>> expanded = driver::expandResponseFiles(arguments, files);
  if (!expanded)
    return wrongCall(llvm::toString(expanded.takeError()));
  const std::vector<std::string> &words = *expanded;
  if (llvm::is_contained(words, "-spirv"))
    if (const auto compiler = llvm::sys::Process::GetEnv("DXKILN_SPIRV_COMPILER"); compiler && !compiler->empty())
      return runSpirvCompiler(*compiler, words);

  llvm::Expected<driver::Options> options = driver::parseOptions(words, *files);
  if (!options)
    return wrongCall(llvm::toString(options.takeError()));
  if (options->onlyAsksForText())
    return printRequestedText(*options);
  if (llvm::Error error = driver::checkOutputPaths(*options))
    return wrongCall(llvm::toString(std::move(error)));
  if (!options->color)
    options->color =
        options->outputs.diagnostics.empty() && llvm::errs().has_colors() && !llvm::sys::Process::GetEnv("NO_COLOR");
  driver::embedDebugUnlessWritten(*options);
  if (printsListing(*options))
    options->outputs.listing = "-";
  options->skipTeardown = !LLVM_ADDRESS_SANITIZER_BUILD;
  return compile(*options);
}

} // namespace dxkiln::tool
