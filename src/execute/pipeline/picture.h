// Saves a buffer as a picture.
#pragma once

#include "execute/pipeline/description.h"

namespace dxkiln::execute {

/// The first mip level, with its layers one below the other. Channels from 0 to 1 are stored as they are.
llvm::Expected<Bytes> encodePng(const Buffer &buffer);

} // namespace dxkiln::execute
