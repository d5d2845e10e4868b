// Describes types, and finds where each scalar lies in them.
#include "hlsl/emit/debug_types.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>

namespace dxkiln::hlsl {
using namespace llvm::dwarf;

static uint64_t sizeOf(Scalar scalar) { return isMinimumPrecision(scalar) ? 16 : DebugTypes::strideOf(scalar); }

static std::string componentName(const Type *type, unsigned component) {
  if (type->isMatrix())
    return "_" + std::to_string(component / type->columns + 1) + std::to_string(component % type->columns + 1);
  return type->columns <= 4 ? std::string(1, "xyzw"[component]) : "c" + std::to_string(component);
}

llvm::DIType *DebugTypes::describe(Scalar scalar) {
  const unsigned encoding = scalar == Scalar::Bool ? DW_ATE_boolean
                            : isFloat(scalar)      ? DW_ATE_float
                            : isUnsigned(scalar)   ? DW_ATE_unsigned
                                                   : DW_ATE_signed;
  return llvm::DIBasicType::get(context_, DW_TAG_base_type, infoOf(scalar).name, sizeOf(scalar), strideOf(scalar),
                                encoding, llvm::DINode::FlagZero);
}

llvm::DIType *DebugTypes::member(llvm::StringRef name, llvm::DIType *type, uint64_t firstBit, uint64_t bits) {
  return nodes_.createMemberType(nullptr, name, nullptr, 0, bits, type->getAlignInBits(), firstBit,
                                 llvm::DINode::FlagPublic, type);
}

llvm::DIType *DebugTypes::composite(unsigned tag, llvm::StringRef name, const Layout &layout,
                                    llvm::ArrayRef<llvm::Metadata *> members,
                                    llvm::ArrayRef<llvm::Metadata *> parameters) {
  return llvm::DICompositeType::get(context_, tag, name, nullptr, 0, nullptr, nullptr, layout.bits, layout.alignment, 0,
                                    llvm::DINode::FlagZero, nodes_.getOrCreateArray(members), 0, std::nullopt, nullptr,
                                    parameters.empty() ? nullptr : llvm::MDTuple::get(context_, parameters));
}

DebugTypes::Layout DebugTypes::layOutNumeric(const Type *type) {
  llvm::DIType *scalar = describe(type->scalar);
  const uint64_t stride = strideOf(type->scalar);
  Layout layout = {scalar, stride * type->scalarCount, uint32_t(stride)};
  if (type->isScalar())
    return layout;
  llvm::SmallVector<llvm::Metadata *, 16> members;
  for (unsigned at = 0; at < type->scalarCount; ++at)
    members.push_back(member(componentName(type, at), scalar, at * stride, scalar->getSizeInBits()));
  llvm::SmallVector<llvm::Metadata *, 3> parameters = {
      nodes_.createTemplateTypeParameter(nullptr, "element", scalar, false)};
  std::string name = (type->isMatrix() ? "matrix<" : "vector<") + scalar->getName().str();
  auto addCount = [&](llvm::StringRef parameter, unsigned count) {
    name += ", " + std::to_string(count);
    parameters.push_back(nodes_.createTemplateValueParameter(nullptr, parameter, describe(Scalar::Int), false,
                                                             llvm::ConstantInt::get(context_, llvm::APInt(32, count))));
  };
  if (type->isMatrix())
    addCount("row_count", type->rows);
  addCount(type->isMatrix() ? "col_count" : "element_count", type->columns);
  layout.node = nodes_.createTypedef(composite(DW_TAG_class_type, name + ">", layout, members, parameters),
                                     hlsl::describe(type), nullptr, 0, nullptr);
  return layout;
}

DebugTypes::Layout DebugTypes::layOutArray(const Type *type) {
  const Layout &element = layOut(type->withoutArrays());
  Layout layout = {nullptr, element.bits, element.alignment};
  llvm::SmallVector<llvm::Metadata *, 2> ranges;
  for (; type->isArray(); type = type->element) {
    ranges.push_back(nodes_.getOrCreateSubrange(0, type->count ? int64_t(type->count) : -1));
    layout.bits *= type->count;
  }
  layout.node = nodes_.createArrayType(layout.bits, layout.alignment, element.node, nodes_.getOrCreateArray(ranges));
  return layout;
}

DebugTypes::Layout DebugTypes::layOutStruct(const Type *type) {
  Layout layout;
  llvm::SmallVector<llvm::Metadata *, 16> members;
  llvm::ArrayRef<Field *> bitFields = type->record->bitFields;
  for (const Field *field : type->record->members) {
    const Layout &inner = layOut(field->type);
    const uint64_t firstBit = layout.memberBits.emplace_back(llvm::alignTo(layout.bits, inner.alignment));
    layout.bits = firstBit + inner.bits;
    layout.alignment = std::max(layout.alignment, inner.alignment);
    if (field->isBase)
      members.push_back(llvm::DIDerivedType::get(context_, DW_TAG_inheritance, "", nullptr, 0, nullptr, inner.node,
                                                 uint64_t(0), 0, firstBit, std::nullopt, std::nullopt,
                                                 llvm::DINode::FlagPublic));
    else if (field->name)
      members.push_back(member(field->name->text, inner.node, firstBit,
                               field->type->isScalar() ? sizeOf(field->type->scalar) : inner.bits));
    for (; !bitFields.empty() && bitFields[0]->word == field; bitFields = bitFields.drop_front())
      if (const Field &bits = *bitFields[0]; bits.name)
        members.push_back(member(bits.name->text, describe(bits.type), firstBit + bits.bitOffset, bits.bitWidth));
  }
  layout.bits = llvm::alignTo(layout.bits, layout.alignment);
  layout.node = composite(DW_TAG_structure_type, spellType(type), layout, members);
  return layout;
}

const DebugTypes::Layout &DebugTypes::layOut(const Type *type) {
  type = type->canonical;
  if (auto known = layouts_.find(type); known != layouts_.end())
    return known->second;
  Layout layout = type->isNumeric()  ? layOutNumeric(type)
                  : type->isArray()  ? layOutArray(type)
                  : type->isStruct() ? layOutStruct(type)
                                     : Layout{nullptr, 32, 32};
  if (!layout.node && !type->isVoid())
    layout.node = composite(DW_TAG_class_type, hlsl::describe(type), layout, {});
  return layouts_[type] = std::move(layout);
}

void DebugTypes::visitScalars(const Type *type, ScalarVisitor visit, unsigned first, uint64_t firstBit) {
  if (type->isNumeric()) {
    for (unsigned at = 0; at < type->scalarCount; ++at)
      visit(first + at, firstBit + at * strideOf(type->scalar), sizeOf(type->scalar));
  } else if (type->isArray()) {
    for (unsigned at = 0; at < type->count && type->scalarCount; ++at)
      visitScalars(type->element, visit, first + at * type->element->scalarCount,
                   firstBit + at * layOut(type->element).bits);
  } else if (type->isStruct()) {
    for (auto [field, bit] : llvm::zip_equal(type->record->members, layOut(type).memberBits))
      if (field->type->scalarCount)
        visitScalars(field->type, visit, first + field->firstScalar, firstBit + bit);
  }
}

void DebugTypes::visitLeaves(const Type *type, LeafVisitor visit, unsigned first, ir::ArrayLayout layout) {
  if (type->isNumeric()) {
    layout.elementBits = sizeOf(type->scalar);
    visit(first, type, layout);
  } else if (type->isArray() && type->scalarCount) {
    layout.dimensions.push_back({layOut(type->element).bits, type->count});
    visitLeaves(type->element, visit, first, layout);
  } else if (type->isStruct()) {
    const uint64_t start = layout.firstBit;
    for (auto [field, bit] : llvm::zip_equal(type->record->members, layOut(type).memberBits)) {
      layout.firstBit = start + bit;
      if (field->type->scalarCount)
        visitLeaves(field->type, visit, first + field->firstLeaf, layout);
    }
  }
}

} // namespace dxkiln::hlsl
