// A libFuzzer target for the pipeline loader, and the executor behind it. An input is a pipeline's YAML, a NUL, and the
// containers of its shaders, end to end. Only the YAML is changed.
#include "text_mutator.h"

#include "dxil/container/container.h"
#include "execute/pipeline/checks.h"
#include "execute/pipeline/picture.h"
#include "execute/pipeline/run.h"

#include <llvm/Support/Regex.h>

using namespace dxkiln;

namespace {

// clang-format off
constexpr llvm::StringLiteral Names[] = {
    "Bool", "Hex8", "Hex16", "Hex64", "Int16", "UInt32", "Int64", "Float16", "Float32", "Float64", "Depth32", "Buffer",
    "RWBuffer", "StructuredBuffer", "RWStructuredBuffer", "ByteAddressBuffer", "RWByteAddressBuffer", "ConstantBuffer",
    "Texture2D", "RWTexture2D", "Sampler", "AccelerationStructure", "Compute", "Vertex", "Pixel", "Mesh", "Hull",
    "Channels", "Stride", "ArraySize", "FillSize", "FillValue", "Data", "HasCounter", "TilesMapped", "Width", "Height",
    "Depth", "MipLevels", "PointList", "LineList", "PatchList", "BufferFloatULP", "true", "nan", "[]", "{}", "~"};
// clang-format on

/// Enough for the tests' shaders, and few enough that a group takes no time.
constexpr uint64_t StepLimit = 200'000;
/// Of groups, rays, vertices or bytes of a render target. A larger job is only loaded.
constexpr uint64_t MaxWork = 4096;

llvm::StringRef yamlOf(const uint8_t *data, size_t size) {
  return llvm::toStringRef(llvm::ArrayRef(data, size)).split('\0').first;
}

std::vector<dxil::Program> readPrograms(llvm::ArrayRef<uint8_t> bytes) {
  std::vector<dxil::Program> programs;
  while (const std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytes))) {
    if (std::optional<dxil::Program> program = llvm::expectedToOptional(dxil::readProgram(container->bytes)))
      programs.push_back(std::move(*program));
    bytes = bytes.drop_front(container->bytes.size());
  }
  return programs;
}

/// A pipeline may ask for 2 GiB, which libFuzzer would take for a finding.
bool fillsMegabytes(llvm::StringRef yaml) { return llvm::Regex("FillSize: *[0-9]{7}").match(yaml); }

bool isQuick(const execute::Pipeline &pipeline) {
  const execute::Extent &size = pipeline.dispatchSize;
  const execute::Buffer *target = execute::findNamed(pipeline.buffers, pipeline.draw.renderTarget);
  return double(size[0]) * size[1] * size[2] <= MaxWork && pipeline.vertexCount.value_or(0) <= MaxWork &&
         (!target || uint64_t(target->image.width) * target->image.height <= MaxWork);
}

bool isSmall(const execute::Buffer &buffer) {
  return buffer.contents.size() < 64 &&
         llvm::all_of(buffer.contents, [](auto &bytes) { return bytes.size() < 1 << 16; });
}

} // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize, unsigned seed) {
  const llvm::StringRef yaml = yamlOf(data, size);
  const llvm::StringRef containers = llvm::toStringRef(llvm::ArrayRef(data, size)).drop_front(yaml.size());
  return fuzz::giveBack(fuzz::TextMutator(seed, Names).mutate(yaml) + containers.str(), data, maxSize);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t otherSize,
                                            uint8_t *out, size_t maxSize, unsigned seed) {
  const llvm::StringRef yaml = yamlOf(data, size);
  const llvm::StringRef containers = llvm::toStringRef(llvm::ArrayRef(data, size)).drop_front(yaml.size());
  const std::string mixed = fuzz::TextMutator(seed, Names).spliceLines(yaml, yamlOf(other, otherSize));
  return fuzz::giveBack(mixed + containers.str(), out, maxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string yaml = yamlOf(data, size).str();
  if (fillsMegabytes(yaml))
    return 0;
  std::optional<execute::Pipeline> pipeline = llvm::expectedToOptional(execute::readPipeline({yaml, "input.yaml"}));
  if (!pipeline || !isQuick(*pipeline) || !llvm::all_of(pipeline->buffers, isSmall))
    return 0;
  const std::vector<dxil::Program> programs =
      readPrograms(llvm::ArrayRef(data, size).drop_front(std::min(yaml.size() + 1, size)));
  llvm::consumeError(execute::runPipeline(*pipeline, programs, {.stepLimit = StepLimit}, /*cores=*/1));
  llvm::consumeError(execute::checkResults(*pipeline));
  execute::printBuffers(*pipeline, llvm::nulls());
  for (const execute::Buffer &buffer : pipeline->buffers)
    llvm::consumeError(execute::encodePng(buffer).takeError());
  return 0;
}
