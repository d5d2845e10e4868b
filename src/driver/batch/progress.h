// What a batch prints: progress, each distinct diagnostic once, and a summary.
#pragma once

#include "driver/batch/job.h"

#include <chrono>
#include <mutex>
#include <set>

namespace dxkiln::driver {

class Progress {
public:
  using Clock = std::chrono::steady_clock;

  Progress(const BatchOptions &options, size_t total, llvm::raw_ostream &out)
      : options_(options), total_(total), out_(out) {}

  /// Safe from any thread. `output` is empty if the line was a wrong call.
  void add(const Job &job, llvm::StringRef output, const JobReport &report, Clock::duration time);
  void printSummary();

private:
  struct Timing {
    Clock::duration time;
    std::string output;
  };

  std::string unseenDiagnostics(llvm::StringRef diagnostics);
  void noteTime(llvm::StringRef output, Clock::duration time);
  void drawBar();
  void eraseBar();

  const BatchOptions &options_;
  const size_t total_;
  llvm::raw_ostream &out_;
  const Clock::time_point start_ = Clock::now();

  std::mutex mutex_;
  size_t done_ = 0;
  /// By `JobOutcome`.
  std::array<size_t, 4> counts_ = {};
  std::set<Fingerprint> seen_;
  std::vector<Timing> slowest_;
  std::optional<Clock::time_point> barDrawn_;
};

} // namespace dxkiln::driver
