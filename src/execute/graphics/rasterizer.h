// Finds the pixels that a primitive covers, with one sample at each pixel's centre.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>

namespace dxkiln::execute {

using ClipPosition = std::array<double, 4>;
/// The share of each of a primitive's corners in a point.
using Weights = std::array<double, 3>;

/// A corner of what is left of a primitive after clipping, in pixels.
struct ScreenPoint {
  double x = 0, y = 0;
  double inverseW = 1;
  Weights weights = {};
};

struct ScreenTriangle {
  std::array<ScreenPoint, 3> corners;
  bool isFront = true;

  /// With the correction for perspective. The point may lie outside.
  Weights weightsAt(double x, double y) const;
  /// Calls `visit` for each 2x2 block with a pixel covered. A bit of `covered` is set for each, row by row.
  void forEachQuad(uint32_t width, uint32_t height,
                   llvm::function_ref<void(uint32_t x, uint32_t y, unsigned covered)> visit) const;
};

/// Clips a point, line or triangle and puts it on the screen. Points and lines become shapes one pixel wide.
/// A counterclockwise triangle faces the front.
std::vector<ScreenTriangle> project(llvm::ArrayRef<ClipPosition> corners, uint32_t width, uint32_t height);

} // namespace dxkiln::execute
