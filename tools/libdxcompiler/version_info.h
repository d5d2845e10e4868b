// The version that the compiler, the linker and the validator report: DXIL 1.9, and our own name for caches to key on.
#pragma once

#include "text.h"

#include "driver/options.h"

namespace dxkiln::dxc {

struct VersionInfo : IDxcVersionInfo2 {
  Status GetVersion(uint32_t *major, uint32_t *minor) final {
    return failed(give(version.major, major)) ? Status::NullPointer : give(version.minor, minor);
  }
  Status GetFlags(uint32_t *flags) final { return give(0, flags); }

  Status GetCommitInfo(uint32_t *count, char **hash) final {
    return !hash || failed(give(commitCount, count)) ? Status::NullPointer : give(copyForCaller(commit), hash);
  }

  dxil::Version version = {1, 9};
  uint32_t commitCount = 0;
  std::string commit = ("dxkiln-" + driver::version()).str();
};

struct CustomVersionInfo : IDxcVersionInfo3 {
  Status GetCustomVersionString(char **text) final {
    return text ? give(copyForCaller(name), text) : Status::NullPointer;
  }

  std::string name = ("dxkiln " + driver::version()).str();
};

} // namespace dxkiln::dxc
