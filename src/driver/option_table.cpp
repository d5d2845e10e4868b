// Builds the option table, and holds the effects that take more than a statement.
#include "driver/option_table.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::driver {
namespace {

using dxil::Stage;
using llvm::createStringError;

constexpr unsigned NewestMinorVersion = 9;

llvm::Error expectOneOf(llvm::StringRef value, llvm::ArrayRef<llvm::StringRef> names) {
  if (llvm::any_of(names, [&](llvm::StringRef name) { return name.equals_insensitive(value); }))
    return llvm::Error::success();
  return createStringError("it must be " + llvm::Twine(names.size() > 1 ? "one of " : "") + llvm::join(names, ", "));
}

template <typename Target>
llvm::Error choose(Target &target, llvm::StringRef value,
                   std::initializer_list<std::pair<llvm::StringRef, std::type_identity_t<Target>>> choices) {
  llvm::SmallVector<llvm::StringRef> names;
  for (const auto &[name, choice] : choices) {
    names.push_back(name);
    if (name.equals_insensitive(value))
      target = choice;
  }
  return expectOneOf(value, names);
}

llvm::Error setNumber(unsigned &target, llvm::StringRef value) {
  return value.getAsInteger(10, target) ? createStringError("it must be a number from 0 to 4294967295")
                                        : llvm::Error::success();
}

llvm::Error setRootSignatureVersion(Options &options, llvm::StringRef value) {
  return choose(options.frontEnd.rootSignatureVersion, value, {{"rootsig_1_0", 0}, {"rootsig_1_1", 1}});
}

llvm::Error setShaderModel(Options &options, llvm::StringRef numbers) {
  const Stage stage = options.frontEnd.stage;
  dxil::Version &model = options.frontEnd.shaderModel;
  const auto [major, minor] = numbers.split('_');
  const bool isMajorANumber = !major.getAsInteger(10, model.major);
  if (isMajorANumber && model.major < 6)
    return createStringError("dxkiln writes DXIL, which starts at shader model 6.0");
  if (stage == Stage::Library && numbers == "6_x") {
    model = dxil::OfflineModel;
    return llvm::Error::success();
  }
  const unsigned oldest = stage == Stage::Library ? 3 : stage == Stage::Mesh || stage == Stage::Amplification ? 5 : 0;
  if (!isMajorANumber || minor.getAsInteger(10, model.minor) || model < dxil::Version{6, oldest} ||
      model > dxil::Version{6, NewestMinorVersion})
    return createStringError("this stage's shader models are 6_%u to 6_%u", oldest, NewestMinorVersion);
  return llvm::Error::success();
}

llvm::Error setProfile(Options &options, llvm::StringRef value) {
  options.profile = value;
  const auto [stage, numbers] = value.split('_');
  if (stage == "rootsig")
    return setRootSignatureVersion(options, value);
  if (llvm::errorToBool(choose(options.frontEnd.stage, stage,
                               {{"vs", Stage::Vertex},
                                {"hs", Stage::Hull},
                                {"ds", Stage::Domain},
                                {"gs", Stage::Geometry},
                                {"ps", Stage::Pixel},
                                {"cs", Stage::Compute},
                                {"as", Stage::Amplification},
                                {"ms", Stage::Mesh},
                                {"lib", Stage::Library}})))
    return createStringError("a profile is vs, hs, ds, gs, ps, cs, as, ms or lib and a shader model, as in ps_6_6");
  return setShaderModel(options, numbers);
}

llvm::Error setValidator(Options &options, llvm::StringRef value) {
  dxil::Version &validator = options.validator.emplace(1, 0);
  if (!value.consume_front("1.") || value.getAsInteger(10, validator.minor) || validator.minor > NewestMinorVersion)
    return createStringError("it must be 1.0 to 1.%u", NewestMinorVersion);
  return llvm::Error::success();
}

bool isIdentifier(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) &&
         llvm::all_of(text, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
}

llvm::Error addDefine(Options &options, llvm::StringRef value) {
  if (value.find_first_of("\r\n") != llvm::StringRef::npos)
    return createStringError("a macro must fit on one line");
  options.frontEnd.defines.push_back(value.str());
  return llvm::Error::success();
}

llvm::Error setVariableName(Options &options, llvm::StringRef value) {
  options.variableName = value;
  return isIdentifier(value) ? llvm::Error::success() : createStringError("it must be a C identifier");
}

void setOptimization(Options &options, bool optimize, bool tellDriver) {
  options.frontEnd.optimize = options.backEnd.optimize = optimize;
  options.disableOptimizations = tellDriver;
}

using Kind = OptionRow::Kind;

constexpr OptionRow Rows[] = {
#define EFFECT(...)                                                                                                    \
  [](Options &options [[maybe_unused]], llvm::StringRef value [[maybe_unused]]) -> llvm::Error {                       \
    __VA_ARGS__;                                                                                                       \
    return llvm::Error::success();                                                                                     \
  }
#define GROUP(title) {Kind::Group, "", title},
#define FLAG(spelling, help, ...) {Kind::Flag, spelling, help, "", 0, EFFECT(__VA_ARGS__)},
#define VALUE(spelling, valueName, help, ...) {Kind::Value, spelling, help, valueName, 0, EFFECT(__VA_ARGS__)},
#define ALIAS(spelling, other) {Kind::Alias, spelling, other},
#define IGNORED(spelling, values, why) {Kind::Ignored, spelling, why, "", values},
#define REFUSED(spelling, why) {Kind::Refused, spelling, why},
#include "driver/options.def"
};

} // namespace

llvm::ArrayRef<OptionRow> optionTable() { return Rows; }

} // namespace dxkiln::driver
