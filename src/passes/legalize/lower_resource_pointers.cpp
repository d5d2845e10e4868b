// A pointer into a resource is a handle, an index and a byte offset. Through phis and selects those travel as separate
// values, one set for each type of handle that may arrive, beside a plain pointer and a number that says which is
// meant.
#include "passes/common/memory.h"
#include "passes/legalize/legalize.h"
#include "passes/legalize/resource_access.h"

#include <llvm/ADT/SetVector.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

enum class Part : uint8_t { Route, Handle, Index, Offset, Plain };

/// Route 0 is plain memory. Each other is one overload of the pointer marker.
constexpr unsigned PlainRoute = 0;

bool isRoot(const Value *value) { return ir::markerOf(value) == ir::Marker::ResourcePointer; }

bool hasIndexedMembers(Type *type) {
  return type->isArrayTy() || type->isVectorTy() || any_of(type->subtypes(), hasIndexedMembers);
}

class PointerLowering {
public:
  PointerLowering(Compilation &compilation, Function &function)
      : compilation_(compilation), builder_(compilation.builder), function_(function) {}

  bool run() {
    std::vector<Instruction *> order = instructionsInOrder(function_);
    findRoutes(order);
    if (compilation_.failed())
      return true;
    // Chosen first, because lowering a cmpxchg also erases the instructions that take its result apart.
    erase_if(order, [&](Instruction *instruction) {
      return routes_.contains(instruction) ||
             none_of(instruction->operand_values(), [&](Value *operand) { return routes_.contains(operand); });
    });
    for (Instruction *instruction : order) {
      lowerUser(*instruction);
      completeParts();
      if (compilation_.failed())
        return true;
    }
    for (auto &[pointer, routes] : routes_)
      cast<Instruction>(pointer)->dropAllReferences();
    for (auto &[pointer, routes] : routes_)
      cast<Instruction>(pointer)->eraseFromParent();
    return !routes_.empty();
  }

private:
  struct Route {
    HandleType resource;
    FunctionType *marker = nullptr;
  };
  struct Place {
    Value *index;
    Offset offset;
  };

  static bool passesPointer(const User *user) {
    return user->getType()->isPointerTy() &&
           isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, PHINode, SelectInst>(user);
  }

  unsigned routeOf(CallInst &root) {
    auto *known = find_if(known_, [&](const Route &route) { return route.marker == root.getFunctionType(); });
    if (known != known_.end())
      return known - known_.begin();
    known_.push_back({requireHandle(compilation_, root, root.getArgOperand(0)->getType()), root.getFunctionType()});
    return known_.size() - 1;
  }

  void spread(Value *from, unsigned route) {
    SmallVector<Value *> pending = {from};
    while (!pending.empty())
      if (Value *pointer = pending.pop_back_val(); routes_[pointer].insert(route))
        copy_if(pointer->users(), std::back_inserter(pending), passesPointer);
  }

  void findRoutes(ArrayRef<Instruction *> order) {
    for (Instruction *instruction : order)
      if (isRoot(instruction))
        spread(instruction, routeOf(*cast<CallInst>(instruction)));
    auto isPlain = [&](Value *input) {
      return input->getType()->isPointerTy() && !routes_.contains(input) && !isa<ConstantData>(input);
    };
    for (Instruction *instruction : order)
      if (isa<PHINode, SelectInst>(instruction) && routes_.contains(instruction) &&
          any_of(instruction->operand_values(), isPlain))
        spread(instruction, PlainRoute);
  }

  /// Whole elements go to the index, so that pointer arithmetic can walk through a buffer.
  Place placeOf(Value *pointer, unsigned route) {
    Offset steps;
    Value *base = steps.addSteps(pointer, compilation_.layout());
    Place place = {part(base, Part::Index, route), {}};
    place.offset.add(part(base, Part::Offset, route));
    int32_t stride = strideOf(route);
    int32_t elements = stride ? divideFloorSigned(steps.constant, stride) : 0;
    Offset moved = {elements, {}};
    place.offset = place.offset.plus(steps.constant - int64_t(elements) * stride);
    for (Offset::Step term : steps.terms) {
      if (stride && term.scale % stride == 0)
        moved.add(term.index, term.scale / stride);
      else
        place.offset.add(term.index, term.scale);
    }
    if (stride)
      place.index = builder_.binary(Instruction::Add, place.index, moved.emit(builder_));
    return place;
  }

  /// Zero where the index counts bytes or texels.
  int32_t strideOf(unsigned route) const {
    const HandleType &resource = known_[route].resource;
    bool hasElements = resource.properties.kind == dxil::ResourceKind::StructuredBuffer ||
                       resource.properties.kind == dxil::ResourceKind::TypedBuffer;
    return hasElements && !known_[route].marker->getParamType(1)->isVectorTy()
               ? int32_t(compilation_.layout().getTypeAllocSize(resource.contents))
               : 0;
  }

  /// An offset that may have left its element.
  void normalize(Place &place, Value *pointer, unsigned route) {
    int32_t stride = strideOf(route);
    bool indexesMember = isRoot(baseOf(pointer)) && stride && hasIndexedMembers(known_[route].resource.contents);
    if (!stride || place.offset.terms.empty() || indexesMember)
      return;
    place.offset.add(place.index, stride);
    Value *bytes = place.offset.emit(builder_), *size = builder_.getInt32(stride);
    place = {builder_.binary(Instruction::UDiv, bytes, size), {}};
    place.offset.add(builder_.binary(Instruction::URem, bytes, size));
  }

  Type *typeOfPart(Value *pointer, Part which, unsigned route) const {
    if (which == Part::Handle || which == Part::Index)
      return known_[route].marker->getParamType(which == Part::Index);
    return which == Part::Plain ? pointer->getType() : builder_.getInt32Ty();
  }

  /// Phis and selects get their operands in `completeParts`.
  Value *part(Value *pointer, Part which, unsigned route = PlainRoute) {
    auto routes = routes_.find(pointer);
    if (routes == routes_.end() && (which == Part::Plain || which == Part::Route))
      return which == Part::Plain ? pointer : builder_.getInt32(PlainRoute);
    if (routes == routes_.end() || (which != Part::Route && !routes->second.contains(route)))
      return UndefValue::get(typeOfPart(pointer, which, route));
    std::tuple key = {pointer, uint8_t(which), route};
    if (Value *known = parts_.lookup(key))
      return known;
    IRBuilderBase::InsertPointGuard guard(builder_);
    builder_.SetInsertPoint(cast<Instruction>(pointer));
    Value *made = makePart(*cast<Instruction>(pointer), which, route);
    return parts_[key] = made;
  }

  Value *makePart(Instruction &pointer, Part which, unsigned route) {
    Type *type = typeOfPart(&pointer, which, route);
    if (isRoot(&pointer))
      return which == Part::Route    ? builder_.getInt32(routes_[&pointer][0])
             : which == Part::Offset ? builder_.getInt32(0)
                                     : pointer.getOperand(which == Part::Index);
    if (isa<PHINode, SelectInst>(pointer)) {
      incomplete_.emplace_back(&pointer, which, route);
      if (isa<PHINode>(pointer))
        return builder_.CreatePHI(type, pointer.getNumOperands());
      return builder_.Insert(SelectInst::Create(pointer.getOperand(0), UndefValue::get(type), UndefValue::get(type)));
    }
    if (which == Part::Index || which == Part::Offset) {
      Place place = placeOf(&pointer, route);
      return which == Part::Index ? place.index : place.offset.emit(builder_);
    }
    if (which != Part::Plain)
      return part(baseOf(&pointer), which, route);
    Instruction *copy = pointer.clone();
    copy->setOperand(0, part(pointer.getOperand(0), which));
    return builder_.Insert(copy);
  }

  void completeParts() {
    // The builder stands at an instruction that is gone, where `part` must not put it back.
    builder_.ClearInsertionPoint();
    while (!incomplete_.empty()) {
      auto [pointer, which, route] = incomplete_.pop_back_val();
      auto *made = cast<Instruction>(part(pointer, which, route));
      if (auto *phi = dyn_cast<PHINode>(pointer))
        for (auto [input, from] : zip_equal(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(made)->addIncoming(part(input, which, route), from);
      else
        for (unsigned arm : {1, 2})
          made->setOperand(arm, part(pointer->getOperand(arm), which, route));
    }
  }

  void lowerUser(Instruction &user) {
    compilation_.before(user);
    if (auto *compare = dyn_cast<ICmpInst>(&user))
      return lowerComparison(*compare);

    Value *pointer = accessedPointer(user);
    if (!pointer || count_if(user.operand_values(), [&](Value *operand) { return routes_.contains(operand); }) >
                        int(routes_.contains(pointer)))
      return compilation_.refuse(user, "a pointer into a resource can be offset, selected, compared and accessed, but "
                                       "not kept in memory, made an integer or passed out");
    Values results =
        emitCases(builder_, part(pointer, Part::Route), routes_[pointer].getArrayRef(), [&](unsigned route) {
          Value *result = route == PlainRoute ? accessPlain(user, pointer) : accessResource(user, pointer, route);
          return isa<StoreInst>(user) ? Values() : Values{result};
        });
    replaceAtomic(builder_, user, results.empty() ? nullptr : results[0]);
  }

  Value *accessPlain(Instruction &access, Value *pointer) {
    Instruction *copy = access.clone();
    copy->replaceUsesOfWith(pointer, part(pointer, Part::Plain));
    builder_.Insert(copy);
    return isa<AtomicCmpXchgInst>(access) ? builder_.CreateExtractValue(copy, 0) : copy;
  }

  Value *accessResource(Instruction &access, Value *pointer, unsigned route) {
    Place place = placeOf(pointer, route);
    normalize(place, pointer, route);
    const HandleType &type = known_[route].resource;
    // A pointer that may also lead to a writable place is only stored through when it does.
    if (!isa<LoadInst>(access) && type.properties.resourceClass != dxil::ResourceClass::UAV &&
        routes_[pointer].size() > 1)
      return UndefValue::get(accessedType(access));
    ResourceAccess resource(compilation_, access, type, part(pointer, Part::Handle, route), place.index);
    if (auto *load = dyn_cast<LoadInst>(&access))
      return resource.load(place.offset, load->getAlign(), load->getType());
    auto *store = dyn_cast<StoreInst>(&access);
    if (!store)
      return resource.update(place.offset, access);
    resource.store(place.offset, store->getAlign(), store->getValueOperand());
    return nullptr;
  }

  /// Two pointers into one buffer, as at the end of a loop over it.
  void lowerComparison(ICmpInst &compare) {
    Value *left = compare.getOperand(0), *right = compare.getOperand(1);
    auto onlyRoute = [&](Value *pointer) {
      return routes_.lookup(pointer).size() == 1 ? routes_[pointer][0] : PlainRoute;
    };
    if (compare.isEquality() && isRoot(baseOf(left)) && isa<ConstantPointerNull>(right))
      return replace(compare, builder_.getInt1(compare.getPredicate() == CmpInst::ICMP_NE));
    unsigned route = onlyRoute(left);
    Value *handle = route == PlainRoute ? nullptr : onlyHandle(left);
    if (!handle || route != onlyRoute(right) || handle != onlyHandle(right) ||
        known_[route].marker->getParamType(1)->isVectorTy())
      return compilation_.refuse(compare, "only pointers into one buffer can be compared");
    auto bytes = [&](Value *pointer) {
      Place place = placeOf(pointer, route);
      place.offset.add(place.index, std::max(strideOf(route), 1));
      return place.offset.emit(builder_);
    };
    Value *first = bytes(left);
    replace(compare, builder_.compare(compare.getPredicate(), first, bytes(right)));
  }

  static Value *onlyHandle(Value *pointer) {
    Value *handle = nullptr;
    SmallSetVector<Value *, 8> web;
    web.insert(baseOf(pointer));
    for (size_t next = 0; next < web.size(); ++next) {
      auto *source = dyn_cast<Instruction>(web[next]);
      if (source && isa<PHINode, SelectInst>(source))
        web.insert_range(map_range(drop_begin(source->operand_values(), isa<SelectInst>(source)), baseOf));
      else if (source && isRoot(source) && (!handle || handle == source->getOperand(0)))
        handle = source->getOperand(0);
      else
        return nullptr;
    }
    return handle;
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  Function &function_;
  SmallVector<Route> known_ = {Route()};
  /// For each pointer that may lead into a resource, where it may lead.
  MapVector<Value *, SmallSetVector<unsigned, 2>> routes_;
  /// An index may be the result of an access that is replaced later.
  DenseMap<std::tuple<Value *, uint8_t, unsigned>, WeakTrackingVH> parts_;
  SmallVector<std::tuple<Instruction *, Part, unsigned>> incomplete_;
};

} // namespace

bool lowerResourcePointers(Compilation &compilation, Function &function) {
  return PointerLowering(compilation, function).run();
}

} // namespace dxkiln::passes
