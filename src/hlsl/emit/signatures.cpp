// Flattens an entry point's parameters into signature elements, and reads and writes those.
#include "hlsl/emit/emitter.h"

#include <map>

namespace dxkiln::hlsl {

using dxil::Opcode;
using dxil::SemanticKind;
using dxil::SemanticUse;
using llvm::Value;

namespace {

constexpr unsigned MaxSignatureScalars = 1024;

/// The operation that reads a system value which is not read from the signature.
Opcode systemOperation(SemanticKind kind) {
  switch (kind) {
  case SemanticKind::DispatchThreadID: return Opcode::ThreadId;
  case SemanticKind::GroupID: return Opcode::GroupId;
  case SemanticKind::GroupThreadID: return Opcode::ThreadIdInGroup;
  case SemanticKind::GroupIndex: return Opcode::FlattenedThreadIdInGroup;
  case SemanticKind::DomainLocation: return Opcode::DomainLocation;
  case SemanticKind::OutputControlPointID: return Opcode::OutputControlPointID;
  case SemanticKind::PrimitiveID: return Opcode::PrimitiveID;
  case SemanticKind::GSInstanceID: return Opcode::GSInstanceID;
  case SemanticKind::SampleIndex: return Opcode::SampleIndex;
  case SemanticKind::Coverage: return Opcode::Coverage;
  case SemanticKind::InnerCoverage: return Opcode::InnerCoverage;
  case SemanticKind::StartVertexLocation: return Opcode::StartVertexLocation;
  case SemanticKind::StartInstanceLocation: return Opcode::StartInstanceLocation;
  case SemanticKind::ViewID: return Opcode::ViewID;
  default: return Opcode::None;
  }
}

/// What `-Gec` makes of a semantic of Direct3D 9.
llvm::StringRef modernName(llvm::StringRef name, dxil::SignaturePoint point) {
  using enum dxil::SignaturePoint;
  for (auto [old, where, modern] : {std::tuple{"COLOR", PixelOut, "SV_Target"},
                                    {"DEPTH", PixelOut, "SV_Depth"},
                                    {"POSITION", VertexOut, "SV_Position"},
                                    {"VPOS", PixelIn, "SV_Position"}})
    if (point == where && name.equals_insensitive(old))
      return modern;
  return name;
}

/// A semantic that counts its index up over all that it covers.
struct Semantic {
  llvm::StringRef name;
  unsigned nextIndex = 0;
  Location location;

  explicit Semantic(const Annotations &annotations) : location(annotations.semanticLocation) {
    llvm::StringRef text = annotations.semantic->text;
    name = text.rtrim("0123456789");
    text.drop_front(name.size()).getAsInteger(10, nextIndex);
  }
};

} // namespace

class Emitter::SignatureBuilder {
public:
  SignatureBuilder(Emitter &emitter, const SignatureUse &use, SignatureLeaf *leaves)
      : emitter_(emitter), use_(use), leaves_(leaves) {}

  void visit(const Type *type, unsigned leaf, const Annotations &annotations, Location location, Semantic *semantic,
             uint8_t interpolation) {
    // An outer semantic wins. One on a field of an array's elements goes on counting from element to element.
    if (!semantic && annotations.semantic)
      semantic = &semantics_.try_emplace({leaf, &annotations}, annotations).first->second;
    if (semantic && emitter_.options_.backwardCompatible)
      semantic->name = modernName(semantic->name, use_.point);
    interpolation = annotations.interpolation ? annotations.interpolation : interpolation;
    if (type->isArray()) {
      for (uint32_t at = 0; at < type->count; ++at)
        visit(type->element, leaf, {}, location, semantic, interpolation);
    } else if (type->isStruct()) {
      for (const Field *field : type->record->members)
        visit(field->type, leaf + field->firstLeaf, field->annotations, field->location, semantic, interpolation);
    } else if (!type->isNumeric() || type->columns > 4 || infoOf(type->scalar).bits == 64) {
      emitter_.error(location, quote(type) + " cannot pass between stages");
    } else if (!semantic) {
      emitter_.error(location, "an entry point's inputs and outputs need semantics, and this has none");
    } else {
      addRows(*type, leaf, *semantic, interpolation);
    }
  }

  void splitTargets(llvm::MutableArrayRef<SignatureLeaf> leaves) {
    dxil::Signature &signature = use_.signature;
    for (size_t at = 0; at < signature.size(); ++at) {
      if (signature[at].kind != SemanticKind::Target || signature[at].rows() < 2)
        continue;
      for (SignatureLeaf &leaf : leaves)
        leaf.laterTargets = leaf.element == at ? signature.size() : leaf.laterTargets;
      std::vector<unsigned> indices = signature[at].indices;
      signature[at].indices.resize(1);
      for (unsigned index : llvm::drop_begin(indices))
        signature.emplace_back(dxil::SignatureElement(signature[at])).indices = {index};
    }
  }

private:
  dxil::Interpolation interpolationFor(const Type &type, SemanticKind kind, uint8_t words) const {
    if (use_.point == dxil::SignaturePoint::MeshPrimitiveOut)
      return dxil::Interpolation::Constant;
    if (!dxil::isInterpolated(use_.point))
      return dxil::Interpolation::Undefined;
    if (kind == SemanticKind::Position)
      return interpolationOf((words & ~NoInterpolation) | NoPerspective);
    return interpolationOf(words                                                         ? words
                           : isFloat(type.scalar) && !(type.modifiers & (SNorm | UNorm)) ? Linear
                                                                                         : NoInterpolation);
  }

  /// The position of the element, or nothing for a value that has none.
  std::optional<unsigned> addElement(const Type &type, const Semantic &semantic, unsigned columns,
                                     uint8_t interpolation, Opcode &opcode) {
    SemanticKind kind = dxil::semanticKind(semantic.name);
    SemanticUse use = kind == SemanticKind::Invalid
                          ? SemanticUse::NotAllowed
                          : dxil::semanticUse(kind, use_.point, emitter_.options_.shaderModel);
    if (use == SemanticUse::NotAllowed) {
      emitter_.error(emitter_.statement_,
                     "the semantic '" + semantic.name + "' cannot be used there in this stage and shader model");
      emitter_.diagnostics_.note(semantic.location, "it is given here");
      return std::nullopt;
    }
    if (use == SemanticUse::NotInSignature || use == SemanticUse::Shadow) {
      opcode = systemOperation(kind);
      bool isReal = opcode == Opcode::DomainLocation;
      if (use_.point == dxil::SignaturePoint::PixelIn && use == SemanticUse::NotInSignature &&
          (std::exchange(emitter_.systemValues_[unsigned(kind)], true) ||
           (emitter_.systemValues_[unsigned(SemanticKind::Coverage)] &&
            emitter_.systemValues_[unsigned(SemanticKind::InnerCoverage)])))
        emitter_.error(emitter_.statement_,
                       "'" + semantic.name + "' is given twice, or with a semantic that excludes it");
      if (type.scalarCount > (opcode != Opcode::None && dxil::operation(opcode).operandCount ? 3U : 1U) ||
          type.isMatrix() || (isReal && !isFloat(type.scalar)))
        emitter_.error(semantic.location, "'" + semantic.name + "' cannot have the type " + quote(&type));
      if (use == SemanticUse::NotInSignature)
        return std::nullopt;
    }
    dxil::SignatureElement &element = use_.signature.emplace_back();
    element.name = semantic.name;
    element.kind = use == SemanticUse::Arbitrary ? SemanticKind::Arbitrary : kind;
    element.columns = columns;
    element.component = type.scalar == Scalar::Bool && kind == SemanticKind::IsFrontFace ? dxil::ComponentType::U32
                                                                                         : componentOf(&type);
    element.interpolation = interpolationFor(type, kind, interpolation);
    element.stream = use_.stream;
    element.place = emitter_.diagnostics_.placeOf(semantic.location);
    return use_.signature.size() - 1;
  }

  void addRows(const Type &type, unsigned leaf, Semantic &semantic, uint8_t interpolation) {
    bool isTransposed = type.isMatrix() && !emitter_.resources_->naturalLayout.isRowMajor(&type);
    uint8_t rows = isTransposed ? type.columns : type.rows;
    auto [position, isNew] = elements_.try_emplace(leaf);
    if (isNew) {
      Opcode opcode = use_.opcode;
      position->second = addElement(type, semantic, type.scalarCount / rows, interpolation, opcode);
      for (unsigned at = 0; at < type.scalarCount; ++at) {
        uint8_t row = at / type.columns, column = at % type.columns;
        leaves_[leaf + at] = {opcode, position->second.value_or(0), isTransposed ? column : row, rows,
                              isTransposed ? row : column};
      }
    }
    for (unsigned row = 0; row < rows; ++row, ++semantic.nextIndex) {
      if (!position->second)
        continue;
      for (const dxil::SignatureElement &other : use_.signature)
        if (other.stream == use_.stream && semantic.name.equals_insensitive(other.name) &&
            llvm::is_contained(other.indices, semantic.nextIndex))
          emitter_.error(semantic.location,
                         "the semantic '" + semantic.name + llvm::Twine(semantic.nextIndex) + "' is used twice");
      use_.signature[*position->second].indices.push_back(semantic.nextIndex);
    }
  }

  Emitter &emitter_;
  const SignatureUse &use_;
  SignatureLeaf *leaves_;
  std::map<std::pair<unsigned, const Annotations *>, Semantic> semantics_;
  llvm::SmallDenseMap<unsigned, std::optional<unsigned>, 16> elements_;
};

Place Emitter::declareSignature(const SignatureUse &use, const Type *type, const Annotations &annotations,
                                Location location) {
  auto *leaves = arena_.Allocate<SignatureLeaf>(type->leafCount);
  std::uninitialized_value_construct_n(leaves, type->leafCount);
  SignatureBuilder builder(*this, use, leaves);
  if (type->scalarCount > MaxSignatureScalars)
    error(location, quote(type) + " is too large to pass between stages");
  else
    builder.visit(type, 0, annotations, location, nullptr, 0);
  builder.splitTargets({leaves, type->leafCount});
  Place place;
  place.kind = Place::Kind::Signature;
  place.type = type;
  place.signature = leaves;
  place.isPrecise = annotations.precise;
  return place;
}

Values Emitter::signatureOperands(const Place &place, const SignatureLeaf &leaf) {
  Value *row = builder_.scaled(place.index, leaf.rowsPerItem, builder_.getInt32(leaf.row));
  if (uint64_t target = leaf.laterTargets ? constantOf(row).value_or(0) : 0)
    return {builder_.getInt32(leaf.laterTargets + target - 1), builder_.getInt32(0), builder_.getInt8(leaf.column)};
  return {builder_.getInt32(leaf.element), row, builder_.getInt8(leaf.column)};
}

Values Emitter::loadSignature(const Place &place, llvm::ArrayRef<unsigned> components) {
  const Type *type = place.whole();
  Values result;
  for (unsigned component : components) {
    const SignatureLeaf &leaf = place.signature[place.leaf + component];
    // A pixel's primitive was not culled.
    if (leaf.opcode == Opcode::None) {
      result.push_back(builder_.number(type->scalar, 0));
      continue;
    }
    const dxil::Operation &operation = dxil::operation(leaf.opcode);
    if (operation.writesMemory()) {
      error(statement_, "a mesh shader cannot read its outputs");
      return Values(components.size(), builder_.undefined(builder_.typeOf(type)));
    }
    if (operation.operandCount < 3) {
      Scalar own = leaf.opcode == Opcode::DomainLocation ? Scalar::Float : Scalar::Uint;
      Values operands(operation.operandCount,
                      own == Scalar::Float ? builder_.getInt8(leaf.column) : builder_.getInt32(leaf.column));
      result.push_back(builder_.cast(builder_.op(leaf.opcode, builder_.typeOf(own), operands), own, type->scalar));
      continue;
    }
    Values operands = signatureOperands(place, leaf);
    if (operation.operandCount == 4)
      operands.push_back(place.coordinates[0] ? place.coordinates[0] : builder_.undefined(builder_.getInt32Ty()));
    result.push_back(builder_.fromStored(builder_.op(leaf.opcode, builder_.storedTypeOf(type), operands), type));
  }
  return result;
}

void Emitter::storeSignature(const Place &place, llvm::ArrayRef<unsigned> components, ValuesRef values) {
  if (place.signature->opcode == Opcode::EmitIndices) {
    if (components.size() != place.whole()->scalarCount)
      return error(statement_, "a primitive's indices are assigned all at once");
    Values operands = {place.coordinates[0]};
    operands.resize(4, builder_.undefined(builder_.getInt32Ty()));
    for (auto [component, value] : llvm::zip(components, values))
      operands[1 + component] = value;
    builder_.op(Opcode::EmitIndices, nullptr, operands);
    return;
  }
  for (auto [component, value] : llvm::zip(components, values)) {
    if (llvm::isa<llvm::UndefValue>(value))
      continue;
    const SignatureLeaf &leaf = place.signature[place.leaf + component];
    Values operands = signatureOperands(place, leaf);
    operands.push_back(builder_.toStored(value));
    if (place.coordinates[0])
      operands.push_back(place.coordinates[0]);
    builder_.op(leaf.opcode, operands[3]->getType(), operands);
  }
}

} // namespace dxkiln::hlsl
