; As in amdgcn.ll, for the precise setting. LLVM takes every call and generic load for a source.
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x() memory(none)
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() memory(none)
declare i32 @llvm.nvvm.mul24.i(i32, i32) memory(none)
declare i32 @llvm.nvvm.shfl.sync.down.i32(i32, i32, i32, i32)
declare i32 @llvm.smax.i32(i32, i32)
declare float @__nv_sqrtf(float)
declare i32 @unknown()

define void @annotated(i32 %n, ptr %table) {
  %private = alloca i32
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() ; => source
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() ; => uniform
  %most = call i32 @llvm.smax.i32(i32 %block, i32 %n) ; => uniform
  %own = call i32 @llvm.smax.i32(i32 %thread, i32 %n) ; => operand thread
  %product = call i32 @llvm.nvvm.mul24.i(i32 %n, i32 %n) ; => uniform
  %moved = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %n, i32 1, i32 31) ; => source
  %root = call float @__nv_sqrtf(float 2.0) ; => uniform
  %called = call i32 @unknown() ; => source
  %place = getelementptr i32, ptr %table, i32 %block
  %entry = load i32, ptr %place ; => uniform
  %local = load i32, ptr %private ; => source
  ret void
}

define void @device(i32 %n) {
  %next = add i32 %n, 1 ; => operand n
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
