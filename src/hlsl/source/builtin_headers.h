// The headers that DXC carries inside itself, and that shaders therefore include without having them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace dxkiln::hlsl {

/// The text of a header such as `type_traits`. The name `std` gives what DXC declares for every shader.
std::optional<llvm::StringRef> findBuiltinHeader(llvm::StringRef name);

} // namespace dxkiln::hlsl
