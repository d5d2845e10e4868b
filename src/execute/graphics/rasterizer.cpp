// Clips in homogeneous space, snaps corners to 1/256 of a pixel, and covers pixels by the top-left rule.
#include "execute/graphics/rasterizer.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <numeric>

namespace dxkiln::execute {

namespace {

/// How many viewports wide the area is that needs no clipping. Within it, snapped edge tests are exact in doubles.
constexpr double GuardBand = 4;
constexpr double Subpixels = 256;

struct ClipPoint {
  ClipPosition position;
  Weights weights;
};

template <size_t Size>
std::array<double, Size> between(std::array<double, Size> from, const std::array<double, Size> &to, double t) {
  for (size_t at = 0; at < Size; ++at)
    from[at] += (to[at] - from[at]) * t;
  return from;
}

std::vector<ClipPoint> clipToPlane(const std::vector<ClipPoint> &shape, const ClipPosition &plane, bool isClosed) {
  auto distance = [&](const ClipPoint &point) {
    return std::inner_product(plane.begin(), plane.end(), point.position.begin(), 0.0);
  };
  std::vector<ClipPoint> kept;
  for (size_t at = 0; at < shape.size(); ++at) {
    const ClipPoint &from = shape[at];
    const ClipPoint &to = shape[(at + 1) % shape.size()];
    if (distance(from) >= 0)
      kept.push_back(from);
    if ((distance(from) >= 0) != (distance(to) >= 0) && (isClosed || at + 1 < shape.size())) {
      const double t = distance(from) / (distance(from) - distance(to));
      kept.push_back({between(from.position, to.position, t), between(from.weights, to.weights, t)});
    }
  }
  return kept;
}

std::vector<ClipPoint> clip(llvm::ArrayRef<ClipPosition> corners) {
  constexpr ClipPosition Planes[] = {{0, 0, 1, 0},          {0, 0, -1, 1},        {1, 0, 0, GuardBand},
                                     {-1, 0, 0, GuardBand}, {0, 1, 0, GuardBand}, {0, -1, 0, GuardBand}};
  std::vector<ClipPoint> shape;
  for (const auto [number, position] : llvm::enumerate(corners)) {
    if (!llvm::all_of(position, [](double value) { return std::isfinite(value); }))
      return {};
    shape.push_back({position});
    shape.back().weights[number] = 1;
  }
  for (const ClipPosition &plane : Planes)
    shape = clipToPlane(shape, plane, corners.size() == 3);
  llvm::erase_if(shape, [](const ClipPoint &point) { return point.position[3] <= 0; });
  return shape;
}

/// Twice the signed area: positive where the three turn clockwise on the screen.
double turn(const ScreenPoint &a, const ScreenPoint &b, double x, double y) {
  return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

bool isInside(const ScreenPoint &from, const ScreenPoint &to, double x, double y) {
  const double side = turn(from, to, x, y);
  return side > 0 || (side == 0 && (to.y < from.y || (to.y == from.y && to.x > from.x)));
}

std::vector<ScreenPoint> widen(const ScreenPoint &first, const ScreenPoint &last, bool isPoint) {
  auto moved = [](ScreenPoint point, double x, double y) {
    point.x += x;
    point.y += y;
    return point;
  };
  if (isPoint)
    return {moved(first, -0.5, -0.5), moved(first, 0.5, -0.5), moved(first, 0.5, 0.5), moved(first, -0.5, 0.5)};
  const double x = std::abs(last.x - first.x) >= std::abs(last.y - first.y) ? 0 : 0.5;
  const double y = 0.5 - x;
  return {moved(first, -x, -y), moved(last, -x, -y), moved(last, x, y), moved(first, x, y)};
}

} // namespace

Weights ScreenTriangle::weightsAt(double x, double y) const {
  Weights weights = {};
  double total = 0;
  for (unsigned number = 0; number < 3; ++number) {
    const double share = turn(corners[(number + 1) % 3], corners[(number + 2) % 3], x, y) * corners[number].inverseW;
    total += share;
    for (unsigned original = 0; original < 3; ++original)
      weights[original] += share * corners[number].weights[original];
  }
  return {weights[0] / total, weights[1] / total, weights[2] / total};
}

void ScreenTriangle::forEachQuad(uint32_t width, uint32_t height,
                                 llvm::function_ref<void(uint32_t, uint32_t, unsigned)> visit) const {
  const auto &[a, b, c] = corners;
  auto covers = [&](uint32_t column, uint32_t row) {
    const double x = column + 0.5;
    const double y = row + 0.5;
    return column < width && row < height && isInside(a, b, x, y) && isInside(b, c, x, y) && isInside(c, a, x, y);
  };
  auto within = [](double place, uint32_t size) { return uint32_t(std::clamp<double>(place, 0, size - 1)); };
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  for (uint32_t y = within(top, height) & ~1U; y <= within(bottom, height); y += 2)
    for (uint32_t x = within(left, width) & ~1U; x <= within(right, width); x += 2)
      if (const unsigned covered =
              covers(x, y) | covers(x + 1, y) << 1 | covers(x, y + 1) << 2 | covers(x + 1, y + 1) << 3)
        visit(x, y, covered);
}

std::vector<ScreenTriangle> project(llvm::ArrayRef<ClipPosition> corners, uint32_t width, uint32_t height) {
  auto snap = [](double place) { return std::rint(place * Subpixels) / Subpixels; };
  std::vector<ScreenPoint> shape;
  for (const auto &[position, weights] : clip(corners)) {
    const double w = position[3];
    shape.push_back(
        {snap((position[0] / w + 1) * width / 2), snap((1 - position[1] / w) * height / 2), 1 / w, weights});
  }
  if (corners.size() < 3 && !shape.empty())
    shape = widen(shape.front(), shape.back(), corners.size() == 1);

  std::vector<ScreenTriangle> triangles;
  for (size_t at = 2; at < shape.size(); ++at) {
    const double area = turn(shape[0], shape[at - 1], shape[at].x, shape[at].y);
    if (area > 0)
      triangles.push_back({{shape[0], shape[at - 1], shape[at]}, corners.size() < 3});
    else if (area < 0)
      triangles.push_back({{shape[0], shape[at], shape[at - 1]}, true});
  }
  return triangles;
}

} // namespace dxkiln::execute
