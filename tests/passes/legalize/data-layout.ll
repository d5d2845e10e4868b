; The input's layout defines its offsets, and the output has DXIL's, in which these halves fit in group-shared memory.
; RUN: %{compile} -T cs_6_7 && dxkiln dis %t.dxil | FileCheck %s
; RUN: %{run} | FileCheck %s --check-prefix=VALUES
; RUN: %if dxv %{ dxv %t.dxil %}
; CHECK: target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
; CHECK: target triple = "dxil-ms-dx"
; CHECK: addrspace(3) global [10240 x half]
; VALUES: Data: [ 4000, 9, 0,

target datalayout = "e-p:64:64-i64:32"
target triple = "x86_64-unknown-linux-gnu"

@tile = addrspace(3) global [10240 x half] undef
; Here the i64 starts at byte 4.
@record = global { i32, i64, i32 } { i32 7, i64 8, i32 9 }

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %three = call i32 @in(i32 3)
  %place = getelementptr half, ptr addrspace(3) @tile, i32 %three
  %value = call float @in.real(i32 4)
  %narrow = fptrunc float %value to half
  store half %narrow, ptr addrspace(3) %place
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %found = load half, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 6)
  %wide = fpext half %found to float
  call void @out.real(i32 0, float %wide)

  %word = getelementptr i32, ptr @record, i32 %three
  %last = load i32, ptr %word
  call void @out(i32 1, i32 %last)
  ret void
}
