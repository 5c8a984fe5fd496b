; ModuleID = 'mix.c'
source_filename = "mix.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@clip_handler = internal global ptr null, align 8, !dbg !0

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @mix_on_clip(ptr noundef %handler) #0 !dbg !26 {
entry:
  %handler.addr = alloca ptr, align 8
  store ptr %handler, ptr %handler.addr, align 8
    #dbg_declare(ptr %handler.addr, !30, !DIExpression(), !31)
  %0 = load ptr, ptr %handler.addr, align 8, !dbg !32
  store ptr %0, ptr @clip_handler, align 8, !dbg !33
  ret void, !dbg !34
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @mix_add(ptr noalias noundef %bus, ptr noalias noundef %voice, i64 noundef %count, i32 noundef %gain) #0 !dbg !35 {
entry:
  %bus.addr = alloca ptr, align 8
  %voice.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %gain.addr = alloca i32, align 4
  %i = alloca i64, align 8
  %sum = alloca i32, align 4
  store ptr %bus, ptr %bus.addr, align 8
    #dbg_declare(ptr %bus.addr, !44, !DIExpression(), !45)
  store ptr %voice, ptr %voice.addr, align 8
    #dbg_declare(ptr %voice.addr, !46, !DIExpression(), !47)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !48, !DIExpression(), !49)
  store i32 %gain, ptr %gain.addr, align 4
    #dbg_declare(ptr %gain.addr, !50, !DIExpression(), !51)
    #dbg_declare(ptr %i, !52, !DIExpression(), !54)
  store i64 0, ptr %i, align 8, !dbg !54
  br label %for.cond, !dbg !55

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !56
  %1 = load i64, ptr %count.addr, align 8, !dbg !58
  %cmp = icmp ult i64 %0, %1, !dbg !59
  br i1 %cmp, label %for.body, label %for.end, !dbg !60

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %sum, !61, !DIExpression(), !66)
  %2 = load ptr, ptr %bus.addr, align 8, !dbg !67
  %3 = load i64, ptr %i, align 8, !dbg !68
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !67
  %4 = load i16, ptr %arrayidx, align 2, !dbg !67
  %conv = sext i16 %4 to i32, !dbg !67
  %5 = load ptr, ptr %voice.addr, align 8, !dbg !69
  %6 = load i64, ptr %i, align 8, !dbg !70
  %arrayidx1 = getelementptr inbounds nuw i16, ptr %5, i64 %6, !dbg !69
  %7 = load i16, ptr %arrayidx1, align 2, !dbg !69
  %conv2 = sext i16 %7 to i32, !dbg !69
  %8 = load i32, ptr %gain.addr, align 4, !dbg !71
  %mul = mul nsw i32 %conv2, %8, !dbg !72
  %shr = ashr i32 %mul, 8, !dbg !73
  %add = add nsw i32 %conv, %shr, !dbg !74
  store i32 %add, ptr %sum, align 4, !dbg !66
  %9 = load i32, ptr %sum, align 4, !dbg !75
  %call = call signext i16 @tone_clamp(i32 noundef %9), !dbg !76
  %10 = load ptr, ptr %bus.addr, align 8, !dbg !77
  %11 = load i64, ptr %i, align 8, !dbg !78
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %10, i64 %11, !dbg !77
  store i16 %call, ptr %arrayidx3, align 2, !dbg !79
  %12 = load ptr, ptr %bus.addr, align 8, !dbg !80
  %13 = load i64, ptr %i, align 8, !dbg !82
  %arrayidx4 = getelementptr inbounds nuw i16, ptr %12, i64 %13, !dbg !80
  %14 = load i16, ptr %arrayidx4, align 2, !dbg !80
  %conv5 = sext i16 %14 to i32, !dbg !80
  %15 = load i32, ptr %sum, align 4, !dbg !83
  %cmp6 = icmp ne i32 %conv5, %15, !dbg !84
  br i1 %cmp6, label %land.lhs.true, label %if.end, !dbg !85

land.lhs.true:                                    ; preds = %for.body
  %16 = load ptr, ptr @clip_handler, align 8, !dbg !86
  %tobool = icmp ne ptr %16, null, !dbg !86
  br i1 %tobool, label %if.then, label %if.end, !dbg !85

if.then:                                          ; preds = %land.lhs.true
  %17 = load ptr, ptr @clip_handler, align 8, !dbg !87
  %18 = load i64, ptr %i, align 8, !dbg !88
  call void %17(i64 noundef %18), !dbg !87
  br label %if.end, !dbg !87

if.end:                                           ; preds = %if.then, %land.lhs.true, %for.body
  br label %for.inc, !dbg !89

for.inc:                                          ; preds = %if.end
  %19 = load i64, ptr %i, align 8, !dbg !90
  %inc = add i64 %19, 1, !dbg !90
  store i64 %inc, ptr %i, align 8, !dbg !90
  br label %for.cond, !dbg !91, !llvm.loop !92

for.end:                                          ; preds = %for.cond
  ret void, !dbg !95
}

; Function Attrs: noinline nounwind optnone uwtable
define internal signext i16 @tone_clamp(i32 noundef %level) #0 !dbg !96 {
entry:
  %level.addr = alloca i32, align 4
  store i32 %level, ptr %level.addr, align 4
    #dbg_declare(ptr %level.addr, !100, !DIExpression(), !101)
  %0 = load i32, ptr %level.addr, align 4, !dbg !102
  %cmp = icmp sgt i32 %0, 32767, !dbg !103
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !102

cond.true:                                        ; preds = %entry
  br label %cond.end5, !dbg !102

cond.false:                                       ; preds = %entry
  %1 = load i32, ptr %level.addr, align 4, !dbg !104
  %cmp1 = icmp slt i32 %1, -32768, !dbg !105
  br i1 %cmp1, label %cond.true2, label %cond.false3, !dbg !104

cond.true2:                                       ; preds = %cond.false
  br label %cond.end, !dbg !104

cond.false3:                                      ; preds = %cond.false
  %2 = load i32, ptr %level.addr, align 4, !dbg !106
  %conv = trunc i32 %2 to i16, !dbg !107
  %conv4 = sext i16 %conv to i32, !dbg !107
  br label %cond.end, !dbg !104

cond.end:                                         ; preds = %cond.false3, %cond.true2
  %cond = phi i32 [ -32768, %cond.true2 ], [ %conv4, %cond.false3 ], !dbg !104
  br label %cond.end5, !dbg !102

cond.end5:                                        ; preds = %cond.end, %cond.true
  %cond6 = phi i32 [ 32767, %cond.true ], [ %cond, %cond.end ], !dbg !102
  %conv7 = trunc i32 %cond6 to i16, !dbg !102
  ret i16 %conv7, !dbg !108
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @mix_peak(ptr noundef %samples, i64 noundef %count) #0 !dbg !109 {
entry:
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %peak = alloca i32, align 4
  %i = alloca i64, align 8
  %level = alloca i32, align 4
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !112, !DIExpression(), !113)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !114, !DIExpression(), !115)
    #dbg_declare(ptr %peak, !116, !DIExpression(), !117)
  store i32 0, ptr %peak, align 4, !dbg !117
    #dbg_declare(ptr %i, !118, !DIExpression(), !120)
  store i64 0, ptr %i, align 8, !dbg !120
  br label %for.cond, !dbg !121

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !122
  %1 = load i64, ptr %count.addr, align 8, !dbg !124
  %cmp = icmp ult i64 %0, %1, !dbg !125
  br i1 %cmp, label %for.body, label %for.end, !dbg !126

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %level, !127, !DIExpression(), !130)
  %2 = load ptr, ptr %samples.addr, align 8, !dbg !131
  %3 = load i64, ptr %i, align 8, !dbg !132
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !131
  %4 = load i16, ptr %arrayidx, align 2, !dbg !131
  %conv = sext i16 %4 to i32, !dbg !131
  %cmp1 = icmp slt i32 %conv, 0, !dbg !133
  br i1 %cmp1, label %cond.true, label %cond.false, !dbg !131

cond.true:                                        ; preds = %for.body
  %5 = load ptr, ptr %samples.addr, align 8, !dbg !134
  %6 = load i64, ptr %i, align 8, !dbg !135
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %5, i64 %6, !dbg !134
  %7 = load i16, ptr %arrayidx3, align 2, !dbg !134
  %conv4 = sext i16 %7 to i32, !dbg !134
  %sub = sub nsw i32 0, %conv4, !dbg !136
  br label %cond.end, !dbg !131

cond.false:                                       ; preds = %for.body
  %8 = load ptr, ptr %samples.addr, align 8, !dbg !137
  %9 = load i64, ptr %i, align 8, !dbg !138
  %arrayidx5 = getelementptr inbounds nuw i16, ptr %8, i64 %9, !dbg !137
  %10 = load i16, ptr %arrayidx5, align 2, !dbg !137
  %conv6 = sext i16 %10 to i32, !dbg !137
  br label %cond.end, !dbg !131

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %sub, %cond.true ], [ %conv6, %cond.false ], !dbg !131
  store i32 %cond, ptr %level, align 4, !dbg !130
  %11 = load i32, ptr %level, align 4, !dbg !139
  %12 = load i32, ptr %peak, align 4, !dbg !141
  %cmp7 = icmp sgt i32 %11, %12, !dbg !142
  br i1 %cmp7, label %if.then, label %if.end, !dbg !142

if.then:                                          ; preds = %cond.end
  %13 = load i32, ptr %level, align 4, !dbg !143
  store i32 %13, ptr %peak, align 4, !dbg !144
  br label %if.end, !dbg !145

if.end:                                           ; preds = %if.then, %cond.end
  br label %for.inc, !dbg !146

for.inc:                                          ; preds = %if.end
  %14 = load i64, ptr %i, align 8, !dbg !147
  %inc = add i64 %14, 1, !dbg !147
  store i64 %inc, ptr %i, align 8, !dbg !147
  br label %for.cond, !dbg !148, !llvm.loop !149

for.end:                                          ; preds = %for.cond
  %15 = load i32, ptr %peak, align 4, !dbg !151
  ret i32 %15, !dbg !152
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @mix_fade_out(ptr noundef %samples, i64 noundef %count) #0 !dbg !153 {
entry:
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %i = alloca i64, align 8
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !156, !DIExpression(), !157)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !158, !DIExpression(), !159)
    #dbg_declare(ptr %i, !160, !DIExpression(), !162)
  store i64 0, ptr %i, align 8, !dbg !162
  br label %for.cond, !dbg !163

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !164
  %1 = load i64, ptr %count.addr, align 8, !dbg !166
  %cmp = icmp ult i64 %0, %1, !dbg !167
  br i1 %cmp, label %for.body, label %for.end, !dbg !168

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %samples.addr, align 8, !dbg !169
  %3 = load i64, ptr %i, align 8, !dbg !170
  %arrayidx = getelementptr inbounds nuw i16, ptr %2, i64 %3, !dbg !169
  %4 = load i16, ptr %arrayidx, align 2, !dbg !169
  %conv = sext i16 %4 to i64, !dbg !169
  %5 = load i64, ptr %count.addr, align 8, !dbg !171
  %sub = sub i64 %5, 1, !dbg !172
  %6 = load i64, ptr %i, align 8, !dbg !173
  %sub1 = sub i64 %sub, %6, !dbg !174
  %mul = mul nsw i64 %conv, %sub1, !dbg !175
  %7 = load i64, ptr %count.addr, align 8, !dbg !176
  %div = sdiv i64 %mul, %7, !dbg !177
  %conv2 = trunc i64 %div to i16, !dbg !178
  %8 = load ptr, ptr %samples.addr, align 8, !dbg !179
  %9 = load i64, ptr %i, align 8, !dbg !180
  %arrayidx3 = getelementptr inbounds nuw i16, ptr %8, i64 %9, !dbg !179
  store i16 %conv2, ptr %arrayidx3, align 2, !dbg !181
  br label %for.inc, !dbg !179

for.inc:                                          ; preds = %for.body
  %10 = load i64, ptr %i, align 8, !dbg !182
  %inc = add i64 %10, 1, !dbg !182
  store i64 %inc, ptr %i, align 8, !dbg !182
  br label %for.cond, !dbg !183, !llvm.loop !184

for.end:                                          ; preds = %for.cond
  ret void, !dbg !186
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!18, !19, !20, !21, !22, !23, !24}
!llvm.ident = !{!25}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "clip_handler", scope: !2, file: !3, line: 4, type: !12, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !11, splitDebugInlining: false, nameTableKind: None)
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
!24 = !{i32 7, !"frame-pointer", i32 2}
!25 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!26 = distinct !DISubprogram(name: "mix_on_clip", scope: !3, file: !3, line: 6, type: !27, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !29)
!27 = !DISubroutineType(types: !28)
!28 = !{null, !12}
!29 = !{}
!30 = !DILocalVariable(name: "handler", arg: 1, scope: !26, file: !3, line: 6, type: !12)
!31 = !DILocation(line: 6, column: 25, scope: !26)
!32 = !DILocation(line: 6, column: 69, scope: !26)
!33 = !DILocation(line: 6, column: 67, scope: !26)
!34 = !DILocation(line: 6, column: 78, scope: !26)
!35 = distinct !DISubprogram(name: "mix_add", scope: !3, file: !3, line: 10, type: !36, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !29)
!36 = !DISubroutineType(types: !37)
!37 = !{null, !38, !40, !15, !43}
!38 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !39)
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!40 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !41)
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!42 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!43 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!44 = !DILocalVariable(name: "bus", arg: 1, scope: !35, file: !3, line: 10, type: !38)
!45 = !DILocation(line: 10, column: 32, scope: !35)
!46 = !DILocalVariable(name: "voice", arg: 2, scope: !35, file: !3, line: 10, type: !40)
!47 = !DILocation(line: 10, column: 61, scope: !35)
!48 = !DILocalVariable(name: "count", arg: 3, scope: !35, file: !3, line: 10, type: !15)
!49 = !DILocation(line: 10, column: 75, scope: !35)
!50 = !DILocalVariable(name: "gain", arg: 4, scope: !35, file: !3, line: 10, type: !43)
!51 = !DILocation(line: 10, column: 86, scope: !35)
!52 = !DILocalVariable(name: "i", scope: !53, file: !3, line: 11, type: !15)
!53 = distinct !DILexicalBlock(scope: !35, file: !3, line: 11, column: 5)
!54 = !DILocation(line: 11, column: 17, scope: !53)
!55 = !DILocation(line: 11, column: 10, scope: !53)
!56 = !DILocation(line: 11, column: 24, scope: !57)
!57 = distinct !DILexicalBlock(scope: !53, file: !3, line: 11, column: 5)
!58 = !DILocation(line: 11, column: 28, scope: !57)
!59 = !DILocation(line: 11, column: 26, scope: !57)
!60 = !DILocation(line: 11, column: 5, scope: !53)
!61 = !DILocalVariable(name: "sum", scope: !62, file: !3, line: 12, type: !63)
!62 = distinct !DILexicalBlock(scope: !57, file: !3, line: 11, column: 40)
!63 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !64)
!64 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !6, line: 26, baseType: !65)
!65 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !8, line: 41, baseType: !43)
!66 = !DILocation(line: 12, column: 23, scope: !62)
!67 = !DILocation(line: 12, column: 29, scope: !62)
!68 = !DILocation(line: 12, column: 33, scope: !62)
!69 = !DILocation(line: 12, column: 39, scope: !62)
!70 = !DILocation(line: 12, column: 45, scope: !62)
!71 = !DILocation(line: 12, column: 50, scope: !62)
!72 = !DILocation(line: 12, column: 48, scope: !62)
!73 = !DILocation(line: 12, column: 55, scope: !62)
!74 = !DILocation(line: 12, column: 36, scope: !62)
!75 = !DILocation(line: 13, column: 29, scope: !62)
!76 = !DILocation(line: 13, column: 18, scope: !62)
!77 = !DILocation(line: 13, column: 9, scope: !62)
!78 = !DILocation(line: 13, column: 13, scope: !62)
!79 = !DILocation(line: 13, column: 16, scope: !62)
!80 = !DILocation(line: 14, column: 13, scope: !81)
!81 = distinct !DILexicalBlock(scope: !62, file: !3, line: 14, column: 13)
!82 = !DILocation(line: 14, column: 17, scope: !81)
!83 = !DILocation(line: 14, column: 23, scope: !81)
!84 = !DILocation(line: 14, column: 20, scope: !81)
!85 = !DILocation(line: 14, column: 27, scope: !81)
!86 = !DILocation(line: 14, column: 30, scope: !81)
!87 = !DILocation(line: 15, column: 13, scope: !81)
!88 = !DILocation(line: 15, column: 26, scope: !81)
!89 = !DILocation(line: 16, column: 5, scope: !62)
!90 = !DILocation(line: 11, column: 36, scope: !57)
!91 = !DILocation(line: 11, column: 5, scope: !57)
!92 = distinct !{!92, !60, !93, !94}
!93 = !DILocation(line: 16, column: 5, scope: !53)
!94 = !{!"llvm.loop.mustprogress"}
!95 = !DILocation(line: 17, column: 1, scope: !35)
!96 = distinct !DISubprogram(name: "tone_clamp", scope: !97, file: !97, line: 10, type: !98, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !29)
!97 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "7406fdacb6c458dba4d865fbcf6fc0c4")
!98 = !DISubroutineType(types: !99)
!99 = !{!5, !64}
!100 = !DILocalVariable(name: "level", arg: 1, scope: !96, file: !97, line: 10, type: !64)
!101 = !DILocation(line: 10, column: 42, scope: !96)
!102 = !DILocation(line: 11, column: 12, scope: !96)
!103 = !DILocation(line: 11, column: 18, scope: !96)
!104 = !DILocation(line: 11, column: 44, scope: !96)
!105 = !DILocation(line: 11, column: 50, scope: !96)
!106 = !DILocation(line: 11, column: 85, scope: !96)
!107 = !DILocation(line: 11, column: 76, scope: !96)
!108 = !DILocation(line: 11, column: 5, scope: !96)
!109 = distinct !DISubprogram(name: "mix_peak", scope: !3, file: !3, line: 19, type: !110, scopeLine: 19, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !29)
!110 = !DISubroutineType(types: !111)
!111 = !{!43, !41, !15}
!112 = !DILocalVariable(name: "samples", arg: 1, scope: !109, file: !3, line: 19, type: !41)
!113 = !DILocation(line: 19, column: 29, scope: !109)
!114 = !DILocalVariable(name: "count", arg: 2, scope: !109, file: !3, line: 19, type: !15)
!115 = !DILocation(line: 19, column: 45, scope: !109)
!116 = !DILocalVariable(name: "peak", scope: !109, file: !3, line: 20, type: !43)
!117 = !DILocation(line: 20, column: 9, scope: !109)
!118 = !DILocalVariable(name: "i", scope: !119, file: !3, line: 21, type: !15)
!119 = distinct !DILexicalBlock(scope: !109, file: !3, line: 21, column: 5)
!120 = !DILocation(line: 21, column: 17, scope: !119)
!121 = !DILocation(line: 21, column: 10, scope: !119)
!122 = !DILocation(line: 21, column: 24, scope: !123)
!123 = distinct !DILexicalBlock(scope: !119, file: !3, line: 21, column: 5)
!124 = !DILocation(line: 21, column: 28, scope: !123)
!125 = !DILocation(line: 21, column: 26, scope: !123)
!126 = !DILocation(line: 21, column: 5, scope: !119)
!127 = !DILocalVariable(name: "level", scope: !128, file: !3, line: 22, type: !129)
!128 = distinct !DILexicalBlock(scope: !123, file: !3, line: 21, column: 40)
!129 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !43)
!130 = !DILocation(line: 22, column: 19, scope: !128)
!131 = !DILocation(line: 22, column: 27, scope: !128)
!132 = !DILocation(line: 22, column: 35, scope: !128)
!133 = !DILocation(line: 22, column: 38, scope: !128)
!134 = !DILocation(line: 22, column: 45, scope: !128)
!135 = !DILocation(line: 22, column: 53, scope: !128)
!136 = !DILocation(line: 22, column: 44, scope: !128)
!137 = !DILocation(line: 22, column: 58, scope: !128)
!138 = !DILocation(line: 22, column: 66, scope: !128)
!139 = !DILocation(line: 23, column: 13, scope: !140)
!140 = distinct !DILexicalBlock(scope: !128, file: !3, line: 23, column: 13)
!141 = !DILocation(line: 23, column: 21, scope: !140)
!142 = !DILocation(line: 23, column: 19, scope: !140)
!143 = !DILocation(line: 24, column: 20, scope: !140)
!144 = !DILocation(line: 24, column: 18, scope: !140)
!145 = !DILocation(line: 24, column: 13, scope: !140)
!146 = !DILocation(line: 25, column: 5, scope: !128)
!147 = !DILocation(line: 21, column: 36, scope: !123)
!148 = !DILocation(line: 21, column: 5, scope: !123)
!149 = distinct !{!149, !126, !150, !94}
!150 = !DILocation(line: 25, column: 5, scope: !119)
!151 = !DILocation(line: 26, column: 12, scope: !109)
!152 = !DILocation(line: 26, column: 5, scope: !109)
!153 = distinct !DISubprogram(name: "mix_fade_out", scope: !3, file: !3, line: 29, type: !154, scopeLine: 29, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !29)
!154 = !DISubroutineType(types: !155)
!155 = !{null, !39, !15}
!156 = !DILocalVariable(name: "samples", arg: 1, scope: !153, file: !3, line: 29, type: !39)
!157 = !DILocation(line: 29, column: 28, scope: !153)
!158 = !DILocalVariable(name: "count", arg: 2, scope: !153, file: !3, line: 29, type: !15)
!159 = !DILocation(line: 29, column: 44, scope: !153)
!160 = !DILocalVariable(name: "i", scope: !161, file: !3, line: 30, type: !15)
!161 = distinct !DILexicalBlock(scope: !153, file: !3, line: 30, column: 5)
!162 = !DILocation(line: 30, column: 17, scope: !161)
!163 = !DILocation(line: 30, column: 10, scope: !161)
!164 = !DILocation(line: 30, column: 24, scope: !165)
!165 = distinct !DILexicalBlock(scope: !161, file: !3, line: 30, column: 5)
!166 = !DILocation(line: 30, column: 28, scope: !165)
!167 = !DILocation(line: 30, column: 26, scope: !165)
!168 = !DILocation(line: 30, column: 5, scope: !161)
!169 = !DILocation(line: 31, column: 32, scope: !165)
!170 = !DILocation(line: 31, column: 40, scope: !165)
!171 = !DILocation(line: 31, column: 52, scope: !165)
!172 = !DILocation(line: 31, column: 58, scope: !165)
!173 = !DILocation(line: 31, column: 64, scope: !165)
!174 = !DILocation(line: 31, column: 62, scope: !165)
!175 = !DILocation(line: 31, column: 43, scope: !165)
!176 = !DILocation(line: 31, column: 75, scope: !165)
!177 = !DILocation(line: 31, column: 67, scope: !165)
!178 = !DILocation(line: 31, column: 22, scope: !165)
!179 = !DILocation(line: 31, column: 9, scope: !165)
!180 = !DILocation(line: 31, column: 17, scope: !165)
!181 = !DILocation(line: 31, column: 20, scope: !165)
!182 = !DILocation(line: 30, column: 36, scope: !165)
!183 = !DILocation(line: 30, column: 5, scope: !165)
!184 = distinct !{!184, !168, !185, !94}
!185 = !DILocation(line: 31, column: 80, scope: !161)
!186 = !DILocation(line: 32, column: 1, scope: !153)
