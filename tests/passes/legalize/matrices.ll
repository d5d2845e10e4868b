; A 2x3 matrix times the transpose of another. Both are stored column by column.
; RUN: %{compile} && %{run} | FileCheck %s
; CHECK: Data: [ 531, 642, 9, 12, 0,

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %three = call i32 @in(i32 3)
  %left = insertelement <6 x i32> <i32 1, i32 2, i32 0, i32 4, i32 5, i32 6>, i32 %three, i32 2
  %right = call <6 x i32> @llvm.matrix.transpose(<6 x i32> <i32 1, i32 1, i32 10, i32 1, i32 100, i32 1>, i32 2, i32 3)
  %product = call <4 x i32> @llvm.matrix.multiply(<6 x i32> %left, <6 x i32> %right, i32 2, i32 3, i32 2)
  %out = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %start = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %out, i32 0)
  store <4 x i32> %product, ptr %start, align 4
  ret void
}
