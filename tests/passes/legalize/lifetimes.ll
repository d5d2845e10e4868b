; From shader model 6.6 with validator 1.6, lifetime markers stay, in LLVM 3.7's form. They never ask for 64-bit integers.
; RUN: %{compile} -T cs_6_6 && dxkiln dis %t.dxil | FileCheck %s --implicit-check-not="64-Bit"
; RUN: %{run} | FileCheck %s --check-prefix=VALUES
; RUN: %if dxv %{ dxv %t.dxil %}
; RUN: %{compile} -T cs_6_5 && dxkiln dis %t.dxil | FileCheck %s --check-prefix=OLD --implicit-check-not=lifetime.
; RUN: %if dxv %{ dxv %t.dxil %}
;
; The form without a size.
; RUN: sed 's/(i64 32, ptr/(ptr/; s/(i64, ptr)/(ptr)/' %s %S/../Inputs/words.ll > %t.ll
; RUN: dxkiln -T cs_6_6 %t.ll -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s
; RUN: dxkiln opt -passes=print-dx-shader-flags -disable-output %t.ll | FileCheck %s --check-prefix=FLAGS --implicit-check-not="64-Bit"

; CHECK: [[BYTES:%[0-9]+]] = bitcast [8 x i32]* %{{[0-9]+}} to i8*
; CHECK-NEXT: call void @llvm.lifetime.start(i64 32, i8* [[BYTES]])
; CHECK: call void @llvm.lifetime.end(i64 32, i8*
; CHECK: declare void @llvm.lifetime.start(i64, i8*) [[PLAIN:#[0-9]+]]
; CHECK: attributes [[PLAIN]] = { nounwind }
; OLD: alloca [8 x i32]
; VALUES: Data: [ 50, 0,
; FLAGS: Raw and structured buffers

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %array = alloca [8 x i32]
  call void @llvm.lifetime.start.p0(i64 32, ptr %array)
  %index = call i32 @in(i32 1)
  %place = getelementptr i32, ptr %array, i32 %index
  %value = call i32 @in(i32 5)
  store i32 %value, ptr %place
  %second = getelementptr i8, ptr %array, i32 4
  %found = load i32, ptr %second
  call void @out(i32 0, i32 %found)
  call void @llvm.lifetime.end.p0(i64 32, ptr %array)
  ret void
}

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
