// Tests of libdxcompiler, called as an engine calls it. tests/package checks the binary layout.
#include "dxcompiler_client.h"

#include "../../tools/libdxcompiler/reflection/interfaces.h"

#include <random>

namespace dxkiln::dxc::client {
namespace {

using namespace std::string_literals;
using Paths = std::vector<std::wstring>;

constexpr const char *Plain = "float4 main() : SV_Target { return 1; }";

constexpr const char *Lit = R"hlsl(
struct Light { float3 color; uint on : 1; uint kind : 7; row_major float2x3 turn[2]; };
cbuffer Frame : register(b1, space2) { float unused; Light sun; };
StructuredBuffer<Light> Lamps : register(t3);
Texture2D<float2> Maps[] : register(t4);
[RootSignature("CBV(b1, space=2), SRV(t3), DescriptorTable(SRV(t4, numDescriptors=unbounded))")]
[earlydepthstencil] [shader("pixel")]
float3 main(float4 position : SV_Position, nointerpolation uint lamp : LAMP2) : SV_Target {
  return sun.color + Lamps[lamp].color + Maps[lamp][uint2(position.xy)].x;
}
export float first() { return unused; }
)hlsl";

struct Includes final : Object<Includes, IDxcIncludeHandler> {
  Status LoadSource(WideString path, IDxcBlob **contents) override {
    asked.emplace_back(path);
    const auto file = files.find(path);
    if (file == files.end())
      return Status::FileNotFound;
    return blobOf(file->second, codePage)->QueryInterface(IDxcBlob::Id, reinterpret_cast<void **>(contents));
  }

  std::map<std::wstring, std::string> files;
  CodePage codePage = CodePage::Unknown;
  Paths asked;
};

template <typename Unit> std::string bytesOfUnits(std::basic_string<Unit> text) {
  return {reinterpret_cast<const char *>(text.data()), text.size() * sizeof(Unit)};
}

template <typename Interface> Out<Interface> reflect(const std::string &bytes, Status expected = Status::Ok) {
  const Buffer buffer = {bytes.data(), bytes.size()};
  Out<Interface> reflection;
  EXPECT_EQ(utils()->CreateReflection(&buffer, Interface::Id, reflection.untyped()), expected);
  return reflection;
}

TEST(Dxcompiler, KnowsItsClassesAndVersion) {
  Out<IUnknown> none;
  EXPECT_EQ(DxcCreateInstance(IUnknown::Id, IUnknown::Id, none.untyped()), Status::UnknownClass);
  EXPECT_EQ(DxcCreateInstance(class_id::Utils, IDxcCompiler::Id, none.untyped()), Status::NoInterface);
  for (const Guid &classId : {class_id::Compiler, class_id::Linker, class_id::Validator}) {
    uint32_t major = 0, minor = 0;
    const auto version = create<IDxcVersionInfo>(classId);
    EXPECT_OK(version->GetVersion(&major, &minor));
    EXPECT_EQ(std::pair(major, minor), std::pair(1U, 9U));
    EXPECT_EQ(query<IUnknown>(*version), query<IUnknown>(*query<IDxcVersionInfo3>(*version)));
  }
}

TEST(Dxcompiler, GivesEveryOutputEvenIfStripped) {
  const auto whole = compile(Lit, {L"-T", L"ps_6_0"});
  EXPECT_EQ(errorsOf(whole), "");
  const auto result = compile(Lit, {L"-Tps_6_0", L"-Qstrip_reflect", L"-Qstrip_rootsignature", L"-Fo", L"é.dxil"});
  EXPECT_EQ(result->PrimaryOutput(), OutputKind::Object);
  std::wstring name;
  const std::string container = outputOf(result, OutputKind::Object, &name);
  EXPECT_EQ(name, L"é.dxil");
  EXPECT_EQ(partOf(container, "STAT") + partOf(container, "RTS0"), "");
  EXPECT_EQ(outputOf(result, OutputKind::Reflection).substr(8), partOf(objectOf(whole), "STAT"));
  EXPECT_EQ(partOf(outputOf(result, OutputKind::RootSignature), "RTS0"), partOf(objectOf(whole), "RTS0"));
  EXPECT_EQ(outputOf(result, OutputKind::ShaderHash), partOf(container, "HASH"));
  EXPECT_FALSE(result->HasOutput(OutputKind::Pdb));
  EXPECT_FALSE(compile(Plain, {L"-Tps_6_0", L"-Frs", L"none"})->HasOutput(OutputKind::RootSignature));
  for (uint32_t index = 0; index <= result->GetNumOutputs(); ++index)
    EXPECT_EQ(result->HasOutput(result->GetOutputByIndex(index)), index < result->GetNumOutputs());
}

TEST(Dxcompiler, ReportsFailuresInTheResult) {
  const auto wrongSource = compile("float4 main() : SV_Target { return x; }", {L"first", L"a.hlsl", L"-Tps_6_0"});
  EXPECT_EQ(statusOf(wrongSource), Status::Failed);
  EXPECT_TRUE(contains(errorsOf(wrongSource), "a.hlsl:1:36: error: "));
  EXPECT_EQ(outputOf(wrongSource, OutputKind::Object), "");
  const auto wrongCall = compile(Plain, {L"-Tps_6_0", L"-nonsense"});
  EXPECT_EQ(statusOf(wrongCall), Status::InvalidArgument);
  EXPECT_TRUE(contains(errorsOf(wrongCall), "unknown option '-nonsense'"));
  EXPECT_TRUE(
      contains(errorsOf(compile("#include \"a.h\"", {L"-Tps_6_0"})), "hlsl.hlsl:1:10: error: 'a.h' file not found"));
  EXPECT_EQ(objectOf(compile(Plain, {L"-Tps_6_0", L"-"})), objectOf(compile(Plain, {L"-Tps_6_0"})));

  const WideString null = nullptr;
  const Buffer empty = {};
  Out<IDxcResult> result;
  const auto compiler = create<IDxcCompiler3>(class_id::Compiler);
  EXPECT_EQ(compiler->Compile(&empty, &null, 1, nullptr, IDxcResult::Id, result.untyped()), Status::InvalidArgument);
  EXPECT_EQ(compiler->Compile(nullptr, nullptr, 0, nullptr, IDxcResult::Id, result.untyped()), Status::InvalidArgument);
}

TEST(Dxcompiler, AsksForIncludesAsDxcSpellsThem) {
  const auto includes = llvm::makeIntrusiveRefCnt<Includes>();
  const std::string once = "#pragma once\nstatic const float A = 1;\0"s;
  includes->files = {{L"./src/../lib/a.h", once}, {L"./lib/a.h", once}, {L"/sdk/b.h", "B\n"}};
  const auto result = compile("#include \"..\\lib\\a.h\"\n#include <a.h>\n#include \"b.h\"\n#include \"b.h\"\n",
                              {L"src/main.hlsl", L"-P", L"-I", L"lib", L"-I/sdk"}, includes.get());
  EXPECT_EQ(includes->asked, (Paths{L"./src/../lib/a.h", L"./lib/a.h", L"./src/b.h", L"./lib/b.h", L"/sdk/b.h"}));
  EXPECT_EQ(result->PrimaryOutput(), OutputKind::Hlsl);
  const std::string text = objectOf(result);
  EXPECT_EQ(text.find("float A"), text.rfind("float A"));
  EXPECT_EQ(llvm::StringRef(text).count("\nB\n"), 2U);
  EXPECT_EQ(errorsOf(result), "");
}

TEST(Dxcompiler, LetsAHandlerAnswerASecondSpellingWithNothing) {
  const auto includes = llvm::makeIntrusiveRefCnt<Includes>();
  includes->files = {{L"./a.h", Plain}, {L"./x/../a.h", ""}};
  const char *source = "#include \"a.h\"\n#include \"x/../a.h\"\n";
  EXPECT_OK(statusOf(compile(source, {L"-Tps_6_0"}, includes.get())));
  EXPECT_TRUE(
      contains(objectOf(compile(source, {L"-Tps_6_0", L"-MD", L"m.hlsl"}, includes.get())), "m.hlsl: m.hlsl \\\n a.h"));
}

TEST(Dxcompiler, HonoursCodePages) {
  const std::pair<std::string, CodePage> forms[] = {{"\xef\xbb\xbf\"é€\"\0"s, CodePage::Utf8},
                                                    {"\"é€\"", CodePage::Unknown},
                                                    {bytesOfUnits(u"\"é€\"\0"s), CodePage::Utf16},
                                                    {bytesOfUnits(u"\ufeff\"é€\"\0"s), CodePage::Unknown},
                                                    {"\0\"\0\xe9\x20\xac\0\""s, CodePage::Utf16BigEndian},
                                                    {bytesOfUnits(U"\ufeff\"é€\""s), CodePage::Utf32},
                                                    {"\"\xe9\x80\"", CodePage(1252)}};
  for (const auto &[bytes, codePage] : forms) {
    EXPECT_TRUE(contains(objectOf(compile(bytes, {L"-P"}, nullptr, codePage)), "\n\"é€\"\n"));
    const auto includes = llvm::makeIntrusiveRefCnt<Includes>();
    includes->files[L"./a.h"] = bytes;
    includes->codePage = codePage;
    EXPECT_TRUE(contains(objectOf(compile("#include \"a.h\"", {L"-P"}, includes.get())), "\n\"é€\"\n"));
    Out<IDxcBlobWide> wide;
    EXPECT_OK(utils()->GetBlobAsWide(blobOf(bytes, codePage), wide.address()));
    EXPECT_EQ(std::wstring(wide->GetStringPointer(), wide->GetStringLength()), L"\"é€\"");
  }
  EXPECT_TRUE(contains(errorsOf(compile("odd", {L"-P"}, nullptr, CodePage::Utf16)), "cannot read the file"));
  EXPECT_TRUE(contains(errorsOf(compile("a", {L"-P"}, nullptr, CodePage(7))), "cannot read the file"));
  EXPECT_TRUE(contains(objectOf(compile("é", {L"-P", L"-encoding", L"wide"})), bytesOfUnits(L"\né\n"s)));
}

TEST(Dxcompiler, OlderCallsTakeSeparateParameters) {
  const WideString arguments[] = {L"-E", L"other", L"/Tvs_6_0", L"-I", L"/Engine/Shaders"};
  const Define defines[] = {{L"ONE", L"1"}, {L"BARE", nullptr}};
  Out<IDxcCompilerArgs> built;
  EXPECT_OK(utils()->BuildArguments(L"a.hlsl", L"main", L"ps_6_0", arguments, 5, defines, 2, built.address()));
  const char *more = "-Od";
  EXPECT_OK(built->AddArgumentsUTF8(&more, 1));
  EXPECT_EQ(Paths(built->GetArguments(), built->GetArguments() + built->GetCount()),
            (Paths{L"a.hlsl", L"-E", L"main", L"-T", L"ps_6_0", L"-I", L"/Engine/Shaders", L"-D", L"ONE=1", L"-D",
                   L"BARE", L"-Od"}));

  const auto compiler = create<IDxcCompiler>(class_id::Compiler);
  const auto source = blobOf("float4 main() : SV_Target { return ONE * BARE; }", CodePage::Utf8);
  Out<IDxcOperationResult> result;
  EXPECT_OK(compiler->Compile(source, L"/Data/a.hlsl", L"main", L"ps_6_0", arguments, 5, defines, 2, nullptr,
                              result.address()));
  const std::string container = objectOf(result);
  EXPECT_EQ(container, objectOf(compile(Plain, {L"-Tps_6_0"})));
  Out<IDxcBlobEncoding> listing;
  EXPECT_OK(compiler->Disassemble(blobOf(container), listing.address()));
  EXPECT_TRUE(contains(bytesOf(listing), "define void @main()"));
  EXPECT_OK(compiler->Preprocess(source, nullptr, nullptr, 0, defines, 2, nullptr, result.address()));
  EXPECT_TRUE(contains(objectOf(result), "return 1 * 1;"));
}

TEST(Dxcompiler, GivesThePdbAndEmbedsItOnlyWhereItWouldBeLost) {
  const auto result = compile(Plain, {L"-Tps_6_0", L"-Zi"});
  std::wstring name;
  const std::string pdb = outputOf(result, OutputKind::Pdb, &name), container = objectOf(result);
  EXPECT_TRUE(name.size() == 36 && name.ends_with(L".pdb"));
  EXPECT_EQ(partOf(container, "ILDB"), "");
  Out<IDxcBlob> hash, inner;
  EXPECT_OK(utils()->GetPDBContents(blobOf(pdb), hash.address(), inner.address()));
  EXPECT_EQ(bytesOf(hash), partOf(container, "HASH").substr(4));
  EXPECT_NE(partOf(bytesOf(inner), "ILDB"), "");
  EXPECT_EQ(utils()->GetPDBContents(blobOf(container), hash.address(), inner.address()), Status::Failed);
  reflect<ID3D12ShaderReflection>(pdb);

  const auto compiler = create<IDxcCompiler2>(class_id::Compiler);
  const WideString arguments[] = {L"-Zi", L"-Fd", L"a.pdb"};
  Out<IDxcOperationResult> older;
  EXPECT_OK(compiler->Compile(blobOf(Plain), nullptr, L"main", L"ps_6_0", arguments, 1, nullptr, 0, nullptr,
                              older.address()));
  EXPECT_NE(partOf(objectOf(older), "ILDB"), "");
  wchar_t *pdbName = nullptr;
  EXPECT_OK(compiler->CompileWithDebug(blobOf(Plain), nullptr, L"main", L"ps_6_0", arguments, 3, nullptr, 0, nullptr,
                                       older.address(), &pdbName, inner.address()));
  EXPECT_STREQ(pdbName, L"a.pdb");
  std::free(pdbName);
  EXPECT_TRUE(bytesOf(inner).starts_with("Microsoft C/C++ MSF"));
}

TEST(Dxcompiler, ReadsTheSourcesAndArgumentsBack) {
  const auto includes = llvm::makeIntrusiveRefCnt<Includes>();
  includes->files[L"./b.h"] = Plain;
  const auto result =
      compile("#include \"b.h\"", {L"a.hlsl", L"-Tps_6_0", L"-DX=-1", L"-Zi", L"-Qembed_debug", L"-HV", L"2018"},
              includes.get());
  const auto reader = create<IDxcPdbUtils2>(class_id::PdbUtils);
  uint32_t count = 0;
  EXPECT_EQ(reader->GetSourceCount(&count), Status::InvalidState);
  EXPECT_EQ(reader->Load(blobOf("nonsense")), Status::InvalidArgument);
  for (const OutputKind kind : {OutputKind::Object, OutputKind::Pdb}) {
    EXPECT_OK(reader->Load(blobOf(outputOf(result, kind))));
    EXPECT_TRUE(reader->IsFullPDB());
    Out<IDxcBlobEncoding> text;
    EXPECT_OK(reader->GetSource(1, text.address()));
    EXPECT_STREQ(bytesOf(text).c_str(), Plain);
    EXPECT_EQ(reader->GetSource(2, text.address()), Status::InvalidArgument);
    Paths words;
    Out<IDxcBlobWide> word;
    const auto note = [&](Status status) { words.emplace_back(failed(status) ? L"?" : word->GetStringPointer()); };
    note(reader->GetMainFileName(word.address()));
    note(reader->GetEntryPoint(word.address()));
    note(reader->GetTargetProfile(word.address()));
    note(reader->GetDefine(0, word.address()));
    EXPECT_OK(reader->GetFlagCount(&count));
    for (uint32_t index = 0; index < count; ++index)
      note(reader->GetFlag(index, word.address()));
    EXPECT_EQ(words, (Paths{L"./a.hlsl", L"main", L"ps_6_0", L"X=-1", L"-Zi", L"-Qembed_debug", L"-HV", L"2018"}));
  }
  wchar_t *profile = nullptr;
  EXPECT_OK(query<IDxcPdbUtils>(*reader)->GetTargetProfile(&profile));
  EXPECT_STREQ(profile, L"ps_6_0");
  EXPECT_EQ(profile[-1], 24);
  std::free(profile - 1);
  Out<IDxcVersionInfo> version;
  uint32_t major = 0, minor = 0;
  EXPECT_OK(reader->GetVersionInfo(version.address()));
  EXPECT_OK(version->GetVersion(&major, &minor));
  EXPECT_EQ(std::pair(major, minor), std::pair(1U, 9U));
}

TEST(Dxcompiler, LinksRegisteredLibraries) {
  const auto linker = create<IDxcLinker>(class_id::Linker);
  const std::string user = objectOf(
      compile("float gain(); [shader(\"pixel\")] float main() : SV_Target { return gain(); }", {L"-Tlib_6_3"}));
  const std::string supplier = objectOf(compile("export float gain() { return 42; }", {L"-Tlib_6_3"}));
  EXPECT_OK(linker->RegisterLibrary(L"user", blobOf(user)));
  EXPECT_OK(linker->RegisterLibrary(L"a;b", blobOf(supplier)));
  EXPECT_EQ(linker->RegisterLibrary(L"user", blobOf(supplier)), Status::InvalidArgument);
  EXPECT_EQ(linker->RegisterLibrary(L"text", blobOf(Plain)), Status::InvalidArgument);

  const WideString names[] = {L"user", L"a;b", L"unknown"};
  Out<IDxcOperationResult> result;
  EXPECT_OK(linker->Link(L"main", L"ps_6_3", names, 2, nullptr, 0, result.address()));
  Out<IDxcBlobEncoding> listing;
  EXPECT_OK(create<IDxcCompiler>(class_id::Compiler)->Disassemble(blobOf(objectOf(result)), listing.address()));
  EXPECT_TRUE(contains(bytesOf(listing), "float 4.200000e+01)"));
  EXPECT_TRUE(query<IDxcResult>(*result)->HasOutput(OutputKind::Reflection));
  for (const auto &[count, missing] : {std::pair(1, "gain"), std::pair(3, "unknown")}) {
    EXPECT_OK(linker->Link(L"main", L"ps_6_3", names, count, nullptr, 0, result.address()));
    EXPECT_EQ(statusOf(result), Status::Failed);
    EXPECT_TRUE(contains(errorsOf(result), missing));
  }
}

TEST(Dxcompiler, BlobsKeepWhatTheyPointTo) {
  struct Allocator final : Object<Allocator, IMalloc> {
    void *Alloc(size_t) override { return nullptr; }
    void *Realloc(void *, size_t) override { return nullptr; }
    void Free(void *block) override { freed = block; }
    void *freed = nullptr;
  };
  const auto allocator = llvm::makeIntrusiveRefCnt<Allocator>();
  char letters[] = "abcdef";
  Out<IDxcBlobEncoding> whole;
  Out<IDxcBlob> part;
  Out<IStream> stream;
  EXPECT_OK(utils()->MoveToBlob(letters, allocator.get(), 6, CodePage::Utf8, whole.address()));
  EXPECT_FALSE(query<IDxcBlobUtf8>(*whole));
  EXPECT_EQ(utils()->CreateBlobFromBlob(whole, 2, ~0U, part.address()), Status::InvalidArgument);
  EXPECT_OK(utils()->CreateBlobFromBlob(whole, 2, 3, part.address()));
  EXPECT_OK(utils()->CreateReadOnlyStreamFromBlob(part, stream.address()));
  whole.address();
  part.address();

  char read[4] = {};
  ULong done = 0;
  EXPECT_EQ(stream->Seek(-1, 0, nullptr), Status::InvalidArgument);
  EXPECT_OK(stream->Seek(-2, 2, nullptr));
  EXPECT_EQ(stream->Read(read, 3, &done), Status::False);
  EXPECT_EQ(std::string(read, done), "de");
  EXPECT_EQ(allocator->freed, nullptr);
  stream.address();
  EXPECT_EQ(allocator->freed, letters);
  EXPECT_EQ(query<IDxcBlobUtf8>(*blobOf("\ufeffabc", CodePage::Utf8))->GetStringLength(), 3U);
  EXPECT_STREQ(query<IDxcBlobUtf8>(*blobOf("", CodePage::Utf8))->GetStringPointer(), "");
}

TEST(Dxcompiler, ValidatesAndSigns) {
  const auto validator = create<IDxcValidator>(class_id::Validator);
  const std::string good = objectOf(compile(Lit, {L"-Tps_6_0"})), bare = objectOf(compile(Lit, {L"-Tps_6_0", L"-Vd"}));
  const auto blob = blobOf(bare);
  Out<IDxcOperationResult> result;
  EXPECT_OK(validator->Validate(blob, 0, result.address()));
  EXPECT_EQ(objectOf(result), good);
  EXPECT_EQ(bytesOf(blob), bare);
  EXPECT_OK(validator->Validate(blob, validator_flag::InPlace, result.address()));
  EXPECT_EQ(bytesOf(blob), good);
  EXPECT_OK(validator->Validate(blobOf(partOf(good, "DXIL").substr(24)), validator_flag::ModuleOnly, result.address()));
  EXPECT_OK(statusOf(result));

  std::string wrongFeatures = bare;
  wrongFeatures[bare.find("SFI0") + 8] ^= 1;
  const auto wrong = blobOf(wrongFeatures);
  EXPECT_OK(validator->Validate(wrong, validator_flag::InPlace, result.address()));
  EXPECT_TRUE(failed(statusOf(result)));
  EXPECT_TRUE(contains(errorsOf(result), "shader: error: "));
  EXPECT_EQ(bytesOf(wrong), wrongFeatures);
  EXPECT_EQ(validator->Validate(blob, 8, result.address()), Status::InvalidArgument);
}

TEST(Dxcompiler, EditsContainers) {
  const auto builder = create<IDxcContainerBuilder>(class_id::ContainerBuilder);
  const std::string original = objectOf(compile(Lit, {L"-Tps_6_0"}));
  EXPECT_OK(builder->Load(blobOf(original)));
  EXPECT_EQ(builder->RemovePart(code("DXIL")), Status::InvalidArgument);
  EXPECT_EQ(builder->RemovePart(code("PRIV")), Status::MissingPart);
  EXPECT_EQ(builder->AddPart(code("RTS0"), blobOf("1234")), Status::DuplicatePart);
  EXPECT_OK(builder->RemovePart(code("RTS0")));
  EXPECT_OK(builder->AddPart(code("PRIV"), blobOf("abc\0"s)));
  Out<IDxcOperationResult> result;
  EXPECT_OK(builder->SerializeContainer(result.address()));
  const auto includes = llvm::makeIntrusiveRefCnt<Includes>();
  includes->files[L"./data"] = "abc\0"s;
  EXPECT_EQ(objectOf(result),
            objectOf(compile(Lit, {L"-Tps_6_0", L"-Qstrip_rootsignature", L"-setprivate", L"data"}, includes.get())));

  const std::string tooSmall = objectOf(compile("#define main \"CBV(b0)\"", {L"-Trootsig_1_1"}));
  EXPECT_OK(builder->AddPart(code("RTS0"), blobOf(partOf(tooSmall, "RTS0"))));
  EXPECT_OK(builder->SerializeContainer(result.address()));
  EXPECT_EQ(statusOf(result), Status::WrongRootSignature);
}

void expectLitShader(ID3D12ShaderReflection *shader) {
  ShaderDescription whole;
  EXPECT_OK(shader->GetDesc(&whole));
  EXPECT_EQ((std::array{whole.version, whole.buffers, whole.bindings, whole.inputs, whole.outputs,
                        whole.instructions.textureLoad}),
            (std::array{0x60U, 2U, 3U, 2U, 1U, 2U}));
  EXPECT_EQ(shader->GetRequiresFlags(), 2U);
  ParameterDescription input;
  EXPECT_OK(shader->GetInputParameterDesc(0, &input));
  EXPECT_STREQ(input.semantic, "SV_POSITION");
  EXPECT_EQ(std::tuple(input.systemValue, input.mask, input.accessMask), std::tuple(1U, 15, 3));
  BindingDescription maps;
  EXPECT_OK(shader->GetResourceBindingDescByName("Maps", &maps));
  EXPECT_EQ((std::array{maps.inputType, maps.firstRegister, maps.count, maps.flags, maps.dimension, maps.id}),
            (std::array{2U, 4U, 0U, 4U, 4U, 1U}));

  VariableDescription unused, sun;
  EXPECT_OK(shader->GetConstantBufferByName("Frame")->GetVariableByIndex(0)->GetDesc(&unused));
  EXPECT_OK(shader->GetVariableByName("sun")->GetDesc(&sun));
  EXPECT_EQ((std::array{unused.flags, sun.flags, sun.offset, sun.size}), (std::array{0U, 2U, 16U, 76U}));
  ID3D12ShaderReflectionType *light = shader->GetConstantBufferByName("Lamps")->GetVariableByIndex(0)->GetType();
  TypeDescription turn, kind;
  EXPECT_OK(light->GetMemberTypeByName("turn")->GetDesc(&turn));
  EXPECT_STREQ(turn.name, "float2x3");
  EXPECT_EQ(std::tuple(turn.typeClass, turn.elements, turn.offset),
            std::tuple(TypeDescription::RowMajorMatrix, 2U, 16U));
  EXPECT_OK(light->GetMemberTypeByIndex(1)->GetMemberTypeByName("kind")->GetDesc(&kind));
  EXPECT_EQ(std::tuple(kind.typeClass, kind.offset, kind.columns), std::tuple(TypeDescription::BitField, 1U, 7U));
  EXPECT_EQ(
      shader->GetConstantBufferByIndex(9)->GetVariableByName(nullptr)->GetType()->GetMemberTypeByIndex(0)->GetDesc(
          &kind),
      Status::Failed);
}

TEST(Dxcompiler, ReflectsAShaderInEveryForm) {
  const auto result = compile(Lit, {L"-Tps_6_0"});
  const std::string container = objectOf(result);
  for (const std::string &bytes : {container, outputOf(result, OutputKind::Reflection), partOf(container, "STAT")})
    expectLitShader(reflect<ID3D12ShaderReflection>(bytes));
  reflect<ID3D12LibraryReflection>(container, Status::NoInterface);

  const auto parts = create<IDxcContainerReflection>(class_id::ContainerReflection);
  uint32_t index = 0;
  EXPECT_EQ(parts->GetPartCount(&index), Status::InvalidState);
  EXPECT_OK(parts->Load(blobOf(container)));
  EXPECT_EQ(parts->FindFirstPartKind(code("PRIV"), &index), Status::NotFound);
  EXPECT_OK(parts->FindFirstPartKind(code("DXIL"), &index));
  Out<IDxcBlob> part;
  EXPECT_OK(parts->GetPartContent(index, part.address()));
  EXPECT_EQ(bytesOf(part), partOf(container, "DXIL"));
  Out<ID3D12ShaderReflection> shader;
  EXPECT_OK(parts->GetPartReflection(index, ID3D12ShaderReflection::Id, shader.untyped()));
  expectLitShader(shader);

  BufferDescription stripped;
  EXPECT_OK(reflect<ID3D12ShaderReflection>(bytesOf(part))->GetConstantBufferByIndex(0)->GetDesc(&stripped));
  EXPECT_EQ(std::pair(stripped.size, stripped.variables), std::pair(96U, 0U));
}

TEST(Dxcompiler, ReflectsALibrary) {
  const auto library = reflect<ID3D12LibraryReflection>(outputOf(compile(Lit, {L"-Tlib_6_3"}), OutputKind::Reflection));
  LibraryDescription whole;
  EXPECT_OK(library->GetDesc(&whole));
  EXPECT_EQ(whole.functions, 2U);
  FunctionDescription first, entry;
  EXPECT_OK(library->GetFunctionByIndex(0)->GetDesc(&first));
  EXPECT_STREQ(first.name, "\1?first@@YAMXZ");
  EXPECT_EQ((std::array{first.version, first.buffers, first.bindings}), (std::array{0x60063U, 1U, 1U}));
  EXPECT_OK(library->GetFunctionByIndex(1)->GetDesc(&entry));
  EXPECT_EQ((std::array{entry.version, entry.buffers, entry.bindings}), (std::array{0x63U, 2U, 3U}));
  BindingDescription frame;
  EXPECT_OK(library->GetFunctionByIndex(0)->GetResourceBindingDesc(0, &frame));
  EXPECT_EQ(std::tuple(std::string(frame.name), frame.firstRegister, frame.space), std::tuple("Frame", 1U, 2U));
  EXPECT_EQ(library->GetFunctionByIndex(-1)->GetDesc(&first), Status::Failed);
}

TEST(Dxcompiler, ReflectsOrRefusesDamagedBytes) {
  std::mt19937 random(1);
  unsigned refused = 0, total = 0;
  for (const WideString profile : {L"-Tps_6_0", L"-Tlib_6_3"}) {
    const std::string original = outputOf(compile(Lit, {profile}), OutputKind::Reflection);
    for (unsigned round = 0; round < 300; ++round, ++total) {
      std::string bytes = original.substr(0, round % 10 ? original.size() : 1 + random() % original.size());
      bytes[random() % bytes.size()] ^= char(1 << random() % 8);
      const Buffer buffer = {bytes.data(), bytes.size()};
      Out<IUnknown> reflection;
      const bool isRefused = failed(utils()->CreateReflection(&buffer, IUnknown::Id, reflection.untyped()));
      EXPECT_EQ(isRefused, reflection == nullptr);
      refused += isRefused;
    }
  }
  EXPECT_GT(refused, 0U);
  EXPECT_LT(refused, total);
}

} // namespace
} // namespace dxkiln::dxc::client
