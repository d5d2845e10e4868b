// The JSON file that maps a batch's lines to their outputs.
#pragma once

#include "driver/batch/job.h"

namespace dxkiln::driver {

/// `index.json` in the output folder, or a name of its own for each shard.
std::string indexPath(llvm::StringRef outputFolder, std::optional<Shard> shard);

/// `outcomes` has an element for each job of the manifest. Only those of the options' shard are listed.
llvm::Error writeIndex(const BatchOptions &options, const Manifest &manifest, llvm::ArrayRef<JobOutcome> outcomes,
                       llvm::vfs::FileSystem &files);

/// Sets the outcomes of one shard's jobs from its index. An error if that is of another manifest.
llvm::Error readShardIndex(const BatchOptions &options, const Manifest &manifest, Shard shard,
                           llvm::MutableArrayRef<JobOutcome> outcomes);

} // namespace dxkiln::driver
