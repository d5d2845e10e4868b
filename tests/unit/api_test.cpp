// Tests of the C interface.
#include <dxkiln/dxkiln.h>
#include <gtest/gtest.h>
#include <llvm/Support/Process.h>

#include <cfenv>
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
    return run(arguments);
  }

  Result run(const std::vector<const char *> &arguments) {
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

TEST(Api, IgnoresTheCallersRoundingMode) {
  const auto compile = [] { return outputOf(Files().compile({"-DBASE=asuint(sqrt(2.0) / 3.0 + exp2(0.1))"})); };
  const std::string expected = compile();
  for (const int mode : {FE_DOWNWARD, FE_UPWARD}) {
    std::fesetround(mode);
    EXPECT_TRUE(compile() == expected);
    EXPECT_EQ(std::fegetround(), mode);
  }
  std::fesetround(FE_TONEAREST);
}

constexpr const char *VariedShader = R"hlsl(
#include "lib/value.hlsli"
struct Light { float3 direction; float4x4 shadow; };
cbuffer Frame { Light lights[2]; };
Texture2D<float4> Map;
SamplerState Linear;
RWByteAddressBuffer Out;
template <typename T> T twice(T x) { return x + x; }
float4 shade(float2 uv) {
  float4 sum = 0;
  for (uint i = 0; i < 2; ++i)
    sum += mul(lights[i].shadow, Map.SampleLevel(Linear, uv, value(i)));
  return twice(sum);
}
[RootSignature("CBV(b0), DescriptorTable(SRV(t0)), StaticSampler(s0)")]
[shader("pixel")] float4 pixel(float2 uv : UV) : SV_Target { return shade(uv); }
[shader("compute")] [numthreads(8, 1, 1)]
void compute(uint id : SV_GroupIndex) { Out.Store(4 * id, WaveActiveSum(shade(id).x)); }
)hlsl";

/// The output and the diagnostics of one of many different compiles, of which some fail.
std::string compileVariant(unsigned variant) {
  const std::vector<const char *> targets[] = {{"-Tps_6_0", "-Epixel"},
                                               {"-Tcs_6_6", "-Ecompute"},
                                               {"-Tlib_6_8"},
                                               {"-Tps_6_2", "-Epixel", "-Od"},
                                               {"-Tps_6_0", "-Emissing"}};
  const std::string base = "-DBASE=" + std::to_string(variant);
  std::vector<const char *> arguments = targets[variant % std::size(targets)];
  arguments.insert(arguments.end(), {base.c_str(), "varied.hlsl"});
  Files files;
  files.contents["varied.hlsl"] = VariedShader;
  const Result result = files.run(arguments);
  EXPECT_EQ(dxkiln_get_status(result.get()), variant % std::size(targets) == 4 ? DXKILN_FAILED : DXKILN_DONE)
      << dxkiln_get_diagnostics(result.get());
  return textOf(dxkiln_get_output(result.get())) + dxkiln_get_diagnostics(result.get());
}

TEST(Api, AThousandCompilesOnEightThreadsGiveTheBytesOfOneAndKeepNoMemory) {
  constexpr unsigned Threads = 8, Variants = 125;
  // The threads go first, so that they also race for whatever is set up on first use.
  std::vector<std::array<size_t, Variants>> hashes(Threads);
  const auto compileOnThreads = [&](unsigned first, unsigned end) {
    std::vector<std::jthread> threads(Threads);
    for (unsigned thread = 0; thread < Threads; ++thread)
      threads[thread] = std::jthread([=, &hashes] {
        for (unsigned step = first; step < end; ++step) {
          const unsigned variant = (step + thread) % Variants;
          hashes[thread][variant] = std::hash<std::string>()(compileVariant(variant));
        }
      });
  };
  constexpr unsigned WarmUp = 10;
  compileOnThreads(0, WarmUp);
  const size_t before = llvm::sys::Process::GetMallocUsage();
  compileOnThreads(WarmUp, Variants);
  // This is less than the smallest block, lost once in each compile.
  EXPECT_LE(llvm::sys::Process::GetMallocUsage(), before + 16 * 1024);

  for (unsigned variant = 0; variant < Variants; ++variant) {
    const size_t expected = std::hash<std::string>()(compileVariant(variant));
    for (const auto &ofThread : hashes)
      ASSERT_EQ(ofThread[variant], expected) << "variant " << variant;
  }
}

} // namespace
