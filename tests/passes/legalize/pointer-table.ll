; Pointers into two buffers sit in a local array, and one of them is a long chain of steps from its start.
; RUN: %{compile} && %{run} | FileCheck %s
; RUN: %{compile} -Od && %{run} | FileCheck %s
; CHECK: Data: [ 70, 0,

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %table = alloca [2 x ptr]
  %inputs = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %outputs = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %target = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %outputs, i32 0)
  %p0 = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %inputs, i32 0)
  %p1 = getelementptr i32, ptr %p0, i32 1
  %p2 = getelementptr i32, ptr %p1, i32 1
  %p3 = getelementptr i32, ptr %p2, i32 1
  %p4 = getelementptr i32, ptr %p3, i32 -1
  %p5 = getelementptr i32, ptr %p4, i32 1
  %p6 = getelementptr i32, ptr %p5, i32 1
  %p7 = getelementptr i32, ptr %p6, i32 1
  %p8 = getelementptr i32, ptr %p7, i32 1
  %p9 = getelementptr i32, ptr %p8, i32 1
  store ptr %target, ptr %table
  %second = getelementptr i8, ptr %table, i32 4
  store ptr %p9, ptr %second
  %one = call i32 @in(i32 1)
  %slot = getelementptr ptr, ptr %table, i32 %one
  %source = load ptr, ptr %slot
  %value = load i32, ptr %source
  store i32 %value, ptr %target
  ret void
}
