// What the three kinds of pipeline share: compute, graphics and ray tracing.
#pragma once

#include "execute/machine/machine.h"
#include "execute/pipeline/device.h"

namespace dxkiln::execute {

struct Shader {
  const dxil::EntryPoint *entry;
  const Code *code;
  /// As the pipeline names it.
  std::string name;
};

struct Job {
  Pipeline &pipeline;
  PipelineDevice &device;
  std::vector<Shader> shaders;
  Settings settings;
  unsigned cores = 0;

  /// Null if the pipeline has none.
  const Shader *find(dxil::Stage stage) const;
};

/// The point at `index` of a grid, where x changes fastest.
Extent pointInGrid(uint64_t index, const Extent &size);
/// How many points a dispatch has. An error beyond Direct3D's limits.
llvm::Expected<uint64_t> countPoints(const Extent &size, uint32_t maxSide);
constexpr uint32_t MaxGroupsPerSide = 65535;

/// Does the items from `first` up to `end`, with `owner` in every access.
using Worker = std::function<llvm::Error(uint64_t first, uint64_t end, uint32_t owner)>;

/// Has workers do `count` items on all cores, with the outcome of doing them in order on one.
llvm::Error distribute(const Job &job, uint64_t count, llvm::function_ref<Worker(const Settings &)> makeWorker);

llvm::Error dispatch(const Job &job);
llvm::Error draw(const Job &job);
llvm::Error dispatchRays(const Job &job);

} // namespace dxkiln::execute
