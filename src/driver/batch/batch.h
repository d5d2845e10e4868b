// Compiles every line of a manifest in one process, on all cores, skipping what the cache knows.
#pragma once

#include "driver/batch/snapshot.h"

#include <llvm/Support/Error.h>

namespace dxkiln::driver {

struct Shard {
  unsigned index = 0;
  unsigned count = 1;

  /// How many of `jobs` it gets: every `count`th, from `index` on.
  size_t share(size_t jobs) const { return (jobs + count - 1 - index) / count; }
};

struct BatchOptions {
  std::string manifest;
  std::string outputFolder;
  /// Empty for no cache.
  std::string cacheFolder;
  uint64_t cacheBytes = uint64_t(1) << 30;
  /// The hash of the running program.
  Fingerprint build = {};
  /// Zero for one on each core.
  unsigned threads = 0;
  std::optional<Shard> shard;
  /// Whether `log` is a terminal, which gets a progress bar.
  bool interactive = false;
  bool color = false;
};

/// Whether every line has succeeded. An error means that the batch as a whole could not be done.
llvm::Expected<bool> runBatch(const BatchOptions &options, llvm::IntrusiveRefCntPtr<Snapshot> files,
                              llvm::raw_ostream &log);

/// Joins the indexes that `count` shards have left, and tells whether every line has succeeded.
llvm::Expected<bool> mergeShards(const BatchOptions &options, unsigned count, llvm::raw_ostream &log);

} // namespace dxkiln::driver
