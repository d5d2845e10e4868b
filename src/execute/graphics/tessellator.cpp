// Builds a patch as nested rings of points, and stitches each ring to the next.
#include "execute/graphics/tessellator.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <map>
#include <numeric>

namespace dxkiln::execute {

using dxil::TessellatorPartitioning;

namespace {

using Point = std::array<float, 3>;
using Side = std::vector<uint32_t>;
constexpr float MaxFactor = 64;

class Tessellator {
public:
  explicit Tessellator(TessellatorPartitioning partitioning) : partitioning_(partitioning) {}

  void isolines(float density, float detail) {
    result.corners = 2;
    const auto lines = unsigned(std::ceil(std::min(density, MaxFactor)));
    for (unsigned line = 0; line < lines; ++line) {
      const Side points = side(cuts(detail), [&](float u) { return Point{u, float(line) / float(lines)}; });
      for (size_t at = 0; at + 1 < points.size(); ++at)
        result.indices.insert(result.indices.end(), {points[at], points[at + 1]});
    }
  }

  void triangle(const std::array<float, 4> &edges, float inside) {
    // Side `number` runs from corner `number` to the next, and lies opposite the one after that.
    auto ringSide = [&](unsigned number, llvm::ArrayRef<float> along, float inset) {
      return side(along, [&](float t) {
        Point point = {};
        point[number] = 1 - t - inset / 3;
        point[(number + 1) % 3] = t - inset / 3;
        point[(number + 2) % 3] = 2 * inset / 3;
        return point;
      });
    };
    std::array<Side, 3> outer;
    for (unsigned number = 0; number < 3; ++number)
      outer[number] = ringSide(number, cuts(edges[(number + 2) % 3]), 0);
    const bool isWhole =
        cuts(inside).size() == 2 && llvm::all_of(outer, [](const Side &edge) { return edge.size() == 2; });
    const std::vector<float> inner = isWhole ? cuts(inside) : insideCuts(inside);
    for (size_t ring = 1; 2 * ring < inner.size(); ++ring)
      for (unsigned number = 0; number < 3; ++number) {
        const Side next = ringSide(number, llvm::ArrayRef(inner).drop_front(ring).drop_back(ring), inner[ring]);
        stitch(std::exchange(outer[number], next), next);
      }
    if (outer[0].size() == 2)
      add(outer[0][0], outer[1][0], outer[2][0]);
  }

  void quad(const std::array<float, 4> &edges, const std::array<float, 2> &inside) {
    if (llvm::all_of(llvm::concat<const float>(edges, inside), [&](float factor) { return cuts(factor).size() == 2; }))
      return grid({0, 1}, {0, 1});
    const std::vector<float> allAcross = insideCuts(inside[0]);
    const std::vector<float> allDown = insideCuts(inside[1]);
    const llvm::ArrayRef<float> across = llvm::ArrayRef(allAcross).drop_front().drop_back();
    const llvm::ArrayRef<float> down = llvm::ArrayRef(allDown).drop_front().drop_back();
    grid(across, down);
    stitch(row(cuts(edges[1]), 0), row(across, down.front()));
    stitch(column(1, cuts(edges[2])), column(across.back(), down));
    stitch(row(across, down.back()), row(cuts(edges[3]), 1));
    stitch(column(across.front(), down), column(0, cuts(edges[0])));
  }

  Tessellation result;

private:
  /// Where a factor cuts the range from 0 to 1, both ends included.
  std::vector<float> cuts(float factor) const {
    const bool even = partitioning_ == TessellatorPartitioning::FractionalEven;
    const bool odd = partitioning_ == TessellatorPartitioning::FractionalOdd;
    factor = std::fmin(std::fmax(factor, even ? 2.0F : 1.0F), MaxFactor - float(odd));
    auto segments = unsigned(std::ceil(factor));
    if (even || odd)
      segments += segments % 2 != odd;
    else
      factor = float(segments);
    std::vector<float> places(segments + 1, 0.5F);
    for (unsigned at = 0; 2 * at < segments; ++at) {
      places[at] = float(at) / factor;
      if (odd && at > 0 && 2 * at + 1 == segments)
        places[at] = 0.5F - 0.5F / factor;
      places[segments - at] = 1 - places[at];
    }
    return places;
  }

  /// The inside needs at least one point for the edges to be stitched to.
  std::vector<float> insideCuts(float factor) const { return cuts(std::fmax(factor, 1 + 0x1p-16F)); }

  /// Points that round to one place on Direct3D's grid are one point.
  uint32_t indexOf(const Point &point) {
    const auto [known, isNew] =
        known_.try_emplace({std::lround(point[0] * 0x1p16F), std::lround(point[1] * 0x1p16F)}, result.points.size());
    if (isNew)
      result.points.push_back(point);
    return known->second;
  }

  template <typename Place> Side side(llvm::ArrayRef<float> along, Place place) {
    Side points;
    for (const float t : along)
      points.push_back(indexOf(place(t)));
    return points;
  }
  Side row(llvm::ArrayRef<float> across, float v) {
    return side(across, [&](float u) { return Point{u, v}; });
  }
  Side column(float u, llvm::ArrayRef<float> down) {
    return side(down, [&](float v) { return Point{u, v}; });
  }

  void grid(llvm::ArrayRef<float> across, llvm::ArrayRef<float> down) {
    for (size_t at = 0; at + 1 < down.size(); ++at)
      stitch(row(across, down[at]), row(across, down[at + 1]));
  }

  void add(uint32_t a, uint32_t b, uint32_t c) { result.indices.insert(result.indices.end(), {a, b, c}); }

  /// Fills the band between two sides that run the same way. Triangles are clockwise where `right` is on the right.
  void stitch(const Side &left, const Side &right) {
    for (size_t l = 1, r = 1; l < left.size() || r < right.size();) {
      const bool advancesLeft = r == right.size() || (l < left.size() && l * right.size() <= r * left.size());
      add(left[l - 1], advancesLeft ? left[l] : right[r], right[r - 1]);
      ++(advancesLeft ? l : r);
    }
  }

  TessellatorPartitioning partitioning_;
  std::map<std::pair<long, long>, uint32_t> known_;
};

} // namespace

Tessellation tessellate(const dxil::TessellationProperties &properties, const std::array<float, 4> &edges,
                        const std::array<float, 2> &inside) {
  const unsigned edgeCount = std::min(unsigned(properties.domain) + 1, 4U);
  if (!std::all_of(edges.begin(), edges.begin() + edgeCount, [](float factor) { return factor > 0; }))
    return {};
  Tessellator tessellator(properties.partitioning);
  if (properties.domain == dxil::TessellatorDomain::Isoline)
    tessellator.isolines(edges[0], edges[1]);
  else if (properties.domain == dxil::TessellatorDomain::Triangle)
    tessellator.triangle(edges, inside[0]);
  else
    tessellator.quad(edges, inside);

  Tessellation &result = tessellator.result;
  if (properties.output == dxil::TessellatorOutput::Point) {
    result.corners = 1;
    result.indices.resize(result.points.size());
    std::iota(result.indices.begin(), result.indices.end(), 0);
  } else if (properties.output == dxil::TessellatorOutput::TriangleCounterclockwise) {
    std::ranges::reverse(result.indices);
  }
  return std::move(result);
}

} // namespace dxkiln::execute
