// Engines that also target Vulkan ask one compiler for both. DXC's own result goes back to them untouched.
#include "request.h"
#include "system.h"

#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/Process.h>

namespace dxkiln::dxc {
namespace {

constexpr llvm::StringLiteral Variable = "DXKILN_SPIRV_LIBRARY";

/// Another copy of this library would hand the request on for ever.
bool isOurs(IUnknown &compiler) {
  const Ref<IDxcVersionInfo3> info = query<IDxcVersionInfo3>(compiler);
  char *version = nullptr;
  if (!info || failed(info->GetCustomVersionString(&version)))
    return false;
  const bool ours = llvm::StringRef(version).starts_with("dxkiln");
  freeFromCallee(version);
  return ours;
}

llvm::Expected<Ref<IDxcCompiler3>> loadCompiler() {
  const std::string path = llvm::sys::Process::GetEnv(Variable).value_or("");
  if (path.empty())
    return llvm::createStringError("'-spirv' is not supported: dxkiln writes only DXIL; set " + Variable +
                                   " to the path of a DXC library that should take such requests");
  const auto wrong = [&](const llvm::Twine &why) {
    return llvm::createStringError(Variable + " names '" + path + "', which " + why);
  };
  // Its results may outlive this call, so it stays loaded.
  std::string problem;
  llvm::sys::DynamicLibrary library = llvm::sys::DynamicLibrary::getPermanentLibrary(path.c_str(), &problem);
  if (!library.isValid())
    return wrong("cannot be loaded: " + problem);
  auto *createInstance = reinterpret_cast<CreateInstance *>(library.getAddressOfSymbol("DxcCreateInstance"));
  void *object = nullptr;
  if (!createInstance || failed(createInstance(class_id::Compiler, IDxcCompiler3::Id, &object)))
    return wrong("has no IDxcCompiler3");
  Ref<IDxcCompiler3> compiler = adopt(static_cast<IDxcCompiler3 *>(object));
  if (isOurs(*compiler))
    return wrong("is dxkiln itself");
  return compiler;
}

} // namespace

Ref<IDxcResult> compileToSpirv(const CompileRequest &request) {
  llvm::Expected<Ref<IDxcCompiler3>> compiler = loadCompiler();
  if (!compiler)
    return makeFailure(Status::InvalidArgument, compiler.takeError());
  Words words = request.words;
  if (!request.sourceName.empty())
    words.insert(words.begin(), request.sourceName);
  const Ref<IDxcCompilerArgs> arguments = makeArguments(words);
  void *result = nullptr;
  const Status status = (*compiler)->Compile(&request.source, arguments->GetArguments(), arguments->GetCount(),
                                             request.includes, IDxcResult::Id, &result);
  if (failed(status))
    return makeFailure(status, llvm::createStringError("the library that " + Variable + " names has refused the call"));
  return adopt(static_cast<IDxcResult *>(result));
}

} // namespace dxkiln::dxc
