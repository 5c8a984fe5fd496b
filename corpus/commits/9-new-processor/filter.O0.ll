; ModuleID = 'filter.c'
source_filename = "filter.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Smoother = type { i32, i32 }

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @filter_smooth(ptr noundef %smoother, ptr noundef %samples, i64 noundef %count) #0 !dbg !22 {
entry:
  %smoother.addr = alloca ptr, align 8
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %level = alloca i32, align 4
  %i = alloca i64, align 8
  store ptr %smoother, ptr %smoother.addr, align 8
    #dbg_declare(ptr %smoother.addr, !39, !DIExpression(), !40)
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !41, !DIExpression(), !42)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !43, !DIExpression(), !44)
    #dbg_declare(ptr %level, !45, !DIExpression(), !46)
  %0 = load ptr, ptr %smoother.addr, align 8, !dbg !47
  %level1 = getelementptr inbounds nuw %struct.Smoother, ptr %0, i32 0, i32 0, !dbg !48
  %1 = load i32, ptr %level1, align 4, !dbg !48
  store i32 %1, ptr %level, align 4, !dbg !46
    #dbg_declare(ptr %i, !49, !DIExpression(), !51)
  store i64 0, ptr %i, align 8, !dbg !51
  br label %for.cond, !dbg !52

for.cond:                                         ; preds = %for.inc, %entry
  %2 = load i64, ptr %i, align 8, !dbg !53
  %3 = load i64, ptr %count.addr, align 8, !dbg !55
  %cmp = icmp ult i64 %2, %3, !dbg !56
  br i1 %cmp, label %for.body, label %for.end, !dbg !57

for.body:                                         ; preds = %for.cond
  %4 = load ptr, ptr %samples.addr, align 8, !dbg !58
  %5 = load i64, ptr %i, align 8, !dbg !60
  %arrayidx = getelementptr inbounds nuw i16, ptr %4, i64 %5, !dbg !58
  %6 = load i16, ptr %arrayidx, align 2, !dbg !58
  %conv = sext i16 %6 to i32, !dbg !58
  %7 = load i32, ptr %level, align 4, !dbg !61
  %sub = sub nsw i32 %conv, %7, !dbg !62
  %8 = load ptr, ptr %smoother.addr, align 8, !dbg !63
  %response = getelementptr inbounds nuw %struct.Smoother, ptr %8, i32 0, i32 1, !dbg !64
  %9 = load i32, ptr %response, align 4, !dbg !64
  %mul = mul nsw i32 %sub, %9, !dbg !65
  %div = sdiv i32 %mul, 256, !dbg !66
  %10 = load i32, ptr %level, align 4, !dbg !67
  %add = add nsw i32 %10, %div, !dbg !67
  store i32 %add, ptr %level, align 4, !dbg !67
  %11 = load i32, ptr %level, align 4, !dbg !68
  %call = call signext i16 @tone_clamp(i32 noundef %11), !dbg !69
  %12 = load ptr, ptr %samples.addr, align 8, !dbg !70
  %13 = load i64, ptr %i, align 8, !dbg !71
  %arrayidx2 = getelementptr inbounds nuw i16, ptr %12, i64 %13, !dbg !70
  store i16 %call, ptr %arrayidx2, align 2, !dbg !72
  br label %for.inc, !dbg !73

for.inc:                                          ; preds = %for.body
  %14 = load i64, ptr %i, align 8, !dbg !74
  %inc = add i64 %14, 1, !dbg !74
  store i64 %inc, ptr %i, align 8, !dbg !74
  br label %for.cond, !dbg !75, !llvm.loop !76

for.end:                                          ; preds = %for.cond
  %15 = load i32, ptr %level, align 4, !dbg !79
  %16 = load ptr, ptr %smoother.addr, align 8, !dbg !80
  %level3 = getelementptr inbounds nuw %struct.Smoother, ptr %16, i32 0, i32 0, !dbg !81
  store i32 %15, ptr %level3, align 4, !dbg !82
  %17 = load i32, ptr %level, align 4, !dbg !83
  ret i32 %17, !dbg !84
}

; Function Attrs: noinline nounwind optnone uwtable
define internal signext i16 @tone_clamp(i32 noundef %level) #0 !dbg !85 {
entry:
  %level.addr = alloca i32, align 4
  store i32 %level, ptr %level.addr, align 4
    #dbg_declare(ptr %level.addr, !88, !DIExpression(), !89)
  %0 = load i32, ptr %level.addr, align 4, !dbg !90
  %cmp = icmp sgt i32 %0, 32767, !dbg !91
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !90

cond.true:                                        ; preds = %entry
  br label %cond.end5, !dbg !90

cond.false:                                       ; preds = %entry
  %1 = load i32, ptr %level.addr, align 4, !dbg !92
  %cmp1 = icmp slt i32 %1, -32768, !dbg !93
  br i1 %cmp1, label %cond.true2, label %cond.false3, !dbg !92

cond.true2:                                       ; preds = %cond.false
  br label %cond.end, !dbg !92

cond.false3:                                      ; preds = %cond.false
  %2 = load i32, ptr %level.addr, align 4, !dbg !94
  %conv = trunc i32 %2 to i16, !dbg !95
  %conv4 = sext i16 %conv to i32, !dbg !95
  br label %cond.end, !dbg !92

cond.end:                                         ; preds = %cond.false3, %cond.true2
  %cond = phi i32 [ -32768, %cond.true2 ], [ %conv4, %cond.false3 ], !dbg !92
  br label %cond.end5, !dbg !90

cond.end5:                                        ; preds = %cond.end, %cond.true
  %cond6 = phi i32 [ 32767, %cond.true ], [ %cond, %cond.end ], !dbg !90
  %conv7 = trunc i32 %cond6 to i16, !dbg !90
  ret i16 %conv7, !dbg !96
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i64 @filter_halve(ptr noundef %out, ptr noundef %samples, i64 noundef %count) #0 !dbg !97 {
entry:
  %out.addr = alloca ptr, align 8
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %before = alloca i32, align 4
  %written = alloca i64, align 8
  %i = alloca i64, align 8
  store ptr %out, ptr %out.addr, align 8
    #dbg_declare(ptr %out.addr, !102, !DIExpression(), !103)
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !104, !DIExpression(), !105)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !106, !DIExpression(), !107)
    #dbg_declare(ptr %before, !108, !DIExpression(), !109)
  %0 = load i64, ptr %count.addr, align 8, !dbg !110
  %tobool = icmp ne i64 %0, 0, !dbg !110
  br i1 %tobool, label %cond.true, label %cond.false, !dbg !110

cond.true:                                        ; preds = %entry
  %1 = load ptr, ptr %samples.addr, align 8, !dbg !111
  %arrayidx = getelementptr inbounds i16, ptr %1, i64 0, !dbg !111
  %2 = load i16, ptr %arrayidx, align 2, !dbg !111
  %conv = sext i16 %2 to i32, !dbg !111
  br label %cond.end, !dbg !110

cond.false:                                       ; preds = %entry
  br label %cond.end, !dbg !110

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %conv, %cond.true ], [ 0, %cond.false ], !dbg !110
  store i32 %cond, ptr %before, align 4, !dbg !109
    #dbg_declare(ptr %written, !112, !DIExpression(), !113)
  store i64 0, ptr %written, align 8, !dbg !113
    #dbg_declare(ptr %i, !114, !DIExpression(), !116)
  store i64 0, ptr %i, align 8, !dbg !116
  br label %for.cond, !dbg !117

for.cond:                                         ; preds = %for.inc, %cond.end
  %3 = load i64, ptr %i, align 8, !dbg !118
  %add = add i64 %3, 1, !dbg !120
  %4 = load i64, ptr %count.addr, align 8, !dbg !121
  %cmp = icmp ult i64 %add, %4, !dbg !122
  br i1 %cmp, label %for.body, label %for.end, !dbg !123

for.body:                                         ; preds = %for.cond
  %5 = load i32, ptr %before, align 4, !dbg !124
  %6 = load ptr, ptr %samples.addr, align 8, !dbg !126
  %7 = load i64, ptr %i, align 8, !dbg !127
  %arrayidx2 = getelementptr inbounds nuw i16, ptr %6, i64 %7, !dbg !126
  %8 = load i16, ptr %arrayidx2, align 2, !dbg !126
  %conv3 = sext i16 %8 to i32, !dbg !126
  %9 = load ptr, ptr %samples.addr, align 8, !dbg !128
  %10 = load i64, ptr %i, align 8, !dbg !129
  %add4 = add i64 %10, 1, !dbg !130
  %arrayidx5 = getelementptr inbounds nuw i16, ptr %9, i64 %add4, !dbg !128
  %11 = load i16, ptr %arrayidx5, align 2, !dbg !128
  %conv6 = sext i16 %11 to i32, !dbg !128
  %call = call signext i16 @blend(i32 noundef %5, i32 noundef %conv3, i32 noundef %conv6), !dbg !131
  %12 = load ptr, ptr %out.addr, align 8, !dbg !132
  %13 = load i64, ptr %written, align 8, !dbg !133
  %inc = add i64 %13, 1, !dbg !133
  store i64 %inc, ptr %written, align 8, !dbg !133
  %arrayidx7 = getelementptr inbounds nuw i16, ptr %12, i64 %13, !dbg !132
  store i16 %call, ptr %arrayidx7, align 2, !dbg !134
  %14 = load ptr, ptr %samples.addr, align 8, !dbg !135
  %15 = load i64, ptr %i, align 8, !dbg !136
  %add8 = add i64 %15, 1, !dbg !137
  %arrayidx9 = getelementptr inbounds nuw i16, ptr %14, i64 %add8, !dbg !135
  %16 = load i16, ptr %arrayidx9, align 2, !dbg !135
  %conv10 = sext i16 %16 to i32, !dbg !135
  store i32 %conv10, ptr %before, align 4, !dbg !138
  br label %for.inc, !dbg !139

for.inc:                                          ; preds = %for.body
  %17 = load i64, ptr %i, align 8, !dbg !140
  %add11 = add i64 %17, 2, !dbg !140
  store i64 %add11, ptr %i, align 8, !dbg !140
  br label %for.cond, !dbg !141, !llvm.loop !142

for.end:                                          ; preds = %for.cond
  %18 = load i64, ptr %written, align 8, !dbg !144
  ret i64 %18, !dbg !145
}

; Function Attrs: noinline nounwind optnone uwtable
define internal signext i16 @blend(i32 noundef %before, i32 noundef %middle, i32 noundef %after) #0 !dbg !146 {
entry:
  %before.addr = alloca i32, align 4
  %middle.addr = alloca i32, align 4
  %after.addr = alloca i32, align 4
  %sum = alloca i32, align 4
  store i32 %before, ptr %before.addr, align 4
    #dbg_declare(ptr %before.addr, !149, !DIExpression(), !150)
  store i32 %middle, ptr %middle.addr, align 4
    #dbg_declare(ptr %middle.addr, !151, !DIExpression(), !152)
  store i32 %after, ptr %after.addr, align 4
    #dbg_declare(ptr %after.addr, !153, !DIExpression(), !154)
    #dbg_declare(ptr %sum, !155, !DIExpression(), !157)
  %0 = load i32, ptr %before.addr, align 4, !dbg !158
  %1 = load i32, ptr %middle.addr, align 4, !dbg !159
  %mul = mul nsw i32 2, %1, !dbg !160
  %add = add nsw i32 %0, %mul, !dbg !161
  %2 = load i32, ptr %after.addr, align 4, !dbg !162
  %add1 = add nsw i32 %add, %2, !dbg !163
  store i32 %add1, ptr %sum, align 4, !dbg !157
  %3 = load i32, ptr %sum, align 4, !dbg !164
  %shr = ashr i32 %3, 2, !dbg !165
  %conv = trunc i32 %shr to i16, !dbg !166
  ret i16 %conv, !dbg !167
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!14, !15, !16, !17, !18, !19, !20}
!llvm.ident = !{!21}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !8, splitDebugInlining: false, nameTableKind: None)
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
!20 = !{i32 7, !"frame-pointer", i32 2}
!21 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!22 = distinct !DISubprogram(name: "filter_smooth", scope: !1, file: !1, line: 4, type: !23, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !38)
!23 = !DISubroutineType(types: !24)
!24 = !{!25, !26, !34, !35}
!25 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!26 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !27, size: 64)
!27 = !DIDerivedType(tag: DW_TAG_typedef, name: "Smoother", file: !4, line: 26, baseType: !28)
!28 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !4, line: 23, size: 64, elements: !29)
!29 = !{!30, !33}
!30 = !DIDerivedType(tag: DW_TAG_member, name: "level", scope: !28, file: !4, line: 24, baseType: !31, size: 32)
!31 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !10, line: 26, baseType: !32)
!32 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !12, line: 41, baseType: !25)
!33 = !DIDerivedType(tag: DW_TAG_member, name: "response", scope: !28, file: !4, line: 25, baseType: !31, size: 32, offset: 32)
!34 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!35 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !36, line: 18, baseType: !37)
!36 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!37 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!38 = !{}
!39 = !DILocalVariable(name: "smoother", arg: 1, scope: !22, file: !1, line: 4, type: !26)
!40 = !DILocation(line: 4, column: 29, scope: !22)
!41 = !DILocalVariable(name: "samples", arg: 2, scope: !22, file: !1, line: 4, type: !34)
!42 = !DILocation(line: 4, column: 48, scope: !22)
!43 = !DILocalVariable(name: "count", arg: 3, scope: !22, file: !1, line: 4, type: !35)
!44 = !DILocation(line: 4, column: 64, scope: !22)
!45 = !DILocalVariable(name: "level", scope: !22, file: !1, line: 5, type: !31)
!46 = !DILocation(line: 5, column: 13, scope: !22)
!47 = !DILocation(line: 5, column: 21, scope: !22)
!48 = !DILocation(line: 5, column: 31, scope: !22)
!49 = !DILocalVariable(name: "i", scope: !50, file: !1, line: 6, type: !35)
!50 = distinct !DILexicalBlock(scope: !22, file: !1, line: 6, column: 5)
!51 = !DILocation(line: 6, column: 17, scope: !50)
!52 = !DILocation(line: 6, column: 10, scope: !50)
!53 = !DILocation(line: 6, column: 24, scope: !54)
!54 = distinct !DILexicalBlock(scope: !50, file: !1, line: 6, column: 5)
!55 = !DILocation(line: 6, column: 28, scope: !54)
!56 = !DILocation(line: 6, column: 26, scope: !54)
!57 = !DILocation(line: 6, column: 5, scope: !50)
!58 = !DILocation(line: 7, column: 19, scope: !59)
!59 = distinct !DILexicalBlock(scope: !54, file: !1, line: 6, column: 40)
!60 = !DILocation(line: 7, column: 27, scope: !59)
!61 = !DILocation(line: 7, column: 32, scope: !59)
!62 = !DILocation(line: 7, column: 30, scope: !59)
!63 = !DILocation(line: 7, column: 41, scope: !59)
!64 = !DILocation(line: 7, column: 51, scope: !59)
!65 = !DILocation(line: 7, column: 39, scope: !59)
!66 = !DILocation(line: 7, column: 60, scope: !59)
!67 = !DILocation(line: 7, column: 15, scope: !59)
!68 = !DILocation(line: 8, column: 33, scope: !59)
!69 = !DILocation(line: 8, column: 22, scope: !59)
!70 = !DILocation(line: 8, column: 9, scope: !59)
!71 = !DILocation(line: 8, column: 17, scope: !59)
!72 = !DILocation(line: 8, column: 20, scope: !59)
!73 = !DILocation(line: 9, column: 5, scope: !59)
!74 = !DILocation(line: 6, column: 36, scope: !54)
!75 = !DILocation(line: 6, column: 5, scope: !54)
!76 = distinct !{!76, !57, !77, !78}
!77 = !DILocation(line: 9, column: 5, scope: !50)
!78 = !{!"llvm.loop.mustprogress"}
!79 = !DILocation(line: 10, column: 23, scope: !22)
!80 = !DILocation(line: 10, column: 5, scope: !22)
!81 = !DILocation(line: 10, column: 15, scope: !22)
!82 = !DILocation(line: 10, column: 21, scope: !22)
!83 = !DILocation(line: 11, column: 12, scope: !22)
!84 = !DILocation(line: 11, column: 5, scope: !22)
!85 = distinct !DISubprogram(name: "tone_clamp", scope: !4, file: !4, line: 10, type: !86, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !38)
!86 = !DISubroutineType(types: !87)
!87 = !{!9, !31}
!88 = !DILocalVariable(name: "level", arg: 1, scope: !85, file: !4, line: 10, type: !31)
!89 = !DILocation(line: 10, column: 42, scope: !85)
!90 = !DILocation(line: 11, column: 12, scope: !85)
!91 = !DILocation(line: 11, column: 18, scope: !85)
!92 = !DILocation(line: 11, column: 44, scope: !85)
!93 = !DILocation(line: 11, column: 50, scope: !85)
!94 = !DILocation(line: 11, column: 85, scope: !85)
!95 = !DILocation(line: 11, column: 76, scope: !85)
!96 = !DILocation(line: 11, column: 5, scope: !85)
!97 = distinct !DISubprogram(name: "filter_halve", scope: !1, file: !1, line: 19, type: !98, scopeLine: 19, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !38)
!98 = !DISubroutineType(types: !99)
!99 = !{!35, !34, !100, !35}
!100 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !101, size: 64)
!101 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!102 = !DILocalVariable(name: "out", arg: 1, scope: !97, file: !1, line: 19, type: !34)
!103 = !DILocation(line: 19, column: 30, scope: !97)
!104 = !DILocalVariable(name: "samples", arg: 2, scope: !97, file: !1, line: 19, type: !100)
!105 = !DILocation(line: 19, column: 50, scope: !97)
!106 = !DILocalVariable(name: "count", arg: 3, scope: !97, file: !1, line: 19, type: !35)
!107 = !DILocation(line: 19, column: 66, scope: !97)
!108 = !DILocalVariable(name: "before", scope: !97, file: !1, line: 20, type: !25)
!109 = !DILocation(line: 20, column: 9, scope: !97)
!110 = !DILocation(line: 20, column: 18, scope: !97)
!111 = !DILocation(line: 20, column: 26, scope: !97)
!112 = !DILocalVariable(name: "written", scope: !97, file: !1, line: 21, type: !35)
!113 = !DILocation(line: 21, column: 12, scope: !97)
!114 = !DILocalVariable(name: "i", scope: !115, file: !1, line: 22, type: !35)
!115 = distinct !DILexicalBlock(scope: !97, file: !1, line: 22, column: 5)
!116 = !DILocation(line: 22, column: 17, scope: !115)
!117 = !DILocation(line: 22, column: 10, scope: !115)
!118 = !DILocation(line: 22, column: 24, scope: !119)
!119 = distinct !DILexicalBlock(scope: !115, file: !1, line: 22, column: 5)
!120 = !DILocation(line: 22, column: 26, scope: !119)
!121 = !DILocation(line: 22, column: 32, scope: !119)
!122 = !DILocation(line: 22, column: 30, scope: !119)
!123 = !DILocation(line: 22, column: 5, scope: !115)
!124 = !DILocation(line: 23, column: 32, scope: !125)
!125 = distinct !DILexicalBlock(scope: !119, file: !1, line: 22, column: 47)
!126 = !DILocation(line: 23, column: 40, scope: !125)
!127 = !DILocation(line: 23, column: 48, scope: !125)
!128 = !DILocation(line: 23, column: 52, scope: !125)
!129 = !DILocation(line: 23, column: 60, scope: !125)
!130 = !DILocation(line: 23, column: 62, scope: !125)
!131 = !DILocation(line: 23, column: 26, scope: !125)
!132 = !DILocation(line: 23, column: 9, scope: !125)
!133 = !DILocation(line: 23, column: 20, scope: !125)
!134 = !DILocation(line: 23, column: 24, scope: !125)
!135 = !DILocation(line: 24, column: 18, scope: !125)
!136 = !DILocation(line: 24, column: 26, scope: !125)
!137 = !DILocation(line: 24, column: 28, scope: !125)
!138 = !DILocation(line: 24, column: 16, scope: !125)
!139 = !DILocation(line: 25, column: 5, scope: !125)
!140 = !DILocation(line: 22, column: 41, scope: !119)
!141 = !DILocation(line: 22, column: 5, scope: !119)
!142 = distinct !{!142, !123, !143, !78}
!143 = !DILocation(line: 25, column: 5, scope: !115)
!144 = !DILocation(line: 26, column: 12, scope: !97)
!145 = !DILocation(line: 26, column: 5, scope: !97)
!146 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 14, type: !147, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !38)
!147 = !DISubroutineType(types: !148)
!148 = !{!9, !25, !25, !25}
!149 = !DILocalVariable(name: "before", arg: 1, scope: !146, file: !1, line: 14, type: !25)
!150 = !DILocation(line: 14, column: 26, scope: !146)
!151 = !DILocalVariable(name: "middle", arg: 2, scope: !146, file: !1, line: 14, type: !25)
!152 = !DILocation(line: 14, column: 38, scope: !146)
!153 = !DILocalVariable(name: "after", arg: 3, scope: !146, file: !1, line: 14, type: !25)
!154 = !DILocation(line: 14, column: 50, scope: !146)
!155 = !DILocalVariable(name: "sum", scope: !146, file: !1, line: 15, type: !156)
!156 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!157 = !DILocation(line: 15, column: 15, scope: !146)
!158 = !DILocation(line: 15, column: 21, scope: !146)
!159 = !DILocation(line: 15, column: 34, scope: !146)
!160 = !DILocation(line: 15, column: 32, scope: !146)
!161 = !DILocation(line: 15, column: 28, scope: !146)
!162 = !DILocation(line: 15, column: 43, scope: !146)
!163 = !DILocation(line: 15, column: 41, scope: !146)
!164 = !DILocation(line: 16, column: 22, scope: !146)
!165 = !DILocation(line: 16, column: 26, scope: !146)
!166 = !DILocation(line: 16, column: 12, scope: !146)
!167 = !DILocation(line: 16, column: 5, scope: !146)
