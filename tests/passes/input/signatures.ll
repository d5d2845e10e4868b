; Without DXIL metadata, inputs and outputs get conventional semantics.
; RUN: dxkiln -T vs_6_0 -E vertex %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --check-prefix=VERTEX
; RUN: %if dxv %{ dxv %t.dxil %}
; RUN: dxkiln -T ps_6_0 %s -Fo %t.dxil && dxkiln dis %t.dxil | FileCheck %s --check-prefix=PIXEL
; RUN: %if dxv %{ dxv %t.dxil %}

; VERTEX: TEXCOORD {{ *}}0 {{ *}}xyzw
; VERTEX: SV_Position {{ *}}0 {{ *}}xyzw
; VERTEX: TEXCOORD {{ *}}1 {{ *}}xy
define void @vertex() "hlsl.shader"="vertex" {
  %position = call <4 x float> @llvm.dx.load.input(i32 4, i32 0, i32 0, i8 0, i32 poison)
  %place = shufflevector <4 x float> %position, <4 x float> poison, <2 x i32> <i32 1, i32 0>
  call void @llvm.dx.store.output(i32 4, i32 0, i32 0, i8 0, i32 poison, <4 x float> %position)
  call void @llvm.dx.store.output(i32 4, i32 1, i32 0, i8 0, i32 poison, <2 x float> %place)
  ret void
}

; PIXEL: SV_Target {{ *}}0 {{ *}}xy
; PIXEL: @dx.op.discard
; PIXEL-COUNT-2: ; DerivCoarseX
; PIXEL-COUNT-2: ; DerivCoarseY
; PIXEL-COUNT-2: ; DerivFineX
; PIXEL-COUNT-2: ; DerivFineY
define void @pixel() "hlsl.shader"="pixel" {
  %place = call <2 x float> @llvm.dx.load.input(i32 4, i32 1, i32 0, i8 0, i32 poison)
  %isSet = call i1 @llvm.dx.all(<2 x float> %place)
  call void @llvm.dx.discard(i1 %isSet)
  %a = call <2 x float> @llvm.dx.ddx.coarse(<2 x float> %place)
  %b = call <2 x float> @llvm.dx.ddy.coarse(<2 x float> %a)
  %c = call <2 x float> @llvm.dx.ddx.fine(<2 x float> %b)
  %d = call <2 x float> @llvm.dx.ddy.fine(<2 x float> %c)
  call void @llvm.dx.store.output(i32 4, i32 0, i32 0, i8 0, i32 poison, <2 x float> %d)
  ret void
}
