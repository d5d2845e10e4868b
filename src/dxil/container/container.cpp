// Splits and assembles containers and their program parts.
#include "dxil/container/container.h"

#include "dxil/bitcode/bitcode.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {
namespace {

using llvm::support::endian::read32le;
using llvm::support::endian::write32le;

// Magic word, digest, version, size and number of parts. The parts' offsets follow.
constexpr size_t DigestOffset = 4, VersionOffset = 20, SizeOffset = 24, PartCountOffset = 28, HeaderSize = 32;
// Name and size.
constexpr size_t PartHeaderSize = 8;
// Stage and model, and size in words. Then the bitcode's header: magic word, version, offset from itself, and size.
constexpr size_t BitcodeHeaderOffset = 8, ProgramHeaderSize = 24;

void appendWord(std::vector<uint8_t> &bytes, uint32_t word) {
  bytes.resize(bytes.size() + 4);
  write32le(&bytes[bytes.size() - 4], word);
}

void appendPadded(std::vector<uint8_t> &bytes, llvm::ArrayRef<uint8_t> data) {
  llvm::append_range(bytes, data);
  bytes.resize(llvm::alignTo(bytes.size(), 4));
}

void appendName(std::vector<uint8_t> &bytes, llvm::StringRef name) { llvm::append_range(bytes, name); }

} // namespace

const Part *Container::find(llvm::StringRef name) const {
  auto found = llvm::find_if(parts, [&](const Part &part) { return part.name == name; });
  return found == parts.end() ? nullptr : &*found;
}

bool isContainer(llvm::ArrayRef<uint8_t> bytes) { return llvm::toStringRef(bytes).starts_with("DXBC"); }

llvm::Expected<Container> readContainer(llvm::ArrayRef<uint8_t> bytes) {
  if (!isContainer(bytes))
    return inputError("not a shader container: it does not start with DXBC");
  if (bytes.size() < HeaderSize || read32le(&bytes[SizeOffset]) > bytes.size())
    return inputError("the container is cut short");
  if ((read32le(&bytes[VersionOffset]) & 0xffff) != 1)
    return inputError("the container's version is not 1");
  uint64_t size = read32le(&bytes[SizeOffset]), partCount = read32le(&bytes[PartCountOffset]);
  uint64_t taken = HeaderSize + 4 * partCount;
  if (taken > size)
    return inputError("the container is too small for its list of parts");

  Container container = {.bytes = bytes.take_front(size)};
  llvm::copy(bytes.slice(DigestOffset, sizeof(Digest)), container.digest.begin());
  for (uint64_t part = 0; part < partCount; ++part) {
    uint64_t offset = read32le(&bytes[HeaderSize + 4 * part]), start = offset + PartHeaderSize;
    if (offset < taken)
      return inputError("part " + llvm::Twine(part) + " of the container overlaps what comes before it");
    if (start > size || read32le(&bytes[offset + 4]) > size - start)
      return inputError("part " + llvm::Twine(part) + " lies outside the container");
    taken = start + read32le(&bytes[offset + 4]);
    container.parts.push_back({llvm::toStringRef(bytes.slice(offset, 4)), bytes.slice(start, taken - start)});
  }
  return container;
}

std::vector<uint8_t> writeContainer(llvm::ArrayRef<Part> parts) {
  size_t size = HeaderSize;
  for (const Part &part : parts)
    size += 4 + PartHeaderSize + part.data.size();
  std::vector<uint8_t> bytes;
  bytes.reserve(size);
  appendName(bytes, "DXBC");
  bytes.resize(VersionOffset);
  appendWord(bytes, 1);
  appendWord(bytes, size);
  appendWord(bytes, parts.size());
  bytes.resize(HeaderSize + 4 * parts.size());
  for (auto [position, part] : llvm::enumerate(parts)) {
    write32le(&bytes[HeaderSize + 4 * position], bytes.size());
    appendName(bytes, part.name);
    appendWord(bytes, part.data.size());
    llvm::append_range(bytes, part.data);
  }
  return bytes;
}

llvm::Expected<ProgramPart> readProgramPart(llvm::ArrayRef<uint8_t> data) {
  if (data.size() < ProgramHeaderSize || llvm::toStringRef(data.slice(BitcodeHeaderOffset, 4)) != "DXIL")
    return inputError("the program's header is damaged");
  auto word = [&](size_t position) -> uint64_t { return read32le(&data[4 * position]); };
  uint64_t start = BitcodeHeaderOffset + word(4);
  if (4 * word(1) > data.size() || start < ProgramHeaderSize || start + word(5) > data.size())
    return inputError("the program lies outside its part");
  if (word(0) >> 16 > unsigned(Stage::Node))
    return inputError("the program's header names no shader stage");
  return ProgramPart{Stage(word(0) >> 16),
                     {unsigned(word(0) >> 4 & 15), unsigned(word(0) & 15)},
                     {unsigned(word(3) >> 8), unsigned(word(3) & 255)},
                     data.slice(start, word(5))};
}

std::vector<uint8_t> writeProgramPart(const ProgramPart &program) {
  size_t size = ProgramHeaderSize + llvm::alignTo(program.bitcode.size(), 4);
  std::vector<uint8_t> bytes;
  bytes.reserve(size);
  appendWord(bytes, unsigned(program.stage) << 16 | program.shaderModel.major << 4 | program.shaderModel.minor);
  appendWord(bytes, size / 4);
  appendName(bytes, "DXIL");
  appendWord(bytes, program.dxilVersion.major << 8 | program.dxilVersion.minor);
  appendWord(bytes, ProgramHeaderSize - BitcodeHeaderOffset);
  appendWord(bytes, program.bitcode.size());
  appendPadded(bytes, program.bitcode);
  return bytes;
}

llvm::Expected<Module> readModule(const Container &container, llvm::StringRef partName, bool needsCode) {
  const Part *part = container.find(partName);
  if (!part)
    return inputError("the container has no " + partName + " part");
  llvm::Expected<ProgramPart> program = readProgramPart(part->data);
  if (!program)
    return program.takeError();
  return readBitcode(program->bitcode, needsCode || program->stage == Stage::Library);
}

} // namespace dxkiln::dxil
