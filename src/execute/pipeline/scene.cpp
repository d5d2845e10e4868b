// Intersects rays with triangles and boxes, in the space of each instance.
#include "execute/pipeline/scene.h"

#include "support/error.h"

#include <cmath>
#include <cstring>
#include <map>

namespace dxkiln::execute {

namespace {

struct Primitive {
  Hit::Shape shape;
  uint32_t geometry, index;
  bool opaque;
  /// A box has two.
  std::array<Vector3, 3> corners = {};
};

Vector3 minus(const Vector3 &left, const Vector3 &right) {
  return {left[0] - right[0], left[1] - right[1], left[2] - right[2]};
}

/// Each edge's test is the exact opposite of its neighbour's, so no ray slips between two triangles.
bool meetsTriangle(const Ray &ray, const std::array<Vector3, 3> &corners, Hit &hit) {
  const Vector3 a = minus(corners[0], ray.origin);
  const Vector3 b = minus(corners[1], ray.origin);
  const Vector3 c = minus(corners[2], ray.origin);
  const Vector3 weights = {dot(ray.direction, cross(b, c)), dot(ray.direction, cross(c, a)),
                           dot(ray.direction, cross(a, b))};
  const float total = weights[0] + weights[1] + weights[2];
  if (total == 0 || !llvm::all_of(weights, [&](float weight) { return total > 0 ? weight >= 0 : weight <= 0; }))
    return false;
  hit.t = dot(a, cross(b, c)) / total;
  hit.barycentrics = {weights[1] / total, weights[2] / total};
  hit.kind = total < 0 ? Hit::FrontFace : Hit::BackFace;
  return hit.t > ray.tMin && hit.t < ray.tMax;
}

bool meetsBox(const Ray &ray, const std::array<Vector3, 3> &corners, Hit &hit) {
  hit.t = ray.tMin;
  float exit = ray.tMax;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const float low = (corners[0][axis] - ray.origin[axis]) / ray.direction[axis];
    const float high = (corners[1][axis] - ray.origin[axis]) / ray.direction[axis];
    hit.t = std::fmax(hit.t, std::signbit(ray.direction[axis]) ? high : low);
    exit = std::fmin(exit, std::signbit(ray.direction[axis]) ? low : high);
  }
  return hit.t <= exit && !std::isnan(corners[0][0]);
}

class PlainScene : public Scene {
public:
  std::vector<Hit> intersect(const Ray &worldRay) const override {
    std::vector<Hit> hits;
    for (const InstanceDescription &description : instances) {
      if (!(description.mask & worldRay.mask))
        continue;
      Ray ray = worldRay;
      ray.origin = transformed(description.instance.worldToObject, ray.origin, 1);
      ray.direction = transformed(description.instance.worldToObject, ray.direction, 0);
      for (const Primitive &primitive : levels.at(description.bottomLevel)) {
        Hit hit = {primitive.shape, description.instance, primitive.geometry, primitive.index};
        if ((primitive.shape == Hit::Shape::Triangle ? meetsTriangle : meetsBox)(ray, primitive.corners, hit))
          hits.push_back(withFlags(hit, primitive.opaque, description.flags));
      }
    }
    return hits;
  }

  std::vector<InstanceDescription> instances;
  std::map<std::string, std::vector<Primitive>> levels;

private:
  static Hit withFlags(Hit hit, bool opaque, uint8_t flags) {
    hit.opaque = (opaque || flags & InstanceDescription::ForceOpaque) && !(flags & InstanceDescription::ForceNonOpaque);
    hit.cullable = !(flags & InstanceDescription::NoCulling);
    if (hit.shape == Hit::Shape::Triangle && flags & InstanceDescription::FrontCounterclockwise)
      hit.kind = hit.kind == Hit::FrontFace ? Hit::BackFace : Hit::FrontFace;
    return hit;
  }
};

/// Gathers the primitives of one bottom level.
class LevelReader {
public:
  LevelReader(const Pipeline &pipeline, std::vector<Primitive> &primitives)
      : pipeline_(pipeline), primitives_(primitives) {}

  llvm::Error read(const BottomLevel &level) {
    for (const auto [number, geometry] : llvm::enumerate(level.triangles))
      addTriangles(geometry, number);
    for (const auto [number, geometry] : llvm::enumerate(level.boxes))
      addBoxes(geometry, level.triangles.size() + number);
    return fault_.empty() ? llvm::Error::success() : inputError("BLAS '" + level.name + "' " + fault_);
  }

private:
  static constexpr size_t MaxPrimitives = 1 << 22;

  void copy(const std::string &buffer, uint64_t offset, void *to, size_t size) {
    const Bytes &bytes = findNamed(pipeline_.buffers, buffer)->contents[0];
    if (offset + size > bytes.size())
      fault_ = "reads past the end of buffer '" + buffer + "'";
    else
      std::memcpy(to, &bytes[offset], size);
  }

  Primitive &add(const Primitive &primitive) {
    if (primitives_.size() == MaxPrimitives)
      fault_ = "has more than " + std::to_string(MaxPrimitives) + " primitives";
    return primitives_.emplace_back(primitive);
  }

  void addTriangles(const TriangleGeometry &geometry, uint32_t number) {
    const bool isIndexed = !geometry.indexBuffer.empty();
    for (uint32_t index = 0; index < (isIndexed ? geometry.indexCount : geometry.vertexCount) / 3 && fault_.empty();
         ++index) {
      for (const auto [position, corner] :
           llvm::enumerate(add({Hit::Shape::Triangle, number, index, geometry.opaque}).corners)) {
        uint64_t vertex = 3 * index + position;
        if (isIndexed)
          copy(geometry.indexBuffer, std::exchange(vertex, 0) * geometry.indexSize, &vertex, geometry.indexSize);
        copy(geometry.vertexBuffer, vertex * geometry.vertexStride, corner.data(),
             geometry.vertexChannels * sizeof(float));
        corner = transformed(geometry.transform, corner, 1);
      }
    }
  }

  void addBoxes(const BoxGeometry &geometry, uint32_t number) {
    for (uint32_t index = 0; index < geometry.count && fault_.empty(); ++index)
      copy(geometry.buffer, uint64_t(index) * geometry.stride,
           add({Hit::Shape::Procedural, number, index, geometry.opaque}).corners.data(), 2 * sizeof(Vector3));
  }

  const Pipeline &pipeline_;
  std::vector<Primitive> &primitives_;
  std::string fault_;
};

} // namespace

llvm::Expected<std::unique_ptr<Scene>> buildScene(const Pipeline &pipeline,
                                                  llvm::ArrayRef<InstanceDescription> instances) {
  auto scene = std::make_unique<PlainScene>();
  scene->instances = instances;
  for (const auto [index, description] : llvm::enumerate(scene->instances)) {
    description.instance.index = index;
    description.instance.worldToObject = inverse(description.instance.objectToWorld);
    if (const auto [level, isNew] = scene->levels.try_emplace(description.bottomLevel); isNew)
      if (llvm::Error error =
              LevelReader(pipeline, level->second).read(*findNamed(pipeline.bottomLevels, level->first)))
        return error;
  }
  return scene;
}

} // namespace dxkiln::execute
