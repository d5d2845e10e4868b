// Builds one graph of data, memory and control dependence, and gathers the inputs behind every output in one pass
// over its strongly connected components.

#include "dxil/analysis/dependencies.h"

#include "dxil/analysis/control_flow.h"
#include "dxil/analysis/handles.h"
#include "dxil/analysis/packing.h"
#include "dxil/analysis/usage.h"

#include <bitset>

namespace dxkiln::dxil {
namespace {

constexpr unsigned SignatureComponents = MaxSignatureRegisters * 4;
constexpr uint32_t None = ControlFlow::None;

// The graph's first nodes are the sources: inputs, patch constants that are read, and the view's ID. Then come the
// outputs of each stream, and the patch constants that are written.
constexpr uint32_t ViewIdNode = 2 * SignatureComponents;
constexpr uint32_t SourceCount = ViewIdNode + 1;
constexpr uint32_t FixedNodes = SourceCount + (MaxStreams + 1) * SignatureComponents;
using Sources = std::bitset<SourceCount>;

uint32_t firstSource(SignatureKind kind) { return kind == SignatureKind::Input ? 0 : SignatureComponents; }

uint32_t firstOutput(SignatureKind kind, unsigned stream) {
  return SourceCount + (kind == SignatureKind::Output ? stream : MaxStreams) * SignatureComponents;
}

/// An edge leads from a node to one on which it depends. Besides the fixed ones, there is a node for each instruction,
/// for whether each block runs, for what each function returns, and for what each variable holds.
class GraphBuilder {
public:
  GraphBuilder(const Module &module, const EntryPoint &entry)
      : module_(module), entry_(entry), firstBlock_(FixedNodes + module.all<Instruction>().size()),
        firstResult_(firstBlock_ + module.all<Block>().size()), size_(firstResult_ + module.all<Function>().size()) {}

  Graph build() {
    edges_.reserve(module_.all<Instruction>().size() * 3);
    for (FunctionId function : reachableFunctions(module_, entry_))
      addFunction(function);
    return {size_, edges_};
  }

private:
  static uint32_t nodeOf(InstructionId instruction) { return FixedNodes + instruction.index; }
  uint32_t runs(uint32_t block) const { return firstBlock_ + blocks_.first + block; }
  void depend(uint32_t node, uint32_t on) { edges_.push_back({node, on}); }

  uint32_t contentOf(Value pointer) {
    auto [known, isNew] = contents_.try_emplace(underlyingObject(module_, pointer).bits(), size_);
    size_ += isNew;
    return known->second;
  }

  void addFunction(FunctionId id) {
    const Function &function = module_[id];
    blocks_ = function.blocks;
    if (blocks_.size() > 1) {
      ControlFlow flow = ControlFlow::of(module_, function);
      addControlDependence(flow);
      dominators_ = flow.dominators();
      claims_.assign(dominators_.size(), {});
    }
    for (uint32_t block = 0; block < blocks_.size(); ++block)
      for (InstructionId instruction : module_[blocks_[block]].instructions)
        addInstruction(instruction, block, id);
  }

  /// A branch decides on each block from its targets up to its post-dominator.
  void addControlDependence(const ControlFlow &flow) {
    std::vector<uint32_t> postDominators = flow.postDominators();
    std::vector<uint32_t> lastBranch(postDominators.size(), None);
    for (uint32_t branch = 0; branch < blocks_.size(); ++branch)
      for (uint32_t block : flow.successors[branch])
        for (; block < flow.exit() && block != postDominators[branch] && lastBranch[block] != branch;
             block = postDominators[block]) {
          lastBranch[block] = branch;
          depend(runs(block), nodeOf(module_[blocks_[branch]].instructions.back()));
        }
  }

  void addInstruction(InstructionId id, uint32_t block, FunctionId function) {
    const Instruction &instruction = module_[id];
    uint32_t node = nodeOf(id);
    if (block != 0)
      depend(node, runs(block));
    std::optional<SignatureAccess> access = signatureAccess(module_, entry_, instruction);
    if (access)
      addAccess(node, *access);
    // Of an output, only the value counts, not the row or the vertex.
    llvm::ArrayRef<Value> operands = instruction.operands;
    for (Value operand : access && access->stored ? llvm::ArrayRef(access->stored) : operands)
      if (auto source = operand.as<InstructionId>())
        depend(node, nodeOf(source));

    switch (instruction.kind) {
    case InstructionKind::Load: return depend(node, contentOf(instruction.operands[0]));
    case InstructionKind::AtomicRMW:
    case InstructionKind::CmpXchg: depend(node, contentOf(instruction.operands[0])); [[fallthrough]];
    case InstructionKind::Store: return depend(contentOf(instruction.operands[0]), node);
    case InstructionKind::Phi: addConstantChoices(id, block); [[fallthrough]];
    case InstructionKind::Select: return joinContents(id);
    case InstructionKind::Ret: return depend(firstResult_ + function.index, node);
    case InstructionKind::Call:
      if (instruction.opcode == Opcode::ViewID)
        depend(node, ViewIdNode);
      else if (!module_[instruction.callee].isDeclaration())
        depend(node, firstResult_ + instruction.callee.index);
      return;
    default: return;
    }
  }

  void addAccess(uint32_t node, const SignatureAccess &access) {
    const SignatureElement &element = *access.element;
    if (!element.hasRegister())
      return;
    bool isOutput = access.signature == SignatureKind::Output ||
                    (access.signature == SignatureKind::PatchConstant && entry_.stage != Stage::Domain);
    uint32_t first = isOutput ? firstOutput(access.signature, element.stream) : firstSource(access.signature);
    for (unsigned row = access.row.value_or(0); row <= access.row.value_or(element.rows() - 1); ++row) {
      uint32_t component = first + (element.startRow + row) * 4 + element.startColumn + access.column;
      access.stored ? depend(component, node) : depend(node, component);
    }
  }

  /// Variables that one pointer may reach are taken for one.
  void joinContents(InstructionId choice) {
    if (module_[module_[choice].type].kind != TypeKind::Pointer)
      return;
    for (Value operand : module_[choice].operands)
      if (module_.typeOf(operand) == module_[choice].type) {
        depend(contentOf(choice), contentOf(operand));
        depend(contentOf(operand), contentOf(choice));
      }
  }

  /// An instruction carries the conditions of its block into a phi, but a constant has no block. It counts as defined
  /// in the highest dominator of its edge that the phi's other values leave to it.
  void addConstantChoices(InstructionId phi, uint32_t phiBlock) {
    llvm::ArrayRef<Value> operands = module_[phi].operands;
    if (blocks_.size() == 1 || llvm::none_of(operands, [](Value operand) { return operand.isConstant(); }))
      return;
    auto source = [&](size_t position) { return operands[position + 1].index() - blocks_.first; };
    uint32_t top = dominators_[phiBlock];
    for (size_t position = 0; position < operands.size(); position += 2)
      claims_[source(position)] = {phi, operands[position]};
    for (size_t position = 0; position < operands.size(); position += 2)
      claimDominators(phi, operands[position], source(position), top);
    for (size_t position = 0; position < operands.size(); position += 2) {
      Claim own = {phi, operands[position]};
      if (!own.value.isConstant())
        continue;
      uint32_t block = source(position);
      if (claims_[block] == own)
        while (block != top && dominators_[block] != None && claims_[dominators_[block]] == own)
          block = dominators_[block];
      // A constant that holds the phi's own dominator holds all up to the entry, where nothing is conditional.
      if (block != top || claims_[block] != own)
        depend(nodeOf(phi), runs(block));
    }
  }

  /// Claims the dominators of `block` up to the value's definition, or to one that is claimed. That one is lost to both
  /// unless both values are constants.
  void claimDominators(InstructionId phi, Value value, uint32_t block, uint32_t top) {
    while (block != top && !module_[blocks_[block]].instructions.contains(value.as<InstructionId>())) {
      block = dominators_[block];
      if (block == None)
        return;
      Claim &claim = claims_[block];
      if (claim.phi == phi) {
        if (claim.value != value && !(claim.value.isConstant() && value.isConstant()))
          claim.value = {};
        return;
      }
      claim = {phi, value};
    }
  }

  struct Claim {
    InstructionId phi;
    Value value;
    bool operator==(const Claim &) const = default;
  };

  const Module &module_;
  const EntryPoint &entry_;
  uint32_t firstBlock_, firstResult_, size_;
  std::vector<Graph::Edge> edges_;
  llvm::DenseMap<uint32_t, uint32_t> contents_;
  // Of the current function.
  IdRange<Block> blocks_;
  std::vector<uint32_t> dominators_;
  std::vector<Claim> claims_;
};

/// Tarjan's algorithm, without recursion. The nodes of a component share their sources.
class SourceFinder {
public:
  explicit SourceFinder(Graph graph) : graph_(std::move(graph)), states_(graph_.size()), sets_(1) {}

  const Sources &sourcesOf(uint32_t node) {
    if (!states_[node].order)
      search(node);
    return sets_[states_[node].set];
  }

private:
  struct State {
    /// When it was found, counted from one.
    uint32_t order = 0;
    /// `None` until its component is complete.
    uint32_t set = None;
  };
  struct Frame {
    uint32_t node, nextEdge, lowest;
    size_t openBefore;
  };

  void enter(uint32_t node) {
    states_[node].order = ++found_;
    frames_.push_back({node, 0, found_, open_.size()});
    open_.push_back(node);
  }

  void search(uint32_t start) {
    for (enter(start); !frames_.empty();) {
      Frame &frame = frames_.back();
      if (llvm::ArrayRef<uint32_t> edges = graph_[frame.node]; frame.nextEdge < edges.size()) {
        uint32_t target = edges[frame.nextEdge++];
        if (!states_[target].order)
          enter(target);
        else if (states_[target].set == None)
          frame.lowest = std::min(frame.lowest, states_[target].order);
        continue;
      }
      Frame done = frame;
      frames_.pop_back();
      if (done.lowest == states_[done.node].order)
        complete(done.openBefore);
      else
        frames_.back().lowest = std::min(frames_.back().lowest, done.lowest);
    }
  }

  void complete(size_t openBefore) {
    llvm::ArrayRef<uint32_t> component = llvm::ArrayRef(open_).drop_front(openBefore);
    Sources sources;
    uint32_t set = 0;
    for (uint32_t node : component) {
      if (node < SourceCount)
        sources.set(node);
      for (uint32_t target : graph_[node])
        if (uint32_t other = states_[target].set; other != None && other != 0) {
          sources |= sets_[other];
          set = std::max(set, other);
        }
    }
    // Most nodes add nothing to the newest set that they depend on.
    if (sources != sets_[set]) {
      set = sets_.size();
      sets_.push_back(sources);
    }
    for (uint32_t node : component)
      states_[node].set = set;
    open_.resize(openBefore);
  }

  Graph graph_;
  std::vector<State> states_;
  std::vector<Sources> sets_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> open_;
  uint32_t found_ = 0;
};

unsigned componentCount(const Signature &signature, unsigned stream) {
  unsigned count = 0;
  for (const SignatureElement &element : signature)
    if (element.hasRegister() && element.stream == stream)
      count = std::max(count, (element.startRow + element.rows() - 1) * 4 + element.startColumn + element.columns);
  return std::min(count, SignatureComponents);
}

std::vector<DependencyTable> emptyTables(const EntryPoint &entry, bool usesViewId) {
  std::vector<DependencyTable> tables;
  auto add = [&](SignatureKind from, SignatureKind to, unsigned stream) {
    DependencyTable table = {from, to, stream, componentCount(entry.signature(from), 0),
                             componentCount(entry.signature(to), stream)};
    table.viewIdMask.resize(usesViewId && from == SignatureKind::Input ? table.maskWords() : 0);
    table.inputMasks.resize(size_t(table.inputCount) * table.maskWords());
    tables.push_back(std::move(table));
  };
  for (unsigned stream = 0; stream < (entry.stage == Stage::Geometry ? MaxStreams : 1); ++stream)
    add(SignatureKind::Input, SignatureKind::Output, stream);
  if (entry.stage == Stage::Hull || entry.stage == Stage::Mesh)
    add(SignatureKind::Input, SignatureKind::PatchConstant, 0);
  if (entry.stage == Stage::Domain)
    add(SignatureKind::PatchConstant, SignatureKind::Output, 0);
  return tables;
}

void fill(DependencyTable &table, SourceFinder &finder) {
  for (unsigned output = 0; output < table.outputCount; ++output) {
    const Sources &sources = finder.sourcesOf(firstOutput(table.to, table.stream) + output);
    uint32_t bit = 1U << output % 32;
    if (!table.viewIdMask.empty() && sources[ViewIdNode])
      table.viewIdMask[output / 32] |= bit;
    for (unsigned input = 0; input < table.inputCount; ++input)
      if (sources[firstSource(table.from) + input])
        table.inputMasks[input * table.maskWords() + output / 32] |= bit;
  }
}

} // namespace

// The serialised form is the number of inputs, then for each table the count that is new and the masks.

std::vector<uint32_t> findDependencies(const Module &module, const EntryPoint &entry, bool usesViewId) {
  std::vector<DependencyTable> tables = emptyTables(entry, usesViewId);
  std::optional<SourceFinder> finder;
  std::vector<uint32_t> words = {tables[0].inputCount};
  for (DependencyTable &table : tables) {
    if (!table.viewIdMask.empty() || !table.inputMasks.empty()) {
      if (!finder)
        finder.emplace(GraphBuilder(module, entry).build());
      fill(table, *finder);
    }
    words.push_back(table.from == SignatureKind::Input ? table.outputCount : table.inputCount);
    llvm::append_range(words, table.viewIdMask);
    llvm::append_range(words, table.inputMasks);
  }
  return words;
}

std::vector<DependencyTable> dependencyTables(const EntryPoint &entry, bool usesViewId) {
  std::vector<DependencyTable> tables = emptyTables(entry, usesViewId);
  size_t position = 1;
  for (DependencyTable &table : tables) {
    ++position;
    for (uint32_t &word : llvm::concat<uint32_t>(table.viewIdMask, table.inputMasks))
      word = position < entry.dependencies.size() ? entry.dependencies[position++] : 0;
  }
  return tables;
}

} // namespace dxkiln::dxil
