;  @ response.jl:9 within `*`
define void @"julia_*(::Dual, ::Dual)_0"(ptr noalias nocapture noundef nonnull sret({ double, ptr }) align 8 dereferenceable(16) %sret_return, ptr noalias nocapture noundef nonnull align 8 dereferenceable(8) %return_roots, ptr nocapture noundef nonnull readonly align 8 dereferenceable(16) %"a::Dual", ptr nocapture readonly %.roots.a, ptr nocapture noundef nonnull readonly align 8 dereferenceable(16) %"b::Dual", ptr nocapture readonly %.roots.b) #0 {
top:
  %jlcallframe1 = alloca [2 x ptr], align 8
  %gcframe2 = alloca [4 x ptr], align 16
  call void @llvm.memset.p0.i64(ptr align 16 %gcframe2, i8 0, i64 32, i1 true)
  %thread_ptr = call ptr asm "movq %fs:0, $0", "=r"() #10
  %tls_ppgcstack = getelementptr inbounds i8, ptr %thread_ptr, i64 -8
  %tls_pgcstack = load ptr, ptr %tls_ppgcstack, align 8
  store i64 8, ptr %gcframe2, align 8
  %frame.prev = getelementptr inbounds ptr, ptr %gcframe2, i64 1
  %task.gcstack = load ptr, ptr %tls_pgcstack, align 8
  store ptr %task.gcstack, ptr %frame.prev, align 8
  store ptr %gcframe2, ptr %tls_pgcstack, align 8
  %0 = load ptr, ptr %.roots.a, align 8
  %1 = load ptr, ptr %.roots.b, align 8
;  @ response.jl:9 within `*` @ float.jl:497
  %"a::Dual.unbox" = load double, ptr %"a::Dual", align 8
  %"b::Dual.unbox" = load double, ptr %"b::Dual", align 8
  %2 = fmul double %"a::Dual.unbox", %"b::Dual.unbox"
;  @ response.jl:9 within `*`
  %"jl_global#2" = load ptr, ptr @"jl_global#2", align 8
  %"+Core.Float64#3" = load ptr, ptr @"+Core.Float64#4", align 8
  %ptls_field = getelementptr inbounds i8, ptr %tls_pgcstack, i64 16
  %ptls_load = load ptr, ptr %ptls_field, align 8
  %3 = ptrtoint ptr %"+Core.Float64#3" to i64
  %"box::Float64" = call noalias nonnull align 8 dereferenceable(16) ptr @ijl_gc_small_alloc(ptr %ptls_load, i32 360, i32 16, i64 %3) #5
  %"box::Float64.tag_addr" = getelementptr inbounds ptr, ptr %"box::Float64", i64 -1
  store atomic ptr %"+Core.Float64#3", ptr %"box::Float64.tag_addr" unordered, align 8
  store double %"b::Dual.unbox", ptr %"box::Float64", align 8
  %gc_slot_addr_0 = getelementptr inbounds ptr, ptr %gcframe2, i64 2
  store ptr %"box::Float64", ptr %gc_slot_addr_0, align 8
  store ptr %0, ptr %jlcallframe1, align 8
  %4 = getelementptr inbounds ptr, ptr %jlcallframe1, i64 1
  store ptr %"box::Float64", ptr %4, align 8
  %5 = call nonnull ptr @ijl_apply_generic(ptr nonnull %"jl_global#2", ptr nonnull %jlcallframe1, i32 2)
  store ptr null, ptr %gc_slot_addr_0, align 8
  %gc_slot_addr_1 = getelementptr inbounds ptr, ptr %gcframe2, i64 3
  store ptr %5, ptr %gc_slot_addr_1, align 8
  %ptls_load18 = load ptr, ptr %ptls_field, align 8
  %"box::Float645" = call noalias nonnull align 8 dereferenceable(16) ptr @ijl_gc_small_alloc(ptr %ptls_load18, i32 360, i32 16, i64 %3) #5
  %"box::Float645.tag_addr" = getelementptr inbounds ptr, ptr %"box::Float645", i64 -1
  store atomic ptr %"+Core.Float64#3", ptr %"box::Float645.tag_addr" unordered, align 8
  %6 = load i64, ptr %"a::Dual", align 8
  store i64 %6, ptr %"box::Float645", align 8
  store ptr %"box::Float645", ptr %gc_slot_addr_0, align 8
  store ptr %"box::Float645", ptr %jlcallframe1, align 8
  store ptr %1, ptr %4, align 8
  %7 = call nonnull ptr @ijl_apply_generic(ptr nonnull %"jl_global#2", ptr nonnull %jlcallframe1, i32 2)
  %"jl_global#5" = load ptr, ptr @"jl_global#5", align 8
  store ptr %7, ptr %gc_slot_addr_0, align 8
  store ptr %5, ptr %jlcallframe1, align 8
  store ptr %7, ptr %4, align 8
  %8 = call nonnull ptr @ijl_apply_generic(ptr nonnull %"jl_global#5", ptr nonnull %jlcallframe1, i32 2)
; ┌ @ response.jl:5 within `Dual`
   store double %2, ptr %sret_return, align 8
   store ptr %8, ptr %return_roots, align 8
   %frame.prev22 = load ptr, ptr %frame.prev, align 8
   store ptr %frame.prev22, ptr %tls_pgcstack, align 8
   ret void
; └
}

;  @ response.jl:5 within `Dual`
define void @"julia_Dual(::Float64, ::Float64)_0"(ptr noalias nocapture noundef nonnull sret({ double, ptr }) align 8 dereferenceable(16) %sret_return, ptr noalias nocapture noundef nonnull align 8 dereferenceable(8) %return_roots, double %"value::Float64", double %"slope::Float64") #0 {
top:
  %thread_ptr = call ptr asm "movq %fs:0, $0", "=r"() #10
  %tls_ppgcstack = getelementptr inbounds i8, ptr %thread_ptr, i64 -8
  %tls_pgcstack = load ptr, ptr %tls_ppgcstack, align 8
  %"+Core.Float64#7" = load ptr, ptr @"+Core.Float64#8", align 8
  %ptls_field = getelementptr inbounds i8, ptr %tls_pgcstack, i64 16
  %ptls_load = load ptr, ptr %ptls_field, align 8
  %0 = ptrtoint ptr %"+Core.Float64#7" to i64
  %"box::Float64" = call noalias nonnull align 8 dereferenceable(16) ptr @ijl_gc_small_alloc(ptr %ptls_load, i32 360, i32 16, i64 %0) #5
  %"box::Float64.tag_addr" = getelementptr inbounds ptr, ptr %"box::Float64", i64 -1
  store atomic ptr %"+Core.Float64#7", ptr %"box::Float64.tag_addr" unordered, align 8
  store double %"slope::Float64", ptr %"box::Float64", align 8
  store double %"value::Float64", ptr %sret_return, align 8
  store ptr %"box::Float64", ptr %return_roots, align 8
  ret void
}

;  @ response.jl:11 within `saturate`
define void @"julia_saturate(::Dual)_0"(ptr noalias nocapture noundef nonnull sret({ double, ptr }) align 8 dereferenceable(16) %sret_return, ptr noalias nocapture noundef nonnull align 8 dereferenceable(8) %return_roots, ptr nocapture noundef nonnull readonly align 8 dereferenceable(16) %"x::Dual", ptr nocapture readonly %.roots.x) #0 {
top:
  %jlcallframe1 = alloca [2 x ptr], align 8
  %gcframe2 = alloca [3 x ptr], align 16
  call void @llvm.memset.p0.i64(ptr align 16 %gcframe2, i8 0, i64 24, i1 true)
  %thread_ptr = call ptr asm "movq %fs:0, $0", "=r"() #10
  %tls_ppgcstack = getelementptr inbounds i8, ptr %thread_ptr, i64 -8
  %tls_pgcstack = load ptr, ptr %tls_ppgcstack, align 8
  store i64 4, ptr %gcframe2, align 8
  %frame.prev = getelementptr inbounds ptr, ptr %gcframe2, i64 1
  %task.gcstack = load ptr, ptr %tls_pgcstack, align 8
  store ptr %task.gcstack, ptr %frame.prev, align 8
  store ptr %gcframe2, ptr %tls_pgcstack, align 8
  %0 = load ptr, ptr %.roots.x, align 8
;  @ response.jl:12 within `saturate`
  %"x::Dual.unbox" = load double, ptr %"x::Dual", align 8
  %1 = call double @j_tanh_10(double %"x::Dual.unbox")
;  @ response.jl:13 within `saturate`
; ┌ @ float.jl:497 within `*`
   %2 = fmul double %1, %1
; └
; ┌ @ promotion.jl:435 within `-` @ float.jl:496
   %3 = fsub double 1.000000e+00, %2
; └
  %"jl_global#11" = load ptr, ptr @"jl_global#11", align 8
  %"+Core.Float64#12" = load ptr, ptr @"+Core.Float64#13", align 8
  %ptls_field = getelementptr inbounds i8, ptr %tls_pgcstack, i64 16
  %ptls_load = load ptr, ptr %ptls_field, align 8
  %4 = ptrtoint ptr %"+Core.Float64#12" to i64
  %"box::Float64" = call noalias nonnull align 8 dereferenceable(16) ptr @ijl_gc_small_alloc(ptr %ptls_load, i32 360, i32 16, i64 %4) #5
  %"box::Float64.tag_addr" = getelementptr inbounds ptr, ptr %"box::Float64", i64 -1
  store atomic ptr %"+Core.Float64#12", ptr %"box::Float64.tag_addr" unordered, align 8
  store double %3, ptr %"box::Float64", align 8
  %gc_slot_addr_0 = getelementptr inbounds ptr, ptr %gcframe2, i64 2
  store ptr %"box::Float64", ptr %gc_slot_addr_0, align 8
  store ptr %"box::Float64", ptr %jlcallframe1, align 8
  %5 = getelementptr inbounds ptr, ptr %jlcallframe1, i64 1
  store ptr %0, ptr %5, align 8
  %6 = call nonnull ptr @ijl_apply_generic(ptr nonnull %"jl_global#11", ptr nonnull %jlcallframe1, i32 2)
  store double %1, ptr %sret_return, align 8
  store ptr %6, ptr %return_roots, align 8
  %frame.prev5 = load ptr, ptr %frame.prev, align 8
  store ptr %frame.prev5, ptr %tls_pgcstack, align 8
  ret void
}

;  @ response.jl:17 within `sensitivity`
define double @"julia_sensitivity(::Float64, ::Int64)_0"(double %"gain::Float64", i64 signext %"stages::Int64") #0 {
top:
;  @ response.jl within `sensitivity`
  %".stages::Int64" = call i64 @llvm.smax.i64(i64 %"stages::Int64", i64 0)
;  @ response.jl:20 within `sensitivity`
; ┌ @ range.jl:917 within `iterate`
; │┌ @ range.jl:688 within `isempty`
; ││┌ @ operators.jl:425 within `>`
; │││┌ @ int.jl:83 within `<`
      %0 = icmp slt i64 %"stages::Int64", 1
; └└└└
  br i1 %0, label %L38, label %L16

L16:                                              ; preds = %L16, %top
  %value_phi3 = phi i64 [ %8, %L16 ], [ 1, %top ]
  %value_phi4 = phi double [ %4, %L16 ], [ 2.500000e-01, %top ]
  %value_phi5 = phi double [ %7, %L16 ], [ 0.000000e+00, %top ]
;  @ response.jl:21 within `sensitivity`
; ┌ @ response.jl:9 within `*` @ float.jl:497
   %1 = fmul double %value_phi4, %"gain::Float64"
   %2 = fmul double %value_phi5, %"gain::Float64"
; │ @ response.jl:9 within `*`
; │┌ @ float.jl:495 within `+`
    %3 = fadd double %value_phi4, %2
; └└
; ┌ @ response.jl:12 within `saturate`
   %4 = call double @j_tanh_15(double %1)
; │ @ response.jl:13 within `saturate`
; │┌ @ float.jl:497 within `*`
    %5 = fmul double %4, %4
; │└
; │┌ @ promotion.jl:435 within `-` @ float.jl:496
    %6 = fsub double 1.000000e+00, %5
; │└
; │┌ @ float.jl:497 within `*`
    %7 = fmul double %3, %6
; └└
;  @ response.jl:22 within `sensitivity`
; ┌ @ range.jl:921 within `iterate`
; │┌ @ promotion.jl:637 within `==`
    %.not.not = icmp eq i64 %value_phi3, %".stages::Int64"
; │└
   %8 = add nuw i64 %value_phi3, 1
; └
  br i1 %.not.not, label %L38, label %L16

L38:                                              ; preds = %L16, %top
  %value_phi9 = phi double [ 0.000000e+00, %top ], [ %7, %L16 ]
;  @ response.jl:23 within `sensitivity`
  ret double %value_phi9
}

