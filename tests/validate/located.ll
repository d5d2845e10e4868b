; A rule that the shader breaks is reported at its line, and no file is written, unless -Vd skips the validator.
; RUN: rm -f %t.dxil
; RUN: %exits 1 dxkiln %s -Fo %t.dxil 2>&1 | FileCheck %s
; RUN: not ls %t.dxil
; CHECK: blur.hlsl:12:9: error: an operation is not available in this stage: Discard in compute shader 'main' [OperationStage]
; CHECK-NEXT: call void @dx.op.discard(i32 82, i1 true)

; RUN: dxkiln -Vd %s -Fo %t.dxil
; RUN: %exits 1 dxkiln validate %t.dxil 2>&1 | FileCheck %s --check-prefix=CONTAINER
; RUN: %if dxv %{ not dxv %t.dxil %}
; CONTAINER: .dxil: error: an operation is not available in this stage

target triple = "dxil-unknown-shadermodel6.0-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" !dbg !3 {
  call void @dx.op.discard(i32 82, i1 true), !dbg !4
  ret void
}

declare void @dx.op.discard(i32, i1)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "blur.hlsl", directory: "")
!3 = distinct !DISubprogram(name: "main", file: !2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 12, column: 9, scope: !3)
