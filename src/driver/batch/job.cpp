// A job's cache entry is found by its command line. It holds the result, the questions that the compile asked of the
// file system, and a hash of their answers; it is good as long as they get the same answers.
#include "driver/batch/job.h"

#include "driver/batch/archive.h"
#include "driver/outputs.h"
#include "support/error.h"

#include <llvm/Support/Path.h>

namespace dxkiln::driver {
namespace {

struct CachedJob {
  Questions questions;
  Fingerprint answers = {};
  Result result;
};

/// Readable, and the same wherever the line moves in the manifest.
std::string defaultName(const Job &job, const Options &options) {
  constexpr size_t MaxReadableLength = 120, HashBytes = 6;
  std::vector<std::string> pieces = {llvm::sys::path::stem(options.frontEnd.sourcePath).str(), options.entryPoint,
                                     options.profile};
  llvm::append_range(pieces, job.choices);
  llvm::erase(pieces, "");
  std::string name = llvm::join(pieces, ".").substr(0, MaxReadableLength);
  std::ranges::replace_if(
      name, [](char letter) { return !llvm::isAlnum(letter) && letter != '.' && letter != '-'; }, '_');
  const Fingerprint hash = fingerprintOf(llvm::join(job.words, "\n"));
  return name + "." + llvm::toHex(llvm::ArrayRef(hash).take_front(HashBytes), /*LowerCase=*/true) + ".dxil";
}

llvm::Expected<Options> parseJob(const Job &job, llvm::vfs::FileSystem &files) {
  if (!job.fault.empty())
    return llvm::createStringError(job.fault);
  llvm::Expected<Options> options = parseOptions(job.words, files);
  if (options && (options->onlyAsksForText() || options->frontEnd.sourcePath == "-" ||
                  llvm::is_contained(options->outputs.wanted(), "-")))
    return llvm::createStringError("a line of a batch cannot use standard input or output");
  return options;
}

std::optional<Result> findResult(llvm::StringRef key, Snapshot &files, const Cache &cache) {
  const std::optional<std::string> bytes = cache.load(key);
  CachedJob cached;
  llvm::StringRef in = bytes ? llvm::StringRef(*bytes) : "";
  if (!restore(in, cached) || files.answersTo(cached.questions) != cached.answers)
    return std::nullopt;
  return std::move(cached.result);
}

std::pair<Result, JobOutcome> obtainResult(const Job &job, const Options &options,
                                           const llvm::IntrusiveRefCntPtr<Snapshot> &files, Cache *cache) {
  if (!cache)
    return {compile(options, files), JobOutcome::Compiled};
  const std::string key = archived(std::string("job"), job.words, options.frontEnd, options.color);
  if (std::optional<Result> result = findResult(key, *files, *cache))
    return {std::move(*result), JobOutcome::UpToDate};
  const auto log = llvm::makeIntrusiveRefCnt<QuestionLog>(files);
  CachedJob cached = {.result = compile(options, log, cache)};
  if (cached.result.succeeded) {
    cached.questions = log->questions();
    cached.answers = files->answersTo(cached.questions);
    cache->store(key, archived(cached));
  }
  const JobOutcome outcome = cached.result.reusedBackEnd ? JobOutcome::ReusedBackEnd : JobOutcome::Compiled;
  return {std::move(cached.result), outcome};
}

llvm::Error writeResult(const Options &options, const Result &result) {
  std::vector<Output> outputs;
  if (result.succeeded)
    if (llvm::Error error = formatOutputs(options, result).moveInto(outputs))
      return error;
  if (!options.outputs.diagnostics.empty())
    outputs.push_back({options.outputs.diagnostics, result.diagnostics});
  return writeChangedOutputs(std::move(outputs));
}

} // namespace

llvm::Expected<JobPlan> planJob(const Job &job, const BatchOptions &batch, llvm::vfs::FileSystem &files) {
  JobPlan plan;
  if (llvm::Error error = parseJob(job, files).moveInto(plan.options))
    return inputError(llvm::toString(std::move(error)), {batch.manifest, job.line, 1});
  Options &options = plan.options;
  options.color = options.color.value_or(batch.color && options.outputs.diagnostics.empty());
  embedDebugUnlessWritten(options);
  plan.hasDefaultName = options.outputs.object.empty() && options.action != Action::Preprocess &&
                        options.action != Action::ListDependencies;
  if (plan.hasDefaultName) {
    llvm::SmallString<256> path(batch.outputFolder);
    llvm::sys::path::append(path, defaultName(job, options));
    options.outputs.object = path.str();
  }
  return plan;
}

JobReport runJob(const Job &job, const JobPlan &plan, const BatchOptions &batch,
                 const llvm::IntrusiveRefCntPtr<Snapshot> &files, Cache *cache) {
  auto [result, outcome] = obtainResult(job, plan.options, files, cache);
  llvm::Error error = llvm::joinErrors(checkInputsSurvive(plan.options, result.dependencies),
                                       checkInputsSurvive(plan.options, batch.manifest));
  if (!error)
    error = writeResult(plan.options, result);
  JobReport report = {error || !result.succeeded ? JobOutcome::Failed : outcome, std::move(result.diagnostics)};
  llvm::raw_string_ostream out(report.diagnostics);
  printDiagnostic(std::move(error), plan.options, out);
  return report;
}

} // namespace dxkiln::driver
