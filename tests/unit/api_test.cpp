// Tests of the C interface.
#include <dxkiln/dxkiln.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <thread>

namespace {

using namespace std::string_literals;
using Result = std::unique_ptr<dxkiln_result, decltype([](dxkiln_result *result) { dxkiln_free(result); })>;
using Strings = std::vector<std::string>;

struct Files {
  std::map<std::string, std::string> contents = {
      {"shaders/fill.hlsl", "#include \"..\\lib\\value.hlsli\"\n"
                            "#include \"../lib/value.hlsli\"\n"
                            "RWStructuredBuffer<uint> Out : register(u0);\n"
                            "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = value(i); }\n"},
      {"lib/value.hlsli", "#pragma once\nuint value(uint i) { return BASE + i; }\0"s}};
  Strings found;

  Result compile(std::vector<const char *> arguments) {
    arguments.insert(arguments.end(), {"-T", "cs_6_0", "shaders/fill.hlsl"});
    const auto read = [](void *user, const char *path, dxkiln_bytes *bytes) -> int {
      Files &files = *static_cast<Files *>(user);
      const auto file = files.contents.find(path);
      if (file == files.contents.end())
        return 0;
      files.found.emplace_back(path);
      *bytes = {file->second.data(), file->second.size()};
      return 1;
    };
    return Result(dxkiln_compile(arguments.data(), arguments.size(), read, this));
  }
};

std::string textOf(dxkiln_bytes bytes) { return {static_cast<const char *>(bytes.data), bytes.size}; }
dxkiln_bytes bytesOf(const std::string &text) { return {text.data(), text.size()}; }

std::string outputOf(const Result &result) {
  EXPECT_EQ(dxkiln_get_status(result.get()), DXKILN_DONE);
  EXPECT_STREQ(dxkiln_get_diagnostics(result.get()), "");
  return textOf(dxkiln_get_output(result.get()));
}

void expectContains(const std::string &text, const std::string &part) {
  EXPECT_NE(text.find(part), std::string::npos) << text;
}

void expectFailure(const Result &result, dxkiln_status status, const std::string &message) {
  EXPECT_EQ(dxkiln_get_status(result.get()), status);
  EXPECT_EQ(dxkiln_get_output(result.get()).size, 0U);
  expectContains(dxkiln_get_diagnostics(result.get()), message);
}

TEST(Api, CompilesFromMemoryAndRuns) {
  Files files;
  const std::string container = outputOf(files.compile({"-DBASE=40"}));
  EXPECT_EQ(files.found, (Strings{"shaders/fill.hlsl", "lib/value.hlsli"}));
  expectContains(outputOf(Result(dxkiln_reflect(bytesOf(container)))), "\"Out\"");
  expectContains(outputOf(Result(dxkiln_disassemble(bytesOf(container)))), "define void @main()");

  const std::string pipeline = R"(
Shaders: [{Stage: Compute, Entry: main}]
Buffers: [{Name: Out, Format: UInt32, Stride: 4, Data: [0, 0]}]
DescriptorSets:
  - Resources: [{Name: Out, Kind: RWStructuredBuffer, DirectXBinding: {Register: 0, Space: 0}}]
)";
  const dxkiln_bytes shader = bytesOf(container);
  expectContains(outputOf(Result(dxkiln_run(bytesOf(pipeline), &shader, 1))), "40, 41");
}

TEST(Api, ValidatingSignsAsTheCompilerDoes) {
  const std::string unvalidated = outputOf(Files().compile({"-DBASE=1", "-Vd"}));
  const std::string validated = outputOf(Files().compile({"-DBASE=1"}));
  EXPECT_NE(unvalidated, validated);
  EXPECT_EQ(outputOf(Result(dxkiln_validate(bytesOf(unvalidated)))), validated);
}

TEST(Api, GivesOtherOutputsByName) {
  const Result result = Files().compile({"-DBASE=1", "-Fsh", "hash"});
  EXPECT_EQ(dxkiln_get_named_output(result.get(), "hash").size, 20U);
  EXPECT_EQ(dxkiln_get_named_output(result.get(), "other").data, nullptr);
  expectContains(outputOf(Files().compile({"-DBASE=123", "-P"})), "123 + i");
}

TEST(Api, ReportsFailures) {
  expectFailure(Files().compile({}), DXKILN_FAILED, "value.hlsli:2:29: error: ");
  expectFailure(Files{.contents = {}}.compile({}), DXKILN_FAILED, "shaders/fill.hlsl: error: cannot read the file");
  expectFailure(Files().compile({"-nonsense"}), DXKILN_WRONG_CALL, "unknown option '-nonsense'");
  expectFailure(Files().compile({nullptr}), DXKILN_WRONG_CALL, "an argument is null");
  expectFailure(Result(dxkiln_compile(nullptr, 0, nullptr, nullptr)), DXKILN_WRONG_CALL, "no input file");
  expectFailure(Result(dxkiln_run({}, nullptr, 0)), DXKILN_WRONG_CALL, "at least one shader");
  for (const auto function : {dxkiln_validate, dxkiln_disassemble, dxkiln_reflect})
    expectFailure(Result(function({})), DXKILN_FAILED, "error: ");
}

TEST(Api, EightThreadsGiveTheBytesOfOne) {
  const auto compileAll = [] {
    Strings containers;
    for (unsigned base = 0; base < 25; ++base)
      containers.push_back(outputOf(Files().compile({"-D", ("BASE=" + std::to_string(base)).c_str()})));
    return containers;
  };
  const Strings expected = compileAll();
  std::vector<std::jthread> threads(8);
  for (std::jthread &thread : threads)
    thread = std::jthread([&] { EXPECT_TRUE(compileAll() == expected); });
}

} // namespace
