#include "hlsl/check/nodes.h"

#include "dxil/semantics.h"
#include "hlsl/ast/attributes.h"
#include "hlsl/ast/intrinsics.h"
#include "hlsl/ast/layout.h"

namespace dxkiln::hlsl {
namespace {

using dxil::NodeLaunch;
using Port = dxil::NodePort;

constexpr llvm::StringLiteral LaunchNames[] = {"", "broadcasting", "coalescing", "thread"};
constexpr unsigned MaxGridSide = 0xffff;
constexpr unsigned MaxGridSize = 0xffffff;
constexpr unsigned MaxRecursionDepth = 32;

/// The launch mode that takes an input of these flags.
NodeLaunch launchOf(uint32_t flags) {
  switch (flags & Port::DispatchRecord) {
  case Port::DispatchRecord: return NodeLaunch::Broadcasting;
  case Port::ThreadRecord: return NodeLaunch::Thread;
  default: return NodeLaunch::Coalescing;
  }
}

class NodeChecker {
public:
  NodeChecker(const Function &function, Diagnostics &diagnostics)
      : function_(function), attributes_(function.annotations.attributes), diagnostics_(diagnostics) {}

  dxil::NodeProperties check() {
    if (const Attribute *launch = findAttribute(attributes_, "NodeLaunch"))
      node_.launch = NodeLaunch(choiceOf(*launch));
    node_.isProgramEntry = findAttribute(attributes_, "NodeIsProgramEntry") != nullptr;
    node_.id = readId(attributes_, "NodeID").value_or(dxil::NodeId{function_.name->text.str()});
    node_.sharesInputOf = readId(attributes_, "NodeShareInputOf").value_or(dxil::NodeId());
    if (const Attribute *index = findAttribute(attributes_, "NodeLocalRootArgumentsTableIndex"))
      node_.localRootArgumentsTableIndex = number(*index->arguments[0]);
    if (const Attribute *depth = findAttribute(attributes_, "NodeMaxRecursionDepth"))
      node_.maxRecursionDepth = number(*depth->arguments[0], 0, MaxRecursionDepth);
    checkThreads();
    readGrids();
    if (!function_.result->isVoid())
      diagnostics_.error(function_.location, "a node returns nothing");
    for (const Variable *parameter : function_.parameters)
      readParameter(*parameter);
    if (node_.maxDispatchGrid[0] && (node_.inputs.empty() || !node_.inputs[0].gridComponentCount))
      diagnostics_.error(function_.location, "'NodeMaxDispatchGrid' needs an input record with SV_DispatchGrid");
    return node_;
  }

private:
  using Attributes = llvm::ArrayRef<Attribute>;

  /// `low` after an error.
  unsigned number(const Expr &argument, unsigned low = 0, unsigned high = UINT32_MAX) {
    int64_t value = argument.integer;
    if (value >= INT32_MIN && value <= UINT32_MAX && unsigned(value) >= low && unsigned(value) <= high)
      return value;
    diagnostics_.error(argument.location,
                       "this must be a constant integer from " + llvm::Twine(low) + " to " + llvm::Twine(high));
    return low;
  }

  std::optional<dxil::NodeId> readId(Attributes attributes, llvm::StringRef name) {
    const Attribute *id = findAttribute(attributes, name);
    if (!id)
      return std::nullopt;
    return dxil::NodeId{textOf(*id).str(), id->arguments.size() == 2 ? number(*id->arguments[1]) : 0};
  }

  std::string launchName() const { return ("a " + LaunchNames[unsigned(node_.launch)] + " node").str(); }

  void checkThreads() {
    const Attribute *threads = findAttribute(attributes_, "numthreads");
    if (!threads && node_.launch != NodeLaunch::Thread)
      diagnostics_.error(function_.location, launchName() + " needs the attribute 'numthreads'");
    else if (threads && node_.launch == NodeLaunch::Thread &&
             llvm::any_of(threads->arguments, [](const Expr *size) { return size->integer != 1; }))
      diagnostics_.error(threads->location, "a thread node has groups of one thread");
  }

  const Attribute *readGrid(llvm::StringRef name, std::array<unsigned, 3> &grid) {
    const Attribute *attribute = findAttribute(attributes_, name);
    if (!attribute)
      return nullptr;
    for (auto [side, argument] : llvm::zip(grid, attribute->arguments))
      side = number(*argument, 1, MaxGridSide);
    if (uint64_t(grid[0]) * grid[1] * grid[2] > MaxGridSize)
      diagnostics_.error(attribute->location, "a grid has at most " + llvm::Twine(MaxGridSize) + " groups");
    if (node_.launch != NodeLaunch::Broadcasting)
      diagnostics_.error(attribute->location, "only a broadcasting node has a grid");
    return attribute;
  }

  void readGrids() {
    const Attribute *fixed = readGrid("NodeDispatchGrid", node_.dispatchGrid);
    const Attribute *largest = readGrid("NodeMaxDispatchGrid", node_.maxDispatchGrid);
    if (fixed && largest)
      diagnostics_.error(largest->location, "a node has 'NodeDispatchGrid' or 'NodeMaxDispatchGrid', not both");
    else if (!fixed && !largest && node_.launch == NodeLaunch::Broadcasting)
      diagnostics_.error(function_.location, "a broadcasting node needs 'NodeDispatchGrid' or 'NodeMaxDispatchGrid'");
  }

  void findGridField(const Record &record, uint64_t offset, Port &port) {
    for (const Field *field : record.members) {
      const Annotations &annotations = field->annotations;
      if (field->type->isStruct())
        findGridField(*field->type->record, offset + layout_.offsetOf(*field), port);
      if (!annotations.semantic || annotations.semantic->text != "SV_DispatchGrid")
        continue;
      const Type *inner = field->type->isArray() ? field->type->element : field->type;
      bool isUnsigned = inner->scalar == Scalar::Uint || inner->scalar == Scalar::Uint16;
      if (port.gridComponentCount)
        diagnostics_.error(annotations.semanticLocation, "a record has only one SV_DispatchGrid");
      else if (!isUnsigned || !(inner->isScalar() || field->type->isVector()) || field->type->scalarCount > 3)
        diagnostics_.error(annotations.semanticLocation,
                           "SV_DispatchGrid is up to three unsigned integers of 16 or 32 bits");
      port.gridOffset = offset + layout_.offsetOf(*field);
      port.gridComponent = infoOf(inner->scalar).component;
      port.gridComponentCount = field->type->scalarCount;
    }
  }

  void forbid(const Variable &parameter, std::initializer_list<llvm::StringRef> names, llvm::StringRef user) {
    for (llvm::StringRef name : names)
      if (const Attribute *attribute = findAttribute(parameter.annotations.attributes, name))
        diagnostics_.error(attribute->location, "'" + name + "' applies only to " + user);
  }

  /// The two attributes that bound the records may be repeated, but only with the same argument.
  void checkOneLimit(Attributes attributes) {
    const Attribute *first = nullptr;
    for (const Attribute &attribute : attributes) {
      if (!attribute.info->name.starts_with("MaxRecords"))
        continue;
      first = first ? first : &attribute;
      const Expr &own = *attribute.arguments[0], &earlier = *first->arguments[0];
      bool areNames = own.kind == ExprKind::String && earlier.kind == ExprKind::String;
      if (areNames ? own.text->text != earlier.text->text : own.kind != earlier.kind || own.integer != earlier.integer)
        diagnostics_.error(attribute.location, "a parameter has only one 'MaxRecords' or 'MaxRecordsSharedWith'");
    }
  }

  unsigned sharedOutput(const Attribute &attribute, const Variable &parameter) {
    unsigned position = 0;
    for (const Variable *other : function_.parameters) {
      if (!other->type->in(NodeObject) || !(other->type->object->nodeFlags & Port::Output))
        continue;
      if (other != &parameter && other->name && other->name->text == textOf(attribute))
        return position;
      ++position;
    }
    diagnostics_.error(attribute.location, "'MaxRecordsSharedWith' must name another output of this node");
    return 0;
  }

  void readOutput(const Variable &parameter, Port &port) {
    Attributes attributes = parameter.annotations.attributes;
    port.target = readId(attributes, "NodeID").value_or(dxil::NodeId{parameter.name ? parameter.name->text.str() : ""});
    port.allowSparseNodes = findAttribute(attributes, "AllowSparseNodes") != nullptr;
    if (const Attribute *shared = findAttribute(attributes, "MaxRecordsSharedWith"))
      port.maxRecordsSharedWith = sharedOutput(*shared, parameter);
    const Attribute *size = findAttribute(attributes, "NodeArraySize");
    port.arraySize = size ? number(*size->arguments[0]) : 0;
    if (!findAttribute(attributes, "UnboundedSparseNodes"))
      return;
    if (size && port.arraySize != UINT32_MAX)
      diagnostics_.error(size->location, "an array with 'UnboundedSparseNodes' has no size");
    port.allowSparseNodes = true;
    port.arraySize = UINT32_MAX;
  }

  void checkInput(const Variable &parameter, const Port &port) {
    if (launchOf(port.flags) != node_.launch)
      diagnostics_.error(parameter.location, launchName() + " cannot take " + quote(parameter.type));
    else if (!node_.inputs.empty())
      diagnostics_.error(parameter.location, "a node has only one input");
    if (port.flags & Port::TrackInputSharing && !(parameter.type->object->nodeGroups & SharedInput))
      diagnostics_.error(parameter.location,
                         "an input with 'NodeTrackRWInputSharing' must be a RWDispatchNodeInputRecord");
  }

  void checkSystemValue(const Variable &parameter) {
    using enum dxil::SemanticKind;
    const Name *semantic = parameter.annotations.semantic;
    if (!semantic || node_.launch == NodeLaunch::Broadcasting)
      return;
    dxil::SemanticKind kind = dxil::semanticKind(semantic->text);
    if (node_.launch == NodeLaunch::Thread ? kind != Arbitrary : kind != GroupIndex && kind != GroupThreadID)
      diagnostics_.error(parameter.location, launchName() + " has no " + quote(semantic));
  }

  void readParameter(const Variable &parameter) {
    const Type *type = parameter.type;
    Port port = type->in(NodeObject) ? describeNodeObject(type) : Port();
    checkOneLimit(parameter.annotations.attributes);
    checkSystemValue(parameter);
    if (!(port.flags & Port::Output))
      forbid(parameter, {"MaxRecordsSharedWith", "AllowSparseNodes"}, "a node's output");
    if (!(port.flags & Port::NodeArray))
      forbid(parameter, {"NodeArraySize", "UnboundedSparseNodes"}, "an array of outputs");
    if (!(port.flags & Port::Output) && (!port.flags || node_.launch != NodeLaunch::Coalescing))
      forbid(parameter, {"MaxRecords"}, "an output, or the input of a coalescing node");
    if (type->isArray() && type->withoutArrays()->in(NodeObject))
      diagnostics_.error(parameter.location, "a node's parameter cannot be an array; outputs have 'NodeOutputArray'");
    if (!port.flags)
      return;
    if (type->object->nodeGroups & OutputRecords)
      return diagnostics_.error(parameter.location, "a node gets " + quote(type) + " from one of its outputs");
    if (type->element && type->element->isStruct())
      findGridField(*type->element->record, 0, port);
    if (const Attribute *limit = findAttribute(parameter.annotations.attributes, "MaxRecords"))
      port.maxRecords = number(*limit->arguments[0]);
    if (port.flags & Port::Output)
      readOutput(parameter, port);
    else
      checkInput(parameter, port);
    (port.flags & Port::Output ? node_.outputs : node_.inputs).push_back(std::move(port));
  }

  const Function &function_;
  Attributes attributes_;
  Diagnostics &diagnostics_;

  BufferLayout layout_;
  dxil::NodeProperties node_;
};

} // namespace

const Type *nodeObjectMadeBy(const Intrinsic &method, const Type *output, Types &types) {
  llvm::StringRef name = method.name;
  if (!name.consume_front("Get"))
    name = output->element ? "NodeOutput" : "EmptyNodeOutput";
  return types.object(findObject(name), output->element);
}

dxil::NodePort describeNodeObject(const Type *type) {
  Port port{type->object->nodeFlags};
  if (type->modifiers & GloballyCoherent)
    port.flags |= Port::GloballyCoherent;
  if (!type->element || !type->element->isStruct())
    return port;
  if (!(type->object->nodeGroups & OutputRecords) &&
      findAttribute(type->element->record->attributes, "NodeTrackRWInputSharing"))
    port.flags |= Port::TrackInputSharing;
  BufferLayout layout;
  port.recordSize = layout.sizeOf(type->element);
  port.recordAlignment = layout.alignmentOf(type->element);
  return port;
}

dxil::NodeProperties checkNode(const Function &function, Diagnostics &diagnostics) {
  return NodeChecker(function, diagnostics).check();
}

} // namespace dxkiln::hlsl
