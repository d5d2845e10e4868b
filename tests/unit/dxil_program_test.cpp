// From final code and an interface to a container and back: packing, flags, dependencies, metadata and reflection.
#include "dxil/analysis/control_flow.h"
#include "dxil/analysis/dependencies.h"
#include "dxil/analysis/layout.h"
#include "dxil/analysis/packing.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/container/container.h"
#include "dxil/semantics.h"
#include "reflect/reflect.h"

#include <llvm/Support/JSON.h>

#include <gtest/gtest.h>

#include <random>

namespace dxkiln::dxil {
namespace {

using Kind = InstructionKind;

SignatureElement element(llvm::StringRef name, unsigned columns, unsigned rows = 1,
                         Interpolation interpolation = Interpolation::Linear) {
  SignatureElement result = {name.str(), semanticKind(name), {}, columns, ComponentType::F32, interpolation};
  for (unsigned row = 0; row < rows; ++row)
    result.indices.push_back(row);
  return result;
}

/// Such as "0x 0z 1x", or the error.
std::string pack(Signature &inputs, Packing packing = Packing::PrefixStable) {
  EntryPoint entry = {.name = "main", .stage = Stage::Pixel, .inputs = inputs};
  if (llvm::Error error = packSignatures(entry, {}, packing))
    return llvm::toString(std::move(error));
  inputs = entry.inputs;
  std::vector<std::string> places;
  for (const SignatureElement &input : inputs)
    places.push_back(input.hasRegister() ? std::to_string(input.startRow) + "xyzw"[input.startColumn] : "-");
  return llvm::join(places, " ");
}

std::string pack(Signature &&inputs, Packing packing = Packing::PrefixStable) { return pack(inputs, packing); }

/// A program with one entry, whose body the test appends.
struct Shader : Program {
  Shader(Stage stage, unsigned blockCount, Signature inputs = {}, Signature outputs = {}) {
    interface = {.stage = stage, .shaderModel = {6, 5}};
    interface.entryPoints = {{"main", "main", stage, std::move(inputs), std::move(outputs)}};
    blocks = module.beginBody(module.addFunction("main", module.functionType(types::Void, {})), blockCount);
  }

  Value input(unsigned column) {
    return module.appendOperation(Opcode::LoadInput, types::F32,
                                  {module.i32(0), module.i32(0), module.i8(column), module.undef(types::I32)});
  }
  void output(unsigned column, Value value) {
    module.appendOperation(Opcode::StoreOutput, types::F32, {module.i32(0), module.i32(0), module.i8(column), value});
  }
  Value add(Kind kind, TypeId type, llvm::ArrayRef<Value> operands = {}) {
    return module.append({.kind = kind, .type = type}, operands);
  }
  void branchOn(Value value, unsigned ifTrue, unsigned ifFalse) {
    add(Kind::Br, types::Void, {add(Kind::FCmp, types::I1, {value, value}), blocks[ifTrue], blocks[ifFalse]});
  }
  void jump(unsigned block) { add(Kind::Br, types::Void, {blocks[block]}); }
  void finish() {
    add(Kind::Ret, types::Void);
    llvm::cantFail(finalize(*this));
  }
  /// For each output component, the input components that reach it, and V for the view's ID.
  std::string dependencies() const {
    DependencyTable table =
        dependencyTables(interface.entryPoints[0], featuresOf(interface.flags) & feature::ViewID)[0];
    std::string text;
    for (unsigned to = 0; to < table.outputCount; ++to) {
      for (unsigned from = 0; from < table.inputCount; ++from)
        text += table.reaches(from, to) ? std::to_string(from) : "";
      text += table.viewIdReaches(to) ? "V;" : ";";
    }
    return text;
  }

  IdRange<Block> blocks;
};

Shader vertexShader(unsigned blockCount) { return {Stage::Vertex, blockCount, {element("A", 4)}, {element("B", 3)}}; }

TEST(Semantics, MeaningDependsOnPlaceAndModel) {
  EXPECT_EQ(semanticKind("sv_POSITION"), SemanticKind::Position);
  EXPECT_EQ(semanticKind("SV_Nothing"), SemanticKind::Invalid);
  EXPECT_EQ(semanticKind("POSITION"), SemanticKind::Arbitrary);
  EXPECT_EQ(semanticUse(SemanticKind::Position, SignaturePoint::VertexIn, {6, 0}), SemanticUse::Arbitrary);
  EXPECT_EQ(semanticUse(SemanticKind::Position, SignaturePoint::PixelOut, {6, 0}), SemanticUse::NotAllowed);
  EXPECT_EQ(semanticUse(SemanticKind::ShadingRate, SignaturePoint::PixelIn, {6, 3}), SemanticUse::NotAllowed);
  EXPECT_EQ(semanticUse(SemanticKind::ShadingRate, SignaturePoint::PixelIn, {6, 4}), SemanticUse::SystemValue);
}

TEST(ResourceProperties, HaveTheirTwoWords) {
  ResourceProperties texture = {ResourceClass::UAV, ResourceKind::Texture2D, ComponentType::F32, 4};
  ResourceProperties buffer = {.kind = ResourceKind::StructuredBuffer, .size = 48, .alignmentLog2 = 2};
  ResourceProperties sampler = {ResourceClass::Sampler, ResourceKind::Sampler};
  sampler.comparisonSampler = true;
  EXPECT_EQ(encodeProperties(texture), (std::array{4098U, 1033U}));
  EXPECT_EQ(encodeProperties(buffer), (std::array{524U, 48U}));
  EXPECT_EQ(encodeProperties(sampler), (std::array{32782U, 0U}));
  for (const ResourceProperties &properties : {texture, buffer, sampler})
    EXPECT_EQ(decodeProperties(encodeProperties(properties)), properties);
}

TEST(Packing, FollowsTheRules) {
  constexpr Interpolation Flat = Interpolation::Constant;
  EXPECT_EQ(pack({element("A", 2), element("B", 3), element("C", 2), element("D", 1)}), "0x 1x 0z 1w");
  EXPECT_EQ(pack({element("A", 1), element("B", 1, 1, Flat), element("C", 2, 2)}), "0x 1x 2x");
  EXPECT_EQ(pack({element("SV_PrimitiveID", 1, 1, Flat), element("A", 1, 1, Flat), element("SV_SampleIndex", 1)}),
            "0x 1x -");
  EXPECT_EQ(pack({element("SV_ClipDistance", 1), element("A", 1), element("SV_CullDistance", 2)}), "0x 1x 0y");
  EXPECT_EQ(pack({element("A", 1), element("B", 2), element("C", 2), element("D", 3)}, Packing::Optimized),
            "0w 1x 1z 0x");
}

TEST(Packing, NamesTheElementThatDoesNotFit) {
  EXPECT_EQ(pack({element("A", 4, 32), element("B", 1)}),
            "error: input 'B0' of pixel shader 'main' does not fit in the signature's 32 registers of four components");
  EXPECT_NE(pack({element("SV_ClipDistance", 3, 2), element("SV_CullDistance", 2)}).find("the two registers"),
            std::string::npos);
}

TEST(Packing, NeverOverlapsAndKeepsPrefixes) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 300; ++round) {
    Signature inputs = {element("SV_ClipDistance", 1 + random() % 2, 1 + random() % 2), element("SV_Position", 4)};
    for (unsigned count = 0; count < 8; ++count)
      inputs.push_back(element("A", 1 + random() % 4, 1 + random() % 3, Interpolation(1 + random() % 2)));
    std::ranges::shuffle(inputs, random);
    std::string prefix = pack(Signature(inputs.begin(), inputs.begin() + 5));
    for (Packing packing : {Packing::PrefixStable, Packing::Optimized}) {
      std::string places = pack(inputs, packing);
      EXPECT_TRUE(packing == Packing::Optimized || places.starts_with(prefix)) << places;
      std::array<unsigned, MaxSignatureRegisters> taken = {};
      for (const SignatureElement &input : inputs)
        for (unsigned row = 0; row < input.rows(); ++row) {
          ASSERT_TRUE(input.hasRegister()) << places;
          unsigned mask = ((1 << input.columns) - 1) << input.startColumn;
          EXPECT_EQ((taken.at(input.startRow + row) | ~0xFU) & mask, 0U) << places;
          taken[input.startRow + row] |= mask;
        }
    }
  }
}

TEST(Layout, AlignsVectorsLikeTheirElements) {
  for (bool native : {false, true}) {
    Module module;
    module.native16BitTypes = native;
    TypeId type = module.structType("s", {types::F16, module.vectorType(types::F16, 3), types::F64, types::I1});
    Layout layout(module);
    EXPECT_EQ(layout.memberOffset(type, 2), native ? 8U : 16U);
    EXPECT_EQ(layout.sizeOf(type), native ? 24U : 32U);
  }
}

TEST(ControlFlow, DominatorsMeetTheirDefinition) {
  constexpr uint32_t Size = 12;
  std::mt19937 random(2);
  for (unsigned round = 0; round < 300; ++round) {
    std::vector<Graph::Edge> edges(Size + random() % Size);
    for (Graph::Edge &edge : edges)
      edge = {uint32_t(random() % Size), uint32_t(random() % Size)};
    ControlFlow flow = {Graph(Size, edges), Graph(Size, edges, /*reversed=*/true)};
    auto reachedWithout = [&](uint32_t removed) {
      uint32_t reached = removed != 0;
      for (unsigned pass = 0; pass < Size; ++pass)
        for (Graph::Edge edge : edges)
          reached |= (edge.to != removed && (reached >> edge.from & 1)) << edge.to;
      return reached;
    };
    std::vector<uint32_t> dominators = flow.dominators();
    for (uint32_t above = 0; above < Size; ++above) {
      uint32_t dominated = 0;
      for (uint32_t node = 0; node < Size; ++node)
        for (uint32_t ancestor = dominators[node]; ancestor != ControlFlow::None; ancestor = dominators[ancestor])
          dominated |= (ancestor == above) << node;
      EXPECT_EQ(dominated, reachedWithout(Size) & ~reachedWithout(above) & ~(1U << above));
    }
  }
}

TEST(Dependencies, FollowDataMemoryAndTheViewId) {
  Shader shader = vertexShader(1);
  Value variable = shader.add(Kind::Alloca, shader.module.pointerType(types::F32), {shader.module.i32(1)});
  shader.output(0, shader.add(Kind::FAdd, types::F32, {shader.input(1), shader.input(3)}));
  shader.add(Kind::Store, types::Void, {variable, shader.input(2)});
  shader.output(1, shader.add(Kind::Load, types::F32, {variable}));
  shader.output(2, shader.add(Kind::UIToFP, types::F32, {shader.module.appendOperation(Opcode::ViewID, types::I32)}));
  shader.finish();
  EXPECT_EQ(shader.dependencies(), "13;2;V;");
  EXPECT_EQ(shader.interface.entryPoints[0].inputs[0].usageMask, 0b1110);
}

TEST(Dependencies, FollowBranches) {
  Shader shader = vertexShader(4);
  Value one = shader.module.f32(1);
  Value early = shader.input(1);
  shader.branchOn(shader.input(0), 1, 2);
  shader.output(0, one);
  shader.jump(3);
  shader.jump(3);
  shader.output(1, shader.add(Kind::Phi, types::F32, {one, shader.blocks[1], early, shader.blocks[2]}));
  shader.output(2, early);
  shader.finish();
  EXPECT_EQ(shader.dependencies(), "0;01;1;");
}

TEST(Dependencies, NeedNoStackForLongCode) {
  constexpr unsigned Length = 30000;
  Shader shader = vertexShader(Length + 1);
  Value value = shader.input(2);
  for (unsigned block = 0; block < Length; ++block) {
    value = shader.add(Kind::FAdd, types::F32, {value, value});
    if (block + 1 == Length)
      shader.output(1, shader.module.f32(0));
    shader.branchOn(value, block + 1, Length);
  }
  shader.finish();
  EXPECT_EQ(shader.dependencies(), ";2;;");
}

TEST(ShaderFlags, LifetimeMarkersRequireNothing) {
  Shader shader(Stage::Compute, 1);
  Module &module = shader.module;
  TypeId pointer = module.pointerType(types::I8);
  FunctionId marker =
      module.addFunction("llvm.lifetime.start", module.functionType(types::Void, {types::I64, pointer}));
  module.appendCall(marker, {module.i64(16), module.undef(pointer)});
  shader.finish();
  EXPECT_EQ(shader.interface.flags, 0U);
}

TEST(ShaderFlags, PassToCallersAndArePrinted) {
  Shader shader(Stage::Compute, 1);
  Module &module = shader.module;
  FunctionId helper = module.addFunction("helper", module.functionType(types::Void, {}));
  module.appendCall(helper, {});
  module.appendOperation(Opcode::WaveGetLaneIndex, types::Void);
  shader.add(Kind::Ret, types::Void);
  module.beginBody(helper, 1);
  shader.add(Kind::SIToFP, types::F64, {module.i32(1)});
  shader.finish();
  EXPECT_EQ(featuresOf(shader.interface.flags), feature::Doubles | feature::DoubleExtensions | feature::WaveOps);
  std::string text;
  llvm::raw_string_ostream out(text);
  printShaderFlags(out, module, shader.interface);
  EXPECT_TRUE(text.ends_with("; Function main : 0x00080044\n; Function helper : 0x00000044\n")) << text;
}

DataTypeRef numbers(ComponentType component, unsigned rows, unsigned columns, bool rowMajor = false) {
  using Shape = DataType::Shape;
  Shape shape = rows > 1 ? Shape::Matrix : columns > 1 ? Shape::Vector : Shape::Scalar;
  return std::make_shared<DataType>(DataType{shape, component, rows, columns, rowMajor});
}

DataTypeRef arrayOf(DataTypeRef element, unsigned count) {
  return std::make_shared<DataType>(
      DataType{.shape = DataType::Shape::Array, .element = std::move(element), .count = count});
}

DataTypeRef structOf(std::string name, std::vector<Field> fields, unsigned size) {
  return std::make_shared<DataType>(DataType{
      .shape = DataType::Shape::Struct, .name = std::move(name), .fields = std::move(fields), .cbufferSize = size});
}

DataTypeRef randomType(std::mt19937 &random, unsigned depth) {
  unsigned choice = depth ? random() % 4 : 0;
  if (choice == 1)
    return arrayOf(randomType(random, depth - 1), 1 + random() % 4);
  if (choice < 2) {
    auto component = ComponentType(1 + random() % 10);
    unsigned rows = 1 + random() % 4, columns = 1 + random() % 4;
    return numbers(component, rows, columns, rows > 1 && random() % 2);
  }
  std::vector<Field> fields(1 + random() % 3);
  for (auto [position, field] : llvm::enumerate(fields))
    field = {"field" + std::to_string(position), randomType(random, depth - 1), unsigned(position) * 1024};
  return structOf("S" + std::to_string(random()), fields, 4096);
}

Resource constantBuffer(DataTypeRef members) {
  ResourceProperties properties = {ResourceClass::CBuffer, ResourceKind::CBuffer};
  properties.size = members->cbufferSize;
  return {.name = "block", .properties = properties, .contents = std::move(members), .space = 0, .firstRegister = 3};
}

/// Resources are in the order in which they are read back.
Shader randomShader(std::mt19937 &random) {
  auto stage = Stage(random() % 16);
  Shader shader(stage == Stage::Library ? Stage::Compute : stage, 1);
  Interface &interface = shader.interface;
  interface.shaderModel.minor = 5 + random() % 5;
  interface.native16BitTypes = shader.module.native16BitTypes = random() % 2;
  EntryPoint &entry = interface.entryPoints[0];
  if (isRayStage(stage) || stage == Stage::Node || stage == Stage::Library)
    interface.stage = Stage::Library;
  for (SignatureKind kind : SignatureKinds)
    if (signaturePoint(stage, kind))
      entry.signature(kind) = {stage == Stage::Pixel && kind == SignatureKind::Output
                                   ? element("SV_Target", 4)
                                   : element("A", 1 + random() % 4, 1 + random() % 3)};
  if (stage == Stage::Hull)
    entry.tessellation = {
        "main", TessellatorDomain::Quad, TessellatorPartitioning::Pow2, TessellatorOutput::Point, 4, 3, 9};
  if (stage == Stage::Geometry)
    entry.geometry = {InputPrimitive::Line, PrimitiveTopology::LineStrip, 7, 1, 2};
  if (stage == Stage::Compute || stage >= Stage::Mesh)
    entry.threads = {8, 4, 2};
  if (stage == Stage::Node)
    entry.node = {.id = {"n", 2}, .dispatchGrid = {1, 2, 3}, .outputs = {{NodePort::Output, 12, 4}}};

  interface.resources = {{"buffer",
                          "StructuredBuffer<T>",
                          {.kind = ResourceKind::StructuredBuffer, .size = 4},
                          randomType(random, 3),
                          {0},
                          Resource::Unbounded,
                          1,
                          5},
                         constantBuffer(structOf("", {{"member", randomType(random, 3)}}, 4096))};
  if (interface.isLibrary()) {
    interface.subobjects = {{"group", SubobjectKind::HitGroup, {1}, {"a", "", "c"}},
                            {"link", SubobjectKind::SubobjectToExportsAssociation, {}, {"group", "x", "y"}}};
    for (const Resource &resource : interface.resources)
      addResourceSymbol(shader.module, interface, resource);
  }
  shader.finish();
  interface.resources[1].usedMembers = {true};
  return shader;
}

TEST(Program, AContainerGivesBackItsInterface) {
  std::mt19937 random(3);
  for (unsigned round = 0; round < 200; ++round) {
    Shader shader = randomShader(random);
    EXPECT_EQ(llvm::cantFail(reflect::describeContainer(writeContainer(shader))),
              llvm::cantFail(reflect::describe(shader)));
  }
}

TEST(Program, StrippingKeepsBindingsOnly) {
  Shader shader(Stage::Compute, 1);
  shader.interface.resources = {constantBuffer(structOf("", {{"secret", numbers(ComponentType::F32, 1, 4)}}, 16))};
  shader.interface.entryPoints[0].rootSignature = {1, 2, 3, 4};
  shader.finish();
  std::vector<uint8_t> bytes = writeContainer(shader, {.stripReflection = true, .stripRootSignature = true});
  std::string names;
  Container container = llvm::cantFail(readContainer(bytes));
  for (const Part &part : container.parts)
    names += part.name.str() + " ";
  EXPECT_EQ(names, "SFI0 ISG1 OSG1 PSV0 HASH DXIL ");
  Resource resource = llvm::cantFail(readProgram(bytes)).interface.resources.at(0);
  EXPECT_EQ(resource.name + resource.contents->fields.at(0).name, "");
  EXPECT_EQ(resource.firstRegister, 3U);
}

TEST(Program, OnlyMembersThatAreReadAreUsed) {
  Shader shader(Stage::Compute, 1);
  DataTypeRef pair = numbers(ComponentType::F32, 1, 2);
  shader.interface.resources = {constantBuffer(
      structOf("", {{"a", pair, 0}, {"b", pair, 8}, {"c", arrayOf(pair, 4), 16}, {"d", arrayOf(pair, 4), 80}}, 136))};
  Module &module = shader.module;
  Value handle = module.appendOperation(Opcode::CreateHandle, types::Void,
                                        {module.i8(2), module.i32(0), module.i32(3), module.i1(false)});
  auto read = [&](Value row, unsigned column) {
    Value load = module.appendOperation(Opcode::CBufferLoadLegacy, types::F32, {handle, row});
    shader.add(Kind::ExtractValue, types::F32, {load, Value::literal(column)});
  };
  read(module.i32(0), 3);
  read(shader.add(Kind::Add, types::I32, {module.appendOperation(Opcode::WaveGetLaneIndex, {}), module.i32(5)}), 0);
  shader.finish();
  EXPECT_EQ(llvm::cantFail(readProgram(writeContainer(shader))).interface.resources.at(0).usedMembers,
            (std::vector{false, true, false, true}));
}

TEST(Reflection, DamagedContainersGiveJsonOrAnError) {
  std::mt19937 random(4);
  for (unsigned round = 0; round < 8; ++round) {
    std::vector<uint8_t> whole = writeContainer(randomShader(random));
    for (unsigned change = 0; change < 100; ++change) {
      std::vector<uint8_t> bytes = whole;
      bytes[random() % bytes.size()] ^= 1 << random() % 8;
      if (llvm::Expected<std::string> text = reflect::describeContainer(bytes))
        EXPECT_FALSE(llvm::errorToBool(llvm::json::parse(*text).takeError()));
      else
        EXPECT_NE(llvm::toString(text.takeError()), "");
    }
  }
}

TEST(Reflection, RefusesTypesThatUnfoldWithoutEnd) {
  DataTypeRef type = numbers(ComponentType::F32, 1, 1);
  for (unsigned depth = 0; depth < 40; ++depth)
    type = structOf("S" + std::to_string(depth), std::vector<Field>(100, {"f", type}), 16);
  Shader shader(Stage::Compute, 1);
  shader.interface.resources = {constantBuffer(type)};
  shader.finish();
  EXPECT_EQ(llvm::toString(reflect::describe(shader).takeError()),
            "error: the description would be longer than 32 MiB");
}

} // namespace
} // namespace dxkiln::dxil
