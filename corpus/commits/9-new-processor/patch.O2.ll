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
    #dbg_value(ptr %patch, !51, !DIExpression(), !70)
    #dbg_value(ptr %samples, !52, !DIExpression(), !70)
    #dbg_value(i64 %count, !53, !DIExpression(), !70)
    #dbg_value(i64 0, !54, !DIExpression(), !71)
  %cmp51.not = icmp eq i64 %count, 0, !dbg !72
  br i1 %cmp51.not, label %for.cond.cleanup, label %for.body, !dbg !73

for.cond.cleanup:                                 ; preds = %cleanup26, %entry
  ret void, !dbg !74

for.body:                                         ; preds = %entry, %cleanup26
  %i.052 = phi i64 [ %inc, %cleanup26 ], [ 0, %entry ]
    #dbg_value(i64 %i.052, !54, !DIExpression(), !71)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.052, !dbg !75
  %0 = load i16, ptr %arrayidx, align 2, !dbg !76, !tbaa !77
  %conv = sext i16 %0 to i32, !dbg !79
    #dbg_value(i32 %conv, !56, !DIExpression(), !80)
    #dbg_value(i32 0, !62, !DIExpression(), !81)
  br label %for.cond1, !dbg !82

for.cond1:                                        ; preds = %for.inc, %for.body
  %level.0 = phi i32 [ %conv, %for.body ], [ %level.2.ph, %for.inc ], !dbg !83
  %pc.0 = phi i32 [ 0, %for.body ], [ %add25, %for.inc ], !dbg !84
    #dbg_value(i32 %pc.0, !62, !DIExpression(), !81)
    #dbg_value(i32 %level.0, !56, !DIExpression(), !80)
  %1 = sext i32 %pc.0 to i64, !dbg !85
  %2 = getelementptr i16, ptr %patch, i64 %1, !dbg !85
  %arrayidx2 = getelementptr i8, ptr %2, i64 2, !dbg !85
  %3 = load i16, ptr %arrayidx2, align 2, !dbg !86, !tbaa !77
  %conv3 = sext i16 %3 to i32, !dbg !87
    #dbg_value(i32 %conv3, !64, !DIExpression(), !88)
  %4 = load i16, ptr %2, align 2, !dbg !89, !tbaa !77
  %conv6 = sext i16 %4 to i64, !dbg !89
  %call = tail call i64 @irlens_concrete(i64 noundef %conv6) #3, !dbg !90
    #dbg_value(i64 %call, !68, !DIExpression(), !88)
  switch i64 %call, label %if.else16 [
    i64 3, label %cleanup26
    i64 0, label %if.then11
    i64 1, label %if.then14
  ], !dbg !91

if.then11:                                        ; preds = %for.cond1
  %mul = mul nsw i32 %level.0, %conv3, !dbg !93
  %div = sdiv i32 %mul, 256, !dbg !95
    #dbg_value(i32 %div, !56, !DIExpression(), !80)
  br label %for.inc, !dbg !96

if.then14:                                        ; preds = %for.cond1
  %add15 = add nsw i32 %level.0, %conv3, !dbg !97
    #dbg_value(i32 %add15, !56, !DIExpression(), !80)
  br label %for.inc, !dbg !99

if.else16:                                        ; preds = %for.cond1
  %cmp17 = icmp slt i32 %level.0, %conv3, !dbg !100
  %add20 = add nsw i32 %pc.0, 4
  %spec.select = select i1 %cmp17, i32 %add20, i32 %pc.0, !dbg !102
  br label %for.inc, !dbg !102

for.inc:                                          ; preds = %if.else16, %if.then11, %if.then14
  %level.2.ph = phi i32 [ %level.0, %if.else16 ], [ %add15, %if.then14 ], [ %div, %if.then11 ]
  %pc.2.ph = phi i32 [ %spec.select, %if.else16 ], [ %pc.0, %if.then14 ], [ %pc.0, %if.then11 ]
    #dbg_value(i32 %pc.2.ph, !62, !DIExpression(), !81)
    #dbg_value(i32 %level.2.ph, !56, !DIExpression(), !80)
  %add25 = add nsw i32 %pc.2.ph, 2, !dbg !103
    #dbg_value(i32 %add25, !62, !DIExpression(), !81)
  br label %for.cond1, !dbg !104, !llvm.loop !105

cleanup26:                                        ; preds = %for.cond1
    #dbg_value(i32 %pc.0, !62, !DIExpression(), !81)
    #dbg_value(i32 %level.0, !56, !DIExpression(), !80)
    #dbg_value(i32 %level.0, !108, !DIExpression(), !113)
  %5 = tail call i32 @llvm.smax.i32(i32 %level.0, i32 -32768), !dbg !115
  %cond610.i = tail call i32 @llvm.smin.i32(i32 %5, i32 32767), !dbg !115
  %cond6.i = trunc nsw i32 %cond610.i to i16, !dbg !115
  store i16 %cond6.i, ptr %arrayidx, align 2, !dbg !116, !tbaa !77
  %inc = add nuw i64 %i.052, 1, !dbg !117
    #dbg_value(i64 %inc, !54, !DIExpression(), !71)
  %exitcond.not = icmp eq i64 %inc, %count, !dbg !118
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !119, !llvm.loop !120
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #2

attributes #0 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!20, !21, !22, !23, !24, !25, !26}
!llvm.ident = !{!27}
!llvm.errno.tbaa = !{!28}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !14, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "patch.c", directory: ".", checksumkind: CSK_MD5, checksum: "ed35e3ce79f3763365a1e74f2a5e2502")
!2 = !{!3, !10}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !1, line: 6, baseType: !4, size: 32, elements: !5)
!4 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!5 = !{!6, !7, !8, !9}
!6 = !DIEnumerator(name: "GAIN", value: 0)
!7 = !DIEnumerator(name: "ADD", value: 1)
!8 = !DIEnumerator(name: "SKIP_IF_BELOW", value: 2)
!9 = !DIEnumerator(name: "STOP", value: 3)
!10 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !11, line: 8, baseType: !4, size: 32, elements: !12)
!11 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "7406fdacb6c458dba4d865fbcf6fc0c4")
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
!50 = !{!51, !52, !53, !54, !56, !62, !64, !68}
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
!65 = distinct !DILexicalBlock(scope: !66, file: !1, line: 12, column: 36)
!66 = distinct !DILexicalBlock(scope: !63, file: !1, line: 12, column: 9)
!67 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !59)
!68 = !DILocalVariable(name: "opcode", scope: !65, file: !1, line: 14, type: !69)
!69 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !36)
!70 = !DILocation(line: 0, scope: !41)
!71 = !DILocation(line: 0, scope: !55)
!72 = !DILocation(line: 10, column: 26, scope: !58, atomGroup: 23, atomRank: 1)
!73 = !DILocation(line: 10, column: 5, scope: !55, atomGroup: 24, atomRank: 1)
!74 = !DILocation(line: 26, column: 1, scope: !41, atomGroup: 21, atomRank: 1)
!75 = !DILocation(line: 11, column: 25, scope: !57)
!76 = !DILocation(line: 11, column: 25, scope: !57, atomGroup: 4, atomRank: 3)
!77 = !{!78, !78, i64 0}
!78 = !{!"short", !30, i64 0}
!79 = !DILocation(line: 11, column: 25, scope: !57, atomGroup: 4, atomRank: 2)
!80 = !DILocation(line: 0, scope: !57)
!81 = !DILocation(line: 0, scope: !63)
!82 = !DILocation(line: 12, column: 14, scope: !63)
!83 = !DILocation(line: 11, column: 17, scope: !57, atomGroup: 4, atomRank: 1)
!84 = !DILocation(line: 12, scope: !63, atomGroup: 5, atomRank: 1)
!85 = !DILocation(line: 13, column: 37, scope: !65)
!86 = !DILocation(line: 13, column: 37, scope: !65, atomGroup: 6, atomRank: 3)
!87 = !DILocation(line: 13, column: 37, scope: !65, atomGroup: 6, atomRank: 2)
!88 = !DILocation(line: 0, scope: !65)
!89 = !DILocation(line: 14, column: 49, scope: !65)
!90 = !DILocation(line: 14, column: 33, scope: !65, atomGroup: 7, atomRank: 2)
!91 = !DILocation(line: 15, column: 24, scope: !92, atomGroup: 8, atomRank: 1)
!92 = distinct !DILexicalBlock(scope: !65, file: !1, line: 15, column: 17)
!93 = !DILocation(line: 18, column: 31, scope: !94)
!94 = distinct !DILexicalBlock(scope: !65, file: !1, line: 17, column: 17)
!95 = !DILocation(line: 18, column: 41, scope: !94, atomGroup: 11, atomRank: 2)
!96 = !DILocation(line: 18, column: 17, scope: !94)
!97 = !DILocation(line: 20, column: 23, scope: !98, atomGroup: 13, atomRank: 2)
!98 = distinct !DILexicalBlock(scope: !94, file: !1, line: 19, column: 22)
!99 = !DILocation(line: 20, column: 17, scope: !98)
!100 = !DILocation(line: 21, column: 28, scope: !101, atomGroup: 14, atomRank: 2)
!101 = distinct !DILexicalBlock(scope: !98, file: !1, line: 21, column: 22)
!102 = !DILocation(line: 21, column: 28, scope: !101, atomGroup: 14, atomRank: 1)
!103 = !DILocation(line: 12, column: 30, scope: !66, atomGroup: 16, atomRank: 2)
!104 = !DILocation(line: 12, column: 9, scope: !66)
!105 = distinct !{!105, !106, !107}
!106 = !DILocation(line: 12, column: 9, scope: !63)
!107 = !DILocation(line: 23, column: 9, scope: !63)
!108 = !DILocalVariable(name: "level", arg: 1, scope: !109, file: !11, line: 10, type: !59)
!109 = distinct !DISubprogram(name: "tone_clamp", scope: !11, file: !11, line: 10, type: !110, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !112, keyInstructions: true)
!110 = !DISubroutineType(types: !111)
!111 = !{!15, !59}
!112 = !{!108}
!113 = !DILocation(line: 0, scope: !109, inlinedAt: !114)
!114 = distinct !DILocation(line: 24, column: 22, scope: !57)
!115 = !DILocation(line: 11, column: 12, scope: !109, inlinedAt: !114, atomGroup: 2, atomRank: 1)
!116 = !DILocation(line: 24, column: 20, scope: !57, atomGroup: 18, atomRank: 1)
!117 = !DILocation(line: 10, column: 36, scope: !58, atomGroup: 19, atomRank: 2)
!118 = !DILocation(line: 10, column: 26, scope: !58, atomGroup: 2, atomRank: 1)
!119 = !DILocation(line: 10, column: 5, scope: !55, atomGroup: 3, atomRank: 1)
!120 = distinct !{!120, !121, !122, !123}
!121 = !DILocation(line: 10, column: 5, scope: !55)
!122 = !DILocation(line: 25, column: 5, scope: !55)
!123 = !{!"llvm.loop.mustprogress"}
