// The reflection of a library: its functions, and the resources that the RDAT part lists for each.
#include "reflection.h"
#include "resources.h"

#include "dxil/analysis/shader_flags.h"
#include "dxil/parts/runtime_tables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

namespace dxkiln::dxc {
namespace {

using dxil::RuntimeTable;

/// Positions in a record of RDAT's table of functions.
enum FunctionField : uint8_t { Symbol = 0, Resources = 2, Stage = 4, LowFeatures = 7, HighFeatures = 8 };

/// DXIL records no parameters.
struct NoParameter final : ID3D12FunctionParameterReflection {
  Status GetDesc(void *) override { return Status::Failed; }
};

/// Without a name, it is what a failed look-up returns.
class Function final : public ID3D12FunctionReflection {
public:
  explicit Function(ResourceTable &resources) : resources_(resources) {}

  /// False if the record names a resource that the library lacks.
  bool read(dxil::RuntimeTableReader &tables, uint32_t record, const char *name, bool earlyDepthStencil) {
    const auto field = [&](FunctionField position) { return tables.field(RuntimeTable::Functions, record, position); };
    for (const uint32_t index : tables.list(field(Resources))) {
      if (index >= resources_.bindings.size())
        return false;
      bindings_.insert(index);
      if (TypedBuffer *buffer = resources_.bufferOfBinding(index))
        buffers_.insert(buffer);
    }
    const uint64_t features = field(LowFeatures) | uint64_t(field(HighFeatures)) << 32;
    description_ = {.version = versionCode(dxil::Stage(field(Stage)), resources_.interface.shaderModel),
                    .buffers = uint32_t(buffers_.size()),
                    .bindings = uint32_t(bindings_.size()),
                    .requiredFeatures =
                        requirementFlags(features & ~dxil::function_feature::Derivatives, earlyDepthStencil),
                    .name = name};
    return true;
  }

  Status GetDesc(FunctionDescription *description) override {
    return description_.name ? give(description_, description) : Status::Failed;
  }

  TypedBuffer *GetConstantBufferByIndex(uint32_t index) override {
    return index < buffers_.size() ? buffers_[index] : &resources_.invalidBuffer;
  }
  Status GetResourceBindingDesc(uint32_t index, BindingDescription *description) override {
    return index < bindings_.size() ? resources_.binding(bindings_[index], description) : Status::InvalidArgument;
  }

  // By name, all that the library has can be found.
  TypedBuffer *GetConstantBufferByName(const char *name) override { return resources_.buffer(name); }
  ID3D12ShaderReflectionVariable *GetVariableByName(const char *name) override { return resources_.variable(name); }
  Status GetResourceBindingDescByName(const char *name, BindingDescription *description) override {
    return resources_.binding(name, description);
  }

  ID3D12FunctionParameterReflection *GetFunctionParameter(int32_t) override { return &noParameter_; }

private:
  ResourceTable &resources_;
  llvm::SetVector<uint32_t> bindings_;
  llvm::SetVector<TypedBuffer *> buffers_;
  FunctionDescription description_ = {};
  NoParameter noParameter_;
};

class LibraryReflection final : public Object<LibraryReflection, ID3D12LibraryReflection> {
public:
  explicit LibraryReflection(dxil::Interface interface) : resources_(std::move(interface)) {}

  bool readFunctions(llvm::ArrayRef<uint8_t> runtimeData) {
    llvm::StringSet<> testsDepthEarly;
    for (const dxil::EntryPoint &entry : resources_.interface.entryPoints)
      if (entry.earlyDepthStencil)
        testsDepthEarly.insert(entry.function);
    dxil::RuntimeTableReader tables(runtimeData);
    for (uint32_t record = 0; record < tables.recordCount(RuntimeTable::Functions) && tables.isSound(); ++record) {
      const llvm::StringRef symbol = tables.string(tables.field(RuntimeTable::Functions, record, Symbol));
      auto [known, isNew] = functions_.try_emplace(symbol.str(), resources_);
      if (!isNew || !known->second.read(tables, record, known->first.c_str(), testsDepthEarly.contains(symbol)))
        return false;
    }
    for (auto &[symbol, function] : functions_)
      inOrder_.push_back(&function);
    return tables.isSound();
  }

  Status GetDesc(LibraryDescription *description) override {
    return give({.functions = uint32_t(inOrder_.size())}, description);
  }

  ID3D12FunctionReflection *GetFunctionByIndex(int32_t index) override {
    return uint32_t(index) < inOrder_.size() ? inOrder_[index] : &invalidFunction_;
  }

private:
  ResourceTable resources_;
  std::map<std::string, Function> functions_;
  std::vector<Function *> inOrder_;
  Function invalidFunction_{resources_};
};

} // namespace

Ref<IUnknown> reflectLibrary(dxil::Interface interface, llvm::ArrayRef<uint8_t> runtimeData) {
  const auto library = llvm::makeIntrusiveRefCnt<LibraryReflection>(std::move(interface));
  return library->readFunctions(runtimeData) ? library : nullptr;
}

} // namespace dxkiln::dxc
