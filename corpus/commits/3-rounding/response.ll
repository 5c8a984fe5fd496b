;  @ response.jl:9 within `*`
define void @"julia_*(::Dual, ::Dual)_0"(ptr noalias nocapture noundef nonnull sret([2 x double]) align 8 dereferenceable(16) %sret_return, ptr nocapture noundef nonnull readonly align 8 dereferenceable(16) %"a::Dual", ptr nocapture noundef nonnull readonly align 8 dereferenceable(16) %"b::Dual") #0 {
top:
;  @ response.jl:9 within `*` @ float.jl:497
  %"a::Dual.unbox" = load double, ptr %"a::Dual", align 8
  %"b::Dual.unbox" = load double, ptr %"b::Dual", align 8
  %0 = fmul double %"a::Dual.unbox", %"b::Dual.unbox"
;  @ response.jl:9 within `*`
; ┌ @ Base_compiler.jl:54 within `getproperty`
   %"a::Dual.slope_ptr" = getelementptr inbounds i8, ptr %"a::Dual", i64 8
; └
;  @ response.jl:9 within `*` @ float.jl:497
  %"a::Dual.slope_ptr.unbox" = load double, ptr %"a::Dual.slope_ptr", align 8
  %1 = fmul double %"b::Dual.unbox", %"a::Dual.slope_ptr.unbox"
;  @ response.jl:9 within `*`
; ┌ @ Base_compiler.jl:54 within `getproperty`
   %"b::Dual.slope_ptr" = getelementptr inbounds i8, ptr %"b::Dual", i64 8
; └
;  @ response.jl:9 within `*` @ float.jl:497
  %"b::Dual.slope_ptr.unbox" = load double, ptr %"b::Dual.slope_ptr", align 8
  %2 = fmul double %"a::Dual.unbox", %"b::Dual.slope_ptr.unbox"
;  @ response.jl:9 within `*`
; ┌ @ float.jl:495 within `+`
   %3 = fadd double %1, %2
; └
; ┌ @ response.jl:5 within `Dual`
   store double %0, ptr %sret_return, align 8
   %"new::Dual.sroa.2.0.sret_return.sroa_idx" = getelementptr inbounds i8, ptr %sret_return, i64 8
   store double %3, ptr %"new::Dual.sroa.2.0.sret_return.sroa_idx", align 8
   ret void
; └
}

;  @ response.jl:5 within `Dual`
define void @"julia_Dual(::Float64, ::Float64)_0"(ptr noalias nocapture noundef nonnull sret([2 x double]) align 8 dereferenceable(16) %sret_return, double %"value::Float64", double %"slope::Float64") #0 {
top:
  store double %"value::Float64", ptr %sret_return, align 8
  %"new::Dual.sroa.2.0.sret_return.sroa_idx" = getelementptr inbounds i8, ptr %sret_return, i64 8
  store double %"slope::Float64", ptr %"new::Dual.sroa.2.0.sret_return.sroa_idx", align 8
  ret void
}

;  @ response.jl:11 within `saturate`
define void @"julia_saturate(::Dual)_0"(ptr noalias nocapture noundef nonnull sret([2 x double]) align 8 dereferenceable(16) %sret_return, ptr nocapture noundef nonnull readonly align 8 dereferenceable(16) %"x::Dual") #0 {
top:
;  @ response.jl:12 within `saturate`
  %"x::Dual.unbox" = load double, ptr %"x::Dual", align 8
  %0 = call double @j_tanh_4(double %"x::Dual.unbox")
;  @ response.jl:13 within `saturate`
; ┌ @ float.jl:497 within `*`
   %1 = fmul double %0, %0
; └
; ┌ @ promotion.jl:435 within `-` @ float.jl:496
   %2 = fsub double 1.000000e+00, %1
; └
; ┌ @ Base_compiler.jl:54 within `getproperty`
   %"x::Dual.slope_ptr" = getelementptr inbounds i8, ptr %"x::Dual", i64 8
; └
; ┌ @ float.jl:497 within `*`
   %"x::Dual.slope_ptr.unbox" = load double, ptr %"x::Dual.slope_ptr", align 8
   %3 = fmul double %"x::Dual.slope_ptr.unbox", %2
; └
  store double %0, ptr %sret_return, align 8
  %"new::Dual.sroa.2.0.sret_return.sroa_idx" = getelementptr inbounds i8, ptr %sret_return, i64 8
  store double %3, ptr %"new::Dual.sroa.2.0.sret_return.sroa_idx", align 8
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
   %4 = call double @j_tanh_6(double %1)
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

