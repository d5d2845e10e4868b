// Describes resources: their bindings, and the layout of what they hold.

#include "dxil/analysis/buffer_layout.h"
#include "dxil/names.h"
#include "reflect/json_writer.h"

namespace dxkiln::reflect {
namespace {

using namespace dxil;
using Shape = DataType::Shape;

class ResourceWriter {
public:
  ResourceWriter(JsonWriter &json, bool native16BitTypes) : json_(json), native16BitTypes_(native16BitTypes) {}

  void write(const Resource &resource) {
    const ResourceProperties &properties = resource.properties;
    json_.text("name", resource.name);
    json_.attribute("class", nameOf(properties.resourceClass));
    json_.attribute("kind", nameOf(properties.kind));
    json_.numberOrNull("space", resource.spaceNumber());
    json_.numberOrNull("register", resource.lowerBound());
    json_.numberOrNull("count", resource.count);
    if (!resource.dimensions.empty())
      json_.numbers("dimensions", resource.dimensions);
    json_.flag("globallyCoherent", properties.globallyCoherent);
    json_.flag("reorderCoherent", properties.reorderCoherent);
    json_.flag("rasterizerOrdered", properties.rasterizerOrdered);
    json_.flag("hasCounter", properties.hasCounter);
    json_.flag("comparison", properties.comparisonSampler);
    json_.flag("atomic64", resource.hasAtomic64Use);
    writeContents(resource);
  }

private:
  void writeContents(const Resource &resource) {
    const ResourceProperties &properties = resource.properties;
    bool isStructured = properties.kind == ResourceKind::StructuredBuffer;
    if (isTyped(properties.kind)) {
      json_.attribute("component", nameOf(properties.component));
      json_.attribute("componentCount", properties.componentCount);
    }
    if (isMultisampled(properties.kind))
      json_.attribute("sampleCount", properties.sampleCount);
    if (isFeedback(properties.kind))
      json_.attribute("feedback", properties.feedbackType ? "mipRegionUsed" : "minMip");
    if (!isStructured && properties.kind != ResourceKind::CBuffer && properties.kind != ResourceKind::TBuffer)
      return;
    json_.attribute(isStructured ? "stride" : "size", properties.size);
    // A stripped container has neither names nor layouts.
    if (resource.name.empty() || !resource.contents)
      return;
    BufferLayout layout(!isStructured, native16BitTypes_);
    if (isStructured)
      json_.attributeObject("element", [&] { writeType(*resource.contents, layout); });
    else
      writeMembers(*resource.contents, layout, resource.usedMembers);
  }

  void writeType(const DataType &type, BufferLayout &layout) {
    constexpr llvm::StringLiteral ShapeNames[] = {"scalar", "vector", "matrix", "array", "struct"};
    BufferLayout::Extent extent = layout.extentOf(type);
    json_.attribute("shape", ShapeNames[unsigned(type.shape)]);
    json_.attribute("size", extent.size);
    switch (type.shape) {
    case Shape::Struct: json_.text("name", type.name); return writeMembers(type, layout, {});
    case Shape::Array:
      json_.attribute("count", type.count);
      json_.attribute("stride", extent.stride);
      return json_.attributeObject("element", [&] { writeType(*type.element, layout); });
    case Shape::Matrix:
      json_.attribute("rows", type.rows);
      json_.attribute("columns", type.columns);
      json_.attribute("rowMajor", type.rowMajor);
      json_.attribute("stride", extent.stride);
      break;
    case Shape::Vector: json_.attribute("count", type.rows * type.columns); break;
    case Shape::Scalar: break;
    }
    json_.attribute("component", nameOf(type.component));
  }

  void writeMembers(const DataType &type, BufferLayout &layout, const std::vector<bool> &used) {

    uint64_t end = 0;
    json_.objects("members", type.fields, [&](const Field &field) {
      json_.text("name", field.name);
      json_.attribute("offset", layout.place(field, end));
      if (size_t position = &field - type.fields.data(); position < used.size())
        json_.attribute("used", used[position]);
      json_.attributeObject("type", [&] { writeType(*field.type, layout); });
      if (!field.bitFields.empty())
        writeBitFields(field.bitFields);
    });
  }

  void writeBitFields(llvm::ArrayRef<BitField> bitFields) {

    unsigned firstBit = 0;
    json_.objects("bitFields", bitFields, [&](const BitField &bits) {
      json_.text("name", bits.name);
      json_.attribute("component", nameOf(bits.component));
      json_.attribute("firstBit", std::exchange(firstBit, firstBit + bits.width));
      json_.attribute("width", bits.width);
    });
  }

  JsonWriter &json_;
  bool native16BitTypes_;
};

} // namespace

void writeResources(JsonWriter &json, const Interface &interface) {
  ResourceWriter writer(json, interface.native16BitTypes);
  json.objects("resources", interface.resources, [&](const Resource &resource) { writer.write(resource); });
}

} // namespace dxkiln::reflect
