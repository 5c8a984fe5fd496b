; The block's number is the same in every thread of a warp, and the thread's is not.
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

define ptx_kernel void @fill(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %write, label %exit
write:
  store i32 1, ptr addrspace(1) %out
  call void @llvm.nvvm.barrier0()
  br label %exit
exit:
  ret void
}
