// What an application would notice between two shaders without running them.
#pragma once

#include "dxil/interface.h"

namespace dxkiln::execute {

/// One line for each fact that only one of the two has. Names that stripping removes, and usage masks, do not count.
std::vector<std::string> interfaceDifferences(const dxil::Interface &first, const dxil::Interface &second);

} // namespace dxkiln::execute
