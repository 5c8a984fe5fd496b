target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define float @halve(float %value) readnone {
  %half = fmul float %value, 0.5
  ret float %half
}

define ptx_kernel void @fill(ptr addrspace(1) %out, i32 %count) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr float, ptr addrspace(1) %out, i32 %thread
  br label %body

body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %value = phi float [ 1.0, %entry ], [ %half, %body ]
  %half = call float @halve(float %value)
  store float %half, ptr addrspace(1) %own
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %body, label %done

done:
  ret void
}
