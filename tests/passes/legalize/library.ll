; A library keeps its exported and imported functions, with signatures that DXIL has.
; RUN: dxkiln -verify-each %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --implicit-check-not=@helper
; RUN: %if dxv %{ dxv %t.dxil %}
; RUN: dxkiln %t.dxil -Fo %t.again.dxil && dxkiln dis %t.again.dxil | FileCheck %s --check-prefix=AGAIN
; RUN: %if dxv %{ dxv %t.again.dxil %}

target triple = "dxil-pc-shadermodel6.6-library"

%struct.Payload = type { <4 x float>, [2 x i32] }

declare i32 @imported(ptr, i8 signext)

define hidden i32 @helper(i32 %x) {
  %twice = add i32 %x, %x
  ret i32 %twice
}

; CHECK: define <2 x i32> @vectors(<2 x i32>
define <2 x i32> @vectors(<2 x i32> %pair) {
  %x = extractelement <2 x i32> %pair, i32 0
  %twice = call i32 @helper(i32 %x)
  %result = insertelement <2 x i32> %pair, i32 %twice, i32 1
  ret <2 x i32> %result
}

; CHECK: define void @pointers(float*, [3 x i32]*)
define void @pointers(ptr %real, ptr %words) {
  %value = load float, ptr %real
  %whole = fptosi float %value to i32
  %third = getelementptr i8, ptr %words, i32 8
  store i32 %whole, ptr %third
  ret void
}

; CHECK: define void @miss(%struct.Payload*)
; AGAIN: define void @miss(%struct.Payload*)
; CHECK: getelementptr %struct.Payload, %struct.Payload* %{{.*}}, i32 0, i32 1, i32 1
define void @miss(ptr byref(%struct.Payload) %payload) "hlsl.shader"="miss" {
  %last = getelementptr i8, ptr %payload, i32 20
  store float 1.0, ptr %last
  ret void
}

; CHECK: define void @aggregates([2 x i32]* sret, i32)
; CHECK: call i32 @imported(i32* %{{.*}}, i32 %
define [2 x i32] @aggregates(i8 %byte) {
  %local = alloca i32
  store i32 1, ptr %local
  %status = call i32 @imported(ptr %local, i8 %byte)
  %changed = load i32, ptr %local
  %first = insertvalue [2 x i32] poison, i32 %status, 0
  %both = insertvalue [2 x i32] %first, i32 %changed, 1
  ret [2 x i32] %both
}
