; The validator refuses a loop without an exit and `unreachable`, even on a path that is never taken.
; RUN: %{compile} && %{run} | FileCheck %s
; RUN: %if dxv %{ dxv %t.dxil %}
; CHECK: Data: [ 5, 0,

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %way = call i32 @in(i32 2)
  switch i32 %way, label %never [ i32 1, label %spin
                                  i32 2, label %done ]
spin:
  call void @out(i32 1, i32 1)
  br label %spin
never:
  call void @llvm.trap()
  unreachable
done:
  call void @out(i32 0, i32 5)
  ret void
}
