// The device of a pipeline: its buffers, samplers and scenes, at the registers and heap indices that it gives them.
#pragma once

#include "execute/pipeline/description.h"

#include <atomic>
#include <map>

namespace dxkiln::execute {

class PipelineDevice : public Device {
public:
  /// Shaders then write into `pipeline`'s buffers. `rootSignature` may be empty.
  static llvm::Expected<std::unique_ptr<PipelineDevice>> create(Pipeline &pipeline,
                                                                llvm::ArrayRef<uint8_t> rootSignature);
  ~PipelineDevice() override;

  View open(const Location &location, const dxil::ResourceProperties &properties) override;
  /// For the stages that have no shader: a buffer as a two-dimensional texture.
  View target(Buffer &buffer);

  /// From now on several threads may use the device, each access under its `owner`'s number. Where one owner writes
  /// a word that another has touched, or the reverse, `stop` is set and the buffers' contents are of no use.
  void share(std::atomic<bool> &stop);
  /// Puts the buffers back as `share` found them, for one thread to use.
  void rollBack();

private:
  class BufferStorage;
  using Table = std::vector<const View *>;

  explicit PipelineDevice(Pipeline &pipeline);
  BufferStorage &storageOf(Bytes &bytes);
  llvm::Error addViews(const Descriptor &descriptor, Table &table);
  View bufferView(Buffer &buffer, Bytes &contents);
  void bind(dxil::ResourceClass resourceClass, uint32_t space, uint32_t first, llvm::ArrayRef<const View *> views);
  llvm::Error bindSets();
  llvm::Error bindRootArguments(llvm::ArrayRef<uint8_t> rootSignature);

  Pipeline &pipeline_;
  std::map<const Bytes *, std::unique_ptr<BufferStorage>> storages_;
  std::vector<std::unique_ptr<Scene>> scenes_;
  std::vector<std::unique_ptr<View>> views_;
  /// By descriptor set.
  std::vector<Table> tables_;
  /// By class, space and register. The heaps are the space `HeapSpace` of the classes SRV and Sampler.
  std::map<std::tuple<dxil::ResourceClass, uint32_t, uint32_t>, const View *> bindings_;
};

} // namespace dxkiln::execute
