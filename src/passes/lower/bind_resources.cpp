// Settles the interface's resources: only those in use stay, and each gets the register that DXC would give it.
#include "passes/lower/lower.h"

#include <list>
#include <map>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Resource;

namespace {

bool updatesCounter(const CallInst &handle) {
  return any_of(handle.users(),
                [](const User *user) { return ir::opcodeOf(user) == dxil::Opcode::BufferUpdateCounter; });
}

/// Returns those that keep their registers all the same.
std::vector<Resource> dropUnused(Compilation &compilation) {
  std::vector<Resource> &resources = compilation.interface.resources;
  std::vector<SmallVector<CallInst *, 2>> handles(resources.size());
  for (CallInst *handle : compilation.callsOf(ir::Marker::BoundHandle))
    handles[numberOf(handle->getArgOperand(0))].push_back(handle);
  std::vector<Resource> used, reserved;
  for (auto [resource, calls] : zip_equal(resources, handles)) {
    for (CallInst *handle : calls) {
      handle->setArgOperand(0, compilation.builder.getInt32(used.size()));
      resource.properties.hasCounter |= updatesCounter(*handle);
      auto *index = dyn_cast<ConstantInt>(handle->getArgOperand(1));
      if (index && index->getZExtValue() >= resource.count)
        compilation.refuse(*handle, "index " + Twine(index->getSExtValue()) + " is outside the resource array '" +
                                        resource.name + "'");
    }
    if (!calls.empty())
      used.push_back(std::move(resource));
    else if (compilation.options.reserveUnusedRegisters && resource.firstRegister)
      reserved.push_back(std::move(resource));
  }
  resources = std::move(used);
  return reserved;
}

void findHeapCounters(Compilation &compilation) {
  for (CallInst *handle : compilation.callsOf(ir::Marker::HeapHandle)) {
    if (!updatesCounter(*handle))
      continue;
    dxil::ResourceProperties properties = *compilation.propertiesOf(handle);
    properties.hasCounter = true;
    handle->setArgOperand(0, compilation.builder.getInt32(dxil::encodeProperties(properties)[0]));
  }
}

/// The registers of one class in one space.
class RegisterSpace {
public:
  /// Returns the resource that is in the way, if any.
  const Resource *take(const Resource &resource) {
    uint64_t first = *resource.firstRegister;
    auto next = taken_.lower_bound(first);
    if (next != taken_.end() && next->first < endOf(resource))
      return next->second;
    if (next != taken_.begin() && endOf(*std::prev(next)->second) > first)
      return std::prev(next)->second;
    taken_.emplace(first, &resource);
    return nullptr;
  }

  /// Takes those of the resource's registers that are still free.
  void reserve(const Resource &resource) {
    for (uint64_t first = *resource.firstRegister, end = std::min(endOf(resource), Limit); first < end;) {
      auto next = taken_.upper_bound(first);
      if (next != taken_.begin() && endOf(*std::prev(next)->second) > first) {
        first = endOf(*std::prev(next)->second);
        continue;
      }
      Resource &gap = gaps_.emplace_back();
      gap.firstRegister = first;
      gap.count =
          std::min<uint64_t>((next == taken_.end() ? end : std::min(end, next->first)) - first, Resource::Unbounded);
      take(gap);
    }
  }

  /// The lowest gap that is large enough.
  std::optional<unsigned> find(unsigned count) {
    for (auto next = taken_.find(firstFree_); next != taken_.end() && next->first == firstFree_; ++next)
      firstFree_ = endOf(*next->second);
    uint64_t first = firstFree_;
    for (auto [start, resource] : make_range(taken_.lower_bound(first), taken_.end())) {
      if (count != Resource::Unbounded && start - first >= count)
        break;
      first = endOf(*resource);
    }
    return first + (count == Resource::Unbounded ? 1 : count) <= Limit ? std::optional(unsigned(first)) : std::nullopt;
  }

private:
  static constexpr uint64_t Limit = uint64_t(1) << 32;

  static uint64_t endOf(const Resource &resource) {
    return resource.count == Resource::Unbounded ? Limit : uint64_t(*resource.firstRegister) + resource.count;
  }

  std::map<uint64_t, const Resource *> taken_;
  std::list<Resource> gaps_;
  uint64_t firstFree_ = 0;
};

void refuseResource(Compilation &compilation, const Resource &resource, const Twine &cause) {
  if (resource.place.line)
    return compilation.refuse(cause, resource.place);
  for (CallInst *handle : compilation.callsOf(ir::Marker::BoundHandle))
    if (&compilation.interface.resources[numberOf(handle->getArgOperand(0))] == &resource)
      compilation.refuse(*handle, cause);
}

void assignRegisters(Compilation &compilation, ArrayRef<Resource> reserved) {
  std::optional<unsigned> openSpace = compilation.options.autoBindingSpace;
  std::map<std::pair<dxil::ResourceClass, unsigned>, RegisterSpace> spaces;
  auto spaceOf = [&](const Resource &resource) -> RegisterSpace & {
    return spaces[{resource.properties.resourceClass, resource.spaceNumber()}];
  };
  for (Resource &resource : compilation.interface.resources)
    if (resource.firstRegister)
      resource.space = resource.space.value_or(0);
  // A library's registers are for its linker to choose and check.
  if (compilation.isLibrary() && !openSpace)
    return;
  for (Resource &resource : compilation.interface.resources)
    if (const Resource *other = resource.firstRegister ? spaceOf(resource).take(resource) : nullptr)
      return refuseResource(compilation, resource,
                            "resource '" + resource.name + "' at register " + Twine(*resource.firstRegister) +
                                " overlaps '" + other->name + "' at register " + Twine(*other->firstRegister) +
                                " in space " + Twine(*resource.space));
  for (const Resource &resource : reserved)
    spaceOf(resource).reserve(resource);
  for (Resource &resource : compilation.interface.resources) {
    if (resource.firstRegister)
      continue;
    resource.space = resource.space.value_or(openSpace.value_or(0));
    resource.firstRegister = spaceOf(resource).find(resource.count);
    if (!resource.firstRegister)
      return refuseResource(compilation, resource,
                            "no registers are left for resource '" + resource.name + "' in space " +
                                Twine(*resource.space));
    spaceOf(resource).take(resource);
  }
}

} // namespace

void bindResources(Compilation &compilation) {
  const std::vector<Resource> reserved = dropUnused(compilation);
  findHeapCounters(compilation);
  assignRegisters(compilation, reserved);
}

} // namespace dxkiln::passes
