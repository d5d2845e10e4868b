// Misses are remembered too: a new file that an `#include` would now find first must make a cached result stale.
#include "driver/batch/snapshot.h"

#include "driver/batch/archive.h"
#include "support/source_files.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>

#include <mutex>

namespace dxkiln::driver {
namespace {

namespace vfs = llvm::vfs;

/// Entries are never removed, so the reference stays good.
template <typename Value>
const Value &remembered(llvm::StringMap<Value> &map, std::shared_mutex &mutex, llvm::StringRef key, auto compute) {
  {
    const std::shared_lock lock(mutex);
    if (const auto known = map.find(key); known != map.end())
      return known->second;
  }
  Value value = compute();
  const std::unique_lock lock(mutex);
  return map.try_emplace(key, std::move(value)).first->second;
}

bool looksTheSame(const llvm::ErrorOr<vfs::Status> &old, const llvm::ErrorOr<vfs::Status> &now) {
  if (!old || !now)
    return old.getError() == now.getError();
  const auto marks = [](const vfs::Status &status) {
    return std::tuple(status.getUniqueID(), status.getLastModificationTime(), status.getSize(),
                      status.getPermissions());
  };
  return old->isDirectory() ? now->isDirectory() : marks(*old) == marks(*now);
}

} // namespace

Snapshot::Entry Snapshot::readEntry(llvm::StringRef path) {
  Entry entry = {ProxyFileSystem::status(path), std::make_error_code(std::errc::not_supported)};
  if (!entry.status)
    entry.contents = entry.status.getError();
  else if (entry.status->isDirectory())
    entry.contents = std::make_error_code(std::errc::is_a_directory);
  else if (entry.status->isRegularFile() || entry.status->getType() == llvm::sys::fs::file_type::fifo_file)
    // A copy, because an editor may cut the file short under a mapping.
    entry.contents = getUnderlyingFS().getBufferForFile(path, -1, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  const llvm::StringRef contents = entry.contents ? (*entry.contents)->getBuffer() : "";
  entry.fingerprint = fingerprintOf(archived(entry.contents.getError().value(), fingerprintOf(contents)));
  return entry;
}

Fingerprint Snapshot::readListing(llvm::StringRef folder) {
  std::vector<std::string> names;
  std::error_code code;
  for (auto next = ProxyFileSystem::dir_begin(folder, code); !code && next != vfs::directory_iterator();
       next.increment(code))
    names.push_back(next->path().str());
  llvm::sort(names);
  return fingerprintOf(archived(names));
}

const Snapshot::Entry &Snapshot::entry(llvm::StringRef path) {
  return remembered(entries_, mutex_, path, [&] { return readEntry(path); });
}

Fingerprint Snapshot::listing(llvm::StringRef folder) {
  return remembered(listings_, mutex_, folder, [&] { return readListing(folder); });
}

llvm::ErrorOr<vfs::Status> Snapshot::status(const llvm::Twine &path) {
  llvm::SmallString<256> storage;
  return entry(path.toStringRef(storage)).status;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> Snapshot::openFileForRead(const llvm::Twine &path) {
  llvm::SmallString<256> storage;
  const Entry &found = entry(path.toStringRef(storage));
  if (!found.contents)
    return found.contents.getError();
  return openInMemory(*found.status, **found.contents);
}

vfs::directory_iterator Snapshot::dir_begin(const llvm::Twine &folder, std::error_code &code) {
  // Taken before the compile looks, so a change in between makes its result stale.
  listing(folder.str());
  return ProxyFileSystem::dir_begin(folder, code);
}

Fingerprint Snapshot::answersTo(const Questions &questions) {
  std::string answers;
  // Whether two paths are one file matters to `#pragma once`.
  llvm::DenseMap<llvm::sys::fs::UniqueID, unsigned> identities;
  for (const std::string &path : questions.paths) {
    const Entry &found = entry(path);
    archive(found.fingerprint, answers);
    if (found.status)
      archive(identities.try_emplace(found.status->getUniqueID(), identities.size()).first->second, answers);
  }
  for (const std::string &folder : questions.listings)
    archive(listing(folder), answers);
  return fingerprintOf(answers);
}

bool Snapshot::isStale() {
  const std::shared_lock lock(mutex_);
  return llvm::any_of(entries_,
                      [&](const auto &known) {
                        return !looksTheSame(known.second.status, ProxyFileSystem::status(known.first()));
                      }) ||
         llvm::any_of(listings_, [&](const auto &known) { return known.second != readListing(known.first()); });
}

llvm::ErrorOr<vfs::Status> QuestionLog::status(const llvm::Twine &path) {
  return ProxyFileSystem::status(paths_.insert(path.str()).first->first());
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> QuestionLog::openFileForRead(const llvm::Twine &path) {
  return ProxyFileSystem::openFileForRead(paths_.insert(path.str()).first->first());
}

vfs::directory_iterator QuestionLog::dir_begin(const llvm::Twine &folder, std::error_code &code) {
  return ProxyFileSystem::dir_begin(listings_.insert(folder.str()).first->first(), code);
}

Questions QuestionLog::questions() const {
  return {{paths_.keys().begin(), paths_.keys().end()}, {listings_.keys().begin(), listings_.keys().end()}};
}

} // namespace dxkiln::driver
