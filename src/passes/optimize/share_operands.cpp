// Regroups float products and sums so that a pair of operands which several have in common is computed once.
// Products in a sum that have a factor in common take it once, as the taps of a symmetric filter do.
// `v * s * t` on a vector is the usual case: `s * t` first saves a multiplication for each further component.
#include "ir/fold.h"
#include "passes/common/control_flow.h"
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// The pairs of a tree grow with the square of this.
constexpr size_t MaxLeaves = 10;

struct Tree {
  BinaryOperator *root;
  SmallVector<Value *, 4> leaves;
};

BinaryOperator *asAssociative(Value *value) {
  auto *binary = dyn_cast<BinaryOperator>(value);
  bool isSumOrProduct =
      binary && (binary->getOpcode() == Instruction::FMul || binary->getOpcode() == Instruction::FAdd);
  return isSumOrProduct && ir::isFast(*binary) ? binary : nullptr;
}

bool isInnerNode(Value *value) {
  BinaryOperator *node = asAssociative(value),
                 *parent = node && node->hasOneUse() ? asAssociative(node->user_back()) : nullptr;
  return parent && parent->getOpcode() == node->getOpcode() && parent->getParent() == node->getParent();
}

class Sharer {
public:
  explicit Sharer(Compilation &compilation) : compilation_(compilation) {}

  bool run(Function &function) {
    for (Instruction *instruction : instructionsInOrder(function))
      if (BinaryOperator *root = asAssociative(instruction); root && !isInnerNode(root))
        collect(*root);
    bool changed = false;
    // Backwards, because a leaf may be the root of an earlier tree, and must be used before it is replaced.
    for (Tree &tree : reverse(trees_))
      changed |= regroup(tree);
    return changed;
  }

private:
  using Pair = std::tuple<BasicBlock *, unsigned, Value *, Value *>;

  static Pair pairOf(const BinaryOperator &root, Value *first, Value *second) {
    return {const_cast<BasicBlock *>(root.getParent()), root.getOpcode(), std::min(first, second),
            std::max(first, second)};
  }

  void collect(BinaryOperator &root) {
    SmallVector<Value *, MaxLeaves> leaves, pending = {root.getOperand(1), root.getOperand(0)};
    while (!pending.empty()) {
      Value *value = pending.pop_back_val();
      if (isInnerNode(value) && leaves.size() + pending.size() + 2 <= MaxLeaves)
        append_range(pending, reverse(cast<User>(value)->operands()));
      else
        leaves.push_back(value);
    }
    SmallDenseSet<Pair, 32> seen;
    for (size_t second = 1; second < leaves.size(); ++second)
      for (size_t first = 0; first < second; ++first)
        if (Pair pair = pairOf(root, leaves[first], leaves[second]); leaves.size() == 2 || seen.insert(pair).second)
          ++counts_[pair];
    if (leaves.size() > 2 || root.getOpcode() == Instruction::FAdd)
      trees_.push_back({&root, {leaves.begin(), leaves.end()}});
  }

  /// Combines the commonest pair of leaves, if any is common. Two constants always are.
  bool combineBestPair(BinaryOperator &root, SmallVectorImpl<Value *> &leaves, SmallVectorImpl<Value *> &shared) {
    unsigned most = 1;
    std::pair<size_t, size_t> best;
    for (size_t second = 1; second < leaves.size(); ++second) {
      for (size_t first = 0; first < second; ++first) {
        bool areNumbers = ir::isNumber(leaves[first]) && ir::isNumber(leaves[second]);
        if (areNumbers &&
            !cast<ConstantFP>(compilation_.builder.binary(root.getOpcode(), leaves[first], leaves[second]))
                 ->getValue()
                 .isNormal())
          continue;
        if (unsigned count = areNumbers ? UINT_MAX : counts_.lookup(pairOf(root, leaves[first], leaves[second]));
            count > most)
          std::tie(most, best) = std::pair(count, std::pair(first, second));
      }
    }
    if (most == 1)
      return false;
    shared.push_back(compilation_.before(root).binary(root.getOpcode(), leaves[best.first], leaves[best.second]));
    leaves.erase(leaves.begin() + best.second);
    leaves.erase(leaves.begin() + best.first);
    return true;
  }

  /// A product that only the sum of `root` uses, or null.
  static BinaryOperator *asTerm(Value *leaf, const BinaryOperator &root) {
    BinaryOperator *product = asAssociative(leaf);
    bool isTerm = product && product->getOpcode() == Instruction::FMul && product->getParent() == root.getParent();
    return isTerm && !product->hasNUsesOrMore(2) ? product : nullptr;
  }

  /// Turns one `a * k + b * k` into `(a + b) * k`. Not for halves, whose sum overflows easily.
  bool extractFactor(BinaryOperator &root, SmallVectorImpl<Value *> &leaves) {
    if (root.getOpcode() != Instruction::FAdd || root.getType()->isHalfTy())
      return false;
    for (Value **first = leaves.begin(); first != leaves.end(); ++first) {
      BinaryOperator *term = asTerm(*first, root);
      for (unsigned side = 0; term && side < 2; ++side) {
        Value *factor = term->getOperand(1 - side), *sum = term->getOperand(side);
        ir::Builder &builder = compilation_.before(root);
        Value **end = std::remove_if(first + 1, leaves.end(), [&](Value *leaf) {
          BinaryOperator *other = asTerm(leaf, root);
          if (!other || !is_contained(other->operand_values(), factor))
            return false;
          sum = builder.binary(Instruction::FAdd, sum, other->getOperand(other->getOperand(0) == factor));
          return true;
        });
        if (end == leaves.end())
          continue;
        leaves.erase(end, leaves.end());
        *first = builder.binary(Instruction::FMul, sum, factor);
        return true;
      }
    }
    return false;
  }

  bool regroup(Tree &tree) {
    SmallVector<Value *, MaxLeaves> leaves(tree.leaves.begin(), tree.leaves.end()), shared;
    while (tree.leaves.size() > 2 && combineBestPair(*tree.root, leaves, shared)) {
    }
    while (extractFactor(*tree.root, leaves)) {
    }
    if (leaves.size() == tree.leaves.size())
      return false;
    append_range(shared, leaves);
    Value *result = shared[0];
    for (Value *operand : drop_begin(shared))
      result = compilation_.builder.binary(tree.root->getOpcode(), result, operand);
    tree.root->replaceAllUsesWith(result);
    return true;
  }

  Compilation &compilation_;
  std::vector<Tree> trees_;
  /// In how many trees each pair occurs.
  DenseMap<Pair, unsigned> counts_;
};

} // namespace

bool shareOperands(Compilation &compilation, Function &function) { return Sharer(compilation).run(function); }

} // namespace dxkiln::passes
