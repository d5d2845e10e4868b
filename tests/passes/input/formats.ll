; Text, bitcode, a container and its disassembly all give a shader with the same values.
; RUN: cat %s %S/../Inputs/words.ll > %t.ll && llvm-as %t.ll -o %t.bc
; RUN: dxkiln %t.bc -Fo %t.dxil && %{run} | FileCheck %s
; RUN: dxkiln %t.dxil -Fo %t.again.dxil && dxkiln %t.again.dxil -Fo %t.dxil && %{run} | FileCheck %s
; RUN: dxkiln dis %t.again.dxil -o %t.dis.ll && dxkiln %t.dis.ll -Fo %t.dxil && %{run} | FileCheck %s
; RUN: dxkiln -T cs_6_0 %t.again.dxil -Fo %t.dxil && %{run} | FileCheck %s
; RUN: %if dxv %{ dxv %t.dxil %}
; CHECK: Data: [ 120, 0,

target triple = "dxil-pc-shadermodel6.6-compute"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %index = call i32 @in(i32 3)
  %next = add i32 %index, 1
  %value = call i32 @in(i32 %next)
  %product = mul i32 %value, %index
  call void @out(i32 0, i32 %product)
  ret void
}
