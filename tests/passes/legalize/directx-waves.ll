; The `llvm.dx.*` intrinsics for threads, waves, bit patterns and buffers. The last of four threads reports.
; RUN: %{compile} -T cs_6_6 && %{run} | FileCheck %s
; RUN: %if dxv %{ dxv %t.dxil %}
; CHECK: Name: Out
; CHECK: Data: [ 12, 6, -3, 3, 11, 3, 2, 5, 1074266112, 300, 150,
; CHECK-NEXT: 550, 8, 50, 0, 0 ]

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,1,1" "hlsl.wavesize"="4,0,0" {
  %thread = call i32 @llvm.dx.thread.id(i32 0)
  %inGroup = call i32 @llvm.dx.thread.id.in.group(i32 0)
  %flat = call i32 @llvm.dx.flattened.thread.id.in.group()
  %lane = call i32 @llvm.dx.wave.getlaneindex()
  %group = call i32 @llvm.dx.group.id(i32 0)
  %ids0 = add i32 %thread, %inGroup
  %ids1 = add i32 %flat, %lane
  %ids2 = add i32 %ids0, %ids1
  %ids = add i32 %ids2, %group

  %byte = trunc i32 %thread to i8
  %sum8 = call i8 @llvm.dx.wave.reduce.usum(i8 %byte)
  %sum = zext i8 %sum8 to i32
  %negative = sub i32 0, %thread
  %least = call i32 @llvm.dx.wave.reduce.min(i32 %negative)
  %most = call i32 @llvm.dx.wave.reduce.max(i32 %negative)
  %umost = call i32 @llvm.dx.wave.reduce.umax(i32 %thread)
  %uleast = call i32 @llvm.dx.wave.reduce.umin(i32 %negative)
  %zero = or i32 %most, %uleast
  %span = add i32 %umost, %zero
  %notThird = icmp ne i32 %thread, 2
  %ballot = call <4 x i32> @llvm.dx.wave.ballot(i1 %notThird)
  %mask = extractelement <4 x i32> %ballot, i32 0
  %count = call i32 @llvm.dx.wave.active.countbits(i1 %notThird)
  %third = call i32 @llvm.dx.wave.readlane(i32 %thread, i32 2)
  %isFirst = call i1 @llvm.dx.wave.is.first.lane()
  %any = call i1 @llvm.dx.wave.any(i1 %isFirst)
  %all = call i1 @llvm.dx.wave.all(i1 %isFirst)
  %differ = xor i1 %any, %all
  %lanes = call i32 @llvm.dx.wave.get.lane.count()
  %extra = zext i1 %differ to i32
  %votes = add i32 %lanes, %extra
  %isLast = icmp eq i32 %thread, 3
  br i1 %isLast, label %report, label %done

report:
  call void @out(i32 0, i32 %ids)
  call void @out(i32 1, i32 %sum)
  call void @out(i32 2, i32 %least)
  call void @out(i32 3, i32 %span)
  call void @out(i32 4, i32 %mask)
  call void @out(i32 5, i32 %count)
  call void @out(i32 6, i32 %third)
  call void @out(i32 7, i32 %votes)

  %three = uitofp i32 %thread to double
  %words = call { i32, i32 } @llvm.dx.splitdouble(double %three)
  %high = extractvalue { i32, i32 } %words, 1
  call void @out(i32 8, i32 %high)
  %again = call double @llvm.dx.asdouble(i32 %group, i32 %high)
  %single = fptrunc double %again to float
  %isInfinite = call i1 @llvm.dx.isinf(double %again)
  %isNaN = call i1 @llvm.dx.isnan(float %single)
  %isOdd = or i1 %isInfinite, %isNaN
  %checked = select i1 %isOdd, float 0.0, float %single
  call void @out.real(i32 9, float %checked)
  %halfBits = or i32 %group, 15872
  %fromHalf = call float @llvm.dx.legacyf16tof32(i32 %halfBits)
  call void @out.real(i32 10, float %fromHalf)
  %half = fptrunc float %fromHalf to half
  %dot = call float @llvm.dx.dot2add(float 1.0, half %half, half %half, half 1.0, half 2.0)
  call void @out.real(i32 11, float %dot)

  %index = call i32 @llvm.dx.resource.nonuniformindex(i32 %group)
  %in = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 %index, ptr null)
  %length = call i32 @llvm.dx.resource.getdimensions.x(target("dx.RawBuffer", i32, 1, 0) %in)
  call void @out(i32 12, i32 %length)
  %loaded = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %in, i32 5, i32 0)
  %value = extractvalue { i32, i1 } %loaded, 0
  %isMapped = extractvalue { i32, i1 } %loaded, 1
  %mapped = select i1 %isMapped, i32 %value, i32 -1
  call void @out(i32 13, i32 %mapped)
  br label %done

done:
  ret void
}
