	.text
	.file	"*"
	.section	.ltext,"axl",@progbits
	.globl	"julia_*(::Dual, ::Dual)_0" # -- Begin function julia_*_1
	.p2align	4, 0x90
	.type	"julia_*(::Dual, ::Dual)_0",@function
"julia_*(::Dual, ::Dual)_0": # @"julia_*(::Dual, ::Dual)_0"
; ┌ @ response.jl:9 within `*`
# %bb.0: # %top
	push	rbp
	mov	rbp, rsp
	push	r15
	push	r14
	push	r13
	push	r12
	push	rbx
	sub	rsp, 104
	mov	qword ptr [rbp - 112], rdx # 8-byte Spill
	mov	qword ptr [rbp - 144], rsi # 8-byte Spill
	mov	qword ptr [rbp - 136], rdi # 8-byte Spill
	xorps	xmm0, xmm0
	movaps	xmmword ptr [rbp - 80], xmm0
	movaps	xmmword ptr [rbp - 96], xmm0
	#APP
	mov	rax, qword ptr fs:[0]
	#NO_APP
	mov	r13, qword ptr [rax - 8]
	mov	qword ptr [rbp - 96], 8
	mov	rax, qword ptr [r13]
	mov	qword ptr [rbp - 88], rax
	lea	rax, [rbp - 96]
	mov	qword ptr [r13], rax
	mov	rbx, qword ptr [rcx]
	mov	rax, qword ptr [r9]
	mov	qword ptr [rbp - 120], rax # 8-byte Spill
; │ @ response.jl:9 within `*` @ float.jl:497
	movsd	xmm1, qword ptr [r8] # xmm1 = mem[0],zero
	movsd	qword ptr [rbp - 104], xmm1 # 8-byte Spill
	movsd	xmm0, qword ptr [rdx] # xmm0 = mem[0],zero
	mulsd	xmm0, xmm1
	movsd	qword ptr [rbp - 128], xmm0 # 8-byte Spill
; │ @ response.jl:9 within `*`
	movabs	rax, offset "jl_global#2"
	mov	r12, qword ptr [rax]
	movabs	rax, offset "+Core.Float64#3"
	mov	r14, qword ptr [rax]
	mov	rdi, qword ptr [r13 + 16]
	movabs	r15, offset ijl_gc_small_alloc
	mov	esi, 360
	mov	edx, 16
	mov	rcx, r14
	call	r15
	mov	qword ptr [rax - 8], r14
	movsd	xmm0, qword ptr [rbp - 104] # 8-byte Reload
                                        # xmm0 = mem[0],zero
	movsd	qword ptr [rax], xmm0
	mov	qword ptr [rbp - 80], rax
	mov	qword ptr [rbp - 56], rbx
	mov	qword ptr [rbp - 48], rax
	movabs	rax, offset ijl_apply_generic
	lea	rsi, [rbp - 56]
	mov	rdi, r12
	mov	edx, 2
	call	rax
	mov	rbx, rax
	mov	qword ptr [rbp - 80], 0
	mov	qword ptr [rbp - 72], rax
	mov	rdi, qword ptr [r13 + 16]
	mov	esi, 360
	mov	edx, 16
	mov	rcx, r14
	call	r15
	mov	qword ptr [rax - 8], r14
	mov	rcx, qword ptr [rbp - 112] # 8-byte Reload
	mov	rcx, qword ptr [rcx]
	mov	qword ptr [rax], rcx
	mov	qword ptr [rbp - 80], rax
	mov	qword ptr [rbp - 56], rax
	mov	rax, qword ptr [rbp - 120] # 8-byte Reload
	mov	qword ptr [rbp - 48], rax
	mov	rdi, r12
	lea	r15, [rbp - 56]
	mov	rsi, r15
	mov	edx, 2
	movabs	r14, offset ijl_apply_generic
	call	r14
	movabs	rcx, offset "jl_global#4"
	mov	rdi, qword ptr [rcx]
	mov	qword ptr [rbp - 80], rax
	mov	qword ptr [rbp - 56], rbx
	mov	qword ptr [rbp - 48], rax
	mov	rsi, r15
	mov	edx, 2
	call	r14
	mov	rcx, qword ptr [rbp - 136] # 8-byte Reload
	movsd	xmm0, qword ptr [rbp - 128] # 8-byte Reload
                                        # xmm0 = mem[0],zero
; │┌ @ response.jl:5 within `Dual`
	movsd	qword ptr [rcx], xmm0
	mov	rdx, qword ptr [rbp - 144] # 8-byte Reload
	mov	qword ptr [rdx], rax
	mov	rax, qword ptr [rbp - 88]
	mov	qword ptr [r13], rax
	mov	rax, rcx
	add	rsp, 104
	pop	rbx
	pop	r12
	pop	r13
	pop	r14
	pop	r15
	pop	rbp
	ret
.Lfunc_end1:
	.size	"julia_*(::Dual, ::Dual)_0", .Lfunc_end1-"julia_*(::Dual, ::Dual)_0"
; └└
                                        # -- End function
	.section	".note.GNU-stack","",@progbits

	.text
	.file	"Dual"
	.section	.ltext,"axl",@progbits
	.globl	"julia_Dual(::Float64, ::Float64)_0" # -- Begin function "julia_Dual(::Float64, ::Float64)_0"
	.p2align	4, 0x90
	.type	"julia_Dual(::Float64, ::Float64)_0",@function
"julia_Dual(::Float64, ::Float64)_0": # @"julia_Dual(::Float64, ::Float64)_0"
; ┌ @ response.jl:5 within `Dual`
# %bb.0: # %top
	push	rbp
	mov	rbp, rsp
	push	r15
	push	r14
	push	rbx
	sub	rsp, 24
	movsd	qword ptr [rbp - 32], xmm1 # 8-byte Spill
	movsd	qword ptr [rbp - 40], xmm0 # 8-byte Spill
	mov	rbx, rsi
	mov	r14, rdi
	#APP
	mov	rax, qword ptr fs:[0]
	#NO_APP
	mov	rax, qword ptr [rax - 8]
	movabs	rcx, offset "+Core.Float64#6"
	mov	r15, qword ptr [rcx]
	mov	rdi, qword ptr [rax + 16]
	movabs	rax, offset ijl_gc_small_alloc
	mov	esi, 360
	mov	edx, 16
	mov	rcx, r15
	call	rax
	mov	qword ptr [rax - 8], r15
	movsd	xmm0, qword ptr [rbp - 32] # 8-byte Reload
                                        # xmm0 = mem[0],zero
	movsd	qword ptr [rax], xmm0
	movsd	xmm0, qword ptr [rbp - 40] # 8-byte Reload
                                        # xmm0 = mem[0],zero
	movsd	qword ptr [r14], xmm0
	mov	qword ptr [rbx], rax
	mov	rax, r14
	add	rsp, 24
	pop	rbx
	pop	r14
	pop	r15
	pop	rbp
	ret
.Lfunc_end2:
	.size	"julia_Dual(::Float64, ::Float64)_0", .Lfunc_end2-"julia_Dual(::Float64, ::Float64)_0"
; └
                                        # -- End function
	.section	".note.GNU-stack","",@progbits

	.text
	.file	"saturate"
	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3, 0x0 # -- Begin function "julia_saturate(::Dual)_0"
.LCPI3_0:
	.quad	0x3ff0000000000000 # double 1
	.section	.ltext,"axl",@progbits
	.globl	"julia_saturate(::Dual)_0"
	.p2align	4, 0x90
	.type	"julia_saturate(::Dual)_0",@function
"julia_saturate(::Dual)_0": # @"julia_saturate(::Dual)_0"
; ┌ @ response.jl:11 within `saturate`
# %bb.0: # %top
	push	rbp
	mov	rbp, rsp
	push	r15
	push	r14
	push	r13
	push	r12
	push	rbx
	sub	rsp, 72
	mov	qword ptr [rbp - 88], rsi # 8-byte Spill
	mov	rbx, rdi
	xorps	xmm0, xmm0
	movaps	xmmword ptr [rbp - 64], xmm0
	mov	qword ptr [rbp - 48], 0
	#APP
	mov	rax, qword ptr fs:[0]
	#NO_APP
	mov	r13, qword ptr [rax - 8]
	mov	qword ptr [rbp - 64], 4
	mov	rax, qword ptr [r13]
	mov	qword ptr [rbp - 56], rax
	lea	rax, [rbp - 64]
	mov	qword ptr [r13], rax
	mov	r14, qword ptr [rcx]
; │ @ response.jl:12 within `saturate`
	movsd	xmm0, qword ptr [rdx] # xmm0 = mem[0],zero
	movabs	rax, offset j_tanh_8
	call	rax
	movsd	qword ptr [rbp - 80], xmm0 # 8-byte Spill
; │ @ response.jl:13 within `saturate`
; │┌ @ float.jl:497 within `*`
	movapd	xmm1, xmm0
	mulsd	xmm1, xmm0
	movabs	rax, offset .LCPI3_0
	movsd	xmm0, qword ptr [rax] # xmm0 = mem[0],zero
; │└
; │┌ @ promotion.jl:435 within `-` @ float.jl:496
	subsd	xmm0, xmm1
	movsd	qword ptr [rbp - 72], xmm0 # 8-byte Spill
; │└
	movabs	rax, offset "jl_global#9"
	mov	r15, qword ptr [rax]
	movabs	rax, offset "+Core.Float64#10"
	mov	r12, qword ptr [rax]
	mov	rdi, qword ptr [r13 + 16]
	movabs	rax, offset ijl_gc_small_alloc
	mov	esi, 360
	mov	edx, 16
	mov	rcx, r12
	call	rax
	mov	qword ptr [rax - 8], r12
	movsd	xmm0, qword ptr [rbp - 72] # 8-byte Reload
                                        # xmm0 = mem[0],zero
	movsd	qword ptr [rax], xmm0
	mov	qword ptr [rbp - 48], rax
	mov	qword ptr [rbp - 104], rax
	mov	qword ptr [rbp - 96], r14
	movabs	rax, offset ijl_apply_generic
	lea	rsi, [rbp - 104]
	mov	rdi, r15
	mov	edx, 2
	call	rax
	movsd	xmm0, qword ptr [rbp - 80] # 8-byte Reload
                                        # xmm0 = mem[0],zero
	movsd	qword ptr [rbx], xmm0
	mov	rcx, qword ptr [rbp - 88] # 8-byte Reload
	mov	qword ptr [rcx], rax
	mov	rax, qword ptr [rbp - 56]
	mov	qword ptr [r13], rax
	mov	rax, rbx
	add	rsp, 72
	pop	rbx
	pop	r12
	pop	r13
	pop	r14
	pop	r15
	pop	rbp
	ret
.Lfunc_end3:
	.size	"julia_saturate(::Dual)_0", .Lfunc_end3-"julia_saturate(::Dual)_0"
; └
                                        # -- End function
	.section	".note.GNU-stack","",@progbits

	.text
	.file	"sensitivity"
	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3, 0x0 # -- Begin function "julia_sensitivity(::Float64, ::Int64)_0"
.LCPI4_0:
	.quad	0x3fd0000000000000 # double 0.25
.LCPI4_1:
	.quad	0x3ff0000000000000 # double 1
	.section	.ltext,"axl",@progbits
	.globl	"julia_sensitivity(::Float64, ::Int64)_0"
	.p2align	4, 0x90
	.type	"julia_sensitivity(::Float64, ::Int64)_0",@function
"julia_sensitivity(::Float64, ::Int64)_0": # @"julia_sensitivity(::Float64, ::Int64)_0"
; ┌ @ response.jl:17 within `sensitivity`
# %bb.0: # %top
	push	rbp
	mov	rbp, rsp
	push	r14
	push	rbx
	sub	rsp, 32
	xor	ebx, ebx
; │ @ response.jl within `sensitivity`
	test	rdi, rdi
	cmovg	rbx, rdi
; │ @ response.jl:20 within `sensitivity`
	jle	.LBB4_1
# %bb.2: # %L16.preheader
	movapd	xmm1, xmm0
	xorpd	xmm2, xmm2
	movabs	rax, offset .LCPI4_0
	movsd	xmm0, qword ptr [rax] # xmm0 = mem[0],zero
	movabs	r14, offset j_tanh_12
	movabs	rax, offset .LCPI4_1
	movsd	xmm3, qword ptr [rax] # xmm3 = mem[0],zero
	movsd	qword ptr [rbp - 32], xmm3 # 8-byte Spill
	movsd	qword ptr [rbp - 40], xmm1 # 8-byte Spill
	.p2align	4, 0x90
.LBB4_3: # %L16
                                        # =>This Inner Loop Header: Depth=1
; │ @ response.jl:21 within `sensitivity`
; │┌ @ response.jl:9 within `*` @ float.jl:497
	mulsd	xmm2, xmm1
; ││ @ response.jl:9 within `*`
; ││┌ @ float.jl:495 within `+`
	addsd	xmm2, xmm0
	movsd	qword ptr [rbp - 24], xmm2 # 8-byte Spill
; ││└
; ││ @ response.jl:9 within `*` @ float.jl:497
	mulsd	xmm0, xmm1
; │└
; │┌ @ response.jl:12 within `saturate`
	call	r14
; ││ @ response.jl:13 within `saturate`
; ││┌ @ float.jl:497 within `*`
	movapd	xmm1, xmm0
	mulsd	xmm1, xmm0
	movsd	xmm2, qword ptr [rbp - 32] # 8-byte Reload
                                        # xmm2 = mem[0],zero
; ││└
; ││┌ @ promotion.jl:435 within `-` @ float.jl:496
	subsd	xmm2, xmm1
	movsd	xmm1, qword ptr [rbp - 40] # 8-byte Reload
                                        # xmm1 = mem[0],zero
	movsd	xmm3, qword ptr [rbp - 24] # 8-byte Reload
                                        # xmm3 = mem[0],zero
; ││└
; ││┌ @ float.jl:497 within `*`
	mulsd	xmm3, xmm2
	movsd	qword ptr [rbp - 24], xmm3 # 8-byte Spill
	movsd	xmm2, qword ptr [rbp - 24] # 8-byte Reload
                                        # xmm2 = mem[0],zero
; │└└
; │ @ response.jl:22 within `sensitivity`
; │┌ @ range.jl:921 within `iterate`
; ││┌ @ promotion.jl:637 within `==`
	dec	rbx
; │└└
	jne	.LBB4_3
	jmp	.LBB4_4
.LBB4_1:
	xorpd	xmm2, xmm2
.LBB4_4: # %L38
; │ @ response.jl:23 within `sensitivity`
	movapd	xmm0, xmm2
	add	rsp, 32
	pop	rbx
	pop	r14
	pop	rbp
	ret
.Lfunc_end4:
	.size	"julia_sensitivity(::Float64, ::Int64)_0", .Lfunc_end4-"julia_sensitivity(::Float64, ::Int64)_0"
; └
                                        # -- End function
	.section	".note.GNU-stack","",@progbits

