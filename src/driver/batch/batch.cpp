// Threads take jobs from one counter. Nothing of a job is kept but its outcome.
#include "driver/batch/batch.h"

#include "driver/batch/index.h"
#include "driver/batch/progress.h"
#include "driver/outputs.h"
#include "support/error.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

#include <map>

namespace dxkiln::driver {
namespace {

llvm::Error createFolder(llvm::StringRef path) {
  std::error_code code = llvm::sys::fs::create_directories(path);
  if (!code && !llvm::sys::fs::is_directory(path))
    code = std::make_error_code(std::errc::not_a_directory);
  return code ? inputError("cannot create the folder: " + code.message(), {path.str()}) : llvm::Error::success();
}

/// Over all shards, since they write to one place.
llvm::Error checkOutputsDiffer(const BatchOptions &options, const Manifest &manifest, llvm::vfs::FileSystem &files) {
  const llvm::ErrorOr<std::string> workingFolder = files.getCurrentWorkingDirectory();
  if (!workingFolder)
    return llvm::errorCodeToError(workingFolder.getError());
  const auto identity = [&](llvm::StringRef path) { return fingerprintOf(normalPath(path, *workingFolder)); };
  std::map<Fingerprint, unsigned> lines = {{identity(indexPath(options.outputFolder, std::nullopt)), 0}};
  for (size_t index = 0; index < manifest.size(); ++index) {
    const Job job = manifest.job(index);
    const std::optional<JobPlan> plan = llvm::expectedToOptional(planJob(job, options, files));
    if (!plan)
      continue;
    const llvm::SmallVector<llvm::StringRef> paths = plan->options.outputs.wanted();
    // Default names differ unless the command lines, and so the contents, are the same.
    for (const llvm::StringRef path : llvm::drop_begin(paths, plan->hasDefaultName)) {
      const auto [earlier, isNew] = lines.emplace(identity(path), job.line);
      if (isNew || isDevice(path))
        continue;
      const std::string other = earlier->second == 0 ? "is the batch's index"
                                : earlier->second == job.line
                                    ? "is written twice by this line or its permutations"
                                    : "is also written by line " + llvm::utostr(earlier->second);
      return inputError("'" + path + "' " + other, {options.manifest, job.line, 1});
    }
  }
  return llvm::Error::success();
}

class Batch {
public:
  Batch(const BatchOptions &options, const Manifest &manifest, llvm::IntrusiveRefCntPtr<Snapshot> files,
        llvm::raw_ostream &log)
      : options_(options), manifest_(manifest), files_(std::move(files)), shard_(options.shard.value_or(Shard())),
        jobCount_(shard_.share(manifest.size())), log_(log), progress_(options, jobCount_, log),
        outcomes_(manifest.size(), JobOutcome::UpToDate) {
    if (!options.cacheFolder.empty())
      cache_.emplace(options.cacheFolder, options.build);
  }

  llvm::Expected<bool> run() {
    const size_t threadCount =
        options_.threads ? options_.threads : llvm::hardware_concurrency().compute_thread_count();
    std::vector<llvm::thread> threads;
    while (threads.size() < std::min(threadCount, jobCount_))
      threads.emplace_back(std::optional(StackBytes), [this] { work(); });
    for (llvm::thread &thread : threads)
      thread.join();
    tidyCache();
    progress_.printSummary();
    if (llvm::Error error = writeIndex(options_, manifest_, outcomes_, *files_))
      return error;
    return !llvm::is_contained(outcomes_, JobOutcome::Failed);
  }

private:
  void work() {
    for (size_t next = taken_++; next < jobCount_; next = taken_++) {
      const auto start = Progress::Clock::now();
      const size_t index = shard_.index + next * shard_.count;
      const Job job = manifest_.job(index);
      llvm::Expected<JobPlan> plan = planJob(job, options_, *files_);
      const llvm::StringRef output = plan ? plan->mainOutput() : "";
      const JobReport report = plan ? runJob(job, *plan, options_, files_, cache_ ? &*cache_ : nullptr)
                                    : JobReport{JobOutcome::Failed, llvm::toString(plan.takeError()) + "\n"};
      outcomes_[index] = report.outcome;
      progress_.add(job, output, report, Progress::Clock::now() - start);
    }
  }

  void tidyCache() {
    if (!cache_ || size_t(llvm::count(outcomes_, JobOutcome::UpToDate)) == outcomes_.size())
      return;
    if (cache_->hasFailedToStore())
      log_ << (options_.interactive ? "\n" : "") << options_.cacheFolder << ": warning: cannot write to the cache\n";
    cache_->trim(options_.cacheBytes);
  }

  const BatchOptions &options_;
  const Manifest &manifest_;
  const llvm::IntrusiveRefCntPtr<Snapshot> files_;
  const Shard shard_;
  const size_t jobCount_;
  llvm::raw_ostream &log_;
  Progress progress_;
  std::optional<Cache> cache_;
  std::vector<JobOutcome> outcomes_;
  std::atomic<size_t> taken_ = 0;
};

} // namespace

llvm::Expected<bool> runBatch(const BatchOptions &options, llvm::IntrusiveRefCntPtr<Snapshot> files,
                              llvm::raw_ostream &log) {
  llvm::Expected<Manifest> manifest = Manifest::read(options.manifest, files);
  if (!manifest)
    return manifest.takeError();
  if (llvm::Error error = checkOutputsDiffer(options, *manifest, *files))
    return error;
  for (const std::string &folder : {options.outputFolder, options.cacheFolder})
    if (llvm::Error error = folder.empty() ? llvm::Error::success() : createFolder(folder))
      return error;
  // If this shard is killed, an earlier run's index must not pass for its own.
  if (options.shard)
    std::ignore = llvm::sys::fs::remove(indexPath(options.outputFolder, options.shard));
  return Batch(options, *manifest, std::move(files), log).run();
}

llvm::Expected<bool> mergeShards(const BatchOptions &options, unsigned count, llvm::raw_ostream &log) {
  const auto files = llvm::vfs::getRealFileSystem();
  llvm::Expected<Manifest> manifest = Manifest::read(options.manifest, files);
  if (!manifest)
    return manifest.takeError();
  std::vector<JobOutcome> outcomes(manifest->size());
  for (unsigned index = 0; index < count; ++index)
    if (llvm::Error error = readShardIndex(options, *manifest, {index, count}, outcomes))
      return error;
  if (llvm::Error error = writeIndex(options, *manifest, outcomes, *files))
    return error;
  const size_t failed = llvm::count(outcomes, JobOutcome::Failed);
  log << "Merged " << count << " shards: " << outcomes.size() - failed << " succeeded, " << failed << " failed\n";
  return failed == 0;
}

} // namespace dxkiln::driver
