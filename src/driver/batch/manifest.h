// A batch's list of command lines, and the permutations that they stand for.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace dxkiln::driver {

/// One permutation of one line.
struct Job {
  unsigned line = 0;
  std::vector<std::string> words;
  /// `NAME=value` for each macro that the line varies.
  std::vector<std::string> choices;
  /// Why the line cannot be read. It has no words then.
  std::string fault;
};

/// Jobs are made on demand, so memory does not grow with the permutations.
class Manifest {
public:
  static constexpr size_t MaxJobs = 10'000'000;

  static llvm::Expected<Manifest> read(llvm::StringRef path,
                                       const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files);

  size_t size() const { return size_; }
  Job job(size_t index) const;
  /// A hash of the lines.
  std::string identity() const;

private:
  /// A `-D NAME={a,b}`.
  struct Axis {
    size_t word;
    std::string name;
    std::vector<std::string> values;
  };
  struct Line {
    size_t firstJob;
    Job pattern;
    std::vector<Axis> axes;
  };

  static std::vector<Axis> findAxes(llvm::ArrayRef<std::string> words);

  std::vector<Line> lines_;
  size_t size_ = 0;
};

} // namespace dxkiln::driver
