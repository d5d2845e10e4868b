; RUN: dxkiln opt -S -passes=clean-up %s | FileCheck %s

@tile = addrspace(3) global [64 x i32] undef

; CHECK: @table = internal constant [2 x i32] [i32 5, i32 7]
; CHECK-LABEL: @constantArray(
; CHECK-NEXT: getelementptr [2 x i32], ptr @table
define i32 @constantArray(i32 %index) {
  %array = alloca [2 x i32]
  store i32 5, ptr %array
  %second = getelementptr [2 x i32], ptr %array, i32 0, i32 1
  store i32 7, ptr %second
  %place = getelementptr [2 x i32], ptr %array, i32 0, i32 %index
  %value = load i32, ptr %place
  ret i32 %value
}

; A stored value is known past a store to its neighbour, but not past a barrier.
; CHECK-LABEL: @shared(
; CHECK-NOT: load
; CHECK: @dx.op.barrier
; CHECK-NEXT: %after = load
; CHECK-NEXT: sub i32 %x, %after
define i32 @shared(i32 %index, i32 %x) {
  %place = getelementptr [64 x i32], ptr addrspace(3) @tile, i32 0, i32 %index
  store i32 %x, ptr addrspace(3) %place
  %next = add i32 %index, 1
  %neighbour = getelementptr [64 x i32], ptr addrspace(3) @tile, i32 0, i32 %next
  store i32 0, ptr addrspace(3) %neighbour
  %before = load i32, ptr addrspace(3) %place
  call void @dx.op.barrier(i32 80, i32 9)
  %after = load i32, ptr addrspace(3) %place
  %change = sub i32 %before, %after
  ret i32 %change
}

declare void @dx.op.barrier(i32, i32)
