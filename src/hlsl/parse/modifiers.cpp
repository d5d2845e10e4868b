// The words around a declaration's type: what each means, and which declarations may have it.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {
namespace {

using enum Keyword;

constexpr uint8_t bit(Declared what) { return 1U << unsigned(what); }

/// A bit for each kind of declaration that the word may be part of.
uint8_t usersOf(Keyword word) {
  using enum Declared;
  switch (word) {
  case Static: return UINT8_MAX - bit(Parameter) - bit(Alias);
  case Const: return UINT8_MAX - bit(Field);
  case Extern: return bit(Global);
  case Shared: return bit(Global) | bit(Function);
  case GroupShared:
  case Uniform: return bit(Global) | bit(Parameter);
  case Inline: return bit(Function) | bit(Method);
  case Export: return bit(Function);
  case Typedef: return bit(Alias);
  case Keyword::Linear:
  case Keyword::Centroid:
  case Keyword::NoInterpolation:
  case Keyword::NoPerspective:
  case Center:
  case Sample: return bit(Parameter) | bit(Field) | bit(Function);
  case In:
  case Out:
  case InOut:
  case Point:
  case Line:
  case LineAdjacency:
  case Triangle:
  case TriangleAdjacency:
  case Indices:
  case Vertices:
  case Primitives:
  case Payload: return bit(Parameter);
  default: return UINT8_MAX;
  }
}

bool excludes(Keyword word, Keyword other) {
  auto isAmong = [&](std::initializer_list<Keyword> words) { return llvm::is_contained(words, other); };
  bool isPrimitive = isAmong({Point, Line, LineAdjacency, Triangle, TriangleAdjacency});
  bool isInterpolated = isAmong({Keyword::Linear, Keyword::Centroid, Keyword::NoPerspective, Center, Sample});
  switch (word) {
  case Static: return isAmong({Extern, Shared, Uniform, Export});
  case GroupShared: return isAmong({Extern, In, Out, InOut});
  case Uniform: return isPrimitive || isInterpolated || isAmong({Keyword::NoInterpolation, Out, InOut});
  case In: return isAmong({In, InOut});
  case Out:
  case InOut: return isAmong({Out, InOut, Const});
  case Keyword::NoInterpolation: return isPrimitive || isInterpolated;
  case Point:
  case Line:
  case LineAdjacency:
  case Triangle:
  case TriangleAdjacency: return isInterpolated || (isPrimitive && other != word);
  case Indices:
  case Vertices:
  case Primitives: return other != word && isAmong({Vertices, Primitives, Payload});
  default: return false;
  }
}

} // namespace

bool Parser::parseModifier(Specifiers &specifiers) {
  const Token &token = peek();
  Annotations &annotations = specifiers.annotations;
  if (token.keyword == None || (isContextual(token.keyword) &&
                                (specifiers.type || !(peek(1).is(tok::identifier) || peek(1).is(tok::coloncolon)))))
    return false;
  switch (token.keyword) {
  case Static: specifiers.isStatic = true; break;
  case Const: specifiers.isConst = true; break;
  case GroupShared: specifiers.isGroupShared = true; break;
  case Uniform: annotations.isUniform = true; break;
  case Inline: specifiers.isInline = true; break;
  case Export: specifiers.isExport = true; break;
  case Typedef: specifiers.isTypedef = true; break;
  case In: specifiers.isIn = true; break;
  case Out: specifiers.isOut = true; break;
  case InOut: specifiers.isIn = specifiers.isOut = true; break;
  case Extern: specifiers.isExtern = true; break;
  case Shared:
  case Center: break;
  case Keyword::RowMajor: specifiers.modifiers |= Modifier::RowMajor; break;
  case Keyword::ColumnMajor: specifiers.modifiers |= Modifier::ColumnMajor; break;
  case Keyword::SNorm: specifiers.modifiers |= Modifier::SNorm; break;
  case Keyword::UNorm: specifiers.modifiers |= Modifier::UNorm; break;
  case Keyword::GloballyCoherent: specifiers.modifiers |= Modifier::GloballyCoherent; break;
  case Keyword::ReorderCoherent: specifiers.modifiers |= Modifier::ReorderCoherent; break;
  case Keyword::Linear: annotations.interpolation |= InterpolationWord::Linear; break;
  case Keyword::Centroid: annotations.interpolation |= InterpolationWord::Centroid; break;
  case Keyword::NoInterpolation: annotations.interpolation |= InterpolationWord::NoInterpolation; break;
  case Keyword::NoPerspective: annotations.interpolation |= InterpolationWord::NoPerspective; break;
  case Sample: annotations.interpolation |= PerSample; break;
  case Precise: annotations.precise = true; break;
  case Point: annotations.primitive = dxil::InputPrimitive::Point; break;
  case Line: annotations.primitive = dxil::InputPrimitive::Line; break;
  case LineAdjacency: annotations.primitive = dxil::InputPrimitive::LineWithAdjacency; break;
  case Triangle: annotations.primitive = dxil::InputPrimitive::Triangle; break;
  case TriangleAdjacency: annotations.primitive = dxil::InputPrimitive::TriangleWithAdjacency; break;
  case Indices: annotations.meshRole = MeshRole::Indices; break;
  case Vertices: annotations.meshRole = MeshRole::Vertices; break;
  case Primitives: annotations.meshRole = MeshRole::Primitives; break;
  case Payload: annotations.meshRole = MeshRole::Payload; break;
  default: return false;
  }
  take();
  // Only the words that HLSL has from C may follow the type.
  if (specifiers.type && !llvm::is_contained({Static, Const, Extern, Inline, Typedef}, token.keyword))
    diagnostics_.error(token.location, quote(token.name) + " must stand before the type");
  const Token *const *rival = llvm::find_if(specifiers.words, [&](const Token *earlier) {
    return excludes(earlier->keyword, token.keyword) || excludes(token.keyword, earlier->keyword);
  });
  if (rival != specifiers.words.end())
    diagnostics_.error(token.location, quote(token.name) + " cannot be combined with " + quote((*rival)->name));
  else if (llvm::none_of(specifiers.words, [&](const Token *earlier) { return earlier->is(token.keyword); }))
    specifiers.words.push_back(&token);
  return true;
}

void Parser::checkModifiers(const Specifiers &specifiers, Declared what) {
  static constexpr llvm::StringLiteral Names[] = {"a global variable", "a local variable", "a parameter", "a field",
                                                  "a static member",   "a function",       "a method",    "a typedef"};
  for (const Token *word : specifiers.words)
    if (!(usersOf(word->keyword) & bit(what)))
      diagnostics_.error(word->location, Names[unsigned(what)] + " cannot be " + quote(word->name));
  if (specifiers.isAuto && what != Declared::Local && what != Declared::Global)
    diagnostics_.error(specifiers.location, Names[unsigned(what)] + " cannot be 'auto'");
  bool isFunction = what == Declared::Function || what == Declared::Method;
  if (!specifiers.declaresType || isFunction || what == Declared::Parameter)
    check_.checkAttributeSites(specifiers.annotations.attributes, isFunction                    ? OnFunction
                                                                  : what == Declared::Parameter ? OnParameter
                                                                                                : 0);
}

} // namespace dxkiln::hlsl
