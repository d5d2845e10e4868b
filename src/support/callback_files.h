// A file system whose files come from the callback of a library's user.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <functional>

namespace dxkiln {

using FileContents = llvm::ErrorOr<std::string>;

/// With forward slashes, and without `.` and `..` where they can go.
std::string plainPath(llvm::StringRef path);

/// For one compile. `spell` gives the form in which `read` takes a path, and `read` is asked once for each such form.
/// Two forms are one file, as `#pragma once` sees it, if both their plain paths and their contents are equal.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> callbackFiles(std::function<std::string(llvm::StringRef)> spell,
                                                              std::function<FileContents(llvm::StringRef)> read);

} // namespace dxkiln
