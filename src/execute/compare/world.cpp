// Makes up values that let a shader reach its code: loops stay short, indices small and floats finite.
#include "execute/compare/world.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

namespace dxkiln::execute {

namespace {

/// No one range suits both a loop's count and a bound that threads must pass, so the seeds take turns.
struct Ranges {
  uint32_t leastInteger, mostInteger;
  float leastReal, mostReal;
  /// One value in this many is 0 or 1, as flags are, or uses all its bits. Zero for none.
  unsigned flagRate = 0, wideRate = 0;
};
constexpr Ranges Turns[] = {
    {1, 8, 0.05F, 1}, {0, 3, -1, 1},        {8, 40, 0.5F, 8, 4}, {0, 15, 0, 1, 3},      {1, 2, 0.01F, 0.3F},
    {0, 255, -4, 4},  {2, 6, 1, 40, 0, 12}, {0, 1, 0, 2, 8, 30}, {256, 8191, -1, 2, 3}, {0, 31, -0.2F, 1.2F, 2, 3}};

const Ranges &rangesOf(uint64_t seed) { return Turns[seed % std::size(Turns)]; }

bool happens(uint64_t key, unsigned rate) { return rate != 0 && mix(key, rate) % rate == 0; }

/// Varies smoothly from 0 to 1 with the ray, so that rounding seldom changes a hit.
float smoothNoise(uint64_t key, const Ray &ray) {
  auto weights = [&](unsigned salt) {
    return Vector3{unitFloat(mix(key, salt)), unitFloat(mix(key, salt + 1)), unitFloat(mix(key, salt + 2))};
  };
  const float phase = dot(weights(0), ray.origin) + 3 * dot(weights(3), ray.direction) + 7 * unitFloat(key);
  return std::isfinite(phase) ? 0.5F + 0.49F * std::sin(phase) : 0.5F;
}

class MadeUpScene : public Scene {
public:
  MadeUpScene(const World &world, uint64_t key) : world_(world), key_(key) {}

  std::vector<Hit> intersect(const Ray &ray) const override {
    std::vector<Hit> hits;
    for (unsigned number = 0; number < 3 && ray.mask != 0; ++number)
      if (const uint64_t key = mix(mix(key_, ray.mask), number); smoothNoise(key, ray) > 0.6F)
        hits.push_back(world_.hit(key, ray, true));
    return hits;
  }

private:
  const World &world_;
  uint64_t key_;
};

Sampler madeUpSampler(uint64_t key) {
  const auto address = Sampler::Address(key % 3);
  return {.mipFilter = Sampler::Filter::Linear,
          .address = {address, address, address},
          .comparison = Sampler::Comparison::LessEqual,
          .lodBias = unitFloat(key)};
}

} // namespace

uint32_t World::Contents::word(uint64_t index, Meaning meaning) {
  const auto [known, isNew] = words_.try_emplace(index);
  if (!isNew)
    return known->second;
  ++world_.chosenWords_;
  const uint64_t key = mix(key_, index);
  switch (meaning) {
  case Meaning::Packed:
    if (world_.seed_ % 2 == 0)
      return known->second = uint16_t(world_.integer(key)) | world_.integer(~key) << 16;
    [[fallthrough]];
  case Meaning::Half: return known->second = world_.value(key, Scalar::F16) | world_.value(~key, Scalar::F16) << 16;
  case Meaning::Float: return known->second = world_.value(key, Scalar::F32);
  case Meaning::Double: return known->second = world_.value(key, Scalar::F64) >> 32;
  case Meaning::Unused: return 0;
  default: return known->second = world_.integer(key);
  }
}

uint64_t World::keyOf(llvm::StringRef name) const { return mix(seed_, llvm::xxh3_64bits(name)); }

uint32_t World::integer(uint64_t key) const {
  const Ranges &ranges = rangesOf(seed_);
  if (happens(key, ranges.wideRate))
    return key % 4 == 0 ? ~0U : uint32_t(key >> 16);
  if (happens(key, ranges.flagRate))
    return key >> 8 & 1;
  return ranges.leastInteger + (key >> 8) % (ranges.mostInteger - ranges.leastInteger + 1);
}

float World::real(uint64_t key) const {
  const Ranges &ranges = rangesOf(seed_);
  if (happens(key, 3 * ranges.flagRate))
    return float(key >> 8 & 1);
  return ranges.leastReal + unitFloat(key) * (ranges.mostReal - ranges.leastReal);
}

Bits World::value(uint64_t key, Scalar type) const {
  return isFloat(type) ? fromReal(real(key), type) : integer(key) & lowBits(bitWidth(type));
}

World::Contents &World::contents(const std::string &name) {
  return contents_.try_emplace(name, *this, keyOf(name)).first->second;
}

View World::describe(const std::string &name, const dxil::ResourceProperties &properties) {
  const uint64_t key = keyOf(name);
  View view = {.properties = properties,
               .format = TexelFormat::of(properties),
               .boundless = true,
               .sampler = madeUpSampler(key)};
  if (properties.kind == dxil::ResourceKind::AccelerationStructure) {
    std::unique_ptr<Scene> &scene = scenes_[name];
    if (!scene)
      scene = std::make_unique<MadeUpScene>(*this, key);
    view.scene = scene.get();
  }
  view.stride = properties.kind == dxil::ResourceKind::StructuredBuffer ? std::max(properties.size, 1U) : 0;
  view.size = (16 + key % 64) * (view.stride ? view.stride : 16);
  const uint32_t height = view.isCube() ? 32 : 16 + 8 * (key % 3);
  view.extent = {32, view.dimensions() > 1 ? height : 1,
                 view.dimensions() == 3 || view.isArray() ? 12U
                 : view.isCube()                          ? 6U
                                                          : 1U};
  view.mips = 4;
  view.samples = properties.sampleCount ? properties.sampleCount : 4;
  return view;
}

Hit World::hit(uint64_t key, const Ray &ray, bool mayBeProcedural) const {
  uint64_t count = 0;
  auto next = [&] { return mix(key, ++count); };
  Hit hit = {mayBeProcedural && next() % 4 == 0 ? Hit::Shape::Procedural : Hit::Shape::Triangle};
  for (float &element : hit.instance.objectToWorld)
    element += 0.25F * unitFloat(next());
  hit.instance.worldToObject = inverse(hit.instance.objectToWorld);
  for (uint32_t *number :
       {&hit.instance.index, &hit.instance.id, &hit.instance.hitGroupOffset, &hit.geometry, &hit.primitive})
    *number = integer(next());
  hit.kind = next() % 4 ? Hit::FrontFace : Hit::BackFace;
  hit.opaque = next() % 2;
  hit.t = ray.tMin + std::fmin(ray.tMax - ray.tMin, 4.0F) * smoothNoise(next(), ray);
  hit.barycentrics = {0.5F * smoothNoise(next(), ray), 0.5F * smoothNoise(next(), ray)};
  return hit;
}

} // namespace dxkiln::execute
