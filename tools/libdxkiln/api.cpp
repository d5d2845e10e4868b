// The C interface, a thin layer over the driver and the stages that read containers.
#define DXKILN_EXPORTS

#include "driver/outputs.h"
#include "driver/words.h"
#include "dxil/container/container.h"
#include "dxil/text/disassembly.h"
#include "execute/pipeline/checks.h"
#include "execute/pipeline/run.h"
#include "reflect/reflect.h"
#include "support/callback_files.h"
#include "support/float_environment.h"
#include "validate/validate.h"

#include <dxkiln/dxkiln.h>
#include <llvm/ADT/StringExtras.h>

// NOLINTNEXTLINE(readability-identifier-naming): the name is C's.
struct dxkiln_result {
  dxkiln_status status = DXKILN_DONE;
  std::string diagnostics;
  std::string output;
  std::vector<dxkiln::driver::Output> namedOutputs;
};

namespace dxkiln::api {
namespace {

llvm::ArrayRef<uint8_t> viewOf(dxkiln_bytes bytes) {
  return {static_cast<const uint8_t *>(bytes.data), bytes.data ? bytes.size : 0};
}

dxkiln_result *failure(dxkiln_status status, llvm::Error error) {
  auto *result = new dxkiln_result{status};
  llvm::raw_string_ostream out(result->diagnostics);
  printError(std::move(error), "dxkiln", out);
  return result;
}

dxkiln_result *resultOf(llvm::Expected<std::string> output) {
  return output ? new dxkiln_result{.output = std::move(*output)} : failure(DXKILN_FAILED, output.takeError());
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> filesFrom(dxkiln_read_file readFile, void *user) {
  return callbackFiles(plainPath, [=](llvm::StringRef path) -> FileContents {
    if (dxkiln_bytes bytes = {}; readFile(user, path.str().c_str(), &bytes))
      return llvm::toStringRef(viewOf(bytes)).str();
    return std::make_error_code(std::errc::no_such_file_or_directory);
  });
}

llvm::Expected<driver::Options> readOptions(llvm::ArrayRef<const char *> arguments,
                                            const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files) {
  if (llvm::is_contained(arguments, nullptr))
    return llvm::createStringError("an argument is null");
  llvm::Expected<std::vector<std::string>> words =
      driver::expandResponseFiles(std::vector<llvm::StringRef>(arguments.begin(), arguments.end()), files);
  if (!words)
    return words.takeError();
  llvm::Expected<driver::Options> options = driver::parseOptions(*words, *files);
  if (options && (options->onlyAsksForText() || options->frontEnd.sourcePath == "-"))
    return llvm::createStringError("the help, the version and standard input are only for the command line");
  if (options)
    driver::embedDebugUnlessWritten(*options);
  return options;
}

std::string mainOutput(const driver::Options &options, const driver::Result &compiled,
                       llvm::ArrayRef<driver::Output> outputs) {
  if (options.action == driver::Action::Preprocess || options.action == driver::Action::ListDependencies)
    return outputs.front().contents;
  return llvm::toStringRef(options.extractRootSignature ? compiled.rootSignature : compiled.container).str();
}

dxkiln_result *compileToResult(const driver::Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  driver::Result compiled = driver::compile(options, std::move(files));
  auto *result = new dxkiln_result{DXKILN_FAILED, std::move(compiled.diagnostics)};
  if (!compiled.succeeded)
    return result;
  if (llvm::Error error = driver::formatOutputs(options, compiled).moveInto(result->namedOutputs)) {
    llvm::raw_string_ostream out(result->diagnostics);
    driver::printDiagnostic(std::move(error), options, out);
    return result;
  }
  result->status = DXKILN_DONE;
  result->output = mainOutput(options, compiled, result->namedOutputs);
  return result;
}

llvm::Expected<std::string> validateAndSign(llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<validate::Findings> findings = validate::validateContainer(bytes);
  if (!findings)
    return findings.takeError();
  if (llvm::Error error = validate::asError(*findings, validate::Source::Container))
    return error;
  std::vector<uint8_t> container = llvm::cantFail(dxil::readContainer(bytes)).bytes;
  dxil::signContainer(container);
  return llvm::toStringRef(container).str();
}

llvm::Expected<std::string> run(const std::string &yaml, llvm::ArrayRef<dxkiln_bytes> containers) {
  const DefaultFloatEnvironment environment;
  llvm::Expected<execute::Pipeline> pipeline = execute::readPipeline({yaml, "pipeline"});
  if (!pipeline)
    return pipeline.takeError();
  std::vector<dxil::Program> programs;
  for (const dxkiln_bytes container : containers) {
    llvm::Expected<dxil::Program> program = dxil::readProgram(viewOf(container));
    if (!program)
      return program.takeError();
    programs.push_back(std::move(*program));
  }
  if (llvm::Error error = execute::runPipeline(*pipeline, programs, {}, /*cores=*/1))
    return error;
  if (llvm::Error error = execute::checkResults(*pipeline))
    return error;
  std::string text;
  llvm::raw_string_ostream out(text);
  execute::printBuffers(*pipeline, out);
  return text;
}

} // namespace
} // namespace dxkiln::api

using namespace dxkiln;
using namespace dxkiln::api;

// NOLINTNEXTLINE(readability-identifier-naming): as the header names it.
dxkiln_result *dxkiln_compile(const char *const *arguments, size_t count, dxkiln_read_file read_file, void *user) {
  const auto files = read_file ? filesFrom(read_file, user) : llvm::vfs::getRealFileSystem();
  llvm::Expected<driver::Options> options = readOptions({arguments, arguments ? count : 0}, files);
  return options ? compileToResult(*options, files) : failure(DXKILN_WRONG_CALL, options.takeError());
}

dxkiln_result *dxkiln_validate(dxkiln_bytes container) { return resultOf(validateAndSign(viewOf(container))); }

dxkiln_result *dxkiln_disassemble(dxkiln_bytes container) { return resultOf(dxil::disassemble(viewOf(container))); }

dxkiln_result *dxkiln_reflect(dxkiln_bytes container) {
  return resultOf(reflect::describeContainer(viewOf(container)));
}

dxkiln_result *dxkiln_run(dxkiln_bytes pipeline, const dxkiln_bytes *containers, size_t count) {
  if (!containers || count == 0)
    return failure(DXKILN_WRONG_CALL, llvm::createStringError("a pipeline needs at least one shader"));
  return resultOf(run(llvm::toStringRef(viewOf(pipeline)).rtrim('\0').str(), {containers, count}));
}

dxkiln_status dxkiln_get_status(const dxkiln_result *result) { return result->status; }

const char *dxkiln_get_diagnostics(const dxkiln_result *result) { return result->diagnostics.c_str(); }

dxkiln_bytes dxkiln_get_output(const dxkiln_result *result) { return {result->output.c_str(), result->output.size()}; }

dxkiln_bytes dxkiln_get_named_output(const dxkiln_result *result, const char *path) {
  for (const driver::Output &output : result->namedOutputs)
    if (path && output.path == path)
      return {output.contents.c_str(), output.contents.size()};
  return {};
}

void dxkiln_free(dxkiln_result *result) { delete result; }

const char *dxkiln_version() { return driver::version().data(); }
