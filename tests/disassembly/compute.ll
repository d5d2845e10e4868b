; `dxkiln dis` prints a summary in comments, and then the module with typed pointers.
; RUN: dxkiln %s -Fo %t.dxil -Fc %t.listing
; RUN: dxkiln dis %t.dxil -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: diff %t.ll %t.listing
; RUN: %if dxv %{ dxa %t.ll -o %t.again.dxil && dxv %t.again.dxil %}
; RUN: %exits 1 dxkiln dis %s
; RUN: %exits 2 dxkiln dis %t.dxil %t.dxil

; CHECK: ; Profile: cs_6_0
; CHECK: ; Entry point: main (compute)
; CHECK-NEXT: ; NumThreads=(8,2,1)
; CHECK: ; Resource Bindings:
; CHECK: ; Out UAV f32 buf U0 u3,space1 1
; CHECK: target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
; CHECK-NEXT: target triple = "dxil-ms-dx"
; CHECK: %dx.types.Handle = type { i8* }
; CHECK: = internal {{.*}}constant [3 x float] [float 5.000000e-01, float 0x3FB99999A0000000, float 0x7FF0000000000000]
; CHECK: call i32 @dx.op.threadId.i32(i32 93, i32 0) ; ThreadId
; CHECK: getelementptr {{.*}}[3 x float], [3 x float]* @

target triple = "dxil-unknown-shadermodel6.0-compute"

@name = private constant [4 x i8] c"Out\00"
@table = internal constant [3 x float] [float 0.5, float 0x3FB99999A0000000, float 0x7FF0000000000000]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,2,1" {
  %out = call target("dx.TypedBuffer", float, 1, 0, 0) @llvm.dx.resource.handlefrombinding(i32 1, i32 3, i32 1, i32 0, ptr @name)
  %id = call i32 @llvm.dx.thread.id(i32 0)
  %address = getelementptr [3 x float], ptr @table, i32 0, i32 %id
  %value = load float, ptr %address
  call void @llvm.dx.resource.store.typedbuffer(target("dx.TypedBuffer", float, 1, 0, 0) %out, i32 %id, float %value)
  ret void
}
