// Command lines that come from files: splitting them into words, and expanding `@file`.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace dxkiln::driver {

/// Takes a line, which LF, CRLF or CR ends, from the front of `text`.
llvm::StringRef takeLine(llvm::StringRef &text);

/// White space separates words, and single or double quotes keep one together. A backslash escapes only a double
/// quote, so Windows paths need no doubling. A word that starts with `#` starts a comment, up to the end of the line.
llvm::Expected<std::vector<std::string>> splitWords(llvm::StringRef text);

/// Replaces each `@file` with the words in that file.
llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<llvm::StringRef> arguments,
                                                             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace dxkiln::driver
