// Matches arguments against the option table, and checks that the options agree with each other.
#include "driver/option_table.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace dxkiln::driver {
namespace {

using llvm::createStringError;
using Kind = OptionRow::Kind;

const OptionRow *resolveAlias(const OptionRow &row) {
  if (row.kind != Kind::Alias)
    return &row;
  return llvm::find_if(optionTable(), [&](const OptionRow &other) { return other.spelling == row.text; });
}

struct Match {
  const OptionRow *row = nullptr;
  /// What follows the spelling in the same argument.
  llvm::StringRef rest;
};

/// The longest spelling that starts `word` and can take the rest of it.
Match matchOption(llvm::StringRef word) {
  Match best;
  for (const OptionRow &row : optionTable()) {
    llvm::StringRef spelling = row.spelling;
    const bool isPrefix = spelling.consume_back("*");
    if (row.kind == Kind::Group || !word.starts_with(spelling))
      continue;
    const Match match = {resolveAlias(row), word.drop_front(spelling.size())};
    const bool takesRest = isPrefix || match.row->kind == Kind::Value ||
                           (match.rest.starts_with(" ") && (row.ignoredValues > 0 || row.kind == Kind::Refused));
    if ((match.rest.empty() || takesRest) && (!best.row || match.rest.size() < best.rest.size()))
      best = match;
  }
  return best;
}

llvm::Error unknownOption(llvm::StringRef argument, llvm::StringRef word) {
  word = word.take_until([](char letter) { return letter == ' ' || letter == '='; });
  llvm::StringRef nearest;
  unsigned nearestDistance = word.size() / 4 + 1;
  for (const OptionRow &row : optionTable()) {
    const llvm::StringRef spelling = row.spelling.rtrim("*=");
    const unsigned distance = spelling.edit_distance_insensitive(word, true, nearestDistance);
    if (row.kind != Kind::Group && distance < nearestDistance)
      std::tie(nearest, nearestDistance) = std::pair(row.spelling.rtrim('*'), distance);
  }
  const std::string advice = nearest.empty() ? "see --help" : "did you mean '-" + nearest.str() + "'?";
  return createStringError("unknown option '" + argument + "'; " + advice);
}

class Parser {
public:
  Parser(llvm::ArrayRef<std::string> arguments, llvm::vfs::FileSystem &files, llvm::StringRef defaultInput)
      : rest_(arguments), files_(files), lastInputCounts_(!defaultInput.empty()) {
    options_.frontEnd.sourcePath = defaultInput;
  }

  llvm::Expected<Options> parse() {
    while (!rest_.empty())
      if (llvm::Error error = parseArgument(rest_.consume_front()))
        return error;
    if (options_.onlyAsksForText())
      return std::move(options_);
    applyDefaults();
    if (llvm::Error error = checkCombinations())
      return error;
    if (llvm::Error error = checkTarget())
      return error;
    return std::move(options_);
  }

private:
  llvm::Error parseArgument(llvm::StringRef argument) {
    if (argument == "--") {
      while (!rest_.empty())
        if (llvm::Error error = setInput(rest_.consume_front()))
          return error;
      return llvm::Error::success();
    }
    llvm::StringRef word = argument;
    const bool slashed = word.consume_front("/");
    if (!slashed && (word == "-" || !(word.consume_front("--") || word.consume_front("-"))))
      return setInput(argument);
    const Match match = matchOption(word);
    if (slashed && isPath(argument, match))
      return setInput(argument);
    if (!match.row)
      return unknownOption(argument, word);
    return apply(match, argument.drop_back(match.row->kind == Kind::Value ? match.rest.size() : 0));
  }

  /// Outside Windows an absolute path starts as an option does.
  bool isPath(llvm::StringRef argument, const Match &match) const {
    if (argument.contains(';') && files_.exists(argument.split(';').first))
      return true;
    if (!match.row)
      return argument.drop_front().find_first_of("/.") != llvm::StringRef::npos || files_.exists(argument);
    return !match.rest.empty() && files_.exists(argument);
  }

  llvm::Error apply(const Match &match, llvm::StringRef name) {
    const OptionRow &row = *match.row;
    given_.push_back(row.spelling);
    if (row.kind == Kind::Refused)
      return createStringError("'" + name + "' is not supported: " + row.text);
    if (row.kind == Kind::Ignored) {
      const size_t values = match.rest.empty() ? row.ignoredValues : 0;
      if (rest_.size() < values)
        return createStringError("'" + name + "' needs " + llvm::Twine(values) + (values == 1 ? " value" : " values"));
      rest_ = rest_.drop_front(values);
      return llvm::Error::success();
    }
    llvm::StringRef value = match.rest.ltrim(' ');
    if (row.kind == Kind::Value && value.empty() && !row.takesOnlyJoinedValue() && !rest_.empty()) {
      value = rest_.consume_front();
      // A build script's variable that is not set.
      if (value.empty() && (row.spelling == "D" || row.spelling == "I"))
        return llvm::Error::success();
    }
    if (row.kind == Kind::Value && value.empty())
      return createStringError("'" + name + "' needs a value: <" + row.valueName + ">");
    if (llvm::Error error = row.apply(options_, value))
      return createStringError("'" + name + "' cannot take '" + value + "': " + llvm::toString(std::move(error)));
    record(row, value);
    if (row.spelling == "Po" && !rest_.empty() && !rest_.front().starts_with('-'))
      afterPo_ = rest_.consume_front();
    return llvm::Error::success();
  }

  /// Debuggers hand these to DXC's library, which refuses the options that only say what to write or print.
  void record(const OptionRow &row, llvm::StringRef value) {
    static constexpr llvm::StringLiteral Skipped[] = {"Vn",
                                                      "MD",
                                                      "MF",
                                                      "H",
                                                      "getprivate",
                                                      "extractrootsignature",
                                                      "verifyrootsignature",
                                                      "verify-each",
                                                      "print-after-all",
                                                      "fdiagnostics-color",
                                                      "fno-diagnostics-color"};
    const llvm::StringRef name = row.spelling;
    if ((name.starts_with("F") && name != "Fd") || name.starts_with("ftime-") || llvm::is_contained(Skipped, name))
      return;
    if (row.takesOnlyJoinedValue())
      options_.arguments.emplace_back((name + value).str(), "");
    else
      options_.arguments.emplace_back(name, value);
  }

  llvm::Error setInput(llvm::StringRef path) {
    std::string &input = options_.frontEnd.sourcePath;
    if (lastInputCounts_ && !path.empty())
      input.clear();
    if (!input.empty() && !path.empty())
      return createStringError("there can be only one input, not both '" + input + "' and '" + path + "'");
    // Build scripts pass an empty argument for a variable that is not set.
    input += path;
    return llvm::Error::success();
  }

  bool has(llvm::StringRef spelling) const { return llvm::is_contained(given_, spelling); }

  bool isOffline() const { return options_.frontEnd.shaderModel == dxil::OfflineModel; }

  std::string besideInput(llvm::StringRef extension) const {
    llvm::SmallString<128> path(options_.frontEnd.sourcePath);
    if (path != "-")
      llvm::sys::path::replace_extension(path, extension);
    return path.str().str();
  }

  void applyDefaults() {
    OutputPaths &outputs = options_.outputs;
    options_.debug.sourcesInModule &= options_.debug.full;
    if (!afterPo_.empty())
      (options_.frontEnd.sourcePath.empty() ? options_.frontEnd.sourcePath : outputs.preprocessed) = afterPo_;
    if (has("Gec") && !has("HV"))
      options_.frontEnd.languageVersion = 2016;
    if (!options_.entryPoint.empty())
      options_.frontEnd.entryPoint = options_.entryPoint;
    else if (options_.frontEnd.stage != dxil::Stage::Library)
      options_.arguments.emplace(options_.arguments.begin(), "E", options_.frontEnd.entryPoint);
    options_.frontEnd.debugInfo = options_.backEnd.debugInfo = options_.debug.full;
    const bool isRootSignature = llvm::StringRef(options_.profile).starts_with("rootsig");
    if (options_.action == Action::Compile && isRootSignature)
      options_.action = Action::CompileRootSignature;
    if (options_.action == Action::Link)
      for (const llvm::StringRef path : llvm::split(options_.frontEnd.sourcePath, ';'))
        if (!path.empty())
          options_.libraries.push_back(path.str());
    if (isOffline()) {
      options_.frontEnd.externalByDefault |= !has("default-linkage");
      options_.validator = dxil::Version{0, 0};
      options_.validate = false;
    }
    // As in DXC, these read a container even without -dumpbin.
    const bool edits = has("extractrootsignature") || has("verifyrootsignature") || has("getprivate");
    if (options_.action == Action::Compile && options_.profile.empty() && edits)
      options_.action = Action::EditContainer;
    if (options_.action == Action::Preprocess && outputs.preprocessed.empty())
      outputs.preprocessed = besideInput("i");
    if (options_.writeDependencies && outputs.dependencies.empty())
      outputs.dependencies = besideInput("d");
    if (options_.action == Action::ListDependencies && outputs.dependencies.empty())
      outputs.dependencies = "-";
  }

  llvm::Error checkCombinations() const {
    static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Exclusive[] = {
        {"Zpr", "Zpc"},
        {"Gfa", "Gfp"},
        {"pack-optimized", "pack-prefix-stable"},
        {"Qstrip_priv", "setprivate"},
        {"Qkeep_reflect_in_dxil", "Qstrip_reflect_from_dxil"},
        {"Qstrip_priv", "Qpdb_in_private"},
        {"setprivate", "Qpdb_in_private"},
        {"Zi", "Zs"},
        {"Zss", "Zsb"},
        {"recompile", "T"},
        {"recompile", "D"},
        {"import-binding-table", "binding-table-define"},
        {"link", "P"},
        {"link", "M"},
        {"link", "dumpbin"},
        {"link", "recompile"},
        {"P", "M"},
        {"dumpbin", "P"},
        {"dumpbin", "M"},
        {"dumpbin", "T"},
        {"dumpbin", "E"},
        {"dumpbin", "D"}};
    static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Needs[] = {
        {"Vn", "Fh"}, {"link", "T"}, {"Fi", "P"}, {"extractrootsignature", "Fo"}, {"Qembed_debug", "Zi"}};
    for (const auto &[first, second] : Exclusive)
      if (has(first) && has(second))
        return createStringError("'-" + first + "' and '-" + second + "' exclude each other");
    for (const auto &[option, needed] : Needs)
      if (has(option) && !has(needed) && !(needed == "P" && has("Po")))
        return createStringError("'-" + option + "' needs '-" + needed + "'");
    for (const llvm::StringRef option : {"Zss", "Qpdb_in_private"})
      if (has(option) && !options_.debug.makesPdb())
        return createStringError("'-" + option + "' needs '-Zi' or '-Zs'");
    if (has("Gec") && options_.frontEnd.languageVersion != 2016)
      return createStringError("'-Gec' needs '-HV 2016'");
    if (options_.outputs.pdb.size() > UINT16_MAX)
      return createStringError("the path of '-Fd' is too long for a container to hold");
    if (options_.frontEnd.sourcePath.empty())
      return createStringError("no input file; see --help");
    return llvm::Error::success();
  }

  llvm::Error checkTarget() const {
    const hlsl::Options &target = options_.frontEnd;
    if (options_.action == Action::Link && llvm::StringRef(options_.profile).starts_with("rootsig"))
      return createStringError("'-link' needs the profile of a shader or a library");
    if (options_.action != Action::Compile && options_.action != Action::Link)
      return llvm::Error::success();
    if (options_.profile.empty())
      return hasIrExtension(target.sourcePath)
                 ? llvm::Error::success()
                 : createStringError("'" + target.sourcePath + "' needs a profile, such as '-T ps_6_6'; see --help");
    for (const llvm::StringRef option : {"exports", "export-shaders-only", "default-linkage"})
      if (has(option) && target.stage != dxil::Stage::Library)
        return createStringError("'-" + option + "' needs a lib profile");
    for (const llvm::StringRef option : {"enable-16bit-types", "denorm"})
      if (has(option) && target.shaderModel.minor < 2)
        return createStringError("'-" + option + "' needs shader model 6.2 or later");
    if (target.native16BitTypes && target.languageVersion < 2018)
      return createStringError("'-enable-16bit-types' needs '-HV 2018' or later");
    if (target.payloadQualifiers.value_or(false) && target.shaderModel.minor < 6)
      return createStringError("'-enable-payload-qualifiers' needs shader model 6.6 or later");
    if (isOffline() && has("validator-version"))
      return createStringError("'lib_6_x' is never validated, so it takes no '-validator-version'");
    if (options_.validator && !isOffline() && options_.validator->minor < target.shaderModel.minor)
      return createStringError("shader model 6.%u needs validator version 1.%u or later", target.shaderModel.minor,
                               target.shaderModel.minor);
    return llvm::Error::success();
  }

  llvm::ArrayRef<std::string> rest_;
  llvm::vfs::FileSystem &files_;
  bool lastInputCounts_;
  Options options_;
  llvm::StringRef afterPo_;
  llvm::SmallVector<llvm::StringRef, 32> given_;
};

} // namespace

llvm::SmallVector<llvm::StringRef> OutputPaths::wanted() const {
  llvm::SmallVector<llvm::StringRef> paths = {object,      listing,      header,       reflection,  rootSignature, hash,
                                              privateData, preprocessed, dependencies, diagnostics, timeTrace};
  if (namesPdbFile())
    paths.push_back(pdb);
  llvm::erase(paths, "");
  return paths;
}

llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> arguments, llvm::vfs::FileSystem &files,
                                     llvm::StringRef defaultInput) {
  return Parser(arguments, files, defaultInput).parse();
}

bool hasIrExtension(llvm::StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  return llvm::is_contained<llvm::StringRef>({".ll", ".bc", ".dxil", ".cso", ".dxo", ".dxbc"},
                                             llvm::StringRef(extension));
}

} // namespace dxkiln::driver
