; ModuleID = 'filter.c'
source_filename = "filter.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i32 @filter_smooth(ptr noundef captures(none) %smoother, ptr noundef captures(none) %samples, i64 noundef %count) local_unnamed_addr #0 !dbg !26 {
entry:
    #dbg_value(ptr %smoother, !43, !DIExpression(), !49)
    #dbg_value(ptr %samples, !44, !DIExpression(), !49)
    #dbg_value(i64 %count, !45, !DIExpression(), !49)
  %0 = load i32, ptr %smoother, align 4, !dbg !50, !tbaa !51
    #dbg_value(i32 %0, !46, !DIExpression(), !49)
    #dbg_value(i64 0, !47, !DIExpression(), !53)
  %cmp14.not = icmp eq i64 %count, 0, !dbg !54
  br i1 %cmp14.not, label %for.cond.cleanup, label %for.body.lr.ph, !dbg !56

for.body.lr.ph:                                   ; preds = %entry
  %response = getelementptr inbounds nuw i8, ptr %smoother, i64 4
  %1 = load i32, ptr %response, align 4, !tbaa !57
  br label %for.body, !dbg !56

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %level.0.lcssa = phi i32 [ %0, %entry ], [ %add, %for.body ], !dbg !49
  store i32 %level.0.lcssa, ptr %smoother, align 4, !dbg !58, !tbaa !51
  ret i32 %level.0.lcssa, !dbg !59

for.body:                                         ; preds = %for.body.lr.ph, %for.body
  %i.016 = phi i64 [ 0, %for.body.lr.ph ], [ %inc, %for.body ]
  %level.015 = phi i32 [ %0, %for.body.lr.ph ], [ %add, %for.body ]
    #dbg_value(i64 %i.016, !47, !DIExpression(), !53)
    #dbg_value(i32 %level.015, !46, !DIExpression(), !49)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.016, !dbg !60
  %2 = load i16, ptr %arrayidx, align 2, !dbg !60, !tbaa !62
  %conv = sext i16 %2 to i32, !dbg !60
  %sub = sub nsw i32 %conv, %level.015, !dbg !64
  %mul = mul nsw i32 %sub, %1, !dbg !65
  %div = sdiv i32 %mul, 256, !dbg !66
  %add = add nsw i32 %div, %level.015, !dbg !67
    #dbg_value(i32 %add, !46, !DIExpression(), !49)
    #dbg_value(i32 %add, !68, !DIExpression(), !73)
  %3 = tail call i32 @llvm.smax.i32(i32 %add, i32 -32768), !dbg !75
  %cond610.i = tail call i32 @llvm.smin.i32(i32 %3, i32 32767), !dbg !75
  %cond6.i = trunc nsw i32 %cond610.i to i16, !dbg !75
  store i16 %cond6.i, ptr %arrayidx, align 2, !dbg !76, !tbaa !62
  %inc = add nuw i64 %i.016, 1, !dbg !77
    #dbg_value(i64 %inc, !47, !DIExpression(), !53)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !78
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !79, !llvm.loop !80
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local range(i64 0, -9223372036854775808) i64 @filter_halve(ptr noundef writeonly captures(none) %out, ptr noundef readonly captures(none) %samples, i64 noundef %count) local_unnamed_addr #0 !dbg !84 {
entry:
    #dbg_value(ptr %out, !90, !DIExpression(), !97)
    #dbg_value(ptr %samples, !91, !DIExpression(), !97)
    #dbg_value(i64 %count, !92, !DIExpression(), !97)
  %switch = icmp ult i64 %count, 2, !dbg !98
  br i1 %switch, label %for.cond.cleanup, label %for.body.preheader, !dbg !98

for.body.preheader:                               ; preds = %entry
    #dbg_value(i16 poison, !93, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !97)
    #dbg_value(i16 poison, !93, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !97)
  %0 = add i64 %count, -2, !dbg !99
  %1 = lshr i64 %0, 1, !dbg !99
  %2 = add nuw nsw i64 %1, 1, !dbg !99
  %3 = add nuw i64 %1, 1, !dbg !99
  %xtraiter = and i64 %3, 1, !dbg !99
  %4 = icmp eq i64 %1, 0, !dbg !99
  br i1 %4, label %for.body.epil.preheader, label %for.body.preheader.new, !dbg !99

for.body.preheader.new:                           ; preds = %for.body.preheader
  %unroll_iter = and i64 %3, -2, !dbg !99
  br label %for.body, !dbg !99

for.cond.cleanup.loopexit.unr-lcssa:              ; preds = %for.body
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0, !dbg !99
  br i1 %lcmp.mod.not, label %for.cond.cleanup, label %for.body.epil.preheader, !dbg !99

for.body.epil.preheader:                          ; preds = %for.cond.cleanup.loopexit.unr-lcssa, %for.body.preheader
  %i.024.epil.init = phi i64 [ 0, %for.body.preheader ], [ %add11.1, %for.cond.cleanup.loopexit.unr-lcssa ]
  %written.023.epil.init = phi i64 [ 0, %for.body.preheader ], [ %inc.1, %for.cond.cleanup.loopexit.unr-lcssa ]
  %before.022.in.in.epil.init = phi ptr [ %samples, %for.body.preheader ], [ %arrayidx5.1, %for.cond.cleanup.loopexit.unr-lcssa ]
  %lcmp.mod28 = icmp ne i64 %xtraiter, 0, !dbg !100
  tail call void @llvm.assume(i1 %lcmp.mod28), !dbg !100
  %before.022.in.epil = load i16, ptr %before.022.in.in.epil.init, align 2, !dbg !97, !tbaa !62
  %before.022.epil = sext i16 %before.022.in.epil to i32, !dbg !97
    #dbg_value(i64 %i.024.epil.init, !95, !DIExpression(), !101)
    #dbg_value(i64 %written.023.epil.init, !94, !DIExpression(), !97)
    #dbg_value(i32 %before.022.epil, !93, !DIExpression(), !97)
  %arrayidx2.epil = getelementptr inbounds nuw i16, ptr %samples, i64 %i.024.epil.init, !dbg !102
  %5 = load i16, ptr %arrayidx2.epil, align 2, !dbg !102, !tbaa !62
  %conv3.epil = sext i16 %5 to i32, !dbg !102
  %arrayidx5.epil = getelementptr inbounds nuw i8, ptr %arrayidx2.epil, i64 2, !dbg !105
  %6 = load i16, ptr %arrayidx5.epil, align 2, !dbg !105, !tbaa !62
  %conv6.epil = sext i16 %6 to i32, !dbg !105
    #dbg_value(i32 %before.022.epil, !106, !DIExpression(), !115)
    #dbg_value(i32 %conv3.epil, !111, !DIExpression(), !115)
    #dbg_value(i32 %conv6.epil, !112, !DIExpression(), !115)
  %mul.i.epil = shl nsw i32 %conv3.epil, 1, !dbg !117
  %add.i.epil = add nsw i32 %mul.i.epil, %before.022.epil, !dbg !118
  %add1.i.epil = add nsw i32 %add.i.epil, %conv6.epil, !dbg !119
    #dbg_value(i32 %add1.i.epil, !113, !DIExpression(), !115)
  %shr.i.epil = lshr i32 %add1.i.epil, 2, !dbg !120
  %conv.i.epil = trunc i32 %shr.i.epil to i16, !dbg !121
    #dbg_value(i64 %written.023.epil.init, !94, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !97)
  %arrayidx7.epil = getelementptr inbounds nuw i16, ptr %out, i64 %written.023.epil.init, !dbg !122
  store i16 %conv.i.epil, ptr %arrayidx7.epil, align 2, !dbg !123, !tbaa !62
    #dbg_value(i16 poison, !93, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !97)
    #dbg_value(i64 %i.024.epil.init, !95, !DIExpression(DW_OP_plus_uconst, 2, DW_OP_stack_value), !101)
  br label %for.cond.cleanup, !dbg !124

for.cond.cleanup:                                 ; preds = %for.body.epil.preheader, %for.cond.cleanup.loopexit.unr-lcssa, %entry
  %written.0.lcssa = phi i64 [ 0, %entry ], [ %2, %for.cond.cleanup.loopexit.unr-lcssa ], [ %2, %for.body.epil.preheader ], !dbg !97
  ret i64 %written.0.lcssa, !dbg !124

for.body:                                         ; preds = %for.body, %for.body.preheader.new
  %i.024 = phi i64 [ 0, %for.body.preheader.new ], [ %add11.1, %for.body ]
  %written.023 = phi i64 [ 0, %for.body.preheader.new ], [ %inc.1, %for.body ]
  %before.022.in.in = phi ptr [ %samples, %for.body.preheader.new ], [ %arrayidx5.1, %for.body ]
  %niter = phi i64 [ 0, %for.body.preheader.new ], [ %niter.next.1, %for.body ]
  %before.022.in = load i16, ptr %before.022.in.in, align 2, !dbg !97, !tbaa !62
  %before.022 = sext i16 %before.022.in to i32, !dbg !97
    #dbg_value(i64 %i.024, !95, !DIExpression(), !101)
    #dbg_value(i64 %written.023, !94, !DIExpression(), !97)
    #dbg_value(i32 %before.022, !93, !DIExpression(), !97)
  %arrayidx2 = getelementptr inbounds nuw i16, ptr %samples, i64 %i.024, !dbg !102
  %7 = load i16, ptr %arrayidx2, align 2, !dbg !102, !tbaa !62
  %conv3 = sext i16 %7 to i32, !dbg !102
  %arrayidx5 = getelementptr inbounds nuw i8, ptr %arrayidx2, i64 2, !dbg !105
  %8 = load i16, ptr %arrayidx5, align 2, !dbg !105, !tbaa !62
  %conv6 = sext i16 %8 to i32, !dbg !105
    #dbg_value(i32 %before.022, !106, !DIExpression(), !115)
    #dbg_value(i32 %conv3, !111, !DIExpression(), !115)
    #dbg_value(i32 %conv6, !112, !DIExpression(), !115)
  %mul.i = shl nsw i32 %conv3, 1, !dbg !117
  %add.i = add nsw i32 %mul.i, %before.022, !dbg !118
  %add1.i = add nsw i32 %add.i, %conv6, !dbg !125
    #dbg_value(i32 %add1.i, !113, !DIExpression(), !115)
  %shr.i = lshr i32 %add1.i, 2, !dbg !126
  %conv.i = trunc i32 %shr.i to i16, !dbg !127
    #dbg_value(i64 %written.023, !94, !DIExpression(DW_OP_constu, 1, DW_OP_or, DW_OP_stack_value), !97)
  %arrayidx7 = getelementptr inbounds nuw i16, ptr %out, i64 %written.023, !dbg !122
  store i16 %conv.i, ptr %arrayidx7, align 2, !dbg !128, !tbaa !62
    #dbg_value(i16 poison, !93, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !97)
    #dbg_value(i64 %i.024, !95, !DIExpression(DW_OP_constu, 2, DW_OP_or, DW_OP_stack_value), !101)
  %before.022.in.1 = load i16, ptr %arrayidx5, align 2, !dbg !97, !tbaa !62
  %before.022.1 = sext i16 %before.022.in.1 to i32, !dbg !97
    #dbg_value(i32 %before.022.1, !93, !DIExpression(), !97)
  %9 = getelementptr inbounds nuw i16, ptr %samples, i64 %i.024, !dbg !102
  %arrayidx2.1 = getelementptr inbounds nuw i8, ptr %9, i64 4, !dbg !102
  %10 = load i16, ptr %arrayidx2.1, align 2, !dbg !102, !tbaa !62
  %conv3.1 = sext i16 %10 to i32, !dbg !102
  %arrayidx5.1 = getelementptr inbounds nuw i8, ptr %9, i64 6, !dbg !105
  %11 = load i16, ptr %arrayidx5.1, align 2, !dbg !105, !tbaa !62
  %conv6.1 = sext i16 %11 to i32, !dbg !105
    #dbg_value(i32 %before.022.1, !106, !DIExpression(), !115)
    #dbg_value(i32 %conv3.1, !111, !DIExpression(), !115)
    #dbg_value(i32 %conv6.1, !112, !DIExpression(), !115)
  %mul.i.1 = shl nsw i32 %conv3.1, 1, !dbg !117
  %add.i.1 = add nsw i32 %mul.i.1, %before.022.1, !dbg !118
  %add1.i.1 = add nsw i32 %add.i.1, %conv6.1, !dbg !129
    #dbg_value(i32 %add1.i.1, !113, !DIExpression(), !115)
  %shr.i.1 = lshr i32 %add1.i.1, 2, !dbg !130
  %conv.i.1 = trunc i32 %shr.i.1 to i16, !dbg !131
  %inc.1 = add nuw nsw i64 %written.023, 2, !dbg !132
    #dbg_value(i64 %inc.1, !94, !DIExpression(), !97)
  %12 = getelementptr inbounds nuw i16, ptr %out, i64 %written.023, !dbg !122
  %arrayidx7.1 = getelementptr inbounds nuw i8, ptr %12, i64 2, !dbg !122
  store i16 %conv.i.1, ptr %arrayidx7.1, align 2, !dbg !133, !tbaa !62
    #dbg_value(i16 poison, !93, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !97)
  %add11.1 = add nuw i64 %i.024, 4, !dbg !134
    #dbg_value(i64 %add11.1, !95, !DIExpression(), !101)
  %niter.next.1 = add i64 %niter, 2, !dbg !135
  %niter.ncmp.1 = icmp eq i64 %niter.next.1, %unroll_iter, !dbg !135
  br i1 %niter.ncmp.1, label %for.cond.cleanup.loopexit.unr-lcssa, label %for.body, !dbg !135, !llvm.loop !136
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!14, !15, !16, !17, !18, !19, !20}
!llvm.ident = !{!21}
!llvm.errno.tbaa = !{!22}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !8, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "filter.c", directory: ".", checksumkind: CSK_MD5, checksum: "f767c55ce71660b08da912f5dc4bce33")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !4, line: 8, baseType: !5, size: 32, elements: !6)
!4 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "7406fdacb6c458dba4d865fbcf6fc0c4")
!5 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!6 = !{!7}
!7 = !DIEnumerator(name: "TONE_UNITY", value: 256)
!8 = !{!9}
!9 = !DIDerivedType(tag: DW_TAG_typedef, name: "int16_t", file: !10, line: 25, baseType: !11)
!10 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-intn.h", directory: "", checksumkind: CSK_MD5, checksum: "55bcbdc3159515ebd91d351a70d505f4")
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int16_t", file: !12, line: 39, baseType: !13)
!12 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!13 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!14 = !{i32 7, !"Dwarf Version", i32 5}
!15 = !{i32 2, !"Debug Info Version", i32 3}
!16 = !{i32 1, !"wchar_size", i32 4}
!17 = !{i32 8, !"PIC Level", i32 2}
!18 = !{i32 7, !"PIE Level", i32 2}
!19 = !{i32 7, !"uwtable", i32 2}
!20 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!21 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!22 = !{!23, !23, i64 0}
!23 = !{!"int", !24, i64 0}
!24 = !{!"omnipotent char", !25, i64 0}
!25 = !{!"Simple C/C++ TBAA"}
!26 = distinct !DISubprogram(name: "filter_smooth", scope: !1, file: !1, line: 4, type: !27, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !42, keyInstructions: true)
!27 = !DISubroutineType(types: !28)
!28 = !{!29, !30, !38, !39}
!29 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!30 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !31, size: 64)
!31 = !DIDerivedType(tag: DW_TAG_typedef, name: "Smoother", file: !4, line: 26, baseType: !32)
!32 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !4, line: 23, size: 64, elements: !33)
!33 = !{!34, !37}
!34 = !DIDerivedType(tag: DW_TAG_member, name: "level", scope: !32, file: !4, line: 24, baseType: !35, size: 32)
!35 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !10, line: 26, baseType: !36)
!36 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !12, line: 41, baseType: !29)
!37 = !DIDerivedType(tag: DW_TAG_member, name: "response", scope: !32, file: !4, line: 25, baseType: !35, size: 32, offset: 32)
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!39 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !40, line: 18, baseType: !41)
!40 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!41 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!42 = !{!43, !44, !45, !46, !47}
!43 = !DILocalVariable(name: "smoother", arg: 1, scope: !26, file: !1, line: 4, type: !30)
!44 = !DILocalVariable(name: "samples", arg: 2, scope: !26, file: !1, line: 4, type: !38)
!45 = !DILocalVariable(name: "count", arg: 3, scope: !26, file: !1, line: 4, type: !39)
!46 = !DILocalVariable(name: "level", scope: !26, file: !1, line: 5, type: !35)
!47 = !DILocalVariable(name: "i", scope: !48, file: !1, line: 6, type: !39)
!48 = distinct !DILexicalBlock(scope: !26, file: !1, line: 6, column: 5)
!49 = !DILocation(line: 0, scope: !26)
!50 = !DILocation(line: 5, column: 31, scope: !26, atomGroup: 1, atomRank: 2)
!51 = !{!52, !23, i64 0}
!52 = !{!"", !23, i64 0, !23, i64 4}
!53 = !DILocation(line: 0, scope: !48)
!54 = !DILocation(line: 6, column: 26, scope: !55, atomGroup: 14, atomRank: 1)
!55 = distinct !DILexicalBlock(scope: !48, file: !1, line: 6, column: 5)
!56 = !DILocation(line: 6, column: 5, scope: !48, atomGroup: 15, atomRank: 1)
!57 = !{!52, !23, i64 4}
!58 = !DILocation(line: 10, column: 21, scope: !26, atomGroup: 9, atomRank: 1)
!59 = !DILocation(line: 11, column: 5, scope: !26, atomGroup: 11, atomRank: 1)
!60 = !DILocation(line: 7, column: 19, scope: !61)
!61 = distinct !DILexicalBlock(scope: !55, file: !1, line: 6, column: 40)
!62 = !{!63, !63, i64 0}
!63 = !{!"short", !24, i64 0}
!64 = !DILocation(line: 7, column: 30, scope: !61)
!65 = !DILocation(line: 7, column: 39, scope: !61)
!66 = !DILocation(line: 7, column: 60, scope: !61)
!67 = !DILocation(line: 7, column: 15, scope: !61, atomGroup: 5, atomRank: 2)
!68 = !DILocalVariable(name: "level", arg: 1, scope: !69, file: !4, line: 10, type: !35)
!69 = distinct !DISubprogram(name: "tone_clamp", scope: !4, file: !4, line: 10, type: !70, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !72, keyInstructions: true)
!70 = !DISubroutineType(types: !71)
!71 = !{!9, !35}
!72 = !{!68}
!73 = !DILocation(line: 0, scope: !69, inlinedAt: !74)
!74 = distinct !DILocation(line: 8, column: 22, scope: !61)
!75 = !DILocation(line: 11, column: 12, scope: !69, inlinedAt: !74, atomGroup: 2, atomRank: 1)
!76 = !DILocation(line: 8, column: 20, scope: !61, atomGroup: 6, atomRank: 1)
!77 = !DILocation(line: 6, column: 36, scope: !55, atomGroup: 7, atomRank: 2)
!78 = !DILocation(line: 6, column: 26, scope: !55, atomGroup: 3, atomRank: 1)
!79 = !DILocation(line: 6, column: 5, scope: !48, atomGroup: 4, atomRank: 1)
!80 = distinct !{!80, !81, !82, !83}
!81 = !DILocation(line: 6, column: 5, scope: !48)
!82 = !DILocation(line: 9, column: 5, scope: !48)
!83 = !{!"llvm.loop.mustprogress"}
!84 = distinct !DISubprogram(name: "filter_halve", scope: !1, file: !1, line: 19, type: !85, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !89, keyInstructions: true)
!85 = !DISubroutineType(types: !86)
!86 = !{!39, !38, !87, !39}
!87 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !88, size: 64)
!88 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!89 = !{!90, !91, !92, !93, !94, !95}
!90 = !DILocalVariable(name: "out", arg: 1, scope: !84, file: !1, line: 19, type: !38)
!91 = !DILocalVariable(name: "samples", arg: 2, scope: !84, file: !1, line: 19, type: !87)
!92 = !DILocalVariable(name: "count", arg: 3, scope: !84, file: !1, line: 19, type: !39)
!93 = !DILocalVariable(name: "before", scope: !84, file: !1, line: 20, type: !29)
!94 = !DILocalVariable(name: "written", scope: !84, file: !1, line: 21, type: !39)
!95 = !DILocalVariable(name: "i", scope: !96, file: !1, line: 22, type: !39)
!96 = distinct !DILexicalBlock(scope: !84, file: !1, line: 22, column: 5)
!97 = !DILocation(line: 0, scope: !84)
!98 = !DILocation(line: 20, column: 18, scope: !84, atomGroup: 2, atomRank: 1)
!99 = !DILocation(line: 22, column: 5, scope: !96)
!100 = !DILocation(line: 22, column: 5, scope: !96, atomGroup: 6, atomRank: 1)
!101 = !DILocation(line: 0, scope: !96)
!102 = !DILocation(line: 23, column: 40, scope: !103)
!103 = distinct !DILexicalBlock(scope: !104, file: !1, line: 22, column: 47)
!104 = distinct !DILexicalBlock(scope: !96, file: !1, line: 22, column: 5)
!105 = !DILocation(line: 23, column: 52, scope: !103)
!106 = !DILocalVariable(name: "before", arg: 1, scope: !107, file: !1, line: 14, type: !29)
!107 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 14, type: !108, scopeLine: 14, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !110, keyInstructions: true)
!108 = !DISubroutineType(types: !109)
!109 = !{!9, !29, !29, !29}
!110 = !{!106, !111, !112, !113}
!111 = !DILocalVariable(name: "middle", arg: 2, scope: !107, file: !1, line: 14, type: !29)
!112 = !DILocalVariable(name: "after", arg: 3, scope: !107, file: !1, line: 14, type: !29)
!113 = !DILocalVariable(name: "sum", scope: !107, file: !1, line: 15, type: !114)
!114 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !29)
!115 = !DILocation(line: 0, scope: !107, inlinedAt: !116)
!116 = distinct !DILocation(line: 23, column: 26, scope: !103)
!117 = !DILocation(line: 15, column: 32, scope: !107, inlinedAt: !116)
!118 = !DILocation(line: 15, column: 28, scope: !107, inlinedAt: !116)
!119 = !DILocation(line: 15, column: 41, scope: !107, inlinedAt: !116, atomGroup: 20, atomRank: 2)
!120 = !DILocation(line: 16, column: 26, scope: !107, inlinedAt: !116, atomGroup: 21, atomRank: 3)
!121 = !DILocation(line: 16, column: 12, scope: !107, inlinedAt: !116, atomGroup: 21, atomRank: 2)
!122 = !DILocation(line: 23, column: 9, scope: !103)
!123 = !DILocation(line: 23, column: 24, scope: !103, atomGroup: 23, atomRank: 1)
!124 = !DILocation(line: 26, column: 5, scope: !84, atomGroup: 13, atomRank: 1)
!125 = !DILocation(line: 15, column: 41, scope: !107, inlinedAt: !116, atomGroup: 1, atomRank: 2)
!126 = !DILocation(line: 16, column: 26, scope: !107, inlinedAt: !116, atomGroup: 3, atomRank: 3)
!127 = !DILocation(line: 16, column: 12, scope: !107, inlinedAt: !116, atomGroup: 3, atomRank: 2)
!128 = !DILocation(line: 23, column: 24, scope: !103, atomGroup: 7, atomRank: 1)
!129 = !DILocation(line: 15, column: 41, scope: !107, inlinedAt: !116, atomGroup: 27, atomRank: 2)
!130 = !DILocation(line: 16, column: 26, scope: !107, inlinedAt: !116, atomGroup: 28, atomRank: 3)
!131 = !DILocation(line: 16, column: 12, scope: !107, inlinedAt: !116, atomGroup: 28, atomRank: 2)
!132 = !DILocation(line: 23, column: 20, scope: !103, atomGroup: 29, atomRank: 2)
!133 = !DILocation(line: 23, column: 24, scope: !103, atomGroup: 30, atomRank: 1)
!134 = !DILocation(line: 22, column: 41, scope: !104, atomGroup: 31, atomRank: 2)
!135 = !DILocation(line: 22, column: 5, scope: !96, atomGroup: 33, atomRank: 1)
!136 = distinct !{!136, !99, !137, !83}
!137 = !DILocation(line: 25, column: 5, scope: !96)
