// What each name means at the current place. Built-in names are made when they are first looked up.
#pragma once

#include "hlsl/ast/ast.h"
#include "hlsl/source/source.h"

namespace dxkiln::hlsl {

struct LocalBinding {
  Decl *decl;
  LocalBinding *outer;
  unsigned frame;
  /// Position among all locals.
  unsigned index;
};

class Symbols {
public:
  Symbols(TranslationUnit &unit, Source &source, const Options &options)
      : scope(&unit.global), unit_(unit), source_(source), options_(options) {}

  Decl *lookup(Name *name);
  /// In one namespace, or in one struct and its bases.
  Decl *lookupIn(Scope *where, Name *name);
  /// What `name` already means where a declaration would now go.
  Decl *lookupHere(Name *name);
  /// The latest function of each overload set that `name` reaches: open namespaces add their own.
  void lookupFunctions(Scope *qualifier, Name *name, llvm::SmallVectorImpl<Decl *> &sets);
  /// The first row of an intrinsic or method of this name, or null.
  static const Intrinsic *intrinsic(Name *name);
  /// A visible name that is close to a misspelt one, or empty.
  llvm::StringRef suggest(Name *name);

  /// Into the innermost block, or else into `scope`.
  void declare(Decl *decl) { declare(decl->name, decl); }
  void declare(Name *name, Decl *decl);
  void declareIn(Scope *where, Name *name, Decl *decl);

  Scope *makeScope(Scope *parent, Name *name = nullptr);
  Record *makeRecord(Name *name, Location location);
  Variable *makeVariable(Name *name, Location location, const Type *type, Storage storage);
  Variable *makeConstant(Name *name, Location location, const Type *type, int64_t value);
  TypeName *makeTypeName(Name *name, Location location, const Type *type);
  /// Appends to `record->members`.
  Field *addMember(Record *record, Name *name, Location location, const Type *type);
  void addBase(Record *record, Location location, const Type *type);

  /// Names declared while one lives are local to it.
  class Block {
  public:
    /// With `joinsOuter`, the names of the block around it cannot be declared again.
    explicit Block(Symbols &symbols, bool joinsOuter = false)
        : symbols_(symbols), start_(symbols.locals_.size()), outerStart_(symbols.blockStart_) {
      symbols.blockStart_ = joinsOuter ? outerStart_ : start_;
      ++symbols.depth;
    }
    Block(const Block &) = delete;
    ~Block();

  private:
    Symbols &symbols_;
    unsigned start_, outerStart_;
  };

  /// The family of the intrinsics that `where::name` calls, or 0.
  uint32_t intrinsicFamily(const Scope *where) const;
  Scope *scopeOf(const Type *type);

  Scope *scope;
  /// Locals of other frames are hidden: a template's instance must not see those of its user.
  unsigned frame = 0;
  /// How many blocks are open in this declaration.
  unsigned depth = 0;

private:
  Decl *builtin(Name *name);
  Decl *makeBuiltin(Name *name);
  const Type *numericTypeNamed(llvm::StringRef text);
  const Type *builtinStruct(Name *name, std::initializer_list<std::pair<const char *, const Type *>> fields);
  Decl *lookupOwn(Scope *where, Name *name);

  TranslationUnit &unit_;
  Source &source_;
  const Options &options_;
  std::vector<Name *> locals_;
  unsigned blockStart_ = 0;
  LocalBinding *freeBindings_ = nullptr;
  Scope *dxScope_ = nullptr;
  Scope *hitObjectScope_ = nullptr;
};

} // namespace dxkiln::hlsl
