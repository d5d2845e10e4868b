// Validation, for the validator's interface and for the container builder.
#pragma once

#include "result.h"

namespace dxkiln::dxc {

/// Whether a container's root signature keeps Direct3D's rules, and suits the shader if there is one.
llvm::Error checkRootSignaturePart(llvm::ArrayRef<uint8_t> container);

} // namespace dxkiln::dxc
