// Entry points: what each stage makes of a function's parameters and result.
#include "hlsl/ast/call_graph.h"
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/mangling.h"

namespace dxkiln::hlsl {

using dxil::Opcode;
using dxil::Stage;
using Point = dxil::SignaturePoint;

class Emitter::StageBinder {
public:
  StageBinder(Emitter &emitter, bool isPatchConstantFunction)
      : emitter_(emitter), entry_(*emitter.entry_), stage_(entry_.stage),
        isPatchConstantFunction_(isPatchConstantFunction) {}

  /// Makes the signatures. The places that the parameters stand for are in `inputs` and `outputs`.
  void declare(const Function &function) {
    if (!function.result->isVoid())
      result = declareOutput(function.result, function.annotations, function.location);
    for (const Variable *parameter : function.parameters) {
      const Type *type = parameter->type;
      if (parameter->annotations.meshRole != MeshRole::None) {
        direct.emplace_back(parameter, declareMeshParameter(*parameter));
      } else if (type->in(NodeObject)) {
        direct.emplace_back(parameter, emitter_.declareNodePort(function, *parameter));
      } else if (type->in(Stream)) {
        direct.emplace_back(parameter, declareStream(*parameter));
      } else if (type->in(Patch) || parameter->annotations.primitive != dxil::InputPrimitive::Undefined) {
        inputs.emplace_back(parameter, declareVertices(*parameter));
      } else if (parameter->annotations.isUniform) {
        fail(*parameter, "is uniform; an entry point takes its uniforms from globals");
      } else {
        if (parameter->isOut)
          outputs.emplace_back(parameter, declareOutput(type, parameter->annotations, parameter->location));
        if (parameter->isIn)
          inputs.emplace_back(parameter,
                              emitter_.declareSignature(inputUse(), type, parameter->annotations, parameter->location));
      }
    }
  }

  std::optional<Place> result;
  /// `direct` parameters are written as the shader runs, and `outputs` when it returns.
  llvm::SmallVector<std::pair<const Variable *, Place>, 4> inputs, outputs, direct;

private:
  Place fail(const Variable &parameter, const llvm::Twine &why) {
    emitter_.error(parameter.location, quote(parameter.name) + " " + why);
    return {};
  }

  /// For a fault of the parameters together.
  Place failFunction(const Variable &parameter, const llvm::Twine &why) {
    emitter_.error(emitter_.statement_, quote(parameter.name) + " " + why);
    emitter_.diagnostics_.note(parameter.location, "it is declared here");
    return {};
  }

  SignatureUse inputUse() {
    static constexpr Point Points[] = {Point::PixelIn, Point::VertexIn, Point::GeometryIn, Point::HullIn,
                                       Point::DomainIn};
    if (stage_ == Stage::Domain)
      return {entry_.patchConstants, Point::DomainIn, Opcode::LoadPatchConstant};
    Point point = isPatchConstantFunction_         ? Point::PatchConstantIn
                  : stage_ < Stage::Compute        ? Points[unsigned(stage_)]
                  : stage_ == Stage::Mesh          ? Point::MeshIn
                  : stage_ == Stage::Amplification ? Point::AmplificationIn
                                                   : Point::ComputeIn;
    return {entry_.inputs, point, Opcode::LoadInput};
  }

  Place declareOutput(const Type *type, const Annotations &annotations, Location location) {
    std::optional<Point> point = dxil::signaturePoint(stage_, dxil::SignatureKind::Output);
    if (!point || stage_ == Stage::Geometry || stage_ == Stage::Mesh) {
      emitter_.error(location, "an entry point of this stage returns nothing and has no plain 'out' parameters");
      return {};
    }
    if (isPatchConstantFunction_)
      return emitter_.declareSignature({entry_.patchConstants, Point::PatchConstantOut, Opcode::StorePatchConstant},
                                       type, annotations, location);
    return emitter_.declareSignature({entry_.outputs, *point, Opcode::StoreOutput}, type, annotations, location);
  }

  Place perVertex(const SignatureUse &use, const Variable &parameter) {
    Place place = emitter_.declareSignature(use, parameter.type->element, parameter.annotations, parameter.location);
    place.type = parameter.type;
    place.awaitsVertex = true;
    return place;
  }

  /// A patch constant function reads the elements of the hull shader's own signature.
  Place shareElements(const dxil::Signature &signature, Point point, Opcode opcode, const Variable &parameter) {
    dxil::Signature own;
    Place place = perVertex({own, point, opcode}, parameter);
    for (SignatureLeaf &leaf : llvm::MutableArrayRef(const_cast<SignatureLeaf *>(place.signature),
                                                     own.empty() ? 0 : parameter.type->element->leafCount)) {
      const dxil::SignatureElement &wanted = own[leaf.element];
      auto found = llvm::find_if(signature, [&](const dxil::SignatureElement &element) {
        return llvm::StringRef(element.name).equals_insensitive(wanted.name) && element.indices == wanted.indices &&
               element.columns == wanted.columns && element.component == wanted.component;
      });
      if (found == signature.end())
        return fail(parameter, "has the element '" + wanted.name + "', which the hull shader's control points lack");
      leaf.element = found - signature.begin();
    }
    return place;
  }

  Place declareVertices(const Variable &parameter) {
    const Type *type = parameter.type;
    bool isOutputPatch = type->in(Patch) && type->object->name == "OutputPatch";
    if (type->in(Patch) && (type->count > 32 || parameter.isOut))
      return fail(parameter, "must be an input of at most 32 control points");
    if (stage_ == Stage::Geometry && !isOutputPatch)
      return declarePrimitive(parameter);
    if (!type->in(Patch) ||
        (stage_ == Stage::Domain ? !isOutputPatch
                                 : stage_ != Stage::Hull || (isOutputPatch && !isPatchConstantFunction_)))
      return fail(parameter, "cannot be a parameter of this stage");
    if (std::exchange(hasPatch_[isOutputPatch], true))
      return failFunction(parameter, "is a second patch of its kind");
    dxil::TessellationProperties &tessellation = entry_.tessellation;
    if (isPatchConstantFunction_) {
      unsigned expected = isOutputPatch ? tessellation.outputControlPoints : tessellation.inputControlPoints;
      if (type->count != expected && (isOutputPatch || !entry_.inputs.empty()))
        return fail(parameter, "must have the hull shader's " + llvm::Twine(expected) + " control points");
      if (!isOutputPatch)
        tessellation.inputControlPoints = type->count;
      return isOutputPatch
                 ? shareElements(entry_.outputs, Point::HullControlPointOut, Opcode::LoadOutputControlPoint, parameter)
                 : shareElements(entry_.inputs, Point::HullControlPointIn, Opcode::LoadInput, parameter);
    }
    tessellation.inputControlPoints = type->count;
    return perVertex(
        {entry_.inputs, isOutputPatch ? Point::DomainControlPointIn : Point::HullControlPointIn, Opcode::LoadInput},
        parameter);
  }

  Place declarePrimitive(const Variable &parameter) {
    using enum dxil::InputPrimitive;
    const Type *type = parameter.type;
    auto primitive = type->in(Patch) ? dxil::InputPrimitive(unsigned(ControlPointPatch1) + type->count - 1)
                                     : parameter.annotations.primitive;
    unsigned vertices = primitive == LineWithAdjacency       ? 4
                        : primitive == TriangleWithAdjacency ? 6
                                                             : unsigned(primitive);
    if (!type->in(Patch) && (!type->isArray() || type->count != vertices))
      return fail(parameter, "must be an array of its primitive's " + llvm::Twine(vertices) + " vertices");
    if (dxil::InputPrimitive earlier = std::exchange(entry_.geometry.input, primitive);
        earlier != Undefined && earlier != primitive)
      return fail(parameter, "has another primitive than the parameter before it");
    return perVertex({entry_.inputs, dxil::SignaturePoint::GeometryVertexIn, Opcode::LoadInput}, parameter);
  }

  Place declareStream(const Variable &parameter) {
    using enum dxil::PrimitiveTopology;
    unsigned stream = emitter_.streams_.size();
    char kind = parameter.type->object->name[0];
    dxil::PrimitiveTopology topology = kind == 'P' ? PointList : kind == 'L' ? LineStrip : TriangleStrip;
    if (stage_ != Stage::Geometry || !parameter.isOut || !parameter.isIn || stream == 4)
      return fail(parameter, "must be one of at most four 'inout' streams of a geometry shader");
    if (dxil::PrimitiveTopology earlier = std::exchange(entry_.geometry.topology, topology);
        stream && (earlier != PointList || topology != PointList))
      return failFunction(parameter, "is one of several streams, which must all hold points");
    entry_.geometry.streamMask |= 1U << stream;
    emitter_.streams_.push_back(
        emitter_.declareSignature({entry_.outputs, Point::GeometryOut, Opcode::StoreOutput, stream},
                                  parameter.type->element, parameter.annotations, parameter.location));
    return emitter_.temporary(parameter.type, emitter_.builder_.getInt32(stream));
  }

  Place declareMeshParameter(const Variable &parameter) {
    const Type *type = parameter.type;
    MeshRole role = parameter.annotations.meshRole;
    if (stage_ != Stage::Mesh || std::exchange(hasRole_[unsigned(role)], true))
      return fail(parameter, "has a role that only one parameter of a mesh shader can have");
    if (role == MeshRole::Payload) {
      if (!type->isStruct() || type->hasObject || parameter.isOut)
        return fail(parameter, "must be an input struct without objects");
      entry_.payloadSize = emitter_.resources_->naturalLayout.sizeOf(type);
      return emitter_.pointerPlace(type, emitter_.builder_.op(Opcode::GetMeshPayload, emitter_.memoryTypeOf(type)));
    }
    if (!type->isArray() || parameter.isIn || type->count > 256)
      return fail(parameter, "must be an 'out' array of at most 256 elements");
    dxil::MeshProperties &mesh = entry_.mesh;
    if (role == MeshRole::Vertices) {
      mesh.maxVertices = type->count;
      return perVertex({entry_.outputs, Point::MeshOut, Opcode::StoreVertexOutput}, parameter);
    }
    if (unsigned earlier = std::exchange(mesh.maxPrimitives, type->count); earlier && earlier != type->count)
      return fail(parameter, "must be as long as the other array of primitives");
    if (role == MeshRole::Primitives)
      return perVertex({entry_.patchConstants, Point::MeshPrimitiveOut, Opcode::StorePrimitiveOutput}, parameter);
    if (!type->element->isVector() || type->element->scalar != Scalar::Uint ||
        type->element->columns != (mesh.topology == dxil::MeshTopology::Line ? 2 : 3))
      return fail(parameter, "must hold uint2 for lines, or uint3 for triangles");
    static constexpr SignatureLeaf Indices[] = {{Opcode::EmitIndices}, {Opcode::EmitIndices}, {Opcode::EmitIndices}};
    Place place{.kind = Place::Kind::Signature, .awaitsVertex = true, .type = type};
    place.signature = Indices;
    return place;
  }

  Emitter &emitter_;
  dxil::EntryPoint &entry_;
  Stage stage_;
  bool isPatchConstantFunction_;
  bool hasPatch_[2] = {};
  bool hasRole_[5] = {};
};

const Function *Emitter::findFunction(llvm::StringRef name, Location use, const llvm::Twine &role) {
  const Function *found = nullptr;
  for (const Function &function : unit_.functions) {
    if (function.name->text != name.rsplit("::").second && function.name->text != name)
      continue;
    if (!function.body || function.isSuperseded || function.origin ||
        qualify(function.scope, function.name->text) != name)
      continue;
    if (found && use.isInvalid()) {
      error(function.location, role + " '" + name + "' is overloaded");
      return nullptr;
    }
    found = &function;
  }
  if (!found)
    error(use, role + " '" + name + "' is not defined");
  return found;
}

/// Adds a clip distance for each plane: its product with the position that has just been stored.
void Emitter::emitClipPlanes(const Attribute &planes) {
  Values position(4, builder_.number(Scalar::Float, 0));
  for (llvm::Instruction &instruction : *builder_.GetInsertBlock()) {
    if (ir::opcodeOf(&instruction) != Opcode::StoreOutput)
      continue;
    auto operands = ir::arguments(llvm::cast<llvm::CallInst>(instruction));
    if (entry_->outputs[*constantOf(operands[0])].kind == dxil::SemanticKind::Position &&
        operands[3]->getType()->isFloatTy())
      position[*constantOf(operands[2])] = operands[3];
  }
  for (auto [at, plane] : llvm::enumerate(planes.arguments)) {
    Annotations annotations{source_.intern("SV_ClipDistance" + std::to_string(at)), plane->location};
    Values operands = position;
    operands.append(values(*plane));
    store(declareSignature({entry_->outputs, Point::VertexOut, Opcode::StoreOutput}, unit_.types.scalar(Scalar::Float),
                           annotations, plane->location),
          builder_.op(Opcode::Dot4, builder_.getFloatTy(), operands));
  }
}

void Emitter::emitClassicStage(const Function &function, bool isPatchConstantFunction) {
  std::string symbol = isPatchConstantFunction ? entry_->tessellation.patchConstantFunction : entry_->function;
  Lifetime lifetime(*this);
  beginFunction(llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                       llvm::Function::ExternalLinkage, symbol, *shader_.module),
                &function);
  locate(function.location);
  streams_.clear();
  systemValues_ = {};
  StageBinder binder(*this, isPatchConstantFunction);
  binder.declare(function);

  if (diagnostics_.hasErrors())
    return;
  for (auto &[parameter, place] : binder.direct)
    bind(*parameter, place);
  for (auto &[parameter, place] : binder.inputs)
    bindValue(*parameter, place);
  for (auto &[parameter, place] : binder.outputs)
    if (!parameter->isIn)
      bind(*parameter, allocateFor(*parameter));
  Place result = inlineBody(function);
  // In a debugger, the outputs are written at the last statement.
  locate(options_.debugInfo && !function.body->children.empty() ? function.body->children.back()->location
                                                                : function.location);
  if (binder.result)
    store(*binder.result, load(result));
  for (auto &[parameter, place] : binder.outputs)
    store(place, load(*bindingOf(*parameter)));
  if (const Attribute *planes = findAttribute(function.annotations.attributes, "clipplanes"))
    emitClipPlanes(*planes);
  builder_.CreateRetVoid();
}

void Emitter::emitEntryPoint(const Function &function, Stage stage, llvm::StringRef exportedName) {
  llvm::SaveAndRestore current(entry_, &shader_.interface.entryPoints.emplace_back());
  bool isRayStage = stage > Stage::Library && stage <= Stage::Callable;
  entry_->name = exportedName.empty() ? function.name->text : exportedName;
  entry_->function = isRayStage ? mangle(function, entry_->name) : entry_->name;
  entry_->stage = stage;
  readAttributes(function);
  if (isRayStage)
    return emitRayStage(function);
  if (stage == Stage::Node)
    readNodeAttributes(function);
  const Function *patchConstants = nullptr;
  if (std::string &name = entry_->tessellation.patchConstantFunction;
      stage == Stage::Hull && !diagnostics_.hasErrors()) {
    patchConstants = findFunction(name, function.location, "the patch constant function");
    if (patchConstants)
      name = mangle(*patchConstants, patchConstants->name->text);
  }
  emitClassicStage(function, false);
  if (!patchConstants)
    return;
  if (calleesOf(function).contains(patchConstants) || calleesOf(*patchConstants).contains(&function)) {
    return error(function.location, "a hull shader and its patch constant function must not call each other");
  }
  emitClassicStage(*patchConstants, true);
  entry_->tessellation.inputControlPoints = std::max(1U, entry_->tessellation.inputControlPoints);
}

} // namespace dxkiln::hlsl
