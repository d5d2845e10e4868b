// A folder of results that any number of threads and processes may share.
#pragma once

#include "driver/batch/fingerprint.h"

#include <llvm/Support/Error.h>

#include <atomic>
#include <optional>

namespace dxkiln::driver {

class Cache {
public:
  /// `build` tells this compiler from all others, whose entries are then misses.
  Cache(std::string folder, const Fingerprint &build) : folder_(std::move(folder)), build_(build) {}

  /// Nothing if the entry is missing, damaged or not ours.
  std::optional<std::string> load(llvm::StringRef key) const;
  /// An entry appears whole or not at all. A failure costs only a later miss, so it is merely noted.
  void store(llvm::StringRef key, llvm::StringRef value);
  bool hasFailedToStore() const { return hasFailed_; }

  /// Removes the entries that have gone unused longest until the rest fit, and what killed processes left behind.
  void trim(uint64_t maxBytes) const;

private:
  Fingerprint nameOf(llvm::StringRef key) const;
  std::string pathOf(const Fingerprint &name) const;

  std::string folder_;
  Fingerprint build_;
  std::atomic<bool> hasFailed_ = false;
};

} // namespace dxkiln::driver
