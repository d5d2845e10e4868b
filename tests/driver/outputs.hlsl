// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: dxkiln -T ps_6_0 -E shade %s -Fo all.dxil -Fc listing -Fh header -Fre reflection -Fsh hash -Fe warnings | count 0
// RUN: dxkiln validate all.dxil
// RUN: %if dxv %{ dxv all.dxil %}
// RUN: count 0 < warnings

// The listing is that of `dis`, and is printed when no file is named.
// RUN: dxkiln dis all.dxil | diff - listing
// RUN: dxkiln -T ps_6_0 -E shade %s | diff - listing
// RUN: dxkiln -dumpbin all.dxil | diff - listing

// RUN: FileCheck %s --check-prefix=HEADER < header
// HEADER:      const unsigned char g_shade[] = {
// HEADER-NEXT: 0x44, 0x58, 0x42, 0x43,
// RUN: dxkiln -T ps_6_0 -E shade %s -Fh - -Vn code | FileCheck %s --check-prefix=NAMED
// NAMED: const unsigned char code[] = {

// RUN: wc -c < hash | FileCheck %s --check-prefix=HASH
// HASH: {{^20$}}

// Pipes, response files and other spellings give the same bytes.
// RUN: dxkiln -T ps_6_0 -E shade - -Fo - < %s | diff - all.dxil
// RUN: echo '/Tps_6_0 "-E shade" # a comment' > options
// RUN: dxkiln @options %s /Fo- -nologo -fvk-use-dx-layout | diff - all.dxil

// Stripping while compiling and stripping afterwards agree, and -Fre still gets the reflection.
// RUN: dxkiln -T ps_6_0 -E shade %s -Qstrip_reflect -Fo stripped.dxil
// RUN: not grep STAT stripped.dxil
// RUN: dxkiln -dumpbin all.dxil -Qstrip_reflect -Fo - | diff - stripped.dxil
// RUN: dxkiln -T ps_6_0 -E shade %s -Qstrip_reflect -Fre moved -Fo - | diff - stripped.dxil
// RUN: diff moved reflection

// Private data comes back with its exact length.
// RUN: echo notes > notes
// RUN: dxkiln -T ps_6_0 -E shade %s -setprivate notes -Fo private.dxil
// RUN: dxkiln validate private.dxil
// RUN: dxkiln -dumpbin private.dxil -getprivate - | diff - notes
// RUN: dxkiln -dumpbin private.dxil -Qstrip_priv -Fo private.dxil
// RUN: diff private.dxil all.dxil

// -Vd leaves the signature, bytes 4 to 19, zero, and an edit does not add one.
// RUN: dxkiln -T ps_6_0 -E shade %s -Vd -Fo unsigned.dxil
// RUN: dxkiln -dumpbin unsigned.dxil -Qstrip_reflect -Fo edited.dxil
// RUN: cmp -i 4:0 -n 16 unsigned.dxil /dev/zero
// RUN: cmp -i 4:0 -n 16 edited.dxil /dev/zero

cbuffer Constants { float4 tint; };
float4 shade(float4 color : COLOR) : SV_Target { return color * tint; }
