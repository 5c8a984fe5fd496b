; ModuleID = 'mix.c'
source_filename = "mix.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @mix_add(ptr noalias noundef %bus, ptr noalias noundef %voice, i64 noundef %count, i32 noundef %gain) #0 !dbg !17 {
entry:
  %bus.addr = alloca ptr, align 8
  %voice.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %gain.addr = alloca i32, align 4
  %i = alloca i64, align 8
  %sum = alloca i32, align 4
  store ptr %bus, ptr %bus.addr, align 8
    #dbg_declare(ptr %bus.addr, !30, !DIExpression(), !31)
  store ptr %voice, ptr %voice.addr, align 8
    #dbg_declare(ptr %voice.addr, !32, !DIExpression(), !33)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !34, !DIExpression(), !35)
  store i32 %gain, ptr %gain.addr, align 4
    #dbg_declare(ptr %gain.addr, !36, !DIExpression(), !37)
    #dbg_declare(ptr %i, !38, !DIExpression(), !40)
  store i64 0, ptr %i, align 8, !dbg !40
  br label %for.cond, !dbg !41

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !42
  %1 = load i64, ptr %count.addr, align 8, !dbg !44
  %cmp = icmp ult i64 %0, %1, !dbg !45
  br i1 %cmp, label %for.body, label %for.end, !dbg !46

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %sum, !47, !DIExpression(), !52)
  %2 = load ptr, ptr %bus.addr, align 8, !dbg !53
  %3 = load i64, ptr %i, align 8, !dbg !54
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !53
  %4 = load i16, ptr %arrayidx, align 2, !dbg !53
  %conv = sext i16 %4 to i32, !dbg !53
  %5 = load ptr, ptr %voice.addr, align 8, !dbg !55
  %6 = load i64, ptr %i, align 8, !dbg !56
  %arrayidx1 = getelementptr inbounds nuw i16, ptr %5, i64 %6, !dbg !55
  %7 = load i16, ptr %arrayidx1, align 2, !dbg !55
  %conv2 = sext i16 %7 to i32, !dbg !55
  %8 = load i32, ptr %gain.addr, align 4, !dbg !57
  %mul = mul nsw i32 %conv2, %8, !dbg !58
  %shr = ashr i32 %mul, 8, !dbg !59
  %add = add nsw i32 %conv, %shr, !dbg !60
  store i32 %add, ptr %sum, align 4, !dbg !52
  %9 = load i32, ptr %sum, align 4, !dbg !61
  %call = call signext i16 @tone_clamp(i32 noundef %9), !dbg !62
  %10 = load ptr, ptr %bus.addr, align 8, !dbg !63
  %11 = load i64, ptr %i, align 8, !dbg !64
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %10, i64 %11, !dbg !63
  store i16 %call, ptr %arrayidx3, align 2, !dbg !65
  br label %for.inc, !dbg !66

for.inc:                                          ; preds = %for.body
  %12 = load i64, ptr %i, align 8, !dbg !67
  %inc = add i64 %12, 1, !dbg !67
  store i64 %inc, ptr %i, align 8, !dbg !67
  br label %for.cond, !dbg !68, !llvm.loop !69

for.end:                                          ; preds = %for.cond
  ret void, !dbg !72
}

; Function Attrs: noinline nounwind optnone uwtable
define internal signext i16 @tone_clamp(i32 noundef %level) #0 !dbg !73 {
entry:
  %level.addr = alloca i32, align 4
  store i32 %level, ptr %level.addr, align 4
    #dbg_declare(ptr %level.addr, !77, !DIExpression(), !78)
  %0 = load i32, ptr %level.addr, align 4, !dbg !79
  %cmp = icmp sgt i32 %0, 32767, !dbg !80
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !79

cond.true:                                        ; preds = %entry
  br label %cond.end5, !dbg !79

cond.false:                                       ; preds = %entry
  %1 = load i32, ptr %level.addr, align 4, !dbg !81
  %cmp1 = icmp slt i32 %1, -32768, !dbg !82
  br i1 %cmp1, label %cond.true2, label %cond.false3, !dbg !81

cond.true2:                                       ; preds = %cond.false
  br label %cond.end, !dbg !81

cond.false3:                                      ; preds = %cond.false
  %2 = load i32, ptr %level.addr, align 4, !dbg !83
  %conv = trunc i32 %2 to i16, !dbg !84
  %conv4 = sext i16 %conv to i32, !dbg !84
  br label %cond.end, !dbg !81

cond.end:                                         ; preds = %cond.false3, %cond.true2
  %cond = phi i32 [ -32768, %cond.true2 ], [ %conv4, %cond.false3 ], !dbg !81
  br label %cond.end5, !dbg !79

cond.end5:                                        ; preds = %cond.end, %cond.true
  %cond6 = phi i32 [ 32767, %cond.true ], [ %cond, %cond.end ], !dbg !79
  %conv7 = trunc i32 %cond6 to i16, !dbg !79
  ret i16 %conv7, !dbg !85
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @mix_peak(ptr noundef %samples, i64 noundef %count) #0 !dbg !86 {
entry:
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %peak = alloca i32, align 4
  %i = alloca i64, align 8
  %level = alloca i32, align 4
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !89, !DIExpression(), !90)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !91, !DIExpression(), !92)
    #dbg_declare(ptr %peak, !93, !DIExpression(), !94)
  store i32 0, ptr %peak, align 4, !dbg !94
    #dbg_declare(ptr %i, !95, !DIExpression(), !97)
  store i64 0, ptr %i, align 8, !dbg !97
  br label %for.cond, !dbg !98

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !99
  %1 = load i64, ptr %count.addr, align 8, !dbg !101
  %cmp = icmp ult i64 %0, %1, !dbg !102
  br i1 %cmp, label %for.body, label %for.end, !dbg !103

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %level, !104, !DIExpression(), !107)
  %2 = load ptr, ptr %samples.addr, align 8, !dbg !108
  %3 = load i64, ptr %i, align 8, !dbg !109
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !108
  %4 = load i16, ptr %arrayidx, align 2, !dbg !108
  %conv = sext i16 %4 to i32, !dbg !108
  %cmp1 = icmp slt i32 %conv, 0, !dbg !110
  br i1 %cmp1, label %cond.true, label %cond.false, !dbg !108

cond.true:                                        ; preds = %for.body
  %5 = load ptr, ptr %samples.addr, align 8, !dbg !111
  %6 = load i64, ptr %i, align 8, !dbg !112
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %5, i64 %6, !dbg !111
  %7 = load i16, ptr %arrayidx3, align 2, !dbg !111
  %conv4 = sext i16 %7 to i32, !dbg !111
  %sub = sub nsw i32 0, %conv4, !dbg !113
  br label %cond.end, !dbg !108

cond.false:                                       ; preds = %for.body
  %8 = load ptr, ptr %samples.addr, align 8, !dbg !114
  %9 = load i64, ptr %i, align 8, !dbg !115
  %arrayidx5 = getelementptr inbounds nuw i16, ptr %8, i64 %9, !dbg !114
  %10 = load i16, ptr %arrayidx5, align 2, !dbg !114
  %conv6 = sext i16 %10 to i32, !dbg !114
  br label %cond.end, !dbg !108

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %sub, %cond.true ], [ %conv6, %cond.false ], !dbg !108
  store i32 %cond, ptr %level, align 4, !dbg !107
  %11 = load i32, ptr %level, align 4, !dbg !116
  %12 = load i32, ptr %peak, align 4, !dbg !118
  %cmp7 = icmp sgt i32 %11, %12, !dbg !119
  br i1 %cmp7, label %if.then, label %if.end, !dbg !119

if.then:                                          ; preds = %cond.end
  %13 = load i32, ptr %level, align 4, !dbg !120
  store i32 %13, ptr %peak, align 4, !dbg !121
  br label %if.end, !dbg !122

if.end:                                           ; preds = %if.then, %cond.end
  br label %for.inc, !dbg !123

for.inc:                                          ; preds = %if.end
  %14 = load i64, ptr %i, align 8, !dbg !124
  %inc = add i64 %14, 1, !dbg !124
  store i64 %inc, ptr %i, align 8, !dbg !124
  br label %for.cond, !dbg !125, !llvm.loop !126

for.end:                                          ; preds = %for.cond
  %15 = load i32, ptr %peak, align 4, !dbg !128
  ret i32 %15, !dbg !129
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @mix_fade_out(ptr noundef %samples, i64 noundef %count) #0 !dbg !130 {
entry:
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %i = alloca i64, align 8
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !133, !DIExpression(), !134)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !135, !DIExpression(), !136)
    #dbg_declare(ptr %i, !137, !DIExpression(), !139)
  store i64 0, ptr %i, align 8, !dbg !139
  br label %for.cond, !dbg !140

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !141
  %1 = load i64, ptr %count.addr, align 8, !dbg !143
  %cmp = icmp ult i64 %0, %1, !dbg !144
  br i1 %cmp, label %for.body, label %for.end, !dbg !145

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %samples.addr, align 8, !dbg !146
  %3 = load i64, ptr %i, align 8, !dbg !147
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !146
  %4 = load i16, ptr %arrayidx, align 2, !dbg !146
  %conv = sext i16 %4 to i64, !dbg !146
  %5 = load i64, ptr %count.addr, align 8, !dbg !148
  %sub = sub i64 %5, 1, !dbg !149
  %6 = load i64, ptr %i, align 8, !dbg !150
  %sub1 = sub i64 %sub, %6, !dbg !151
  %mul = mul nsw i64 %conv, %sub1, !dbg !152
  %7 = load i64, ptr %count.addr, align 8, !dbg !153
  %div = sdiv i64 %mul, %7, !dbg !154
  %conv2 = trunc i64 %div to i16, !dbg !155
  %8 = load ptr, ptr %samples.addr, align 8, !dbg !156
  %9 = load i64, ptr %i, align 8, !dbg !157
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %8, i64 %9, !dbg !156
  store i16 %conv2, ptr %arrayidx3, align 2, !dbg !158
  br label %for.inc, !dbg !156

for.inc:                                          ; preds = %for.body
  %10 = load i64, ptr %i, align 8, !dbg !159
  %inc = add i64 %10, 1, !dbg !159
  store i64 %inc, ptr %i, align 8, !dbg !159
  br label %for.cond, !dbg !160, !llvm.loop !161

for.end:                                          ; preds = %for.cond
  ret void, !dbg !163
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9, !10, !11, !12, !13, !14, !15}
!llvm.ident = !{!16}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "mix.c", directory: ".", checksumkind: CSK_MD5, checksum: "00fecc543ab680a3c973e555b5d4c7f1")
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
!15 = !{i32 7, !"frame-pointer", i32 2}
!16 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!17 = distinct !DISubprogram(name: "mix_add", scope: !1, file: !1, line: 6, type: !18, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !29)
!18 = !DISubroutineType(types: !19)
!19 = !{null, !20, !22, !25, !28}
!20 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !21)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !3, size: 64)
!22 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !23)
!23 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !24, size: 64)
!24 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !3)
!25 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !26, line: 18, baseType: !27)
!26 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!27 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!28 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!29 = !{}
!30 = !DILocalVariable(name: "bus", arg: 1, scope: !17, file: !1, line: 6, type: !20)
!31 = !DILocation(line: 6, column: 32, scope: !17)
!32 = !DILocalVariable(name: "voice", arg: 2, scope: !17, file: !1, line: 6, type: !22)
!33 = !DILocation(line: 6, column: 61, scope: !17)
!34 = !DILocalVariable(name: "count", arg: 3, scope: !17, file: !1, line: 6, type: !25)
!35 = !DILocation(line: 6, column: 75, scope: !17)
!36 = !DILocalVariable(name: "gain", arg: 4, scope: !17, file: !1, line: 6, type: !28)
!37 = !DILocation(line: 6, column: 86, scope: !17)
!38 = !DILocalVariable(name: "i", scope: !39, file: !1, line: 7, type: !25)
!39 = distinct !DILexicalBlock(scope: !17, file: !1, line: 7, column: 5)
!40 = !DILocation(line: 7, column: 17, scope: !39)
!41 = !DILocation(line: 7, column: 10, scope: !39)
!42 = !DILocation(line: 7, column: 24, scope: !43)
!43 = distinct !DILexicalBlock(scope: !39, file: !1, line: 7, column: 5)
!44 = !DILocation(line: 7, column: 28, scope: !43)
!45 = !DILocation(line: 7, column: 26, scope: !43)
!46 = !DILocation(line: 7, column: 5, scope: !39)
!47 = !DILocalVariable(name: "sum", scope: !48, file: !1, line: 8, type: !49)
!48 = distinct !DILexicalBlock(scope: !43, file: !1, line: 7, column: 40)
!49 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !50)
!50 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !4, line: 26, baseType: !51)
!51 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !6, line: 41, baseType: !28)
!52 = !DILocation(line: 8, column: 23, scope: !48)
!53 = !DILocation(line: 8, column: 29, scope: !48)
!54 = !DILocation(line: 8, column: 33, scope: !48)
!55 = !DILocation(line: 8, column: 39, scope: !48)
!56 = !DILocation(line: 8, column: 45, scope: !48)
!57 = !DILocation(line: 8, column: 50, scope: !48)
!58 = !DILocation(line: 8, column: 48, scope: !48)
!59 = !DILocation(line: 8, column: 55, scope: !48)
!60 = !DILocation(line: 8, column: 36, scope: !48)
!61 = !DILocation(line: 9, column: 29, scope: !48)
!62 = !DILocation(line: 9, column: 18, scope: !48)
!63 = !DILocation(line: 9, column: 9, scope: !48)
!64 = !DILocation(line: 9, column: 13, scope: !48)
!65 = !DILocation(line: 9, column: 16, scope: !48)
!66 = !DILocation(line: 10, column: 5, scope: !48)
!67 = !DILocation(line: 7, column: 36, scope: !43)
!68 = !DILocation(line: 7, column: 5, scope: !43)
!69 = distinct !{!69, !46, !70, !71}
!70 = !DILocation(line: 10, column: 5, scope: !39)
!71 = !{!"llvm.loop.mustprogress"}
!72 = !DILocation(line: 11, column: 1, scope: !17)
!73 = distinct !DISubprogram(name: "tone_clamp", scope: !74, file: !74, line: 10, type: !75, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !29)
!74 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "ca4da532391663b5aa73f2c00c7ec1d0")
!75 = !DISubroutineType(types: !76)
!76 = !{!3, !50}
!77 = !DILocalVariable(name: "level", arg: 1, scope: !73, file: !74, line: 10, type: !50)
!78 = !DILocation(line: 10, column: 42, scope: !73)
!79 = !DILocation(line: 11, column: 12, scope: !73)
!80 = !DILocation(line: 11, column: 18, scope: !73)
!81 = !DILocation(line: 11, column: 44, scope: !73)
!82 = !DILocation(line: 11, column: 50, scope: !73)
!83 = !DILocation(line: 11, column: 85, scope: !73)
!84 = !DILocation(line: 11, column: 76, scope: !73)
!85 = !DILocation(line: 11, column: 5, scope: !73)
!86 = distinct !DISubprogram(name: "mix_peak", scope: !1, file: !1, line: 13, type: !87, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !29)
!87 = !DISubroutineType(types: !88)
!88 = !{!28, !23, !25}
!89 = !DILocalVariable(name: "samples", arg: 1, scope: !86, file: !1, line: 13, type: !23)
!90 = !DILocation(line: 13, column: 29, scope: !86)
!91 = !DILocalVariable(name: "count", arg: 2, scope: !86, file: !1, line: 13, type: !25)
!92 = !DILocation(line: 13, column: 45, scope: !86)
!93 = !DILocalVariable(name: "peak", scope: !86, file: !1, line: 14, type: !28)
!94 = !DILocation(line: 14, column: 9, scope: !86)
!95 = !DILocalVariable(name: "i", scope: !96, file: !1, line: 15, type: !25)
!96 = distinct !DILexicalBlock(scope: !86, file: !1, line: 15, column: 5)
!97 = !DILocation(line: 15, column: 17, scope: !96)
!98 = !DILocation(line: 15, column: 10, scope: !96)
!99 = !DILocation(line: 15, column: 24, scope: !100)
!100 = distinct !DILexicalBlock(scope: !96, file: !1, line: 15, column: 5)
!101 = !DILocation(line: 15, column: 28, scope: !100)
!102 = !DILocation(line: 15, column: 26, scope: !100)
!103 = !DILocation(line: 15, column: 5, scope: !96)
!104 = !DILocalVariable(name: "level", scope: !105, file: !1, line: 16, type: !106)
!105 = distinct !DILexicalBlock(scope: !100, file: !1, line: 15, column: 40)
!106 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !28)
!107 = !DILocation(line: 16, column: 19, scope: !105)
!108 = !DILocation(line: 16, column: 27, scope: !105)
!109 = !DILocation(line: 16, column: 35, scope: !105)
!110 = !DILocation(line: 16, column: 38, scope: !105)
!111 = !DILocation(line: 16, column: 45, scope: !105)
!112 = !DILocation(line: 16, column: 53, scope: !105)
!113 = !DILocation(line: 16, column: 44, scope: !105)
!114 = !DILocation(line: 16, column: 58, scope: !105)
!115 = !DILocation(line: 16, column: 66, scope: !105)
!116 = !DILocation(line: 17, column: 13, scope: !117)
!117 = distinct !DILexicalBlock(scope: !105, file: !1, line: 17, column: 13)
!118 = !DILocation(line: 17, column: 21, scope: !117)
!119 = !DILocation(line: 17, column: 19, scope: !117)
!120 = !DILocation(line: 18, column: 20, scope: !117)
!121 = !DILocation(line: 18, column: 18, scope: !117)
!122 = !DILocation(line: 18, column: 13, scope: !117)
!123 = !DILocation(line: 19, column: 5, scope: !105)
!124 = !DILocation(line: 15, column: 36, scope: !100)
!125 = !DILocation(line: 15, column: 5, scope: !100)
!126 = distinct !{!126, !103, !127, !71}
!127 = !DILocation(line: 19, column: 5, scope: !96)
!128 = !DILocation(line: 20, column: 12, scope: !86)
!129 = !DILocation(line: 20, column: 5, scope: !86)
!130 = distinct !DISubprogram(name: "mix_fade_out", scope: !1, file: !1, line: 23, type: !131, scopeLine: 23, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !29)
!131 = !DISubroutineType(types: !132)
!132 = !{null, !21, !25}
!133 = !DILocalVariable(name: "samples", arg: 1, scope: !130, file: !1, line: 23, type: !21)
!134 = !DILocation(line: 23, column: 28, scope: !130)
!135 = !DILocalVariable(name: "count", arg: 2, scope: !130, file: !1, line: 23, type: !25)
!136 = !DILocation(line: 23, column: 44, scope: !130)
!137 = !DILocalVariable(name: "i", scope: !138, file: !1, line: 24, type: !25)
!138 = distinct !DILexicalBlock(scope: !130, file: !1, line: 24, column: 5)
!139 = !DILocation(line: 24, column: 17, scope: !138)
!140 = !DILocation(line: 24, column: 10, scope: !138)
!141 = !DILocation(line: 24, column: 24, scope: !142)
!142 = distinct !DILexicalBlock(scope: !138, file: !1, line: 24, column: 5)
!143 = !DILocation(line: 24, column: 28, scope: !142)
!144 = !DILocation(line: 24, column: 26, scope: !142)
!145 = !DILocation(line: 24, column: 5, scope: !138)
!146 = !DILocation(line: 25, column: 32, scope: !142)
!147 = !DILocation(line: 25, column: 40, scope: !142)
!148 = !DILocation(line: 25, column: 52, scope: !142)
!149 = !DILocation(line: 25, column: 58, scope: !142)
!150 = !DILocation(line: 25, column: 64, scope: !142)
!151 = !DILocation(line: 25, column: 62, scope: !142)
!152 = !DILocation(line: 25, column: 43, scope: !142)
!153 = !DILocation(line: 25, column: 75, scope: !142)
!154 = !DILocation(line: 25, column: 67, scope: !142)
!155 = !DILocation(line: 25, column: 22, scope: !142)
!156 = !DILocation(line: 25, column: 9, scope: !142)
!157 = !DILocation(line: 25, column: 17, scope: !142)
!158 = !DILocation(line: 25, column: 20, scope: !142)
!159 = !DILocation(line: 24, column: 36, scope: !142)
!160 = !DILocation(line: 24, column: 5, scope: !142)
!161 = distinct !{!161, !145, !162, !71}
!162 = !DILocation(line: 25, column: 80, scope: !138)
!163 = !DILocation(line: 26, column: 1, scope: !130)
