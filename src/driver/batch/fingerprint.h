// 128-bit hashes, which the cache takes to be equal only for equal data.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

namespace dxkiln::driver {

using Fingerprint = std::array<uint8_t, 16>;

inline Fingerprint fingerprintOf(llvm::StringRef data) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(data));
  Fingerprint fingerprint;
  llvm::support::endian::write64le(fingerprint.data(), hash.low64);
  llvm::support::endian::write64le(fingerprint.data() + 8, hash.high64);
  return fingerprint;
}

} // namespace dxkiln::driver
