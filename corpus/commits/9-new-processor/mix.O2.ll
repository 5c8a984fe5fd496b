; ModuleID = 'mix.c'
source_filename = "mix.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@clip_handler = internal unnamed_addr global ptr null, align 8, !dbg !0

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @mix_on_clip(ptr noundef %handler) local_unnamed_addr #0 !dbg !30 {
entry:
    #dbg_value(ptr %handler, !34, !DIExpression(), !35)
  store ptr %handler, ptr @clip_handler, align 8, !dbg !36, !tbaa !37
  ret void, !dbg !39
}

; Function Attrs: nounwind uwtable
define dso_local void @mix_add(ptr noalias noundef captures(none) %bus, ptr noalias noundef readonly captures(none) %voice, i64 noundef %count, i32 noundef %gain) local_unnamed_addr #1 !dbg !40 {
entry:
    #dbg_value(ptr %bus, !50, !DIExpression(), !62)
    #dbg_value(ptr %voice, !51, !DIExpression(), !62)
    #dbg_value(i64 %count, !52, !DIExpression(), !62)
    #dbg_value(i32 %gain, !53, !DIExpression(), !62)
    #dbg_value(i64 0, !54, !DIExpression(), !63)
  %cmp17.not = icmp eq i64 %count, 0, !dbg !64
  br i1 %cmp17.not, label %for.cond.cleanup, label %for.body.preheader, !dbg !65

for.body.preheader:                               ; preds = %entry
  %.pre19 = load ptr, ptr @clip_handler, align 8
  br label %for.body, !dbg !66

for.cond.cleanup:                                 ; preds = %if.end, %entry
  ret void, !dbg !67

for.body:                                         ; preds = %for.body.preheader, %if.end
  %0 = phi ptr [ %4, %if.end ], [ %.pre19, %for.body.preheader ]
  %i.018 = phi i64 [ %inc, %if.end ], [ 0, %for.body.preheader ]
    #dbg_value(i64 %i.018, !54, !DIExpression(), !63)
  %arrayidx = getelementptr inbounds nuw i16, ptr %bus, i64 %i.018, !dbg !68
  %1 = load i16, ptr %arrayidx, align 2, !dbg !68, !tbaa !69
  %conv = sext i16 %1 to i32, !dbg !68
  %arrayidx1 = getelementptr inbounds nuw i16, ptr %voice, i64 %i.018, !dbg !71
  %2 = load i16, ptr %arrayidx1, align 2, !dbg !71, !tbaa !69
  %conv2 = sext i16 %2 to i32, !dbg !71
  %mul = mul nsw i32 %gain, %conv2, !dbg !72
  %shr = ashr i32 %mul, 8, !dbg !73
  %add = add nsw i32 %shr, %conv, !dbg !74
    #dbg_value(i32 %add, !56, !DIExpression(), !75)
    #dbg_value(i32 %add, !76, !DIExpression(), !82)
  %3 = tail call i32 @llvm.smax.i32(i32 range(i32 -8421376, 8421375) %add, i32 -32768), !dbg !84
  %cond610.i = tail call i32 @llvm.smin.i32(i32 %3, i32 32767), !dbg !84
  %cond6.i = trunc nsw i32 %cond610.i to i16, !dbg !84
  store i16 %cond6.i, ptr %arrayidx, align 2, !dbg !85, !tbaa !69
  %cmp6 = icmp ne i32 %add, %cond610.i, !dbg !86
  %tobool = icmp ne ptr %0, null
  %or.cond = select i1 %cmp6, i1 %tobool, i1 false, !dbg !88
  br i1 %or.cond, label %if.then, label %if.end, !dbg !88

if.then:                                          ; preds = %for.body
  tail call void %0(i64 noundef %i.018) #7, !dbg !89
  %.pre = load ptr, ptr @clip_handler, align 8
  br label %if.end, !dbg !89

if.end:                                           ; preds = %if.then, %for.body
  %4 = phi ptr [ %.pre, %if.then ], [ %0, %for.body ]
  %inc = add nuw i64 %i.018, 1, !dbg !90
    #dbg_value(i64 %inc, !54, !DIExpression(), !63)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !91
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !92, !llvm.loop !93
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local range(i32 0, 32769) i32 @mix_peak(ptr noundef readonly captures(none) %samples, i64 noundef %count) local_unnamed_addr #2 !dbg !96 {
entry:
    #dbg_value(ptr %samples, !100, !DIExpression(), !109)
    #dbg_value(i64 %count, !101, !DIExpression(), !109)
    #dbg_value(i32 0, !102, !DIExpression(), !109)
    #dbg_value(i64 0, !103, !DIExpression(), !110)
  %cmp17.not = icmp eq i64 %count, 0, !dbg !111
  br i1 %cmp17.not, label %for.cond.cleanup, label %for.body.preheader, !dbg !112

for.body.preheader:                               ; preds = %entry
  %min.iters.check = icmp ult i64 %count, 8, !dbg !113
  br i1 %min.iters.check, label %for.body.preheader22, label %vector.ph, !dbg !113

vector.ph:                                        ; preds = %for.body.preheader
  %n.vec = and i64 %count, -8
  br label %vector.body, !dbg !113

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ], !dbg !114
  %vec.phi = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %6, %vector.body ]
  %vec.phi20 = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %7, %vector.body ]
  %0 = getelementptr inbounds nuw i16, ptr %samples, i64 %index, !dbg !115
  %1 = getelementptr inbounds nuw i8, ptr %0, i64 8, !dbg !115
  %wide.load = load <4 x i16>, ptr %0, align 2, !dbg !115, !tbaa !69
  %wide.load21 = load <4 x i16>, ptr %1, align 2, !dbg !115, !tbaa !69
  %2 = tail call <4 x i16> @llvm.abs.v4i16(<4 x i16> %wide.load, i1 false), !dbg !116
  %3 = tail call <4 x i16> @llvm.abs.v4i16(<4 x i16> %wide.load21, i1 false), !dbg !116
  %4 = zext <4 x i16> %2 to <4 x i32>, !dbg !116
  %5 = zext <4 x i16> %3 to <4 x i32>, !dbg !116
  %6 = tail call <4 x i32> @llvm.umax.v4i32(<4 x i32> %vec.phi, <4 x i32> %4), !dbg !117
  %7 = tail call <4 x i32> @llvm.umax.v4i32(<4 x i32> %vec.phi20, <4 x i32> %5), !dbg !117
  %index.next = add nuw i64 %index, 8, !dbg !114
  %8 = icmp eq i64 %index.next, %n.vec, !dbg !119
  br i1 %8, label %middle.block, label %vector.body, !dbg !119, !llvm.loop !120

middle.block:                                     ; preds = %vector.body
  %rdx.minmax = tail call <4 x i32> @llvm.umax.v4i32(<4 x i32> %6, <4 x i32> %7), !dbg !119
  %9 = tail call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> %rdx.minmax), !dbg !119
  %cmp.n = icmp eq i64 %count, %n.vec, !dbg !119
  br i1 %cmp.n, label %for.cond.cleanup, label %for.body.preheader22, !dbg !119

for.body.preheader22:                             ; preds = %for.body.preheader, %middle.block
  %peak.019.ph = phi i32 [ 0, %for.body.preheader ], [ %9, %middle.block ]
  %i.018.ph = phi i64 [ 0, %for.body.preheader ], [ %n.vec, %middle.block ]
  br label %for.body, !dbg !119

for.cond.cleanup:                                 ; preds = %for.body, %middle.block, %entry
  %peak.0.lcssa = phi i32 [ 0, %entry ], [ %9, %middle.block ], [ %peak.1, %for.body ], !dbg !109
  ret i32 %peak.0.lcssa, !dbg !123

for.body:                                         ; preds = %for.body.preheader22, %for.body
  %peak.019 = phi i32 [ %peak.1, %for.body ], [ %peak.019.ph, %for.body.preheader22 ]
  %i.018 = phi i64 [ %inc, %for.body ], [ %i.018.ph, %for.body.preheader22 ]
    #dbg_value(i32 %peak.019, !102, !DIExpression(), !109)
    #dbg_value(i64 %i.018, !103, !DIExpression(), !110)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.018, !dbg !115
  %10 = load i16, ptr %arrayidx, align 2, !dbg !115, !tbaa !69
  %11 = tail call i16 @llvm.abs.i16(i16 %10, i1 false), !dbg !116
  %cond = zext i16 %11 to i32, !dbg !116
    #dbg_value(i32 %cond, !105, !DIExpression(), !124)
  %peak.1 = tail call i32 @llvm.umax.i32(i32 %peak.019, i32 %cond), !dbg !117
    #dbg_value(i32 %peak.1, !102, !DIExpression(), !109)
  %inc = add nuw i64 %i.018, 1, !dbg !114
    #dbg_value(i64 %inc, !103, !DIExpression(), !110)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !125
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !119, !llvm.loop !126
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @mix_fade_out(ptr noundef captures(none) %samples, i64 noundef %count) local_unnamed_addr #3 !dbg !127 {
entry:
    #dbg_value(ptr %samples, !131, !DIExpression(), !135)
    #dbg_value(i64 %count, !132, !DIExpression(), !135)
    #dbg_value(i64 0, !133, !DIExpression(), !136)
  %cmp11.not = icmp eq i64 %count, 0, !dbg !137
  br i1 %cmp11.not, label %for.cond.cleanup, label %for.body.preheader, !dbg !139

for.body.preheader:                               ; preds = %entry
  %xtraiter = and i64 %count, 1, !dbg !140
  %0 = icmp eq i64 %count, 1, !dbg !140
  br i1 %0, label %for.body.epil.preheader, label %for.body.preheader.new, !dbg !140

for.body.preheader.new:                           ; preds = %for.body.preheader
  %unroll_iter = and i64 %count, -2, !dbg !140
  br label %for.body, !dbg !140

for.cond.cleanup.loopexit.unr-lcssa:              ; preds = %for.body
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0, !dbg !140
  br i1 %lcmp.mod.not, label %for.cond.cleanup, label %for.body.epil.preheader, !dbg !140

for.body.epil.preheader:                          ; preds = %for.cond.cleanup.loopexit.unr-lcssa, %for.body.preheader
  %i.012.epil.init = phi i64 [ 0, %for.body.preheader ], [ %inc.1, %for.cond.cleanup.loopexit.unr-lcssa ]
  %lcmp.mod13 = icmp ne i64 %xtraiter, 0, !dbg !141
  tail call void @llvm.assume(i1 %lcmp.mod13), !dbg !141
    #dbg_value(i64 %i.012.epil.init, !133, !DIExpression(), !136)
  %arrayidx.epil = getelementptr inbounds nuw i16, ptr %samples, i64 %i.012.epil.init, !dbg !142
  %1 = load i16, ptr %arrayidx.epil, align 2, !dbg !142, !tbaa !69
  %conv.epil = sext i16 %1 to i64, !dbg !142
  %2 = xor i64 %i.012.epil.init, -1, !dbg !143
  %sub1.epil = add i64 %count, %2, !dbg !143
  %mul.epil = mul nsw i64 %sub1.epil, %conv.epil, !dbg !144
  %div.epil = sdiv i64 %mul.epil, %count, !dbg !145
  %conv2.epil = trunc i64 %div.epil to i16, !dbg !146
  store i16 %conv2.epil, ptr %arrayidx.epil, align 2, !dbg !147, !tbaa !69
    #dbg_value(i64 %i.012.epil.init, !133, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !136)
  br label %for.cond.cleanup, !dbg !148

for.cond.cleanup:                                 ; preds = %for.body.epil.preheader, %for.cond.cleanup.loopexit.unr-lcssa, %entry
  ret void, !dbg !148

for.body:                                         ; preds = %for.body, %for.body.preheader.new
  %i.012 = phi i64 [ 0, %for.body.preheader.new ], [ %inc.1, %for.body ]
  %niter = phi i64 [ 0, %for.body.preheader.new ], [ %niter.next.1, %for.body ]
    #dbg_value(i64 %i.012, !133, !DIExpression(), !136)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.012, !dbg !142
  %3 = load i16, ptr %arrayidx, align 2, !dbg !142, !tbaa !69
  %conv = sext i16 %3 to i64, !dbg !142
  %4 = xor i64 %i.012, -1, !dbg !143
  %sub1 = add i64 %count, %4, !dbg !143
  %mul = mul nsw i64 %sub1, %conv, !dbg !144
  %div = sdiv i64 %mul, %count, !dbg !149
  %conv2 = trunc i64 %div to i16, !dbg !150
  store i16 %conv2, ptr %arrayidx, align 2, !dbg !151, !tbaa !69
    #dbg_value(i64 %i.012, !133, !DIExpression(DW_OP_constu, 1, DW_OP_or, DW_OP_stack_value), !136)
  %5 = getelementptr inbounds nuw i16, ptr %samples, i64 %i.012, !dbg !142
  %arrayidx.1 = getelementptr inbounds nuw i8, ptr %5, i64 2, !dbg !142
  %6 = load i16, ptr %arrayidx.1, align 2, !dbg !142, !tbaa !69
  %conv.1 = sext i16 %6 to i64, !dbg !142
  %7 = xor i64 %i.012, -2, !dbg !143
  %sub1.1 = add i64 %count, %7, !dbg !143
  %mul.1 = mul nsw i64 %sub1.1, %conv.1, !dbg !144
  %div.1 = sdiv i64 %mul.1, %count, !dbg !152
  %conv2.1 = trunc i64 %div.1 to i16, !dbg !153
  store i16 %conv2.1, ptr %arrayidx.1, align 2, !dbg !154, !tbaa !69
  %inc.1 = add nuw i64 %i.012, 2, !dbg !155
    #dbg_value(i64 %inc.1, !133, !DIExpression(), !136)
  %niter.next.1 = add i64 %niter, 2, !dbg !156
  %niter.ncmp.1 = icmp eq i64 %niter.next.1, %unroll_iter, !dbg !156
  br i1 %niter.ncmp.1, label %for.cond.cleanup.loopexit.unr-lcssa, label %for.body, !dbg !156, !llvm.loop !157
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.abs.i16(i16, i1 immarg) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umax.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x i16> @llvm.abs.v4i16(<4 x i16>, i1 immarg) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <4 x i32> @llvm.umax.v4i32(<4 x i32>, <4 x i32>) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.umax.v4i32(<4 x i32>) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #2 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #3 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!18, !19, !20, !21, !22, !23, !24}
!llvm.ident = !{!25}
!llvm.errno.tbaa = !{!26}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "clip_handler", scope: !2, file: !3, line: 4, type: !12, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !11, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "mix.c", directory: ".", checksumkind: CSK_MD5, checksum: "a37ffa4c6e02937f73f88e43dee063a8")
!4 = !{!5, !10}
!5 = !DIDerivedType(tag: DW_TAG_typedef, name: "int16_t", file: !6, line: 25, baseType: !7)
!6 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-intn.h", directory: "", checksumkind: CSK_MD5, checksum: "55bcbdc3159515ebd91d351a70d505f4")
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int16_t", file: !8, line: 39, baseType: !9)
!8 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!9 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!10 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!11 = !{!0}
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = !DISubroutineType(types: !14)
!14 = !{null, !15}
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !16, line: 18, baseType: !17)
!16 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!17 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!18 = !{i32 7, !"Dwarf Version", i32 5}
!19 = !{i32 2, !"Debug Info Version", i32 3}
!20 = !{i32 1, !"wchar_size", i32 4}
!21 = !{i32 8, !"PIC Level", i32 2}
!22 = !{i32 7, !"PIE Level", i32 2}
!23 = !{i32 7, !"uwtable", i32 2}
!24 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!25 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!26 = !{!27, !27, i64 0}
!27 = !{!"int", !28, i64 0}
!28 = !{!"omnipotent char", !29, i64 0}
!29 = !{!"Simple C/C++ TBAA"}
!30 = distinct !DISubprogram(name: "mix_on_clip", scope: !3, file: !3, line: 6, type: !31, scopeLine: 6, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !33, keyInstructions: true)
!31 = !DISubroutineType(types: !32)
!32 = !{null, !12}
!33 = !{!34}
!34 = !DILocalVariable(name: "handler", arg: 1, scope: !30, file: !3, line: 6, type: !12)
!35 = !DILocation(line: 0, scope: !30)
!36 = !DILocation(line: 6, column: 67, scope: !30, atomGroup: 1, atomRank: 1)
!37 = !{!38, !38, i64 0}
!38 = !{!"any pointer", !28, i64 0}
!39 = !DILocation(line: 6, column: 78, scope: !30, atomGroup: 2, atomRank: 1)
!40 = distinct !DISubprogram(name: "mix_add", scope: !3, file: !3, line: 10, type: !41, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !49, keyInstructions: true)
!41 = !DISubroutineType(types: !42)
!42 = !{null, !43, !45, !15, !48}
!43 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !44)
!44 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!45 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !46)
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !47, size: 64)
!47 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!48 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!49 = !{!50, !51, !52, !53, !54, !56}
!50 = !DILocalVariable(name: "bus", arg: 1, scope: !40, file: !3, line: 10, type: !43)
!51 = !DILocalVariable(name: "voice", arg: 2, scope: !40, file: !3, line: 10, type: !45)
!52 = !DILocalVariable(name: "count", arg: 3, scope: !40, file: !3, line: 10, type: !15)
!53 = !DILocalVariable(name: "gain", arg: 4, scope: !40, file: !3, line: 10, type: !48)
!54 = !DILocalVariable(name: "i", scope: !55, file: !3, line: 11, type: !15)
!55 = distinct !DILexicalBlock(scope: !40, file: !3, line: 11, column: 5)
!56 = !DILocalVariable(name: "sum", scope: !57, file: !3, line: 12, type: !59)
!57 = distinct !DILexicalBlock(scope: !58, file: !3, line: 11, column: 40)
!58 = distinct !DILexicalBlock(scope: !55, file: !3, line: 11, column: 5)
!59 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !60)
!60 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !6, line: 26, baseType: !61)
!61 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !8, line: 41, baseType: !48)
!62 = !DILocation(line: 0, scope: !40)
!63 = !DILocation(line: 0, scope: !55)
!64 = !DILocation(line: 11, column: 26, scope: !58, atomGroup: 13, atomRank: 1)
!65 = !DILocation(line: 11, column: 5, scope: !55, atomGroup: 14, atomRank: 1)
!66 = !DILocation(line: 11, column: 5, scope: !55)
!67 = !DILocation(line: 17, column: 1, scope: !40, atomGroup: 10, atomRank: 1)
!68 = !DILocation(line: 12, column: 29, scope: !57)
!69 = !{!70, !70, i64 0}
!70 = !{!"short", !28, i64 0}
!71 = !DILocation(line: 12, column: 39, scope: !57)
!72 = !DILocation(line: 12, column: 48, scope: !57)
!73 = !DILocation(line: 12, column: 55, scope: !57)
!74 = !DILocation(line: 12, column: 36, scope: !57, atomGroup: 4, atomRank: 2)
!75 = !DILocation(line: 0, scope: !57)
!76 = !DILocalVariable(name: "level", arg: 1, scope: !77, file: !78, line: 10, type: !60)
!77 = distinct !DISubprogram(name: "tone_clamp", scope: !78, file: !78, line: 10, type: !79, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !81, keyInstructions: true)
!78 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "7406fdacb6c458dba4d865fbcf6fc0c4")
!79 = !DISubroutineType(types: !80)
!80 = !{!5, !60}
!81 = !{!76}
!82 = !DILocation(line: 0, scope: !77, inlinedAt: !83)
!83 = distinct !DILocation(line: 13, column: 18, scope: !57)
!84 = !DILocation(line: 11, column: 12, scope: !77, inlinedAt: !83, atomGroup: 2, atomRank: 1)
!85 = !DILocation(line: 13, column: 16, scope: !57, atomGroup: 5, atomRank: 1)
!86 = !DILocation(line: 14, column: 20, scope: !87, atomGroup: 6, atomRank: 2)
!87 = distinct !DILexicalBlock(scope: !57, file: !3, line: 14, column: 13)
!88 = !DILocation(line: 14, column: 27, scope: !87, atomGroup: 6, atomRank: 1)
!89 = !DILocation(line: 15, column: 13, scope: !87)
!90 = !DILocation(line: 11, column: 36, scope: !58, atomGroup: 8, atomRank: 2)
!91 = !DILocation(line: 11, column: 26, scope: !58, atomGroup: 2, atomRank: 1)
!92 = !DILocation(line: 11, column: 5, scope: !55, atomGroup: 3, atomRank: 1)
!93 = distinct !{!93, !66, !94, !95}
!94 = !DILocation(line: 16, column: 5, scope: !55)
!95 = !{!"llvm.loop.mustprogress"}
!96 = distinct !DISubprogram(name: "mix_peak", scope: !3, file: !3, line: 19, type: !97, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !99, keyInstructions: true)
!97 = !DISubroutineType(types: !98)
!98 = !{!48, !46, !15}
!99 = !{!100, !101, !102, !103, !105}
!100 = !DILocalVariable(name: "samples", arg: 1, scope: !96, file: !3, line: 19, type: !46)
!101 = !DILocalVariable(name: "count", arg: 2, scope: !96, file: !3, line: 19, type: !15)
!102 = !DILocalVariable(name: "peak", scope: !96, file: !3, line: 20, type: !48)
!103 = !DILocalVariable(name: "i", scope: !104, file: !3, line: 21, type: !15)
!104 = distinct !DILexicalBlock(scope: !96, file: !3, line: 21, column: 5)
!105 = !DILocalVariable(name: "level", scope: !106, file: !3, line: 22, type: !108)
!106 = distinct !DILexicalBlock(scope: !107, file: !3, line: 21, column: 40)
!107 = distinct !DILexicalBlock(scope: !104, file: !3, line: 21, column: 5)
!108 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !48)
!109 = !DILocation(line: 0, scope: !96)
!110 = !DILocation(line: 0, scope: !104)
!111 = !DILocation(line: 21, column: 26, scope: !107, atomGroup: 15, atomRank: 1)
!112 = !DILocation(line: 21, column: 5, scope: !104, atomGroup: 16, atomRank: 1)
!113 = !DILocation(line: 21, column: 5, scope: !104)
!114 = !DILocation(line: 21, column: 36, scope: !107, atomGroup: 9, atomRank: 2)
!115 = !DILocation(line: 22, column: 27, scope: !106)
!116 = !DILocation(line: 22, column: 27, scope: !106, atomGroup: 6, atomRank: 1)
!117 = !DILocation(line: 23, column: 19, scope: !118, atomGroup: 7, atomRank: 1)
!118 = distinct !DILexicalBlock(scope: !106, file: !3, line: 23, column: 13)
!119 = !DILocation(line: 21, column: 5, scope: !104, atomGroup: 4, atomRank: 1)
!120 = distinct !{!120, !95, !121, !122}
!121 = !{!"llvm.loop.isvectorized", i32 1}
!122 = !{!"llvm.loop.unroll.runtime.disable"}
!123 = !DILocation(line: 26, column: 5, scope: !96, atomGroup: 12, atomRank: 1)
!124 = !DILocation(line: 0, scope: !106)
!125 = !DILocation(line: 21, column: 26, scope: !107, atomGroup: 3, atomRank: 1)
!126 = distinct !{!126, !95, !122, !121}
!127 = distinct !DISubprogram(name: "mix_fade_out", scope: !3, file: !3, line: 29, type: !128, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !130, keyInstructions: true)
!128 = !DISubroutineType(types: !129)
!129 = !{null, !44, !15}
!130 = !{!131, !132, !133}
!131 = !DILocalVariable(name: "samples", arg: 1, scope: !127, file: !3, line: 29, type: !44)
!132 = !DILocalVariable(name: "count", arg: 2, scope: !127, file: !3, line: 29, type: !15)
!133 = !DILocalVariable(name: "i", scope: !134, file: !3, line: 30, type: !15)
!134 = distinct !DILexicalBlock(scope: !127, file: !3, line: 30, column: 5)
!135 = !DILocation(line: 0, scope: !127)
!136 = !DILocation(line: 0, scope: !134)
!137 = !DILocation(line: 30, column: 26, scope: !138, atomGroup: 17, atomRank: 1)
!138 = distinct !DILexicalBlock(scope: !134, file: !3, line: 30, column: 5)
!139 = !DILocation(line: 30, column: 5, scope: !134, atomGroup: 18, atomRank: 1)
!140 = !DILocation(line: 30, column: 5, scope: !134)
!141 = !DILocation(line: 30, column: 5, scope: !134, atomGroup: 3, atomRank: 1)
!142 = !DILocation(line: 31, column: 32, scope: !138)
!143 = !DILocation(line: 31, column: 62, scope: !138)
!144 = !DILocation(line: 31, column: 43, scope: !138)
!145 = !DILocation(line: 31, column: 67, scope: !138, atomGroup: 19, atomRank: 3)
!146 = !DILocation(line: 31, column: 22, scope: !138, atomGroup: 19, atomRank: 2)
!147 = !DILocation(line: 31, column: 20, scope: !138, atomGroup: 19, atomRank: 1)
!148 = !DILocation(line: 32, column: 1, scope: !127, atomGroup: 7, atomRank: 1)
!149 = !DILocation(line: 31, column: 67, scope: !138, atomGroup: 4, atomRank: 3)
!150 = !DILocation(line: 31, column: 22, scope: !138, atomGroup: 4, atomRank: 2)
!151 = !DILocation(line: 31, column: 20, scope: !138, atomGroup: 4, atomRank: 1)
!152 = !DILocation(line: 31, column: 67, scope: !138, atomGroup: 23, atomRank: 3)
!153 = !DILocation(line: 31, column: 22, scope: !138, atomGroup: 23, atomRank: 2)
!154 = !DILocation(line: 31, column: 20, scope: !138, atomGroup: 23, atomRank: 1)
!155 = !DILocation(line: 30, column: 36, scope: !138, atomGroup: 24, atomRank: 2)
!156 = !DILocation(line: 30, column: 5, scope: !134, atomGroup: 26, atomRank: 1)
!157 = distinct !{!157, !140, !158, !95}
!158 = !DILocation(line: 31, column: 80, scope: !134)
