// A file system whose files come from the user's callback.
#pragma once

#include <dxkiln/dxkiln.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace dxkiln::api {

/// For one compile. It asks once for each path, with forward slashes and without `.` and `..` where they can go.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> callbackFiles(dxkiln_read_file readFile, void *user);

} // namespace dxkiln::api
