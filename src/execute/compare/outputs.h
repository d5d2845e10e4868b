// Everything that a shader leaves behind in one run, by name, and the device that collects its writes.
#pragma once

#include "execute/compare/world.h"

#include <atomic>

namespace dxkiln::execute {

struct Word {
  uint32_t bits = 0;
  /// Of a double, only the high word is `Double`, and the low one is `Unused`.
  Meaning meaning = Meaning::Integer;
};

/// A resource by the word, or one scalar that each thread may give.
struct Output {
  std::map<uint64_t, Word> words;
  /// An element of a signature, whose value is undefined where it is not written.
  bool isElement = false;
  /// The rest is set for a resource.
  World::Contents *initial = nullptr;
  std::string label;
  View view;

  /// What is at `index` in the end. Nothing if a thread gave nothing.
  std::optional<Word> at(uint64_t index, Meaning meaning) const;
  /// Such as `element 3, byte 8`.
  std::string place(uint64_t index) const;
};

using Outputs = std::map<std::string, Output>;

void record(Outputs &outputs, const std::string &name, uint64_t thread, Bits value, Scalar type);

class MadeUpDevice : public Device {
public:
  MadeUpDevice(World &world, Outputs &outputs) : world_(world), outputs_(outputs) {}
  View open(const Location &location, const dxil::ResourceProperties &properties) override;

  /// Set once the shader has touched so many words that it is taken to loop without end.
  std::atomic<bool> isFull = false;

private:
  class Overlay;

  Storage *storage(const std::string &name, const std::string &label, const View &view);

  World &world_;
  Outputs &outputs_;
  size_t writtenWords_ = 0;
  std::vector<std::unique_ptr<Storage>> storages_;
};

} // namespace dxkiln::execute
