// Engines often flush denormals or change the rounding mode, which must not change what we fold or compute.
#pragma once

#include <cfenv>

namespace dxkiln {

/// Gives the thread the default floating-point environment for as long as it lives.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&callers_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;

private:
  std::fenv_t callers_;
};

} // namespace dxkiln
