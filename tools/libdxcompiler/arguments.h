// Argument lists: reading the caller's, and building them from the separate parameters of the older calls.
#pragma once

#include "text.h"

#include <vector>

namespace dxkiln::dxc {

using Words = std::vector<std::string>;

/// Nothing if the list or one of its strings is null.
std::optional<Words> readWords(const WideString *arguments, uint32_t count);

/// Any of the three strings may be null. The entry point and the profile win over `-E` and `-T` among the arguments.
std::optional<Words> buildWords(WideString sourceName, WideString entryPoint, WideString profile,
                                const WideString *arguments, uint32_t argumentCount, const Define *defines = nullptr,
                                uint32_t defineCount = 0);

Ref<IDxcCompilerArgs> makeArguments(const Words &words);

} // namespace dxkiln::dxc
