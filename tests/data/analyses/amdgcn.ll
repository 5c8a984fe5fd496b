; A comment "; => uniform", or "; => REASON CAUSE", after a definition is its divergence.
target triple = "amdgcn-amd-amdhsa"

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.workitem.id.z()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
declare { i1, i64 } @llvm.amdgcn.if.i64(i1)
declare i32 @llvm.read_register.i32(metadata)
declare i32 @unknown()
declare i32 @promised() nodivergencesource

define amdgpu_kernel void @sources(i32 %n, ptr addrspace(1) %global, ptr %flat) {
  %id = call i32 @llvm.amdgcn.workitem.id.x() ; => source
  %group = call i32 @llvm.amdgcn.workgroup.id.x() ; => uniform
  %sum = add i32 %id, %n ; => operand id
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %sum) ; => uniform
  %shared = load i32, ptr addrspace(1) %global ; => uniform
  %private = load i32, ptr %flat ; => source
  %old = atomicrmw add ptr addrspace(1) %global, i32 1 seq_cst ; => source
  %called = call i32 @unknown() ; => source
  %trusted = call i32 @promised() ; => uniform
  %scalar = call i32 asm "s_mov_b32 $0, 0", "=s,v"(i32 %id) ; => uniform
  %mixed = call { i32, i32 } asm "", "=&{s0},={v1}"() ; => source
  %mixed.0 = extractvalue { i32, i32 } %mixed, 0 ; => uniform
  %mixed.1 = extractvalue { i32, i32 } %mixed, 1 ; => operand mixed
  %if = call { i1, i64 } @llvm.amdgcn.if.i64(i1 true) ; => source
  %mask = extractvalue { i1, i64 } %if, 1 ; => uniform
  %vgpr = call i32 @llvm.read_register.i32(metadata !0) ; => source
  %vcc = call i32 @llvm.read_register.i32(metadata !1) ; => uniform
  %wave = lshr i32 %id, 6 ; => operand id
  ret void
}

define void @callee(i32 %vector, i32 inreg %scalar) {
  %a = add i32 %vector, 1 ; => operand vector
  %b = add i32 %scalar, 1 ; => uniform
  ret void
}

define amdgpu_kernel void @rows() "target-cpu"="gfx900" !reqd_work_group_size !2 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y() ; => uniform
  %wave = lshr i32 %x, 6 ; => uniform
  %half = lshr i32 %x, 5 ; => operand x
  %start = and i32 %x, -64 ; => uniform
  ret void
}

define amdgpu_kernel void @narrow_rows() "target-cpu"="gfx1100" !reqd_work_group_size !3 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y() ; => source
  %z = call i32 @llvm.amdgcn.workitem.id.z() ; => uniform
  %wave = lshr i32 %x, 5 ; => uniform
  ret void
}

define amdgpu_kernel void @no_processor() !reqd_work_group_size !2 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %x, 5 ; => operand x
  ret void
}

define amdgpu_kernel void @alone() "amdgpu-flat-work-group-size"="1,1" {
  %x = call i32 @llvm.amdgcn.workitem.id.x() ; => uniform
  ret void
}

define amdgpu_kernel void @control(i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %id to i1
  br i1 %odd, label %then, label %join
then:
  br label %join
join:
  %chosen = phi i32 [ 1, %entry ], [ 2, %then ] ; => join entry
  %same = phi i32 [ 7, %entry ], [ 7, %then ] ; => uniform
  %defined = phi i32 [ %n, %entry ], [ undef, %then ] ; => uniform
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ] ; => uniform
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %id
  br i1 %more, label %loop, label %after
after:
  %count = mul i32 %next, 2 ; => temporal loop
  %go = icmp eq i32 %n, 0
  br i1 %odd, label %left, label %right
left:
  %inside = add i32 1, 2 ; => irreducible after
  br i1 %go, label %right, label %end
right:
  br label %left
end:
  ret void
}

!0 = !{!"v0"}
!1 = !{!"vcc_lo"}
!2 = !{i32 128, i32 2, i32 1}
!3 = !{i32 16, i32 4, i32 1}
