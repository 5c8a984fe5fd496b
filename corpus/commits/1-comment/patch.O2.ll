; ModuleID = 'patch.c'
source_filename = "patch.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: noinline nounwind uwtable
define weak dso_local i64 @irlens_concrete(i64 noundef %value) local_unnamed_addr #0 !dbg !32 {
entry:
    #dbg_value(i64 %value, !38, !DIExpression(), !39)
  ret i64 %value, !dbg !40
}

; Function Attrs: nounwind uwtable
define dso_local void @patch_apply(ptr noundef readonly captures(none) %patch, ptr noundef captures(none) %samples, i64 noundef %count) local_unnamed_addr #1 !dbg !41 {
entry:
    #dbg_value(ptr %patch, !51, !DIExpression(), !68)
    #dbg_value(ptr %samples, !52, !DIExpression(), !68)
    #dbg_value(i64 %count, !53, !DIExpression(), !68)
    #dbg_value(i64 0, !54, !DIExpression(), !69)
  %cmp58.not = icmp eq i64 %count, 0, !dbg !70
  br i1 %cmp58.not, label %for.cond.cleanup, label %for.body, !dbg !71

for.cond.cleanup:                                 ; preds = %for.cond.cleanup6, %entry
  ret void, !dbg !72

for.body:                                         ; preds = %entry, %for.cond.cleanup6
  %i.059 = phi i64 [ %inc, %for.cond.cleanup6 ], [ 0, %entry ]
    #dbg_value(i64 %i.059, !54, !DIExpression(), !69)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.059, !dbg !73
  %0 = load i16, ptr %arrayidx, align 2, !dbg !74, !tbaa !75
    #dbg_value(i16 %0, !56, !DIExpression(DW_OP_LLVM_convert, 16, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !77)
    #dbg_value(i32 0, !62, !DIExpression(), !78)
  %1 = load i16, ptr %patch, align 2, !dbg !79, !tbaa !75
  %conv352 = sext i16 %1 to i64, !dbg !79
  %call53 = tail call i64 @irlens_concrete(i64 noundef %conv352) #3, !dbg !80
  %cmp4.not54 = icmp eq i64 %call53, 3, !dbg !81
  br i1 %cmp4.not54, label %for.cond.cleanup6, label %for.body7.preheader, !dbg !82

for.body7.preheader:                              ; preds = %for.body
  %conv = sext i16 %0 to i32, !dbg !83
    #dbg_value(i32 %conv, !56, !DIExpression(), !77)
  br label %for.body7, !dbg !84

for.cond.cleanup6.loopexit:                       ; preds = %if.end29
  %2 = tail call i32 @llvm.smax.i32(i32 %level.1, i32 -32768), !dbg !85
  %3 = tail call i32 @llvm.smin.i32(i32 %2, i32 32767), !dbg !85
  %4 = trunc nsw i32 %3 to i16, !dbg !85
  br label %for.cond.cleanup6, !dbg !85

for.cond.cleanup6:                                ; preds = %for.cond.cleanup6.loopexit, %for.body
  %level.0.lcssa = phi i16 [ %0, %for.body ], [ %4, %for.cond.cleanup6.loopexit ], !dbg !77
    #dbg_value(i32 poison, !90, !DIExpression(), !92)
  store i16 %level.0.lcssa, ptr %arrayidx, align 2, !dbg !93, !tbaa !75
  %inc = add nuw i64 %i.059, 1, !dbg !94
    #dbg_value(i64 %inc, !54, !DIExpression(), !69)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !95
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !96, !llvm.loop !97

for.body7:                                        ; preds = %for.body7.preheader, %if.end29
  %arrayidx257 = phi ptr [ %arrayidx2, %if.end29 ], [ %patch, %for.body7.preheader ]
  %pc.056 = phi i32 [ %add30, %if.end29 ], [ 0, %for.body7.preheader ]
  %level.055 = phi i32 [ %level.1, %if.end29 ], [ %conv, %for.body7.preheader ]
    #dbg_value(i32 %pc.056, !62, !DIExpression(), !78)
    #dbg_value(i32 %level.055, !56, !DIExpression(), !77)
  %arrayidx9 = getelementptr i8, ptr %arrayidx257, i64 2, !dbg !101
  %5 = load i16, ptr %arrayidx9, align 2, !dbg !102, !tbaa !75
  %conv10 = sext i16 %5 to i32, !dbg !103
    #dbg_value(i32 %conv10, !64, !DIExpression(), !104)
  %6 = load i16, ptr %arrayidx257, align 2, !dbg !105, !tbaa !75
  switch i16 %6, label %if.else23 [
    i16 0, label %if.then
    i16 1, label %if.then21
  ], !dbg !107

if.then:                                          ; preds = %for.body7
  %mul = mul nsw i32 %level.055, %conv10, !dbg !108
  %div = sdiv i32 %mul, 256, !dbg !109
    #dbg_value(i32 %div, !56, !DIExpression(), !77)
  br label %if.end29, !dbg !110

if.then21:                                        ; preds = %for.body7
  %add22 = add nsw i32 %level.055, %conv10, !dbg !111
    #dbg_value(i32 %add22, !56, !DIExpression(), !77)
  br label %if.end29, !dbg !113

if.else23:                                        ; preds = %for.body7
  %cmp24 = icmp slt i32 %level.055, %conv10, !dbg !114
  %add27 = add nsw i32 %pc.056, 4
  %spec.select = select i1 %cmp24, i32 %add27, i32 %pc.056, !dbg !116
  br label %if.end29, !dbg !116

if.end29:                                         ; preds = %if.else23, %if.then21, %if.then
  %level.1 = phi i32 [ %div, %if.then ], [ %add22, %if.then21 ], [ %level.055, %if.else23 ], !dbg !77
  %pc.1 = phi i32 [ %pc.056, %if.then ], [ %pc.056, %if.then21 ], [ %spec.select, %if.else23 ], !dbg !78
    #dbg_value(i32 %pc.1, !62, !DIExpression(), !78)
    #dbg_value(i32 %level.1, !56, !DIExpression(), !77)
  %add30 = add nsw i32 %pc.1, 2, !dbg !117
    #dbg_value(i32 %add30, !62, !DIExpression(), !78)
  %idxprom = sext i32 %add30 to i64, !dbg !79
  %arrayidx2 = getelementptr inbounds i16, ptr %patch, i64 %idxprom, !dbg !79
  %7 = load i16, ptr %arrayidx2, align 2, !dbg !79, !tbaa !75
  %conv3 = sext i16 %7 to i64, !dbg !79
  %call = tail call i64 @irlens_concrete(i64 noundef %conv3) #3, !dbg !80
  %cmp4.not = icmp eq i64 %call, 3, !dbg !118
  br i1 %cmp4.not, label %for.cond.cleanup6.loopexit, label %for.body7, !dbg !119, !llvm.loop !120
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #2

attributes #0 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!20, !21, !22, !23, !24, !25, !26}
!llvm.ident = !{!27}
!llvm.errno.tbaa = !{!28}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !14, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "patch.c", directory: ".", checksumkind: CSK_MD5, checksum: "b8d978f041442cd864ef832a11d5527d")
!2 = !{!3, !10}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !1, line: 6, baseType: !4, size: 32, elements: !5)
!4 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!5 = !{!6, !7, !8, !9}
!6 = !DIEnumerator(name: "GAIN", value: 0)
!7 = !DIEnumerator(name: "ADD", value: 1)
!8 = !DIEnumerator(name: "SKIP_IF_BELOW", value: 2)
!9 = !DIEnumerator(name: "STOP", value: 3)
!10 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !11, line: 8, baseType: !4, size: 32, elements: !12)
!11 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "ca4da532391663b5aa73f2c00c7ec1d0")
!12 = !{!13}
!13 = !DIEnumerator(name: "TONE_UNITY", value: 256)
!14 = !{!15}
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "int16_t", file: !16, line: 25, baseType: !17)
!16 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-intn.h", directory: "", checksumkind: CSK_MD5, checksum: "55bcbdc3159515ebd91d351a70d505f4")
!17 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int16_t", file: !18, line: 39, baseType: !19)
!18 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!19 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!20 = !{i32 7, !"Dwarf Version", i32 5}
!21 = !{i32 2, !"Debug Info Version", i32 3}
!22 = !{i32 1, !"wchar_size", i32 4}
!23 = !{i32 8, !"PIC Level", i32 2}
!24 = !{i32 7, !"PIE Level", i32 2}
!25 = !{i32 7, !"uwtable", i32 2}
!26 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!27 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!28 = !{!29, !29, i64 0}
!29 = !{!"int", !30, i64 0}
!30 = !{!"omnipotent char", !31, i64 0}
!31 = !{!"Simple C/C++ TBAA"}
!32 = distinct !DISubprogram(name: "irlens_concrete", scope: !33, file: !33, line: 13, type: !34, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !37, keyInstructions: true)
!33 = !DIFile(filename: "./irlens_concrete.h", directory: ".", checksumkind: CSK_MD5, checksum: "0dbc10019e1937d84996374c81800a80")
!34 = !DISubroutineType(types: !35)
!35 = !{!36, !36}
!36 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!37 = !{!38}
!38 = !DILocalVariable(name: "value", arg: 1, scope: !32, file: !33, line: 13, type: !36)
!39 = !DILocation(line: 0, scope: !32)
!40 = !DILocation(line: 13, column: 68, scope: !32, atomGroup: 1, atomRank: 1)
!41 = distinct !DISubprogram(name: "patch_apply", scope: !1, file: !1, line: 9, type: !42, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !50, keyInstructions: true)
!42 = !DISubroutineType(types: !43)
!43 = !{null, !44, !46, !47}
!44 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !45, size: 64)
!45 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!47 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !48, line: 18, baseType: !49)
!48 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!49 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!50 = !{!51, !52, !53, !54, !56, !62, !64}
!51 = !DILocalVariable(name: "patch", arg: 1, scope: !41, file: !1, line: 9, type: !44)
!52 = !DILocalVariable(name: "samples", arg: 2, scope: !41, file: !1, line: 9, type: !46)
!53 = !DILocalVariable(name: "count", arg: 3, scope: !41, file: !1, line: 9, type: !47)
!54 = !DILocalVariable(name: "i", scope: !55, file: !1, line: 10, type: !47)
!55 = distinct !DILexicalBlock(scope: !41, file: !1, line: 10, column: 5)
!56 = !DILocalVariable(name: "level", scope: !57, file: !1, line: 11, type: !59)
!57 = distinct !DILexicalBlock(scope: !58, file: !1, line: 10, column: 40)
!58 = distinct !DILexicalBlock(scope: !55, file: !1, line: 10, column: 5)
!59 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !16, line: 26, baseType: !60)
!60 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !18, line: 41, baseType: !61)
!61 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!62 = !DILocalVariable(name: "pc", scope: !63, file: !1, line: 12, type: !61)
!63 = distinct !DILexicalBlock(scope: !57, file: !1, line: 12, column: 9)
!64 = !DILocalVariable(name: "operand", scope: !65, file: !1, line: 13, type: !67)
!65 = distinct !DILexicalBlock(scope: !66, file: !1, line: 12, column: 71)
!66 = distinct !DILexicalBlock(scope: !63, file: !1, line: 12, column: 9)
!67 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !59)
!68 = !DILocation(line: 0, scope: !41)
!69 = !DILocation(line: 0, scope: !55)
!70 = !DILocation(line: 10, column: 26, scope: !58, atomGroup: 23, atomRank: 1)
!71 = !DILocation(line: 10, column: 5, scope: !55, atomGroup: 24, atomRank: 1)
!72 = !DILocation(line: 23, column: 1, scope: !41, atomGroup: 20, atomRank: 1)
!73 = !DILocation(line: 11, column: 25, scope: !57)
!74 = !DILocation(line: 11, column: 25, scope: !57, atomGroup: 4, atomRank: 3)
!75 = !{!76, !76, i64 0}
!76 = !{!"short", !30, i64 0}
!77 = !DILocation(line: 0, scope: !57)
!78 = !DILocation(line: 0, scope: !63)
!79 = !DILocation(line: 12, column: 42, scope: !66)
!80 = !DILocation(line: 12, column: 26, scope: !66)
!81 = !DILocation(line: 12, column: 53, scope: !66, atomGroup: 21, atomRank: 1)
!82 = !DILocation(line: 12, column: 9, scope: !63, atomGroup: 22, atomRank: 1)
!83 = !DILocation(line: 11, column: 25, scope: !57, atomGroup: 4, atomRank: 2)
!84 = !DILocation(line: 12, column: 9, scope: !63)
!85 = !DILocation(line: 11, column: 12, scope: !86, inlinedAt: !91, atomGroup: 2, atomRank: 1)
!86 = distinct !DISubprogram(name: "tone_clamp", scope: !11, file: !11, line: 10, type: !87, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !89, keyInstructions: true)
!87 = !DISubroutineType(types: !88)
!88 = !{!15, !59}
!89 = !{!90}
!90 = !DILocalVariable(name: "level", arg: 1, scope: !86, file: !11, line: 10, type: !59)
!91 = distinct !DILocation(line: 21, column: 22, scope: !57)
!92 = !DILocation(line: 0, scope: !86, inlinedAt: !91)
!93 = !DILocation(line: 21, column: 20, scope: !57, atomGroup: 17, atomRank: 1)
!94 = !DILocation(line: 10, column: 36, scope: !58, atomGroup: 18, atomRank: 2)
!95 = !DILocation(line: 10, column: 26, scope: !58, atomGroup: 2, atomRank: 1)
!96 = !DILocation(line: 10, column: 5, scope: !55, atomGroup: 3, atomRank: 1)
!97 = distinct !{!97, !98, !99, !100}
!98 = !DILocation(line: 10, column: 5, scope: !55)
!99 = !DILocation(line: 22, column: 5, scope: !55)
!100 = !{!"llvm.loop.mustprogress"}
!101 = !DILocation(line: 13, column: 37, scope: !65)
!102 = !DILocation(line: 13, column: 37, scope: !65, atomGroup: 8, atomRank: 3)
!103 = !DILocation(line: 13, column: 37, scope: !65, atomGroup: 8, atomRank: 2)
!104 = !DILocation(line: 0, scope: !65)
!105 = !DILocation(line: 14, column: 17, scope: !106)
!106 = distinct !DILexicalBlock(scope: !65, file: !1, line: 14, column: 17)
!107 = !DILocation(line: 14, column: 27, scope: !106, atomGroup: 9, atomRank: 1)
!108 = !DILocation(line: 15, column: 31, scope: !106)
!109 = !DILocation(line: 15, column: 41, scope: !106, atomGroup: 10, atomRank: 2)
!110 = !DILocation(line: 15, column: 17, scope: !106)
!111 = !DILocation(line: 17, column: 23, scope: !112, atomGroup: 12, atomRank: 2)
!112 = distinct !DILexicalBlock(scope: !106, file: !1, line: 16, column: 22)
!113 = !DILocation(line: 17, column: 17, scope: !112)
!114 = !DILocation(line: 18, column: 28, scope: !115, atomGroup: 13, atomRank: 2)
!115 = distinct !DILexicalBlock(scope: !112, file: !1, line: 18, column: 22)
!116 = !DILocation(line: 18, column: 28, scope: !115, atomGroup: 13, atomRank: 1)
!117 = !DILocation(line: 12, column: 65, scope: !66, atomGroup: 15, atomRank: 2)
!118 = !DILocation(line: 12, column: 53, scope: !66, atomGroup: 6, atomRank: 1)
!119 = !DILocation(line: 12, column: 9, scope: !63, atomGroup: 7, atomRank: 1)
!120 = distinct !{!120, !84, !121, !100}
!121 = !DILocation(line: 20, column: 9, scope: !63)
