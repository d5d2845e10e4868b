// Reads entry points as Clang writes them: function attributes, and root signatures in metadata.
#include "passes/input/input.h"

#include "dxil/names.h"
#include "dxil/root_signature/root_signature.h"

namespace dxkiln::passes {
using namespace llvm;
using dxil::Stage;

namespace {

std::array<unsigned, 3> threeNumbers(Compilation &compilation, const Function &function, StringRef attribute) {
  std::array<unsigned, 3> numbers = {};
  if (!function.hasFnAttribute(attribute))
    return numbers;
  StringRef rest = function.getFnAttribute(attribute).getValueAsString();
  for (unsigned &number : numbers) {
    auto [text, after] = rest.split(',');
    if (text.trim().getAsInteger(10, number))
      compilation.refuse(function, "\"" + attribute + "\" must be three numbers, such as \"8,8,1\"");
    rest = after;
  }
  return numbers;
}

uint64_t pointeeSize(const Function &function, unsigned position) {
  Type *type = position < function.arg_size() ? function.getArg(position)->getPointeeInMemoryValueType() : nullptr;
  return type ? function.getDataLayout().getTypeAllocSize(type).getFixedValue() : 0;
}

/// The operands of a node, in order. One that is missing or of the wrong kind reads as zero.
class NodeReader {
public:
  NodeReader(const Metadata *node, bool &isMalformed) : isMalformed_(isMalformed) {
    if (const auto *tuple = dyn_cast_if_present<MDNode>(node))
      rest_ = tuple->operands();
    else
      isMalformed = true;
  }

  bool atEnd() const { return rest_.empty(); }
  Metadata *next() { return atEnd() ? nullptr : rest_.consume_front().get(); }
  NodeReader node() { return {next(), isMalformed_}; }
  StringRef text() {
    auto *string = expect(dyn_cast_if_present<MDString>(next()));
    return string ? string->getString() : "";
  }
  uint32_t number() {
    auto *constant = expect(mdconst::dyn_extract_or_null<ConstantInt>(next()));
    return constant ? uint32_t(constant->getLimitedValue()) : 0;
  }
  float real() {
    auto *constant = mdconst::dyn_extract_or_null<ConstantFP>(next());
    return expect(constant && constant->getType()->isFloatTy()) ? constant->getValue().convertToFloat() : 0;
  }
  dxil::Visibility visibility() {
    uint32_t value = number();
    expect(value <= uint32_t(dxil::Visibility::Mesh));
    return dxil::Visibility(value);
  }
  dxil::ResourceClass resourceClass(StringRef name) {
    constexpr StringLiteral Names[] = {"SRV", "UAV", "CBV", "Sampler"};
    const StringLiteral *found = find(Names, name);
    expect(found != std::end(Names));
    return dxil::ResourceClass(found - Names);
  }

private:
  template <typename Result> Result expect(Result result) {
    isMalformed_ |= !result;
    return result;
  }

  ArrayRef<MDOperand> rest_;
  bool &isMalformed_;
};

void readRootElement(NodeReader element, dxil::RootSignature &signature) {
  using Kind = dxil::RootParameter::Kind;
  StringRef name = element.text();
  if (name == "RootFlags") {
    signature.flags = element.number();
  } else if (name == "StaticSampler") {
    signature.samplers.push_back({element.number(),
                                  {element.number(), element.number(), element.number()},
                                  element.real(),
                                  element.number(),
                                  element.number(),
                                  element.number(),
                                  element.real(),
                                  element.real(),
                                  element.number(),
                                  element.number(),
                                  element.visibility()});
  } else if (name == "RootConstants") {
    signature.parameters.push_back({Kind::Constants,
                                    element.visibility(),
                                    {{dxil::ResourceClass::CBuffer, element.number(), element.number()}},
                                    element.number()});
  } else if (name.consume_front("Root")) {
    signature.parameters.push_back(
        {Kind::Descriptor,
         element.visibility(),
         {{element.resourceClass(name), element.number(), element.number(), 1, element.number()}}});
  } else {
    dxil::RootParameter &table = signature.parameters.emplace_back(Kind::Table, element.visibility());
    while (!element.atEnd()) {
      NodeReader clause = element.node();
      dxil::RootRange &range = table.ranges.emplace_back(clause.resourceClass(clause.text()));
      for (uint32_t *field : {&range.count, &range.firstRegister, &range.space, &range.offset, &range.flags})
        *field = clause.number();
    }
  }
}

} // namespace

std::optional<Stage> stageNamed(StringRef name) {
  std::optional<Stage> stage = dxil::stageNamed(name);
  return stage == Stage::Node ? std::nullopt : stage;
}

void readEntryAttributes(Compilation &compilation, const ReadOptions &options) {
  dxil::Interface &interface = compilation.interface;
  for (Function *function : compilation.definitions()) {
    std::optional<Stage> stage = stageNamed(function->getFnAttribute("hlsl.shader").getValueAsString());
    if (function->hasFnAttribute("hlsl.shader") && (!stage || stage == Stage::Library))
      return compilation.refuse(*function, "\"hlsl.shader\" names no stage");
    if (!stage && (compilation.isLibrary() || function->getName() != options.entryPoint))
      continue;
    bool lacksThreads = is_contained({Stage::Compute, Stage::Amplification}, stage.value_or(interface.stage)) &&
                        !function->hasFnAttribute("hlsl.numthreads");
    if (options.allowNoEntry && (lacksThreads || !function->arg_empty() || !function->getReturnType()->isVoidTy()))
      continue;
    dxil::EntryPoint &entry = interface.entryPoints.emplace_back();
    entry.name = entry.function = function->getName();
    entry.stage = stage.value_or(interface.stage);
    entry.threads = threeNumbers(compilation, *function, "hlsl.numthreads");
    entry.waveSize = threeNumbers(compilation, *function, "hlsl.wavesize");
    entry.payloadSize = pointeeSize(*function, 0);
    entry.attributeSize = pointeeSize(*function, 1);
    if (is_contained({Stage::Geometry, Stage::Hull, Stage::Domain, Stage::Mesh}, entry.stage))
      compilation.refuse(*function, "an entry point of this stage must be described by DXIL metadata");
    if (lacksThreads)
      compilation.refuse(*function, "the entry point needs the attribute \"hlsl.numthreads\"");
  }
  // Where nothing names a stage, as in IR for another target, a single entry point does.
  if (!options.stage && !stageNamed(compilation.module.getTargetTriple().getEnvironmentName()) &&
      interface.entryPoints.size() == 1)
    interface.stage = interface.entryPoints[0].stage;
}

void readRootSignatures(Compilation &compilation) {
  NamedMDNode *list = compilation.module.getNamedMetadata("dx.rootsignatures");
  if (!list)
    return;
  for (MDNode *node : list->operands()) {
    bool isMalformed = false;
    NodeReader description(node, isMalformed);
    auto *function = mdconst::dyn_extract_or_null<Function>(description.next());
    dxil::RootSignature signature;
    for (NodeReader elements = description.node(); !elements.atEnd();)
      readRootElement(elements.node(), signature);
    signature.minorVersion = description.number() - 1;
    if (isMalformed || signature.minorVersion > 1)
      return compilation.refuse("'dx.rootsignatures' is malformed, or of a version after 1.1");
    for (dxil::EntryPoint &entry : compilation.interface.entryPoints)
      if (function && entry.function == function->getName())
        entry.rootSignature = dxil::writeRootSignature(signature);
  }
}

} // namespace dxkiln::passes
