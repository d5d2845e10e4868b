// Applies a ray's flags to what it meets, nearest first, and answers the shader's questions about it.
#include "execute/machine/rays.h"

#include <llvm/ADT/STLExtras.h>

namespace dxkiln::execute {

using dxil::Opcode;

Vector3 transformed(const Transform &transform, const Vector3 &vector, float w) {
  auto row = [&](unsigned at) {
    return dot({transform[at], transform[at + 1], transform[at + 2]}, vector) + transform[at + 3] * w;
  };
  return {row(0), row(4), row(8)};
}

Transform inverse(const Transform &transform) {
  auto column = [&](unsigned at) { return Vector3{transform[at], transform[at + 4], transform[at + 8]}; };
  const float determinant = dot(column(0), cross(column(1), column(2)));
  Transform result = {};
  for (unsigned row = 0; row < 3; ++row) {
    const Vector3 cofactors = cross(column((row + 1) % 3), column((row + 2) % 3));
    for (unsigned at = 0; at < 3; ++at)
      result[4 * row + at] = cofactors[at] / determinant + 0.0F;
    result[4 * row + 3] = 0.0F - dot(cofactors, column(3)) / determinant;
  }
  return result;
}

Vector3 cross(const Vector3 &left, const Vector3 &right) {
  return {left[1] * right[2] - left[2] * right[1], left[2] * right[0] - left[0] * right[2],
          left[0] * right[1] - left[1] * right[0]};
}

float dot(const Vector3 &left, const Vector3 &right) {
  return left[0] * right[0] + left[1] * right[1] + left[2] * right[2];
}

Ray Ray::from(Bits flags, Bits mask, llvm::ArrayRef<Bits> geometry) {
  auto vector = [&](unsigned at) {
    return Vector3{asFloat(geometry[at]), asFloat(geometry[at + 1]), asFloat(geometry[at + 2])};
  };
  return {uint32_t(flags), uint8_t(mask), vector(0), asFloat(geometry[3]), vector(4), asFloat(geometry[7])};
}

namespace {

bool isCulled(const Hit &hit, uint32_t flags) {
  if (flags & (hit.opaque ? Ray::CullOpaque : Ray::CullNonOpaque))
    return true;
  if (hit.shape == Hit::Shape::Procedural)
    return flags & Ray::SkipProcedural;
  const uint32_t facing = hit.kind == Hit::FrontFace ? Ray::CullFrontFaces : Ray::CullBackFaces;
  return flags & (Ray::SkipTriangles | (hit.cullable ? facing : 0));
}

} // namespace

void RayQuery::begin(const Scene *scene, const Ray &newRay) {
  ray = newRay;
  candidate = {};
  committed = {.t = ray.tMax};
  remaining_ = scene ? scene->intersect(ray) : std::vector<Hit>();
  for (Hit &hit : remaining_)
    hit.opaque = (hit.opaque || ray.flags & Ray::ForceOpaque) && !(ray.flags & Ray::ForceNonOpaque);
  llvm::erase_if(remaining_, [&](const Hit &hit) { return !inRange(hit.t) || isCulled(hit, ray.flags); });
  std::ranges::sort(remaining_, std::greater(),
                    [](const Hit &hit) { return std::tuple(hit.t, hit.instance.index, hit.geometry, hit.primitive); });
}

bool RayQuery::proceed() {
  while (!remaining_.empty() && (committed.shape == Hit::Shape::None || remaining_.back().t < committed.t)) {
    candidate = remaining_.back();
    remaining_.pop_back();
    if (candidate.shape == Hit::Shape::Procedural || !candidate.opaque)
      return true;
    commit(candidate);
  }
  return false;
}

void RayQuery::commit(const Hit &hit) {
  committed = hit;
  if (ray.flags & Ray::AcceptFirstHit)
    abort();
}

std::optional<Bits> rayProperty(Opcode opcode, const Ray &ray, const Hit &hit, llvm::ArrayRef<Bits> position) {
  auto component = [&](const Vector3 &vector) { return bitsOf(vector[position[0] % 3]); };
  auto element = [&](const Transform &transform) { return bitsOf(transform[position[0] % 3 * 4 + position[1] % 4]); };
  switch (opcode) {
  case Opcode::RayFlags: return ray.flags;
  case Opcode::RayTMin: return bitsOf(ray.tMin);
  case Opcode::RayTCurrent: return bitsOf(hit.t);
  case Opcode::WorldRayOrigin: return component(ray.origin);
  case Opcode::WorldRayDirection: return component(ray.direction);
  case Opcode::ObjectRayOrigin: return component(transformed(hit.instance.worldToObject, ray.origin, 1));
  case Opcode::ObjectRayDirection: return component(transformed(hit.instance.worldToObject, ray.direction, 0));
  case Opcode::ObjectToWorld: return element(hit.instance.objectToWorld);
  case Opcode::WorldToObject: return element(hit.instance.worldToObject);
  case Opcode::InstanceID: return hit.instance.id;
  case Opcode::InstanceIndex: return hit.instance.index;
  case Opcode::GeometryIndex: return hit.geometry;
  case Opcode::PrimitiveIndex: return hit.primitive;
  case Opcode::HitKind: return hit.kind;
  default: return std::nullopt;
  }
}

Bits performOnQuery(Opcode opcode, RayQuery &query, llvm::ArrayRef<Bits> arguments) {
  auto ofCandidate = [&](Opcode property) { return *rayProperty(property, query.ray, query.candidate, arguments); };
  auto ofCommitted = [&](Opcode property) { return *rayProperty(property, query.ray, query.committed, arguments); };
  switch (opcode) {
  case Opcode::RayQuery_Proceed: return query.proceed();
  case Opcode::RayQuery_Abort: query.abort(); return 0;
  case Opcode::RayQuery_CommitNonOpaqueTriangleHit: query.commit(query.candidate); return 0;
  case Opcode::RayQuery_CommitProceduralPrimitiveHit:
    query.candidate.t = asFloat(arguments[0]);
    if (query.inRange(query.candidate.t))
      query.commit(query.candidate);
    return 0;
  case Opcode::RayQuery_CommittedStatus: return Bits(query.committed.shape);
  case Opcode::RayQuery_CandidateType: return query.candidate.shape == Hit::Shape::Procedural;
  case Opcode::RayQuery_CandidateProceduralPrimitiveNonOpaque: return !query.candidate.opaque;
  case Opcode::RayQuery_CandidateTriangleFrontFace: return query.candidate.kind == Hit::FrontFace;
  case Opcode::RayQuery_CommittedTriangleFrontFace: return query.committed.kind == Hit::FrontFace;
  case Opcode::RayQuery_CandidateTriangleBarycentrics: return bitsOf(query.candidate.barycentrics[arguments[0] % 2]);
  case Opcode::RayQuery_CommittedTriangleBarycentrics: return bitsOf(query.committed.barycentrics[arguments[0] % 2]);
  case Opcode::RayQuery_CandidateInstanceContributionToHitGroupIndex: return query.candidate.instance.hitGroupOffset;
  case Opcode::RayQuery_CommittedInstanceContributionToHitGroupIndex: return query.committed.instance.hitGroupOffset;
  case Opcode::RayQuery_RayFlags: return ofCommitted(Opcode::RayFlags);
  case Opcode::RayQuery_RayTMin: return ofCommitted(Opcode::RayTMin);
  case Opcode::RayQuery_WorldRayOrigin: return ofCommitted(Opcode::WorldRayOrigin);
  case Opcode::RayQuery_WorldRayDirection: return ofCommitted(Opcode::WorldRayDirection);
  case Opcode::RayQuery_CandidateTriangleRayT: return ofCandidate(Opcode::RayTCurrent);
  case Opcode::RayQuery_CommittedRayT: return ofCommitted(Opcode::RayTCurrent);
  case Opcode::RayQuery_CandidateObjectToWorld3x4: return ofCandidate(Opcode::ObjectToWorld);
  case Opcode::RayQuery_CommittedObjectToWorld3x4: return ofCommitted(Opcode::ObjectToWorld);
  case Opcode::RayQuery_CandidateWorldToObject3x4: return ofCandidate(Opcode::WorldToObject);
  case Opcode::RayQuery_CommittedWorldToObject3x4: return ofCommitted(Opcode::WorldToObject);
  case Opcode::RayQuery_CandidateObjectRayOrigin: return ofCandidate(Opcode::ObjectRayOrigin);
  case Opcode::RayQuery_CommittedObjectRayOrigin: return ofCommitted(Opcode::ObjectRayOrigin);
  case Opcode::RayQuery_CandidateObjectRayDirection: return ofCandidate(Opcode::ObjectRayDirection);
  case Opcode::RayQuery_CommittedObjectRayDirection: return ofCommitted(Opcode::ObjectRayDirection);
  case Opcode::RayQuery_CandidateInstanceIndex: return ofCandidate(Opcode::InstanceIndex);
  case Opcode::RayQuery_CommittedInstanceIndex: return ofCommitted(Opcode::InstanceIndex);
  case Opcode::RayQuery_CandidateInstanceID: return ofCandidate(Opcode::InstanceID);
  case Opcode::RayQuery_CommittedInstanceID: return ofCommitted(Opcode::InstanceID);
  case Opcode::RayQuery_CandidateGeometryIndex: return ofCandidate(Opcode::GeometryIndex);
  case Opcode::RayQuery_CommittedGeometryIndex: return ofCommitted(Opcode::GeometryIndex);
  case Opcode::RayQuery_CandidatePrimitiveIndex: return ofCandidate(Opcode::PrimitiveIndex);
  case Opcode::RayQuery_CommittedPrimitiveIndex: return ofCommitted(Opcode::PrimitiveIndex);
  default: return 0;
  }
}

} // namespace dxkiln::execute
