// The names that the root signature language gives to Direct3D 12's values.
#pragma once

#include "dxil/root_signature/root_signature.h"

namespace dxkiln::dxil {

struct RootKeyword {
  llvm::StringLiteral name;
  uint32_t value;
};

inline constexpr RootKeyword RootRangeClasses[] = {{"SRV", 0}, {"UAV", 1}, {"CBV", 2}, {"Sampler", 3}};

inline constexpr RootKeyword RootSignatureFlags[] = {
    {"ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1},
    {"DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2},
    {"DENY_HULL_SHADER_ROOT_ACCESS", 0x4},
    {"DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8},
    {"DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10},
    {"DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20},
    {"ALLOW_STREAM_OUTPUT", 0x40},
    {"LOCAL_ROOT_SIGNATURE", RootSignature::LocalFlag},
    {"DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100},
    {"DENY_MESH_SHADER_ROOT_ACCESS", 0x200},
    {"CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400},
    {"SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800},
};

inline constexpr RootKeyword RootDescriptorFlags[] = {
    {"DATA_VOLATILE", RootRange::DataVolatile},
    {"DATA_STATIC_WHILE_SET_AT_EXECUTE", RootRange::DataStaticWhileSet},
    {"DATA_STATIC", RootRange::DataStatic},
};

inline constexpr RootKeyword RootRangeFlags[] = {
    {"DESCRIPTORS_VOLATILE", RootRange::DescriptorsVolatile},
    RootDescriptorFlags[0],
    RootDescriptorFlags[1],
    RootDescriptorFlags[2],
    {"DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", RootRange::KeepBoundsChecks},
};

inline constexpr RootKeyword RootVisibilities[] = {
    {"SHADER_VISIBILITY_ALL", 0},           {"SHADER_VISIBILITY_VERTEX", 1},   {"SHADER_VISIBILITY_HULL", 2},
    {"SHADER_VISIBILITY_DOMAIN", 3},        {"SHADER_VISIBILITY_GEOMETRY", 4}, {"SHADER_VISIBILITY_PIXEL", 5},
    {"SHADER_VISIBILITY_AMPLIFICATION", 6}, {"SHADER_VISIBILITY_MESH", 7},
};

/// A filter's name is a reduction followed by a mode, and its value is their sum.
inline constexpr RootKeyword FilterReductions[] = {
    {"FILTER_", 0}, {"FILTER_COMPARISON_", 0x80}, {"FILTER_MINIMUM_", 0x100}, {"FILTER_MAXIMUM_", 0x180}};
constexpr uint32_t FilterReductionMask = 0x180;
constexpr uint32_t ComparisonReduction = 0x80;

inline constexpr RootKeyword FilterModes[] = {
    {"MIN_MAG_MIP_POINT", 0x0},         {"MIN_MAG_POINT_MIP_LINEAR", 0x1},  {"MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4},
    {"MIN_POINT_MAG_MIP_LINEAR", 0x5},  {"MIN_LINEAR_MAG_MIP_POINT", 0x10}, {"MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11},
    {"MIN_MAG_LINEAR_MIP_POINT", 0x14}, {"MIN_MAG_MIP_LINEAR", 0x15},       {"ANISOTROPIC", 0x55},
};

inline constexpr RootKeyword AddressModes[] = {
    {"TEXTURE_ADDRESS_WRAP", 1},   {"TEXTURE_ADDRESS_MIRROR", 2},      {"TEXTURE_ADDRESS_CLAMP", 3},
    {"TEXTURE_ADDRESS_BORDER", 4}, {"TEXTURE_ADDRESS_MIRROR_ONCE", 5},
};

inline constexpr RootKeyword ComparisonFunctions[] = {
    {"COMPARISON_NONE", 0},      {"COMPARISON_NEVER", 1},         {"COMPARISON_LESS", 2},
    {"COMPARISON_EQUAL", 3},     {"COMPARISON_LESS_EQUAL", 4},    {"COMPARISON_GREATER", 5},
    {"COMPARISON_NOT_EQUAL", 6}, {"COMPARISON_GREATER_EQUAL", 7}, {"COMPARISON_ALWAYS", 8},
};

inline constexpr RootKeyword BorderColors[] = {
    {"STATIC_BORDER_COLOR_TRANSPARENT_BLACK", 0}, {"STATIC_BORDER_COLOR_OPAQUE_BLACK", 1},
    {"STATIC_BORDER_COLOR_OPAQUE_WHITE", 2},      {"STATIC_BORDER_COLOR_OPAQUE_BLACK_UINT", 3},
    {"STATIC_BORDER_COLOR_OPAQUE_WHITE_UINT", 4},
};

/// Empty if no keyword has the value.
inline llvm::StringRef keywordOf(llvm::ArrayRef<RootKeyword> keywords, uint32_t value) {
  for (const RootKeyword &keyword : keywords)
    if (keyword.value == value)
      return keyword.name;
  return {};
}

} // namespace dxkiln::dxil
