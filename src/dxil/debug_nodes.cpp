// The fields of LLVM 3.7's debug information nodes.
#include "dxil/debug_nodes.h"

#include <llvm/Bitcode/LLVMBitCodes.h>

namespace dxkiln::dxil {

std::optional<DebugNodeShape> debugNodeShape(unsigned code) {
  using namespace llvm::bitc;
  switch (code) {
  case METADATA_LOCATION: return {{"uuNn", "DILocation", "line column scope inlinedAt"}};
  case METADATA_SUBRANGE: return {{"ir", "DISubrange", "count lowerBound"}};
  case METADATA_ENUMERATOR: return {{"rs", "DIEnumerator", "value name"}};
  case METADATA_BASIC_TYPE: return {{"usuuu", "DIBasicType", "tag name size align encoding"}};
  case METADATA_FILE: return {{"ss", "DIFile", "filename directory"}};
  case METADATA_DERIVED_TYPE:
    return {{"usnunnuuuun", "DIDerivedType", "tag name file line scope baseType size align offset flags extraData"}};
  case METADATA_COMPOSITE_TYPE:
    return {{"usnunnuuuununns", "DICompositeType",
             "tag name file line scope baseType size align offset flags elements runtimeLang vtableHolder "
             "templateParams identifier"}};
  case METADATA_SUBROUTINE_TYPE: return {{"un", "DISubroutineType", "flags types"}};
  case METADATA_COMPILE_UNIT:
    return {{"unsbsusunnnnnu", "DICompileUnit",
             "language file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind enums "
             "retainedTypes subprograms globals imports dwoId"}};
  case METADATA_SUBPROGRAM:
    return {{"nssnunbbunuuubcnnn", "DISubprogram",
             "scope name linkageName file line type isLocal isDefinition scopeLine containingType virtuality "
             "virtualIndex flags isOptimized function templateParams declaration variables"}};
  case METADATA_LEXICAL_BLOCK: return {{"nnuu", "DILexicalBlock", "scope file line column"}};
  case METADATA_LEXICAL_BLOCK_FILE: return {{"nnu", "DILexicalBlockFile", "scope file discriminator"}};
  case METADATA_NAMESPACE: return {{"nnsu", "DINamespace", "scope file name line"}};
  case METADATA_TEMPLATE_TYPE: return {{"sn", "DITemplateTypeParameter", "name type"}};
  case METADATA_TEMPLATE_VALUE: return {{"usnn", "DITemplateValueParameter", "tag name type value"}};
  case METADATA_GLOBAL_VAR:
    return {{"nssnunbbcn", "DIGlobalVariable",
             "scope name linkageName file line type isLocal isDefinition variable declaration"}};
  case METADATA_LOCAL_VAR: return {{"unsnunuu", "DILocalVariable", "tag scope name file line type arg flags"}};
  case METADATA_EXPRESSION: return {{"", "DIExpression", ""}};
  case METADATA_IMPORTED_ENTITY: return {{"unnus", "DIImportedEntity", "tag scope entity line name"}};
  default: return std::nullopt;
  }
}

MetadataId findDebugField(const Module &module, MetadataId node, llvm::StringRef name) {
  if (!node || module[node].kind != MetadataKind::Debug)
    return {};
  llvm::StringRef names = debugNodeShape(module[node].debugCode)->fieldNames;
  for (const MetadataId operand : module[node].operands)
    if (std::exchange(names, names.split(' ').second).split(' ').first == name)
      return operand;
  return {};
}

MetadataId findSubprogram(const Module &module, MetadataId scope) {
  for (unsigned depth = 0; scope && depth < MaxScopeDepth; ++depth, scope = findDebugField(module, scope, "scope"))
    if (module[scope].debugCode == llvm::bitc::METADATA_SUBPROGRAM)
      return scope;
  return {};
}

} // namespace dxkiln::dxil
