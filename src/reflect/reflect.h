// Describes a container's interface as JSON. docs/reflection.md is the schema.
#pragma once

#include "dxil/program.h"

namespace dxkiln::reflect {

/// Raised when a key changes its meaning or goes away.
constexpr unsigned SchemaVersion = 1;

llvm::Expected<std::string> describe(const dxil::Program &program);
llvm::Expected<std::string> describeContainer(llvm::ArrayRef<uint8_t> container);

} // namespace dxkiln::reflect
