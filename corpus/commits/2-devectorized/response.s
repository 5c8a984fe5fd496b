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
	mov	rax, rdi
; │ @ response.jl:9 within `*` @ float.jl:497
	movsd	xmm0, qword ptr [rsi] # xmm0 = mem[0],zero
	movsd	xmm1, qword ptr [rdx] # xmm1 = mem[0],zero
	movapd	xmm2, xmm0
	mulsd	xmm2, xmm1
	mulsd	xmm1, qword ptr [rsi + 8]
	mulsd	xmm0, qword ptr [rdx + 8]
; │ @ response.jl:9 within `*`
; │┌ @ float.jl:495 within `+`
	addsd	xmm0, xmm1
; │└
; │┌ @ response.jl:5 within `Dual`
	movsd	qword ptr [rdi], xmm2
	movsd	qword ptr [rdi + 8], xmm0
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
	mov	rax, rdi
	movsd	qword ptr [rdi], xmm0
	movsd	qword ptr [rdi + 8], xmm1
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
	push	r14
	push	rbx
	mov	rbx, rsi
	mov	r14, rdi
; │ @ response.jl:12 within `saturate`
	movsd	xmm0, qword ptr [rsi] # xmm0 = mem[0],zero
	movabs	rax, offset j_tanh_4
	call	rax
; │ @ response.jl:13 within `saturate`
; │┌ @ float.jl:497 within `*`
	movapd	xmm1, xmm0
	mulsd	xmm1, xmm0
	movabs	rax, offset .LCPI3_0
	movsd	xmm2, qword ptr [rax] # xmm2 = mem[0],zero
; │└
; │┌ @ promotion.jl:435 within `-` @ float.jl:496
	subsd	xmm2, xmm1
; │└
; │┌ @ float.jl:497 within `*`
	mulsd	xmm2, qword ptr [rbx + 8]
; │└
	movsd	qword ptr [r14], xmm0
	movsd	qword ptr [r14 + 8], xmm2
	mov	rax, r14
	pop	rbx
	pop	r14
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
	movabs	r14, offset j_tanh_6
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

