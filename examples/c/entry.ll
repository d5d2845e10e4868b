
; Appended to the IR of collatz.c: calls its kernel with a pointer into each of two buffers.
@numbers.name = private constant [8 x i8] c"Numbers\00"
@steps.name = private constant [6 x i8] c"Steps\00"

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" {
  ; StructuredBuffer<int> at t0, and RWStructuredBuffer<int> at u0.
  %in = call target("dx.RawBuffer", i32, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @numbers.name)
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @steps.name)
  %numbers = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 0, 0) %in, i32 0)
  %steps = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  call void @kernel(ptr %numbers, ptr %steps, i32 %thread)
  ret void
}
