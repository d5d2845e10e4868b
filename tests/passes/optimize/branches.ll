; RUN: dxkiln opt -S -passes=clean-up %s | FileCheck %s

; CHECK-LABEL: @diamond(
; CHECK-NOT: br
; CHECK: select i1 %condition
define i32 @diamond(i1 %condition, i32 %x) {
  br i1 %condition, label %then, label %join
then:
  %next = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %x, %0 ], [ %next, %then ]
  ret i32 %result
}

; CHECK-LABEL: @hinted(
; CHECK: br i1 %condition, {{.*}} !dx.controlflow.hints
define i32 @hinted(i1 %condition, i32 %x) {
  br i1 %condition, label %then, label %join, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 1}
then:
  %next = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %x, %0 ], [ %next, %then ]
  ret i32 %result
}

; A derivative needs the same lanes as before, even under [flatten].
; CHECK-LABEL: @convergent(
; CHECK: br i1 %condition
; CHECK: @dx.op.unary.f32(i32 83
define float @convergent(i1 %condition, float %x) {
  br i1 %condition, label %then, label %join, !hlsl.controlflow.hint !{!"hlsl.controlflow.hint", i32 2}
then:
  %slope = call float @dx.op.unary.f32(i32 83, float %x)
  br label %join
join:
  %result = phi float [ %x, %0 ], [ %slope, %then ]
  ret float %result
}

; CHECK-LABEL: @deadLoop(
; CHECK-NEXT: ret i32 %count
define i32 @deadLoop(i32 %count) {
  %scratch = alloca [8 x i32]
  br label %loop
loop:
  %index = phi i32 [ 0, %0 ], [ %next, %loop ]
  %place = getelementptr [8 x i32], ptr %scratch, i32 0, i32 %index
  store i32 %index, ptr %place
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %count
}

declare float @dx.op.unary.f32(i32, float)

; CHECK-LABEL: @bothArms(
; CHECK-NEXT: mul i32 %x, %x
; CHECK-NEXT: add
; CHECK-NEXT: br i1
; CHECK-NOT: mul
; CHECK: ret
define void @bothArms(i1 %condition, i32 %x, ptr %left, ptr %right) {
  br i1 %condition, label %then, label %else
then:
  %square = mul i32 %x, %x
  %next = add i32 %square, 1
  store i32 %next, ptr %left
  br label %join
else:
  %again = mul i32 %x, %x
  %same = add i32 %again, 1
  store i32 %same, ptr %right
  br label %join
join:
  ret void
}
