// A warning in a shared header would otherwise be printed once for each of thousands of permutations.
#include "driver/batch/progress.h"

#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::driver {
namespace {

constexpr size_t SlowestShown = 5;
constexpr size_t BarWidth = 40;
constexpr std::chrono::milliseconds BarInterval(50);

struct Diagnostic {
  std::string text;
  /// The text less the chain of includes, which differs from shader to shader.
  std::string identity;
};

bool isIncludeChain(llvm::StringRef line) { return line.starts_with("In file included from "); }

/// The place before the word may be followed by a colour code.
bool startsDiagnostic(llvm::StringRef line) {
  return !line.starts_with(" ") && !line.contains("note: ") && (line.contains("error: ") || line.contains("warning: "));
}

/// Each with its source line and its notes.
std::vector<Diagnostic> splitDiagnostics(llvm::StringRef text) {
  std::vector<Diagnostic> diagnostics;
  std::string chain;
  while (!text.empty()) {
    const llvm::StringRef line = text.take_front(std::min(text.find('\n'), text.size() - 1) + 1);
    text = text.drop_front(line.size());
    if (isIncludeChain(line)) {
      chain += line;
      continue;
    }
    if (diagnostics.empty() || startsDiagnostic(line))
      diagnostics.emplace_back();
    diagnostics.back().text += std::exchange(chain, "") + line.str();
    diagnostics.back().identity += line;
  }
  return diagnostics;
}

double milliseconds(Progress::Clock::duration time) { return std::chrono::duration<double, std::milli>(time).count(); }

} // namespace

std::string Progress::unseenDiagnostics(llvm::StringRef diagnostics) {
  std::string unseen;
  for (const Diagnostic &diagnostic : splitDiagnostics(diagnostics))
    if (seen_.insert(fingerprintOf(diagnostic.identity)).second)
      unseen += diagnostic.text;
  return unseen;
}

void Progress::noteTime(llvm::StringRef output, Clock::duration time) {
  slowest_.insert(llvm::find_if(slowest_, [&](const Timing &other) { return other.time < time; }),
                  {time, output.str()});
  slowest_.resize(std::min(slowest_.size(), SlowestShown));
}

void Progress::drawBar() {
  if (barDrawn_ && Clock::now() - *barDrawn_ < BarInterval)
    return;
  barDrawn_ = Clock::now();
  std::string bar(BarWidth * done_ / total_, '#');
  bar.resize(BarWidth, '.');
  out_ << llvm::formatv("\r[{0}] {1}/{2}", bar, done_, total_).str();
}

void Progress::eraseBar() {
  if (std::exchange(barDrawn_, std::nullopt))
    out_ << "\r\033[K";
}

void Progress::add(const Job &job, llvm::StringRef output, const JobReport &report, Clock::duration time) {
  const std::scoped_lock lock(mutex_);
  ++done_;
  ++counts_[unsigned(report.outcome)];
  std::string text = unseenDiagnostics(report.diagnostics);
  if (report.outcome == JobOutcome::Failed && !output.empty()) {
    text += llvm::formatv("{0}:{1}: failed: {2}\n", options_.manifest, job.line, output);
  } else if (report.outcome == JobOutcome::Compiled || report.outcome == JobOutcome::ReusedBackEnd) {
    noteTime(output, time);
    if (!options_.interactive)
      text += llvm::formatv("[{0}/{1}] {2}\n", done_, total_, output);
  }
  if (!text.empty()) {
    eraseBar();
    out_ << text;
  }
  if (options_.interactive)
    drawBar();
}

void Progress::printSummary() {
  eraseBar();
  if (slowest_.size() > 1) {
    out_ << "Slowest:\n";
    for (const Timing &timing : slowest_)
      out_ << llvm::formatv("{0,10:f1} ms  {1}\n", milliseconds(timing.time), timing.output).str();
  }
  const auto [compiled, reused, upToDate, failed] = counts_;
  out_ << llvm::formatv("{0} shader{1} in {2:f2} s: {3} compiled, {4} with known code, {5} up to date, {6} failed\n",
                        total_, total_ == 1 ? "" : "s", milliseconds(Clock::now() - start_) / 1000, compiled, reused,
                        upToDate, failed)
              .str();
}

} // namespace dxkiln::driver
