// Reads and prints a buffer's numbers in the spelling of its format.
#include "execute/pipeline/buffer_yaml.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstring>

using namespace dxkiln::execute;
using llvm::StringRef;
using llvm::yaml::IO;

namespace {

using Kind = TexelFormat::Kind;

constexpr DataFormat Formats[] = {
    {"Hex8", Kind::UInt, 1, true},  {"Hex16", Kind::UInt, 2, true}, {"Hex32", Kind::UInt, 4, true},
    {"Hex64", Kind::UInt, 8, true}, {"UInt8", Kind::UInt, 1},       {"UInt16", Kind::UInt, 2},
    {"UInt32", Kind::UInt, 4},      {"UInt64", Kind::UInt, 8},      {"Int8", Kind::SInt, 1},
    {"Int16", Kind::SInt, 2},       {"Int32", Kind::SInt, 4},       {"Int64", Kind::SInt, 8},
    {"UNorm8", Kind::UNorm, 1},     {"UNorm16", Kind::UNorm, 2},    {"SNorm8", Kind::SNorm, 1},
    {"SNorm16", Kind::SNorm, 2},    {"Float32", Kind::Float, 4},    {"Float16", Kind::Float, 2, true},
    {"Float64", Kind::Float, 8},    {"Depth32", Kind::Float, 4},    {"Bool", Kind::UInt, 4}};

constexpr uint32_t MaxArraySize = 1 << 16;
constexpr uint32_t MaxImageSide = 1 << 16;
constexpr uint32_t MaxMips = 17;

bool isSigned(const DataFormat &format) { return format.kind == Kind::SInt || format.kind == Kind::SNorm; }

std::optional<Bits> parse(StringRef text, const DataFormat &format) {
  const unsigned width = format.size * 8;
  if (format.isFloat() && !format.hexadecimal) {
    float single = 0;
    double real = 0;
    if (text.empty() || !(format.size == 4 ? llvm::to_float(text, single) : llvm::to_float(text, real)))
      return std::nullopt;
    return format.size == 4 ? bitsOf(single) : bitsOf(real);
  }
  if (int64_t value = 0; isSigned(format) && !text.getAsInteger(0, value) && llvm::isIntN(width, value))
    return value & lowBits(width);
  if (uint64_t value = 0; !isSigned(format) && !text.getAsInteger(0, value) && llvm::isUIntN(width, value))
    return value;
  return std::nullopt;
}

struct Number {
  const DataFormat *format;
  uint8_t *bytes;
};

/// Shows bytes to YAML as a sequence, one number at a time.
struct Numbers {
  const DataFormat *format;
  Bytes *bytes;
  Number current = {};
};

struct NumberLists {
  const DataFormat *format;
  std::vector<Bytes> *lists;
  Numbers current = {};
};

} // namespace

template <> struct llvm::yaml::ScalarTraits<Number> {
  static void output(const Number &number, void *, raw_ostream &out) {
    out << number.format->print(number.format->read({number.bytes, number.format->size}, 0));
  }
  static StringRef input(StringRef text, void *, Number &number) {
    const std::optional<Bits> bits = parse(text, *number.format);
    if (!bits)
      return "this is no number of the buffer's format";
    std::memcpy(number.bytes, &*bits, number.format->size);
    return {};
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct llvm::yaml::SequenceTraits<Numbers> {
  static const bool flow = true;
  static size_t size(IO &, Numbers &numbers) { return numbers.bytes->size() / numbers.format->size; }
  static Number &element(IO &, Numbers &numbers, size_t index) {
    const size_t offset = index * numbers.format->size;
    numbers.bytes->resize(std::max(numbers.bytes->size(), offset + numbers.format->size));
    return numbers.current = {numbers.format, &(*numbers.bytes)[offset]};
  }
};

template <> struct llvm::yaml::SequenceTraits<NumberLists> {
  static size_t size(IO &, NumberLists &lists) { return lists.lists->size(); }
  static Numbers &element(IO &, NumberLists &lists, size_t index) {
    lists.lists->resize(std::max(lists.lists->size(), index + 1));
    return lists.current = {lists.format, &(*lists.lists)[index]};
  }
};

template <> struct llvm::yaml::MappingTraits<ImageSize> {
  static void mapping(IO &io, ImageSize &image) {
    io.mapRequired("Height", image.height);
    io.mapRequired("Width", image.width);
    io.mapRequired("Depth", image.depth);
    io.mapOptional("MipLevels", image.mips, 1U);
    if (std::max({image.width, image.height, image.depth}) > MaxImageSide || image.mips == 0 || image.mips > MaxMips)
      io.setError(formatv("an image has sides of at most {0}, and 1 to {1} mip levels", MaxImageSide, MaxMips));
  }
};

namespace {

void mapData(IO &io, Buffer &buffer, uint32_t arraySize) {
  if (arraySize == 1) {
    buffer.contents.resize(1);
    Numbers numbers = {&buffer.format, &buffer.contents[0]};
    io.mapRequired("Data", numbers);
    return;
  }
  NumberLists lists = {&buffer.format, &buffer.contents};
  io.mapRequired("Data", lists);
  if (buffer.contents.size() != arraySize ||
      !llvm::all_of(buffer.contents, [&](const Bytes &bytes) { return bytes.size() == buffer.contents[0].size(); }))
    io.setError(llvm::formatv("buffer '{0}' needs {1} lists of data of one length", buffer.name, arraySize));
}

void readContents(IO &io, Buffer &buffer, uint32_t arraySize) {
  uint64_t fillSize = 0;
  std::array<uint8_t, sizeof(Bits)> pattern = {};
  Number fillValue = {&buffer.format, pattern.data()};
  io.mapOptional("FillSize", fillSize);
  if (fillSize == 0)
    return mapData(io, buffer, arraySize);
  io.mapOptional("FillValue", fillValue);

  uint64_t &bytesLeft = static_cast<MemoryAllowance *>(io.getContext())->bytesLeft;
  if (fillSize > bytesLeft / arraySize)
    return io.setError(llvm::formatv("buffer '{0}' takes the pipeline past its limit of {1} GiB", buffer.name,
                                     MemoryAllowance::Limit >> 30));
  bytesLeft -= fillSize * arraySize;
  Bytes bytes(fillSize);
  std::copy_n(pattern.begin(), std::min<size_t>(buffer.format.size, fillSize), bytes.begin());
  for (size_t filled = buffer.format.size; filled < fillSize; filled *= 2)
    std::copy_n(bytes.data(), std::min<size_t>(filled, fillSize - filled), &bytes[filled]);
  buffer.contents.assign(arraySize - 1, bytes);
  buffer.contents.push_back(std::move(bytes));
}

/// Only the shader knows whether the depth shrinks from level to level, as a volume's does.
uint64_t imageBytes(const Buffer &buffer, bool isVolume) {
  const ImageSize &image = buffer.image;
  uint64_t texels = 0;
  for (unsigned mip = 0; mip < image.mips; ++mip) {
    auto side = [&](uint32_t size) { return uint64_t(std::max(size >> mip, 1U)); };
    texels += side(image.width) * side(image.height) * (isVolume ? side(image.depth) : image.depth);
  }
  return texels * (buffer.stride ? buffer.stride : buffer.texelFormat().size());
}

void checkImage(IO &io, const Buffer &buffer) {
  if (io.error() || buffer.image.width == 0)
    return;
  const uint64_t size = buffer.contents[0].size();
  if (buffer.image.height == 0 || buffer.image.depth == 0 ||
      (size != imageBytes(buffer, true) && size != imageBytes(buffer, false)))
    io.setError(llvm::formatv("buffer '{0}' has {1} bytes, but its OutputProps need {2}", buffer.name, size,
                              imageBytes(buffer, true)));
}

void printCounters(IO &io, Buffer &buffer) {
  const DataFormat format;
  Bytes all;
  for (const Bytes &counter : buffer.counters)
    llvm::append_range(all, counter);
  Number single = {&format, all.data()};
  Numbers several = {&format, &all};
  if (buffer.counters.size() == 1)
    io.mapRequired("Counter", single);
  else if (!buffer.counters.empty())
    io.mapRequired("Counters", several);
}

struct PrintedBuffers {
  std::vector<Buffer> &buffers;
};

} // namespace

template <> struct llvm::yaml::MappingTraits<PrintedBuffers> {
  static void mapping(IO &io, PrintedBuffers &printed) { io.mapRequired("Buffers", printed.buffers); }
};

StringRef llvm::yaml::ScalarTraits<DataFormat>::input(StringRef text, void *, DataFormat &format) {
  const DataFormat *found = llvm::find_if(Formats, [&](const DataFormat &known) { return text == known.name; });
  if (found == std::end(Formats))
    return "unknown format";
  format = *found;
  return {};
}

void llvm::yaml::MappingTraits<Buffer>::mapping(IO &io, Buffer &buffer) {
  uint32_t arraySize = buffer.contents.size();
  io.mapRequired("Name", buffer.name);
  io.mapRequired("Format", buffer.format);
  io.mapOptional("Channels", buffer.channels, 1U);
  io.mapOptional("Stride", buffer.stride, 0U);
  io.mapOptional("ArraySize", arraySize, 1U);
  if (io.outputting()) {
    printCounters(io, buffer);
    mapData(io, buffer, arraySize);
    return io.mapRequired("OutputProps", buffer.image);
  }
  if (arraySize == 0 || arraySize > MaxArraySize || buffer.channels == 0 || buffer.channels > 4)
    return io.setError(formatv("a buffer has 1 to 4 channels, and an ArraySize of 1 to {0}", MaxArraySize));
  readContents(io, buffer, arraySize);
  io.mapOptional("OutputProps", buffer.image);
  checkImage(io, buffer);
}

Bits DataFormat::read(llvm::ArrayRef<uint8_t> bytes, size_t index) const {
  Bits bits = 0;
  std::memcpy(&bits, &bytes[index * size], size);
  return bits;
}

std::string DataFormat::print(Bits bits) const {
  if (hexadecimal)
    return "0x" + llvm::utohexstr(bits);
  if (isFloat())
    return llvm::formatv("{0}", llvm::format("%g", toReal(bits, floatType())));
  return isSigned(*this) ? llvm::itostr(signExtend(bits, size * 8)) : llvm::utostr(bits);
}

void dxkiln::execute::printBuffers(Pipeline &pipeline, llvm::raw_ostream &out) {
  PrintedBuffers printed = {pipeline.buffers};
  llvm::yaml::Output output(out);
  output << printed;
}
