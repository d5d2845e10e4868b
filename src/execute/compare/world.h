// The made-up inputs of one seed. Both shaders run in the same world, so they read the same values.
#pragma once

#include "execute/machine/rays.h"
#include "execute/machine/resources.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace dxkiln::execute {

class World {
public:
  /// What a resource holds before any write. A word is chosen when it is first read, to suit its reader.
  class Contents {
  public:
    Contents(World &world, uint64_t key) : world_(world), key_(key) {}
    uint32_t word(uint64_t index, Meaning meaning);

  private:
    World &world_;
    uint64_t key_;
    llvm::DenseMap<uint64_t, uint32_t> words_;
  };

  explicit World(uint64_t seed) : seed_(seed) {}

  uint64_t keyOf(llvm::StringRef name) const;
  /// Small counts and indices, and finite floats. Each seed has ranges of its own.
  uint32_t integer(uint64_t key) const;
  float real(uint64_t key) const;
  Bits value(uint64_t key, Scalar type) const;

  Contents &contents(const std::string &name);
  /// All but the storage: sizes, a sampler's state, a scene.
  View describe(const std::string &name, const dxil::ResourceProperties &properties);
  Hit hit(uint64_t key, const Ray &ray, bool mayBeProcedural) const;

  /// How many words of all resources have been read.
  size_t chosenWords() const { return chosenWords_; }

private:
  uint64_t seed_;
  size_t chosenWords_ = 0;
  std::map<std::string, Contents> contents_;
  std::map<std::string, std::unique_ptr<Scene>> scenes_;
};

} // namespace dxkiln::execute
