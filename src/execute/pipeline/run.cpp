// Finds and decodes a pipeline's shaders, spreads work over the cores, and runs compute shaders.
#include "execute/pipeline/run.h"

#include "execute/decode/decode.h"
#include "execute/pipeline/job.h"
#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace dxkiln::execute {

using dxil::Stage;

namespace {

class ComputeHost : public Host {
public:
  explicit ComputeHost(const ThreadGrid &grid) : grid_(grid) {}

  Bits perform(const Request &request) override {
    const std::optional<Bits> number = grid_.identify(request, group);
    return number ? *number : request.refuse();
  }

  Extent group = {};

private:
  const ThreadGrid &grid_;
};

llvm::Expected<const dxil::EntryPoint *> findEntry(const dxil::Interface &interface, const ShaderEntry &wanted) {
  for (const dxil::EntryPoint &entry : interface.entryPoints)
    if (interface.stage != Stage::Library || entry.name == wanted.entry)
      return entry.stage == wanted.stage
                 ? llvm::Expected<const dxil::EntryPoint *>(&entry)
                 : inputError("shader '" + entry.name + "' is not of the stage that the pipeline gives it");
  return inputError("the library has no shader '" + wanted.entry + "'");
}

/// False if the workers got in each other's way, or one of them failed.
bool runAtOnce(const Job &job, uint64_t count, unsigned cores,
               llvm::function_ref<Worker(const Settings &)> makeWorker) {
  constexpr uint64_t SharesPerCore = 16;
  const uint64_t shareSize = llvm::divideCeil(count, cores * SharesPerCore);
  std::atomic<bool> stop = false;
  std::atomic<uint32_t> nextShare = 0;
  Settings settings = job.settings;
  settings.cancelled = &stop;
  job.device.share(stop);
  auto work = [&] {
    const Worker worker = makeWorker(settings);
    for (uint32_t share = nextShare++; share * shareSize < count && !stop; share = nextShare++)
      if (llvm::errorToBool(worker(share * shareSize, std::min((share + 1) * shareSize, count), share)))
        stop = true;
  };
  std::vector<llvm::thread> others;
  while (others.size() + 1 < cores)
    others.emplace_back(work);
  work();
  for (llvm::thread &other : others)
    other.join();
  if (stop)
    job.device.rollBack();
  return !stop;
}

} // namespace

const Shader *Job::find(Stage stage) const {
  const auto found = llvm::find_if(shaders, [&](const Shader &shader) { return shader.entry->stage == stage; });
  return found == shaders.end() ? nullptr : &*found;
}

Extent pointInGrid(uint64_t index, const Extent &size) {
  return {uint32_t(index % size[0]), uint32_t(index / size[0] % size[1]), uint32_t(index / size[0] / size[1])};
}

llvm::Expected<uint64_t> countPoints(const Extent &size, uint32_t maxSide) {
  constexpr uint64_t MaxPoints = 1 << 30;
  const uint64_t count = std::min(uint64_t(size[0]) * size[1], MaxPoints + 1) * size[2];
  if (std::ranges::max(size) > maxSide || count > MaxPoints)
    return inputError(llvm::formatv("a dispatch may be at most {0} long each way, and {1} in all", maxSide, MaxPoints));
  return count;
}

llvm::Error distribute(const Job &job, uint64_t count, llvm::function_ref<Worker(const Settings &)> makeWorker) {
  const uint64_t cores = std::min<uint64_t>(llvm::hardware_concurrency(job.cores).compute_thread_count(), count);
  if (cores > 1 && runAtOnce(job, count, cores, makeWorker))
    return llvm::Error::success();
  return makeWorker(job.settings)(0, count, 0);
}

llvm::Error dispatch(const Job &job) {
  const Shader &shader = job.shaders[0];
  llvm::Expected<uint64_t> count = countPoints(job.pipeline.dispatchSize, MaxGroupsPerSide);
  if (!count)
    return count.takeError();
  llvm::Expected<ThreadGrid> grid = ThreadGrid::of(*shader.entry, *shader.code);
  if (!grid)
    return grid.takeError();
  return distribute(job, *count, [&](const Settings &settings) -> Worker {
    return [&, machine = std::make_shared<Machine>(*shader.code, job.device, settings)](uint64_t first, uint64_t end,
                                                                                        uint32_t owner) -> llvm::Error {
      ComputeHost host(*grid);
      machine->owner = owner;
      for (uint64_t index = first; index < end; ++index) {
        host.group = pointInGrid(index, job.pipeline.dispatchSize);
        if (llvm::Error error = machine->run(*shader.entry, grid->size(), host))
          return error;
      }
      return llvm::Error::success();
    };
  });
}

llvm::Error runPipeline(Pipeline &pipeline, llvm::ArrayRef<dxil::Program> programs, const Settings &settings,
                        unsigned cores) {
  const bool isOneLibrary = programs.size() == 1 && programs[0].interface.stage == Stage::Library;
  if (!isOneLibrary && programs.size() != pipeline.shaders.size())
    return inputError(
        llvm::formatv("the pipeline has {0} shaders, but {1} are given", pipeline.shaders.size(), programs.size()));
  std::vector<std::unique_ptr<Code>> codes(programs.size());
  for (const auto [program, code] : llvm::zip(programs, codes))
    if (llvm::Error error = decode(program).moveInto(code))
      return error;

  std::vector<Shader> shaders;
  llvm::ArrayRef<uint8_t> rootSignature;
  for (const auto [position, wanted] : llvm::enumerate(pipeline.shaders)) {
    const Code &code = *codes[isOneLibrary ? 0 : position];
    llvm::Expected<const dxil::EntryPoint *> entry = findEntry(*code.interface, wanted);
    if (!entry)
      return entry.takeError();
    shaders.push_back({*entry, &code, wanted.entry});
    if (rootSignature.empty())
      rootSignature = (*entry)->rootSignature;
  }
  llvm::Expected<std::unique_ptr<PipelineDevice>> device = PipelineDevice::create(pipeline, rootSignature);
  if (!device)
    return device.takeError();

  const Job job = {pipeline, **device, std::move(shaders), settings, cores};
  if (job.find(Stage::Compute))
    return job.shaders.size() == 1 ? dispatch(job) : inputError("a compute shader must be its pipeline's only shader");
  if (job.find(Stage::RayGeneration))
    return dispatchRays(job);
  if (job.find(Stage::Vertex) || job.find(Stage::Mesh))
    return draw(job);
  return inputError("the pipeline has no compute, vertex, mesh or ray generation shader");
}

} // namespace dxkiln::execute
