; Debug information that cannot be followed is dropped, and the text's own lines take its place.
; RUN: dxkiln -Zi -T cs_6_0 %s | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/(scope: !3, file: !2/(scope: !5, file: !2/' %s > %t.cycle.ll
; RUN: dxkiln -Zi -T cs_6_0 %t.cycle.ll | FileCheck %s --check-prefix=DROPPED
; RUN: sed 's/(scope: !3, file: !2/(scope: !3, file: !0/' %s > %t.file.ll
; RUN: dxkiln -Zi -T cs_6_0 %t.file.ll | FileCheck %s --check-prefix=DROPPED

; KEPT: !DILocation(line: 700,
; DROPPED: !DILocation(line: [[@LINE+2]],
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  ret void, !dbg !6
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.c", directory: "")
!3 = distinct !DISubprogram(name: "main", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{null})
!5 = distinct !DILexicalBlock(scope: !3, file: !2)
!6 = !DILocation(line: 700, scope: !5)
