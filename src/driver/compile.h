// Does what a command line asks, in memory. It keeps no state, so any number of threads may compile at once.
#pragma once

#include "driver/options.h"

namespace dxkiln::driver {

class Cache;

using Bytes = std::vector<uint8_t>;

/// The stack that a compile's thread needs: what Linux gives a main thread.
constexpr unsigned StackBytes = 8 << 20;

/// After a failure, only the diagnostics and the dependencies mean anything.
struct Result {
  bool succeeded = false;
  /// The cache knew the front end's code already.
  bool reusedBackEnd = false;
  std::string diagnostics;
  /// Every file that was read, the input first.
  std::vector<std::string> dependencies;

  Bytes container;
  std::string preprocessed;
  /// Filled with `-Zi` or `-Zs`. The name is that of the container's ILDN part, which `-Fd` alone also gives.
  Bytes pdb;
  std::string pdbName;
  /// Each of these is filled only where the options ask for it.
  Bytes reflection;
  Bytes rootSignature;
  Bytes hash;
  Bytes privateData;
  std::string timeTrace;
};

/// With a `cache`, code that has been through the back end once does not go through it again.
Result compile(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, Cache *cache = nullptr);

/// Prints an error in the format that the options ask for.
void printDiagnostic(llvm::Error error, const Options &options, llvm::raw_ostream &out);

} // namespace dxkiln::driver
