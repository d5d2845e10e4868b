// A valid shader of any stage, built directly as a module, for tests to add to or spoil.
#pragma once

#include "dxil/program.h"
#include "dxil/semantics.h"

#include <gtest/gtest.h>

namespace dxkiln::dxil {

struct SmallShader {
  SmallShader(Stage stage, unsigned minorModel, unsigned blockCount = 1) {
    interface.stage = isRayStage(stage) || stage == Stage::Node ? Stage::Library : stage;
    interface.shaderModel = {6, minorModel};
    entry = {.name = "main", .function = "main", .stage = stage};
    if (stage == Stage::Compute || stage >= Stage::Mesh)
      entry.threads = {4, 1, 1};
    if (stage == Stage::Geometry)
      entry.geometry = {InputPrimitive::Triangle, PrimitiveTopology::TriangleStrip, 3, 1, 1};
    if (stage == Stage::Mesh)
      entry.mesh = {MeshTopology::Triangle, 3, 1};
    if (stage == Stage::Domain)
      entry.tessellation = {.domain = TessellatorDomain::Triangle, .inputControlPoints = 3};
    if (stage == Stage::Node)
      entry.node = {.id = {"main"}, .dispatchGrid = {1, 1, 1}};
    if (stage == Stage::Hull)
      addPatchConstantFunction();
    blocks = module.beginBody(declare("main"), blockCount);
  }

  FunctionId declare(llvm::StringRef name, llvm::ArrayRef<TypeId> parameters = {}) {
    return module.addFunction(name, module.functionType(types::Void, parameters));
  }

  Value add(InstructionKind kind, TypeId type, llvm::ArrayRef<Value> operands = {}) {
    return module.append({.kind = kind, .type = type}, operands);
  }
  Value branch(llvm::ArrayRef<Value> operands) { return add(InstructionKind::Br, types::Void, operands); }
  void leave() { add(InstructionKind::Ret, types::Void); }
  Value variable(TypeId type) { return add(InstructionKind::Alloca, module.pointerType(type), one); }

  /// Operands that are left out are undefined.
  InstructionId op(Opcode opcode, TypeId overload = types::Void, std::vector<Value> arguments = {}) {
    const Operation &row = operation(opcode);
    arguments.resize(row.operandCount);
    for (unsigned position = 0; position < row.operandCount; ++position)
      if (!arguments[position])
        arguments[position] = module.undef(module.operandType(row.operands[position], overload));
    return module.appendOperation(opcode, overload, arguments);
  }

  Value extract(Value result, unsigned member) {
    return add(InstructionKind::ExtractValue, module.memberType(module.typeOf(result), member),
               {result, Value::literal(member)});
  }

  Resource &resource(ResourceClass resourceClass, ResourceKind kind) {
    unsigned id = interface.resourcesOf(resourceClass).size();
    Resource &made = interface.resources.emplace_back();
    made = {.name = "resource" + std::to_string(id),
            .typeName = "Object" + std::to_string(unsigned(kind)),
            .properties = {resourceClass, kind},
            .space = 0,
            .firstRegister = id};
    auto number = std::make_shared<DataType>(DataType{.component = ComponentType::F32});
    if (isTyped(kind)) {
      made.properties.component = ComponentType::F32;
      made.properties.componentCount = 1;
    }
    if (isTyped(kind) || kind == ResourceKind::StructuredBuffer)
      made.contents = number;
    if (kind == ResourceKind::CBuffer)
      made.contents = std::make_shared<DataType>(
          DataType{.shape = DataType::Shape::Struct, .fields = {{"member", number}}, .cbufferSize = 4});
    if (kind == ResourceKind::CBuffer || kind == ResourceKind::StructuredBuffer)
      made.properties.size = 4;
    return made;
  }

  /// A handle, before shader model 6.6, of a new resource.
  Value handle(ResourceClass resourceClass, ResourceKind kind) {
    Value id = module.i32(*resource(resourceClass, kind).firstRegister);
    return op(Opcode::CreateHandle, types::Void, {module.i8(uint8_t(resourceClass)), id, id, module.i1(false)});
  }
  Value srv(ResourceKind kind) { return handle(ResourceClass::SRV, kind); }
  Value uav(ResourceKind kind) { return handle(ResourceClass::UAV, kind); }
  Value sampler() { return handle(ResourceClass::Sampler, ResourceKind::Sampler); }
  ResourceProperties &lastProperties() { return interface.resources.back().properties; }

  /// Adds a variable, and a load from it.
  void load(Global global) {
    Value address = module.addGlobal(global);
    if (module[global.valueType].kind == TypeKind::Array) {
      std::array path = {address, zero, zero};
      address = add(InstructionKind::GetElementPtr, module.elementPointerType(path), path);
    }
    add(InstructionKind::Load, module[module.typeOf(address)].element, address);
  }

  static SignatureElement element(llvm::StringRef name, unsigned columns = 1, unsigned index = 0) {
    return {.name = name.str(), .kind = semanticKind(name), .indices = {index}, .columns = columns};
  }

  /// Ends the code and derives the rest, if that has not been done.
  void finish() {
    if (std::exchange(isFinished, true))
      return;
    leave();
    llvm::Error error = finalize(program);
    EXPECT_FALSE(bool(error)) << llvm::toString(std::move(error));
  }

  Program program;
  Module &module = program.module;
  Interface &interface = program.interface;
  EntryPoint &entry = interface.entryPoints.emplace_back();
  Value zero = module.i32(0), one = module.i32(1), real = module.f32(1), column = module.i8(0);
  IdRange<Block> blocks;
  bool isFinished = false;

private:
  void addPatchConstantFunction() {
    entry.tessellation = {
        "patch", TessellatorDomain::Isoline, TessellatorPartitioning::Integer, TessellatorOutput::Line, 2, 2};
    entry.patchConstants = {element("SV_TessFactor")};
    entry.patchConstants[0].indices = {0, 1};
    module.beginBody(declare("patch"), 1);
    op(Opcode::StorePatchConstant, types::F32, {zero, zero, column, real});
    leave();
  }
};

} // namespace dxkiln::dxil
