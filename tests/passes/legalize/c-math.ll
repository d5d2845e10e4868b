; The intrinsics of C's math library that random programs leave out, because a GPU only approximates them.
; RUN: %{against-lli} %s 2 3 0

define internal void @put(ptr %out, i32 %index, float %value) {
  %scaled = fmul float %value, 100.0
  %whole = call i32 @llvm.lrint(float %scaled)
  %place = getelementptr i32, ptr %out, i32 %index
  store i32 %whole, ptr %place
  ret void
}

define void @test(ptr %in, ptr %out) {
  %words = load <3 x i32>, ptr %in, align 4
  %reals = uitofp <3 x i32> %words to <3 x float>
  %two = extractelement <3 x float> %reals, i32 0
  %three = extractelement <3 x float> %reals, i32 1
  %zero = extractelement <3 x float> %reals, i32 2
  %minusTwo = fneg float %two
  %part = fdiv float %two, %three
  %count = extractelement <3 x i32> %words, i32 1
  %r0 = call float @llvm.sin(float %part)
  call void @put(ptr %out, i32 0, float %r0)
  %r1 = call float @llvm.cos(float %part)
  call void @put(ptr %out, i32 1, float %r1)
  %r2 = call float @llvm.tan(float %part)
  call void @put(ptr %out, i32 2, float %r2)
  %r3 = call float @llvm.asin(float %part)
  call void @put(ptr %out, i32 3, float %r3)
  %r4 = call float @llvm.acos(float %part)
  call void @put(ptr %out, i32 4, float %r4)
  %r5 = call float @llvm.atan(float %part)
  call void @put(ptr %out, i32 5, float %r5)
  %r6 = call float @llvm.sinh(float %part)
  call void @put(ptr %out, i32 6, float %r6)
  %r7 = call float @llvm.cosh(float %part)
  call void @put(ptr %out, i32 7, float %r7)
  %r8 = call float @llvm.tanh(float %part)
  call void @put(ptr %out, i32 8, float %r8)
  %r9 = call float @llvm.exp(float %part)
  call void @put(ptr %out, i32 9, float %r9)
  %r10 = call float @llvm.exp2(float %part)
  call void @put(ptr %out, i32 10, float %r10)
  %r11 = call float @llvm.exp10(float %part)
  call void @put(ptr %out, i32 11, float %r11)
  %r12 = call float @llvm.log(float %part)
  call void @put(ptr %out, i32 12, float %r12)
  %r13 = call float @llvm.log2(float %part)
  call void @put(ptr %out, i32 13, float %r13)
  %r14 = call float @llvm.log10(float %part)
  call void @put(ptr %out, i32 14, float %r14)
  %r15 = call float @llvm.nearbyint(float %part)
  call void @put(ptr %out, i32 15, float %r15)
  %r16 = call float @llvm.canonicalize(float %part)
  call void @put(ptr %out, i32 16, float %r16)
  %r17 = call float @llvm.pow(float %three, float %part)
  call void @put(ptr %out, i32 17, float %r17)
  %r18 = call float @llvm.pow(float %minusTwo, float %three)
  call void @put(ptr %out, i32 18, float %r18)
  %r19 = call float @llvm.pow(float %zero, float %zero)
  call void @put(ptr %out, i32 19, float %r19)
  %r20 = call float @llvm.powi(float %minusTwo, i32 -3)
  call void @put(ptr %out, i32 20, float %r20)
  %r21 = call float @llvm.powi(float %three, i32 %count)
  call void @put(ptr %out, i32 21, float %r21)
  %r22 = call float @llvm.atan2(float %three, float %minusTwo)
  call void @put(ptr %out, i32 22, float %r22)
  %r23 = call float @llvm.atan2(float %minusTwo, float %zero)
  call void @put(ptr %out, i32 23, float %r23)
  %r24 = call float @llvm.atan2(float %zero, float %minusTwo)
  call void @put(ptr %out, i32 24, float %r24)
  %r25 = call float @llvm.fma(float %two, float %three, float %part)
  call void @put(ptr %out, i32 25, float %r25)
  %r26 = call float @llvm.fmuladd(float %two, float %three, float %part)
  call void @put(ptr %out, i32 26, float %r26)
  %r27 = call float @llvm.minnum(float %two, float 0x7FF8000000000000)
  call void @put(ptr %out, i32 27, float %r27)
  %r28 = call float @llvm.maximumnum(float %two, float %three)
  call void @put(ptr %out, i32 28, float %r28)
  %r29 = call float @llvm.vector.reduce.fadd(float %part, <3 x float> %reals)
  call void @put(ptr %out, i32 29, float %r29)
  %r30 = call float @llvm.vector.reduce.fmax(<3 x float> %reals)
  call void @put(ptr %out, i32 30, float %r30)
  %wide = fmul float %part, -5.0
  %parts = call { float, float } @llvm.modf(float %wide)
  %fraction = extractvalue { float, float } %parts, 0
  call void @put(ptr %out, i32 31, float %fraction)

  %mask = icmp ne <3 x i32> %words, zeroinitializer
  %some = call <3 x i32> @llvm.masked.load(ptr align 4 %in, <3 x i1> %mask, <3 x i32> splat (i32 9))
  %turned = call <3 x i32> @llvm.vector.reverse(<3 x i32> %some)
  %tail = getelementptr i32, ptr %out, i32 40
  call void @llvm.masked.store(<3 x i32> %turned, ptr align 4 %tail, <3 x i1> %mask)
  ret void
}
