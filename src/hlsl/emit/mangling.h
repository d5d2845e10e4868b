// The symbols of a library's functions and globals. They follow Microsoft's C++ scheme, as DXC's do, because
// applications and other libraries name them.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

/// `name` is its own, or the one that it is exported under.
std::string mangle(const Function &function, llvm::StringRef name);
std::string mangle(const Variable &global);

} // namespace dxkiln::hlsl
