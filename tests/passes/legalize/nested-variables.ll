; Nested initialisers of every kind become flat arrays, and GEPs need not have the variable's type.
; RUN: %{compile} && %{run} | FileCheck %s --check-prefix=VALUES
; RUN: %if dxv %{ dxv %t.dxil %}
; RUN: cat %s %S/../Inputs/words.ll > %t.ll
; RUN: dxkiln opt -S -passes='dxil-data-scalarization,function(scalarizer<load-store>),dxil-flatten-arrays' %t.ll | FileCheck %s
; CHECK-DAG: @colours = internal constant [12 x float] [float 0.000000e+00, {{.*}} float 5.000000e-01, {{.*}} float 3.000000e+00]
; CHECK-DAG: @records = internal constant [8 x i32] [i32 0, i32 0, i32 0, i32 0, i32 513, i32 3, i32 4, i32 0]
; Indices stay indices.
; CHECK: mul i32 %{{.*}}, 3
; CHECK: getelementptr [12 x float], ptr @colours, i32 0, i32
; VALUES: Data: [ 200, 50, 2, 4, 0,

target datalayout = "e-p:32:32-v96:32"

@colours = internal constant [2 x [2 x <3 x float>]] [
  [2 x <3 x float>] [<3 x float> zeroinitializer, <3 x float> undef],
  [2 x <3 x float>] [<3 x float> splat (float 0.5), <3 x float> <float poison, float 2.0, float 3.0>]]
@records = internal global [2 x { [2 x i8], [3 x i32] }] [
  { [2 x i8], [3 x i32] } zeroinitializer,
  { [2 x i8], [3 x i32] } { [2 x i8] c"\01\02", [3 x i32] [i32 3, i32 4, i32 undef] }]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  %one = call i32 @in(i32 1)
  %three = call i32 @in(i32 3)
  %green = getelementptr [100 x [3 x float]], ptr @colours, i32 0, i32 %three, i32 1
  %a = load float, ptr %green
  call void @out.real(i32 0, float %a)
  %row = getelementptr [2 x <3 x float>], ptr @colours, i32 %one
  %grey = load <3 x float>, ptr %row
  %b = extractelement <3 x float> %grey, i32 %one
  call void @out.real(i32 1, float %b)

  %second = getelementptr { [2 x i8], [3 x i32] }, ptr @records, i32 %one
  %record = load { [2 x i8], [3 x i32] }, ptr %second
  %byte = extractvalue { [2 x i8], [3 x i32] } %record, 0, 1
  %c = zext i8 %byte to i32
  call void @out(i32 2, i32 %c)
  %d = extractvalue { [2 x i8], [3 x i32] } %record, 1, 1
  call void @out(i32 3, i32 %d)
  ret void
}
