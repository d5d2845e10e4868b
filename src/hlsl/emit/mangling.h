// The symbols of a library's functions and globals. They follow Microsoft's C++ scheme, as DXC's do, because
// applications and other libraries name them.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

/// `name` is its own, or the one that it is exported under.
std::string mangle(const Function &function, llvm::StringRef name);
std::string mangle(const Variable &global);

/// The function's name in a symbol, whose first character may be written `\01`. Other text is returned as it is.
llvm::StringRef plainName(llvm::StringRef symbol);
/// Whether `text` is a function's name or its symbol.
bool namesFunction(llvm::StringRef text, const Function &function);

} // namespace dxkiln::hlsl
