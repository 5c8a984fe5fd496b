; ModuleID = 'pack.c'
source_filename = "pack.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree nounwind memory(write, argmem: readwrite, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) uwtable
define dso_local noalias noundef ptr @pack_encode(ptr noundef readonly captures(none) %samples, i64 noundef %count, ptr noundef writeonly captures(none) %size) local_unnamed_addr #0 !dbg !36 {
entry:
    #dbg_value(ptr %samples, !47, !DIExpression(), !58)
    #dbg_value(i64 %count, !48, !DIExpression(), !58)
    #dbg_value(ptr %size, !49, !DIExpression(), !58)
  %call = tail call noalias ptr @calloc(i64 noundef %count, i64 noundef 3) #3, !dbg !59
    #dbg_value(ptr %call, !50, !DIExpression(), !58)
  %tobool.not = icmp eq ptr %call, null, !dbg !60
  br i1 %tobool.not, label %cleanup, label %for.cond.preheader, !dbg !62

for.cond.preheader:                               ; preds = %entry
    #dbg_value(i64 0, !53, !DIExpression(), !63)
    #dbg_value(i32 0, !52, !DIExpression(), !58)
    #dbg_value(i64 0, !51, !DIExpression(), !58)
  %cmp33.not = icmp eq i64 %count, 0, !dbg !64
  br i1 %cmp33.not, label %for.cond.cleanup, label %for.body, !dbg !65

for.cond.cleanup:                                 ; preds = %for.end, %for.cond.preheader
  %used.0.lcssa = phi i64 [ 0, %for.cond.preheader ], [ %inc9, %for.end ], !dbg !58
  store i64 %used.0.lcssa, ptr %size, align 8, !dbg !66, !tbaa !67
  br label %cleanup

for.body:                                         ; preds = %for.cond.preheader, %for.end
  %i.036 = phi i64 [ %inc14, %for.end ], [ 0, %for.cond.preheader ]
  %last.035 = phi i32 [ %conv, %for.end ], [ 0, %for.cond.preheader ]
  %used.034 = phi i64 [ %inc9, %for.end ], [ 0, %for.cond.preheader ]
    #dbg_value(i64 %i.036, !53, !DIExpression(), !63)
    #dbg_value(i32 %last.035, !52, !DIExpression(), !58)
    #dbg_value(i64 %used.034, !51, !DIExpression(), !58)
  %arrayidx = getelementptr inbounds nuw i16, ptr %samples, i64 %i.036, !dbg !69
  %0 = load i16, ptr %arrayidx, align 2, !dbg !69, !tbaa !70
  %conv = sext i16 %0 to i32, !dbg !69
  %sub = sub nsw i32 %conv, %last.035, !dbg !72
    #dbg_value(i32 %sub, !73, !DIExpression(), !78)
  %1 = shl nsw i32 %sub, 1, !dbg !80
  %step.lobit.i = ashr i32 %sub, 31, !dbg !80
  %cond.i = xor i32 %1, %step.lobit.i, !dbg !80
    #dbg_value(i32 %cond.i, !55, !DIExpression(), !81)
  %cmp329 = icmp ugt i32 %cond.i, 127, !dbg !82
  br i1 %cmp329, label %for.body5, label %for.end, !dbg !85

for.body5:                                        ; preds = %for.body, %for.body5
  %code.031 = phi i32 [ %shr, %for.body5 ], [ %cond.i, %for.body ]
  %used.130 = phi i64 [ %inc, %for.body5 ], [ %used.034, %for.body ]
    #dbg_value(i32 %code.031, !55, !DIExpression(), !81)
    #dbg_value(i64 %used.130, !51, !DIExpression(), !58)
  %2 = trunc i32 %code.031 to i8, !dbg !86
  %conv6 = or i8 %2, -128, !dbg !86
  %inc = add i64 %used.130, 1, !dbg !87
    #dbg_value(i64 %inc, !51, !DIExpression(), !58)
  %arrayidx7 = getelementptr inbounds nuw i8, ptr %call, i64 %used.130, !dbg !88
  store i8 %conv6, ptr %arrayidx7, align 1, !dbg !89, !tbaa !90
  %shr = lshr i32 %code.031, 7, !dbg !91
    #dbg_value(i32 %shr, !55, !DIExpression(), !81)
  %cmp3 = icmp ugt i32 %code.031, 16383, !dbg !92
  br i1 %cmp3, label %for.body5, label %for.end, !dbg !93, !llvm.loop !94

for.end:                                          ; preds = %for.body5, %for.body
  %used.1.lcssa = phi i64 [ %used.034, %for.body ], [ %inc, %for.body5 ], !dbg !58
  %code.0.lcssa = phi i32 [ %cond.i, %for.body ], [ %shr, %for.body5 ], !dbg !81
  %conv8 = trunc nuw nsw i32 %code.0.lcssa to i8, !dbg !98
  %inc9 = add i64 %used.1.lcssa, 1, !dbg !99
    #dbg_value(i64 %inc9, !51, !DIExpression(), !58)
  %arrayidx10 = getelementptr inbounds nuw i8, ptr %call, i64 %used.1.lcssa, !dbg !100
  store i8 %conv8, ptr %arrayidx10, align 1, !dbg !101, !tbaa !90
    #dbg_value(i32 %conv, !52, !DIExpression(), !58)
  %inc14 = add nuw i64 %i.036, 1, !dbg !102
    #dbg_value(i64 %inc14, !53, !DIExpression(), !63)
  %exitcond.not = icmp eq i64 %inc14, %count, !dbg !103
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !104, !llvm.loop !105

cleanup:                                          ; preds = %entry, %for.cond.cleanup
  ret ptr %call, !dbg !108
}

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite)
declare !dbg !109 noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #1

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i64 @pack_decode(ptr noundef writeonly captures(none) %out, i64 noundef %capacity, ptr noundef readonly captures(none) %bytes, i64 noundef %size) local_unnamed_addr #2 !dbg !114 {
entry:
    #dbg_value(ptr %out, !121, !DIExpression(), !134)
    #dbg_value(i64 %capacity, !122, !DIExpression(), !134)
    #dbg_value(ptr %bytes, !123, !DIExpression(), !134)
    #dbg_value(i64 %size, !124, !DIExpression(), !134)
    #dbg_value(i64 0, !125, !DIExpression(), !134)
    #dbg_value(i32 0, !126, !DIExpression(), !134)
    #dbg_value(i64 0, !127, !DIExpression(), !135)
  %cmp.not53.not = icmp eq i64 %size, 0, !dbg !136
  br i1 %cmp.not53.not, label %cleanup19, label %for.cond1.preheader, !dbg !137

for.cond1.preheader:                              ; preds = %entry, %cleanup17
  %at.056 = phi i64 [ %inc.lcssa, %cleanup17 ], [ 0, %entry ]
  %last.055 = phi i32 [ %add, %cleanup17 ], [ 0, %entry ]
  %written.054 = phi i64 [ %inc15, %cleanup17 ], [ 0, %entry ]
    #dbg_value(i32 %last.055, !126, !DIExpression(), !134)
    #dbg_value(i64 %written.054, !125, !DIExpression(), !134)
    #dbg_value(i32 0, !132, !DIExpression(), !138)
    #dbg_value(i32 0, !129, !DIExpression(), !139)
    #dbg_value(i64 %at.056, !127, !DIExpression(), !135)
    #dbg_value(i32 0, !132, !DIExpression(), !138)
    #dbg_value(i32 0, !129, !DIExpression(), !139)
    #dbg_value(i64 %at.056, !127, !DIExpression(), !135)
  %arrayidx = getelementptr inbounds nuw i8, ptr %bytes, i64 %at.056, !dbg !140
  %0 = load i8, ptr %arrayidx, align 1, !dbg !140, !tbaa !90
  %1 = and i8 %0, 127, !dbg !143
  %and = zext nneg i8 %1 to i32, !dbg !143
    #dbg_value(i32 %and, !129, !DIExpression(), !139)
  %inc = add i64 %at.056, 1, !dbg !144
    #dbg_value(i64 %inc, !127, !DIExpression(), !135)
  %tobool.not = icmp sgt i8 %0, -1, !dbg !146
    #dbg_value(i32 0, !132, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !138)
  br i1 %tobool.not, label %cleanup, label %for.cond1, !dbg !147

for.cond1:                                        ; preds = %for.cond1.preheader
    #dbg_value(i32 poison, !132, !DIExpression(), !138)
    #dbg_value(i32 poison, !129, !DIExpression(), !139)
    #dbg_value(i64 poison, !127, !DIExpression(), !135)
  %cmp2.not = icmp eq i64 %inc, %size, !dbg !148
  br i1 %cmp2.not, label %cleanup19, label %if.end.1, !dbg !150, !llvm.loop !151

if.end.1:                                         ; preds = %for.cond1
    #dbg_value(i32 1, !132, !DIExpression(), !138)
    #dbg_value(i32 %and, !129, !DIExpression(), !139)
    #dbg_value(i64 %inc, !127, !DIExpression(), !135)
  %arrayidx.1 = getelementptr inbounds nuw i8, ptr %bytes, i64 %inc, !dbg !140
  %2 = load i8, ptr %arrayidx.1, align 1, !dbg !140, !tbaa !90
  %3 = and i8 %2, 127, !dbg !143
  %and.1 = zext nneg i8 %3 to i32, !dbg !143
  %shl.1 = shl nuw nsw i32 %and.1, 7, !dbg !154
  %or.1 = or disjoint i32 %shl.1, %and, !dbg !155
    #dbg_value(i32 %or.1, !129, !DIExpression(), !139)
  %inc.1 = add i64 %at.056, 2, !dbg !156
    #dbg_value(i64 %inc.1, !127, !DIExpression(), !135)
  %tobool.not.1 = icmp sgt i8 %2, -1, !dbg !157
    #dbg_value(i32 1, !132, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !138)
  br i1 %tobool.not.1, label %cleanup, label %for.cond1.1, !dbg !158

for.cond1.1:                                      ; preds = %if.end.1
    #dbg_value(i32 poison, !132, !DIExpression(), !138)
    #dbg_value(i32 poison, !129, !DIExpression(), !139)
    #dbg_value(i64 poison, !127, !DIExpression(), !135)
  %cmp2.1.not = icmp eq i64 %inc.1, %size, !dbg !159
  br i1 %cmp2.1.not, label %cleanup19, label %if.end.2, !dbg !160, !llvm.loop !151

if.end.2:                                         ; preds = %for.cond1.1
    #dbg_value(i32 2, !132, !DIExpression(), !138)
    #dbg_value(i32 %or.1, !129, !DIExpression(), !139)
    #dbg_value(i64 %inc.1, !127, !DIExpression(), !135)
  %arrayidx.2 = getelementptr inbounds nuw i8, ptr %bytes, i64 %inc.1, !dbg !140
  %4 = load i8, ptr %arrayidx.2, align 1, !dbg !140, !tbaa !90
  %5 = and i8 %4, 127, !dbg !143
  %and.2 = zext nneg i8 %5 to i32, !dbg !143
  %shl.2 = shl nuw nsw i32 %and.2, 14, !dbg !154
  %or.2 = or disjoint i32 %shl.2, %or.1, !dbg !161
    #dbg_value(i32 %or.2, !129, !DIExpression(), !139)
  %inc.2 = add i64 %at.056, 3, !dbg !162
    #dbg_value(i64 %inc.2, !127, !DIExpression(), !135)
  %tobool.not.2 = icmp sgt i8 %4, -1, !dbg !163
    #dbg_value(i32 2, !132, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !138)
  br i1 %tobool.not.2, label %cleanup, label %cleanup19, !dbg !164

cleanup:                                          ; preds = %if.end.2, %if.end.1, %for.cond1.preheader
  %or.lcssa = phi i32 [ %and, %for.cond1.preheader ], [ %or.1, %if.end.1 ], [ %or.2, %if.end.2 ], !dbg !165
  %inc.lcssa = phi i64 [ %inc, %for.cond1.preheader ], [ %inc.1, %if.end.1 ], [ %inc.2, %if.end.2 ], !dbg !144
    #dbg_value(i32 %or.lcssa, !129, !DIExpression(), !139)
    #dbg_value(i64 %inc.lcssa, !127, !DIExpression(), !135)
  %cmp10 = icmp eq i64 %written.054, %capacity
  br i1 %cmp10, label %cleanup19, label %cleanup17

cleanup17:                                        ; preds = %cleanup
    #dbg_value(i32 %or.lcssa, !166, !DIExpression(), !171)
  %and.i = and i32 %or.lcssa, 1, !dbg !173
  %tobool.not.i = icmp eq i32 %and.i, 0, !dbg !174
  %div5.i = lshr i32 %or.lcssa, 1, !dbg !175
  %sub.i = sub nsw i32 0, %div5.i, !dbg !175
  %cond.i = select i1 %tobool.not.i, i32 %div5.i, i32 %sub.i, !dbg !175
  %add = add nsw i32 %cond.i, %last.055, !dbg !176
    #dbg_value(i32 %add, !126, !DIExpression(), !134)
  %conv14 = trunc i32 %add to i16, !dbg !177
  %inc15 = add i64 %written.054, 1, !dbg !178
    #dbg_value(i64 %inc15, !125, !DIExpression(), !134)
  %arrayidx16 = getelementptr inbounds nuw i16, ptr %out, i64 %written.054, !dbg !179
  store i16 %conv14, ptr %arrayidx16, align 2, !dbg !180, !tbaa !70
    #dbg_value(i64 %inc.lcssa, !127, !DIExpression(), !135)
  %cmp.not = icmp ult i64 %inc.lcssa, %size, !dbg !181
  br i1 %cmp.not, label %for.cond1.preheader, label %cleanup19, !dbg !182, !llvm.loop !183

cleanup19:                                        ; preds = %cleanup17, %cleanup, %if.end.2, %for.cond1, %for.cond1.1, %entry
  %spec.select = phi i64 [ 0, %entry ], [ -1, %if.end.2 ], [ -1, %for.cond1.1 ], [ -1, %for.cond1 ], [ %inc15, %cleanup17 ], [ -1, %cleanup ]
    #dbg_value(i64 poison, !125, !DIExpression(), !134)
  ret i64 %spec.select, !dbg !186
}

attributes #0 = { nofree nounwind memory(write, argmem: readwrite, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #2 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #3 = { nounwind allocsize(0,1) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!24, !25, !26, !27, !28, !29, !30}
!llvm.ident = !{!31}
!llvm.errno.tbaa = !{!32}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !8, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "pack.c", directory: ".", checksumkind: CSK_MD5, checksum: "2eb750a02893bc67519a2facd6bec44f")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !1, line: 6, baseType: !4, size: 32, elements: !5)
!4 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!5 = !{!6, !7}
!6 = !DIEnumerator(name: "LONGEST", value: 3)
!7 = !DIEnumerator(name: "MORE", value: 128)
!8 = !{!9, !14, !16, !20, !21}
!9 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint8_t", file: !10, line: 24, baseType: !11)
!10 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-uintn.h", directory: "", checksumkind: CSK_MD5, checksum: "2bf2ae53c58c01b1a1b9383b5195125c")
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint8_t", file: !12, line: 38, baseType: !13)
!12 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!13 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!14 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint32_t", file: !10, line: 26, baseType: !15)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint32_t", file: !12, line: 42, baseType: !4)
!16 = !DIDerivedType(tag: DW_TAG_typedef, name: "int16_t", file: !17, line: 25, baseType: !18)
!17 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-intn.h", directory: "", checksumkind: CSK_MD5, checksum: "55bcbdc3159515ebd91d351a70d505f4")
!18 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int16_t", file: !12, line: 39, baseType: !19)
!19 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!20 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!21 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !17, line: 26, baseType: !22)
!22 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !12, line: 41, baseType: !23)
!23 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!24 = !{i32 7, !"Dwarf Version", i32 5}
!25 = !{i32 2, !"Debug Info Version", i32 3}
!26 = !{i32 1, !"wchar_size", i32 4}
!27 = !{i32 8, !"PIC Level", i32 2}
!28 = !{i32 7, !"PIE Level", i32 2}
!29 = !{i32 7, !"uwtable", i32 2}
!30 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!31 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!32 = !{!33, !33, i64 0}
!33 = !{!"int", !34, i64 0}
!34 = !{!"omnipotent char", !35, i64 0}
!35 = !{!"Simple C/C++ TBAA"}
!36 = distinct !DISubprogram(name: "pack_encode", scope: !1, file: !1, line: 12, type: !37, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !46, keyInstructions: true)
!37 = !DISubroutineType(types: !38)
!38 = !{!39, !40, !42, !45}
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!40 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !41, size: 64)
!41 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !16)
!42 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !43, line: 18, baseType: !44)
!43 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!44 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!45 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!46 = !{!47, !48, !49, !50, !51, !52, !53, !55}
!47 = !DILocalVariable(name: "samples", arg: 1, scope: !36, file: !1, line: 12, type: !40)
!48 = !DILocalVariable(name: "count", arg: 2, scope: !36, file: !1, line: 12, type: !42)
!49 = !DILocalVariable(name: "size", arg: 3, scope: !36, file: !1, line: 12, type: !45)
!50 = !DILocalVariable(name: "bytes", scope: !36, file: !1, line: 13, type: !39)
!51 = !DILocalVariable(name: "used", scope: !36, file: !1, line: 16, type: !42)
!52 = !DILocalVariable(name: "last", scope: !36, file: !1, line: 17, type: !21)
!53 = !DILocalVariable(name: "i", scope: !54, file: !1, line: 18, type: !42)
!54 = distinct !DILexicalBlock(scope: !36, file: !1, line: 18, column: 5)
!55 = !DILocalVariable(name: "code", scope: !56, file: !1, line: 19, type: !14)
!56 = distinct !DILexicalBlock(scope: !57, file: !1, line: 18, column: 40)
!57 = distinct !DILexicalBlock(scope: !54, file: !1, line: 18, column: 5)
!58 = !DILocation(line: 0, scope: !36)
!59 = !DILocation(line: 13, column: 22, scope: !36, atomGroup: 1, atomRank: 2)
!60 = !DILocation(line: 14, column: 10, scope: !61, atomGroup: 2, atomRank: 2)
!61 = distinct !DILexicalBlock(scope: !36, file: !1, line: 14, column: 9)
!62 = !DILocation(line: 14, column: 9, scope: !61, atomGroup: 2, atomRank: 1)
!63 = !DILocation(line: 0, scope: !54)
!64 = !DILocation(line: 18, column: 26, scope: !57, atomGroup: 27, atomRank: 1)
!65 = !DILocation(line: 18, column: 5, scope: !54, atomGroup: 28, atomRank: 1)
!66 = !DILocation(line: 25, column: 11, scope: !36, atomGroup: 21, atomRank: 1)
!67 = !{!68, !68, i64 0}
!68 = !{!"long", !34, i64 0}
!69 = !DILocation(line: 19, column: 30, scope: !56)
!70 = !{!71, !71, i64 0}
!71 = !{!"short", !34, i64 0}
!72 = !DILocation(line: 19, column: 41, scope: !56)
!73 = !DILocalVariable(name: "step", arg: 1, scope: !74, file: !1, line: 9, type: !21)
!74 = distinct !DISubprogram(name: "fold", scope: !1, file: !1, line: 9, type: !75, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !77, keyInstructions: true)
!75 = !DISubroutineType(types: !76)
!76 = !{!14, !21}
!77 = !{!73}
!78 = !DILocation(line: 0, scope: !74, inlinedAt: !79)
!79 = distinct !DILocation(line: 19, column: 25, scope: !56)
!80 = !DILocation(line: 9, column: 45, scope: !74, inlinedAt: !79, atomGroup: 2, atomRank: 1)
!81 = !DILocation(line: 0, scope: !56)
!82 = !DILocation(line: 20, column: 21, scope: !83, atomGroup: 25, atomRank: 1)
!83 = distinct !DILexicalBlock(scope: !84, file: !1, line: 20, column: 9)
!84 = distinct !DILexicalBlock(scope: !56, file: !1, line: 20, column: 9)
!85 = !DILocation(line: 20, column: 9, scope: !84, atomGroup: 26, atomRank: 1)
!86 = !DILocation(line: 21, column: 29, scope: !83, atomGroup: 12, atomRank: 2)
!87 = !DILocation(line: 21, column: 23, scope: !83, atomGroup: 13, atomRank: 2)
!88 = !DILocation(line: 21, column: 13, scope: !83)
!89 = !DILocation(line: 21, column: 27, scope: !83, atomGroup: 12, atomRank: 1)
!90 = !{!34, !34, i64 0}
!91 = !DILocation(line: 20, column: 35, scope: !83, atomGroup: 14, atomRank: 2)
!92 = !DILocation(line: 20, column: 21, scope: !83, atomGroup: 10, atomRank: 1)
!93 = !DILocation(line: 20, column: 9, scope: !84, atomGroup: 11, atomRank: 1)
!94 = distinct !{!94, !95, !96, !97}
!95 = !DILocation(line: 20, column: 9, scope: !84)
!96 = !DILocation(line: 21, column: 50, scope: !84)
!97 = !{!"llvm.loop.mustprogress"}
!98 = !DILocation(line: 22, column: 25, scope: !56, atomGroup: 16, atomRank: 2)
!99 = !DILocation(line: 22, column: 19, scope: !56, atomGroup: 17, atomRank: 2)
!100 = !DILocation(line: 22, column: 9, scope: !56)
!101 = !DILocation(line: 22, column: 23, scope: !56, atomGroup: 16, atomRank: 1)
!102 = !DILocation(line: 18, column: 36, scope: !57, atomGroup: 19, atomRank: 2)
!103 = !DILocation(line: 18, column: 26, scope: !57, atomGroup: 7, atomRank: 1)
!104 = !DILocation(line: 18, column: 5, scope: !54, atomGroup: 8, atomRank: 1)
!105 = distinct !{!105, !106, !107, !97}
!106 = !DILocation(line: 18, column: 5, scope: !54)
!107 = !DILocation(line: 24, column: 5, scope: !54)
!108 = !DILocation(line: 27, column: 1, scope: !36, atomGroup: 23, atomRank: 1)
!109 = !DISubprogram(name: "calloc", scope: !110, file: !110, line: 556, type: !111, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!110 = !DIFile(filename: "/usr/include/stdlib.h", directory: "", checksumkind: CSK_MD5, checksum: "4b47dc81a92f1fe77a152c0aac236718")
!111 = !DISubroutineType(types: !112)
!112 = !{!113, !42, !42}
!113 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!114 = distinct !DISubprogram(name: "pack_decode", scope: !1, file: !1, line: 29, type: !115, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !120, keyInstructions: true)
!115 = !DISubroutineType(types: !116)
!116 = !{!20, !117, !42, !118, !42}
!117 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!118 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !119, size: 64)
!119 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!120 = !{!121, !122, !123, !124, !125, !126, !127, !129, !132}
!121 = !DILocalVariable(name: "out", arg: 1, scope: !114, file: !1, line: 29, type: !117)
!122 = !DILocalVariable(name: "capacity", arg: 2, scope: !114, file: !1, line: 29, type: !42)
!123 = !DILocalVariable(name: "bytes", arg: 3, scope: !114, file: !1, line: 29, type: !118)
!124 = !DILocalVariable(name: "size", arg: 4, scope: !114, file: !1, line: 29, type: !42)
!125 = !DILocalVariable(name: "written", scope: !114, file: !1, line: 30, type: !42)
!126 = !DILocalVariable(name: "last", scope: !114, file: !1, line: 31, type: !21)
!127 = !DILocalVariable(name: "at", scope: !128, file: !1, line: 32, type: !42)
!128 = distinct !DILexicalBlock(scope: !114, file: !1, line: 32, column: 5)
!129 = !DILocalVariable(name: "code", scope: !130, file: !1, line: 33, type: !14)
!130 = distinct !DILexicalBlock(scope: !131, file: !1, line: 32, column: 37)
!131 = distinct !DILexicalBlock(scope: !128, file: !1, line: 32, column: 5)
!132 = !DILocalVariable(name: "part", scope: !133, file: !1, line: 34, type: !23)
!133 = distinct !DILexicalBlock(scope: !130, file: !1, line: 34, column: 9)
!134 = !DILocation(line: 0, scope: !114)
!135 = !DILocation(line: 0, scope: !128)
!136 = !DILocation(line: 32, column: 28, scope: !131, atomGroup: 30, atomRank: 1)
!137 = !DILocation(line: 32, column: 5, scope: !128, atomGroup: 31, atomRank: 1)
!138 = !DILocation(line: 0, scope: !133)
!139 = !DILocation(line: 0, scope: !130)
!140 = !DILocation(line: 37, column: 32, scope: !141)
!141 = distinct !DILexicalBlock(scope: !142, file: !1, line: 34, column: 37)
!142 = distinct !DILexicalBlock(scope: !133, file: !1, line: 34, column: 9)
!143 = !DILocation(line: 37, column: 42, scope: !141)
!144 = !DILocation(line: 38, column: 27, scope: !145, atomGroup: 12, atomRank: 2)
!145 = distinct !DILexicalBlock(scope: !141, file: !1, line: 38, column: 17)
!146 = !DILocation(line: 38, column: 31, scope: !145, atomGroup: 13, atomRank: 2)
!147 = !DILocation(line: 38, column: 17, scope: !145, atomGroup: 13, atomRank: 1)
!148 = !DILocation(line: 35, column: 20, scope: !149, atomGroup: 8, atomRank: 2)
!149 = distinct !DILexicalBlock(scope: !141, file: !1, line: 35, column: 17)
!150 = !DILocation(line: 35, column: 28, scope: !149, atomGroup: 8, atomRank: 1)
!151 = distinct !{!151, !152, !153}
!152 = !DILocation(line: 34, column: 9, scope: !133)
!153 = !DILocation(line: 40, column: 9, scope: !133)
!154 = !DILocation(line: 37, column: 51, scope: !141)
!155 = !DILocation(line: 37, column: 18, scope: !141, atomGroup: 32, atomRank: 2)
!156 = !DILocation(line: 38, column: 27, scope: !145, atomGroup: 33, atomRank: 2)
!157 = !DILocation(line: 38, column: 31, scope: !145, atomGroup: 34, atomRank: 2)
!158 = !DILocation(line: 38, column: 17, scope: !145, atomGroup: 34, atomRank: 1)
!159 = !DILocation(line: 35, column: 20, scope: !149, atomGroup: 36, atomRank: 2)
!160 = !DILocation(line: 35, column: 28, scope: !149, atomGroup: 36, atomRank: 1)
!161 = !DILocation(line: 37, column: 18, scope: !141, atomGroup: 37, atomRank: 2)
!162 = !DILocation(line: 38, column: 27, scope: !145, atomGroup: 38, atomRank: 2)
!163 = !DILocation(line: 38, column: 31, scope: !145, atomGroup: 39, atomRank: 2)
!164 = !DILocation(line: 38, column: 17, scope: !145, atomGroup: 39, atomRank: 1)
!165 = !DILocation(line: 37, column: 18, scope: !141, atomGroup: 11, atomRank: 2)
!166 = !DILocalVariable(name: "code", arg: 1, scope: !167, file: !1, line: 10, type: !14)
!167 = distinct !DISubprogram(name: "unfold", scope: !1, file: !1, line: 10, type: !168, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !170, keyInstructions: true)
!168 = !DISubroutineType(types: !169)
!169 = !{!21, !14}
!170 = !{!166}
!171 = !DILocation(line: 0, scope: !167, inlinedAt: !172)
!172 = distinct !DILocation(line: 43, column: 17, scope: !130)
!173 = !DILocation(line: 10, column: 52, scope: !167, inlinedAt: !172)
!174 = !DILocation(line: 10, column: 52, scope: !167, inlinedAt: !172, atomGroup: 2, atomRank: 2)
!175 = !DILocation(line: 10, column: 47, scope: !167, inlinedAt: !172, atomGroup: 2, atomRank: 1)
!176 = !DILocation(line: 43, column: 14, scope: !130, atomGroup: 19, atomRank: 2)
!177 = !DILocation(line: 44, column: 26, scope: !130, atomGroup: 20, atomRank: 2)
!178 = !DILocation(line: 44, column: 20, scope: !130, atomGroup: 21, atomRank: 2)
!179 = !DILocation(line: 44, column: 9, scope: !130)
!180 = !DILocation(line: 44, column: 24, scope: !130, atomGroup: 20, atomRank: 1)
!181 = !DILocation(line: 32, column: 28, scope: !131, atomGroup: 4, atomRank: 1)
!182 = !DILocation(line: 32, column: 5, scope: !128, atomGroup: 5, atomRank: 1)
!183 = distinct !{!183, !184, !185, !97}
!184 = !DILocation(line: 32, column: 5, scope: !128)
!185 = !DILocation(line: 45, column: 5, scope: !128)
!186 = !DILocation(line: 47, column: 1, scope: !114, atomGroup: 24, atomRank: 1)
