// The predefined macros, and those of the command line.
// RUN: dxkiln -T ps_6_3 -DPLAIN -D VALUE=1+2 -DEMPTY= -P -Fi %t.i %s
// RUN: FileCheck %s --check-prefixes=CHECK,DEFAULT < %t.i
// RUN: dxkiln -T ms_6_6 -HV 2018 -enable-16bit-types -DPLAIN -D VALUE=1+2 -DEMPTY= -P -Fi %t.i %s
// RUN: FileCheck %s --check-prefixes=CHECK,OTHER < %t.i

compiler __hlsl_dx_compiler __dxkiln__ __DXC_VERSION_MAJOR __DXC_VERSION_MINOR __DXC_VERSION_RELEASE
// CHECK: compiler 1 1 1 9 2607
target __SHADER_TARGET_STAGE __SHADER_TARGET_MAJOR __SHADER_TARGET_MINOR __HLSL_VERSION __HLSL_ENABLE_16_BIT
// DEFAULT: target 0 6 3 2021 __HLSL_ENABLE_16_BIT
// OTHER: target 13 6 6 2018 1
stages __SHADER_STAGE_PIXEL __SHADER_STAGE_VERTEX __SHADER_STAGE_GEOMETRY __SHADER_STAGE_HULL __SHADER_STAGE_DOMAIN
// CHECK: stages 0 1 2 3 4
stages __SHADER_STAGE_COMPUTE __SHADER_STAGE_LIBRARY __SHADER_STAGE_MESH __SHADER_STAGE_AMPLIFICATION
// CHECK: stages 5 6 13 14
given PLAIN VALUE (EMPTY)
// CHECK: given 1 1+2 ()
time __DATE__ __TIME__ __TIMESTAMP__
// CHECK: time "Jan  1 1970" "00:00:00" "Thu Jan  1 00:00:00 1970"
absent __cplusplus __spirv__ _MSC_VER
// CHECK: absent __cplusplus __spirv__ _MSC_VER
