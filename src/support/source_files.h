// Source files as people save them: in any Unicode encoding, and named with backslashes or in the wrong letter case.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace dxkiln {

/// The files of one compile. Each is read once, and text comes as UTF-8 without a byte order mark.
class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

  /// The contents, which last as long as this object. `-` is standard input.
  llvm::Expected<llvm::MemoryBufferRef> read(llvm::StringRef path);
  /// The same without decoding.
  llvm::Expected<llvm::MemoryBufferRef> readBytes(llvm::StringRef path);

  /// In the order of first use, and each file under one name only.
  std::vector<std::string> pathsRead() const;
  /// The same files with their texts, under each name that they were asked for by. Not those read only as bytes.
  std::vector<std::pair<std::string, std::string>> textsRead() const;

private:
  struct Entry {
    llvm::vfs::Status status;
    std::unique_ptr<llvm::MemoryBuffer> bytes;
    /// Null where the bytes need no change.
    std::unique_ptr<llvm::MemoryBuffer> decoded;
    bool isDecoded = false;

    llvm::MemoryBufferRef text() const { return decoded ? *decoded : *bytes; }
  };

  llvm::ErrorOr<Entry *> load(llvm::StringRef path);
  llvm::ErrorOr<Entry *> loadText(llvm::StringRef path);

  llvm::StringMap<Entry> entries_;
  std::vector<const Entry *> order_;
};

/// UTF-8 without a byte order mark, and without the terminator that engines often count as part of a string.
/// Nothing if the bytes are not of the encoding that their mark names.
std::optional<std::string> decodeText(llvm::StringRef bytes);

/// An open file whose contents are in memory already. They must outlast it, and be followed by a NUL.
std::unique_ptr<llvm::vfs::File> openInMemory(const llvm::vfs::Status &status, llvm::MemoryBufferRef contents);

/// For an `#include` that no folder has under its exact name: the file that Windows would open, or an empty path.
/// A name in the right letter case wins over all others. An error if one folder has two that differ only in case.
llvm::Expected<std::string> findIncludeLoosely(llvm::vfs::FileSystem &files, llvm::ArrayRef<std::string> folders,
                                               llvm::StringRef name);

} // namespace dxkiln
