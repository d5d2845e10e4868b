// Splits variables into slots, one for each constant offset, and builds SSA form for the slots.
// A private global counts as a variable of the one entry point that uses it.
#include "passes/common/described_array.h"
#include "passes/common/memory.h"
#include "passes/optimize/optimize.h"

#include <llvm/IR/Dominators.h>

#include <map>

namespace dxkiln::passes {
using namespace llvm;

namespace {

struct Slot {
  /// The value at the place that the walk has reached.
  Value *current;
  SmallVector<BasicBlock *, 2> writers;
  /// Whether some block reads it before writing it. Only then can it need phis.
  bool isLiveIn = false;
  /// With debug information, its position in its array, and the variables in that.
  uint64_t element = 0;
  SmallVector<DbgVariableRecord *, 0> declarations;
};

class Promoter {
public:
  Promoter(Compilation &compilation, Function &function) : compilation_(compilation), function_(function) {}

  bool run() {
    for (Instruction &instruction : function_.getEntryBlock())
      if (isa<AllocaInst>(instruction))
        split(instruction, nullptr);
    if (compilation_.isEntry(function_) && function_.use_empty())
      for (GlobalVariable *global : compilation_.globalsFor(function_))
        if (global->hasLocalLinkage() && global->getAddressSpace() == 0 && !global->isConstant())
          split(*global, global->getInitializer());
    if (slots_.empty())
      return false;
    for (Instruction *lifetime : lifetimes_)
      lifetime->eraseFromParent();
    dominators_.recalculate(function_);
    phis_.resize(function_.getMaxBlockNumber());
    findWriters();
    placePhis();
    rename();
    return true;
  }

private:
  void split(Value &variable, Constant *initializer) {
    Accesses accesses = accessesOf(variable);
    if (accesses.escapes)
      return;
    const DataLayout &layout = compilation_.layout();
    std::map<int64_t, SmallVector<Instruction *, 4>> byOffset;
    for (Instruction *access : concat<Instruction *>(accesses.loads, accesses.stores)) {
      std::optional<int64_t> offset = addressOf(accessedPointer(*access), layout).offset;
      if (!offset || access->getFunction() != &function_)
        return;
      byOffset[*offset].push_back(access);
    }
    SmallVector<Constant *> initial;
    int64_t end = INT64_MIN;
    for (auto &[offset, group] : byOffset) {
      Type *type = accessedType(*group.front());
      initial.push_back(initializer ? readConstant(initializer, offset, type, layout) : UndefValue::get(type));
      if (offset < end || !initial.back() ||
          any_of(group, [&](Instruction *other) { return accessedType(*other) != type; }))
        return;
      end = offset + int64_t(layout.getTypeStoreSize(type));
    }
    const auto declarations = compilation_.isHlsl ? declarationsOf(variable) : decltype(Slot::declarations)();
    for (auto [group, value] : zip_equal(byOffset, initial)) {
      for (Instruction *access : group.second)
        slotOf_[access] = slots_.size();
      slots_.push_back({value});
      if (declarations.empty())
        continue;
      slots_.back().element = group.first / layout.getTypeAllocSize(value->getType());
      slots_.back().declarations = declarations;
    }
    if (!initial.empty())
      append_range(lifetimes_, accesses.lifetimes);
  }

  void findWriters() {
    for (BasicBlock &block : function_) {
      for (Instruction &instruction : block) {
        auto found = isa<LoadInst, StoreInst>(instruction) ? slotOf_.find(&instruction) : slotOf_.end();
        if (found == slotOf_.end())
          continue;
        Slot &slot = slots_[found->second];
        if (!slot.writers.empty() && slot.writers.back() == &block)
          continue;
        if (isa<StoreInst>(instruction))
          slot.writers.push_back(&block);
        else
          slot.isLiveIn = true;
      }
    }
  }

  std::vector<SmallVector<BasicBlock *, 2>> dominanceFrontiers() {
    std::vector<SmallVector<BasicBlock *, 2>> frontiers(function_.getMaxBlockNumber());
    for (BasicBlock &join : function_) {
      for (BasicBlock *predecessor : predecessors(&join)) {
        for (DomTreeNode *node = dominators_[predecessor]; node != dominators_[&join]->getIDom();
             node = node->getIDom()) {
          auto &frontier = frontiers[node->getBlock()->getNumber()];
          if (!frontier.empty() && frontier.back() == &join)
            break;
          frontier.push_back(&join);
        }
      }
    }
    return frontiers;
  }

  void placePhis() {
    auto frontiers = dominanceFrontiers();
    for (auto [number, slot] : enumerate(slots_)) {
      while (slot.isLiveIn && !slot.writers.empty()) {
        for (BasicBlock *join : frontiers[slot.writers.pop_back_val()->getNumber()]) {
          auto &phis = phis_[join->getNumber()];
          if (!phis.empty() && phis.back().second == number)
            continue;
          phis.emplace_back(PHINode::Create(slot.current->getType(), 2, "", join->begin()), number);
          slot.writers.push_back(join);
        }
      }
    }
  }

  void assign(unsigned number, Value *value, Instruction &place) {
    Slot &slot = slots_[number];
    undo_.emplace_back(number, std::exchange(slot.current, value));
    if (!slot.declarations.empty())
      describeElement(slot.declarations, slot.element, value, place);
  }

  void renameIn(BasicBlock &block) {
    Instruction &first = *block.getFirstNonPHIIt();
    for (auto [phi, slot] : phis_[block.getNumber()])
      assign(slot, phi, first);
    for (Instruction &instruction : make_early_inc_range(block)) {
      auto found = isa<LoadInst, StoreInst>(instruction) ? slotOf_.find(&instruction) : slotOf_.end();
      if (found == slotOf_.end())
        continue;
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        assign(found->second, store->getValueOperand(), instruction);
      replace(instruction, isa<LoadInst>(instruction) ? slots_[found->second].current : nullptr);
    }
    for (BasicBlock *successor : successors(&block))
      for (auto [phi, slot] : phis_[successor->getNumber()])
        phi->addIncoming(slots_[slot].current, &block);
  }

  void rename() {
    // Each block with the length that the undo log had at the end of its immediate dominator.
    SmallVector<std::pair<DomTreeNode *, size_t>> pending = {{dominators_.getRootNode(), 0}};
    while (!pending.empty()) {
      auto [node, length] = pending.pop_back_val();
      for (; undo_.size() > length; undo_.pop_back())
        slots_[undo_.back().first].current = undo_.back().second;
      renameIn(*node->getBlock());
      for (DomTreeNode *child : node->children())
        pending.emplace_back(child, undo_.size());
    }
  }

  Compilation &compilation_;
  Function &function_;
  DominatorTree dominators_;
  std::vector<Slot> slots_;
  DenseMap<Instruction *, unsigned> slotOf_;
  SmallVector<Instruction *> lifetimes_;
  std::vector<SmallVector<std::pair<PHINode *, unsigned>, 0>> phis_;
  std::vector<std::pair<unsigned, Value *>> undo_;
};

} // namespace

bool promoteVariables(Compilation &compilation, Function &function) { return Promoter(compilation, function).run(); }

} // namespace dxkiln::passes
