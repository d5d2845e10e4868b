#include "hlsl/emit/mangling.h"

namespace dxkiln::hlsl {
namespace {

class Mangler {
public:
  std::string text;

  /// The first ten names are written once, and as a digit from then on.
  void name(const std::string &spelling) {
    if (const auto *known = llvm::find(names_, spelling); known != names_.end()) {
      text += char('0' + (known - names_.begin()));
      return;
    }
    if (names_.size() < 10)
      names_.push_back(spelling);
    text += spelling + '@';
  }

  void qualifiers(const Scope *scope) {
    for (; scope; scope = scope->parent) {
      if (scope->record)
        recordName(*scope->record);
      else if (scope->name)
        name(scope->name->text.str());
    }
    text += '@';
  }

  void number(int64_t value) {
    if (value < 0)
      text += '?';
    uint64_t size = value < 0 ? 0 - uint64_t(value) : value;
    if (size >= 1 && size <= 10) {
      text += char('0' + size - 1);
      return;
    }
    for (char digit : llvm::utohexstr(size))
      text += char('A' + llvm::hexDigitValue(digit));
    text += '@';
  }

  /// `?$name@arguments`, whose names are counted apart from those around it.
  static std::string instance(llvm::StringRef templateName, llvm::ArrayRef<TemplateArgument> arguments) {
    Mangler inner{"?$"};
    inner.name(templateName.str());
    for (const TemplateArgument &argument : arguments) {
      if (argument.value) {
        inner.text += "$0";
        inner.number(*argument.value);
      } else {
        inner.text += argument.type->isArray() ? "$$B" : "";
        inner.type(argument.type);
      }
    }
    return inner.text;
  }

  /// `qualifier` is that of an array's elements.
  void type(const Type *type, llvm::StringRef qualifier = "") {
    if (type->isArray()) {
      llvm::SmallVector<uint32_t> bounds;
      for (; type->isArray(); type = type->element)
        bounds.push_back(type->count);
      text += 'Y';
      number(bounds.size());
      for (uint32_t bound : bounds)
        number(bound);
      text += qualifier;
    }
    if (type->record) {
      text += type->isEnum() ? "W4" : type->record->isClass ? "V" : "U";
      qualifiers(&type->record->scope);
    } else if (type->isScalar() || type->isVoid()) {
      text += type->isVoid() ? "X" : scalarCode(type->scalar);
    } else {
      builtinClass(*type);
    }
  }

  void parameter(const Variable &parameter) {
    const Type *own = parameter.type->canonical;
    // Structs go by address anyway, and arrays show the direction as a qualifier of their elements.
    llvm::StringRef qualifier = parameter.isOut ? "$$CA" : parameter.isConst ? "$$CB" : "";
    std::pair key(own, qualifier);
    if (const auto *known = llvm::find(parameters_, key); known != parameters_.end()) {
      text += char('0' + (known - parameters_.begin()));
      return;
    }
    size_t start = text.size();
    if (parameter.isOut && own->isNumeric())
      text += "AIA";
    type(own, qualifier);
    if (text.size() > start + 1 && parameters_.size() < 10)
      parameters_.push_back(key);
  }

  explicit Mangler(std::string start) : text(std::move(start)) {}

private:
  static llvm::StringRef scalarCode(Scalar scalar) {
    static constexpr llvm::StringLiteral Codes[ScalarKinds] = {
        "_N", "H",        "$min12i@",  "$min16i@", "$min16ui@", "F",        "G",     "H",       "I", "_J",
        "_K", "$i8_4pk@", "$ui8_4pk@", "M",        "$min10f@",  "$min16f@", "$f16@", "$halff@", "M", "N"};
    return Codes[unsigned(scalar)];
  }

  void recordName(const Record &record) {
    llvm::StringRef spelling = record.name ? record.name->text : "<unnamed-tag>";
    name(record.origin ? instance(spelling, record.arguments) : spelling.str());
  }

  void builtinClass(const Type &type) {
    Type scalar{TypeKind::Scalar, type.scalar};
    TemplateArguments arguments;
    if (type.isNumeric() || type.element)
      arguments.push_back({type.isNumeric() ? &scalar : type.element});
    if (type.isMatrix())
      arguments.push_back({nullptr, type.rows});
    if (type.isNumeric())
      arguments.push_back({nullptr, type.columns});
    else if (type.in(Query))
      arguments.append({{nullptr, type.count & 0xffff}, {nullptr, type.count >> 16}});
    else if (type.object && type.object->arguments >= ObjectArguments::ElementAndCount)
      arguments.push_back({nullptr, type.count});
    llvm::StringRef spelling = type.object ? llvm::StringRef(type.object->name) : type.isMatrix() ? "matrix" : "vector";
    text += arguments.empty() && !type.in(HitObject) ? 'U' : 'V';
    if (type.in(HitObject)) {
      name("HitObject");
      name("dx");
    } else {
      name(arguments.empty() ? spelling.str() : instance(spelling, arguments));
    }
    text += '@';
  }

  llvm::SmallVector<std::string, 10> names_;
  llvm::SmallVector<std::pair<const Type *, llvm::StringRef>, 10> parameters_;
};

} // namespace

std::string mangle(const Function &function, llvm::StringRef name) {
  Mangler mangler("\1?");
  if (function.origin)
    mangler.text += Mangler::instance(name, function.arguments) + '@';
  else
    mangler.name(name.str());
  mangler.qualifiers(function.scope);
  mangler.text += function.self ? "QAA" : function.scope->record ? "SA" : "YA";
  if (function.result->isArray())
    mangler.text += "$$B";
  else if (function.hasConstResult && !function.result->isVoid())
    mangler.text += "?B";
  else if (!function.result->isVoid() && (!function.result->isScalar() || function.result->isEnum()))
    mangler.text += "?A";
  mangler.type(function.result);
  for (const Variable *parameter : function.parameters)
    mangler.parameter(*parameter);
  return mangler.text + (function.parameters.empty() ? "XZ" : "@Z");
}

static bool consumeSymbolMark(llvm::StringRef &text) {
  return text.consume_front("\1?") || text.consume_front("\\01?");
}

llvm::StringRef plainName(llvm::StringRef symbol) {
  return consumeSymbolMark(symbol) ? symbol.split('@').first : symbol;
}

bool namesFunction(llvm::StringRef text, const Function &function) {
  return consumeSymbolMark(text) ? text == mangle(function, function.name->text).substr(2)
                                 : text == function.name->text;
}

std::string mangle(const Variable &global) {
  Mangler mangler("\1?");
  mangler.name(global.name->text.str());
  mangler.qualifiers(global.scope);
  mangler.text += global.type->isArray() ? "3PA" : "3";
  mangler.type(global.type->isArray() ? global.type->element : global.type);
  return mangler.text + (global.isConst ? 'B' : 'A');
}

} // namespace dxkiln::hlsl
