// Tests of the command line's parser.
#include "driver/option_table.h"
#include "driver/words.h"

#include <gtest/gtest.h>

#include <random>

namespace dxkiln::driver {
namespace {

using Strings = std::vector<std::string>;

llvm::Expected<Options> parseWords(const Strings &words) {
  llvm::vfs::InMemoryFileSystem files;
  files.addFile("/Images/a.hlsl", 0, llvm::MemoryBuffer::getMemBuffer(""));
  return parseOptions(words, files);
}

Strings split(llvm::StringRef text) { return llvm::cantFail(splitWords(text)); }
Options parse(llvm::StringRef line) { return llvm::cantFail(parseWords(split(line))); }

TEST(Options, TakeEverySpellingOfAValue) {
  for (const std::string spelling : {"-HV 2018", "/HV 2018", "-HV2018", "/HV2018", "'-HV 2018'", "--HV 2018"})
    EXPECT_EQ(parse("-T ps_6_0 a.hlsl " + spelling).frontEnd.languageVersion, 2018U) << spelling;
}

TEST(Options, PreferTheLongestSpelling) {
  const Options options = parse("-Tlib_6_6 -WX -Wno-conversion -Fre r -Foo -default-linkage external -Dx=1 a");
  EXPECT_TRUE(options.frontEnd.warningsAsErrors);
  EXPECT_EQ(options.frontEnd.warnings, Strings{"no-conversion"});
  EXPECT_EQ(options.outputs.reflection, "r");
  EXPECT_EQ(options.outputs.object, "o");
  EXPECT_TRUE(options.frontEnd.externalByDefault);
  EXPECT_EQ(options.frontEnd.defines, Strings{"x=1"});
}

TEST(Options, TellAnAbsolutePathFromAnOption) {
  const Options options = parse("/T cs_6_0 /Images/a.hlsl /Include /Fo/tmp/a.dxil");
  EXPECT_EQ(options.frontEnd.sourcePath, "/Images/a.hlsl");
  EXPECT_EQ(options.frontEnd.includeFolders, Strings{"nclude"});
  EXPECT_EQ(options.outputs.object, "/tmp/a.dxil");
  EXPECT_EQ(parse("-T cs_6_0 -- -Od").frontEnd.sourcePath, "-Od");
}

TEST(Options, SkipTheValuesOfVulkanOptions) {
  EXPECT_EQ(parse("-fvk-b-shift 1 all -fvk-use-dx-layout -fspv-target-env=vulkan1.3 a.ll").frontEnd.sourcePath, "a.ll");
}

TEST(Options, LetTheLastOptimisationLevelWin) {
  EXPECT_TRUE(parse("-Od -O1 a.ll").backEnd.optimize);
  EXPECT_FALSE(parse("-O3 -O0 a.ll").backEnd.optimize);
  EXPECT_FALSE(parse("-Od -O0 a.ll").disableOptimizations);
}

TEST(Options, SurviveRandomCommandLines) {
  std::mt19937 random(1);
  const Strings values = {"", " ", "ps_6_6", "lib_6_x", "_", "1.9", "2021", "a.ll", "-", "/", "--", "99999999999"};
  for (unsigned round = 0; round < 2000; ++round) {
    Strings words;
    for (unsigned count = random() % 5; count > 0; --count) {
      words.push_back("-" + optionTable()[random() % optionTable().size()].spelling.str());
      (random() % 2 ? words.back() : words.emplace_back()) += values[random() % values.size()];
    }
    if (llvm::Expected<Options> options = parseWords(words))
      EXPECT_TRUE(options->onlyAsksForText() || !options->frontEnd.sourcePath.empty());
    else
      EXPECT_EQ(llvm::toString(options.takeError()).find('\n'), std::string::npos);
  }
}

TEST(Words, KeepQuotedTextAndWindowsPaths) {
  EXPECT_EQ(split(R"(-I C:\a\b "two words" -D 'H="x.h"' -D S=\"s\" '' a#b # comment)"
                  "\r\nnext"),
            (Strings{"-I", R"(C:\a\b)", "two words", "-D", R"(H="x.h")", "-D", R"(S="s")", "", "a#b", "next"}));
  EXPECT_EQ(llvm::toString(splitWords("'open").takeError()), "a quote is not closed");
}

} // namespace
} // namespace dxkiln::driver
