/* Uses libdxcompiler and libdxil without our declarations: DXC's methods are called by their numbers, and the
 * reflection through DirectX-Headers. Its argument is one more option for the compile. */
#include <wsl/winadapter.h>

#include <directx/d3d12shader.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef struct {
  const void *data;
  size_t size;
  unsigned codePage;
} Buffer;

typedef int Create(const GUID *, const GUID *, void **);
Create DxcCreateInstance;

static const GUID CompilerClass = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID UtilsClass = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static const GUID ValidatorClass = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static const GUID Compiler3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID Result = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};
static const GUID Utils = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static const GUID Validator = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
static const GUID VersionInfo = {0xb04f5b50, 0x2059, 0x4f12, {0xa8, 0xff, 0xa1, 0xe0, 0xcd, 0xe1, 0xcc, 0x7e}};
static const GUID Reflection = {0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};

#define METHOD(object, number, Returns, ...) ((Returns (*)(void *, ##__VA_ARGS__))(*(void ***)(object))[number])

static Buffer contentsOf(void *blob) {
  return (Buffer){METHOD(blob, 3, void *)(blob), METHOD(blob, 4, size_t)(blob), 0};
}

static void *compile(const char *option) {
  static const char Source[] = "cbuffer Frame : register(b2, space3) { float unused; float3 tint; };"
                               "Texture2D<float3> Map : register(t5); SamplerState Linear;"
                               "float3 main(float2 uv : UV1) : SV_Target { return tint * Map.Sample(Linear, uv); }";
  wchar_t wide[32] = {0};
  mbstowcs(wide, option, 31);
  const wchar_t *arguments[] = {L"-T", L"ps_6_0", wide};
  const Buffer source = {Source, sizeof Source, 65001};
  void *compiler, *result, *blob;
  int status;
  DxcCreateInstance(&CompilerClass, &Compiler3, &compiler);
  METHOD(compiler, 3, int, const Buffer *, const wchar_t **, unsigned, void *, const GUID *, void **)
  (compiler, &source, arguments, 3, NULL, &Result, &result);
  METHOD(result, 3, int, int *)(result, &status);
  METHOD(result, status ? 5 : 4, int, void **)(result, &blob);
  printf("status %x\n%s", status, status ? (const char *)contentsOf(blob).data : "");
  return status ? NULL : blob;
}

static const char *signatureOf(void *container) {
  return memcmp((const char *)contentsOf(container).data + 4, (char[16]){0}, 16) ? "signed" : "unsigned";
}

static void sign(void *container) {
  void *validator, *version, *result;
  unsigned major, minor;
  ((Create *)dlsym(dlopen(LIBDXIL, RTLD_NOW), "DxcCreateInstance"))(&ValidatorClass, &Validator, &validator);
  METHOD(validator, 0, int, const GUID *, void **)(validator, &VersionInfo, &version);
  METHOD(version, 3, int, unsigned *, unsigned *)(version, &major, &minor);
  printf("%s, then ", signatureOf(container));
  METHOD(validator, 3, int, void *, unsigned, void **)(validator, container, /* in place */ 1, &result);
  printf("%s by validator %u.%u\n", signatureOf(container), major, minor);
}

static void reflect(Buffer container) {
  void *utils;
  ID3D12ShaderReflection *shader;
  DxcCreateInstance(&UtilsClass, &Utils, &utils);
  METHOD(utils, 13, int, const Buffer *, const GUID *, void **)(utils, &container, &Reflection, (void **)&shader);

  D3D12_SHADER_DESC whole;
  shader->lpVtbl->GetDesc(shader, &whole);
  printf("version %x by %s: %u buffer, %u bindings, %u input, %u output, %u sample\n", whole.Version, whole.Creator,
         whole.ConstantBuffers, whole.BoundResources, whole.InputParameters, whole.OutputParameters,
         whole.TextureNormalInstructions);
  D3D12_SHADER_INPUT_BIND_DESC binding;
  for (unsigned index = 0; shader->lpVtbl->GetResourceBindingDesc(shader, index, &binding) == 0; ++index)
    printf("%s: type %d at %u in space %u\n", binding.Name, binding.Type, binding.BindPoint, binding.Space);
  D3D12_SIGNATURE_PARAMETER_DESC input;
  shader->lpVtbl->GetInputParameterDesc(shader, 0, &input);
  printf("%s%u: mask %x\n", input.SemanticName, input.SemanticIndex, input.Mask);

  ID3D12ShaderReflectionConstantBuffer *buffer = shader->lpVtbl->GetConstantBufferByIndex(shader, 0);
  ID3D12ShaderReflectionVariable *variable = buffer->lpVtbl->GetVariableByName(buffer, "tint");
  ID3D12ShaderReflectionType *type = variable->lpVtbl->GetType(variable);
  D3D12_SHADER_VARIABLE_DESC tint;
  D3D12_SHADER_TYPE_DESC shape;
  variable->lpVtbl->GetDesc(variable, &tint);
  type->lpVtbl->GetDesc(type, &shape);
  printf("%s: %s with %u columns, %u bytes at %u, flags %u\n", tint.Name, shape.Name, shape.Columns, tint.Size,
         tint.StartOffset, tint.uFlags);
}

int main(int count, char **arguments) {
  void *container = count == 2 ? compile(arguments[1]) : NULL;
  if (!container)
    return 1;
  sign(container);
  reflect(contentsOf(container));
  return 0;
}
