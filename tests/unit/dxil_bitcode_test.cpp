// The operation table, the module, and its bitcode, text and container. LLVM's own readers are the independent judges.
#include "random_module.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"
#include "dxil/text/printer.h"
#include "dxil/typing.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include <gtest/gtest.h>

namespace dxkiln::dxil {
namespace {

/// Without the list of structs, of which bitcode keeps only those in use.
std::string codeText(const Module &module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printModule(out, module);
  return text.substr(std::min({text.find("\n@"), text.find("\nde"), text.size()}));
}

std::string textByLLVM(llvm::Module &module) {
  std::string text;
  llvm::raw_string_ostream out(text);
  EXPECT_FALSE(llvm::verifyModule(module, &llvm::errs()));
  module.print(out, nullptr);
  // LLVM lists a block's predecessors in the order in which it met them.
  std::string kept;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(text).substr(text.find("target")), '\n'))
    kept += line.split("; preds").first.str() + '\n';
  return kept;
}

TEST(Operations, RowsFollowTheirDefinition) {
  const Operation &row = operation(Opcode::RawBufferLoad);
  EXPECT_EQ(unsigned(Opcode::RawBufferLoad), 139U);
  EXPECT_EQ(row.operandCount, 5);
  EXPECT_EQ(row.constantOperands, 0b11000U);
  EXPECT_EQ(row.minimumModel(), (Version{6, 2}));
  EXPECT_TRUE(row.allowsOverload(OperandType::F64));
  EXPECT_FALSE(row.allowsOverload(OperandType::F64, /*vector=*/true));
  EXPECT_FALSE(operation(Opcode::FDot).allowsOverload(OperandType::F32));
  EXPECT_EQ(opcodeFromNumber(226), Opcode::None);
}

TEST(Operations, EveryOverloadIsDeclaredAndFoundAgain) {
  Module module;
  module.beginBody(module.addFunction("main", module.functionType(types::Void, {})), 1);
  for (unsigned number = 0; number < Operations.size(); ++number) {
    const Operation &row = Operations[number];
    for (char letter : row.overloads().trim("<uo")) {
      TypeId overload = module.operandType(OperandType(letter));
      if (row.overloads().contains('<'))
        overload = module.vectorType(overload, 3);
      std::vector<Value> arguments;
      for (OperandType type : llvm::ArrayRef(row.operands).take_front(row.operandCount))
        arguments.push_back(module.undef(module.operandType(type, overload)));
      const Instruction &call = module[module.appendOperation(Opcode(number), overload, arguments)];
      EXPECT_EQ(call.opcode, Opcode(number));
      EXPECT_EQ(module.overloadOf(call), overload) << row.nameText;
      EXPECT_TRUE(isWellTyped(module, call, types::Void)) << row.nameText;
    }
  }
}

TEST(Module, SixteenBitRowsOfAConstantBufferDependOnTheMode) {
  Module module;
  EXPECT_EQ(module[module.operandType(OperandType::CBufRet, types::F16)].name, "dx.types.CBufRet.f16");
  module.native16BitTypes = true;
  TypeId row = module.operandType(OperandType::CBufRet, types::F16);
  EXPECT_EQ(module[row].name, "dx.types.CBufRet.f16.8");
  EXPECT_EQ(module[row].members.size(), 8U);
}

TEST(Module, EqualThingsShareAnId) {
  Module module;
  std::vector<Value> first;
  first.reserve(5000);
  for (uint32_t number = 0; number < 5000; ++number)
    first.push_back(module.i32(number));
  for (uint32_t number = 0; number < 5000; ++number)
    ASSERT_EQ(module.scalar(types::I32, 1ULL << 40 | number), first[number]);
  TypeId pair = module.structType("pair", {types::I32, types::I32});
  EXPECT_EQ(module.aggregate(pair, {first[0], first[0]}), module.zero(pair));
  EXPECT_EQ(module.structType("pair", {types::I32, types::I32}), pair);
  EXPECT_EQ(module[module.structType("pair", {types::F32})].name, "pair.0");
}

TEST(Bitcode, ReadsBackWhatWasWritten) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Module module = RandomModule(seed).module;
    llvm::Expected<Module> read = readBitcode(writeBitcode(module));
    ASSERT_TRUE(bool(read)) << seed << llvm::toString(read.takeError());
    ASSERT_EQ(codeText(*read), codeText(module)) << seed;
  }
}

TEST(Bitcode, MeansToLLVMWhatTheTextMeans) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Module module = RandomModule(seed).module;
    std::vector<uint8_t> bytes = writeBitcode(module);
    std::string text;
    llvm::raw_string_ostream out(text);
    printModule(out, module);

    llvm::LLVMContext binaryContext, textContext;
    auto fromBinary = llvm::parseBitcodeFile({llvm::toStringRef(bytes), ""}, binaryContext);
    ASSERT_TRUE(bool(fromBinary)) << seed << llvm::toString(fromBinary.takeError());
    llvm::SMDiagnostic fault;
    auto fromText = llvm::parseAssemblyString(text, fault, textContext);
    ASSERT_TRUE(fromText) << seed << fault.getMessage().str() << fault.getLineContents().str();
    ASSERT_EQ(textByLLVM(**fromBinary), textByLLVM(*fromText)) << seed;
  }
}

TEST(Bitcode, LeavesOutBodiesAndWhatOnlyTheyUse) {
  Module module = RandomModule(1).module;
  module.setNamedMetadata("list", {});
  Module read = llvm::cantFail(readBitcode(writeBitcode(module, {.functionBodies = false})));
  EXPECT_EQ(read.all<Function>().size(), module.all<Function>().size());
  EXPECT_TRUE(read.all<Instruction>().empty());
  EXPECT_TRUE(read.namedMetadata().empty());
}

TEST(Bitcode, DamageGivesAnErrorOrAModuleThatCanBeUsed) {
  unsigned refused = 0;
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    std::vector<uint8_t> whole = writeBitcode(RandomModule(seed).module);
    for (unsigned trial = 0; trial < 150; ++trial) {
      std::vector<uint8_t> bytes = whole;
      if (trial % 10 == 0)
        bytes.resize(random() % bytes.size());
      else
        bytes[random() % bytes.size()] ^= 1 << random() % 8;
      llvm::Expected<Module> read = readBitcode(bytes);
      if (llvm::errorToBool(read.takeError()))
        ++refused;
      else
        ASSERT_EQ(codeText(llvm::cantFail(readBitcode(writeBitcode(*read)))), codeText(*read)) << seed << ' ' << trial;
    }
  }
  EXPECT_GT(refused, 150U);
}

TEST(Bitcode, RefusesAnAttributeFarBeyondAnyParameter) {
  Module module;
  const Attribute attribute = {.position = 1U << 30, .key = "far"};
  module.addFunction("f", module.functionType(types::Void, {}), module.attributeList(attribute));
  EXPECT_TRUE(llvm::StringRef(llvm::toString(readBitcode(writeBitcode(module)).takeError())).contains("no parameter"));
}

TEST(Container, PartsComeBackAsGiven) {
  std::vector<uint8_t> bitcode = {1, 2, 3, 4}, odd = {5};
  std::vector<uint8_t> program = writeProgramPart({Stage::Mesh, {6, 7}, {1, 7}, bitcode});
  std::vector<uint8_t> bytes = writeContainer({{"PRIV", odd}, {"DXIL", program}});
  Container container = llvm::cantFail(readContainer(bytes));
  EXPECT_EQ(container.digest, Digest());
  EXPECT_EQ(container.find("PRIV")->data.vec(), odd);
  ProgramPart read = llvm::cantFail(readProgramPart(container.find("DXIL")->data));
  EXPECT_EQ(std::tuple(read.stage, read.shaderModel.minor, read.bitcode.vec()), std::tuple(Stage::Mesh, 7U, bitcode));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(llvm::errorToBool(readContainer(llvm::ArrayRef(bytes).take_front(size)).takeError()));
}

TEST(Container, DigestIsMicrosoftsOnEitherSideOfABlocksEnd) {
  constexpr std::pair<size_t, const char *> Known[] = {{75, "09001677D247759FD5BCB9F2ACB2F302"},
                                                       {76, "4BF7978654C407874019AC1BE2D70CAC"},
                                                       {84, "A39603F6DB8359FCB03769873A11B929"},
                                                       {300, "5E67B86E07FB6B44B99C68E27DB582C3"}};
  for (auto [size, digest] : Known) {
    std::vector<uint8_t> bytes(size);
    for (size_t position = 0; position < size; ++position)
      bytes[position] = position * 7;
    EXPECT_EQ(llvm::toHex(containerDigest(bytes)), digest);
  }
}

} // namespace
} // namespace dxkiln::dxil
