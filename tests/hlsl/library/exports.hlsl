// The options that choose what a library exports.
// DEFINE: %{list} = -T lib_6_3 %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --implicit-check-not=define
// RUN: dxkiln %{list} --check-prefixes=MARKED,ENTRY
// RUN: dxkiln -default-linkage external %{list} --check-prefixes=MARKED,PLAIN,ENTRY
// RUN: dxkiln -default-linkage external -export-shaders-only %{list} --check-prefixes=ENTRY
// RUN: dxkiln -exports "plain;first,second=generate" %{list} --check-prefixes=PLAIN,RENAMED
// RUN: dxkiln -exports '\01?marked@@YAMM@Z' %{list} --check-prefixes=MARKED
// RUN: %exits 1 dxkiln -T lib_6_3 -exports absent %s 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: %exits 1 dxkiln -T lib_6_3 -exports "same=plain;same=marked" %s 2>&1 | FileCheck %s --check-prefix=TAKEN

// MARKED-DAG: define float @"\01?marked@@YAMM@Z"
export float marked(float x) { return x; }
// PLAIN-DAG: define float @"\01?plain@@YAMM@Z"
float plain(float x) { return x; }
static float local(float x) { return x; }
inline float inlined(float x) { return x; }

// ENTRY-DAG: define void @"\01?generate@@YAXXZ"
// RENAMED-DAG: define void @"\01?first@@YAXXZ"
// RENAMED-DAG: define void @"\01?second@@YAXXZ"
[shader("raygeneration")] void generate() {}

// ABSENT: error: -exports lists 'absent'
// TAKEN: error: 'marked' is exported under a name that is already taken
