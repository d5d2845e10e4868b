// RDAT: a library's resources, functions, nodes and subobjects, from which the runtime builds state objects.

#include "dxil/analysis/layout.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/analysis/usage.h"
#include "dxil/metadata/metadata.h"
#include "dxil/parts/parts.h"
#include "dxil/parts/runtime_tables.h"
#include "support/error.h"

#include <llvm/ADT/DenseSet.h>

namespace dxkiln::dxil {
namespace {

uint32_t resourceFlags(const Resource &resource) {
  const ResourceProperties &properties = resource.properties;
  return properties.globallyCoherent | properties.hasCounter << 1 | properties.rasterizerOrdered << 2 |
         resource.hasAtomic64Use << 4 | properties.reorderCoherent << 5;
}

enum class NodeAttribute : uint8_t {
  Id = 1,
  Threads,
  SharesInputOf,
  DispatchGrid,
  MaxRecursionDepth,
  LocalRootArgumentsTableIndex,
  MaxDispatchGrid
};

enum class PortAttribute : uint8_t {
  Target = 1,
  MaxRecords,
  MaxRecordsSharedWith,
  RecordSize,
  DispatchGrid,
  ArraySize,
  AllowSparseNodes,
  RecordAlignment
};

class RuntimeDataWriter {
public:
  RuntimeDataWriter(const Module &module, const Interface &interface)
      : module_(module), interface_(interface), layout_(module), tables_(interface.validatorAtLeast(7)) {
    for (FunctionId id : module.all<Function>())
      symbols_.push_back(symbolsUsedBy(module, module[id]));
  }

  Bytes write() {
    for (ResourceClass resourceClass : PartResourceOrder)
      for (auto [id, resource] : llvm::enumerate(interface_.resourcesOf(resourceClass)))
        addResource(*resource, id);
    addImports();

    std::vector<Requirements> requirements = findRequirements(module_, interface_).functions;
    llvm::StringMap<const EntryPoint *> entries;
    for (const EntryPoint &entry : interface_.entryPoints)
      entries[entry.function] = &entry;
    const EntryPoint plainFunction = {.stage = Stage::Library};
    for (FunctionId id : module_.all<Function>())
      if (const EntryPoint *entry = entries.lookup(module_[id].name); !module_[id].isDeclaration())
        addFunction(id, entry ? *entry : plainFunction, requirements[id.index]);

    if (interface_.validatorAtLeast(4))
      for (const Subobject &subobject : interface_.subobjects)
        addSubobject(subobject);
    return tables_.finish();
  }

private:
  void addResource(const Resource &resource, uint32_t id) {
    const ResourceProperties &properties = resource.properties;
    uint32_t record =
        tables_.record(RuntimeTable::Resources, {uint32_t(properties.resourceClass), uint32_t(properties.kind), id,
                                                 resource.spaceNumber(), resource.lowerBound(), resource.upperBound(),
                                                 tables_.string(resource.name), resourceFlags(resource)});
    if (Value symbol = module_.findGlobal(resource.symbolName()))
      resources_[symbol.bits()] = record;
  }

  /// The functions that another library must supply.
  void addImports() {
    std::vector<Value> used;
    for (const std::vector<Value> &symbols : symbols_)
      llvm::append_range(used, symbols);
    llvm::sort(used);
    for (Value symbol : used)
      if (const auto *function = module_.find<Function>(symbol); function && isImported(*function))
        imports_[symbol.bits()] = tables_.string(function->name);
  }

  /// The numbers that `known` has for the symbols of a function.
  std::vector<uint32_t> numbersFor(FunctionId function, const llvm::DenseMap<uint32_t, uint32_t> &known) const {
    std::vector<uint32_t> numbers;
    for (Value symbol : symbols_[function.index])
      if (auto found = known.find(symbol.bits()); found != known.end())
        numbers.push_back(found->second);
    return numbers;
  }

  void addFunction(FunctionId id, const EntryPoint &entry, const Requirements &requirements) {
    auto listOrNone = [&](llvm::ArrayRef<uint32_t> numbers) {
      return numbers.empty() ? NoRuntimeRecord : tables_.list(numbers);
    };
    std::vector<uint32_t> resources = numbersFor(id, resources_);
    llvm::sort(resources);
    Stage stage = entry.stage;
    bool hasAttributes = stage == Stage::AnyHit || stage == Stage::ClosestHit;
    bool hasPayload = hasAttributes || stage == Stage::Miss || stage == Stage::Callable;
    std::vector<uint32_t> words = {tables_.string(module_[id].name),
                                   tables_.string(metadata::unmangledName(module_[id].name)),
                                   listOrNone(resources),
                                   listOrNone(numbersFor(id, imports_)),
                                   uint32_t(stage),
                                   hasPayload ? entry.payloadSize : 0,
                                   hasAttributes ? entry.attributeSize : 0,
                                   uint32_t(requirements.features),
                                   uint32_t(requirements.features >> 32),
                                   requirements.stages,
                                   uint32_t(stage) << 16 | 6 << 4 | requirements.minorModel};
    if (interface_.validatorAtLeast(8)) {
      auto [least, most, preferred] = entry.waveSize;
      words.push_back((least & 0xFF) | ((most ? most : least) & 0xFF) << 8 | entry.node.isProgramEntry << 16);
      words.push_back(stage == Stage::Node ? addNode(entry, groupSharedSizeOf(id)) : NoRuntimeRecord);
    }
    tables_.record(RuntimeTable::Functions, words);
  }

  /// Of the variables that the function uses, with all that it calls.
  uint32_t groupSharedSizeOf(FunctionId function) const {
    uint32_t size = 0;
    llvm::DenseSet<uint32_t> seen;
    for (llvm::SmallVector<FunctionId> pending = {function}; !pending.empty();)
      for (Value symbol : symbols_[pending.pop_back_val().index]) {
        if (!seen.insert(symbol.bits()).second)
          continue;
        if (const auto *global = module_.find<Global>(symbol))
          size += global->addressSpace == GroupSharedAddressSpace ? layout_.sizeOf(global->valueType) : 0;
        else
          pending.push_back(symbol.as<FunctionId>());
      }
    return size;
  }

  uint32_t addNodeId(const NodeId &id) {
    return tables_.record(RuntimeTable::NodeIds, {tables_.string(id.name), id.index});
  }

  uint32_t addNode(const EntryPoint &entry, uint32_t groupSharedSize) {
    const NodeProperties &node = entry.node;
    std::vector<uint32_t> attributes;
    auto add = [&](NodeAttribute kind, uint32_t value) {
      attributes.push_back(tables_.record(RuntimeTable::NodeAttributes, {uint32_t(kind), value}));
    };
    auto addTriple = [&](NodeAttribute kind, const std::array<unsigned, 3> &numbers) {
      if (llvm::any_of(numbers, std::identity()))
        add(kind, tables_.list(numbers));
    };
    if (!node.id.name.empty())
      add(NodeAttribute::Id, addNodeId(node.id));
    addTriple(NodeAttribute::Threads, entry.threads);
    if (node.localRootArgumentsTableIndex)
      add(NodeAttribute::LocalRootArgumentsTableIndex, *node.localRootArgumentsTableIndex);
    if (!node.sharesInputOf.name.empty())
      add(NodeAttribute::SharesInputOf, addNodeId(node.sharesInputOf));
    addTriple(NodeAttribute::DispatchGrid, node.dispatchGrid);
    if (node.maxRecursionDepth)
      add(NodeAttribute::MaxRecursionDepth, node.maxRecursionDepth);
    addTriple(NodeAttribute::MaxDispatchGrid, node.maxDispatchGrid);

    uint32_t attributeList = tables_.list(attributes);
    uint32_t inputs = addPorts(node.inputs);
    uint32_t outputs = addPorts(node.outputs);
    return tables_.record(RuntimeTable::Nodes,
                          {uint32_t(node.launch), groupSharedSize, attributeList, outputs, inputs});
  }

  uint32_t addPorts(llvm::ArrayRef<NodePort> ports) {
    std::vector<uint32_t> records;
    for (const NodePort &port : ports)
      records.push_back(tables_.record(RuntimeTable::Ports, {port.flags, addPortAttributes(port)}));
    return tables_.list(records);
  }

  uint32_t addPortAttributes(const NodePort &port) {
    std::vector<uint32_t> attributes;
    auto add = [&](PortAttribute kind, uint32_t value) {
      attributes.push_back(tables_.record(RuntimeTable::PortAttributes, {uint32_t(kind), value}));
    };
    if (port.flags & NodePort::Output) {
      add(PortAttribute::Target, addNodeId(port.target));
      add(PortAttribute::ArraySize, port.arraySize);
    }
    if (port.maxRecords)
      add(PortAttribute::MaxRecords, port.maxRecords);
    else if (port.maxRecordsSharedWith)
      add(PortAttribute::MaxRecordsSharedWith, *port.maxRecordsSharedWith);
    if (port.allowSparseNodes)
      add(PortAttribute::AllowSparseNodes, 1);
    if (port.recordSize) {
      add(PortAttribute::RecordSize, port.recordSize);
      if (port.gridComponentCount)
        add(PortAttribute::DispatchGrid,
            (port.gridOffset & 0xFFFF) | (port.gridComponentCount & 3) << 16 | uint32_t(port.gridComponent) << 18);
      if (port.recordAlignment)
        add(PortAttribute::RecordAlignment, port.recordAlignment);
    }
    return tables_.list(attributes);
  }

  void addSubobject(const Subobject &subobject) {
    std::array<uint32_t, 6> words = {uint32_t(subobject.kind), tables_.string(subobject.name), subobject.values[0],
                                     subobject.values[1]};
    llvm::SmallVector<uint32_t> names;
    for (const std::string &name : subobject.names)
      names.push_back(tables_.string(name));
    switch (subobject.kind) {
    case SubobjectKind::GlobalRootSignature:
    case SubobjectKind::LocalRootSignature:
      words[2] = tables_.blob(subobject.rootSignature);
      words[3] = subobject.rootSignature.size();
      break;
    case SubobjectKind::SubobjectToExportsAssociation:
      names.resize(std::max<size_t>(names.size(), 1));
      words[2] = names[0];
      words[3] = tables_.list(llvm::ArrayRef(names).drop_front());
      break;
    case SubobjectKind::HitGroup:
      names.resize(3);
      llvm::copy(names, words.begin() + 3);
      break;
    default: break;
    }
    tables_.record(RuntimeTable::Subobjects, words);
  }

  const Module &module_;
  const Interface &interface_;
  Layout layout_;
  RuntimeTableWriter tables_;
  /// By function.
  std::vector<std::vector<Value>> symbols_;
  /// By symbol: a resource's record, and an imported function's name.
  llvm::DenseMap<uint32_t, uint32_t> resources_, imports_;
};

Subobject readSubobject(RuntimeTableReader &tables, uint32_t record) {
  auto field = [&](unsigned position) { return tables.field(RuntimeTable::Subobjects, record, position); };
  Subobject subobject = {tables.string(field(1)).str(), SubobjectKind(field(0))};
  auto addName = [&](uint32_t offset) { subobject.names.push_back(tables.string(offset).str()); };
  switch (subobject.kind) {
  case SubobjectKind::GlobalRootSignature:
  case SubobjectKind::LocalRootSignature: subobject.rootSignature = tables.blob(field(2), field(3)); break;
  case SubobjectKind::SubobjectToExportsAssociation:
    addName(field(2));
    llvm::for_each(tables.list(field(3)), addName);
    break;
  case SubobjectKind::HitGroup:
    subobject.values[0] = field(2);
    for (unsigned position : {3, 4, 5})
      addName(field(position));
    break;
  default: subobject.values = {field(2), field(3)};
  }
  return subobject;
}

} // namespace

Bytes runtimeDataPart(const Module &module, const Interface &interface) {
  return RuntimeDataWriter(module, interface).write();
}

llvm::Expected<std::vector<Subobject>> readSubobjects(llvm::ArrayRef<uint8_t> runtimeData) {
  RuntimeTableReader tables(runtimeData);
  std::vector<Subobject> subobjects;
  for (uint32_t record = 0; record < tables.recordCount(RuntimeTable::Subobjects) && tables.isSound(); ++record)
    subobjects.push_back(readSubobject(tables, record));
  if (!tables.isSound())
    return inputError("the RDAT part is malformed");
  return subobjects;
}

} // namespace dxkiln::dxil
