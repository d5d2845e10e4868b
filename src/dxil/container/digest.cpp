// The container's signature (hlsl-specs INF-0004): MD5's compression function under a padding of its own.
// `llvm::MD5` cannot serve, because it gives its state away only after it has added the standard padding.
#include "dxil/container/container.h"

#include <llvm/Support/Endian.h>

#include <bit>
#include <utility>

namespace dxkiln::dxil {
namespace {

using llvm::support::endian::read32le;
using llvm::support::endian::write32le;
using State = std::array<uint32_t, 4>;

constexpr size_t BlockSize = 64;
/// The magic word and the signature itself are not hashed.
constexpr size_t DigestOffset = 4, HashedOffset = DigestOffset + sizeof(Digest);

/// floor(2^32 * |sin(step + 1)|)
constexpr uint32_t Sines[64] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
constexpr int Rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

template <size_t Step> void step(State &state, const uint8_t *block) {
  constexpr size_t Round = Step / 16;
  constexpr size_t Word = std::array{Step, 5 * Step + 1, 3 * Step + 5, 7 * Step}[Round] % 16;
  auto [a, b, c, d] = state;
  uint32_t mixed = Round == 0   ? d ^ (b & (c ^ d))
                   : Round == 1 ? c ^ (d & (b ^ c))
                   : Round == 2 ? b ^ c ^ d
                                : c ^ (b | ~d);
  state = {d, b + std::rotl(a + Sines[Step] + read32le(block + 4 * Word) + mixed, Rotations[Round][Step % 4]), b, c};
}

void compress(State &state, llvm::ArrayRef<uint8_t> blocks) {
  for (; !blocks.empty(); blocks = blocks.drop_front(BlockSize)) {
    State mixed = state;
    [&]<size_t... Steps>(std::index_sequence<Steps...>) {
      (step<Steps>(mixed, blocks.data()), ...);
    }(std::make_index_sequence<64>());
    for (size_t word = 0; word < state.size(); ++word)
      state[word] += mixed[word];
  }
}

} // namespace

Digest containerDigest(llvm::ArrayRef<uint8_t> container) {
  llvm::ArrayRef<uint8_t> hashed = container.drop_front(HashedOffset);
  llvm::ArrayRef<uint8_t> rest = hashed.take_back(hashed.size() % BlockSize);
  State state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
  compress(state, hashed.drop_back(rest.size()));

  // The last block opens and closes with a form of the length. The remaining bytes go between, if they fit.
  std::array<uint8_t, 2 * BlockSize> tail = {};
  bool fits = rest.size() < BlockSize - 8;
  size_t tailSize = fits ? BlockSize : 2 * BlockSize;
  *llvm::copy(rest, tail.begin() + (fits ? 4 : 0)) = 0x80;
  write32le(&tail[tailSize - BlockSize], hashed.size() << 3);
  write32le(&tail[tailSize - 4], hashed.size() << 1 | 1);
  compress(state, llvm::ArrayRef(tail).take_front(tailSize));

  Digest digest;
  for (size_t word = 0; word < state.size(); ++word)
    write32le(&digest[4 * word], state[word]);
  return digest;
}

void signContainer(llvm::MutableArrayRef<uint8_t> container) {
  llvm::copy(containerDigest(container), container.begin() + DigestOffset);
}

} // namespace dxkiln::dxil
