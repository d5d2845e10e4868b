// PDBs and their sources: what is written is read back, and damaged bytes are refused or read, but nothing worse.
#include "dxil/container/pdb.h"
#include "dxil/parts/debug_parts.h"

#include <gtest/gtest.h>

#include <random>

namespace dxkiln::dxil {
namespace {

std::string randomText(std::mt19937 &random, size_t longest) {
  std::string text(random() % (longest + 1), ' ');
  for (char &letter : text)
    letter = char(1 + random() % 255);
  return text;
}

TEST(Pdb, HoldsContainersOfAnySize) {
  std::mt19937 random(1);
  // Around a block, the second map of free blocks, and the change to larger blocks.
  for (const size_t size : {0, 467, 468, 469, 259'000, 262'200, 4'194'200, 4'194'400}) {
    std::vector<uint8_t> data(size);
    std::ranges::generate(data, std::ref(random));
    const std::vector<uint8_t> container = writeContainer(Part{"PRIV", data});
    EXPECT_TRUE(llvm::cantFail(readPdb(writePdb(container, {}))) == container) << size;
  }
}

TEST(Pdb, SurvivesDamage) {
  std::mt19937 random(2);
  const std::vector<uint8_t> pdb = writePdb(writeContainer(Part{"PRIV", std::vector<uint8_t>(1000)}), {});
  unsigned refused = 0;
  for (size_t at = 0; at < pdb.size(); ++at) {
    std::vector<uint8_t> bytes = pdb;
    bytes[at] = random();
    refused += llvm::errorToBool(readPdb(bytes).takeError());
    EXPECT_TRUE(llvm::errorToBool(readPdb(llvm::ArrayRef(pdb).take_front(std::min(at, pdb.size() - 512))).takeError()));
  }
  EXPECT_GT(refused, 32U);
}

TEST(SourceInfo, RoundTripsAndSurvivesDamage) {
  std::mt19937 random(3);
  for (unsigned round = 0; round < 200; ++round) {
    Sources sources;
    for (unsigned count = 1 + random() % 4; count > 0; --count)
      sources.files.emplace_back(randomText(random, 9), randomText(random, 40));
    for (unsigned count = random() % 4; count > 0; --count)
      sources.arguments.emplace_back("D" + randomText(random, 3), randomText(random, 3));
    std::vector<uint8_t> part = sourceInfoPart(sources);
    const Sources read = llvm::cantFail(readSourceInfo(part));
    EXPECT_EQ(read.files, sources.files);
    EXPECT_EQ(read.arguments, sources.arguments);
    for (unsigned change = 0; change < 20; ++change) {
      part[random() % part.size()] = random();
      llvm::consumeError(readSourceInfo(part).takeError());
    }
  }
}

} // namespace
} // namespace dxkiln::dxil
