// Divides a patch into points, lines or triangles.
#pragma once

#include "dxil/interface.h"

namespace dxkiln::execute {

struct Tessellation {
  std::vector<std::array<float, 3>> points;
  /// Indices of `points`, `corners` for each primitive.
  std::vector<uint32_t> indices;
  unsigned corners = 3;
};

/// Whole factors put the points where Direct3D does. Its choice of diagonals, and the place of a fractional factor's
/// two short segments, are not reproduced.
Tessellation tessellate(const dxil::TessellationProperties &properties, const std::array<float, 4> &edges,
                        const std::array<float, 2> &inside);

} // namespace dxkiln::execute
