// The layout of buffers, and the table of bindings.
#include "dxil/analysis/buffer_layout.h"
#include "dxil/names.h"
#include "dxil/parts/parts.h"
#include "dxil/text/summary.h"

#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::dxil {
namespace {

using llvm::formatv;
using Shape = DataType::Shape;

/// A struct is spelled out wherever it is used, so a few nested ones could fill any memory.
constexpr unsigned MaxLines = 20'000;

class DefinitionPrinter {
public:
  DefinitionPrinter(llvm::raw_ostream &out, bool native16BitTypes) : out_(out), native16BitTypes_(native16BitTypes) {}

  void print(const Resource &resource) {
    ResourceKind kind = resource.properties.kind;
    bool isStructured = kind == ResourceKind::StructuredBuffer;
    BufferLayout layout(!isStructured, native16BitTypes_);
    out_ << '\n'
         << (isStructured                    ? "Resource bind info for "
             : kind == ResourceKind::CBuffer ? "cbuffer "
                                             : "tbuffer ")
         << resource.name << "\n{\n";
    if (isStructured)
      printMember(*resource.contents, "$Element", 0, layout, 1);
    else
      printFields(*resource.contents, 0, layout, 1);
    out_ << formatv("{0,-52}; Size:   {1,4}\n", "}", resource.properties.size);
  }

private:
  void printFields(const DataType &type, uint64_t start, BufferLayout &layout, unsigned depth) {
    uint64_t end = 0;
    for (const Field &field : type.fields) {
      if (++lines_ > MaxLines)
        return printLine(depth, "...");
      uint64_t offset = start + layout.place(field, end);
      for (const BitField &bits : field.bitFields)
        printLine(depth,
                  formatv("{0} {1} : {2};", sourceName(bits.component, native16BitTypes_), bits.name, bits.width),
                  offset);
      lines_ += field.bitFields.size();
      if (field.bitFields.empty())
        printMember(*field.type, field.name, offset, layout, depth);
    }
  }

  void printMember(const DataType &whole, std::string declarator, uint64_t offset, BufferLayout &layout,
                   unsigned depth) {
    const DataType *type = &whole;
    for (; type->shape == Shape::Array; type = type->element.get())
      declarator += "[" + std::to_string(type->count) + "]";
    std::string name = sourceName(type->component, native16BitTypes_).str();
    if (type->shape == Shape::Struct) {
      printLine(depth, "struct " + type->name);
      printLine(depth, "{");
      printFields(*type, offset, layout, depth + 1);
      name = "}";
    } else if (type->shape == Shape::Matrix) {
      name = formatv("{0}_major {1}{2}x{3}", type->rowMajor ? "row" : "column", name, type->rows, type->columns);
    } else if (type->shape == Shape::Vector) {
      name += std::to_string(type->rows * type->columns);
    }
    printLine(depth, name + " " + declarator + ";", offset);
  }

  void printLine(unsigned depth, const std::string &text, std::optional<uint64_t> offset = std::nullopt) {
    std::string line = std::string(2 * depth, ' ') + text;
    out_ << (offset ? formatv("{0,-52}; Offset: {1,4}", line, *offset).str() : line) << '\n';
  }

  llvm::raw_ostream &out_;
  bool native16BitTypes_;
  size_t lines_ = 0;
};

std::string dimensionText(const ResourceProperties &properties) {
  constexpr char Shapes[][10] = {"1d",      "2d",      "2dMS",      "3d",        "cube",
                                 "1darray", "2darray", "2darrayMS", "cubearray", "buf"};
  ResourceKind kind = properties.kind;
  if (isTyped(kind))
    return Shapes[unsigned(kind) - 1] + (properties.sampleCount ? std::to_string(properties.sampleCount) : "");
  if (isRawOrStructured(kind))
    return properties.resourceClass == ResourceClass::SRV ? "r/o" : properties.hasCounter ? "r/w+cnt" : "r/w";
  if (isFeedback(kind))
    return kind == ResourceKind::FeedbackTexture2D ? "fbtex2d" : "fbtex2darray";
  return kind == ResourceKind::AccelerationStructure ? "ras" : kind == ResourceKind::TBuffer ? "tbuffer" : "NA";
}

llvm::StringRef formatText(const ResourceProperties &properties) {
  if (isRawOrStructured(properties.kind))
    return properties.kind == ResourceKind::RawBuffer ? "byte" : "struct";
  return properties.component == ComponentType::Invalid ? "NA" : nameOf(properties.component);
}

} // namespace

void printBufferDefinitions(llvm::raw_ostream &out, const Interface &interface) {
  DefinitionPrinter printer(out, interface.native16BitTypes);
  llvm::StringRef title = "\nBuffer Definitions:\n";
  for (ResourceClass resourceClass : PartResourceOrder)
    for (const Resource *resource : interface.resourcesOf(resourceClass)) {
      using enum ResourceKind;
      // A stripped container has neither names nor layouts.
      if (resource->name.empty() || !resource->contents ||
          !llvm::is_contained({CBuffer, TBuffer, StructuredBuffer}, resource->properties.kind))
        continue;
      out << std::exchange(title, "");
      printer.print(*resource);
    }
}

void printBindings(llvm::raw_ostream &out, const Interface &interface) {
  constexpr char ClassNames[][8] = {"texture", "UAV", "cbuffer", "sampler"}, Registers[][3] = {"t", "u", "cb", "s"};
  if (interface.resources.empty())
    return;
  out << "\nResource Bindings:\n\n"
      << "Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n"
      << "------------------------------ ---------- ------- ----------- ------- -------------- ------\n";
  for (ResourceClass resourceClass : PartResourceOrder) {
    llvm::StringRef letters = Registers[unsigned(resourceClass)], className = ClassNames[unsigned(resourceClass)];
    for (auto [id, resource] : llvm::enumerate(interface.resourcesOf(resourceClass))) {
      std::string binding =
          resource->firstRegister ? letters.str() + std::to_string(*resource->firstRegister) : "unbound";
      if (resource->firstRegister && resource->space.value_or(0) != 0)
        binding += ",space" + std::to_string(*resource->space);
      out << formatv("{0,-30} {1,10} {2,7} {3,11} {4,7} {5,14} {6,6}\n", resource->name, className,
                     formatText(resource->properties), dimensionText(resource->properties),
                     letters.upper() + std::to_string(id), binding,
                     resource->count == Resource::Unbounded ? "unbounded" : std::to_string(resource->count));
    }
  }
}

} // namespace dxkiln::dxil
