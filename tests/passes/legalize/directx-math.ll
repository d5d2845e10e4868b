; The values of the arithmetic `llvm.dx.*` intrinsics, in hundredths where they are floats.
; RUN: %{compile} -T cs_6_6 && %{run} | FileCheck %s
; RUN: %if dxv %{ dxv %t.dxil %}
; CHECK: Name: Out
; CHECK: Data: [ 1400, 1400, 3000, -400, 80, 300, 5730, 105, 25,
; CHECK-NEXT: 50, 100, 30, 3, 7, 1350, 29 ]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %one = call float @in.real(i32 1)
  %two = call float @in.real(i32 2)
  %three = call float @in.real(i32 3)
  %v0 = insertelement <3 x float> poison, float %one, i32 0
  %v1 = insertelement <3 x float> %v0, float %two, i32 1
  %v = insertelement <3 x float> %v1, float %three, i32 2

  %dot = call float @llvm.dx.fdot(<3 x float> %v, <3 x float> %v)
  call void @out.real(i32 0, float %dot)
  %dot3 = call float @llvm.dx.dot3(float %one, float %two, float %three, float %one, float %two, float %three)
  call void @out.real(i32 1, float %dot3)
  %dot2 = call float @llvm.dx.dot2(float %one, float %two, float 2.0, float 3.0)
  %dot4 = call float @llvm.dx.dot4(float %dot2, float %one, float %two, float %three, float 3.0, float 1.0, float 1.0, float 1.0)
  call void @out.real(i32 2, float %dot4)
  %cross = call <3 x float> @llvm.dx.cross(<3 x float> %v, <3 x float> <float 0.0, float 2.0, float 1.0>)
  %cross.x = extractelement <3 x float> %cross, i32 0
  call void @out.real(i32 3, float %cross.x)
  %unit = call <3 x float> @llvm.dx.normalize(<3 x float> %v)
  %unit.z = extractelement <3 x float> %unit, i32 2
  call void @out.real(i32 4, float %unit.z)
  %mixed = call float @llvm.dx.lerp(float %one, float 9.0, float 0.5)
  %clamped = call float @llvm.dx.nclamp(float %mixed, float %one, float %three)
  call void @out.real(i32 5, float %clamped)
  %degrees = call float @llvm.dx.degrees(float %one)
  call void @out.real(i32 6, float %degrees)
  %sixty = call float @in.real(i32 6)
  %radians = call float @llvm.dx.radians(float %sixty)
  call void @out.real(i32 7, float %radians)
  %sum = fadd float %three, 0.25
  %fraction = call float @llvm.dx.frac(float %sum)
  call void @out.real(i32 8, float %fraction)
  %four = fadd float %two, %two
  %inverse = call float @llvm.dx.rsqrt(float %four)
  call void @out.real(i32 9, float %inverse)
  %step = call float @llvm.dx.step(float %two, float %three)
  %scaled = fmul float %step, %three
  %saturated = call float @llvm.dx.saturate(float %scaled)
  call void @out.real(i32 10, float %saturated)

  %forty = call i32 @in(i32 4)
  %negative = sub i32 0, %forty
  %unsigned = call i32 @llvm.dx.uclamp(i32 %negative, i32 10, i32 30)
  call void @out(i32 11, i32 %unsigned)
  %sign = call i32 @llvm.dx.sign(i32 %negative)
  %signed = call i32 @llvm.dx.sclamp(i32 %sign, i32 -5, i32 5)
  %mad = call i32 @llvm.dx.imad(i32 %signed, i32 %signed, i32 1)
  %umad = call i32 @llvm.dx.umad(i32 %mad, i32 %mad, i32 %sign)
  call void @out(i32 12, i32 %umad)
  %pair = insertelement <2 x i32> <i32 poison, i32 2>, i32 %sign, i32 0
  %sdot = call i32 @llvm.dx.sdot(<2 x i32> %pair, <2 x i32> %pair)
  %any = call i1 @llvm.dx.any(<2 x i32> %pair)
  %flag = zext i1 %any to i32
  %flags = insertelement <2 x i32> <i32 poison, i32 1>, i32 %sdot, i32 0
  %weights = insertelement <2 x i32> <i32 poison, i32 2>, i32 %flag, i32 0
  %udot = call i32 @llvm.dx.udot(<2 x i32> %flags, <2 x i32> %weights)
  call void @out(i32 13, i32 %udot)
  %packed = call i32 @llvm.dx.dot4add.u8packed(i32 0, i32 %forty, i32 %forty)
  %both = call i32 @llvm.dx.dot4add.i8packed(i32 %packed, i32 %sign, i32 32125)
  call void @out(i32 14, i32 %both)
  %low = call i32 @llvm.dx.firstbitlow(i32 %forty)
  %high = call i32 @llvm.dx.firstbituhigh(i32 %forty)
  %signedHigh = call i32 @llvm.dx.firstbitshigh(i32 %negative)
  %highs = and i32 %high, %signedHigh
  %bits = add i32 %low, %highs
  call void @out(i32 15, i32 %bits)
  ret void
}
