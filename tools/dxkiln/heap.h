// Makes the program's first megabytes of heap cheap to touch.
#pragma once

namespace dxkiln::tool {

/// Call it once, before anything else. It has an effect only with glibc.
void prepareHeap();

} // namespace dxkiln::tool
