// Makes debug locations of the lines that the linker has noted.
#include "passes/input/input.h"

#include "dxil/debug_nodes.h"
#include "dxil/link/link.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

class LineReader {
public:
  LineReader(DIBuilder &nodes, LLVMContext &context) : nodes_(nodes), context_(context) {}

  DILocation *read(const MDNode *line, unsigned depth = 0) {
    using enum dxil::LineField;
    if (DILocation *known = locations_.lookup(line); known || !line || depth > dxil::MaxScopeDepth)
      return known;
    auto operand = [&](dxil::LineField field) { return line->getOperand(unsigned(field)).get(); };
    auto text = [&](dxil::LineField field) { return cast<MDString>(operand(field))->getString(); };
    auto number = [&](dxil::LineField field) { return numberOf(mdconst::extract<ConstantInt>(operand(field))); };
    DIFile *file = nodes_.createFile(text(File), "");
    DISubprogram *&function = functions_[{operand(FunctionName), operand(FunctionLine)}];
    if (!function)
      function = nodes_.createFunction(file, text(FunctionName), "", file, number(FunctionLine),
                                       nodes_.createSubroutineType(nodes_.getOrCreateTypeArray({})),
                                       number(FunctionLine), DINode::FlagZero, DISubprogram::SPFlagDefinition);
    DILocalScope *scope = function;
    if (file != scope->getFile())
      scope = nodes_.createLexicalBlockFile(scope, file);
    DILocation *call = read(cast_if_present<MDNode>(operand(InlinedAt)), depth + 1);
    return locations_[line] = DILocation::get(context_, number(Line), number(Column), scope, call);
  }

private:
  DIBuilder &nodes_;
  LLVMContext &context_;
  DenseMap<const MDNode *, DILocation *> locations_;
  DenseMap<std::pair<const Metadata *, const Metadata *>, DISubprogram *> functions_;
};

} // namespace

void restoreLines(Module &module) {
  const unsigned kind = module.getMDKindID(dxil::LineMetadata);
  DIBuilder nodes(module);
  DICompileUnit *unit = nullptr;
  for (Function &function : module) {
    LineReader reader(nodes, module.getContext());
    for (Instruction &instruction : instructions(function)) {
      const MDNode *line = instruction.getMetadata(kind);
      if (!line)
        continue;
      if (!unit)
        unit = nodes.createCompileUnit(
            DISourceLanguageName(dwarf::DW_LANG_C_plus_plus),
            nodes.createFile(cast<MDString>(line->getOperand(unsigned(dxil::LineField::File)))->getString(), ""), "",
            false, "", 0);
      DILocation *location = reader.read(line);
      instruction.setDebugLoc(location);
      if (!function.getSubprogram())
        function.setSubprogram(location->getInlinedAtScope()->getSubprogram());
    }
  }
  if (unit)
    nodes.finalize();
}

} // namespace dxkiln::passes
