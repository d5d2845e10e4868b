// Rays, hits, and the traversal that `RayQuery` and `TraceRay` share.
#pragma once

#include "dxil/operations.h"
#include "execute/machine/numbers.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace dxkiln::execute {

using Vector3 = std::array<float, 3>;
/// Three rows of four.
using Transform = std::array<float, 12>;
constexpr Transform Identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

/// `w` is 1 for a point and 0 for a direction.
Vector3 transformed(const Transform &transform, const Vector3 &vector, float w);
Transform inverse(const Transform &transform);
Vector3 cross(const Vector3 &left, const Vector3 &right);
float dot(const Vector3 &left, const Vector3 &right);

struct Ray {
  enum Flag : uint16_t {
    ForceOpaque = 0x1,
    ForceNonOpaque = 0x2,
    AcceptFirstHit = 0x4,
    SkipClosestHit = 0x8,
    CullBackFaces = 0x10,
    CullFrontFaces = 0x20,
    CullOpaque = 0x40,
    CullNonOpaque = 0x80,
    SkipTriangles = 0x100,
    SkipProcedural = 0x200
  };
  uint32_t flags = 0;
  uint32_t mask = 0;
  Vector3 origin = {};
  float tMin = 0;
  Vector3 direction = {};
  float tMax = 0;

  /// `geometry` is the eight operands from the origin to the far limit.
  static Ray from(Bits flags, Bits mask, llvm::ArrayRef<Bits> geometry);
};

struct Instance {
  Transform objectToWorld = Identity;
  Transform worldToObject = Identity;
  uint32_t index = 0;
  uint32_t id = 0;
  uint32_t hitGroupOffset = 0;
};

struct Hit {
  static constexpr uint32_t FrontFace = 0xFE, BackFace = 0xFF;
  /// Numbered as `CommittedStatus` does.
  enum class Shape : uint8_t { None, Triangle, Procedural };
  Shape shape = Shape::None;
  Instance instance;
  uint32_t geometry = 0;
  uint32_t primitive = 0;
  uint32_t kind = 0;
  bool opaque = true;
  bool cullable = true;
  float t = 0;
  std::array<float, 2> barycentrics = {};
};

class Scene {
public:
  virtual ~Scene() = default;
  /// Every triangle and box that the ray meets between its limits, in instances that its mask admits.
  virtual std::vector<Hit> intersect(const Ray &ray) const = 0;
};

class RayQuery {
public:
  /// A null scene is empty.
  void begin(const Scene *scene, const Ray &newRay);
  /// Commits opaque triangles up to the next candidate that the shader must judge. False at the end.
  bool proceed();
  void commit(const Hit &hit);
  void abort() { remaining_.clear(); }
  bool inRange(float t) const { return t >= ray.tMin && t <= committed.t; }

  Ray ray;
  Hit candidate;
  /// Its distance is the ray's far limit until something is hit.
  Hit committed;

private:
  /// The farthest first.
  std::vector<Hit> remaining_;
};

/// What a ray tracing stage reads of its ray and hit: nothing if `opcode` is no such operation. `position` is the
/// operands that choose a component.
std::optional<Bits> rayProperty(dxil::Opcode opcode, const Ray &ray, const Hit &hit, llvm::ArrayRef<Bits> position);

/// Carries out any `RayQuery_` operation but the one that starts the query. `arguments` follow the query's handle.
Bits performOnQuery(dxil::Opcode opcode, RayQuery &query, llvm::ArrayRef<Bits> arguments);

} // namespace dxkiln::execute
