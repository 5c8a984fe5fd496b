; ModuleID = 'patch.c'
source_filename = "patch.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: noinline nounwind optnone uwtable
define weak dso_local i64 @irlens_concrete(i64 noundef %value) #0 !dbg !28 {
entry:
  %value.addr = alloca i64, align 8
  store i64 %value, ptr %value.addr, align 8
    #dbg_declare(ptr %value.addr, !34, !DIExpression(), !35)
  %0 = load i64, ptr %value.addr, align 8, !dbg !36
  ret i64 %0, !dbg !37
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @patch_apply(ptr noundef %patch, ptr noundef %samples, i64 noundef %count) #0 !dbg !38 {
entry:
  %patch.addr = alloca ptr, align 8
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %i = alloca i64, align 8
  %level = alloca i32, align 4
  %pc = alloca i32, align 4
  %operand = alloca i32, align 4
  %opcode = alloca i64, align 8
  store ptr %patch, ptr %patch.addr, align 8
    #dbg_declare(ptr %patch.addr, !47, !DIExpression(), !48)
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !49, !DIExpression(), !50)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !51, !DIExpression(), !52)
    #dbg_declare(ptr %i, !53, !DIExpression(), !55)
  store i64 0, ptr %i, align 8, !dbg !55
  br label %for.cond, !dbg !56

for.cond:                                         ; preds = %for.inc27, %entry
  %0 = load i64, ptr %i, align 8, !dbg !57
  %1 = load i64, ptr %count.addr, align 8, !dbg !59
  %cmp = icmp ult i64 %0, %1, !dbg !60
  br i1 %cmp, label %for.body, label %for.end28, !dbg !61

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %level, !62, !DIExpression(), !67)
  %2 = load ptr, ptr %samples.addr, align 8, !dbg !68
  %3 = load i64, ptr %i, align 8, !dbg !69
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !68
  %4 = load i16, ptr %arrayidx, align 2, !dbg !68
  %conv = sext i16 %4 to i32, !dbg !68
  store i32 %conv, ptr %level, align 4, !dbg !67
    #dbg_declare(ptr %pc, !70, !DIExpression(), !72)
  store i32 0, ptr %pc, align 4, !dbg !72
  br label %for.cond1, !dbg !73

for.cond1:                                        ; preds = %for.inc, %for.body
    #dbg_declare(ptr %operand, !74, !DIExpression(), !78)
  %5 = load ptr, ptr %patch.addr, align 8, !dbg !79
  %6 = load i32, ptr %pc, align 4, !dbg !80
  %add = add nsw i32 %6, 1, !dbg !81
  %idxprom = sext i32 %add to i64, !dbg !79
  %arrayidx2 = getelementptr inbounds i16, ptr %5, i64 %idxprom, !dbg !79
  %7 = load i16, ptr %arrayidx2, align 2, !dbg !79
  %conv3 = sext i16 %7 to i32, !dbg !79
  store i32 %conv3, ptr %operand, align 4, !dbg !78
    #dbg_declare(ptr %opcode, !82, !DIExpression(), !84)
  %8 = load ptr, ptr %patch.addr, align 8, !dbg !85
  %9 = load i32, ptr %pc, align 4, !dbg !86
  %idxprom4 = sext i32 %9 to i64, !dbg !85
  %arrayidx5 = getelementptr inbounds i16, ptr %8, i64 %idxprom4, !dbg !85
  %10 = load i16, ptr %arrayidx5, align 2, !dbg !85
  %conv6 = sext i16 %10 to i64, !dbg !85
  %call = call i64 @irlens_concrete(i64 noundef %conv6) #1, !dbg !87
  store i64 %call, ptr %opcode, align 8, !dbg !84
  %11 = load i64, ptr %opcode, align 8, !dbg !88
  %cmp7 = icmp eq i64 %11, 3, !dbg !90
  br i1 %cmp7, label %if.then, label %if.end, !dbg !90

if.then:                                          ; preds = %for.cond1
  br label %for.end, !dbg !91

if.end:                                           ; preds = %for.cond1
  %12 = load i64, ptr %opcode, align 8, !dbg !92
  %cmp9 = icmp eq i64 %12, 0, !dbg !94
  br i1 %cmp9, label %if.then11, label %if.else, !dbg !94

if.then11:                                        ; preds = %if.end
  %13 = load i32, ptr %level, align 4, !dbg !95
  %14 = load i32, ptr %operand, align 4, !dbg !96
  %mul = mul nsw i32 %13, %14, !dbg !97
  %div = sdiv i32 %mul, 256, !dbg !98
  store i32 %div, ptr %level, align 4, !dbg !99
  br label %if.end23, !dbg !100

if.else:                                          ; preds = %if.end
  %15 = load i64, ptr %opcode, align 8, !dbg !101
  %cmp12 = icmp eq i64 %15, 1, !dbg !103
  br i1 %cmp12, label %if.then14, label %if.else16, !dbg !103

if.then14:                                        ; preds = %if.else
  %16 = load i32, ptr %operand, align 4, !dbg !104
  %17 = load i32, ptr %level, align 4, !dbg !105
  %add15 = add nsw i32 %17, %16, !dbg !105
  store i32 %add15, ptr %level, align 4, !dbg !105
  br label %if.end22, !dbg !106

if.else16:                                        ; preds = %if.else
  %18 = load i32, ptr %level, align 4, !dbg !107
  %19 = load i32, ptr %operand, align 4, !dbg !109
  %cmp17 = icmp slt i32 %18, %19, !dbg !110
  br i1 %cmp17, label %if.then19, label %if.end21, !dbg !110

if.then19:                                        ; preds = %if.else16
  %20 = load i32, ptr %pc, align 4, !dbg !111
  %add20 = add nsw i32 %20, 4, !dbg !111
  store i32 %add20, ptr %pc, align 4, !dbg !111
  br label %if.end21, !dbg !112

if.end21:                                         ; preds = %if.then19, %if.else16
  br label %if.end22

if.end22:                                         ; preds = %if.end21, %if.then14
  br label %if.end23

if.end23:                                         ; preds = %if.end22, %if.then11
  br label %for.inc, !dbg !113

for.inc:                                          ; preds = %if.end23
  %21 = load i32, ptr %pc, align 4, !dbg !114
  %add24 = add nsw i32 %21, 2, !dbg !114
  store i32 %add24, ptr %pc, align 4, !dbg !114
  br label %for.cond1, !dbg !115, !llvm.loop !116

for.end:                                          ; preds = %if.then
  %22 = load i32, ptr %level, align 4, !dbg !119
  %call25 = call signext i16 @tone_clamp(i32 noundef %22), !dbg !120
  %23 = load ptr, ptr %samples.addr, align 8, !dbg !121
  %24 = load i64, ptr %i, align 8, !dbg !122
  %arrayidx26 = getelementptr inbounds nuw i16, ptr %23, i64 %24, !dbg !121
  store i16 %call25, ptr %arrayidx26, align 2, !dbg !123
  br label %for.inc27, !dbg !124

for.inc27:                                        ; preds = %for.end
  %25 = load i64, ptr %i, align 8, !dbg !125
  %inc = add i64 %25, 1, !dbg !125
  store i64 %inc, ptr %i, align 8, !dbg !125
  br label %for.cond, !dbg !126, !llvm.loop !127

for.end28:                                        ; preds = %for.cond
  ret void, !dbg !130
}

; Function Attrs: noinline nounwind optnone uwtable
define internal signext i16 @tone_clamp(i32 noundef %level) #0 !dbg !131 {
entry:
  %level.addr = alloca i32, align 4
  store i32 %level, ptr %level.addr, align 4
    #dbg_declare(ptr %level.addr, !134, !DIExpression(), !135)
  %0 = load i32, ptr %level.addr, align 4, !dbg !136
  %cmp = icmp sgt i32 %0, 32767, !dbg !137
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !136

cond.true:                                        ; preds = %entry
  br label %cond.end5, !dbg !136

cond.false:                                       ; preds = %entry
  %1 = load i32, ptr %level.addr, align 4, !dbg !138
  %cmp1 = icmp slt i32 %1, -32768, !dbg !139
  br i1 %cmp1, label %cond.true2, label %cond.false3, !dbg !138

cond.true2:                                       ; preds = %cond.false
  br label %cond.end, !dbg !138

cond.false3:                                      ; preds = %cond.false
  %2 = load i32, ptr %level.addr, align 4, !dbg !140
  %conv = trunc i32 %2 to i16, !dbg !141
  %conv4 = sext i16 %conv to i32, !dbg !141
  br label %cond.end, !dbg !138

cond.end:                                         ; preds = %cond.false3, %cond.true2
  %cond = phi i32 [ -32768, %cond.true2 ], [ %conv4, %cond.false3 ], !dbg !138
  br label %cond.end5, !dbg !136

cond.end5:                                        ; preds = %cond.end, %cond.true
  %cond6 = phi i32 [ 32767, %cond.true ], [ %cond, %cond.end ], !dbg !136
  %conv7 = trunc i32 %cond6 to i16, !dbg !136
  ret i16 %conv7, !dbg !142
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!20, !21, !22, !23, !24, !25, !26}
!llvm.ident = !{!27}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !14, splitDebugInlining: false, nameTableKind: None)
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
!26 = !{i32 7, !"frame-pointer", i32 2}
!27 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!28 = distinct !DISubprogram(name: "irlens_concrete", scope: !29, file: !29, line: 13, type: !30, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !33)
!29 = !DIFile(filename: "./irlens_concrete.h", directory: ".", checksumkind: CSK_MD5, checksum: "0dbc10019e1937d84996374c81800a80")
!30 = !DISubroutineType(types: !31)
!31 = !{!32, !32}
!32 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!33 = !{}
!34 = !DILocalVariable(name: "value", arg: 1, scope: !28, file: !29, line: 13, type: !32)
!35 = !DILocation(line: 13, column: 59, scope: !28)
!36 = !DILocation(line: 13, column: 75, scope: !28)
!37 = !DILocation(line: 13, column: 68, scope: !28)
!38 = distinct !DISubprogram(name: "patch_apply", scope: !1, file: !1, line: 9, type: !39, scopeLine: 9, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !33)
!39 = !DISubroutineType(types: !40)
!40 = !{null, !41, !43, !44}
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!42 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!43 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!44 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !45, line: 18, baseType: !46)
!45 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!46 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!47 = !DILocalVariable(name: "patch", arg: 1, scope: !38, file: !1, line: 9, type: !41)
!48 = !DILocation(line: 9, column: 33, scope: !38)
!49 = !DILocalVariable(name: "samples", arg: 2, scope: !38, file: !1, line: 9, type: !43)
!50 = !DILocation(line: 9, column: 49, scope: !38)
!51 = !DILocalVariable(name: "count", arg: 3, scope: !38, file: !1, line: 9, type: !44)
!52 = !DILocation(line: 9, column: 65, scope: !38)
!53 = !DILocalVariable(name: "i", scope: !54, file: !1, line: 10, type: !44)
!54 = distinct !DILexicalBlock(scope: !38, file: !1, line: 10, column: 5)
!55 = !DILocation(line: 10, column: 17, scope: !54)
!56 = !DILocation(line: 10, column: 10, scope: !54)
!57 = !DILocation(line: 10, column: 24, scope: !58)
!58 = distinct !DILexicalBlock(scope: !54, file: !1, line: 10, column: 5)
!59 = !DILocation(line: 10, column: 28, scope: !58)
!60 = !DILocation(line: 10, column: 26, scope: !58)
!61 = !DILocation(line: 10, column: 5, scope: !54)
!62 = !DILocalVariable(name: "level", scope: !63, file: !1, line: 11, type: !64)
!63 = distinct !DILexicalBlock(scope: !58, file: !1, line: 10, column: 40)
!64 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !16, line: 26, baseType: !65)
!65 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !18, line: 41, baseType: !66)
!66 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!67 = !DILocation(line: 11, column: 17, scope: !63)
!68 = !DILocation(line: 11, column: 25, scope: !63)
!69 = !DILocation(line: 11, column: 33, scope: !63)
!70 = !DILocalVariable(name: "pc", scope: !71, file: !1, line: 12, type: !66)
!71 = distinct !DILexicalBlock(scope: !63, file: !1, line: 12, column: 9)
!72 = !DILocation(line: 12, column: 18, scope: !71)
!73 = !DILocation(line: 12, column: 14, scope: !71)
!74 = !DILocalVariable(name: "operand", scope: !75, file: !1, line: 13, type: !77)
!75 = distinct !DILexicalBlock(scope: !76, file: !1, line: 12, column: 36)
!76 = distinct !DILexicalBlock(scope: !71, file: !1, line: 12, column: 9)
!77 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !64)
!78 = !DILocation(line: 13, column: 27, scope: !75)
!79 = !DILocation(line: 13, column: 37, scope: !75)
!80 = !DILocation(line: 13, column: 43, scope: !75)
!81 = !DILocation(line: 13, column: 46, scope: !75)
!82 = !DILocalVariable(name: "opcode", scope: !75, file: !1, line: 14, type: !83)
!83 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !32)
!84 = !DILocation(line: 14, column: 24, scope: !75)
!85 = !DILocation(line: 14, column: 49, scope: !75)
!86 = !DILocation(line: 14, column: 55, scope: !75)
!87 = !DILocation(line: 14, column: 33, scope: !75)
!88 = !DILocation(line: 15, column: 17, scope: !89)
!89 = distinct !DILexicalBlock(scope: !75, file: !1, line: 15, column: 17)
!90 = !DILocation(line: 15, column: 24, scope: !89)
!91 = !DILocation(line: 16, column: 17, scope: !89)
!92 = !DILocation(line: 17, column: 17, scope: !93)
!93 = distinct !DILexicalBlock(scope: !75, file: !1, line: 17, column: 17)
!94 = !DILocation(line: 17, column: 24, scope: !93)
!95 = !DILocation(line: 18, column: 25, scope: !93)
!96 = !DILocation(line: 18, column: 33, scope: !93)
!97 = !DILocation(line: 18, column: 31, scope: !93)
!98 = !DILocation(line: 18, column: 41, scope: !93)
!99 = !DILocation(line: 18, column: 23, scope: !93)
!100 = !DILocation(line: 18, column: 17, scope: !93)
!101 = !DILocation(line: 19, column: 22, scope: !102)
!102 = distinct !DILexicalBlock(scope: !93, file: !1, line: 19, column: 22)
!103 = !DILocation(line: 19, column: 29, scope: !102)
!104 = !DILocation(line: 20, column: 26, scope: !102)
!105 = !DILocation(line: 20, column: 23, scope: !102)
!106 = !DILocation(line: 20, column: 17, scope: !102)
!107 = !DILocation(line: 21, column: 22, scope: !108)
!108 = distinct !DILexicalBlock(scope: !102, file: !1, line: 21, column: 22)
!109 = !DILocation(line: 21, column: 30, scope: !108)
!110 = !DILocation(line: 21, column: 28, scope: !108)
!111 = !DILocation(line: 22, column: 20, scope: !108)
!112 = !DILocation(line: 22, column: 17, scope: !108)
!113 = !DILocation(line: 23, column: 9, scope: !75)
!114 = !DILocation(line: 12, column: 30, scope: !76)
!115 = !DILocation(line: 12, column: 9, scope: !76)
!116 = distinct !{!116, !117, !118}
!117 = !DILocation(line: 12, column: 9, scope: !71)
!118 = !DILocation(line: 23, column: 9, scope: !71)
!119 = !DILocation(line: 24, column: 33, scope: !63)
!120 = !DILocation(line: 24, column: 22, scope: !63)
!121 = !DILocation(line: 24, column: 9, scope: !63)
!122 = !DILocation(line: 24, column: 17, scope: !63)
!123 = !DILocation(line: 24, column: 20, scope: !63)
!124 = !DILocation(line: 25, column: 5, scope: !63)
!125 = !DILocation(line: 10, column: 36, scope: !58)
!126 = !DILocation(line: 10, column: 5, scope: !58)
!127 = distinct !{!127, !61, !128, !129}
!128 = !DILocation(line: 25, column: 5, scope: !54)
!129 = !{!"llvm.loop.mustprogress"}
!130 = !DILocation(line: 26, column: 1, scope: !38)
!131 = distinct !DISubprogram(name: "tone_clamp", scope: !11, file: !11, line: 10, type: !132, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !33)
!132 = !DISubroutineType(types: !133)
!133 = !{!15, !64}
!134 = !DILocalVariable(name: "level", arg: 1, scope: !131, file: !11, line: 10, type: !64)
!135 = !DILocation(line: 10, column: 42, scope: !131)
!136 = !DILocation(line: 11, column: 12, scope: !131)
!137 = !DILocation(line: 11, column: 18, scope: !131)
!138 = !DILocation(line: 11, column: 44, scope: !131)
!139 = !DILocation(line: 11, column: 50, scope: !131)
!140 = !DILocation(line: 11, column: 85, scope: !131)
!141 = !DILocation(line: 11, column: 76, scope: !131)
!142 = !DILocation(line: 11, column: 5, scope: !131)
