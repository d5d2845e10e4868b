// Filters textures by Direct3D's rules, in floating point and without anisotropy.
#include "execute/machine/sampling.h"

#include <algorithm>
#include <cmath>

namespace dxkiln::execute {

namespace {

using Direction = std::array<float, 3>;
using Position = std::array<int64_t, 3>;

/// The axes of a direction that run across and down a cube's face, and their signs.
struct FaceAxes {
  unsigned across, down;
  float acrossSign, downSign;
};
constexpr FaceAxes Faces[] = {{2, 1, -1, -1}, {2, 1, 1, -1}, {0, 2, 1, 1},
                              {0, 2, 1, -1},  {0, 1, 1, -1}, {0, 1, -1, -1}};

unsigned faceOf(const Direction &direction) {
  const float x = std::abs(direction[0]);
  const float y = std::abs(direction[1]);
  const float z = std::abs(direction[2]);
  const unsigned axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return 2 * axis + (direction[axis] < 0);
}

/// Coordinates from 0 to 1 across the face.
Direction projectOnFace(const Direction &direction, unsigned face) {
  const FaceAxes &axes = Faces[face];
  const float scale = 0.5F / std::abs(direction[face / 2]);
  return {direction[axes.across] * axes.acrossSign * scale + 0.5F, direction[axes.down] * axes.downSign * scale + 0.5F};
}

Direction directionOf(const SamplePoint &point) {
  return {point.coordinates[0], point.coordinates[1], point.coordinates[2]};
}

int64_t floorToInteger(float value) { return signExtend(realToInteger(std::floor(value), 32, true), 32); }

/// Nothing where the border colour applies.
std::optional<uint32_t> applyAddressMode(int64_t position, int64_t size, Sampler::Address mode) {
  auto modulo = [&](int64_t period) { return (position % period + period) % period; };
  switch (mode) {
  case Sampler::Address::Repeat: return modulo(size);
  case Sampler::Address::Mirror: return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
  case Sampler::Address::MirrorOnce: return std::min(position < 0 ? -1 - position : position, size - 1);
  case Sampler::Address::Border:
    if (position < 0 || position >= size)
      return std::nullopt;
    [[fallthrough]];
  default: return std::clamp<int64_t>(position, 0, size - 1);
  }
}

bool passes(Sampler::Comparison comparison, float reference, float texel) {
  // Direct3D numbers its comparisons by the outcomes that pass: less, equal and greater are one bit each.
  const unsigned outcome = reference < texel ? 1 : reference == texel ? 2 : 4;
  return unsigned(comparison) & outcome;
}

/// One mip level of one layer or face, and the point on it in texels.
class Surface {
public:
  Surface(const View &texture, const Sampler &sampler, const SamplePoint &point, unsigned mip)
      : texture_(texture), sampler_(sampler), point_(point), mip_(mip), extent_(texture.mipExtent(mip)) {
    Direction place = directionOf(point);
    const unsigned faces = texture.isCube() ? 6 : 1;
    if (texture.isCube()) {
      face_ = faceOf(place);
      place = projectOnFace(place, face_);
    }
    if (texture.isArray()) {
      const float layer = std::rint(point.coordinates[texture.isCube() ? 3 : texture.dimensions()]);
      firstLayer_ = faces * std::clamp<int64_t>(floorToInteger(layer), 0, std::max(extent_[2] / faces, 1U) - 1);
    }
    for (unsigned axis = 0; axis < texture.dimensions(); ++axis)
      place_[axis] = place[axis] * float(extent_[axis]);
  }

  Color nearest() const { return color(corner(0)); }

  Color linear() const {
    const Position first = corner(0.5F);
    std::optional<Color> total;
    for (unsigned neighbour = 0; neighbour < 1U << texture_.dimensions(); ++neighbour) {
      Position position = first;
      float weight = 1;
      for (unsigned axis = 0; axis < texture_.dimensions(); ++axis) {
        const float centred = place_[axis] - 0.5F;
        const float fraction = std::isfinite(centred) ? centred - std::floor(centred) : 0;
        const bool isFar = neighbour >> axis & 1;
        position[axis] += isFar;
        weight *= isFar ? fraction : 1 - fraction;
      }
      accumulate(total, sampler_, weight, [&] { return color(position); });
    }
    return total.value_or(Color{});
  }

  /// The first texel of the footprint that starts `back` texels before the point.
  Position corner(float back) const {
    Position position = {};
    for (unsigned axis = 0; axis < texture_.dimensions(); ++axis)
      position[axis] = floorToInteger(place_[axis] - back) + (texture_.isCube() ? 0 : point_.offset[axis]);
    return position;
  }

  Channels fetch(const Position &position, Scalar type) const {
    Channels values = {};
    if (const std::optional<Texel> texel = texture_.isCube() ? cubeTexel(position) : flatTexel(position))
      values = texture_.load(*texel, type, 0);
    else
      std::ranges::transform(sampler_.border, values.begin(),
                             [&](float border) { return isFloat(type) ? fromReal(border, type) : Bits(border); });
    if (point_.reference && isFloat(type))
      values.fill(fromReal(passes(sampler_.comparison, *point_.reference, float(toReal(values[0], type))), type));
    return values;
  }

  /// A texel without weight takes no part, so its NaN does not spread.
  template <typename Read>
  static void accumulate(std::optional<Color> &total, const Sampler &sampler, float weight, Read read) {
    if (weight == 0)
      return;
    Color next = read();
    for (unsigned channel = 0; channel < 4; ++channel) {
      float &value = next[channel];
      if (sampler.reduction < Sampler::Reduction::Minimum)
        value = value * weight + (total ? (*total)[channel] : 0);
      else if (total && sampler.reduction == Sampler::Reduction::Minimum)
        value = std::fmin(value, (*total)[channel]);
      else if (total)
        value = std::fmax(value, (*total)[channel]);
    }
    total = next;
  }

private:
  Color color(const Position &position) const {
    const Channels values = fetch(position, Scalar::F32);
    return {asFloat(values[0]), asFloat(values[1]), asFloat(values[2]), asFloat(values[3])};
  }

  std::optional<Texel> flatTexel(const Position &position) const {
    Extent place = {0, 0, firstLayer_};
    for (unsigned axis = 0; axis < texture_.dimensions(); ++axis) {
      const std::optional<uint32_t> inRange = applyAddressMode(position[axis], extent_[axis], sampler_.address[axis]);
      if (!inRange)
        return std::nullopt;
      place[axis] = *inRange;
    }
    return Texel{place[0], place[1], place[2], mip_};
  }

  /// A position beyond the face's edge lies on its neighbour.
  std::optional<Texel> cubeTexel(const Position &position) const {
    auto centred = [&](unsigned axis) { return (2 * float(position[axis]) + 1) / float(extent_[axis]) - 1; };
    const FaceAxes &axes = Faces[face_];
    Direction direction = {};
    direction[face_ / 2] = face_ % 2 ? -1 : 1;
    direction[axes.across] = centred(0) * axes.acrossSign;
    direction[axes.down] = centred(1) * axes.downSign;
    const unsigned face = faceOf(direction);
    const Direction place = projectOnFace(direction, face);
    auto texels = [&](unsigned axis) {
      return *applyAddressMode(floorToInteger(place[axis] * float(extent_[axis])), extent_[axis],
                               Sampler::Address::Clamp);
    };
    return Texel{texels(0), texels(1), firstLayer_ + face, mip_};
  }

  const View &texture_;
  const Sampler &sampler_;
  const SamplePoint &point_;
  unsigned mip_;
  Extent extent_;
  Direction place_ = {};
  unsigned face_ = 0;
  uint32_t firstLayer_ = 0;
};

} // namespace

float levelOfDetail(const View &texture, const SamplePoint &point, const Gradients &gradients) {
  float longest = 0;
  for (Direction change : gradients) {
    if (texture.isCube()) {
      const Direction from = directionOf(point);
      const unsigned face = faceOf(from);
      const Direction start = projectOnFace(from, face);
      const Direction end = projectOnFace({from[0] + change[0], from[1] + change[1], from[2] + change[2]}, face);
      change = {end[0] - start[0], end[1] - start[1], 0};
    }
    float squared = 0;
    for (unsigned axis = 0; axis < texture.dimensions(); ++axis) {
      const float texels = change[axis] * float(texture.extent[axis]);
      squared += texels * texels;
    }
    longest = std::fmax(longest, squared);
  }
  return 0.5F * std::log2(longest);
}

float clampLevel(const Sampler &sampler, float level) {
  return std::fmax(sampler.minLod, std::fmin(level, sampler.maxLod));
}

float existingLevel(const View &texture, float level) {
  return std::fmin(std::fmax(level, 0.0F), float(texture.mips - 1));
}

Color sample(const View &texture, const Sampler &sampler, const SamplePoint &point, float level) {
  const Sampler::Filter filter = level > 0 ? sampler.minFilter : sampler.magFilter;
  auto filtered = [&](float mip) {
    const Surface surface(texture, sampler, point, unsigned(mip));
    return filter == Sampler::Filter::Linear ? surface.linear() : surface.nearest();
  };
  level = existingLevel(texture, level);
  if (sampler.mipFilter == Sampler::Filter::Nearest)
    return filtered(std::round(level));
  const float finer = std::floor(level);
  std::optional<Color> total;
  Surface::accumulate(total, sampler, 1 - (level - finer), [&] { return filtered(finer); });
  Surface::accumulate(total, sampler, level - finer, [&] { return filtered(finer + 1); });
  return total.value_or(Color{});
}

Channels nearestTexel(const View &texture, const Sampler &sampler, const SamplePoint &point, float level, Scalar type) {
  const Surface surface(texture, sampler, point, std::lround(existingLevel(texture, level)));
  return surface.fetch(surface.corner(0), type);
}

Channels gather(const View &texture, const Sampler &sampler, const SamplePoint &point, unsigned channel, Scalar type) {
  const Surface surface(texture, sampler, point, 0);
  const Position first = surface.corner(0.5F);
  auto at = [&](int across, int down) {
    return surface.fetch({first[0] + across, first[1] + down, first[2]}, type)[channel % 4];
  };
  return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
}

} // namespace dxkiln::execute
