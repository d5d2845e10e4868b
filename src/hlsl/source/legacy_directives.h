// The options that change what `#define` and `#line` mean.
#pragma once

#include "hlsl/front_end.h"

namespace clang {
class Preprocessor;
}

namespace dxkiln::hlsl {

/// Does nothing without `-flegacy-macro-expansion` or `-ignore-line-directives`.
void addLegacyDirectives(clang::Preprocessor &preprocessor, const Options &options);

} // namespace dxkiln::hlsl
