// What only a container from elsewhere can get wrong: its parts, and what our own compile derives from the code.
#include "dxil/container/container.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/metadata/tags.h"
#include "dxil/metadata/view.h"
#include "dxil/parts/parts.h"
#include "dxil/program.h"
#include "dxil/root_signature/root_signature.h"
#include "validate/pipeline_state.h"
#include "validate/validator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::validate {
namespace {

using metadata::View;

/// Those that the code does not decide: the options, early depth, rasterizer order, and bits without a meaning.
constexpr uint64_t UncheckedFlags = shader_flag::OptimizationsDisabled | 1ULL << 1 | shader_flag::EarlyDepthStencil |
                                    shader_flag::AllResourcesBound | 1ULL << 14 | 1ULL << 18 |
                                    shader_flag::Native16BitTypes | 1ULL << 36 | ~0ULL << 41;
constexpr size_t HashPartSize = 20, VersionHeaderSize = 16;

/// After its header come at most two strings, and zeros up to a whole word.
bool isVersionPart(llvm::ArrayRef<uint8_t> part) {
  if (part.size() < VersionHeaderSize)
    return false;
  uint64_t size = llvm::support::endian::read32le(&part[VersionHeaderSize - 4]);
  llvm::StringRef text = llvm::toStringRef(part.drop_front(VersionHeaderSize));
  return text.size() == llvm::alignTo(size, 4) && text.take_front(size).count('\0') <= 2 &&
         text.substr(size ? size - 1 : 0).ltrim('\0').empty();
}

/// Rows of one register and name stand in whatever order the compiler's standard library sorted them into.
bool sameSignature(llvm::ArrayRef<uint8_t> actual, llvm::ArrayRef<uint8_t> expected) {
  constexpr size_t HeaderSize = 8, RowSize = 32, RegisterOffset = 20;
  using llvm::support::endian::read32le;
  auto canonical = [count = read32le(expected.data())](llvm::StringRef part) {
    std::vector<std::tuple<uint32_t, uint32_t, llvm::StringRef>> rows;
    for (size_t row = 0; row < count; ++row) {
      llvm::StringRef bytes = part.substr(HeaderSize + row * RowSize, RowSize);
      rows.emplace_back(read32le(bytes.data()), read32le(bytes.data() + RegisterOffset), bytes);
    }
    auto placeOf = [](const auto &row) { return std::pair(std::get<0>(row), std::get<1>(row)); };
    bool isInOrder = std::ranges::is_sorted(rows, {}, placeOf);
    llvm::sort(rows);
    return std::tuple(isInOrder, rows, part.take_front(HeaderSize), part.drop_front(HeaderSize + count * RowSize));
  };
  return actual.size() == expected.size() &&
         canonical(llvm::toStringRef(actual)) == canonical(llvm::toStringRef(expected));
}

std::string causeOf(llvm::Error error) {
  std::string cause;
  llvm::handleAllErrors(
      std::move(error), [&](const InputError &input) { cause = input.cause; },
      [&](const llvm::ErrorInfoBase &other) { cause = other.message(); });
  return cause;
}

class ContainerValidator {
public:
  ContainerValidator(const Container &container, const Program &program, Findings &findings)
      : container_(container), module_(program.module), interface_(program.interface), findings_(findings) {}

  void run() {
    checkFlags();
    checkVersions();
    checkAnnotations();
    for (const Resource &resource : interface_.resources)
      if (resource.properties.kind == ResourceKind::CBuffer && resource.count != 1 && resource.dimensions.empty())
        report(Rule::BadResource, describe(resource) + " must be an array, or take one register");
    for (Finding &finding : validateConstantBuffers(interface_))
      if (findings_.size() < MaxFindings)
        findings_.push_back(std::move(finding));
    // The parts are compared with what we would write, which takes a valid module.
    if (!findings_.empty())
      return;
    llvm::StringSet<> seen;
    for (const Part &part : container_.parts)
      seen.insert(part.name).second ? checkPart(part) : report(Rule::PartRepeated, printable(part.name));
    auto require = [&](llvm::StringRef name, bool isNeeded) {
      if (isNeeded && !seen.contains(name))
        report(Rule::PartMissing, name);
    };
    require("RDAT", interface_.isLibrary());
    for (llvm::StringRef name : {"SFI0", "ISG1", "OSG1", "PSV0"})
      require(name, !interface_.isLibrary());
    require("PSG1", !interface_.isLibrary() && !interface_.entryPoints.front().patchConstants.empty());
  }

private:
  static std::string printable(llvm::StringRef name) {
    return llvm::all_of(name, llvm::isPrint) ? name.str() : "0x" + llvm::toHex(name);
  }

  void report(Rule rule, const llvm::Twine &detail) {
    if (findings_.size() < MaxFindings)
      findings_.push_back(makeFinding(rule, detail));
  }

  void checkFlags() {
    uint64_t needed = findRequirements(module_, interface_).flags,
             differing = (interface_.flags ^ needed) & ~UncheckedFlags;
    // Validators 1.5 to 1.7 set this one for subobjects, which are no longer in the module.
    bool isExcused = featuresOf(differing & interface_.flags) == feature::RaytracingTier11 &&
                     llvm::has_single_bit(differing) && interface_.validatorAtLeast(5) &&
                     !interface_.validatorAtLeast(8);
    if (differing && !isExcused && findings_.empty())
      report(Rule::WrongFlags, "they are 0x" + llvm::utohexstr(interface_.flags) + ", and should be 0x" +
                                   llvm::utohexstr(interface_.flags ^ differing));
  }

  /// The forms of metadata that follow from the shader model.
  void checkVersions() {
    metadata::Reading reading = {module_};
    llvm::ArrayRef<MetadataId> versions = module_.namedMetadata(metadata::DxilVersion);
    View version(reading, versions.size() == 1 ? versions[0] : MetadataId());
    unsigned minor = dxilVersionOf(interface_.shaderModel).minor;
    if (version.withSize(2)[0].number() != 1 || version[1].number() != minor || !reading.fault.empty())
      report(Rule::UnsupportedVersion, "this shader model needs DXIL version 1." + llvm::Twine(minor));

    using metadata::EntryTag;
    EntryTag wrongTag = minor >= 8 ? EntryTag::WaveSize : EntryTag::WaveSizeRange;
    for (MetadataId entry : module_.namedMetadata(metadata::EntryPoints)) {
      unsigned waveSizes = 0;
      View(reading, entry)[4].forEachTag(EntryTag::WaveSizeRange, [&](EntryTag tag, View) {
        if ((tag == EntryTag::WaveSize || tag == EntryTag::WaveSizeRange) && (++waveSizes > 1 || tag == wrongTag))
          report(Rule::BadWaveSize, "its metadata is repeated, or has the form of another shader model");
      });
    }
  }

  /// Reading the interface has covered only the annotations of the resources' types.
  void checkAnnotations() {
    using namespace metadata;
    Reading reading = {module_, TypeAnnotations};
    auto checkField = [](View field) {
      field.forEachTag(FieldTag::VectorSize, [](FieldTag tag, View value) {
        if (tag < FieldTag::Matrix)
          value.fail("has an unknown tag");
        else if (tag == FieldTag::Name || tag == FieldTag::Semantic)
          value.string();
      });
    };
    llvm::DenseSet<uint32_t> seen;
    for (MetadataId id : module_.namedMetadata(TypeAnnotations)) {
      View list(reading, id);
      bool isOfFunctions = list[0].upTo(AnnotationTag::Functions) == AnnotationTag::Functions;
      for (unsigned position = 1; position < list.size() && reading.fault.empty(); position += 2) {
        Value annotated = list[position].value();
        if (isOfFunctions ? annotated.kind() != ValueKind::Function
                          : module_[module_.typeOf(annotated)].kind != TypeKind::Struct)
          list.fail("annotates the wrong kind of thing");
        else if (isOfFunctions && seen.insert(annotated.index()).second)
          for (View parameter : list[position + 1].items())
            checkField(parameter.withSize(3)[1]);
      }
    }
    if (!reading.fault.empty())
      report(Rule::MalformedMetadata, reading.fault);
  }

  void checkPart(const Part &part) {
    auto compare = [&](bool agrees) {
      if (!agrees)
        report(Rule::PartMismatch, part.name);
    };
    auto isOneOf = [&](std::initializer_list<llvm::StringRef> names) { return llvm::is_contained(names, part.name); };
    bool isLibrary = interface_.isLibrary();
    if (part.name == "SFI0")
      return compare(part.data.equals(featurePart(interface_)));
    if (isOneOf({"DXIL", "ILDB"})) {
      std::optional<ProgramPart> program = llvm::expectedToOptional(readProgramPart(part.data));
      return compare(program && program->shaderModel == interface_.shaderModel);
    }
    if (isLibrary && part.name == "RDAT")
      return compare(part.data.equals(runtimeDataPart(module_, interface_)));
    if (!isLibrary && part.name == "PSV0")
      return compare(samePipelineState(part.data, pipelineStatePart(module_, interface_)));
    if (!isLibrary && isOneOf({"ISG1", "OSG1", "PSG1"})) {
      auto kind = SignatureKind(llvm::StringRef("IOP").find(part.name[0]));
      bool exists = kind != SignatureKind::PatchConstant || signaturePoint(interface_.stage, kind);
      return compare(exists && sameSignature(part.data, signaturePart(interface_, kind)));
    }
    if (!isLibrary && part.name == "RTS0") {
      if (llvm::Error error = checkRootSignature(part.data, interface_.stage, interface_.resources))
        report(Rule::RootSignatureMismatch, causeOf(std::move(error)));
      return;
    }
    if (!isOneOf({"RDEF", "STAT", "PRIV", "ILDN"}) && !(part.name == "HASH" && part.data.size() == HashPartSize) &&
        !(part.name == "VERS" && isLibrary && isVersionPart(part.data)))
      report(Rule::PartNotAllowed, printable(part.name));
  }

  const Container &container_;
  const Module &module_;
  const Interface &interface_;
  Findings &findings_;
};

/// Only what the validator judges: not the STAT part, which it ignores.
llvm::Error readJudgedParts(const Container &container, Program &program) {
  if (llvm::Error error = readModule(container).moveInto(program.module))
    return error;
  if (llvm::Error error = readInterface(program.module).moveInto(program.interface))
    return error;
  const Part *runtimeData = container.find("RDAT");
  return runtimeData ? readSubobjects(runtimeData->data).moveInto(program.interface.subobjects)
                     : llvm::Error::success();
}

llvm::Expected<Findings> validateRootSignature(llvm::ArrayRef<uint8_t> part) {
  llvm::Expected<RootSignature> signature = readRootSignature(part);
  if (!signature)
    return signature.takeError();
  std::optional<RootSignatureFault> fault = findFault(*signature);
  return fault ? Findings{makeFinding(Rule::RootSignatureMismatch, fault->message)} : Findings();
}

} // namespace

llvm::Expected<Findings> validateContainer(llvm::ArrayRef<uint8_t> bytes) {
  Container container;
  if (llvm::Error error = readContainer(bytes).moveInto(container))
    return error;
  if (container.digest != Digest() && container.digest != containerDigest(container.bytes))
    return Findings{makeFinding(Rule::WrongSignature, {})};
  if (container.parts.size() == 1 && container.find("RTS0"))
    return validateRootSignature(container.parts[0].data);
  Program program;
  if (llvm::Error error = readJudgedParts(container, program))
    return error;
  Findings findings = validateModule(program.module, program.interface);
  ContainerValidator(container, program, findings).run();
  return findings;
}

} // namespace dxkiln::validate
