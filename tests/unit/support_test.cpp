// Tests of src/support.
#include "support/files.h"

#include <gtest/gtest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

namespace dxkiln {
namespace {

namespace fs = llvm::sys::fs;

class Files : public testing::Test {
protected:
  void SetUp() override { ASSERT_FALSE(fs::createUniqueDirectory("dxkiln-test", folder_)); }
  void TearDown() override { EXPECT_FALSE(fs::remove_directories(folder_)); }

  std::string path(llvm::StringRef name) const { return (folder_ + "/" + name).str(); }
  std::string read(llvm::StringRef name) const { return llvm::cantFail(readFile(path(name)))->getBuffer().str(); }
  bool write(llvm::StringRef name, llvm::StringRef contents) const {
    return !llvm::errorToBool(writeFile(path(name), contents));
  }
  unsigned countFiles() const {
    unsigned count = 0;
    std::error_code code;
    for (fs::directory_iterator entry(folder_, code), end; entry != end; entry.increment(code))
      ++count;
    return count;
  }

private:
  llvm::SmallString<128> folder_;
};

TEST_F(Files, ReplacesAnOutputAndLeavesNothingElse) {
  ASSERT_TRUE(write("out", "a longer first version"));
  ASSERT_TRUE(write("out", "second"));
  EXPECT_EQ(read("out"), "second");
  EXPECT_EQ(countFiles(), 1U);
}

TEST_F(Files, KeepsEarlierOutputsWhenALaterOneFails) {
  ASSERT_TRUE(write("out", "old"));
  const std::string good = path("out"), bad = path("missing/out");
  const std::string message = llvm::toString(writeFiles({{good, "new"}, {bad, "new"}}));
  EXPECT_EQ(message, bad + ": error: cannot write the file: No such file or directory");
  EXPECT_EQ(read("out"), "old");
  EXPECT_EQ(countFiles(), 1U);
}

TEST_F(Files, WritesThroughALink) {
  ASSERT_TRUE(write("target", "old"));
  ASSERT_FALSE(fs::create_link(path("target"), path("link")));
  ASSERT_TRUE(write("link", "new"));
  EXPECT_EQ(read("target"), "new");
}

TEST_F(Files, RefusesAFolder) {
  EXPECT_FALSE(write(".", "text"));
  EXPECT_TRUE(llvm::errorToBool(readFile(path(".")).takeError()));
}

} // namespace
} // namespace dxkiln
