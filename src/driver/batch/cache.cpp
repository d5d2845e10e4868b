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
  const auto anHourAgo = std::chrono::system_clock::now() - std::chrono::hours(1);
  std::vector<std::tuple<llvm::sys::TimePoint<>, uint64_t, Fingerprint>> entries;
  std::error_code code;
  for (fs::directory_iterator file(folder_, code), end; !code && file != end; file.increment(code)) {
    const llvm::ErrorOr<fs::basic_file_status> status = file->status();
    llvm::StringRef digits = llvm::sys::path::filename(file->path());
    if (status && isTemporaryOutput(digits) && status->getLastModificationTime() < anHourAgo)
      std::ignore = fs::remove(file->path());
    std::string name;
    if (!status || !digits.consume_back(Extension) || !llvm::tryGetFromHex(digits, name) ||
        name.size() != sizeof(Fingerprint))
      continue;
    const auto lastUse = std::max(status->getLastAccessedTime(), status->getLastModificationTime());
    llvm::copy(name, std::get<Fingerprint>(entries.emplace_back(lastUse, status->getSize(), Fingerprint())).begin());
  }
  llvm::sort(entries, std::greater<>());
  uint64_t bytes = 0;
  for (const auto &[lastUse, size, name] : entries) {
    bytes += size;
    if (bytes > maxBytes)
      std::ignore = fs::remove(pathOf(name));
  }
}

} // namespace dxkiln::driver
