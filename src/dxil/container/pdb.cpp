// An MSF file is cut into blocks. The first names a block that lists the blocks of the directory, and the directory
// gives the size and the blocks of each stream.
#include "dxil/container/pdb.h"

#include "dxil/parts/byte_writer.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {
namespace {

using Bytes = std::vector<uint8_t>;
using Words = llvm::ArrayRef<llvm::support::ulittle32_t>;

constexpr llvm::StringLiteral Magic = llvm::StringLiteral::withInnerNUL("Microsoft C/C++ MSF 7.00\r\n\x1a"
                                                                        "DS\0\0\0");
enum HeaderWord : uint8_t { BlockSize, FreeMapBlock, BlockCount, DirectoryBytes, Unused, MapBlock, HeaderWords };
constexpr unsigned ContainerStream = 5;
constexpr uint32_t SmallestBlock = 512, AbsentStream = ~0U;

Words wordsOf(llvm::ArrayRef<uint8_t> bytes) {
  return {reinterpret_cast<const llvm::support::ulittle32_t *>(bytes.data()), bytes.size() / 4};
}

Bytes identityStream(const Digest &hash) {
  constexpr uint32_t VisualC70 = 20000404;
  ByteWriter out;
  out.u32(VisualC70, /*signature=*/0, /*age=*/1);
  out.append(hash);
  // No stream has a name: no text, and a hash table with room for one entry.
  out.u32(0, /*size=*/0, /*capacity=*/1, 0, 0, 0, 0);
  return std::move(out.bytes);
}

class BlockWriter {
public:
  explicit BlockWriter(uint32_t blockSize) : blockSize_(blockSize) { file_.padTo(blockSize); }

  /// Appends the number of each block that it takes to `blocks`.
  void write(llvm::ArrayRef<uint8_t> data, ByteWriter &blocks) {
    for (size_t at = 0; at < data.size(); at += blockSize_) {
      // The two maps of free blocks come again at this interval. Zeros mean that none is free.
      if (blockCount() % blockSize_ == 1)
        file_.padTo(file_.size() + 2 * blockSize_);
      blocks.u32(blockCount());
      file_.append(data.drop_front(at).take_front(blockSize_));
      file_.padTo(llvm::alignTo(file_.size(), blockSize_));
    }
  }

  Bytes finish(llvm::ArrayRef<uint8_t> directory) {
    ByteWriter map, header;
    write(directory, map);
    header.append(llvm::arrayRefFromStringRef(Magic));
    ByteWriter mapBlock;
    write(map.bytes, mapBlock);
    header.u32(blockSize_, 1, blockCount(), directory.size(), 0);
    header.append(mapBlock.bytes);
    llvm::copy(header.bytes, file_.bytes.begin());
    return std::move(file_.bytes);
  }

private:
  uint32_t blockCount() const { return file_.size() / blockSize_; }

  uint32_t blockSize_;
  ByteWriter file_;
};

/// The first `size` bytes of those blocks. Nothing if they are too few, or not in the file.
std::optional<Bytes> gather(llvm::ArrayRef<uint8_t> file, uint64_t blockSize, Words blocks, uint64_t size) {
  Bytes bytes;
  for (const uint64_t block : blocks.take_front(llvm::divideCeil(size, blockSize))) {
    if ((block + 1) * blockSize > file.size() || size > file.size())
      return std::nullopt;
    llvm::append_range(bytes, file.slice(block * blockSize, std::min(blockSize, size - bytes.size())));
  }
  return bytes.size() == size ? std::optional(std::move(bytes)) : std::nullopt;
}

std::optional<Bytes> findContainer(llvm::ArrayRef<uint8_t> file) {
  const Words header = wordsOf(file.drop_front(Magic.size()));
  if (header.size() < HeaderWords || header[BlockSize] < SmallestBlock)
    return std::nullopt;
  const uint64_t blockSize = header[BlockSize];
  // DXC lets the list of the directory's blocks run on past its own block.
  const Words map = wordsOf(file.drop_front(std::min<uint64_t>(header[MapBlock] * blockSize, file.size())));
  const std::optional<Bytes> directory = gather(file, blockSize, map, header[DirectoryBytes]);
  const Words words = directory ? wordsOf(*directory) : Words();
  if (words.empty() || words[0] <= ContainerStream || words[0] >= words.size())
    return std::nullopt;
  uint64_t first = 1 + uint64_t(words[0]);
  for (const uint32_t size : words.slice(1, ContainerStream))
    first += size == AbsentStream ? 0 : llvm::divideCeil(size, blockSize);
  return gather(file, blockSize, words.drop_front(std::min<uint64_t>(first, words.size())), words[1 + ContainerStream]);
}

} // namespace

bool isPdb(llvm::ArrayRef<uint8_t> bytes) { return llvm::toStringRef(bytes).starts_with(Magic); }

Bytes writePdb(llvm::ArrayRef<uint8_t> container, const Digest &hash) {
  // One block lists the directory's blocks, so a file holds fewer than size^3 / 16 bytes.
  uint64_t blockSize = SmallestBlock;
  while (container.size() > blockSize * blockSize * blockSize / 32)
    blockSize *= 2;
  const Bytes identity = identityStream(hash);
  ByteWriter directory;
  directory.u32(ContainerStream + 1, 0, identity.size(), 0, 0, 0, container.size());
  BlockWriter file(blockSize);
  file.write(identity, directory);
  file.write(container, directory);
  return file.finish(directory.bytes);
}

llvm::Expected<Bytes> readPdb(llvm::ArrayRef<uint8_t> bytes) {
  std::optional<Bytes> container = isPdb(bytes) ? findContainer(bytes) : std::nullopt;
  if (!container || !isContainer(*container))
    return inputError("this PDB is damaged, or is not a shader's");
  return std::move(*container);
}

llvm::Error replacePdbByContainer(llvm::ArrayRef<uint8_t> &bytes, Bytes &storage) {
  if (!isPdb(bytes))
    return llvm::Error::success();
  llvm::Error error = readPdb(bytes).moveInto(storage);
  bytes = storage;
  return error;
}

} // namespace dxkiln::dxil
