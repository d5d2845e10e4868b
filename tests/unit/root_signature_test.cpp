// Tests of the root signature language, its serialised form and its rules.
#include "dxil/root_signature/keywords.h"
#include "hlsl/root_signature/root_signature.h"

#include <gtest/gtest.h>
#include <llvm/Support/Endian.h>

#include <random>

namespace dxkiln {
namespace {

using dxil::ResourceClass;
using dxil::ResourceKind;
using dxil::RootParameter;
using dxil::RootRange;
using dxil::RootSignature;
using dxil::Stage;
using dxil::Visibility;
using Words = std::vector<uint32_t>;

Words wordsOf(llvm::StringRef text, unsigned minorVersion = 1, bool local = false) {
  const hlsl::CompiledRootSignature compiled = hlsl::compileRootSignature(text, minorVersion, local);
  EXPECT_FALSE(compiled.error) << compiled.error->message;
  Words words;
  for (size_t offset = 0; offset < compiled.bytes.size(); offset += 4)
    words.push_back(llvm::support::endian::read32le(&compiled.bytes[offset]));
  return words;
}

/// `^` marks where in the text the error should be.
void expectError(std::string text, llvm::StringRef message, unsigned minorVersion = 1) {
  const size_t offset = text.find('^');
  text.erase(offset, 1);
  const hlsl::CompiledRootSignature compiled = hlsl::compileRootSignature(text, minorVersion);
  ASSERT_TRUE(compiled.error) << text;
  EXPECT_TRUE(llvm::StringRef(compiled.error->message).contains(message)) << compiled.error->message;
  EXPECT_EQ(compiled.error->offset, offset) << text;
  EXPECT_TRUE(compiled.bytes.empty());
}

std::string checkBinding(llvm::StringRef text, Stage stage, ResourceKind kind, unsigned first, unsigned count = 1) {
  const dxil::Resource resource = {.name = "r", .properties = {.kind = kind}, .count = count, .firstRegister = first};
  return llvm::toString(dxil::checkRootSignature(hlsl::compileRootSignature(text, 1).bytes, stage, resource));
}

TEST(RootSignature, LaysOutEachKindOfParameter) {
  EXPECT_EQ(wordsOf(""), (Words{2, 0, 24, 0, 24, 0}));
  EXPECT_EQ(wordsOf("RootFlags(ALLOW_STREAM_OUTPUT | deny_mesh_shader_root_access),", 0, true),
            (Words{1, 0, 24, 0, 24, 0x2c0}));
  EXPECT_EQ(wordsOf("RootConstants(num32BitConstants = 5, b3, space = 7, visibility = SHADER_VISIBILITY_PIXEL)"),
            (Words{2, 1, 24, 0, 48, 0, 1, 5, 36, 3, 7, 5}));
  EXPECT_EQ(wordsOf("UAV(u1, flags = DATA_STATIC)"), (Words{2, 1, 24, 0, 48, 0, 4, 0, 36, 1, 0, 8}));
  EXPECT_EQ(wordsOf("SRV(t1), CBV(b2)", 0), (Words{1, 2, 24, 0, 64, 0, 3, 0, 48, 2, 0, 56, 1, 0, 2, 0}));
  EXPECT_EQ(wordsOf("DescriptorTable(UAV(u2, numDescriptors = unbounded, offset = 9, flags = DESCRIPTORS_VOLATILE))"),
            (Words{2, 1, 24, 0, 68, 0, 0, 0, 36, 1, 44, 1, ~0U, 2, 0, 1, 9}));
  EXPECT_EQ(wordsOf("StaticSampler(s4, filter = FILTER_MINIMUM_MIN_MAG_MIP_LINEAR, mipLODBias = -.5f, minLOD = 1e0)"),
            (Words{2, 0, 24, 1, 24, 0, 0x115, 1, 1, 1, 0xbf000000, 16, 4, 2, 0x3f800000, 0x7f7fffff, 4, 0, 0}));
}

TEST(RootSignature, LocatesSyntaxErrors) {
  expectError("CBV(b0) ^SRV(t0)", "expected ','");
  expectError("CBV(^t0)", "a register such as b0");
  expectError("CBV(^b4294967296)", "a register such as b0");
  expectError("CBV^(space = 1)", "needs a register");
  expectError("CBV(b0, space = 1, ^space = 2)", "space is given twice");
  expectError("CBV(b0, space = ^-1)", "a decimal number");
  expectError("CBV(b0^", "found the end");
  expectError("^Sampler(s0)", "expected RootFlags");
  expectError("RootConstants^(b0)", "needs num32BitConstants");
  expectError("RootFlags(0), ^RootFlags(0)", "given twice");
  expectError("RootFlags(^1)", "0 or a flag");
  expectError("^RootFlags(LOCAL_ROOT_SIGNATURE)", "a global root signature");
  expectError("SRV(t0, ^flags = 0)", "version 1.1", 0);
  expectError("SRV(t0, flags = ^DESCRIPTORS_VOLATILE)", "0 or a flag");
  for (const std::string number : {"1e39", "inf", "0x1", "1e", "-", "f", "."})
    expectError("StaticSampler(s0, maxLOD = ^" + number + ")", "a float can hold");
}

TEST(RootSignature, LocatesBrokenRules) {
  expectError("SRV(t3), ^DescriptorTable(SRV(t0, numDescriptors = 4))", "t0 to t3 in space 0 overlaps t3");
  expectError("^StaticSampler(s0), DescriptorTable(Sampler(s0))", "static sampler 0: s0 in space 0 overlaps");
  expectError("^DescriptorTable(visibility = SHADER_VISIBILITY_ALL)", "at least one range");
  expectError("^DescriptorTable(SRV(t0), Sampler(s0))", "cannot mix");
  expectError("^DescriptorTable(SRV(t0, numDescriptors = 0))", "at least one");
  expectError("^DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "needs an offset");
  expectError("^DescriptorTable(SRV(t4294967295, numDescriptors = 2))", "run past");
  expectError("^DescriptorTable(SRV(t0, offset = 4294967294, numDescriptors = 3))", "run past");
  expectError("^DescriptorTable(Sampler(s0, flags = DATA_STATIC))", "no DATA_ flag");
  expectError("^DescriptorTable(SRV(t0, flags = DATA_STATIC | DESCRIPTORS_VOLATILE))", "cannot be combined");
  expectError("^SRV(t0, flags = DATA_STATIC | DATA_VOLATILE)", "only one DATA_ flag");
  expectError("^SRV(t0, space = 4294967280)", "reserved");
  expectError("^StaticSampler(s0, mipLODBias = 16)", "between -16 and 15.99");
  expectError("^StaticSampler(s0, maxAnisotropy = 17)", "at most 16");
  expectError("^StaticSampler(s0, filter = FILTER_COMPARISON_ANISOTROPIC, comparisonFunc = COMPARISON_NONE)",
              "needs a comparison function");
}

TEST(RootSignature, MustCoverTheShader) {
  const llvm::StringRef table = "DescriptorTable(SRV(t2, numDescriptors = 3), visibility = SHADER_VISIBILITY_PIXEL)";
  EXPECT_EQ(checkBinding(table, Stage::Pixel, ResourceKind::Texture2D, 2, 3), "");
  EXPECT_EQ(checkBinding(table, Stage::Pixel, ResourceKind::Texture2D, 4, dxil::Resource::Unbounded), "");
  EXPECT_EQ(checkBinding(table, Stage::Pixel, ResourceKind::Texture2D, 3, 3),
            "error: the root signature does not bind all of 'r' (t3 to t5 in space 0) for this stage");
  EXPECT_NE(checkBinding(table, Stage::Vertex, ResourceKind::Texture2D, 2), "");
  EXPECT_EQ(checkBinding("SRV(t0)", Stage::Compute, ResourceKind::RawBuffer, 0), "");
  EXPECT_NE(checkBinding("SRV(t0)", Stage::Compute, ResourceKind::Texture2D, 0), "");
  const llvm::StringRef denied = "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), SRV(t0)";
  EXPECT_NE(checkBinding(denied, Stage::Pixel, ResourceKind::RawBuffer, 0), "");
  EXPECT_EQ(checkBinding(denied, Stage::Vertex, ResourceKind::RawBuffer, 0), "");
}

/// Few registers and spaces, so that ranges often overlap.
RootSignature randomSignature(std::mt19937 &random) {
  const auto below = [&](uint32_t limit) { return uint32_t(random() % limit); };
  RootSignature signature = {.minorVersion = below(2), .flags = below(0x80)};
  for (unsigned count = below(6); count > 0; --count) {
    RootParameter parameter = {RootParameter::Kind(below(3)), Visibility(below(3))};
    const bool isTable = parameter.kind == RootParameter::Kind::Table;
    for (unsigned ranges = isTable ? 1 + below(2) : 1; ranges > 0; --ranges)
      parameter.ranges.push_back({ResourceClass(below(3)), below(8), below(2), isTable ? 1 + below(4) : 1});
    if (parameter.kind == RootParameter::Kind::Constants) {
      parameter.ranges.front().resourceClass = ResourceClass::CBuffer;
      parameter.constantCount = below(64);
    }
    signature.parameters.push_back(parameter);
  }
  if (below(2))
    signature.samplers.push_back({.minLod = float(below(9)), .shaderRegister = below(4)});
  return signature;
}

bool bindsARegisterTwice(const RootSignature &signature) {
  std::map<std::tuple<unsigned, ResourceClass, uint32_t, uint32_t>, unsigned> uses;
  for (const RootParameter &parameter : signature.parameters)
    for (const RootRange &range : parameter.ranges)
      for (uint32_t index = 0; index < range.count; ++index)
        for (unsigned stage = 1; stage < 3; ++stage)
          if (parameter.visibility == Visibility::All || parameter.visibility == Visibility(stage))
            ++uses[{stage, range.resourceClass, range.space, range.firstRegister + index}];
  return llvm::any_of(uses, [](const auto &use) { return use.second > 1; });
}

TEST(RootSignature, RandomOnesRoundTripAndOverlapAsAPlainCountSays) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 500; ++round) {
    const RootSignature signature = randomSignature(random);
    llvm::Expected<RootSignature> copy = dxil::readRootSignature(dxil::writeRootSignature(signature));
    ASSERT_TRUE(copy && *copy == signature) << round;
    EXPECT_EQ(dxil::findFault(signature).has_value(), bindsARegisterTwice(signature)) << round;
  }
}

TEST(RootSignature, RefusesEveryTruncationAndSurvivesEveryChangedByte) {
  const std::vector<uint8_t> bytes =
      hlsl::compileRootSignature("CBV(b0), DescriptorTable(SRV(t0), UAV(u0)), StaticSampler(s0)", 1).bytes;
  for (size_t index = 0; index < bytes.size(); ++index) {
    EXPECT_TRUE(llvm::errorToBool(dxil::readRootSignature(llvm::ArrayRef(bytes).take_front(index)).takeError()));
    std::vector<uint8_t> changed = bytes;
    changed[index] ^= 0xff;
    if (const auto signature = llvm::expectedToOptional(dxil::readRootSignature(changed)))
      EXPECT_NE(dxil::writeRootSignature(*signature), bytes) << index;
  }
}

} // namespace
} // namespace dxkiln
