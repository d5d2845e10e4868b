// DXC's callers name a container's part by its four letters read as one number.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <string>

namespace dxkiln::dxc {

inline uint32_t partCode(llvm::StringRef name) { return llvm::support::endian::read32le(name.data()); }

inline std::string partName(uint32_t code) {
  std::string name(sizeof code, '\0');
  llvm::support::endian::write32le(name.data(), code);
  return name;
}

} // namespace dxkiln::dxc
