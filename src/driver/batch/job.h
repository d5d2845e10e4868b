// Carries out one job of a batch.
#pragma once

#include "driver/batch/batch.h"
#include "driver/batch/cache.h"
#include "driver/batch/manifest.h"
#include "driver/options.h"

namespace dxkiln::driver {

struct JobPlan {
  Options options;
  /// The line names no file for its container, so it has been given one in the output folder.
  bool hasDefaultName = false;

  /// The file that stands for the job in the index and the log.
  llvm::StringRef mainOutput() const { return options.outputs.wanted().front(); }
};

/// An error, placed at the job's line, if that is a wrong call.
llvm::Expected<JobPlan> planJob(const Job &job, const BatchOptions &batch, llvm::vfs::FileSystem &files);

enum class JobOutcome : uint8_t { Compiled, ReusedBackEnd, UpToDate, Failed };

struct JobReport {
  JobOutcome outcome = JobOutcome::Failed;
  std::string diagnostics;
};

/// `cache` may be null.
JobReport runJob(const Job &job, const JobPlan &plan, const BatchOptions &batch,
                 const llvm::IntrusiveRefCntPtr<Snapshot> &files, Cache *cache);

} // namespace dxkiln::driver
