; ModuleID = 'selftest.c'
source_filename = "selftest.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Smoother = type { i32, i32 }

@__const.main.smoother = private unnamed_addr constant %struct.Smoother { i32 0, i32 96 }, align 4
@bus = internal global [256 x i16] zeroinitializer, align 16, !dbg !0
@.str = private unnamed_addr constant [9 x i8] c"peak %d\0A\00", align 1, !dbg !21
@half = internal global [128 x i16] zeroinitializer, align 16, !dbg !42
@again = internal global [128 x i16] zeroinitializer, align 16, !dbg !47
@.str.1 = private unnamed_addr constant [15 x i8] c"round trip %s\0A\00", align 1, !dbg !27
@.str.2 = private unnamed_addr constant [7 x i8] c"intact\00", align 1, !dbg !32
@.str.3 = private unnamed_addr constant [8 x i8] c"damaged\00", align 1, !dbg !37
@voice = internal global [256 x i16] zeroinitializer, align 16, !dbg !49

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main() #0 !dbg !62 {
entry:
  %retval = alloca i32, align 4
  %smoother = alloca %struct.Smoother, align 4
  %count = alloca i64, align 8
  %size = alloca i64, align 8
  %packed = alloca ptr, align 8
  %intact = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @add_triangle(i32 noundef 60, i32 noundef 256), !dbg !67
  call void @add_triangle(i32 noundef 48, i32 noundef 180), !dbg !68
  call void @add_triangle(i32 noundef 40, i32 noundef 140), !dbg !69
    #dbg_declare(ptr %smoother, !70, !DIExpression(), !78)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %smoother, ptr align 4 @__const.main.smoother, i64 8, i1 false), !dbg !78
  %call = call i32 @filter_smooth(ptr noundef %smoother, ptr noundef @bus, i64 noundef 256), !dbg !79
  call void @mix_fade_out(ptr noundef @bus, i64 noundef 256), !dbg !80
  %call1 = call i32 @mix_peak(ptr noundef @bus, i64 noundef 256), !dbg !81
  %call2 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %call1), !dbg !82
    #dbg_declare(ptr %count, !83, !DIExpression(), !88)
  %call3 = call i64 @filter_halve(ptr noundef @half, ptr noundef @bus, i64 noundef 256), !dbg !89
  store i64 %call3, ptr %count, align 8, !dbg !88
    #dbg_declare(ptr %size, !90, !DIExpression(), !91)
  store i64 0, ptr %size, align 8, !dbg !91
    #dbg_declare(ptr %packed, !92, !DIExpression(), !98)
  %0 = load i64, ptr %count, align 8, !dbg !99
  %call4 = call ptr @pack_encode(ptr noundef @half, i64 noundef %0, ptr noundef %size), !dbg !100
  store ptr %call4, ptr %packed, align 8, !dbg !98
    #dbg_declare(ptr %intact, !101, !DIExpression(), !103)
  %1 = load ptr, ptr %packed, align 8, !dbg !104
  %tobool = icmp ne ptr %1, null, !dbg !104
  br i1 %tobool, label %land.lhs.true, label %land.end, !dbg !105

land.lhs.true:                                    ; preds = %entry
  %2 = load i64, ptr %count, align 8, !dbg !106
  %3 = load ptr, ptr %packed, align 8, !dbg !107
  %4 = load i64, ptr %size, align 8, !dbg !108
  %call5 = call i64 @pack_decode(ptr noundef @again, i64 noundef %2, ptr noundef %3, i64 noundef %4), !dbg !109
  %5 = load i64, ptr %count, align 8, !dbg !110
  %cmp = icmp eq i64 %call5, %5, !dbg !111
  br i1 %cmp, label %land.rhs, label %land.end, !dbg !112

land.rhs:                                         ; preds = %land.lhs.true
  %call6 = call i32 @memcmp(ptr noundef @half, ptr noundef @again, i64 noundef 256) #6, !dbg !113
  %cmp7 = icmp eq i32 %call6, 0, !dbg !114
  br label %land.end

land.end:                                         ; preds = %land.rhs, %land.lhs.true, %entry
  %6 = phi i1 [ false, %land.lhs.true ], [ false, %entry ], [ %cmp7, %land.rhs ], !dbg !115
  %land.ext = zext i1 %6 to i32, !dbg !112
  store i32 %land.ext, ptr %intact, align 4, !dbg !103
  %7 = load ptr, ptr %packed, align 8, !dbg !116
  call void @free(ptr noundef %7) #7, !dbg !117
  %8 = load i32, ptr %intact, align 4, !dbg !118
  %tobool8 = icmp ne i32 %8, 0, !dbg !118
  %9 = zext i1 %tobool8 to i64, !dbg !118
  %cond = select i1 %tobool8, ptr @.str.2, ptr @.str.3, !dbg !118
  %call9 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, ptr noundef %cond), !dbg !119
  %10 = load i32, ptr %intact, align 4, !dbg !120
  %tobool10 = icmp ne i32 %10, 0, !dbg !121
  %lnot = xor i1 %tobool10, true, !dbg !121
  %lnot.ext = zext i1 %lnot to i32, !dbg !121
  ret i32 %lnot.ext, !dbg !122
}

; Function Attrs: noinline nounwind optnone uwtable
define internal void @add_triangle(i32 noundef %period, i32 noundef %gain) #0 !dbg !123 {
entry:
  %period.addr = alloca i32, align 4
  %gain.addr = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 %period, ptr %period.addr, align 4
    #dbg_declare(ptr %period.addr, !126, !DIExpression(), !127)
  store i32 %gain, ptr %gain.addr, align 4
    #dbg_declare(ptr %gain.addr, !128, !DIExpression(), !129)
    #dbg_declare(ptr %i, !130, !DIExpression(), !132)
  store i32 0, ptr %i, align 4, !dbg !132
  br label %for.cond, !dbg !133

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !134
  %cmp = icmp slt i32 %0, 256, !dbg !136
  br i1 %cmp, label %for.body, label %for.end, !dbg !137

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %i, align 4, !dbg !138
  %2 = load i32, ptr %period.addr, align 4, !dbg !139
  %rem = srem i32 %1, %2, !dbg !140
  %mul = mul nsw i32 %rem, 2, !dbg !141
  %3 = load i32, ptr %period.addr, align 4, !dbg !142
  %sub = sub nsw i32 %mul, %3, !dbg !143
  %4 = call i32 @llvm.abs.i32(i32 %sub, i1 true), !dbg !144
  %mul1 = mul nsw i32 %4, 16000, !dbg !145
  %5 = load i32, ptr %period.addr, align 4, !dbg !146
  %div = sdiv i32 %mul1, %5, !dbg !147
  %sub2 = sub nsw i32 %div, 8000, !dbg !148
  %conv = trunc i32 %sub2 to i16, !dbg !149
  %6 = load i32, ptr %i, align 4, !dbg !150
  %idxprom = sext i32 %6 to i64, !dbg !151
  %arrayidx = getelementptr inbounds [256 x i16], ptr @voice, i64 0, i64 %idxprom, !dbg !151
  store i16 %conv, ptr %arrayidx, align 2, !dbg !152
  br label %for.inc, !dbg !151

for.inc:                                          ; preds = %for.body
  %7 = load i32, ptr %i, align 4, !dbg !153
  %inc = add nsw i32 %7, 1, !dbg !153
  store i32 %inc, ptr %i, align 4, !dbg !153
  br label %for.cond, !dbg !154, !llvm.loop !155

for.end:                                          ; preds = %for.cond
  %8 = load i32, ptr %gain.addr, align 4, !dbg !158
  call void @mix_add(ptr noundef @bus, ptr noundef @voice, i64 noundef 256, i32 noundef %8), !dbg !159
  ret void, !dbg !160
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare i32 @filter_smooth(ptr noundef, ptr noundef, i64 noundef) #2

declare void @mix_fade_out(ptr noundef, i64 noundef) #2

declare i32 @printf(ptr noundef, ...) #2

declare i32 @mix_peak(ptr noundef, i64 noundef) #2

declare i64 @filter_halve(ptr noundef, ptr noundef, i64 noundef) #2

declare ptr @pack_encode(ptr noundef, i64 noundef, ptr noundef) #2

declare i64 @pack_decode(ptr noundef, i64 noundef, ptr noundef, i64 noundef) #2

; Function Attrs: nounwind willreturn memory(read)
declare i32 @memcmp(ptr noundef, ptr noundef, i64 noundef) #3

; Function Attrs: nounwind
declare void @free(ptr noundef) #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.abs.i32(i32, i1 immarg) #5

declare void @mix_add(ptr noundef, ptr noundef, i64 noundef, i32 noundef) #2

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #3 = { nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #4 = { nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nounwind willreturn memory(read) }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!54, !55, !56, !57, !58, !59, !60}
!llvm.ident = !{!61}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "bus", scope: !2, file: !3, line: 10, type: !51, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !13, globals: !20, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "selftest.c", directory: ".", checksumkind: CSK_MD5, checksum: "eb763d59414e87099dfb13fa35feb378")
!4 = !{!5, !10}
!5 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !6, line: 8, baseType: !7, size: 32, elements: !8)
!6 = !DIFile(filename: "./tone.h", directory: ".", checksumkind: CSK_MD5, checksum: "7406fdacb6c458dba4d865fbcf6fc0c4")
!7 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!8 = !{!9}
!9 = !DIEnumerator(name: "TONE_UNITY", value: 256)
!10 = !DICompositeType(tag: DW_TAG_enumeration_type, file: !3, line: 8, baseType: !7, size: 32, elements: !11)
!11 = !{!12}
!12 = !DIEnumerator(name: "LENGTH", value: 256)
!13 = !{!14, !15}
!14 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "int16_t", file: !16, line: 25, baseType: !17)
!16 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-intn.h", directory: "", checksumkind: CSK_MD5, checksum: "55bcbdc3159515ebd91d351a70d505f4")
!17 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int16_t", file: !18, line: 39, baseType: !19)
!18 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!19 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!20 = !{!21, !27, !32, !37, !0, !42, !47, !49}
!21 = !DIGlobalVariableExpression(var: !22, expr: !DIExpression())
!22 = distinct !DIGlobalVariable(scope: null, file: !3, line: 25, type: !23, isLocal: true, isDefinition: true)
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 72, elements: !25)
!24 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!25 = !{!26}
!26 = !DISubrange(count: 9)
!27 = !DIGlobalVariableExpression(var: !28, expr: !DIExpression())
!28 = distinct !DIGlobalVariable(scope: null, file: !3, line: 33, type: !29, isLocal: true, isDefinition: true)
!29 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 120, elements: !30)
!30 = !{!31}
!31 = !DISubrange(count: 15)
!32 = !DIGlobalVariableExpression(var: !33, expr: !DIExpression())
!33 = distinct !DIGlobalVariable(scope: null, file: !3, line: 33, type: !34, isLocal: true, isDefinition: true)
!34 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 56, elements: !35)
!35 = !{!36}
!36 = !DISubrange(count: 7)
!37 = !DIGlobalVariableExpression(var: !38, expr: !DIExpression())
!38 = distinct !DIGlobalVariable(scope: null, file: !3, line: 33, type: !39, isLocal: true, isDefinition: true)
!39 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 64, elements: !40)
!40 = !{!41}
!41 = !DISubrange(count: 8)
!42 = !DIGlobalVariableExpression(var: !43, expr: !DIExpression())
!43 = distinct !DIGlobalVariable(name: "half", scope: !2, file: !3, line: 10, type: !44, isLocal: true, isDefinition: true)
!44 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 2048, elements: !45)
!45 = !{!46}
!46 = !DISubrange(count: 128)
!47 = !DIGlobalVariableExpression(var: !48, expr: !DIExpression())
!48 = distinct !DIGlobalVariable(name: "again", scope: !2, file: !3, line: 10, type: !44, isLocal: true, isDefinition: true)
!49 = !DIGlobalVariableExpression(var: !50, expr: !DIExpression())
!50 = distinct !DIGlobalVariable(name: "voice", scope: !2, file: !3, line: 10, type: !51, isLocal: true, isDefinition: true)
!51 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 4096, elements: !52)
!52 = !{!53}
!53 = !DISubrange(count: 256)
!54 = !{i32 7, !"Dwarf Version", i32 5}
!55 = !{i32 2, !"Debug Info Version", i32 3}
!56 = !{i32 1, !"wchar_size", i32 4}
!57 = !{i32 8, !"PIC Level", i32 2}
!58 = !{i32 7, !"PIE Level", i32 2}
!59 = !{i32 7, !"uwtable", i32 2}
!60 = !{i32 7, !"frame-pointer", i32 2}
!61 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!62 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 18, type: !63, scopeLine: 18, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !66)
!63 = !DISubroutineType(types: !64)
!64 = !{!65}
!65 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!66 = !{}
!67 = !DILocation(line: 19, column: 5, scope: !62)
!68 = !DILocation(line: 20, column: 5, scope: !62)
!69 = !DILocation(line: 21, column: 5, scope: !62)
!70 = !DILocalVariable(name: "smoother", scope: !62, file: !3, line: 22, type: !71)
!71 = !DIDerivedType(tag: DW_TAG_typedef, name: "Smoother", file: !6, line: 26, baseType: !72)
!72 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !6, line: 23, size: 64, elements: !73)
!73 = !{!74, !77}
!74 = !DIDerivedType(tag: DW_TAG_member, name: "level", scope: !72, file: !6, line: 24, baseType: !75, size: 32)
!75 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !16, line: 26, baseType: !76)
!76 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !18, line: 41, baseType: !65)
!77 = !DIDerivedType(tag: DW_TAG_member, name: "response", scope: !72, file: !6, line: 25, baseType: !75, size: 32, offset: 32)
!78 = !DILocation(line: 22, column: 14, scope: !62)
!79 = !DILocation(line: 23, column: 5, scope: !62)
!80 = !DILocation(line: 24, column: 5, scope: !62)
!81 = !DILocation(line: 25, column: 25, scope: !62)
!82 = !DILocation(line: 25, column: 5, scope: !62)
!83 = !DILocalVariable(name: "count", scope: !62, file: !3, line: 27, type: !84)
!84 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !85)
!85 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !86, line: 18, baseType: !87)
!86 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!87 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!88 = !DILocation(line: 27, column: 18, scope: !62)
!89 = !DILocation(line: 27, column: 26, scope: !62)
!90 = !DILocalVariable(name: "size", scope: !62, file: !3, line: 28, type: !85)
!91 = !DILocation(line: 28, column: 12, scope: !62)
!92 = !DILocalVariable(name: "packed", scope: !62, file: !3, line: 29, type: !93)
!93 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !94, size: 64)
!94 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint8_t", file: !95, line: 24, baseType: !96)
!95 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-uintn.h", directory: "", checksumkind: CSK_MD5, checksum: "2bf2ae53c58c01b1a1b9383b5195125c")
!96 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint8_t", file: !18, line: 38, baseType: !97)
!97 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!98 = !DILocation(line: 29, column: 14, scope: !62)
!99 = !DILocation(line: 29, column: 41, scope: !62)
!100 = !DILocation(line: 29, column: 23, scope: !62)
!101 = !DILocalVariable(name: "intact", scope: !62, file: !3, line: 30, type: !102)
!102 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !65)
!103 = !DILocation(line: 30, column: 15, scope: !62)
!104 = !DILocation(line: 30, column: 24, scope: !62)
!105 = !DILocation(line: 30, column: 31, scope: !62)
!106 = !DILocation(line: 30, column: 53, scope: !62)
!107 = !DILocation(line: 30, column: 60, scope: !62)
!108 = !DILocation(line: 30, column: 68, scope: !62)
!109 = !DILocation(line: 30, column: 34, scope: !62)
!110 = !DILocation(line: 30, column: 83, scope: !62)
!111 = !DILocation(line: 30, column: 74, scope: !62)
!112 = !DILocation(line: 30, column: 89, scope: !62)
!113 = !DILocation(line: 31, column: 24, scope: !62)
!114 = !DILocation(line: 31, column: 57, scope: !62)
!115 = !DILocation(line: 0, scope: !62)
!116 = !DILocation(line: 32, column: 10, scope: !62)
!117 = !DILocation(line: 32, column: 5, scope: !62)
!118 = !DILocation(line: 33, column: 31, scope: !62)
!119 = !DILocation(line: 33, column: 5, scope: !62)
!120 = !DILocation(line: 34, column: 13, scope: !62)
!121 = !DILocation(line: 34, column: 12, scope: !62)
!122 = !DILocation(line: 34, column: 5, scope: !62)
!123 = distinct !DISubprogram(name: "add_triangle", scope: !3, file: !3, line: 12, type: !124, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !66)
!124 = !DISubroutineType(types: !125)
!125 = !{null, !65, !65}
!126 = !DILocalVariable(name: "period", arg: 1, scope: !123, file: !3, line: 12, type: !65)
!127 = !DILocation(line: 12, column: 30, scope: !123)
!128 = !DILocalVariable(name: "gain", arg: 2, scope: !123, file: !3, line: 12, type: !65)
!129 = !DILocation(line: 12, column: 42, scope: !123)
!130 = !DILocalVariable(name: "i", scope: !131, file: !3, line: 13, type: !65)
!131 = distinct !DILexicalBlock(scope: !123, file: !3, line: 13, column: 5)
!132 = !DILocation(line: 13, column: 14, scope: !131)
!133 = !DILocation(line: 13, column: 10, scope: !131)
!134 = !DILocation(line: 13, column: 21, scope: !135)
!135 = distinct !DILexicalBlock(scope: !131, file: !3, line: 13, column: 5)
!136 = !DILocation(line: 13, column: 23, scope: !135)
!137 = !DILocation(line: 13, column: 5, scope: !131)
!138 = !DILocation(line: 14, column: 34, scope: !135)
!139 = !DILocation(line: 14, column: 38, scope: !135)
!140 = !DILocation(line: 14, column: 36, scope: !135)
!141 = !DILocation(line: 14, column: 45, scope: !135)
!142 = !DILocation(line: 14, column: 51, scope: !135)
!143 = !DILocation(line: 14, column: 49, scope: !135)
!144 = !DILocation(line: 14, column: 30, scope: !135)
!145 = !DILocation(line: 14, column: 59, scope: !135)
!146 = !DILocation(line: 14, column: 69, scope: !135)
!147 = !DILocation(line: 14, column: 67, scope: !135)
!148 = !DILocation(line: 14, column: 76, scope: !135)
!149 = !DILocation(line: 14, column: 20, scope: !135)
!150 = !DILocation(line: 14, column: 15, scope: !135)
!151 = !DILocation(line: 14, column: 9, scope: !135)
!152 = !DILocation(line: 14, column: 18, scope: !135)
!153 = !DILocation(line: 13, column: 34, scope: !135)
!154 = !DILocation(line: 13, column: 5, scope: !135)
!155 = distinct !{!155, !137, !156, !157}
!156 = !DILocation(line: 14, column: 82, scope: !131)
!157 = !{!"llvm.loop.mustprogress"}
!158 = !DILocation(line: 15, column: 33, scope: !123)
!159 = !DILocation(line: 15, column: 5, scope: !123)
!160 = !DILocation(line: 16, column: 1, scope: !123)
