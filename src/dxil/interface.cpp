// Queries on a shader's interface, and the packed form of a resource's properties.

#include "dxil/interface.h"

#include <algorithm>

namespace dxkiln::dxil {
namespace {

// The first word has the kind in its low byte, then four bits of alignment, then these.
constexpr uint32_t IsUav = 1 << 12;
constexpr uint32_t RasterizerOrdered = 1 << 13;
constexpr uint32_t GloballyCoherent = 1 << 14;
constexpr uint32_t CounterOrComparison = 1 << 15;
constexpr uint32_t ReorderCoherent = 1 << 16;

} // namespace

std::array<uint32_t, 2> encodeProperties(const ResourceProperties &properties) {
  ResourceKind kind = properties.kind;
  uint32_t basic = uint32_t(kind) | (properties.resourceClass == ResourceClass::UAV ? IsUav : 0) |
                   (properties.rasterizerOrdered ? RasterizerOrdered : 0) |
                   (properties.globallyCoherent ? GloballyCoherent : 0) |
                   (properties.hasCounter || properties.comparisonSampler ? CounterOrComparison : 0) |
                   (properties.reorderCoherent ? ReorderCoherent : 0);
  if (isTyped(kind))
    return {basic, uint32_t(properties.component) | (properties.componentCount & 0xFF) << 8 |
                       (properties.sampleCount & 0xFF) << 16};
  if (kind == ResourceKind::StructuredBuffer)
    return {basic | (properties.alignmentLog2 & 0xF) << 8, properties.size};
  if (kind == ResourceKind::CBuffer || kind == ResourceKind::TBuffer)
    return {basic, properties.size};
  return {basic, isFeedback(kind) ? properties.feedbackType : 0};
}

ResourceProperties decodeProperties(std::array<uint32_t, 2> words) {
  auto [basic, detail] = words;
  ResourceProperties properties;
  ResourceKind kind = properties.kind = ResourceKind(basic & 0xFF);
  properties.resourceClass = kind == ResourceKind::CBuffer   ? ResourceClass::CBuffer
                             : kind == ResourceKind::Sampler ? ResourceClass::Sampler
                             : basic & IsUav                 ? ResourceClass::UAV
                                                             : ResourceClass::SRV;
  properties.alignmentLog2 = basic >> 8 & 0xF;
  properties.rasterizerOrdered = basic & RasterizerOrdered;
  properties.globallyCoherent = basic & GloballyCoherent;
  properties.reorderCoherent = basic & ReorderCoherent;
  (kind == ResourceKind::Sampler ? properties.comparisonSampler : properties.hasCounter) = basic & CounterOrComparison;
  if (isTyped(kind)) {
    properties.component = ComponentType(detail & 0xFF);
    properties.componentCount = detail >> 8 & 0xFF;
    properties.sampleCount = detail >> 16 & 0xFF;
  } else if (isFeedback(kind)) {
    properties.feedbackType = detail;
  } else {
    properties.size = detail;
  }
  return properties;
}

unsigned registerCount(const Signature &signature, unsigned stream) {
  unsigned count = 0;
  for (const SignatureElement &element : signature)
    if (element.hasRegister() && element.stream == stream)
      count = std::max(count, element.startRow + element.rows());
  return count;
}

std::vector<const Resource *> Interface::resourcesOf(ResourceClass resourceClass) const {
  std::vector<const Resource *> found;
  for (const Resource &resource : resources)
    if (resource.properties.resourceClass == resourceClass)
      found.push_back(&resource);
  return found;
}

} // namespace dxkiln::dxil
