// The validator: a case for every rule, the form of its findings, and damaged containers.
#include "random_module.h"
#include "small_shader.h"

#include "dxil/container/container.h"
#include "dxil/metadata/metadata.h"
#include "dxil/metadata/tags.h"
#include "dxil/text/disassembly.h"
#include "reflect/reflect.h"
#include "validate/validate.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/JSON.h>

#include <set>

namespace dxkiln::validate {
namespace {

using namespace dxil;
using namespace dxil::types;
using InstructionKind::Add, InstructionKind::AtomicRMW, InstructionKind::BitCast, InstructionKind::FAdd,
    InstructionKind::GetElementPtr, InstructionKind::Phi, InstructionKind::PtrToInt, InstructionKind::SDiv,
    InstructionKind::Select, InstructionKind::Switch, InstructionKind::Trunc, InstructionKind::Unreachable,
    InstructionKind::ZExt;
using enum Opcode;
using enum ResourceKind;

struct Case {
  Rule rule;
  Stage stage;
  unsigned minorModel;
  unsigned blockCount;
  unsigned line;
  void (*spoil)(SmallShader &, Module &);
};

constexpr Case Cases[] = {
#define BREAKS(rule, stage, minorModel, blockCount, ...)                                                               \
  {Rule::rule, Stage::stage, minorModel,                                                                               \
   blockCount, __LINE__,     []([[maybe_unused]] SmallShader &s, [[maybe_unused]] Module &m) { __VA_ARGS__; }},
#include "validate_cases.def"
};

using Parts = std::vector<Part>;
constexpr uint8_t Ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
/// Version 1.1, with no parameters and no samplers.
constexpr uint8_t EmptyRootSignature[24] = {2, 0, 0, 0, 0, 0, 0, 0, 24, 0, 0, 0, 0, 0, 0, 0, 24};

constexpr struct {
  Rule rule;
  void (*spoilProgram)(SmallShader &);
  void (*spoilParts)(Parts &);
} ContainerCases[] = {
    {Rule::PartRepeated, nullptr, [](Parts &parts) { parts.push_back(parts.front()); }},
    {Rule::PartMissing, nullptr, [](Parts &parts) { parts.erase(parts.begin()); }},
    {Rule::PartNotAllowed, nullptr, [](Parts &parts) { parts.push_back({"RDEX", Ones}); }},
    {Rule::PartMismatch, nullptr, [](Parts &parts) { parts.front().data = Ones; }},
    {Rule::PartMismatch, [](SmallShader &s) { s.interface.resources[0].space = 1; }},
    {Rule::PartMismatch, [](SmallShader &s) { s.entry.inputs[0].indices = {7}; }},
    {Rule::RootSignatureMismatch, nullptr, [](Parts &parts) { parts.push_back({"RTS0", EmptyRootSignature}); }},
    {Rule::MalformedMetadata,
     [](SmallShader &s) {
       Module &m = s.module;
       m.setNamedMetadata("dx.typeAnnotations",
                          m.metadataTuple({m.metadataI32(1), m.metadataI32(1), m.metadataTuple({})}));
     }},
    {Rule::WrongFlags,
     [](SmallShader &s) {
       s.interface.flags |= 4;
       metadata::writeInterface(s.module, s.interface, false);
     }},
    {Rule::ConstantBufferLayout, [](SmallShader &s) {
       auto block = std::make_shared<DataType>(*s.interface.resources[0].contents);
       block->fields.push_back({"overlapping", block->fields[0].type});
       s.interface.resources[0].contents = block;
       metadata::writeInterface(s.module, s.interface, true);
     }}};

/// The names of the rules, each once.
std::string rulesOf(const Findings &findings) {
  std::set<llvm::StringRef> names;
  for (const Finding &finding : findings)
    names.insert(nameOf(finding.rule));
  return llvm::join(names, " ");
}

std::vector<uint8_t> pixelShader(void (*spoil)(SmallShader &) = nullptr) {
  SmallShader s(Stage::Pixel, 0);
  s.entry.inputs = {s.element("TEXCOORD")};
  s.entry.outputs = {s.element("SV_Target")};
  s.op(CBufferLoadLegacy, F32, {s.handle(ResourceClass::CBuffer, CBuffer), s.zero});
  Value texel = s.op(Sample, F32, {s.srv(Texture1D), s.sampler(), s.op(LoadInput, F32, {s.zero, s.zero, s.column})});
  s.op(StoreOutput, F32, {s.zero, s.zero, s.column, s.extract(texel, 0)});
  s.finish();
  if (spoil)
    spoil(s);
  return writeContainer(s.program);
}

TEST(Validator, AcceptsTheUnspoiledShaders) {
  using enum Stage;
  for (Stage stage : {Pixel, Vertex, Geometry, Hull, Domain, Compute, RayGeneration, Mesh, Node}) {
    SmallShader shader(stage, 8);
    shader.finish();
    EXPECT_EQ(rulesOf(llvm::cantFail(validateContainer(writeContainer(shader.program)))), "") << unsigned(stage);
  }
  EXPECT_EQ(rulesOf(llvm::cantFail(validateContainer(pixelShader()))), "");
}

TEST(Validator, EachCaseBreaksItsRuleAlone) {
  for (const Case &test : Cases) {
    SCOPED_TRACE("the case that ends on line " + std::to_string(test.line));
    SmallShader shader(test.stage, test.minorModel, test.blockCount);
    test.spoil(shader, shader.module);
    shader.finish();
    EXPECT_EQ(rulesOf(validateModule(shader.module, shader.interface)), nameOf(test.rule).str());
  }
  for (const auto &test : ContainerCases) {
    std::vector<uint8_t> bytes = pixelShader(test.spoilProgram);
    Parts parts = llvm::cantFail(readContainer(bytes)).parts;
    if (test.spoilParts)
      test.spoilParts(parts);
    EXPECT_EQ(rulesOf(llvm::cantFail(validateContainer(writeContainer(parts)))), nameOf(test.rule).str());
  }
}

TEST(Disassembly, SummarizesSignaturesBuffersAndDependencies) {
  std::string text = llvm::cantFail(disassemble(pixelShader()));
  for (const char *line :
       {"; SV_Target                0   x           0   TARGET   float   x\n",
        ";   float member;                                     ; Offset:    0\n",
        "; resource0                         texture     f32          1d      T0             t0      1\n",
        ";   output 0 depends on inputs: { 0 }\n"})
    EXPECT_TRUE(llvm::StringRef(text).contains(line)) << line << text;
}

TEST(Disassembly, ANameCannotLeaveItsComment) {
  std::string text =
      llvm::cantFail(disassemble(pixelShader([](SmallShader &s) { s.interface.resources[1].name = "a\nb\rc"; })));
  EXPECT_TRUE(llvm::StringRef(text).contains("\n; a\n; b?c ")) << text;
}

TEST(Validator, RefusesAWrongSignature) {
  std::vector<uint8_t> bytes = pixelShader();
  bytes[10] ^= 1;
  EXPECT_EQ(rulesOf(llvm::cantFail(validateContainer(bytes))), "WrongSignature");
}

TEST(Validator, RefusesAComputeShaderWithTheLaunchOfANode) {
  SmallShader s(Stage::Compute, 8);
  s.finish();
  Module &m = s.module;
  MetadataId &properties = m[m.namedMetadata("dx.entryPoints").front()].operands[4];
  std::vector<MetadataId> tags = m[properties].operands.vec();
  tags.insert(tags.end(), {m.metadataI32(unsigned(metadata::EntryTag::NodeLaunch)), m.metadataI32(1)});
  properties = m.metadataTuple(tags);
  EXPECT_TRUE(llvm::StringRef(llvm::toString(validateContainer(writeContainer(s.program)).takeError()))
                  .contains("gives a compute shader the launch of a node"));
}

TEST(Validator, EveryRuleHasACase) {
  for (unsigned number = 0; number < unsigned(Rule::Count); ++number) {
    auto isCase = [&](const auto &test) { return test.rule == Rule(number); };
    EXPECT_TRUE(Rule(number) == Rule::WrongSignature || llvm::any_of(Cases, isCase) ||
                llvm::any_of(ContainerCases, isCase))
        << nameOf(Rule(number)).str();
  }
}

TEST(Validator, BlamesTheShaderAtItsLineAndUsForTheRest) {
  SmallShader s(Stage::Compute, 0);
  s.op(Sin, F64, {s.module.zero(F64)});
  s.module.append({.kind = SDiv, .type = I32, .location = s.module.addLocation({"a.hlsl", 7, 3})}, {s.one, s.zero});
  s.finish();
  Findings findings = validateModule(s.module, s.interface);
  EXPECT_EQ(llvm::toString(asError(findings, Source::Hlsl)),
            "a.hlsl:7:3: error: an integer is divided by zero [DivisionByZero]");
  findings.pop_back();
  EXPECT_TRUE(llvm::StringRef(llvm::toString(asError(findings, Source::Hlsl))).contains("is not valid DXIL"));
  EXPECT_EQ(llvm::toString(asError(findings, Source::Ir)),
            "a.hlsl:7:3: error: the operation does not take this type: Sin with double [WrongOverload]\n"
            "  %1 = call double @dx.op.unary.f64(i32 13, double 0.000000e+00)");
}

TEST(Validator, FindsNoFaultOfStructureInModulesThatLLVMAccepts) {
  for (unsigned seed = 0; seed < 50; ++seed)
    for (const Finding &finding : validateModule(RandomModule(seed).module, {.stage = Stage::Library}))
      EXPECT_TRUE(finding.rule < Rule::IllTyped || finding.rule > Rule::Recursion) << seed << finding.message;
}

TEST(Validator, RefusesEveryTruncation) {
  const std::vector<uint8_t> whole = pixelShader();
  for (size_t size = 0; size < whole.size(); ++size) {
    std::vector<uint8_t> bytes(whole.begin(), whole.begin() + size);
    // The header's own size would give the damage away at once.
    if (constexpr size_t SizeOffset = 24; size >= SizeOffset + 4)
      llvm::support::endian::write32le(&bytes[SizeOffset], size);
    EXPECT_FALSE(llvm::expectedToOptional(validateContainer(bytes))) << size;
    EXPECT_FALSE(llvm::expectedToOptional(disassemble(bytes))) << size;
    EXPECT_FALSE(llvm::expectedToOptional(reflect::describeContainer(bytes))) << size;
  }
}

TEST(Validator, SurvivesAChangeToAnyByte) {
  std::vector<uint8_t> whole = pixelShader();
  std::fill_n(whole.begin() + 4, sizeof(Digest), 0);
  size_t refused = 0;
  for (size_t position = 0; position < whole.size(); ++position) {
    std::vector<uint8_t> bytes = whole;
    bytes[position] ^= 1 + position * 151 % 255;
    std::optional<Findings> findings = llvm::expectedToOptional(validateContainer(bytes));
    bool isAccepted = findings && findings->empty();
    refused += !isAccepted;
    EXPECT_TRUE(llvm::expectedToOptional(disassemble(bytes)) || !isAccepted) << position;
    const std::optional<std::string> json = llvm::expectedToOptional(reflect::describeContainer(bytes));
    EXPECT_TRUE(!json || llvm::expectedToOptional(llvm::json::parse(*json))) << position;
  }
  // The STAT part, the hash and some names can change freely.
  EXPECT_GT(refused, whole.size() / 3);
}

} // namespace
} // namespace dxkiln::validate
