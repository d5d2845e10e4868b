// An entry is a file named after its key's hash. It holds a checksum of that name and the value, and then the value.
#include "driver/batch/cache.h"

#include "driver/batch/archive.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxkiln::driver {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral Extension = ".dxkiln-cache";

std::string checksum(const Fingerprint &name, llvm::StringRef value) {
  return llvm::toStringRef(fingerprintOf(archived(name, fingerprintOf(value)))).str();
}

struct Entry {
  llvm::sys::TimePoint<> lastUse;
  /// On disk, where even a small file takes a block.
  uint64_t bytes;
  Fingerprint name;
};

/// Visits the entries, and removes what killed processes have left.
void sweep(llvm::StringRef folder, llvm::function_ref<void(const Entry &)> visit) {
  constexpr uint64_t BlockBytes = 4096;
  const auto anHourAgo = std::chrono::system_clock::now() - std::chrono::hours(1);
  std::error_code code;
  for (fs::directory_iterator file(folder, code), end; !code && file != end; file.increment(code)) {
    const llvm::ErrorOr<fs::basic_file_status> status = file->status();
    llvm::StringRef digits = llvm::sys::path::filename(file->path());
    if (status && isTemporaryOutput(digits) && status->getLastModificationTime() < anHourAgo)
      std::ignore = fs::remove(file->path());
    std::string name;
    if (!status || !digits.consume_back(Extension) || !llvm::tryGetFromHex(digits, name) ||
        name.size() != sizeof(Fingerprint))
      continue;
    Entry entry = {std::max(status->getLastAccessedTime(), status->getLastModificationTime()),
                   llvm::alignTo(status->getSize(), BlockBytes)};
    llvm::copy(name, entry.name.begin());
    visit(entry);
  }
}

} // namespace

Fingerprint Cache::nameOf(llvm::StringRef key) const { return fingerprintOf(archived(build_, fingerprintOf(key))); }

std::string Cache::pathOf(const Fingerprint &name) const {
  return (folder_ + "/" + llvm::toHex(name, /*LowerCase=*/true) + Extension).str();
}

std::optional<std::string> Cache::load(llvm::StringRef key) const {
  const Fingerprint name = nameOf(key);
  const auto file =
      llvm::MemoryBuffer::getFile(pathOf(name), false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!file)
    return std::nullopt;
  const llvm::StringRef value = (*file)->getBuffer().substr(sizeof(Fingerprint));
  return (*file)->getBuffer().starts_with(checksum(name, value)) ? std::optional(value.str()) : std::nullopt;
}

void Cache::store(llvm::StringRef key, llvm::StringRef value) {
  const Fingerprint name = nameOf(key);
  if (llvm::errorToBool(writeFile(pathOf(name), checksum(name, value) + value.str())))
    hasFailed_ = true;
}

void Cache::trim(uint64_t maxBytes) const {
  // Most batches leave the cache within its limit, and then need no list of it in memory.
  uint64_t bytes = 0;
  sweep(folder_, [&](const Entry &entry) { bytes += entry.bytes; });
  if (bytes <= maxBytes)
    return;
  std::vector<Entry> entries;
  sweep(folder_, [&](const Entry &entry) { entries.push_back(entry); });
  std::ranges::sort(entries, std::greater(), &Entry::lastUse);
  bytes = 0;
  for (const Entry &entry : entries) {
    bytes += entry.bytes;
    if (bytes > maxBytes)
      std::ignore = fs::remove(pathOf(entry.name));
  }
}

} // namespace dxkiln::driver
