// Resources as an overlay of writes over made-up contents.
#include "execute/compare/outputs.h"

#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::execute {

class MadeUpDevice::Overlay : public Storage {
public:
  Overlay(MadeUpDevice &device, Output &output) : device_(device), output_(output) {}

  Bits read(const Access &access) override {
    checkRoom();
    const uint64_t index = access.offset / 4;
    if (access.size == 8 && access.meaning == Meaning::Double)
      return word(index, Meaning::Unused) | word(index + 1, Meaning::Double) << 32;
    if (access.size == 8)
      return word(index, access.meaning) | word(index + 1, Meaning::Unused) << 32;
    if (access.size == 4)
      return word(index, access.meaning);
    return word(index, std::max(access.meaning, Meaning::Packed)) >> shiftOf(access) & lowBits(8 * access.size);
  }

  void write(const Access &access, Bits bits) override {
    const uint64_t index = access.offset / 4;
    device_.writtenWords_ += !output_.words.contains(index);
    checkRoom();
    if (access.size < 4)
      bits = (word(index, std::max(access.meaning, Meaning::Packed)) & ~(lowBits(8 * access.size) << shiftOf(access))) |
             bits << shiftOf(access);
    output_.words[index] = {uint32_t(bits), access.meaning == Meaning::Double ? Meaning::Unused : access.meaning};
    if (access.size == 8)
      output_.words[index + 1] = {uint32_t(bits >> 32), access.meaning};
  }

private:
  static unsigned shiftOf(const Access &access) { return access.offset % 4 / access.size * access.size * 8; }
  Bits word(uint64_t index, Meaning meaning) const { return output_.at(index, meaning)->bits; }

  void checkRoom() const {
    constexpr size_t MaxWords = 1 << 21;
    if (device_.writtenWords_ + device_.world_.chosenWords() > MaxWords)
      device_.isFull = true;
  }

  MadeUpDevice &device_;
  Output &output_;
};

namespace {

/// The same for both shaders, though one may have lost its names.
std::string identityOf(Location location, const dxil::ResourceProperties &properties) {
  if (location.inHeap)
    return llvm::formatv("{0} as {1}.{2}", location.describe(), unsigned(properties.resourceClass),
                         unsigned(properties.kind));
  if (!location.declaration->firstRegister)
    return llvm::formatv("{0}[{1}]", location.declaration->name, location.index);
  location.declaration = nullptr;
  return location.describe();
}

} // namespace

std::optional<Word> Output::at(uint64_t index, Meaning meaning) const {
  if (const auto found = words.find(index); found != words.end())
    return found->second;
  return initial ? std::optional(Word{initial->word(index, meaning), meaning}) : std::nullopt;
}

std::string Output::place(uint64_t index) const {
  if (!initial)
    return llvm::formatv("thread {0}", index);
  const uint64_t offset = 4 * index;
  if (view.isTexture()) {
    const Texel texel = View::boundlessTexel(offset);
    return llvm::formatv("texel ({0}, {1}, {2}), channel {3}", texel.x, texel.y, texel.z, index % 4);
  }
  const unsigned stride = view.properties.kind == dxil::ResourceKind::TypedBuffer ? view.format.size() : view.stride;
  return stride ? llvm::formatv("element {0}, byte {1}", offset / stride, offset % stride).str()
                : llvm::formatv("byte {0}", offset).str();
}

void record(Outputs &outputs, const std::string &name, uint64_t thread, Bits value, Scalar type) {
  if (type == Scalar::I64)
    record(outputs, name + " (high word)", thread, value >> 32, Scalar::I32);
  outputs[name].words[thread] =
      isFloat(type) ? Word{uint32_t(bitsOf(float(toReal(value, type)))), Meaning::Float} : Word{uint32_t(value)};
}

Storage *MadeUpDevice::storage(const std::string &name, const std::string &label, const View &view) {
  Output &output = outputs_[name];
  output.initial = &world_.contents(name);
  output.label = label;
  output.view = view;
  return storages_.emplace_back(std::make_unique<Overlay>(*this, output)).get();
}

View MadeUpDevice::open(const Location &location, const dxil::ResourceProperties &properties) {
  const std::string name = identityOf(location, properties);
  View view = world_.describe(name, properties);
  view.storage = storage(name, location.describe(), view);
  if (properties.resourceClass == dxil::ResourceClass::UAV)
    view.counter = storage("counter of " + name, "the counter of " + location.describe(), {});
  return view;
}

} // namespace dxkiln::execute
