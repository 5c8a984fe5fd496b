; ModuleID = 'pack.c'
source_filename = "pack.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: noinline nounwind optnone uwtable
define dso_local ptr @pack_encode(ptr noundef %samples, i64 noundef %count, ptr noundef %size) #0 !dbg !32 {
entry:
  %retval = alloca ptr, align 8
  %samples.addr = alloca ptr, align 8
  %count.addr = alloca i64, align 8
  %size.addr = alloca ptr, align 8
  %bytes = alloca ptr, align 8
  %used = alloca i64, align 8
  %last = alloca i32, align 4
  %i = alloca i64, align 8
  %code = alloca i32, align 4
  store ptr %samples, ptr %samples.addr, align 8
    #dbg_declare(ptr %samples.addr, !43, !DIExpression(), !44)
  store i64 %count, ptr %count.addr, align 8
    #dbg_declare(ptr %count.addr, !45, !DIExpression(), !46)
  store ptr %size, ptr %size.addr, align 8
    #dbg_declare(ptr %size.addr, !47, !DIExpression(), !48)
    #dbg_declare(ptr %bytes, !49, !DIExpression(), !50)
  %0 = load i64, ptr %count.addr, align 8, !dbg !51
  %call = call noalias ptr @calloc(i64 noundef %0, i64 noundef 3) #2, !dbg !52
  store ptr %call, ptr %bytes, align 8, !dbg !50
  %1 = load ptr, ptr %bytes, align 8, !dbg !53
  %tobool = icmp ne ptr %1, null, !dbg !53
  br i1 %tobool, label %if.end, label %if.then, !dbg !55

if.then:                                          ; preds = %entry
  store ptr null, ptr %retval, align 8, !dbg !56
  br label %return, !dbg !56

if.end:                                           ; preds = %entry
    #dbg_declare(ptr %used, !57, !DIExpression(), !58)
  store i64 0, ptr %used, align 8, !dbg !58
    #dbg_declare(ptr %last, !59, !DIExpression(), !60)
  store i32 0, ptr %last, align 4, !dbg !60
    #dbg_declare(ptr %i, !61, !DIExpression(), !63)
  store i64 0, ptr %i, align 8, !dbg !63
  br label %for.cond, !dbg !64

for.cond:                                         ; preds = %for.inc13, %if.end
  %2 = load i64, ptr %i, align 8, !dbg !65
  %3 = load i64, ptr %count.addr, align 8, !dbg !67
  %cmp = icmp ult i64 %2, %3, !dbg !68
  br i1 %cmp, label %for.body, label %for.end15, !dbg !69

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %code, !70, !DIExpression(), !72)
  %4 = load ptr, ptr %samples.addr, align 8, !dbg !73
  %5 = load i64, ptr %i, align 8, !dbg !74
  %arrayidx = getelementptr inbounds nuw i16, ptr %4, i64 %5, !dbg !73
  %6 = load i16, ptr %arrayidx, align 2, !dbg !73
  %conv = sext i16 %6 to i32, !dbg !73
  %7 = load i32, ptr %last, align 4, !dbg !75
  %sub = sub nsw i32 %conv, %7, !dbg !76
  %call1 = call i32 @fold(i32 noundef %sub), !dbg !77
  store i32 %call1, ptr %code, align 4, !dbg !72
  br label %for.cond2, !dbg !78

for.cond2:                                        ; preds = %for.inc, %for.body
  %8 = load i32, ptr %code, align 4, !dbg !79
  %cmp3 = icmp uge i32 %8, 128, !dbg !82
  br i1 %cmp3, label %for.body5, label %for.end, !dbg !83

for.body5:                                        ; preds = %for.cond2
  %9 = load i32, ptr %code, align 4, !dbg !84
  %or = or i32 %9, 128, !dbg !85
  %conv6 = trunc i32 %or to i8, !dbg !86
  %10 = load ptr, ptr %bytes, align 8, !dbg !87
  %11 = load i64, ptr %used, align 8, !dbg !88
  %inc = add i64 %11, 1, !dbg !88
  store i64 %inc, ptr %used, align 8, !dbg !88
  %arrayidx7 = getelementptr inbounds nuw i8, ptr %10, i64 %11, !dbg !87
  store i8 %conv6, ptr %arrayidx7, align 1, !dbg !89
  br label %for.inc, !dbg !87

for.inc:                                          ; preds = %for.body5
  %12 = load i32, ptr %code, align 4, !dbg !90
  %shr = lshr i32 %12, 7, !dbg !90
  store i32 %shr, ptr %code, align 4, !dbg !90
  br label %for.cond2, !dbg !91, !llvm.loop !92

for.end:                                          ; preds = %for.cond2
  %13 = load i32, ptr %code, align 4, !dbg !95
  %conv8 = trunc i32 %13 to i8, !dbg !96
  %14 = load ptr, ptr %bytes, align 8, !dbg !97
  %15 = load i64, ptr %used, align 8, !dbg !98
  %inc9 = add i64 %15, 1, !dbg !98
  store i64 %inc9, ptr %used, align 8, !dbg !98
  %arrayidx10 = getelementptr inbounds nuw i8, ptr %14, i64 %15, !dbg !97
  store i8 %conv8, ptr %arrayidx10, align 1, !dbg !99
  %16 = load ptr, ptr %samples.addr, align 8, !dbg !100
  %17 = load i64, ptr %i, align 8, !dbg !101
  %arrayidx11 = getelementptr inbounds nuw i16, ptr %16, i64 %17, !dbg !100
  %18 = load i16, ptr %arrayidx11, align 2, !dbg !100
  %conv12 = sext i16 %18 to i32, !dbg !100
  store i32 %conv12, ptr %last, align 4, !dbg !102
  br label %for.inc13, !dbg !103

for.inc13:                                        ; preds = %for.end
  %19 = load i64, ptr %i, align 8, !dbg !104
  %inc14 = add i64 %19, 1, !dbg !104
  store i64 %inc14, ptr %i, align 8, !dbg !104
  br label %for.cond, !dbg !105, !llvm.loop !106

for.end15:                                        ; preds = %for.cond
  %20 = load i64, ptr %used, align 8, !dbg !108
  %21 = load ptr, ptr %size.addr, align 8, !dbg !109
  store i64 %20, ptr %21, align 8, !dbg !110
  %22 = load ptr, ptr %bytes, align 8, !dbg !111
  store ptr %22, ptr %retval, align 8, !dbg !112
  br label %return, !dbg !112

return:                                           ; preds = %for.end15, %if.then
  %23 = load ptr, ptr %retval, align 8, !dbg !113
  ret ptr %23, !dbg !113
}

; Function Attrs: nounwind allocsize(0,1)
declare noalias ptr @calloc(i64 noundef, i64 noundef) #1

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @fold(i32 noundef %step) #0 !dbg !114 {
entry:
  %step.addr = alloca i32, align 4
  store i32 %step, ptr %step.addr, align 4
    #dbg_declare(ptr %step.addr, !117, !DIExpression(), !118)
  %0 = load i32, ptr %step.addr, align 4, !dbg !119
  %cmp = icmp slt i32 %0, 0, !dbg !120
  br i1 %cmp, label %cond.true, label %cond.false, !dbg !119

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr %step.addr, align 4, !dbg !121
  %mul = mul nsw i32 -2, %1, !dbg !122
  %sub = sub nsw i32 %mul, 1, !dbg !123
  br label %cond.end, !dbg !119

cond.false:                                       ; preds = %entry
  %2 = load i32, ptr %step.addr, align 4, !dbg !124
  %mul1 = mul nsw i32 2, %2, !dbg !125
  br label %cond.end, !dbg !119

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %sub, %cond.true ], [ %mul1, %cond.false ], !dbg !119
  ret i32 %cond, !dbg !126
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i64 @pack_decode(ptr noundef %out, i64 noundef %capacity, ptr noundef %bytes, i64 noundef %size) #0 !dbg !127 {
entry:
  %retval = alloca i64, align 8
  %out.addr = alloca ptr, align 8
  %capacity.addr = alloca i64, align 8
  %bytes.addr = alloca ptr, align 8
  %size.addr = alloca i64, align 8
  %written = alloca i64, align 8
  %last = alloca i32, align 4
  %at = alloca i64, align 8
  %code = alloca i32, align 4
  %part = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8
    #dbg_declare(ptr %out.addr, !133, !DIExpression(), !134)
  store i64 %capacity, ptr %capacity.addr, align 8
    #dbg_declare(ptr %capacity.addr, !135, !DIExpression(), !136)
  store ptr %bytes, ptr %bytes.addr, align 8
    #dbg_declare(ptr %bytes.addr, !137, !DIExpression(), !138)
  store i64 %size, ptr %size.addr, align 8
    #dbg_declare(ptr %size.addr, !139, !DIExpression(), !140)
    #dbg_declare(ptr %written, !141, !DIExpression(), !142)
  store i64 0, ptr %written, align 8, !dbg !142
    #dbg_declare(ptr %last, !143, !DIExpression(), !144)
  store i32 0, ptr %last, align 4, !dbg !144
    #dbg_declare(ptr %at, !145, !DIExpression(), !147)
  store i64 0, ptr %at, align 8, !dbg !147
  br label %for.cond, !dbg !148

for.cond:                                         ; preds = %if.end13, %entry
  %0 = load i64, ptr %at, align 8, !dbg !149
  %1 = load i64, ptr %size.addr, align 8, !dbg !151
  %cmp = icmp ult i64 %0, %1, !dbg !152
  br i1 %cmp, label %for.body, label %for.end17, !dbg !153

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %code, !154, !DIExpression(), !156)
  store i32 0, ptr %code, align 4, !dbg !156
    #dbg_declare(ptr %part, !157, !DIExpression(), !159)
  store i32 0, ptr %part, align 4, !dbg !159
  br label %for.cond1, !dbg !160

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i64, ptr %at, align 8, !dbg !161
  %3 = load i64, ptr %size.addr, align 8, !dbg !165
  %cmp2 = icmp eq i64 %2, %3, !dbg !166
  br i1 %cmp2, label %if.then, label %lor.lhs.false, !dbg !167

lor.lhs.false:                                    ; preds = %for.cond1
  %4 = load i32, ptr %part, align 4, !dbg !168
  %cmp3 = icmp eq i32 %4, 3, !dbg !169
  br i1 %cmp3, label %if.then, label %if.end, !dbg !167

if.then:                                          ; preds = %lor.lhs.false, %for.cond1
  store i64 -1, ptr %retval, align 8, !dbg !170
  br label %return, !dbg !170

if.end:                                           ; preds = %lor.lhs.false
  %5 = load ptr, ptr %bytes.addr, align 8, !dbg !171
  %6 = load i64, ptr %at, align 8, !dbg !172
  %arrayidx = getelementptr inbounds nuw i8, ptr %5, i64 %6, !dbg !171
  %7 = load i8, ptr %arrayidx, align 1, !dbg !171
  %conv = zext i8 %7 to i32, !dbg !171
  %and = and i32 %conv, -129, !dbg !173
  %8 = load i32, ptr %part, align 4, !dbg !174
  %mul = mul nsw i32 7, %8, !dbg !175
  %shl = shl i32 %and, %mul, !dbg !176
  %9 = load i32, ptr %code, align 4, !dbg !177
  %or = or i32 %9, %shl, !dbg !177
  store i32 %or, ptr %code, align 4, !dbg !177
  %10 = load ptr, ptr %bytes.addr, align 8, !dbg !178
  %11 = load i64, ptr %at, align 8, !dbg !180
  %inc = add i64 %11, 1, !dbg !180
  store i64 %inc, ptr %at, align 8, !dbg !180
  %arrayidx4 = getelementptr inbounds nuw i8, ptr %10, i64 %11, !dbg !178
  %12 = load i8, ptr %arrayidx4, align 1, !dbg !178
  %conv5 = zext i8 %12 to i32, !dbg !178
  %and6 = and i32 %conv5, 128, !dbg !181
  %tobool = icmp ne i32 %and6, 0, !dbg !181
  br i1 %tobool, label %if.end8, label %if.then7, !dbg !182

if.then7:                                         ; preds = %if.end
  br label %for.end, !dbg !183

if.end8:                                          ; preds = %if.end
  br label %for.inc, !dbg !184

for.inc:                                          ; preds = %if.end8
  %13 = load i32, ptr %part, align 4, !dbg !185
  %inc9 = add nsw i32 %13, 1, !dbg !185
  store i32 %inc9, ptr %part, align 4, !dbg !185
  br label %for.cond1, !dbg !186, !llvm.loop !187

for.end:                                          ; preds = %if.then7
  %14 = load i64, ptr %written, align 8, !dbg !190
  %15 = load i64, ptr %capacity.addr, align 8, !dbg !192
  %cmp10 = icmp eq i64 %14, %15, !dbg !193
  br i1 %cmp10, label %if.then12, label %if.end13, !dbg !193

if.then12:                                        ; preds = %for.end
  store i64 -1, ptr %retval, align 8, !dbg !194
  br label %return, !dbg !194

if.end13:                                         ; preds = %for.end
  %16 = load i32, ptr %code, align 4, !dbg !195
  %call = call i32 @unfold(i32 noundef %16), !dbg !196
  %17 = load i32, ptr %last, align 4, !dbg !197
  %add = add nsw i32 %17, %call, !dbg !197
  store i32 %add, ptr %last, align 4, !dbg !197
  %18 = load i32, ptr %last, align 4, !dbg !198
  %conv14 = trunc i32 %18 to i16, !dbg !199
  %19 = load ptr, ptr %out.addr, align 8, !dbg !200
  %20 = load i64, ptr %written, align 8, !dbg !201
  %inc15 = add i64 %20, 1, !dbg !201
  store i64 %inc15, ptr %written, align 8, !dbg !201
  %arrayidx16 = getelementptr inbounds nuw i16, ptr %19, i64 %20, !dbg !200
  store i16 %conv14, ptr %arrayidx16, align 2, !dbg !202
  br label %for.cond, !dbg !203, !llvm.loop !204

for.end17:                                        ; preds = %for.cond
  %21 = load i64, ptr %written, align 8, !dbg !206
  store i64 %21, ptr %retval, align 8, !dbg !207
  br label %return, !dbg !207

return:                                           ; preds = %for.end17, %if.then12, %if.then
  %22 = load i64, ptr %retval, align 8, !dbg !208
  ret i64 %22, !dbg !208
}

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @unfold(i32 noundef %code) #0 !dbg !209 {
entry:
  %code.addr = alloca i32, align 4
  store i32 %code, ptr %code.addr, align 4
    #dbg_declare(ptr %code.addr, !212, !DIExpression(), !213)
  %0 = load i32, ptr %code.addr, align 4, !dbg !214
  %and = and i32 %0, 1, !dbg !215
  %tobool = icmp ne i32 %and, 0, !dbg !215
  br i1 %tobool, label %cond.true, label %cond.false, !dbg !214

cond.true:                                        ; preds = %entry
  %1 = load i32, ptr %code.addr, align 4, !dbg !216
  %div = udiv i32 %1, 2, !dbg !217
  %sub = sub nsw i32 0, %div, !dbg !218
  br label %cond.end, !dbg !214

cond.false:                                       ; preds = %entry
  %2 = load i32, ptr %code.addr, align 4, !dbg !219
  %div1 = udiv i32 %2, 2, !dbg !220
  br label %cond.end, !dbg !214

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %sub, %cond.true ], [ %div1, %cond.false ], !dbg !214
  ret i32 %cond, !dbg !221
}

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { nounwind allocsize(0,1) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #2 = { nounwind allocsize(0,1) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!24, !25, !26, !27, !28, !29, !30}
!llvm.ident = !{!31}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !2, retainedTypes: !8, splitDebugInlining: false, nameTableKind: None)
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
!30 = !{i32 7, !"frame-pointer", i32 2}
!31 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!32 = distinct !DISubprogram(name: "pack_encode", scope: !1, file: !1, line: 12, type: !33, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !42)
!33 = !DISubroutineType(types: !34)
!34 = !{!35, !36, !38, !41}
!35 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!36 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !37, size: 64)
!37 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !16)
!38 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !39, line: 18, baseType: !40)
!39 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!40 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!41 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !38, size: 64)
!42 = !{}
!43 = !DILocalVariable(name: "samples", arg: 1, scope: !32, file: !1, line: 12, type: !36)
!44 = !DILocation(line: 12, column: 37, scope: !32)
!45 = !DILocalVariable(name: "count", arg: 2, scope: !32, file: !1, line: 12, type: !38)
!46 = !DILocation(line: 12, column: 53, scope: !32)
!47 = !DILocalVariable(name: "size", arg: 3, scope: !32, file: !1, line: 12, type: !41)
!48 = !DILocation(line: 12, column: 68, scope: !32)
!49 = !DILocalVariable(name: "bytes", scope: !32, file: !1, line: 13, type: !35)
!50 = !DILocation(line: 13, column: 14, scope: !32)
!51 = !DILocation(line: 13, column: 29, scope: !32)
!52 = !DILocation(line: 13, column: 22, scope: !32)
!53 = !DILocation(line: 14, column: 10, scope: !54)
!54 = distinct !DILexicalBlock(scope: !32, file: !1, line: 14, column: 9)
!55 = !DILocation(line: 14, column: 9, scope: !54)
!56 = !DILocation(line: 15, column: 9, scope: !54)
!57 = !DILocalVariable(name: "used", scope: !32, file: !1, line: 16, type: !38)
!58 = !DILocation(line: 16, column: 12, scope: !32)
!59 = !DILocalVariable(name: "last", scope: !32, file: !1, line: 17, type: !21)
!60 = !DILocation(line: 17, column: 13, scope: !32)
!61 = !DILocalVariable(name: "i", scope: !62, file: !1, line: 18, type: !38)
!62 = distinct !DILexicalBlock(scope: !32, file: !1, line: 18, column: 5)
!63 = !DILocation(line: 18, column: 17, scope: !62)
!64 = !DILocation(line: 18, column: 10, scope: !62)
!65 = !DILocation(line: 18, column: 24, scope: !66)
!66 = distinct !DILexicalBlock(scope: !62, file: !1, line: 18, column: 5)
!67 = !DILocation(line: 18, column: 28, scope: !66)
!68 = !DILocation(line: 18, column: 26, scope: !66)
!69 = !DILocation(line: 18, column: 5, scope: !62)
!70 = !DILocalVariable(name: "code", scope: !71, file: !1, line: 19, type: !14)
!71 = distinct !DILexicalBlock(scope: !66, file: !1, line: 18, column: 40)
!72 = !DILocation(line: 19, column: 18, scope: !71)
!73 = !DILocation(line: 19, column: 30, scope: !71)
!74 = !DILocation(line: 19, column: 38, scope: !71)
!75 = !DILocation(line: 19, column: 43, scope: !71)
!76 = !DILocation(line: 19, column: 41, scope: !71)
!77 = !DILocation(line: 19, column: 25, scope: !71)
!78 = !DILocation(line: 20, column: 9, scope: !71)
!79 = !DILocation(line: 20, column: 16, scope: !80)
!80 = distinct !DILexicalBlock(scope: !81, file: !1, line: 20, column: 9)
!81 = distinct !DILexicalBlock(scope: !71, file: !1, line: 20, column: 9)
!82 = !DILocation(line: 20, column: 21, scope: !80)
!83 = !DILocation(line: 20, column: 9, scope: !81)
!84 = !DILocation(line: 21, column: 39, scope: !80)
!85 = !DILocation(line: 21, column: 44, scope: !80)
!86 = !DILocation(line: 21, column: 29, scope: !80)
!87 = !DILocation(line: 21, column: 13, scope: !80)
!88 = !DILocation(line: 21, column: 23, scope: !80)
!89 = !DILocation(line: 21, column: 27, scope: !80)
!90 = !DILocation(line: 20, column: 35, scope: !80)
!91 = !DILocation(line: 20, column: 9, scope: !80)
!92 = distinct !{!92, !83, !93, !94}
!93 = !DILocation(line: 21, column: 50, scope: !81)
!94 = !{!"llvm.loop.mustprogress"}
!95 = !DILocation(line: 22, column: 34, scope: !71)
!96 = !DILocation(line: 22, column: 25, scope: !71)
!97 = !DILocation(line: 22, column: 9, scope: !71)
!98 = !DILocation(line: 22, column: 19, scope: !71)
!99 = !DILocation(line: 22, column: 23, scope: !71)
!100 = !DILocation(line: 23, column: 16, scope: !71)
!101 = !DILocation(line: 23, column: 24, scope: !71)
!102 = !DILocation(line: 23, column: 14, scope: !71)
!103 = !DILocation(line: 24, column: 5, scope: !71)
!104 = !DILocation(line: 18, column: 36, scope: !66)
!105 = !DILocation(line: 18, column: 5, scope: !66)
!106 = distinct !{!106, !69, !107, !94}
!107 = !DILocation(line: 24, column: 5, scope: !62)
!108 = !DILocation(line: 25, column: 13, scope: !32)
!109 = !DILocation(line: 25, column: 6, scope: !32)
!110 = !DILocation(line: 25, column: 11, scope: !32)
!111 = !DILocation(line: 26, column: 12, scope: !32)
!112 = !DILocation(line: 26, column: 5, scope: !32)
!113 = !DILocation(line: 27, column: 1, scope: !32)
!114 = distinct !DISubprogram(name: "fold", scope: !1, file: !1, line: 9, type: !115, scopeLine: 9, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !42)
!115 = !DISubroutineType(types: !116)
!116 = !{!14, !21}
!117 = !DILocalVariable(name: "step", arg: 1, scope: !114, file: !1, line: 9, type: !21)
!118 = !DILocation(line: 9, column: 30, scope: !114)
!119 = !DILocation(line: 9, column: 45, scope: !114)
!120 = !DILocation(line: 9, column: 50, scope: !114)
!121 = !DILocation(line: 9, column: 61, scope: !114)
!122 = !DILocation(line: 9, column: 59, scope: !114)
!123 = !DILocation(line: 9, column: 66, scope: !114)
!124 = !DILocation(line: 9, column: 76, scope: !114)
!125 = !DILocation(line: 9, column: 74, scope: !114)
!126 = !DILocation(line: 9, column: 38, scope: !114)
!127 = distinct !DISubprogram(name: "pack_decode", scope: !1, file: !1, line: 29, type: !128, scopeLine: 29, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !42)
!128 = !DISubroutineType(types: !129)
!129 = !{!20, !130, !38, !131, !38}
!130 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!131 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !132, size: 64)
!132 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!133 = !DILocalVariable(name: "out", arg: 1, scope: !127, file: !1, line: 29, type: !130)
!134 = !DILocation(line: 29, column: 27, scope: !127)
!135 = !DILocalVariable(name: "capacity", arg: 2, scope: !127, file: !1, line: 29, type: !38)
!136 = !DILocation(line: 29, column: 39, scope: !127)
!137 = !DILocalVariable(name: "bytes", arg: 3, scope: !127, file: !1, line: 29, type: !131)
!138 = !DILocation(line: 29, column: 64, scope: !127)
!139 = !DILocalVariable(name: "size", arg: 4, scope: !127, file: !1, line: 29, type: !38)
!140 = !DILocation(line: 29, column: 78, scope: !127)
!141 = !DILocalVariable(name: "written", scope: !127, file: !1, line: 30, type: !38)
!142 = !DILocation(line: 30, column: 12, scope: !127)
!143 = !DILocalVariable(name: "last", scope: !127, file: !1, line: 31, type: !21)
!144 = !DILocation(line: 31, column: 13, scope: !127)
!145 = !DILocalVariable(name: "at", scope: !146, file: !1, line: 32, type: !38)
!146 = distinct !DILexicalBlock(scope: !127, file: !1, line: 32, column: 5)
!147 = !DILocation(line: 32, column: 17, scope: !146)
!148 = !DILocation(line: 32, column: 10, scope: !146)
!149 = !DILocation(line: 32, column: 25, scope: !150)
!150 = distinct !DILexicalBlock(scope: !146, file: !1, line: 32, column: 5)
!151 = !DILocation(line: 32, column: 30, scope: !150)
!152 = !DILocation(line: 32, column: 28, scope: !150)
!153 = !DILocation(line: 32, column: 5, scope: !146)
!154 = !DILocalVariable(name: "code", scope: !155, file: !1, line: 33, type: !14)
!155 = distinct !DILexicalBlock(scope: !150, file: !1, line: 32, column: 37)
!156 = !DILocation(line: 33, column: 18, scope: !155)
!157 = !DILocalVariable(name: "part", scope: !158, file: !1, line: 34, type: !23)
!158 = distinct !DILexicalBlock(scope: !155, file: !1, line: 34, column: 9)
!159 = !DILocation(line: 34, column: 18, scope: !158)
!160 = !DILocation(line: 34, column: 14, scope: !158)
!161 = !DILocation(line: 35, column: 17, scope: !162)
!162 = distinct !DILexicalBlock(scope: !163, file: !1, line: 35, column: 17)
!163 = distinct !DILexicalBlock(scope: !164, file: !1, line: 34, column: 37)
!164 = distinct !DILexicalBlock(scope: !158, file: !1, line: 34, column: 9)
!165 = !DILocation(line: 35, column: 23, scope: !162)
!166 = !DILocation(line: 35, column: 20, scope: !162)
!167 = !DILocation(line: 35, column: 28, scope: !162)
!168 = !DILocation(line: 35, column: 31, scope: !162)
!169 = !DILocation(line: 35, column: 36, scope: !162)
!170 = !DILocation(line: 36, column: 17, scope: !162)
!171 = !DILocation(line: 37, column: 32, scope: !163)
!172 = !DILocation(line: 37, column: 38, scope: !163)
!173 = !DILocation(line: 37, column: 42, scope: !163)
!174 = !DILocation(line: 37, column: 58, scope: !163)
!175 = !DILocation(line: 37, column: 56, scope: !163)
!176 = !DILocation(line: 37, column: 51, scope: !163)
!177 = !DILocation(line: 37, column: 18, scope: !163)
!178 = !DILocation(line: 38, column: 19, scope: !179)
!179 = distinct !DILexicalBlock(scope: !163, file: !1, line: 38, column: 17)
!180 = !DILocation(line: 38, column: 27, scope: !179)
!181 = !DILocation(line: 38, column: 31, scope: !179)
!182 = !DILocation(line: 38, column: 17, scope: !179)
!183 = !DILocation(line: 39, column: 17, scope: !179)
!184 = !DILocation(line: 40, column: 9, scope: !163)
!185 = !DILocation(line: 34, column: 33, scope: !164)
!186 = !DILocation(line: 34, column: 9, scope: !164)
!187 = distinct !{!187, !188, !189}
!188 = !DILocation(line: 34, column: 9, scope: !158)
!189 = !DILocation(line: 40, column: 9, scope: !158)
!190 = !DILocation(line: 41, column: 13, scope: !191)
!191 = distinct !DILexicalBlock(scope: !155, file: !1, line: 41, column: 13)
!192 = !DILocation(line: 41, column: 24, scope: !191)
!193 = !DILocation(line: 41, column: 21, scope: !191)
!194 = !DILocation(line: 42, column: 13, scope: !191)
!195 = !DILocation(line: 43, column: 24, scope: !155)
!196 = !DILocation(line: 43, column: 17, scope: !155)
!197 = !DILocation(line: 43, column: 14, scope: !155)
!198 = !DILocation(line: 44, column: 35, scope: !155)
!199 = !DILocation(line: 44, column: 26, scope: !155)
!200 = !DILocation(line: 44, column: 9, scope: !155)
!201 = !DILocation(line: 44, column: 20, scope: !155)
!202 = !DILocation(line: 44, column: 24, scope: !155)
!203 = !DILocation(line: 32, column: 5, scope: !150)
!204 = distinct !{!204, !153, !205, !94}
!205 = !DILocation(line: 45, column: 5, scope: !146)
!206 = !DILocation(line: 46, column: 18, scope: !127)
!207 = !DILocation(line: 46, column: 5, scope: !127)
!208 = !DILocation(line: 47, column: 1, scope: !127)
!209 = distinct !DISubprogram(name: "unfold", scope: !1, file: !1, line: 10, type: !210, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !42)
!210 = !DISubroutineType(types: !211)
!211 = !{!21, !14}
!212 = !DILocalVariable(name: "code", arg: 1, scope: !209, file: !1, line: 10, type: !14)
!213 = !DILocation(line: 10, column: 32, scope: !209)
!214 = !DILocation(line: 10, column: 47, scope: !209)
!215 = !DILocation(line: 10, column: 52, scope: !209)
!216 = !DILocation(line: 10, column: 69, scope: !209)
!217 = !DILocation(line: 10, column: 74, scope: !209)
!218 = !DILocation(line: 10, column: 58, scope: !209)
!219 = !DILocation(line: 10, column: 81, scope: !209)
!220 = !DILocation(line: 10, column: 86, scope: !209)
!221 = !DILocation(line: 10, column: 40, scope: !209)
