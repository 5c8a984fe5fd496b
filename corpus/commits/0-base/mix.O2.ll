; ModuleID = 'mix.c'
source_filename = "mix.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @mix_add(ptr noalias noundef captures(none) %bus, ptr noalias noundef readonly captures(none) %voice, i64 noundef %count, i32 noundef %gain) local_unnamed_addr #0 !dbg !21 {
entry:
    #dbg_value(ptr %bus, !34, !DIExpression(), !46)
    #dbg_value(ptr %voice, !35, !DIExpression(), !46)
    #dbg_value(i64 %count, !36, !DIExpression(), !46)
    #dbg_value(i32 %gain, !37, !DIExpression(), !46)
    #dbg_value(i64 0, !38, !DIExpression(), !47)
  %cmp9.not = icmp eq i64 %count, 0, !dbg !48
  br i1 %cmp9.not, label %for.cond.cleanup, label %for.body.preheader, !dbg !49

for.body.preheader:                               ; preds = %entry
  %min.iters.check = icmp ult i64 %count, 8, !dbg !50
  br i1 %min.iters.check, label %for.body.preheader12, label %vector.ph, !dbg !50

vector.ph:                                        ; preds = %for.body.preheader
  %n.vec = and i64 %count, -8
  %broadcast.splatinsert = insertelement <8 x i32> poison, i32 %gain, i64 0
  %broadcast.splat = shufflevector <8 x i32> %broadcast.splatinsert, <8 x i32> poison, <8 x i32> zeroinitializer
  br label %vector.body, !dbg !50

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ], !dbg !51
  %0 = getelementptr inbounds nuw i16, ptr %bus, i64 %index, !dbg !52
  %wide.load = load <8 x i16>, ptr %0, align 2, !dbg !52, !tbaa !53
  %1 = sext <8 x i16> %wide.load to <8 x i32>, !dbg !52
  %2 = getelementptr inbounds nuw i16, ptr %voice, i64 %index, !dbg !55
  %wide.load11 = load <8 x i16>, ptr %2, align 2, !dbg !55, !tbaa !53
  %3 = sext <8 x i16> %wide.load11 to <8 x i32>, !dbg !55
  %4 = mul nsw <8 x i32> %broadcast.splat, %3, !dbg !56
  %5 = ashr <8 x i32> %4, splat (i32 8), !dbg !57
  %6 = add nsw <8 x i32> %5, %1, !dbg !58
  %7 = tail call <8 x i32> @llvm.smax.v8i32(<8 x i32> %6, <8 x i32> splat (i32 -32768)), !dbg !59
  %8 = tail call <8 x i32> @llvm.smin.v8i32(<8 x i32> %7, <8 x i32> splat (i32 32767)), !dbg !59
  %9 = trunc nsw <8 x i32> %8 to <8 x i16>, !dbg !59
  store <8 x i16> %9, ptr %0, align 2, !dbg !67, !tbaa !53
  %index.next = add nuw i64 %index, 8, !dbg !51
  %10 = icmp eq i64 %index.next, %n.vec, !dbg !68
  br i1 %10, label %middle.block, label %vector.body, !dbg !68, !llvm.loop !69

middle.block:                                     ; preds = %vector.body
  %cmp.n = icmp eq i64 %count, %n.vec, !dbg !68
  br i1 %cmp.n, label %for.cond.cleanup, label %for.body.preheader12, !dbg !68

for.body.preheader12:                             ; preds = %for.body.preheader, %middle.block
  %i.010.ph = phi i64 [ 0, %for.body.preheader ], [ %n.vec, %middle.block ]
  br label %for.body, !dbg !68

for.cond.cleanup:                                 ; preds = %for.body, %middle.block, %entry
  ret void, !dbg !73

for.body:                                         ; preds = %for.body.preheader12, %for.body
  %i.010 = phi i64 [ %inc, %for.body ], [ %i.010.ph, %for.body.preheader12 ]
    #dbg_value(i64 %i.010, !38, !DIExpression(), !47)
  %arrayidx = getelementptr inbounds nuw i16, ptr %bus, i64 %i.010, !dbg !52
  %11 = load i16, ptr %arrayidx, align 2, !dbg !52, !tbaa !53
  %conv = sext i16 %11 to i32, !dbg !52
  %arrayidx1 = getelementptr inbounds nuw i16, ptr %voice, i64 %i.010, !dbg !55
  %12 = load i16, ptr %arrayidx1, align 2, !dbg !55, !tbaa !53
  %conv2 = sext i16 %12 to i32, !dbg !55
  %mul = mul nsw i32 %gain, %conv2, !dbg !56
  %shr = ashr i32 %mul, 8, !dbg !57
  %add = add nsw i32 %shr, %conv, !dbg !58
    #dbg_value(i32 %add, !40, !DIExpression(), !74)
    #dbg_value(i32 %add, !65, !DIExpression(), !75)
  %13 = tail call i32 @llvm.smax.i32(i32 range(i32 -8421376, 8421375) %add, i32 -32768), !dbg !59
  %cond610.i = tail call i32 @llvm.smin.i32(i32 %13, i32 32767), !dbg !59
  %cond6.i = trunc nsw i32 %cond610.i to i16, !dbg !59
  store i16 %cond6.i, ptr %arrayidx, align 2, !dbg !67, !tbaa !53
  %inc = add nuw i64 %i.010, 1, !dbg !51
    #dbg_value(i64 %inc, !38, !DIExpression(), !47)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !76
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !68, !llvm.loop !77
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local range(i32 0, 32769) i32 @mix_peak(ptr noundef readonly captures(none) %samples, i64 noundef %count) local_unnamed_addr #1 !dbg !78 {
entry:
    #dbg_value(ptr %samples, !82, !DIExpression(), !91)
    #dbg_value(i64 %count, !83, !DIExpression(), !91)
    #dbg_value(i32 0, !84, !DIExpression(), !91)
    #dbg_value(i64 0, !85, !DIExpression(), !92)
  %cmp17.not = icmp eq i64 %count, 0, !dbg !93
  br i1 %cmp17.not, label %for.cond.cleanup, label %for.body.preheader, !dbg !94

for.body.preheader:                               ; preds = %entry
  %min.iters.check = icmp ult i64 %count, 8, !dbg !95
  br i1 %min.iters.check, label %for.body.preheader22, label %vector.ph, !dbg !95

vector.ph:                                        ; preds = %for.body.preheader
  %n.vec = and i64 %count, -8
  br label %vector.body, !dbg !95

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ], !dbg !96
  %vec.phi = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %6, %vector.body ]
  %vec.phi20 = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %7, %vector.body ]
  %0 = getelementptr inbounds nuw i16, ptr %samples, i64 %index, !dbg !97
  %1 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !97
  %wide.load = load <4 x i16>, ptr %0, align 2, !dbg !97, !tbaa !53
  %wide.load21 = load <4 x i16>, ptr %1, align 2, !dbg !97, !tbaa !53
  %2 = tail call <4 x i16> @llvm.abs.v4i16(<4 x i16> %wide.load, i1 false), !dbg !98
  %3 = tail call <4 x i16> @llvm.abs.v4i16(<4 x i16> %wide.load21, i1 false), !dbg !98
  %4 = zext <4 x i16> %2 to <4 x i32>, !dbg !98
  %5 = zext <4 x i16> %3 to <4 x i32>, !dbg !98
  %6 = tail call <4 x i32> @llvm.umax.v4i32(<4 x i32> %vec.phi, <4 x i32> %4), !dbg !99
  %7 = tail call <4 x i32> @llvm.umax.v4i32(<4 x i32> %vec.phi20, <4 x i32> %5), !dbg !99
  %index.next = add nuw i64 %index, 8, !dbg !96
  %8 = icmp eq i64 %index.next, %n.vec, !dbg !101
  br i1 %8, label %middle.block, label %vector.body, !dbg !101, !llvm.loop !102

middle.block:                                     ; preds = %vector.body
  %rdx.minmax = tail call <4 x i32> @llvm.umax.v4i32(<4 x i32> %6, <4 x i32> %7), !dbg !101
  %9 = tail call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> %rdx.minmax), !dbg !101
  %cmp.n = icmp eq i64 %count, %n.vec, !dbg !101
  br i1 %cmp.n, label %for.cond.cleanup, label %for.body.preheader22, !dbg !101

for.body.preheader22:                             ; preds = %for.body.preheader, %middle.block
  %peak.019.ph = phi i32 [ 0, %for.body.preheader ], [ %9, %middle.block ]
  %i.018.ph = phi i64 [ 0, %for.body.preheader ], [ %n.vec, %middle.block ]
  br label %for.body, !dbg !101

for.cond.cleanup:                                 ; preds = %for.body, %middle.block, %entry
  %peak.0.lcssa = phi i32 [ 0, %entry ], [ %9, %middle.block ], [ %peak.1, %for.body ], !dbg !91
  ret i32 %peak.0.lcssa, !dbg !103

for.body:                                         ; preds = %for.body.preheader22, %for.body
  %peak.019 = phi i32 [ %peak.1, %for.body ], [ %peak.019.ph, %for.body.preheader22 ]
  %i.018 = phi i64 [ %inc, %for.body ], [ %i.018.ph, %for.body.preheader22 ]
    #dbg_value(i32 %peak.019, !84, !DIExpression(), !91)
    #dbg_value(i64 %i.018, !85, !DIExpression(), !92)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.018, !dbg !97
  %10 = load i16, ptr %arrayidx, align 2, !dbg !97, !tbaa !53
  %11 = tail call i16 @llvm.abs.i16(i16 %10, i1 false), !dbg !98
  %cond = zext i16 %11 to i32, !dbg !98
    #dbg_value(i32 %cond, !87, !DIExpression(), !104)
  %peak.1 = tail call i32 @llvm.umax.i32(i32 %peak.019, i32 %cond), !dbg !99
    #dbg_value(i32 %peak.1, !84, !DIExpression(), !91)
  %inc = add nuw i64 %i.018, 1, !dbg !96
    #dbg_value(i64 %inc, !85, !DIExpression(), !92)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !105
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !101, !llvm.loop !106
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @mix_fade_out(ptr noundef captures(none) %samples, i64 noundef %count) local_unnamed_addr #0 !dbg !107 {
entry:
    #dbg_value(ptr %samples, !111, !DIExpression(), !115)
    #dbg_value(i64 %count, !112, !DIExpression(), !115)
    #dbg_value(i64 0, !113, !DIExpression(), !116)
  %cmp11.not = icmp eq i64 %count, 0, !dbg !117
  br i1 %cmp11.not, label %for.cond.cleanup, label %for.body.preheader, !dbg !119

for.body.preheader:                               ; preds = %entry
  %xtraiter = and i64 %count, 1, !dbg !120
  %0 = icmp eq i64 %count, 1, !dbg !120
  br i1 %0, label %for.body.epil.preheader, label %for.body.preheader.new, !dbg !120

for.body.preheader.new:                           ; preds = %for.body.preheader
  %unroll_iter = and i64 %count, -2, !dbg !120
  br label %for.body, !dbg !120

for.cond.cleanup.loopexit.unr-lcssa:              ; preds = %for.body
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0, !dbg !120
  br i1 %lcmp.mod.not, label %for.cond.cleanup, label %for.body.epil.preheader, !dbg !120

for.body.epil.preheader:                          ; preds = %for.cond.cleanup.loopexit.unr-lcssa, %for.body.preheader
  %i.012.epil.init = phi i64 [ 0, %for.body.preheader ], [ %inc.1, %for.cond.cleanup.loopexit.unr-lcssa ]
  %lcmp.mod13 = icmp ne i64 %xtraiter, 0, !dbg !121
  tail call void @llvm.assume(i1 %lcmp.mod13), !dbg !121
    #dbg_value(i64 %i.012.epil.init, !113, !DIExpression(), !116)
  %arrayidx.epil = getelementptr inbounds nuw i16, ptr %samples, i64 %i.012.epil.init, !dbg !122
  %1 = load i16, ptr %arrayidx.epil, align 2, !dbg !122, !tbaa !53
  %conv.epil = sext i16 %1 to i64, !dbg !122
  %2 = xor i64 %i.012.epil.init, -1, !dbg !123
  %sub1.epil = add i64 %count, %2, !dbg !123
  %mul.epil = mul nsw i64 %sub1.epil, %conv.epil, !dbg !124
  %div.epil = sdiv i64 %mul.epil, %count, !dbg !125
  %conv2.epil = trunc i64 %div.epil to i16, !dbg !126
  store i16 %conv2.epil, ptr %arrayidx.epil, align 2, !dbg !127, !tbaa !53
    #dbg_value(i64 %i.012.epil.init, !113, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !116)
  br label %for.cond.cleanup, !dbg !128

for.cond.cleanup:                                 ; preds = %for.body.epil.preheader, %for.cond.cleanup.loopexit.unr-lcssa, %entry
  ret void, !dbg !128

for.body:                                         ; preds = %for.body, %for.body.preheader.new
  %i.012 = phi i64 [ 0, %for.body.preheader.new ], [ %inc.1, %for.body ]
  %niter = phi i64 [ 0, %for.body.preheader.new ], [ %niter.next.1, %for.body ]
    #dbg_value(i64 %i.012, !113, !DIExpression(), !116)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.012, !dbg !122
  %3 = load i16, ptr %arrayidx, align 2, !dbg !122, !tbaa !53
  %conv = sext i16 %3 to i64, !dbg !122
  %4 = xor i64 %i.012, -1, !dbg !123
  %sub1 = add i64 %count, %4, !dbg !123
  %mul = mul nsw i64 %sub1, %conv, !dbg !124
  %div = sdiv i64 %mul, %count, !dbg !129
  %conv2 = trunc i64 %div to i16, !dbg !130
  store i16 %conv2, ptr %arrayidx, align 2, !dbg !131, !tbaa !53
    #dbg_value(i64 %i.012, !113, !DIExpression(DW_OP_constu, 1, DW_OP_or, DW_OP_stack_value), !116)
  %5 = getelementptr inbounds nuw i16, ptr %samples, i64 %i.012, !dbg !122
  %arrayidx.1 = getelementptr inbounds nuw i8, ptr %5, i64 2, !dbg !122
  %6 = load i16, ptr %arrayidx.1, align 2, !dbg !122, !tbaa !53
  %conv.1 = sext i16 %6 to i64, !dbg !122
  %7 = xor i64 %i.012, -2, !dbg !123
  %sub1.1 = add i64 %count, %7, !dbg !123
  %mul.1 = mul nsw i64 %sub1.1, %conv.1, !dbg !124
  %div.1 = sdiv i64 %mul.1, %count, !dbg !132
  %conv2.1 = trunc i64 %div.1 to i16, !dbg !133
  store i16 %conv2.1, ptr %arrayidx.1, align 2, !dbg !134, !tbaa !53
  %inc.1 = add nuw i64 %i.012, 2, !dbg !135
    #dbg_value(i64 %inc.1, !113, !DIExpression(), !116)
  %niter.next.1 = add i64 %niter, 2, !dbg !136
  %niter.ncmp.1 = icmp eq i64 %niter.next.1, %unroll_iter, !dbg !136
  br i1 %niter.ncmp.1, label %for.cond.cleanup.loopexit.unr-lcssa, label %for.body, !dbg !136, !llvm.loop !137
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.abs.i16(i16, i1 immarg) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umax.i32(i32, i32) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <8 x i32> @llvm.smax.v8i32(<8 x i32>, <8 x i32>) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <8 x i32> @llvm.smin.v8i32(<8 x i32>, <8 x i32>) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x i16> @llvm.abs.v4i16(<4 x i16>, i1 immarg) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x i32> @llvm.umax.v4i32(<4 x i32>, <4 x i32>) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.umax.v4i32(<4 x i32>) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #4

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9, !10, !11, !12, !13, !14, !15}
!llvm.ident = !{!16}
!llvm.errno.tbaa = !{!17}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "mix.c", directory: ".", checksumkind: CSK_MD5, checksum: "d5a1457f359ee44ba046ded2bd6fd0a7")
!2 = !{!3, !8}
!3 = !DIDerivedType(tag: DW_TAG_typedef, name: "int16_t", file: !4, line: 25, baseType: !5)
!4 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-intn.h", directory: "", checksumkind: CSK_MD5, checksum: "55bcbdc3159515ebd91d351a70d505f4")
!5 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int16_t", file: !6, line: 39, baseType: !7)
!6 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!7 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!8 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!9 = !{i32 7, !"Dwarf Version", i32 5}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{i32 8, !"PIC Level", i32 2}
!13 = !{i32 7, !"PIE Level", i32 2}
!14 = !{i32 7, !"uwtable", i32 2}
!15 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!16 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!17 = !{!18, !18, i64 0}
!18 = !{!"int", !19, i64 0}
!19 = !{!"omnipotent char", !20, i64 0}
!20 = !{!"Simple C/C++ TBAA"}
!21 = distinct !DISubprogram(name: "mix_add", scope: !1, file: !1, line: 4, type: !22, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !33, keyInstructions: true)
!22 = !DISubroutineType(types: !23)
!23 = !{null, !24, !26, !29, !32}
!24 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !25)
!25 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!26 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !27)
!27 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !28, size: 64)
!28 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !3)
!29 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !30, line: 18, baseType: !31)
!30 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!31 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!32 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!33 = !{!34, !35, !36, !37, !38, !40}
!34 = !DILocalVariable(name: "bus", arg: 1, scope: !21, file: !1, line: 4, type: !24)
!35 = !DILocalVariable(name: "voice", arg: 2, scope: !21, file: !1, line: 4, type: !26)
!36 = !DILocalVariable(name: "count", arg: 3, scope: !21, file: !1, line: 4, type: !29)
!37 = !DILocalVariable(name: "gain", arg: 4, scope: !21, file: !1, line: 4, type: !32)
!38 = !DILocalVariable(name: "i", scope: !39, file: !1, line: 5, type: !29)
!39 = distinct !DILexicalBlock(scope: !21, file: !1, line: 5, column: 5)
!40 = !DILocalVariable(name: "sum", scope: !41, file: !1, line: 6, type: !43)
!41 = distinct !DILexicalBlock(scope: !42, file: !1, line: 5, column: 40)
!42 = distinct !DILexicalBlock(scope: !39, file: !1, line: 5, column: 5)
!43 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !44)
!44 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !4, line: 26, baseType: !45)
!45 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !6, line: 41, baseType: !32)
!46 = !DILocation(line: 0, scope: !21)
!47 = !DILocation(line: 0, scope: !39)
!48 = !DILocation(line: 5, column: 26, scope: !42, atomGroup: 13, atomRank: 1)
!49 = !DILocation(line: 5, column: 5, scope: !39, atomGroup: 14, atomRank: 1)
!50 = !DILocation(line: 5, column: 5, scope: !39)
!51 = !DILocation(line: 5, column: 36, scope: !42, atomGroup: 6, atomRank: 2)
!52 = !DILocation(line: 6, column: 29, scope: !41)
!53 = !{!54, !54, i64 0}
!54 = !{!"short", !19, i64 0}
!55 = !DILocation(line: 6, column: 39, scope: !41)
!56 = !DILocation(line: 6, column: 48, scope: !41)
!57 = !DILocation(line: 6, column: 55, scope: !41)
!58 = !DILocation(line: 6, column: 36, scope: !41, atomGroup: 4, atomRank: 2)
!59 = !DILocation(line: 10, column: 12, scope: !60, inlinedAt: !66, atomGroup: 2, atomRank: 1)
!60 = distinct !DISubprogram(name: "tone_clamp", scope: !61, file: !61, line: 9, type: !62, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !64, keyInstructions: true)
!61 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "ce81ff86b803c1c52ae5812d2d6c1dfe")
!62 = !DISubroutineType(types: !63)
!63 = !{!3, !44}
!64 = !{!65}
!65 = !DILocalVariable(name: "level", arg: 1, scope: !60, file: !61, line: 9, type: !44)
!66 = distinct !DILocation(line: 7, column: 18, scope: !41)
!67 = !DILocation(line: 7, column: 16, scope: !41, atomGroup: 5, atomRank: 1)
!68 = !DILocation(line: 5, column: 5, scope: !39, atomGroup: 3, atomRank: 1)
!69 = distinct !{!69, !70, !71, !72}
!70 = !{!"llvm.loop.mustprogress"}
!71 = !{!"llvm.loop.isvectorized", i32 1}
!72 = !{!"llvm.loop.unroll.runtime.disable"}
!73 = !DILocation(line: 9, column: 1, scope: !21, atomGroup: 8, atomRank: 1)
!74 = !DILocation(line: 0, scope: !41)
!75 = !DILocation(line: 0, scope: !60, inlinedAt: !66)
!76 = !DILocation(line: 5, column: 26, scope: !42, atomGroup: 2, atomRank: 1)
!77 = distinct !{!77, !70, !72, !71}
!78 = distinct !DISubprogram(name: "mix_peak", scope: !1, file: !1, line: 11, type: !79, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !81, keyInstructions: true)
!79 = !DISubroutineType(types: !80)
!80 = !{!32, !27, !29}
!81 = !{!82, !83, !84, !85, !87}
!82 = !DILocalVariable(name: "samples", arg: 1, scope: !78, file: !1, line: 11, type: !27)
!83 = !DILocalVariable(name: "count", arg: 2, scope: !78, file: !1, line: 11, type: !29)
!84 = !DILocalVariable(name: "peak", scope: !78, file: !1, line: 12, type: !32)
!85 = !DILocalVariable(name: "i", scope: !86, file: !1, line: 13, type: !29)
!86 = distinct !DILexicalBlock(scope: !78, file: !1, line: 13, column: 5)
!87 = !DILocalVariable(name: "level", scope: !88, file: !1, line: 14, type: !90)
!88 = distinct !DILexicalBlock(scope: !89, file: !1, line: 13, column: 40)
!89 = distinct !DILexicalBlock(scope: !86, file: !1, line: 13, column: 5)
!90 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !32)
!91 = !DILocation(line: 0, scope: !78)
!92 = !DILocation(line: 0, scope: !86)
!93 = !DILocation(line: 13, column: 26, scope: !89, atomGroup: 15, atomRank: 1)
!94 = !DILocation(line: 13, column: 5, scope: !86, atomGroup: 16, atomRank: 1)
!95 = !DILocation(line: 13, column: 5, scope: !86)
!96 = !DILocation(line: 13, column: 36, scope: !89, atomGroup: 9, atomRank: 2)
!97 = !DILocation(line: 14, column: 27, scope: !88)
!98 = !DILocation(line: 14, column: 27, scope: !88, atomGroup: 6, atomRank: 1)
!99 = !DILocation(line: 15, column: 19, scope: !100, atomGroup: 7, atomRank: 1)
!100 = distinct !DILexicalBlock(scope: !88, file: !1, line: 15, column: 13)
!101 = !DILocation(line: 13, column: 5, scope: !86, atomGroup: 4, atomRank: 1)
!102 = distinct !{!102, !70, !71, !72}
!103 = !DILocation(line: 18, column: 5, scope: !78, atomGroup: 12, atomRank: 1)
!104 = !DILocation(line: 0, scope: !88)
!105 = !DILocation(line: 13, column: 26, scope: !89, atomGroup: 3, atomRank: 1)
!106 = distinct !{!106, !70, !72, !71}
!107 = distinct !DISubprogram(name: "mix_fade_out", scope: !1, file: !1, line: 21, type: !108, scopeLine: 21, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !110, keyInstructions: true)
!108 = !DISubroutineType(types: !109)
!109 = !{null, !25, !29}
!110 = !{!111, !112, !113}
!111 = !DILocalVariable(name: "samples", arg: 1, scope: !107, file: !1, line: 21, type: !25)
!112 = !DILocalVariable(name: "count", arg: 2, scope: !107, file: !1, line: 21, type: !29)
!113 = !DILocalVariable(name: "i", scope: !114, file: !1, line: 22, type: !29)
!114 = distinct !DILexicalBlock(scope: !107, file: !1, line: 22, column: 5)
!115 = !DILocation(line: 0, scope: !107)
!116 = !DILocation(line: 0, scope: !114)
!117 = !DILocation(line: 22, column: 26, scope: !118, atomGroup: 17, atomRank: 1)
!118 = distinct !DILexicalBlock(scope: !114, file: !1, line: 22, column: 5)
!119 = !DILocation(line: 22, column: 5, scope: !114, atomGroup: 18, atomRank: 1)
!120 = !DILocation(line: 22, column: 5, scope: !114)
!121 = !DILocation(line: 22, column: 5, scope: !114, atomGroup: 3, atomRank: 1)
!122 = !DILocation(line: 23, column: 32, scope: !118)
!123 = !DILocation(line: 23, column: 62, scope: !118)
!124 = !DILocation(line: 23, column: 43, scope: !118)
!125 = !DILocation(line: 23, column: 67, scope: !118, atomGroup: 19, atomRank: 3)
!126 = !DILocation(line: 23, column: 22, scope: !118, atomGroup: 19, atomRank: 2)
!127 = !DILocation(line: 23, column: 20, scope: !118, atomGroup: 19, atomRank: 1)
!128 = !DILocation(line: 24, column: 1, scope: !107, atomGroup: 7, atomRank: 1)
!129 = !DILocation(line: 23, column: 67, scope: !118, atomGroup: 4, atomRank: 3)
!130 = !DILocation(line: 23, column: 22, scope: !118, atomGroup: 4, atomRank: 2)
!131 = !DILocation(line: 23, column: 20, scope: !118, atomGroup: 4, atomRank: 1)
!132 = !DILocation(line: 23, column: 67, scope: !118, atomGroup: 23, atomRank: 3)
!133 = !DILocation(line: 23, column: 22, scope: !118, atomGroup: 23, atomRank: 2)
!134 = !DILocation(line: 23, column: 20, scope: !118, atomGroup: 23, atomRank: 1)
!135 = !DILocation(line: 22, column: 36, scope: !118, atomGroup: 24, atomRank: 2)
!136 = !DILocation(line: 22, column: 5, scope: !114, atomGroup: 26, atomRank: 1)
!137 = distinct !{!137, !120, !138, !70}
!138 = !DILocation(line: 23, column: 80, scope: !114)
