; Operations and intrinsics mix, metadata names the same resource as an intrinsic, and no hint reaches the output.
; RUN: dxkiln -verify-each %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --implicit-check-not=@llvm.
; RUN: %{run} | FileCheck %s --check-prefix=VALUES
; RUN: dxkiln opt -S -passes=dxil-op-lower %s | FileCheck %s --implicit-check-not=@llvm.
; RUN: %if dxv %{ dxv %t.dxil %}
; CHECK: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 1, i1 false)
; CHECK: @dx.op.bufferStore.i32
; VALUES: Data: [ 7, 8, 9, 0,

target triple = "dxilv1.0-unknown-shadermodel6.0-compute"

@Out = external constant { i32 }

define void @main() {
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %thread = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %small = icmp ult i32 %thread, 3
  call void @llvm.assume(i1 %small)
  call void @llvm.sideeffect()
  %likely = call i32 @llvm.expect(i32 %thread, i32 0)
  %value = add nuw nsw i32 %likely, 7
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %out, i32 %thread, i32 0, i32 %value)
  ret void
}

declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32)

!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!4}
!0 = !{i32 1, i32 8}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{null, !{!3}, null, null}
!3 = !{i32 0, ptr @Out, !"Out", i32 0, i32 1, i32 1, i32 12, i1 false, i1 false, i1 false, !{i32 1, i32 4}}
!4 = !{ptr @main, !"main", null, !2, !{i32 4, !{i32 3, i32 1, i32 1}}}
