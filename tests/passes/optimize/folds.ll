; Folding follows Direct3D, and real-number algebra needs the `reassoc` flag.
; RUN: dxkiln opt -S -passes=clean-up %s | FileCheck %s

; CHECK-LABEL: @neverPoison(
; CHECK-NEXT: call void @use(i32 -1, i32 6, i32 0, i32 2147483647)
define void @neverPoison(i32 %x) {
  %quotient = udiv i32 %x, 0
  %shifted = shl i32 3, 33
  %negative = fptoui float -1.0 to i32
  %large = fptosi float 1.0e10 to i32
  call void @use(i32 %quotient, i32 %shifted, i32 %negative, i32 %large)
  ret void
}

; CHECK-LABEL: @infinity(
; CHECK-NEXT: fcmp reassoc nsz arcp contract afn olt float %x, 0x7FF0000000000000
define i1 @infinity(float %x) {
  %less = fcmp fast olt float %x, 0x7FF0000000000000
  ret i1 %less
}

; CHECK-LABEL: @fast(
; CHECK-NEXT: [[RESULT:%.*]] = fmul {{.*}} float %x, 2.000000e+00
; CHECK-NEXT: ret float [[RESULT]]
define float @fast(float %x, float %y) {
  %nothing = fmul fast float %y, 0.0
  %same = fadd fast float %x, %nothing
  %sixfold = fmul fast float %same, 8.0
  %result = fdiv fast float %sixfold, 4.0
  ret float %result
}

; CHECK-LABEL: @precise(
; CHECK-NEXT: fmul float %y, 0.000000e+00
; CHECK-NEXT: fadd float
; CHECK-NEXT: fdiv float %{{.*}}, 3.000000e+00
define float @precise(float %x, float %y) {
  %nothing = fmul float %y, 0.0
  %same = fadd float %x, %nothing
  %result = fdiv float %same, 3.0
  ret float %result
}

; CHECK-LABEL: @truth(
; CHECK-NEXT: [[RESULT:%.*]] = icmp uge i32 %x, %y
; CHECK-NEXT: ret i1 [[RESULT]]
define i1 @truth(i32 %x, i32 %y) {
  %less = icmp ult i32 %x, %y
  %stored = zext i1 %less to i32
  %result = icmp eq i32 %stored, 0
  ret i1 %result
}

declare void @use(i32, i32, i32, i32)

; CHECK-LABEL: @narrow(
; CHECK-NEXT: [[RESULT:%.*]] = mul i32 %x, %y
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @narrow(i32 %x, i32 %y) {
  %wideX = zext i32 %x to i64
  %wideY = sext i32 %y to i64
  %product = mul i64 %wideX, %wideY
  %result = trunc i64 %product to i32
  ret i32 %result
}

; CHECK-LABEL: @ranges(
; CHECK-NEXT: ret i1 true
define i1 @ranges(i32 %x) {
  %above = icmp sgt i32 %x, 0
  %below = icmp slt i32 %x, 5
  %result = or i1 %above, %below
  ret i1 %result
}

; CHECK-LABEL: @shared(
; CHECK-NEXT: fmul {{.*}} float %s, %t
; CHECK-NEXT: fmul
; CHECK-NEXT: fmul
; CHECK-NEXT: fdiv
define float @shared(float %x, float %y, float %s, float %t) {
  %xs = fmul fast float %x, %s
  %xst = fmul fast float %xs, %t
  %ys = fmul fast float %y, %s
  %yst = fmul fast float %ys, %t
  %result = fdiv fast float %xst, %yst
  ret float %result
}

; CHECK-LABEL: @commonFactor(
; CHECK-NEXT: [[SUM:%.*]] = fadd {{.*}} float %x, %y
; CHECK-NEXT: [[PRODUCT:%.*]] = fmul {{.*}} float [[SUM]], %k
; CHECK-NEXT: fadd {{.*}} float [[PRODUCT]], %z
; CHECK-NEXT: ret
define float @commonFactor(float %x, float %y, float %z, float %k) {
  %first = fmul fast float %x, %k
  %second = fmul fast float %k, %y
  %part = fadd fast float %first, %z
  %sum = fadd fast float %part, %second
  ret float %sum
}

; CHECK-LABEL: @exactFactor(
; CHECK-COUNT-2: fmul
define float @exactFactor(float %x, float %y, float %k) {
  %first = fmul float %x, %k
  %second = fmul float %y, %k
  %sum = fadd fast float %first, %second
  ret float %sum
}

; CHECK-LABEL: @fields(
; CHECK-NEXT: [[MOVED:%.*]] = shl i32 %x, 5
; CHECK-NEXT: and i32 [[MOVED]], 1536
; CHECK-NEXT: ret
define i32 @fields(i32 %x) {
  %a = ashr i32 %x, 4
  %b = and i32 %a, 1
  %c = shl i32 %b, 9
  %d = lshr i32 %x, 5
  %e = and i32 %d, 1
  %f = shl i32 %e, 10
  %both = or i32 %c, %f
  ret i32 %both
}

; CHECK-LABEL: @copiesOfTheSign(
; CHECK-NEXT: ashr i32 %x, 30
define i32 @copiesOfTheSign(i32 %x) {
  %a = ashr i32 %x, 30
  %b = and i32 %a, 15
  %c = shl i32 %b, 2
  ret i32 %c
}

; CHECK-LABEL: @bothSmall(
; CHECK-NEXT: [[BITS:%.*]] = or i32 %x, %y
; CHECK-NEXT: icmp ult i32 [[BITS]], 32
; CHECK-NEXT: ret
define i1 @bothSmall(i32 %x, i32 %y) {
  %first = icmp ult i32 %x, 32
  %second = icmp ult i32 %y, 32
  %both = and i1 %first, %second
  ret i1 %both
}

; CHECK-LABEL: @eitherSmall(
; CHECK-COUNT-2: icmp ult
define i1 @eitherSmall(i32 %x, i32 %y) {
  %first = icmp ult i32 %x, 32
  %second = icmp ult i32 %y, 32
  %either = or i1 %first, %second
  ret i1 %either
}

; CHECK-LABEL: @motion(
; CHECK-NEXT: fsub {{.*}} float %x, %y
; CHECK-NEXT: ret
define float @motion(float %x, float %y, float %jitter) {
  %now = fsub fast float %x, %jitter
  %before = fsub fast float %y, %jitter
  %change = fsub fast float %now, %before
  ret float %change
}
