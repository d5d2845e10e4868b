// The interfaces of DXC's library that we offer. Their identifiers, the order of their methods and the layout of
// their structs are fixed by the programs that call them.
#pragma once

#include "com.h"

namespace dxkiln::dxc {

namespace class_id {
constexpr Guid Compiler{"73e22d93-e6ce-47f3-b5bf-f0664f39c1b0"};
constexpr Guid CompilerArguments{"3e56ae82-224d-470f-a1a1-fe3016ee9f9d"};
constexpr Guid ContainerBuilder{"94134294-411f-4574-b4d0-8741e25240d2"};
constexpr Guid ContainerReflection{"b9f54489-55b8-400c-ba3a-1675e4728b91"};
constexpr Guid Linker{"ef6a8087-b0ea-4d56-9e45-d07e1a8b7806"};
constexpr Guid PdbUtils{"54621dfb-f2ce-457e-ae8c-ec355faeec7c"};
constexpr Guid Utils{"6245d6af-66e0-48fd-80b4-4d271796748c"};
constexpr Guid Validator{"8ca3e215-f728-4cf3-8cdd-88af917587a1"};
} // namespace class_id

/// Windows' number for an encoding.
enum class CodePage : uint32_t {
  Unknown = 0,
  Utf16 = 1200,
  Utf16BigEndian = 1201,
  Utf32 = 12000,
  Utf32BigEndian = 12001,
  Utf8 = 65001,
  Wide = sizeof(wchar_t) == 2 ? Utf16 : Utf32
};

enum class OutputKind : uint32_t {
  None,
  Object,
  Errors,
  Pdb,
  ShaderHash,
  Disassembly,
  Hlsl,
  Text,
  Reflection,
  RootSignature,
  ExtraOutputs,
  Remarks,
  TimeReport,
  TimeTrace
};

namespace validator_flag {
enum : uint32_t { InPlace = 1, RootSignatureOnly = 2, ModuleOnly = 4, All = 7 };
} // namespace validator_flag

using WideString = const wchar_t *;

struct Buffer {
  const void *data;
  size_t size;
  CodePage codePage;
};

struct Define {
  WideString name;
  /// May be null.
  WideString value;
};

struct StreamStatus {
  wchar_t *name;
  uint32_t type;
  uint64_t size;
  std::array<uint32_t, 14> timesAndModes;
};

struct IMalloc : Extends<IUnknown> {
  static constexpr Guid Id{"00000002-0000-0000-c000-000000000046"};
  virtual void *Alloc(size_t size) = 0;
  virtual void *Realloc(void *block, size_t size) = 0;
  virtual void Free(void *block) = 0;
  // We call none of the methods that follow.
};

struct ISequentialStream : Extends<IUnknown> {
  static constexpr Guid Id{"0c733a30-2a1c-11ce-ade5-00aa0044773d"};
  virtual Status Read(void *data, ULong size, ULong *done) = 0;
  virtual Status Write(const void *data, ULong size, ULong *done) = 0;
};

struct IStream : Extends<ISequentialStream> {
  static constexpr Guid Id{"0000000c-0000-0000-c000-000000000046"};
  virtual Status Seek(int64_t distance, uint32_t origin, uint64_t *position) = 0;
  virtual Status SetSize(uint64_t size) = 0;
  virtual Status CopyTo(IStream *target, uint64_t size, uint64_t *read, uint64_t *written) = 0;
  virtual Status Commit(uint32_t flags) = 0;
  virtual Status Revert() = 0;
  virtual Status LockRegion(uint64_t offset, uint64_t size, uint32_t kind) = 0;
  virtual Status UnlockRegion(uint64_t offset, uint64_t size, uint32_t kind) = 0;
  virtual Status Stat(StreamStatus *status, uint32_t flags) = 0;
  virtual Status Clone(IStream **copy) = 0;
};

struct IDxcBlob : Extends<IUnknown> {
  static constexpr Guid Id{"8ba5fb08-5195-40e2-ac58-0d989c3a0102"};
  virtual void *GetBufferPointer() = 0;
  virtual size_t GetBufferSize() = 0;
};

struct IDxcBlobEncoding : Extends<IDxcBlob> {
  static constexpr Guid Id{"7241d424-2646-4191-97c0-98e96e42fc68"};
  virtual Status GetEncoding(Bool *isKnown, CodePage *codePage) = 0;
};

struct IDxcBlobUtf8 : Extends<IDxcBlobEncoding> {
  static constexpr Guid Id{"3da636c9-ba71-4024-a301-30cbf125305b"};
  virtual const char *GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcBlobWide : Extends<IDxcBlobEncoding> {
  static constexpr Guid Id{"a3f84eab-0faa-497e-a39c-ee6ed60b2d84"};
  virtual WideString GetStringPointer() = 0;
  virtual size_t GetStringLength() = 0;
};

struct IDxcIncludeHandler : Extends<IUnknown> {
  static constexpr Guid Id{"7f61fc7d-950d-467f-b3e3-3c02fb49187c"};
  virtual Status LoadSource(WideString path, IDxcBlob **contents) = 0;
};

struct IDxcCompilerArgs : Extends<IUnknown> {
  static constexpr Guid Id{"73effe2a-70dc-45f8-9690-eff64c02429d"};
  virtual WideString *GetArguments() = 0;
  virtual uint32_t GetCount() = 0;
  virtual Status AddArguments(const WideString *arguments, uint32_t count) = 0;
  virtual Status AddArgumentsUTF8(const char *const *arguments, uint32_t count) = 0;
  virtual Status AddDefines(const Define *defines, uint32_t count) = 0;
};

struct IDxcOperationResult : Extends<IUnknown> {
  static constexpr Guid Id{"cedb484a-d4e9-445a-b991-ca21ca157dc2"};
  virtual Status GetStatus(Status *status) = 0;
  virtual Status GetResult(IDxcBlob **primaryOutput) = 0;
  virtual Status GetErrorBuffer(IDxcBlobEncoding **diagnostics) = 0;
};

struct IDxcResult : Extends<IDxcOperationResult> {
  static constexpr Guid Id{"58346cda-dde7-4497-9461-6f87af5e0659"};
  virtual Bool HasOutput(OutputKind kind) = 0;
  virtual Status GetOutput(OutputKind kind, const Guid &id, void **output, IDxcBlobWide **name) = 0;
  virtual uint32_t GetNumOutputs() = 0;
  virtual OutputKind GetOutputByIndex(uint32_t index) = 0;
  virtual OutputKind PrimaryOutput() = 0;
};

struct IDxcCompiler : Extends<IUnknown> {
  static constexpr Guid Id{"8c210bf3-011f-4422-8d70-6f9acb8db617"};
  virtual Status Compile(IDxcBlob *source, WideString sourceName, WideString entryPoint, WideString profile,
                         const WideString *arguments, uint32_t argumentCount, const Define *defines,
                         uint32_t defineCount, IDxcIncludeHandler *includes, IDxcOperationResult **result) = 0;
  virtual Status Preprocess(IDxcBlob *source, WideString sourceName, const WideString *arguments,
                            uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                            IDxcIncludeHandler *includes, IDxcOperationResult **result) = 0;
  virtual Status Disassemble(IDxcBlob *program, IDxcBlobEncoding **listing) = 0;
};

struct IDxcCompiler2 : Extends<IDxcCompiler> {
  static constexpr Guid Id{"a005a9d9-b8bb-4594-b5c9-0e633bec4d37"};
  virtual Status CompileWithDebug(IDxcBlob *source, WideString sourceName, WideString entryPoint, WideString profile,
                                  const WideString *arguments, uint32_t argumentCount, const Define *defines,
                                  uint32_t defineCount, IDxcIncludeHandler *includes, IDxcOperationResult **result,
                                  wchar_t **pdbName, IDxcBlob **pdb) = 0;
};

struct IDxcCompiler3 : Extends<IUnknown> {
  static constexpr Guid Id{"228b4687-5a6a-4730-900c-9702b2203f54"};
  virtual Status Compile(const Buffer *source, const WideString *arguments, uint32_t count,
                         IDxcIncludeHandler *includes, const Guid &id, void **result) = 0;
  virtual Status Disassemble(const Buffer *program, const Guid &id, void **result) = 0;
};

struct IDxcLinker : Extends<IUnknown> {
  static constexpr Guid Id{"f1b5be2a-62dd-4327-a1c2-42ac1e1e78e6"};
  virtual Status RegisterLibrary(WideString name, IDxcBlob *library) = 0;
  virtual Status Link(WideString entryPoint, WideString profile, const WideString *libraries, uint32_t libraryCount,
                      const WideString *arguments, uint32_t argumentCount, IDxcOperationResult **result) = 0;
};

struct IDxcLibrary : Extends<IUnknown> {
  static constexpr Guid Id{"e5204dc7-d18c-4c3c-bdfb-851673980fe7"};
  virtual Status SetMalloc(IMalloc *allocator) = 0;
  virtual Status CreateBlobFromBlob(IDxcBlob *whole, uint32_t offset, uint32_t size, IDxcBlob **part) = 0;
  virtual Status CreateBlobFromFile(WideString path, const CodePage *codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlobWithEncodingFromPinned(const void *data, uint32_t size, CodePage codePage,
                                                  IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlobWithEncodingOnHeapCopy(const void *data, uint32_t size, CodePage codePage,
                                                  IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlobWithEncodingOnMalloc(const void *data, IMalloc *allocator, uint32_t size, CodePage codePage,
                                                IDxcBlobEncoding **blob) = 0;
  virtual Status CreateIncludeHandler(IDxcIncludeHandler **handler) = 0;
  virtual Status CreateStreamFromBlobReadOnly(IDxcBlob *blob, IStream **stream) = 0;
  virtual Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **text) = 0;
  virtual Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **text) = 0;
};

struct IDxcUtils : Extends<IUnknown> {
  static constexpr Guid Id{"4605c4cb-2019-492a-ada4-65f20bb7d67f"};
  virtual Status CreateBlobFromBlob(IDxcBlob *whole, uint32_t offset, uint32_t size, IDxcBlob **part) = 0;
  virtual Status CreateBlobFromPinned(const void *data, uint32_t size, CodePage codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status MoveToBlob(const void *data, IMalloc *allocator, uint32_t size, CodePage codePage,
                            IDxcBlobEncoding **blob) = 0;
  virtual Status CreateBlob(const void *data, uint32_t size, CodePage codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status LoadFile(WideString path, const CodePage *codePage, IDxcBlobEncoding **blob) = 0;
  virtual Status CreateReadOnlyStreamFromBlob(IDxcBlob *blob, IStream **stream) = 0;
  virtual Status CreateDefaultIncludeHandler(IDxcIncludeHandler **handler) = 0;
  virtual Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **text) = 0;
  virtual Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **text) = 0;
  virtual Status GetDxilContainerPart(const Buffer *container, uint32_t name, const void **data, uint32_t *size) = 0;
  virtual Status CreateReflection(const Buffer *data, const Guid &id, void **reflection) = 0;
  virtual Status BuildArguments(WideString sourceName, WideString entryPoint, WideString profile,
                                const WideString *arguments, uint32_t argumentCount, const Define *defines,
                                uint32_t defineCount, IDxcCompilerArgs **built) = 0;
  virtual Status GetPDBContents(IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **container) = 0;
};

struct IDxcValidator : Extends<IUnknown> {
  static constexpr Guid Id{"a6e82bd2-1fd7-4826-9811-2857e797f49a"};
  virtual Status Validate(IDxcBlob *shader, uint32_t flags, IDxcOperationResult **result) = 0;
};

struct IDxcValidator2 : Extends<IDxcValidator> {
  static constexpr Guid Id{"458e1fd1-b1b2-4750-a6e1-9c10f03bed92"};
  virtual Status ValidateWithDebug(IDxcBlob *shader, uint32_t flags, const Buffer *debugModule,
                                   IDxcOperationResult **result) = 0;
};

struct IDxcContainerBuilder : Extends<IUnknown> {
  static constexpr Guid Id{"334b1f50-2292-4b35-99a1-25588d8c17fe"};
  virtual Status Load(IDxcBlob *container) = 0;
  virtual Status AddPart(uint32_t name, IDxcBlob *contents) = 0;
  virtual Status RemovePart(uint32_t name) = 0;
  virtual Status SerializeContainer(IDxcOperationResult **result) = 0;
};

struct IDxcContainerReflection : Extends<IUnknown> {
  static constexpr Guid Id{"d2c21b26-8350-4bdc-976a-331ce6f4c54c"};
  virtual Status Load(IDxcBlob *container) = 0;
  virtual Status GetPartCount(uint32_t *count) = 0;
  virtual Status GetPartKind(uint32_t index, uint32_t *name) = 0;
  virtual Status GetPartContent(uint32_t index, IDxcBlob **contents) = 0;
  virtual Status FindFirstPartKind(uint32_t name, uint32_t *index) = 0;
  virtual Status GetPartReflection(uint32_t index, const Guid &id, void **reflection) = 0;
};

struct IDxcVersionInfo : Extends<IUnknown> {
  static constexpr Guid Id{"b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e"};
  virtual Status GetVersion(uint32_t *major, uint32_t *minor) = 0;
  virtual Status GetFlags(uint32_t *flags) = 0;
};

struct IDxcVersionInfo2 : Extends<IDxcVersionInfo> {
  static constexpr Guid Id{"fb6904c4-42f0-4b62-9c46-983af7da7c83"};
  virtual Status GetCommitInfo(uint32_t *commitCount, char **commitHash) = 0;
};

struct IDxcVersionInfo3 : Extends<IUnknown> {
  static constexpr Guid Id{"5e13e843-9d25-473c-9ad2-03b2d0b44b1e"};
  virtual Status GetCustomVersionString(char **version) = 0;
};

/// Its strings are `BSTR`s, for the caller to give to `SysFreeString`.
struct IDxcPdbUtils : Extends<IUnknown> {
  static constexpr Guid Id{"e6c9647e-9d6a-4c3b-b94c-524b5a6c343d"};
  virtual Status Load(IDxcBlob *pdbOrContainer) = 0;
  virtual Status GetSourceCount(uint32_t *count) = 0;
  virtual Status GetSource(uint32_t index, IDxcBlobEncoding **text) = 0;
  virtual Status GetSourceName(uint32_t index, wchar_t **name) = 0;
  virtual Status GetFlagCount(uint32_t *count) = 0;
  virtual Status GetFlag(uint32_t index, wchar_t **flag) = 0;
  virtual Status GetArgCount(uint32_t *count) = 0;
  virtual Status GetArg(uint32_t index, wchar_t **argument) = 0;
  virtual Status GetArgPairCount(uint32_t *count) = 0;
  virtual Status GetArgPair(uint32_t index, wchar_t **name, wchar_t **value) = 0;
  virtual Status GetDefineCount(uint32_t *count) = 0;
  virtual Status GetDefine(uint32_t index, wchar_t **define) = 0;
  virtual Status GetTargetProfile(wchar_t **profile) = 0;
  virtual Status GetEntryPoint(wchar_t **entryPoint) = 0;
  virtual Status GetMainFileName(wchar_t **name) = 0;
  virtual Status GetHash(IDxcBlob **hash) = 0;
  virtual Status GetName(wchar_t **pdbName) = 0;
  virtual Bool IsFullPDB() = 0;
  virtual Status GetFullPDB(IDxcBlob **pdb) = 0;
  virtual Status GetVersionInfo(IDxcVersionInfo **version) = 0;
  virtual Status SetCompiler(IDxcCompiler3 *compiler) = 0;
  virtual Status CompileForFullPDB(IDxcResult **result) = 0;
  virtual Status OverrideArgs(const void *pairs, uint32_t count) = 0;
  virtual Status OverrideRootSignature(WideString macro) = 0;
};

struct IDxcPdbUtils2 : Extends<IUnknown> {
  static constexpr Guid Id{"4315d938-f369-4f93-95a2-252017cc3807"};
  virtual Status Load(IDxcBlob *pdbOrContainer) = 0;
  virtual Status GetSourceCount(uint32_t *count) = 0;
  virtual Status GetSource(uint32_t index, IDxcBlobEncoding **text) = 0;
  virtual Status GetSourceName(uint32_t index, IDxcBlobWide **name) = 0;
  virtual Status GetLibraryPDBCount(uint32_t *count) = 0;
  virtual Status GetLibraryPDB(uint32_t index, IDxcPdbUtils2 **pdb, IDxcBlobWide **name) = 0;
  virtual Status GetFlagCount(uint32_t *count) = 0;
  virtual Status GetFlag(uint32_t index, IDxcBlobWide **flag) = 0;
  virtual Status GetArgCount(uint32_t *count) = 0;
  virtual Status GetArg(uint32_t index, IDxcBlobWide **argument) = 0;
  virtual Status GetArgPairCount(uint32_t *count) = 0;
  virtual Status GetArgPair(uint32_t index, IDxcBlobWide **name, IDxcBlobWide **value) = 0;
  virtual Status GetDefineCount(uint32_t *count) = 0;
  virtual Status GetDefine(uint32_t index, IDxcBlobWide **define) = 0;
  virtual Status GetTargetProfile(IDxcBlobWide **profile) = 0;
  virtual Status GetEntryPoint(IDxcBlobWide **entryPoint) = 0;
  virtual Status GetMainFileName(IDxcBlobWide **name) = 0;
  virtual Status GetHash(IDxcBlob **hash) = 0;
  virtual Status GetName(IDxcBlobWide **pdbName) = 0;
  virtual Status GetVersionInfo(IDxcVersionInfo **version) = 0;
  virtual Status GetCustomToolchainID(uint32_t *id) = 0;
  virtual Status GetCustomToolchainData(IDxcBlob **data) = 0;
  virtual Status GetWholeDxil(IDxcBlob **container) = 0;
  virtual Bool IsFullPDB() = 0;
  virtual Bool IsPDBRef() = 0;
};

using CreateInstance = Status(const Guid &classId, const Guid &id, void **object);

} // namespace dxkiln::dxc
