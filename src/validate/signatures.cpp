// The elements of an entry point's signatures, and their packing into registers.
#include "dxil/analysis/packing.h"
#include "dxil/names.h"
#include "dxil/semantics.h"
#include "validate/validator.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::validate {
namespace {

using enum SemanticKind;

constexpr unsigned MaxNameLength = 64, MaxTargets = 8;

bool isClipOrCull(SemanticKind kind) { return kind == ClipDistance || kind == CullDistance; }
bool isDepth(SemanticKind kind) { return kind >= Depth && kind <= DepthGreaterEqual; }
bool isPacked(SemanticUse use) {
  using enum SemanticUse;
  return use != NotAllowed && use != NotInSignature && use != NotPacked && use != Shadow;
}

bool hasPerspective(Interpolation mode) {
  using enum Interpolation;
  return mode != LinearNoPerspective && mode != LinearNoPerspectiveCentroid && mode != LinearNoPerspectiveSample;
}

/// The type that a system value must have, if `element` has another.
const char *typeWanted(const SignatureElement &element) {
  ComponentType type = element.component;
  bool isFloat32 = isFloat(type) && bitWidth(type) <= 32, isScalar = element.columns == 1;
  auto unless = [](bool suits, const char *wanted) { return suits ? nullptr : wanted; };
  switch (element.kind) {
  case Depth:
  case DepthLessEqual:
  case DepthGreaterEqual: return unless(isFloat32 && isScalar, "a float");
  case Position: return unless(isFloat32 && element.columns == 4, "a float4");
  case Barycentrics: return unless(isFloat32 && element.columns == 3, "a float3");
  case ClipDistance:
  case CullDistance:
  case TessFactor:
  case InsideTessFactor: return unless(isFloat32, "made of floats");
  case Target: return unless(bitWidth(type) <= 32, "made of 16-bit or 32-bit numbers");
  case IsFrontFace: return unless((type == ComponentType::U32 || type == ComponentType::I32) && isScalar, "a uint");
  case CullPrimitive: return unless(type == ComponentType::I1 && isScalar, "a bool");
  case Coverage: return unless(type == ComponentType::U32 && isScalar, "a uint");
  case Arbitrary: return nullptr;
  default: return unless((type == ComponentType::U32 || type == ComponentType::U16) && isScalar, "a uint");
  }
}

/// An element's part of one register.
struct Occupant {
  const SignatureElement *element;
  SemanticUse use;
  /// Whether the element goes on in the register before (1) and in the one after (2), so that code can index it.
  unsigned spans;

  /// From left to right, a register holds the shader's own values, system values, and those that the system generates.
  unsigned rank() const { return use == SemanticUse::Arbitrary ? 0 : use == SemanticUse::SystemGenerated ? 2 : 1; }
  bool forbidsSpansOf(const Occupant &other) const {
    bool isFixed =
        use == SemanticUse::SystemValue || use == SemanticUse::SystemGenerated || use == SemanticUse::TessFactor;
    return isFixed && (other.spans & ~spans) != 0;
  }
};

const char *conflictOf(Occupant left, Occupant right, bool native16BitTypes) {
  if (left.element->interpolation != Interpolation::Undefined &&
      left.element->interpolation != right.element->interpolation)
    return "shares a register with an element that is interpolated differently";
  if (left.element->startColumn > right.element->startColumn)
    std::swap(left, right);
  if (left.element->startColumn + left.element->columns > unsigned(right.element->startColumn))
    return "overlaps another element";
  if (left.forbidsSpansOf(right) || right.forbidsSpansOf(left))
    return "shares a register between a system value and an array";
  if (native16BitTypes && (bitWidth(left.element->component) == 16) != (bitWidth(right.element->component) == 16))
    return "shares a register with an element of another width";
  return left.rank() > right.rank() ? "is out of order in its register" : nullptr;
}

} // namespace

void Validator::reportElement(const SignatureElement &element, Rule rule, const llvm::Twine &detail) {
  bool hasIndex = !element.indices.empty() && element.indices[0] != 0;
  std::string name = "'" + element.name + (hasIndex ? std::to_string(element.indices[0]) : "") + "'";
  report(rule, name + (detail.isTriviallyEmpty() ? "" : " ") + detail);
}

void Validator::checkSignature(const EntryPoint &entry, SignatureKind kind) {
  const Signature &signature = entry.signature(kind);
  std::optional<SignaturePoint> point = signaturePoint(entry.stage, kind);
  if (signature.empty())
    return;
  if (!point || entry.stage == Stage::Compute)
    return reportElement(signature.front(), Rule::SignatureNotAllowed,
                         "in " + dxil::nameOf(entry.stage) + " shader '" + entry.name + "'");
  size_t earlierReports = reports_;
  std::array<llvm::SmallVector<const SignatureElement *, 16>, MaxStreams> streams;
  for (const SignatureElement &element : signature) {
    checkElement(element, entry, *point);
    streams[element.stream % MaxStreams].push_back(&element);
  }
  for (const auto &elements : streams)
    checkRepeats(elements);
  // Packing makes sense only of elements that are valid.
  for (const auto &elements : streams)
    if (reports_ == earlierReports && !isFull() && !elements.empty())
      checkPacking(elements, *point, factsOf(entry).readsViewId && point == SignaturePoint::PixelIn);
}

void Validator::checkElement(const SignatureElement &element, const EntryPoint &entry, SignaturePoint point) {
  if (element.name.empty() || element.name.size() > MaxNameLength ||
      (element.kind != Arbitrary && semanticKind(element.name) != element.kind))
    return reportElement(element, Rule::SemanticName);
  SemanticUse use =
      element.kind < Invalid ? elementUse(element.kind, point, interface_.shaderModel) : SemanticUse::NotAllowed;
  if (use == SemanticUse::NotAllowed || use == SemanticUse::NotInSignature ||
      (point == SignaturePoint::PixelOut && element.kind == Arbitrary))
    return reportElement(element, Rule::SemanticNotAllowed,
                         "in " + dxil::nameOf(entry.stage) + " shader '" + entry.name + "'");

  if (element.component == ComponentType::Invalid || element.component > ComponentType::UNormF64)
    reportElement(element, Rule::SemanticType, "must be made of numbers");
  else if (const char *wanted = typeWanted(element))
    reportElement(element, Rule::SemanticType, llvm::Twine("must be ") + wanted);
  if (isPacked(use) != element.hasRegister())
    reportElement(element, Rule::BadPacking, isPacked(use) ? "has no register" : "must have no register");
  if (uint64_t(element.columns) + (element.hasRegister() ? element.startColumn : 0) > 4)
    reportElement(element, Rule::BadPacking, "has more than the four columns of a register");
  if (element.stream >= (point == SignaturePoint::GeometryOut ? MaxStreams : 1))
    reportElement(element, Rule::BadStream, "is in stream " + llvm::Twine(element.stream));
  else if (element.stream != 0 && entry.geometry.topology != PrimitiveTopology::PointList)
    report(Rule::BadStream, "a shader with several streams must put out points");
  checkElementInterpolation(element, point);
  checkElementIndices(element);
}

void Validator::checkElementInterpolation(const SignatureElement &element, SignaturePoint point) {
  using enum SignaturePoint;
  Interpolation mode = element.interpolation;
  const char *fault = nullptr;
  if (mode > Interpolation::LinearNoPerspectiveSample)
    fault = "has no known mode";
  else if (llvm::is_contained({VertexIn, PixelOut, PatchConstantOut, DomainIn}, point))
    fault = mode != Interpolation::Undefined ? "cannot have one" : nullptr;
  else if (point == MeshPrimitiveOut ? mode != Interpolation::Constant
                                     : mode >= Interpolation::Linear && !isFloat(element.component))
    fault = "must be nointerpolation";
  else if (element.kind == Barycentrics && mode < Interpolation::Linear)
    fault = "must be interpolated";
  if (fault)
    reportElement(element, Rule::BadInterpolation, fault);
}

void Validator::checkElementIndices(const SignatureElement &element) {
  SemanticKind kind = element.kind;
  if (kind == Arbitrary || isClipOrCull(kind) || element.indices.empty())
    return;
  unsigned most = kind == Target ? MaxTargets - 1 : kind == Barycentrics ? 1 : 0;
  if (element.indices[0] > most)
    reportElement(element, Rule::SemanticIndex, "is above " + llvm::Twine(most));
  else if (kind == Target && (element.startRow != int(element.indices[0]) || element.startColumn != 0))
    reportElement(element, Rule::BadPacking, "must start the register of its index");
  if (element.rows() > 1 && kind != TessFactor && kind != InsideTessFactor)
    reportElement(element, Rule::SemanticType, "cannot be an array or a matrix");
}

void Validator::checkRepeats(llvm::ArrayRef<const SignatureElement *> elements) {
  llvm::SmallVector<std::pair<unsigned, const SignatureElement *>, 32> rows;
  llvm::SmallDenseSet<int> clipRows;
  unsigned clipColumns = 0, depths = 0, perspectives = 0;
  for (const SignatureElement *element : elements) {
    for (unsigned index : element->indices)
      rows.emplace_back(index, element);
    if (isDepth(element->kind) && ++depths > 1)
      reportElement(*element, Rule::SemanticRepeated, "is a second depth");
    unsigned perspective = element->kind != Barycentrics ? 0 : hasPerspective(element->interpolation) ? 1 : 2;
    if (std::exchange(perspectives, perspectives | perspective) & perspective)
      reportElement(*element, Rule::SemanticRepeated, "must differ from the other in perspective");
    if (!isClipOrCull(element->kind))
      continue;
    clipColumns += element->columns;
    for (unsigned row = 0; row < std::min(element->rows(), 3U); ++row)
      clipRows.insert(element->startRow % 256 + row);
    if (clipRows.size() > 2 || clipColumns > 8)
      reportElement(*element, Rule::ClipCullSize);
  }
  auto order = [](auto left, auto right) {
    if (left.first != right.first)
      return left.first < right.first ? -1 : 1;
    return llvm::StringRef(left.second->name).compare_insensitive(right.second->name);
  };
  llvm::sort(rows, [&](auto left, auto right) { return order(left, right) < 0; });
  for (size_t position = 1; position < rows.size(); ++position)
    if (order(rows[position - 1], rows[position]) == 0)
      report(Rule::SemanticRepeated, "'" + rows[position].second->name + llvm::Twine(rows[position].first) + "'");
}

void Validator::checkPacking(llvm::ArrayRef<const SignatureElement *> elements, SignaturePoint point,
                             bool needsViewIdSlot) {
  std::array<llvm::SmallVector<Occupant, 4>, MaxSignatureRegisters> registers;
  auto conflictAt = [&](unsigned row, const Occupant &occupant) -> const char * {
    for (const Occupant &earlier : registers[row])
      if (const char *conflict = conflictOf(earlier, occupant, interface_.native16BitTypes))
        return conflict;
    return nullptr;
  };
  for (const SignatureElement *element : elements) {
    if (!element->hasRegister() || element->kind == Target || element->columns == 0)
      continue;
    if (uint64_t(element->startRow) + element->rows() > registers.size())
      return reportElement(*element, Rule::SignatureSize, "lies beyond the last register");
    for (unsigned row = 0; row < element->rows(); ++row) {
      Occupant occupant = {element, elementUse(element->kind, point, interface_.shaderModel),
                           (row > 0 ? 1U : 0) | (row + 1 < element->rows() ? 2U : 0)};
      if (const char *conflict = conflictAt(element->startRow + row, occupant))
        return reportElement(*element, Rule::BadPacking, conflict);
      registers[element->startRow + row].push_back(occupant);
    }
  }
  if (!needsViewIdSlot)
    return;
  SignatureElement viewId = {
      .component = ComponentType::U32, .interpolation = Interpolation::Constant, .startColumn = 3};
  for (unsigned row = 0; row < registers.size(); ++row)
    if (!conflictAt(row, {&viewId, SemanticUse::SystemGenerated, 0}))
      return;
  report(Rule::SignatureSize, "SV_ViewID needs a free component");
}

/// A depth that may only move one way is tested early, against the position at a covered sample.
void Validator::checkDepthOutput(const EntryPoint &entry) {
  auto isConservative = [](const SignatureElement &output) { return isDepth(output.kind) && output.kind != Depth; };
  auto runsPerSample = [](const SignatureElement &input) {
    return input.kind == SampleIndex || input.interpolation >= Interpolation::LinearSample;
  };
  if (llvm::none_of(entry.outputs, isConservative) || llvm::any_of(entry.inputs, runsPerSample))
    return;
  for (const SignatureElement &input : entry.inputs)
    if (input.kind == Position && input.interpolation != Interpolation::Undefined &&
        input.interpolation != Interpolation::LinearNoPerspectiveCentroid)
      reportElement(input, Rule::BadInterpolation, "must be centroid or sample, because the depth is conservative");
}

void Validator::checkOutputsWritten(const EntryPoint &entry) {
  SignatureKind kind = entry.stage == Stage::Hull ? SignatureKind::PatchConstant : SignatureKind::Output;
  for (auto [element, written] : llvm::zip(entry.signature(kind), factsOf(entry).columns[unsigned(kind)]))
    if (element.kind != Arbitrary && element.kind != Target && element.columns <= 4 &&
        written != (1 << element.columns) - 1)
      reportElement(element, Rule::OutputNotWritten);
}

} // namespace dxkiln::validate
