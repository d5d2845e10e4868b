// The files of a batch: read once for all threads, and watched for what each compile asks of them.
#pragma once

#include "driver/batch/fingerprint.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <shared_mutex>

namespace dxkiln::driver {

/// What a compile has asked about: files that it read or missed, and folders that it listed.
struct Questions {
  std::vector<std::string> paths;
  std::vector<std::string> listings;
};

/// Gives the same answer for a path as long as it lives, whatever happens on disk. Safe from any number of threads.
class Snapshot : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return bool(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &folder, std::error_code &code) override;

  /// Covers everything that a compile can learn from the answers.
  Fingerprint answersTo(const Questions &questions);

  /// Whether the disk would now answer any question so far differently.
  bool isStale();

private:
  struct Entry {
    llvm::ErrorOr<llvm::vfs::Status> status;
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> contents;
    Fingerprint fingerprint;
  };

  const Entry &entry(llvm::StringRef path);
  Entry readEntry(llvm::StringRef path);
  Fingerprint listing(llvm::StringRef folder);
  Fingerprint readListing(llvm::StringRef folder);

  std::shared_mutex mutex_;
  llvm::StringMap<Entry> entries_;
  llvm::StringMap<Fingerprint> listings_;
};

/// Notes the questions of one compile.
class QuestionLog : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return bool(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &folder, std::error_code &code) override;

  Questions questions() const;

private:
  llvm::StringSet<> paths_;
  llvm::StringSet<> listings_;
};

} // namespace dxkiln::driver
