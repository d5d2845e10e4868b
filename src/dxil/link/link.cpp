// First every symbol that the exports reach gets its place in the result, and then the bodies are copied.
#include "dxil/link/link.h"

#include "dxil/link/code_copier.h"
#include "dxil/link/interfaces.h"
#include "dxil/metadata/metadata.h"
#include "dxil/names.h"
#include "support/error.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <deque>

namespace dxkiln::dxil {
namespace {

using metadata::unmangledName;

constexpr llvm::StringLiteral Constructors = "llvm.global_ctors";

struct Input {
  Input(const Library &library, Module &out)
      : name(library.name), module(library.program.module), interface(library.program.interface), copier(module, out) {
    for (const Resource &resource : interface.resources)
      resources[resource.symbolName()] = &resource;
    for (const EntryPoint &entry : interface.entryPoints) {
      entries[entry.function] = &entry;
      patchConstantFunctions.insert(entry.tessellation.patchConstantFunction);
    }
  }

  const std::string &name;
  const Module &module;
  const Interface &interface;
  CodeCopier copier;
  /// By symbol.
  llvm::StringMap<const Resource *> resources;
  llvm::StringMap<const EntryPoint *> entries;
  llvm::StringSet<> patchConstantFunctions;
  bool isUsed = false;
};

struct Definition {
  Input *input;
  FunctionId id;

  const Function &function() const { return input->module[id]; }
  const EntryPoint *entry() const { return input->entries.lookup(function().name); }
};

std::string quoted(llvm::StringRef symbol) { return "'" + unmangledName(symbol).str() + "'"; }

bool isBuiltIn(const Function &function) { return function.isOperation || function.name.starts_with("llvm."); }

/// Whether `text` is a function's name or its symbol, whose first character may be written `\01` or left out.
bool namesFunction(llvm::StringRef text, llvm::StringRef symbol) {
  text.consume_front("\\01");
  return text == unmangledName(symbol) || text.ltrim('\1') == symbol.ltrim('\1');
}

std::string renamed(llvm::StringRef symbol, llvm::StringRef alias) {
  if (alias.consume_front("\\01") || alias.consume_front("\1") || alias.starts_with("?"))
    return "\1" + alias.str();
  return symbol.starts_with("\1?") ? ("\1?" + alias + symbol.drop_until([](char c) { return c == '@'; })).str()
                                   : alias.str();
}

/// The functions and globals that a function names.
struct Uses {
  void add(const Module &module, Value value) {
    if (const auto function = value.as<FunctionId>())
      functions.insert(function.index);
    else if (const auto global = value.as<GlobalId>(); global && globals.insert(global.index))
      pending.push_back(module[global].initializer);
    else if (const Constant *constant = module.find<Constant>(value);
             constant && constants.insert(value.index()).second)
      llvm::append_range(pending, constant->operands);
  }

  Uses(const Module &module, const Function &function) {
    for (const Instruction &instruction : module.instructions(function.instructions)) {
      if (describesVariable(module, instruction))
        continue;
      add(module, instruction.callee);
      has16BitValues |= llvm::is_contained({types::I16, types::F16}, module.scalarType(instruction.type));
      for (const Value operand : instruction.operands)
        add(module, operand);
    }
    while (!pending.empty())
      add(module, pending.pop_back_val());
  }

  llvm::SetVector<uint32_t> functions, globals;
  bool has16BitValues = false;
  llvm::DenseSet<uint32_t> constants;
  llvm::SmallVector<Value> pending;
};

class Linker {
public:
  Linker(llvm::ArrayRef<Library> libraries, const LinkOptions &options) : options_(options) {
    for (const Library &library : libraries)
      inputs_.emplace_back(library, out_);
  }

  llvm::Expected<Program> link() {
    for (auto step : {&Linker::readLibraries, isLibrary() ? &Linker::chooseExports : &Linker::chooseEntry,
                      &Linker::followUses, &Linker::addConstructors, &Linker::copyCode, &Linker::mergeInterfaces}) {
      (this->*step)();
      if (!faults_.empty())
        break;
    }
    llvm::Error error = llvm::Error::success();
    for (const auto &[cause, file] : faults_)
      error = llvm::joinErrors(std::move(error), inputError(cause, {file}));
    if (error)
      return error;
    return Program{std::move(out_), std::move(interface_)};
  }

private:
  bool isLibrary() const { return options_.stage == Stage::Library; }

  void fail(const llvm::Twine &cause, const Input *input = nullptr) {
    constexpr size_t MaxFaults = 20;
    if (std::pair fault(cause.str(), input ? input->name : "");
        faults_.size() < MaxFaults && !llvm::is_contained(faults_, fault))
      faults_.push_back(std::move(fault));
  }

  void readLibraries() {
    for (Input &input : inputs_) {
      if (!input.interface.isLibrary())
        fail("this is not a library; compile it with a lib profile", &input);
      for (const FunctionId id : input.module.all<Function>()) {
        const Function &function = input.module[id];
        if (function.isDeclaration() || function.name.empty() || function.linkage != Linkage::External ||
            !input.interface.isLibrary())
          continue;
        if (auto [known, isNew] = definitions_.try_emplace(function.name, &input, id); !isNew)
          fail(quoted(function.name) + " is already defined in '" + known->second.input->name + "'", &input);
      }
    }
  }

  bool isTaken(llvm::StringRef name) const { return out_.findFunction(name) || out_.findGlobal(name); }

  /// For what only its own library sees. Names that may yet be needed for a function or a resource stay free.
  std::string freeName(llvm::StringRef wanted) { return (wanted + ".local." + llvm::Twine(localCount_++)).str(); }

  FunctionId declare(Input &input, const Function &function, llvm::StringRef name, Linkage linkage) {
    return out_.addFunction(name, input.copier.types.copy(function.type), input.copier.copy(function.attributes),
                            linkage);
  }

  FunctionId define(Definition definition, llvm::StringRef name, Linkage linkage) {
    const FunctionId made = declare(*definition.input, definition.function(), name, linkage);
    bodies_.emplace_back(definition, made);
    return made;
  }

  /// The copy that other functions call.
  FunctionId callable(Definition definition) {
    CodeCopier &copier = definition.input->copier;
    if (!copier.mapped(definition.id))
      copier.map(definition.id, define(definition, freeName(definition.function().name), Linkage::Internal));
    return copier.mapped(definition.id).as<FunctionId>();
  }

  void addExport(Definition definition, llvm::StringRef symbol) {
    if (isTaken(symbol))
      return fail("two functions would be exported as " + quoted(symbol));
    const FunctionId made = define(definition, symbol, Linkage::External);
    if (!definition.input->copier.mapped(definition.id))
      definition.input->copier.map(definition.id, made);
    exported_.push_back(definition);
    const EntryPoint *original = definition.entry();
    if (!original)
      return;
    EntryPoint &entry = interface_.entryPoints.emplace_back(*original);
    entry.function = symbol;
    if (symbol != original->function)
      entry.name = unmangledName(symbol);
    if (entry.stage == Stage::Node && entry.node.id.name == original->name)
      entry.node.id.name = entry.name;
    if (definition.input->interface.denormals != DenormalMode::Any)
      interface_.denormals = definition.input->interface.denormals;
    if (auto *partner = definitions_.find(entry.tessellation.patchConstantFunction);
        partner != definitions_.end() && !isTaken(partner->first))
      addExport(partner->second, partner->first);
  }

  void chooseEntry() {
    const auto *found = llvm::find_if(definitions_, [&](const auto &item) {
      return item.second.entry() && namesFunction(options_.entryPoint, item.first);
    });
    if (found == definitions_.end())
      return fail("no library has an entry point '" + options_.entryPoint + "'; it needs the attribute 'shader'");
    if (const Stage stage = found->second.entry()->stage; stage != options_.stage)
      return fail("'" + options_.entryPoint + "' is a " + nameOf(stage) + " shader, not a " + nameOf(options_.stage) +
                      " shader",
                  found->second.input);
    addExport(found->second, found->first);
  }

  bool canExport(Definition definition) const {
    return definition.entry() || (!options_.exportShadersOnly &&
                                  !definition.input->patchConstantFunctions.contains(definition.function().name));
  }

  /// `item` is `name` or `alias,...=name`.
  void addListed(llvm::StringRef item) {
    const auto [aliases, own] = item.split('=');
    bool isFound = false;
    for (const auto &[symbol, definition] : definitions_) {
      if (!canExport(definition) || !namesFunction(item.contains('=') ? own : item, symbol))
        continue;
      isFound = true;
      for (const llvm::StringRef alias : llvm::split(aliases, ','))
        if (!alias.empty())
          addExport(definition, renamed(symbol, alias));
    }
    if (!isFound)
      fail("-exports lists '" + item + "', which no library exports");
  }

  void chooseExports() {
    llvm::StringSet<> seen;
    for (const llvm::StringRef list : options_.exports)
      for (const llvm::StringRef item : llvm::split(list, ';'))
        if (!item.empty() && seen.insert(item).second)
          addListed(item);
    for (const auto &[symbol, definition] : definitions_)
      if (options_.exports.empty() && canExport(definition))
        addExport(definition, symbol);
  }

  /// An operation that takes a struct has that struct's name in its own, which two libraries may use differently.
  FunctionId declareOnce(Input &input, const Function &function) {
    std::string name = function.name.str();
    for (unsigned suffix = 0; isTaken(name); name = (function.name + "." + llvm::Twine(suffix++)).str()) {
      const FunctionId known = out_.findFunction(name);
      if (known && (!isBuiltIn(function) || out_[known].type == input.copier.types.copy(function.type)))
        return known;
    }
    return declare(input, function, name, Linkage::External);
  }

  void resolve(Input &input, FunctionId id, const Function &caller) {
    const Function &function = input.module[id];
    const auto *found = definitions_.find(function.name);
    if (!function.isDeclaration()) {
      callable({&input, id});
      return;
    }
    if (found == definitions_.end() && !isBuiltIn(function) && !isLibrary())
      fail(quoted(function.name) + " is called by " + quoted(caller.name) + ", but no library defines it", &input);
    const FunctionId made = found == definitions_.end() ? declareOnce(input, function) : callable(found->second);
    if (out_[made].type != input.copier.types.copy(function.type))
      fail(quoted(function.name) + " is declared here with other types than " +
               (found == definitions_.end() ? "in another library" : "it has in '" + found->second.input->name + "'"),
           &input);
    input.copier.map(id, made);
  }

  GlobalId declare(Input &input, Global global, llvm::StringRef name) {
    global.name = name;
    global.valueType = input.copier.types.copy(global.valueType);
    global.initializer = {};
    return out_.addGlobal(global);
  }

  /// Libraries of different shader models give one resource's global different types.
  Value resolve(Input &input, const Global &global, const Resource &resource) {
    // A symbol has the resource's name and namespaces, and then its type.
    const auto [known, isNew] = resources_.try_emplace(global.name.ltrim("\1?").split("@@").first);
    auto &[position, made, owner] = known->second;
    if (isNew) {
      position = interface_.resources.size();
      owner = &input;
      Resource &added = interface_.resources.emplace_back(resource);
      if (global.name.empty() || isTaken(global.name))
        added.symbol = freeName(global.name);
      return made = declare(input, global, added.symbolName());
    }
    Resource &first = interface_.resources[position];
    if (const std::optional<std::string> difference = mergeResource(first, resource))
      fail("'" + resource.name + "' has different " + *difference + " here and in '" + owner->name + "'" +
               (resource.name == "$Globals" ? "; put loose constants in a cbuffer" : ""),
           &input);

    const TypeId type = input.copier.types.copy(global.type);
    return type == out_[made].type ? Value(made) : out_.expression(InstructionKind::BitCast, type, Value(made));
  }

  void resolve(Input &input, GlobalId id) {
    const Global &global = input.module[id];
    if (const Resource *resource = input.resources.lookup(global.name))
      return input.copier.map(id, resolve(input, global, *resource));
    const bool isVisible = global.linkage == Linkage::External;
    if (isVisible && isTaken(global.name))
      return fail("another library has a variable " + quoted(global.name) + " too; make it static", &input);
    // The back end knows some constants by their names, and those are the same in every library.
    if (const GlobalId known = out_.findGlobal(global.name);
        known && global.name.starts_with("dx.") && out_[known].type == input.copier.types.copy(global.type))
      return input.copier.map(id, known);
    const bool keepsName = isVisible || (global.name.starts_with("dx.") && !isTaken(global.name));
    input.copier.map(id, declare(input, global, keepsName ? global.name.str() : freeName(global.name)));
    variables_.emplace_back(&input, id);
  }

  void follow(Definition definition) {
    Input &input = *definition.input;
    Uses uses(input.module, definition.function());
    input.isUsed = true;
    if (uses.has16BitValues)
      (input.interface.native16BitTypes ? native16Bit_ : minimumPrecision_) = &input;
    for (const uint32_t index : uses.globals)
      if (!input.copier.mapped(GlobalId{index}))
        resolve(input, GlobalId{index});
    for (const uint32_t index : uses.functions)
      if (!input.copier.mapped(FunctionId{index}))
        resolve(input, FunctionId{index}, definition.function());
  }

  void followUses() {
    while (followed_ < bodies_.size())
      follow(bodies_[followed_++].first);
  }

  /// DXC's libraries give their statics first values in a function. An entry point has its own library's inlined.
  void addConstructors() {
    llvm::SmallVector<Value> calls;
    for (Input &input : inputs_) {
      const GlobalId list = input.module.findGlobal(Constructors);
      const Constant *items = list ? input.module.find<Constant>(input.module[list].initializer) : nullptr;
      if (!items || !input.isUsed || (!isLibrary() && &input == exported_.front().input))
        continue;
      for (const Value item : items->operands) {
        const Constant *record = input.module.find<Constant>(item);
        const auto id = record && record->operands.size() > 1 ? record->operands[1].as<FunctionId>() : FunctionId();
        if (id && !input.module[id].isDeclaration() && setsUsedVariable(input, id))
          calls.push_back(callable({&input, id}));
      }
    }
    followUses();
    if (calls.empty())
      return;
    const TypeId bytes = out_.pointerType(types::I8),
                 type = out_.structType("", {types::I32, out_.typeOf(calls[0]), bytes});
    for (Value &call : calls)
      call = out_.aggregate(type, {out_.i32(UINT16_MAX), call, out_.zero(bytes)});
    const TypeId listType = out_.arrayType(type, calls.size());
    out_.addGlobal({.name = Constructors,
                    .valueType = listType,
                    .initializer = out_.aggregate(listType, calls),
                    .linkage = Linkage::Appending});
  }

  bool setsUsedVariable(const Input &input, FunctionId constructor) {
    const Function &function = input.module[constructor];
    const Type &type = input.module[function.type];
    return type.element == types::Void && type.members.empty() &&
           llvm::any_of(Uses(input.module, function).globals, [&](uint32_t index) {
             return !input.module[GlobalId{index}].isConstant && input.copier.mapped(GlobalId{index}) &&
                    !input.resources.contains(input.module[GlobalId{index}].name);
           });
  }

  void copyCode() {
    if (native16Bit_ && minimumPrecision_)
      return fail("this has minimum precision types, but '" + native16Bit_->name +
                      "' was compiled with -enable-16bit-types",
                  minimumPrecision_);
    for (const auto &[input, id] : variables_) {
      const Value initializer = input->copier.copy(input->module[id].initializer);
      out_[input->copier.mapped(id).as<GlobalId>()].initializer = initializer;
    }
    for (const auto &[definition, made] : bodies_)
      definition.input->copier.copyBody(definition.id, made);
  }

  void mergeRayTracing(Input &input) {
    for (const Subobject &subobject : input.interface.subobjects) {
      const auto [known, isNew] = subobjects_.try_emplace(subobject.name, &subobject);
      if (isNew)
        interface_.subobjects.push_back(subobject);
      else if (!areSame(*known->second, subobject))
        fail("another library has a different subobject '" + subobject.name + "'", &input);
    }
    for (PayloadAccess payload : input.interface.payloads) {
      const TypeId type = input.module.findStruct(payload.typeName);
      if (!type || !input.isUsed)
        continue;
      payload.typeName = out_[input.copier.types.copy(type)].name;
      const auto known = std::ranges::find(interface_.payloads, payload.typeName, &PayloadAccess::typeName);
      if (known == interface_.payloads.end())
        interface_.payloads.push_back(std::move(payload));
      else if (known->fields != payload.fields)
        fail("another library gives '" + payload.typeName + "' different access qualifiers", &input);
    }
  }

  void mergeInterfaces() {
    interface_.stage = options_.stage;
    // As in DXC, those without a register get theirs in this order.
    llvm::sort(interface_.resources, [](const Resource &a, const Resource &b) {
      return std::tie(a.name, a.symbol) < std::tie(b.name, b.symbol);
    });
    for (Input &input : inputs_) {
      if (isLibrary())
        mergeRayTracing(input);
      interface_.native16BitTypes |= input.isUsed && input.interface.native16BitTypes && !minimumPrecision_;
      interface_.resourcesMayAlias |= input.isUsed && input.interface.resourcesMayAlias;
    }
    out_.native16BitTypes = interface_.native16BitTypes;
  }

  const LinkOptions &options_;
  Module out_;
  Interface interface_;
  std::deque<Input> inputs_;
  std::vector<std::pair<std::string, std::string>> faults_;

  /// What the libraries export, by symbol.
  llvm::MapVector<llvm::StringRef, Definition> definitions_;
  std::vector<Definition> exported_;
  /// By name: the position in the interface, the global, and the first library that uses it.
  llvm::StringMap<std::tuple<size_t, GlobalId, const Input *>> resources_;
  llvm::StringMap<const Subobject *> subobjects_;
  /// What is yet to be copied, and where to.
  std::vector<std::pair<Definition, FunctionId>> bodies_;
  std::vector<std::pair<Input *, GlobalId>> variables_;
  size_t followed_ = 0;
  unsigned localCount_ = 0;
  /// A library whose code has 16-bit values of each kind.
  const Input *native16Bit_ = nullptr, *minimumPrecision_ = nullptr;
};

} // namespace

llvm::Expected<Program> link(llvm::ArrayRef<Library> libraries, const LinkOptions &options) {
  return Linker(libraries, options).link();
}

} // namespace dxkiln::dxil
