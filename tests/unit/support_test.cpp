// Tests of src/support.
#include "support/files.h"
#include "support/source_files.h"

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

llvm::IntrusiveRefCntPtr<SourceFiles> sourcesOf(const std::map<std::string, std::string> &contents) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  EXPECT_FALSE(memory->setCurrentWorkingDirectory("/"));
  for (const auto &[path, text] : contents)
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  return llvm::makeIntrusiveRefCnt<SourceFiles>(memory);
}

std::string decoded(const std::string &bytes) {
  const auto files = sourcesOf({{"a", bytes}});
  llvm::Expected<llvm::MemoryBufferRef> text = files->read("a");
  if (!text)
    return llvm::toString(text.takeError());
  EXPECT_EQ(files->status("a")->getSize(), text->getBufferSize());
  return text->getBuffer().str();
}

TEST(SourceFiles, DecodesEveryEncodingWithAMark) {
  using namespace std::string_literals;
  EXPECT_EQ(decoded("\xef\xbb\xbfx\xc3\xa9"), "x\xc3\xa9");
  EXPECT_EQ(decoded("\xff\xfex\0\xe9\0"s), "x\xc3\xa9");
  EXPECT_EQ(decoded("\xfe\xff\0x\0\xe9"s), "x\xc3\xa9");
  EXPECT_EQ(decoded("\xff\xfe\0\0x\0\0\0"s), "x");
  EXPECT_EQ(decoded("\xff\xfe"), "");
  EXPECT_EQ(decoded("// \xe9\n"), "// \xe9\n");
  EXPECT_TRUE(decoded("\xff\xfex").starts_with("a: error: cannot read the file"));
}

TEST(SourceFiles, AShiftJisCharacterDoesNotContinueAComment) {
  EXPECT_EQ(decoded("// \x95\\\r\nint x;"), "// \x95?\r\nint x;");
  // These backslashes follow whole characters, in Shift-JIS and in UTF-8.
  EXPECT_EQ(decoded("// \x88\x9f\\\nx"), "// \x88\x9f\\\nx");
  EXPECT_EQ(decoded("// \xe3\x81\x82\\\nx"), "// \xe3\x81\x82\\\nx");
}

TEST(SourceFiles, FindsIncludesLoosely) {
  const auto files = sourcesOf(
      {{"one/Sub/A.h", ""}, {"one/Sub/b.h", ""}, {"one/sub/B.h", ""}, {"two/sub/a.h", ""}, {"one/\xc3\x89.h", ""}});
  const auto find = [&](llvm::StringRef name) {
    llvm::Expected<std::string> path = findIncludeLoosely(*files, {"one", "two"}, name);
    return path ? *path : llvm::toString(path.takeError());
  };
  EXPECT_EQ(find("sub\\a.h"), "two/sub/a.h");
  EXPECT_EQ(find("SUB/a.H"), "one/Sub/A.h");
  EXPECT_EQ(find("..\\TWO\\sub\\A.h"), "one/../two/sub/a.h");
  EXPECT_EQ(find("/TWO/sub/a.h"), "/two/sub/a.h");
  EXPECT_EQ(find("\xc3\xa9.h"), "one/\xc3\x89.h");
  EXPECT_EQ(find("SUB"), "");
  EXPECT_EQ(find("sub/b.h"),
            "error: 'sub/b.h' could be 'one/Sub/b.h' or 'one/sub/B.h', which differ only in letter case");
}

} // namespace
} // namespace dxkiln
