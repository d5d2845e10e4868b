// The validator: it checks any compiler's container, and signs it.
#include "validator.h"

#include "classes.h"
#include "version_info.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"
#include "dxil/program.h"
#include "dxil/root_signature/root_signature.h"
#include "validate/validate.h"

namespace dxkiln::dxc {
namespace {

constexpr llvm::StringLiteral ShaderName = "shader";

llvm::Error checkContainer(llvm::ArrayRef<uint8_t> container) {
  llvm::Expected<validate::Findings> findings = validate::validateContainer(container);
  return findings ? validate::asError(*findings, validate::Source::Container) : findings.takeError();
}

llvm::Error checkBitcode(llvm::ArrayRef<uint8_t> bitcode) {
  llvm::Expected<dxil::Module> module = dxil::readBitcode(bitcode);
  llvm::Expected<dxil::Interface> interface = module ? dxil::readInterface(*module) : module.takeError();
  if (!interface)
    return interface.takeError();
  return validate::asError(validate::validateModule(*module, *interface), validate::Source::Container);
}

Ref<IDxcResult> validateModule(IDxcBlob &shader) {
  if (llvm::Error error = checkBitcode(bytesOf(shader)))
    return makeFailure(Status::InvalidModule, std::move(error), ShaderName);
  return makeResult(Status::Ok, {{OutputKind::Errors, utf8Blob("")}});
}

Ref<IDxcResult> validateContainer(IDxcBlob &shader, uint32_t flags) {
  llvm::Expected<dxil::Container> container = dxil::readContainer(bytesOf(shader));
  if (!container)
    return makeFailure(Status::InvalidContainer, container.takeError(), ShaderName);
  // Whatever signature it had is replaced, so that callers can sign a container that they have edited.
  std::vector<uint8_t> bytes = container->bytes;
  dxil::signContainer(bytes);
  const bool rootSignatureOnly = flags & validator_flag::RootSignatureOnly;
  if (llvm::Error error = rootSignatureOnly ? checkRootSignaturePart(bytes) : checkContainer(bytes))
    return makeFailure(rootSignatureOnly ? Status::WrongRootSignature : Status::InvalidModule, std::move(error),
                       ShaderName);
  Ref<IDxcBlob> result = &shader;
  if (flags & validator_flag::InPlace)
    llvm::copy(bytes, static_cast<uint8_t *>(shader.GetBufferPointer()));
  else
    result = copyToBlob(bytes);
  return makeResult(Status::Ok, {{OutputKind::Object, result}, {OutputKind::Errors, utf8Blob("")}});
}

class Validator final : public Object<Validator, IDxcValidator2, VersionInfo, CustomVersionInfo> {
public:
  Status Validate(IDxcBlob *shader, uint32_t flags, IDxcOperationResult **result) override {
    const bool moduleOnly = flags & validator_flag::ModuleOnly;
    if (!shader || !result || flags > validator_flag::All || (moduleOnly && flags != validator_flag::ModuleOnly))
      return refuse(Status::InvalidArgument, result);
    return give(moduleOnly ? validateModule(*shader) : validateContainer(*shader, flags), result);
  }

  /// The debug module would only add source lines to the messages.
  Status ValidateWithDebug(IDxcBlob *shader, uint32_t flags, const Buffer *, IDxcOperationResult **result) override {
    return Validate(shader, flags, result);
  }
};

} // namespace

llvm::Error checkRootSignaturePart(llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<dxil::Container> container = dxil::readContainer(bytes);
  if (!container)
    return container.takeError();
  const dxil::Part *signature = container->find("RTS0");
  if (!signature)
    return inputError("the container has no root signature");
  if (!container->find("DXIL"))
    return checkContainer(dxil::writeContainer(*signature));
  llvm::Expected<dxil::Program> program = dxil::readProgram(bytes);
  if (!program)
    return program.takeError();
  return dxil::checkRootSignature(signature->data, program->interface.stage, program->interface.resources);
}

Ref<IUnknown> createValidator() { return Validator::create(); }

} // namespace dxkiln::dxc
