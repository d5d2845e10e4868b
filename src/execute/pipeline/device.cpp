// Binds a pipeline's descriptors, by their own registers or through the shader's root signature.
#include "execute/pipeline/device.h"

#include "dxil/root_signature/root_signature.h"
#include "execute/pipeline/scene.h"
#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>

#include <cstring>

namespace dxkiln::execute {

using dxil::ResourceClass;
using dxil::ResourceKind;

namespace {

constexpr uint32_t HeapSpace = ~0U;
constexpr size_t MaxDescriptors = 1'000'000;
constexpr uint64_t TileSize = 1 << 16;

ResourceClass heapOf(ResourceClass resourceClass) {
  return resourceClass == ResourceClass::Sampler ? resourceClass : ResourceClass::SRV;
}

Sampler samplerOf(const dxil::StaticSampler &source) {
  auto filter = [&](unsigned shift) { return Sampler::Filter(source.filter >> shift & 1); };
  auto address = [&](unsigned axis) { return Sampler::Address(source.addressModes[axis] - 1); };
  const float shade = source.borderColor == 2 || source.borderColor == 4;
  return {.minFilter = filter(4),
          .magFilter = filter(2),
          .mipFilter = filter(0),
          .address = {address(0), address(1), address(2)},
          .comparison = Sampler::Comparison(std::max(source.comparison, 1U) - 1),
          .reduction = Sampler::Reduction(source.filter >> 7 & 3),
          .minLod = source.minLod,
          .maxLod = source.maxLod,
          .lodBias = source.mipLodBias,
          .border = {shade, shade, shade, float(source.borderColor != 0)}};
}

/// Completes a buffer's view with what only the shader knows.
void adapt(View &view) {
  const bool isTyped = view.isTexture() || view.properties.kind == ResourceKind::TypedBuffer;
  const unsigned givenStride = std::exchange(view.stride, 0);
  if (view.properties.kind == ResourceKind::StructuredBuffer)
    view.stride = std::max(givenStride ? givenStride : view.properties.size, 1U);
  if (!isTyped)
    return;
  TexelFormat &format = view.format;
  // Shaders see 64-bit elements as pairs of words.
  if (format.channelSize == 8)
    format = {TexelFormat::Kind::UInt, 4, std::min(2 * format.channels, 4U)};
  else if (format.kind == TexelFormat::Kind::UInt && format.channelSize > 1 &&
           TexelFormat::of(view.properties).kind == TexelFormat::Kind::Float)
    format.kind = TexelFormat::Kind::Float;
}

} // namespace

class PipelineDevice::BufferStorage : public Storage {
public:
  explicit BufferStorage(Bytes &bytes) : bytes_(bytes) {}

  Bits read(const Access &access) override {
    Bits bits = 0;
    if (claim(access, false))
      copy(&bits, &bytes_[access.offset], access.size);
    return bits;
  }

  void write(const Access &access, Bits bits) override {
    if (claim(access, true))
      copy(&bytes_[access.offset], &bits, access.size);
  }

  void share(std::atomic<bool> &stop) {
    stop_ = &stop;
    original_ = bytes_;
    claims_ = std::vector<std::atomic<uint32_t>>(llvm::divideCeil(bytes_.size(), 4));
  }

  void rollBack() {
    if (std::exchange(stop_, nullptr))
      bytes_ = std::move(original_);
  }

  bool isWritable = false;

private:
  /// A word's claim is zero, `ReadByMany`, or its one owner's number above the bit `Written`.
  static constexpr uint32_t Written = 1, ReadByMany = ~Written;

  /// A word is by far the commonest size, and a constant size needs no call.
  static void copy(void *to, const void *from, unsigned size) {
    size == 4 ? std::memcpy(to, from, 4) : std::memcpy(to, from, size);
  }

  bool claim(const Access &access, bool writes) {
    if (!stop_)
      return true;
    const uint32_t mine = (access.owner + 1) << 1;
    for (uint64_t word = access.offset / 4; word * 4 < access.offset + access.size; ++word) {
      uint32_t seen = claims_[word].load(std::memory_order_relaxed);
      uint32_t wanted = 0;
      do {
        const bool isOthers = seen != 0 && (seen & ~Written) != mine;
        if (isOthers && (writes || seen & Written)) {
          *stop_ = true;
          return false;
        }
        wanted = isOthers ? ReadByMany : seen | mine | writes;
      } while (wanted != seen && !claims_[word].compare_exchange_weak(seen, wanted, std::memory_order_relaxed));
    }
    return true;
  }

  Bytes &bytes_;
  Bytes original_;
  std::vector<std::atomic<uint32_t>> claims_;
  std::atomic<bool> *stop_ = nullptr;
};

PipelineDevice::PipelineDevice(Pipeline &pipeline) : pipeline_(pipeline) {}
PipelineDevice::~PipelineDevice() = default;

llvm::Expected<std::unique_ptr<PipelineDevice>> PipelineDevice::create(Pipeline &pipeline,
                                                                       llvm::ArrayRef<uint8_t> rootSignature) {
  std::unique_ptr<PipelineDevice> device(new PipelineDevice(pipeline));
  if (llvm::Error error = device->bindSets())
    return error;
  if (llvm::Error error = device->bindRootArguments(rootSignature))
    return error;
  return device;
}

PipelineDevice::BufferStorage &PipelineDevice::storageOf(Bytes &bytes) {
  std::unique_ptr<BufferStorage> &storage = storages_[&bytes];
  if (!storage)
    storage = std::make_unique<BufferStorage>(bytes);
  return *storage;
}

View PipelineDevice::bufferView(Buffer &buffer, Bytes &contents) {
  return {.storage = &storageOf(contents),
          .size = contents.size(),
          .stride = buffer.stride,
          .format = buffer.texelFormat(),
          .extent = {buffer.image.width, buffer.image.height, buffer.image.depth},
          .mips = buffer.image.mips};
}

View PipelineDevice::target(Buffer &buffer) {
  View view = bufferView(buffer, buffer.contents[0]);
  view.properties.kind = ResourceKind::Texture2D;
  adapt(view);
  return view;
}

llvm::Error PipelineDevice::addViews(const Descriptor &descriptor, Table &table) {
  if (views_.size() > MaxDescriptors)
    return inputError(llvm::formatv("the pipeline has more than {0} descriptors", MaxDescriptors));
  auto add = [&](View view) {
    view.properties.resourceClass = descriptor.kind.resourceClass;
    table.push_back(views_.emplace_back(std::make_unique<View>(std::move(view))).get());
  };
  if (descriptor.kind.resourceClass == ResourceClass::Sampler) {
    add({.sampler = findNamed(pipeline_.samplers, descriptor.name)->sampler});
  } else if (descriptor.kind.isScene) {
    for (const std::vector<InstanceDescription> &instances :
         findNamed(pipeline_.topLevels, descriptor.name)->instances) {
      llvm::Expected<std::unique_ptr<Scene>> scene = buildScene(pipeline_, instances);
      if (!scene)
        return scene.takeError();
      add({.scene = scenes_.emplace_back(std::move(*scene)).get()});
    }
  } else {
    Buffer &buffer = *findNamed(pipeline_.buffers, descriptor.name);
    if (descriptor.hasCounter)
      buffer.counters.resize(buffer.contents.size(), Bytes(sizeof(uint32_t)));
    for (const auto [element, contents] : llvm::enumerate(buffer.contents)) {
      View view = bufferView(buffer, contents);
      storageOf(contents).isWritable |= descriptor.kind.resourceClass == ResourceClass::UAV;
      if (descriptor.tilesMapped)
        view.mappedSize = *descriptor.tilesMapped * TileSize;
      if (descriptor.hasCounter) {
        view.counter = &storageOf(buffer.counters[element]);
        storageOf(buffer.counters[element]).isWritable = true;
      }
      add(std::move(view));
    }
  }
  return llvm::Error::success();
}

void PipelineDevice::bind(ResourceClass resourceClass, uint32_t space, uint32_t first,
                          llvm::ArrayRef<const View *> views) {
  for (const auto [offset, view] : llvm::enumerate(views))
    bindings_[{resourceClass, space, first + offset}] = view;
}

llvm::Error PipelineDevice::bindSets() {
  for (const DescriptorSet &set : pipeline_.sets) {
    Table &table = tables_.emplace_back();
    for (const Descriptor &descriptor : set.descriptors) {
      const size_t first = table.size();
      if (llvm::Error error = addViews(descriptor, table))
        return error;
      const llvm::ArrayRef<const View *> views = llvm::ArrayRef(table).drop_front(first);
      if (descriptor.binding)
        bind(descriptor.kind.resourceClass, descriptor.binding->space, descriptor.binding->index, views);
      else
        bind(heapOf(descriptor.kind.resourceClass), HeapSpace, *descriptor.heapIndex, views);
    }
  }
  return llvm::Error::success();
}

llvm::Error PipelineDevice::bindRootArguments(llvm::ArrayRef<uint8_t> rootSignature) {
  llvm::Expected<dxil::RootSignature> signature =
      rootSignature.empty() ? dxil::RootSignature() : dxil::readRootSignature(rootSignature);
  if (!signature)
    return signature.takeError();
  for (const dxil::StaticSampler &sampler : signature->samplers) {
    View &view = *views_.emplace_back(std::make_unique<View>(View{.sampler = samplerOf(sampler)}));
    view.properties.resourceClass = ResourceClass::Sampler;
    bind(ResourceClass::Sampler, sampler.space, sampler.shaderRegister, &view);
  }
  if (pipeline_.rootArguments.size() > signature->parameters.size())
    return inputError(llvm::formatv("the pipeline gives {0} RootParameters, but the shader's root signature has {1}",
                                    pipeline_.rootArguments.size(), signature->parameters.size()));
  size_t nextSet = 0;
  for (const auto [argument, parameter] : llvm::zip(pipeline_.rootArguments, signature->parameters)) {
    Table table;
    if (argument.kind == RootArgument::Kind::DescriptorTable && nextSet < tables_.size())
      table = tables_[nextSet++];
    else if (argument.kind == RootArgument::Kind::DescriptorTable)
      return inputError("the pipeline has fewer DescriptorSets than descriptor tables");
    else if (llvm::Error error = addViews(argument.descriptor, table))
      return error;
    uint64_t offset = 0;
    for (const dxil::RootRange &range : parameter.ranges) {
      offset = std::min<uint64_t>(range.offset == dxil::RootRange::Append ? offset : range.offset, table.size());
      bind(range.resourceClass, range.space, range.firstRegister,
           llvm::ArrayRef(table).drop_front(offset).take_front(range.count));
      offset += range.count;
    }
  }
  return llvm::Error::success();
}

View PipelineDevice::open(const Location &location, const dxil::ResourceProperties &properties) {
  const auto found = location.inHeap ? bindings_.find({heapOf(location.resourceClass), HeapSpace, location.index})
                                     : bindings_.find({location.resourceClass, location.space, location.index});
  if (found == bindings_.end())
    return {properties, "the pipeline binds nothing to " + location.describe()};
  View view = *found->second;
  if (view.properties.resourceClass != properties.resourceClass ||
      (properties.kind == ResourceKind::AccelerationStructure) != bool(view.scene))
    return {properties, "the pipeline binds another kind of resource to " + location.describe()};
  view.properties = properties;
  if (view.isTexture() && view.extent[0] == 0)
    return {properties, "the buffer of the texture " + location.describe() + " needs OutputProps"};
  adapt(view);
  return view;
}

void PipelineDevice::share(std::atomic<bool> &stop) {
  for (const std::unique_ptr<BufferStorage> &storage : llvm::make_second_range(storages_))
    if (storage->isWritable)
      storage->share(stop);
}

void PipelineDevice::rollBack() {
  for (const std::unique_ptr<BufferStorage> &storage : llvm::make_second_range(storages_))
    storage->rollBack();
}

} // namespace dxkiln::execute
