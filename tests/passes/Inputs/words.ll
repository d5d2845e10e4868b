
; Appended to a test: `@in` reads and `@out` writes a word of the buffers in words.yaml.
define internal i32 @in(i32 %index) {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %index)
  %value = load i32, ptr %place
  ret i32 %value
}

define internal void @out(i32 %index, i32 %value) {
  %buffer = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %place = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", i32, 1, 0) %buffer, i32 %index)
  store i32 %value, ptr %place
  ret void
}

; The same through floats. `@out.real` writes hundredths, rounded.
define internal float @in.real(i32 %index) {
  %whole = call i32 @in(i32 %index)
  %real = uitofp i32 %whole to float
  ret float %real
}

define internal void @out.real(i32 %index, float %value) {
  %scaled = fmul float %value, 100.0
  %whole = call i32 @llvm.lround(float %scaled)
  call void @out(i32 %index, i32 %whole)
  ret void
}
