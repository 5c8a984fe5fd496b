; ModuleID = 'ring.c'
source_filename = "ring.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Scale = type { ptr, ptr }
%struct.Node = type { i32, ptr }

@bias = dso_local global i32 0, align 4, !dbg !0
@unrelated = dso_local global i32 0, align 4, !dbg !16
@.str = private unnamed_addr constant [2 x i8] c"A\00", align 1, !dbg !5
@.str.1 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1, !dbg !11

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @triple(i32 noundef %value) #0 !dbg !27 {
entry:
  %value.addr = alloca i32, align 4
  store i32 %value, ptr %value.addr, align 4
    #dbg_declare(ptr %value.addr, !31, !DIExpression(), !32)
  %0 = load i32, ptr %value.addr, align 4, !dbg !33
  %mul = mul nsw i32 3, %0, !dbg !34
  ret i32 %mul, !dbg !35
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @ring_sum(ptr noundef %start, ptr %scale.coerce0, ptr %scale.coerce1) #0 !dbg !36 {
entry:
  %scale = alloca %struct.Scale, align 8
  %start.addr = alloca ptr, align 8
  %sum = alloca i32, align 4
  %node = alloca ptr, align 8
  %0 = getelementptr inbounds nuw { ptr, ptr }, ptr %scale, i32 0, i32 0
  store ptr %scale.coerce0, ptr %0, align 8
  %1 = getelementptr inbounds nuw { ptr, ptr }, ptr %scale, i32 0, i32 1
  store ptr %scale.coerce1, ptr %1, align 8
  store ptr %start, ptr %start.addr, align 8
    #dbg_declare(ptr %start.addr, !55, !DIExpression(), !56)
    #dbg_declare(ptr %scale, !57, !DIExpression(), !58)
    #dbg_declare(ptr %sum, !59, !DIExpression(), !60)
  %2 = load i32, ptr @bias, align 4, !dbg !61
  %label = getelementptr inbounds nuw %struct.Scale, ptr %scale, i32 0, i32 0, !dbg !62
  %3 = load ptr, ptr %label, align 8, !dbg !62
  %arrayidx = getelementptr inbounds i8, ptr %3, i64 0, !dbg !63
  %4 = load i8, ptr %arrayidx, align 1, !dbg !63
  %conv = sext i8 %4 to i32, !dbg !63
  %add = add nsw i32 %2, %conv, !dbg !64
  store i32 %add, ptr %sum, align 4, !dbg !60
    #dbg_declare(ptr %node, !65, !DIExpression(), !66)
  %5 = load ptr, ptr %start.addr, align 8, !dbg !67
  store ptr %5, ptr %node, align 8, !dbg !66
  br label %do.body, !dbg !68

do.body:                                          ; preds = %do.cond, %entry
  %weigh = getelementptr inbounds nuw %struct.Scale, ptr %scale, i32 0, i32 1, !dbg !69
  %6 = load ptr, ptr %weigh, align 8, !dbg !71
  %7 = load ptr, ptr %node, align 8, !dbg !72
  %value = getelementptr inbounds nuw %struct.Node, ptr %7, i32 0, i32 0, !dbg !73
  %8 = load i32, ptr %value, align 8, !dbg !73
  %call = call i32 %6(i32 noundef %8), !dbg !71
  %9 = load i32, ptr %sum, align 4, !dbg !74
  %add1 = add nsw i32 %9, %call, !dbg !74
  store i32 %add1, ptr %sum, align 4, !dbg !74
  %10 = load ptr, ptr %node, align 8, !dbg !75
  %next = getelementptr inbounds nuw %struct.Node, ptr %10, i32 0, i32 1, !dbg !76
  %11 = load ptr, ptr %next, align 8, !dbg !76
  store ptr %11, ptr %node, align 8, !dbg !77
  br label %do.cond, !dbg !78

do.cond:                                          ; preds = %do.body
  %12 = load ptr, ptr %node, align 8, !dbg !79
  %13 = load ptr, ptr %start.addr, align 8, !dbg !80
  %cmp = icmp ne ptr %12, %13, !dbg !81
  br i1 %cmp, label %do.body, label %do.end, !dbg !78, !llvm.loop !82

do.end:                                           ; preds = %do.cond
  %14 = load i32, ptr %sum, align 4, !dbg !85
  ret i32 %14, !dbg !86
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @classify(i32 noundef %number) #0 !dbg !87 {
entry:
  %retval = alloca i32, align 4
  %number.addr = alloca i32, align 4
  store i32 %number, ptr %number.addr, align 4
    #dbg_declare(ptr %number.addr, !88, !DIExpression(), !89)
  %0 = load i32, ptr %number.addr, align 4, !dbg !90
  %call = call i32 @is_rare(i32 noundef %0), !dbg !92
  %tobool = icmp ne i32 %call, 0, !dbg !92
  br i1 %tobool, label %if.then, label %if.end, !dbg !92

if.then:                                          ; preds = %entry
  store i32 -1, ptr %retval, align 4, !dbg !93
  br label %return, !dbg !93

if.end:                                           ; preds = %entry
  %1 = load i32, ptr %number.addr, align 4, !dbg !94
  store i32 %1, ptr %retval, align 4, !dbg !95
  br label %return, !dbg !95

return:                                           ; preds = %if.end, %if.then
  %2 = load i32, ptr %retval, align 4, !dbg !96
  ret i32 %2, !dbg !96
}

; Function Attrs: noinline nounwind optnone uwtable
define internal i32 @is_rare(i32 noundef %number) #0 !dbg !97 {
entry:
  %number.addr = alloca i32, align 4
  store i32 %number, ptr %number.addr, align 4
    #dbg_declare(ptr %number.addr, !98, !DIExpression(), !99)
  %0 = load i32, ptr %number.addr, align 4, !dbg !100
  %cmp = icmp eq i32 %0, 777, !dbg !101
  %conv = zext i1 %cmp to i32, !dbg !101
  ret i32 %conv, !dbg !102
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @ramp(ptr noundef %out, i32 noundef %rows, i32 noundef %columns) #0 !dbg !103 {
entry:
  %out.addr = alloca ptr, align 8
  %rows.addr = alloca i32, align 4
  %columns.addr = alloca i32, align 4
  %row = alloca i32, align 4
  %column = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8
    #dbg_declare(ptr %out.addr, !108, !DIExpression(), !109)
  store i32 %rows, ptr %rows.addr, align 4
    #dbg_declare(ptr %rows.addr, !110, !DIExpression(), !111)
  store i32 %columns, ptr %columns.addr, align 4
    #dbg_declare(ptr %columns.addr, !112, !DIExpression(), !113)
    #dbg_declare(ptr %row, !114, !DIExpression(), !116)
  store i32 0, ptr %row, align 4, !dbg !116
  br label %for.cond, !dbg !117

for.cond:                                         ; preds = %for.inc6, %entry
  %0 = load i32, ptr %row, align 4, !dbg !118
  %1 = load i32, ptr %rows.addr, align 4, !dbg !120
  %cmp = icmp slt i32 %0, %1, !dbg !121
  br i1 %cmp, label %for.body, label %for.end8, !dbg !122

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %column, !123, !DIExpression(), !125)
  store i32 0, ptr %column, align 4, !dbg !125
  br label %for.cond1, !dbg !126

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i32, ptr %column, align 4, !dbg !127
  %3 = load i32, ptr %columns.addr, align 4, !dbg !129
  %cmp2 = icmp slt i32 %2, %3, !dbg !130
  br i1 %cmp2, label %for.body3, label %for.end, !dbg !131

for.body3:                                        ; preds = %for.cond1
  %4 = load i32, ptr %row, align 4, !dbg !132
  %cmp4 = icmp eq i32 %4, 150, !dbg !133
  br i1 %cmp4, label %land.lhs.true, label %cond.false, !dbg !134

land.lhs.true:                                    ; preds = %for.body3
  %5 = load i32, ptr %column, align 4, !dbg !135
  %cmp5 = icmp eq i32 %5, 7, !dbg !136
  br i1 %cmp5, label %cond.true, label %cond.false, !dbg !132

cond.true:                                        ; preds = %land.lhs.true
  br label %cond.end, !dbg !132

cond.false:                                       ; preds = %land.lhs.true, %for.body3
  %6 = load i32, ptr %column, align 4, !dbg !137
  br label %cond.end, !dbg !132

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ 222, %cond.true ], [ %6, %cond.false ], !dbg !132
  %conv = trunc i32 %cond to i8, !dbg !132
  %7 = load ptr, ptr %out.addr, align 8, !dbg !138
  %8 = load i32, ptr %column, align 4, !dbg !139
  %idxprom = sext i32 %8 to i64, !dbg !138
  %arrayidx = getelementptr inbounds i8, ptr %7, i64 %idxprom, !dbg !138
  store i8 %conv, ptr %arrayidx, align 1, !dbg !140
  br label %for.inc, !dbg !138

for.inc:                                          ; preds = %cond.end
  %9 = load i32, ptr %column, align 4, !dbg !141
  %inc = add nsw i32 %9, 1, !dbg !141
  store i32 %inc, ptr %column, align 4, !dbg !141
  br label %for.cond1, !dbg !142, !llvm.loop !143

for.end:                                          ; preds = %for.cond1
  br label %for.inc6, !dbg !144

for.inc6:                                         ; preds = %for.end
  %10 = load i32, ptr %row, align 4, !dbg !145
  %inc7 = add nsw i32 %10, 1, !dbg !145
  store i32 %inc7, ptr %row, align 4, !dbg !145
  br label %for.cond, !dbg !146, !llvm.loop !147

for.end8:                                         ; preds = %for.cond
  ret void, !dbg !149
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @dice() #0 !dbg !150 {
entry:
  %call = call i32 @rand() #6, !dbg !153
  ret i32 %call, !dbg !154
}

; Function Attrs: nounwind
declare i32 @rand() #1

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @ignore(i32 noundef %count, ...) #0 !dbg !155 {
entry:
  %count.addr = alloca i32, align 4
  store i32 %count, ptr %count.addr, align 4
    #dbg_declare(ptr %count.addr, !158, !DIExpression(), !159)
  %0 = load i32, ptr %count.addr, align 4, !dbg !160
  ret i32 %0, !dbg !161
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main() #0 !dbg !162 {
entry:
  %retval = alloca i32, align 4
  %second = alloca ptr, align 8
  %first = alloca %struct.Node, align 8
  %.compoundliteral = alloca %struct.Node, align 8
  %total = alloca i32, align 4
  %.compoundliteral4 = alloca %struct.Scale, align 8
  %number = alloca i32, align 4
  store i32 0, ptr %retval, align 4
    #dbg_declare(ptr %second, !163, !DIExpression(), !165)
  %call = call noalias ptr @malloc(i64 noundef 16) #7, !dbg !166
  store ptr %call, ptr %second, align 8, !dbg !165
    #dbg_declare(ptr %first, !167, !DIExpression(), !168)
  %value = getelementptr inbounds nuw %struct.Node, ptr %first, i32 0, i32 0, !dbg !169
  store i32 1, ptr %value, align 8, !dbg !169
  %0 = getelementptr i8, ptr %first, i64 4, !dbg !169
  call void @llvm.memset.p0.i64(ptr align 4 %0, i8 0, i64 4, i1 false), !dbg !169
  %next = getelementptr inbounds nuw %struct.Node, ptr %first, i32 0, i32 1, !dbg !169
  %1 = load ptr, ptr %second, align 8, !dbg !170
  store ptr %1, ptr %next, align 8, !dbg !169
  %2 = load ptr, ptr %second, align 8, !dbg !171
  %value1 = getelementptr inbounds nuw %struct.Node, ptr %.compoundliteral, i32 0, i32 0, !dbg !172
  %call2 = call i32 @getchar(), !dbg !173
  %sub = sub nsw i32 %call2, 48, !dbg !174
  store i32 %sub, ptr %value1, align 8, !dbg !172
  %3 = getelementptr i8, ptr %.compoundliteral, i64 4, !dbg !172
  call void @llvm.memset.p0.i64(ptr align 4 %3, i8 0, i64 4, i1 false), !dbg !172
  %next3 = getelementptr inbounds nuw %struct.Node, ptr %.compoundliteral, i32 0, i32 1, !dbg !172
  store ptr %first, ptr %next3, align 8, !dbg !172
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 %.compoundliteral, i64 16, i1 false), !dbg !175
  store i32 100, ptr @unrelated, align 4, !dbg !176
  store i32 100, ptr @bias, align 4, !dbg !177
    #dbg_declare(ptr %total, !178, !DIExpression(), !179)
  %label = getelementptr inbounds nuw %struct.Scale, ptr %.compoundliteral4, i32 0, i32 0, !dbg !180
  store ptr @.str, ptr %label, align 8, !dbg !180
  %weigh = getelementptr inbounds nuw %struct.Scale, ptr %.compoundliteral4, i32 0, i32 1, !dbg !180
  store ptr @triple, ptr %weigh, align 8, !dbg !180
  %4 = getelementptr inbounds nuw { ptr, ptr }, ptr %.compoundliteral4, i32 0, i32 0, !dbg !181
  %5 = load ptr, ptr %4, align 8, !dbg !181
  %6 = getelementptr inbounds nuw { ptr, ptr }, ptr %.compoundliteral4, i32 0, i32 1, !dbg !181
  %7 = load ptr, ptr %6, align 8, !dbg !181
  %call5 = call i32 @ring_sum(ptr noundef %first, ptr %5, ptr %7), !dbg !181
  store i32 %call5, ptr %total, align 4, !dbg !179
    #dbg_declare(ptr %number, !182, !DIExpression(), !184)
  store i32 0, ptr %number, align 4, !dbg !184
  br label %for.cond, !dbg !185

for.cond:                                         ; preds = %for.inc, %entry
  %8 = load i32, ptr %number, align 4, !dbg !186
  %cmp = icmp slt i32 %8, 1000, !dbg !188
  br i1 %cmp, label %for.body, label %for.end, !dbg !189

for.body:                                         ; preds = %for.cond
  %9 = load i32, ptr %number, align 4, !dbg !190
  %call6 = call i32 @classify(i32 noundef %9), !dbg !191
  %10 = load i32, ptr %total, align 4, !dbg !192
  %add = add nsw i32 %10, %call6, !dbg !192
  store i32 %add, ptr %total, align 4, !dbg !192
  br label %for.inc, !dbg !193

for.inc:                                          ; preds = %for.body
  %11 = load i32, ptr %number, align 4, !dbg !194
  %inc = add nsw i32 %11, 1, !dbg !194
  store i32 %inc, ptr %number, align 4, !dbg !194
  br label %for.cond, !dbg !195, !llvm.loop !196

for.end:                                          ; preds = %for.cond
  %call7 = call i32 @rand() #6, !dbg !198
  %call8 = call i32 @dice(), !dbg !199
  %12 = load i32, ptr %total, align 4, !dbg !200
  %call9 = call i32 (i32, ...) @ignore(i32 noundef 0), !dbg !201
  %add10 = add nsw i32 %12, %call9, !dbg !202
  %call11 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %add10), !dbg !203
  ret i32 0, !dbg !204
}

; Function Attrs: nounwind allocsize(0)
declare noalias ptr @malloc(i64 noundef) #2

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

declare i32 @getchar() #4

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #5

declare i32 @printf(ptr noundef, ...) #4

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind allocsize(0) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { nounwind }
attributes #7 = { nounwind allocsize(0) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!19, !20, !21, !22, !23, !24, !25}
!llvm.ident = !{!26}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "bias", scope: !2, file: !3, line: 16, type: !18, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "ring.c", directory: ".", checksumkind: CSK_MD5, checksum: "ec23a9112a8d6c23bb297c8bd43180a1")
!4 = !{!5, !11, !0, !16}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(scope: null, file: !3, line: 52, type: !7, isLocal: true, isDefinition: true)
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 16, elements: !9)
!8 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!9 = !{!10}
!10 = !DISubrange(count: 2)
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(scope: null, file: !3, line: 57, type: !13, isLocal: true, isDefinition: true)
!13 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 32, elements: !14)
!14 = !{!15}
!15 = !DISubrange(count: 4)
!16 = !DIGlobalVariableExpression(var: !17, expr: !DIExpression())
!17 = distinct !DIGlobalVariable(name: "unrelated", scope: !2, file: !3, line: 16, type: !18, isLocal: false, isDefinition: true)
!18 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!19 = !{i32 7, !"Dwarf Version", i32 5}
!20 = !{i32 2, !"Debug Info Version", i32 3}
!21 = !{i32 1, !"wchar_size", i32 4}
!22 = !{i32 8, !"PIC Level", i32 2}
!23 = !{i32 7, !"PIE Level", i32 2}
!24 = !{i32 7, !"uwtable", i32 2}
!25 = !{i32 7, !"frame-pointer", i32 2}
!26 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!27 = distinct !DISubprogram(name: "triple", scope: !3, file: !3, line: 18, type: !28, scopeLine: 18, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!28 = !DISubroutineType(types: !29)
!29 = !{!18, !18}
!30 = !{}
!31 = !DILocalVariable(name: "value", arg: 1, scope: !27, file: !3, line: 18, type: !18)
!32 = !DILocation(line: 18, column: 16, scope: !27)
!33 = !DILocation(line: 18, column: 36, scope: !27)
!34 = !DILocation(line: 18, column: 34, scope: !27)
!35 = !DILocation(line: 18, column: 25, scope: !27)
!36 = distinct !DISubprogram(name: "ring_sum", scope: !3, file: !3, line: 20, type: !37, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!37 = !DISubroutineType(types: !38)
!38 = !{!18, !39, !47}
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40, size: 64)
!40 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !41)
!41 = !DIDerivedType(tag: DW_TAG_typedef, name: "Node", file: !3, line: 9, baseType: !42)
!42 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !3, line: 6, size: 128, elements: !43)
!43 = !{!44, !45}
!44 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !42, file: !3, line: 7, baseType: !18, size: 32)
!45 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !42, file: !3, line: 8, baseType: !46, size: 64, offset: 64)
!46 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !42, size: 64)
!47 = !DIDerivedType(tag: DW_TAG_typedef, name: "Scale", file: !3, line: 14, baseType: !48)
!48 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !3, line: 11, size: 128, elements: !49)
!49 = !{!50, !53}
!50 = !DIDerivedType(tag: DW_TAG_member, name: "label", scope: !48, file: !3, line: 12, baseType: !51, size: 64)
!51 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !52, size: 64)
!52 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!53 = !DIDerivedType(tag: DW_TAG_member, name: "weigh", scope: !48, file: !3, line: 13, baseType: !54, size: 64, offset: 64)
!54 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !28, size: 64)
!55 = !DILocalVariable(name: "start", arg: 1, scope: !36, file: !3, line: 20, type: !39)
!56 = !DILocation(line: 20, column: 26, scope: !36)
!57 = !DILocalVariable(name: "scale", arg: 2, scope: !36, file: !3, line: 20, type: !47)
!58 = !DILocation(line: 20, column: 39, scope: !36)
!59 = !DILocalVariable(name: "sum", scope: !36, file: !3, line: 21, type: !18)
!60 = !DILocation(line: 21, column: 9, scope: !36)
!61 = !DILocation(line: 21, column: 15, scope: !36)
!62 = !DILocation(line: 21, column: 28, scope: !36)
!63 = !DILocation(line: 21, column: 22, scope: !36)
!64 = !DILocation(line: 21, column: 20, scope: !36)
!65 = !DILocalVariable(name: "node", scope: !36, file: !3, line: 22, type: !39)
!66 = !DILocation(line: 22, column: 17, scope: !36)
!67 = !DILocation(line: 22, column: 24, scope: !36)
!68 = !DILocation(line: 23, column: 5, scope: !36)
!69 = !DILocation(line: 24, column: 22, scope: !70)
!70 = distinct !DILexicalBlock(scope: !36, file: !3, line: 23, column: 8)
!71 = !DILocation(line: 24, column: 16, scope: !70)
!72 = !DILocation(line: 24, column: 28, scope: !70)
!73 = !DILocation(line: 24, column: 34, scope: !70)
!74 = !DILocation(line: 24, column: 13, scope: !70)
!75 = !DILocation(line: 25, column: 16, scope: !70)
!76 = !DILocation(line: 25, column: 22, scope: !70)
!77 = !DILocation(line: 25, column: 14, scope: !70)
!78 = !DILocation(line: 26, column: 5, scope: !70)
!79 = !DILocation(line: 26, column: 14, scope: !36)
!80 = !DILocation(line: 26, column: 22, scope: !36)
!81 = !DILocation(line: 26, column: 19, scope: !36)
!82 = distinct !{!82, !68, !83, !84}
!83 = !DILocation(line: 26, column: 27, scope: !36)
!84 = !{!"llvm.loop.mustprogress"}
!85 = !DILocation(line: 27, column: 12, scope: !36)
!86 = !DILocation(line: 27, column: 5, scope: !36)
!87 = distinct !DISubprogram(name: "classify", scope: !3, file: !3, line: 32, type: !28, scopeLine: 32, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!88 = !DILocalVariable(name: "number", arg: 1, scope: !87, file: !3, line: 32, type: !18)
!89 = !DILocation(line: 32, column: 18, scope: !87)
!90 = !DILocation(line: 33, column: 17, scope: !91)
!91 = distinct !DILexicalBlock(scope: !87, file: !3, line: 33, column: 9)
!92 = !DILocation(line: 33, column: 9, scope: !91)
!93 = !DILocation(line: 34, column: 9, scope: !91)
!94 = !DILocation(line: 35, column: 12, scope: !87)
!95 = !DILocation(line: 35, column: 5, scope: !87)
!96 = !DILocation(line: 36, column: 1, scope: !87)
!97 = distinct !DISubprogram(name: "is_rare", scope: !3, file: !3, line: 30, type: !28, scopeLine: 30, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !2, retainedNodes: !30)
!98 = !DILocalVariable(name: "number", arg: 1, scope: !97, file: !3, line: 30, type: !18)
!99 = !DILocation(line: 30, column: 24, scope: !97)
!100 = !DILocation(line: 30, column: 41, scope: !97)
!101 = !DILocation(line: 30, column: 48, scope: !97)
!102 = !DILocation(line: 30, column: 34, scope: !97)
!103 = distinct !DISubprogram(name: "ramp", scope: !3, file: !3, line: 38, type: !104, scopeLine: 38, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!104 = !DISubroutineType(types: !105)
!105 = !{null, !106, !18, !18}
!106 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !107, size: 64)
!107 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!108 = !DILocalVariable(name: "out", arg: 1, scope: !103, file: !3, line: 38, type: !106)
!109 = !DILocation(line: 38, column: 26, scope: !103)
!110 = !DILocalVariable(name: "rows", arg: 2, scope: !103, file: !3, line: 38, type: !18)
!111 = !DILocation(line: 38, column: 35, scope: !103)
!112 = !DILocalVariable(name: "columns", arg: 3, scope: !103, file: !3, line: 38, type: !18)
!113 = !DILocation(line: 38, column: 45, scope: !103)
!114 = !DILocalVariable(name: "row", scope: !115, file: !3, line: 39, type: !18)
!115 = distinct !DILexicalBlock(scope: !103, file: !3, line: 39, column: 5)
!116 = !DILocation(line: 39, column: 14, scope: !115)
!117 = !DILocation(line: 39, column: 10, scope: !115)
!118 = !DILocation(line: 39, column: 23, scope: !119)
!119 = distinct !DILexicalBlock(scope: !115, file: !3, line: 39, column: 5)
!120 = !DILocation(line: 39, column: 29, scope: !119)
!121 = !DILocation(line: 39, column: 27, scope: !119)
!122 = !DILocation(line: 39, column: 5, scope: !115)
!123 = !DILocalVariable(name: "column", scope: !124, file: !3, line: 40, type: !18)
!124 = distinct !DILexicalBlock(scope: !119, file: !3, line: 40, column: 9)
!125 = !DILocation(line: 40, column: 18, scope: !124)
!126 = !DILocation(line: 40, column: 14, scope: !124)
!127 = !DILocation(line: 40, column: 30, scope: !128)
!128 = distinct !DILexicalBlock(scope: !124, file: !3, line: 40, column: 9)
!129 = !DILocation(line: 40, column: 39, scope: !128)
!130 = !DILocation(line: 40, column: 37, scope: !128)
!131 = !DILocation(line: 40, column: 9, scope: !124)
!132 = !DILocation(line: 41, column: 27, scope: !128)
!133 = !DILocation(line: 41, column: 31, scope: !128)
!134 = !DILocation(line: 41, column: 38, scope: !128)
!135 = !DILocation(line: 41, column: 41, scope: !128)
!136 = !DILocation(line: 41, column: 48, scope: !128)
!137 = !DILocation(line: 41, column: 61, scope: !128)
!138 = !DILocation(line: 41, column: 13, scope: !128)
!139 = !DILocation(line: 41, column: 17, scope: !128)
!140 = !DILocation(line: 41, column: 25, scope: !128)
!141 = !DILocation(line: 40, column: 54, scope: !128)
!142 = !DILocation(line: 40, column: 9, scope: !128)
!143 = distinct !{!143, !131, !144, !84}
!144 = !DILocation(line: 41, column: 61, scope: !124)
!145 = !DILocation(line: 39, column: 38, scope: !119)
!146 = !DILocation(line: 39, column: 5, scope: !119)
!147 = distinct !{!147, !122, !148, !84}
!148 = !DILocation(line: 41, column: 61, scope: !115)
!149 = !DILocation(line: 42, column: 1, scope: !103)
!150 = distinct !DISubprogram(name: "dice", scope: !3, file: !3, line: 44, type: !151, scopeLine: 44, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2)
!151 = !DISubroutineType(types: !152)
!152 = !{!18}
!153 = !DILocation(line: 44, column: 25, scope: !150)
!154 = !DILocation(line: 44, column: 18, scope: !150)
!155 = distinct !DISubprogram(name: "ignore", scope: !3, file: !3, line: 45, type: !156, scopeLine: 45, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!156 = !DISubroutineType(types: !157)
!157 = !{!18, !18, null}
!158 = !DILocalVariable(name: "count", arg: 1, scope: !155, file: !3, line: 45, type: !18)
!159 = !DILocation(line: 45, column: 16, scope: !155)
!160 = !DILocation(line: 45, column: 37, scope: !155)
!161 = !DILocation(line: 45, column: 30, scope: !155)
!162 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 47, type: !151, scopeLine: 47, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!163 = !DILocalVariable(name: "second", scope: !162, file: !3, line: 48, type: !164)
!164 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !41, size: 64)
!165 = !DILocation(line: 48, column: 11, scope: !162)
!166 = !DILocation(line: 48, column: 20, scope: !162)
!167 = !DILocalVariable(name: "first", scope: !162, file: !3, line: 49, type: !41)
!168 = !DILocation(line: 49, column: 10, scope: !162)
!169 = !DILocation(line: 49, column: 18, scope: !162)
!170 = !DILocation(line: 49, column: 22, scope: !162)
!171 = !DILocation(line: 50, column: 6, scope: !162)
!172 = !DILocation(line: 50, column: 21, scope: !162)
!173 = !DILocation(line: 50, column: 22, scope: !162)
!174 = !DILocation(line: 50, column: 32, scope: !162)
!175 = !DILocation(line: 50, column: 15, scope: !162)
!176 = !DILocation(line: 51, column: 22, scope: !162)
!177 = !DILocation(line: 51, column: 10, scope: !162)
!178 = !DILocalVariable(name: "total", scope: !162, file: !3, line: 52, type: !18)
!179 = !DILocation(line: 52, column: 9, scope: !162)
!180 = !DILocation(line: 52, column: 41, scope: !162)
!181 = !DILocation(line: 52, column: 17, scope: !162)
!182 = !DILocalVariable(name: "number", scope: !183, file: !3, line: 53, type: !18)
!183 = distinct !DILexicalBlock(scope: !162, file: !3, line: 53, column: 5)
!184 = !DILocation(line: 53, column: 14, scope: !183)
!185 = !DILocation(line: 53, column: 10, scope: !183)
!186 = !DILocation(line: 53, column: 26, scope: !187)
!187 = distinct !DILexicalBlock(scope: !183, file: !3, line: 53, column: 5)
!188 = !DILocation(line: 53, column: 33, scope: !187)
!189 = !DILocation(line: 53, column: 5, scope: !183)
!190 = !DILocation(line: 54, column: 27, scope: !187)
!191 = !DILocation(line: 54, column: 18, scope: !187)
!192 = !DILocation(line: 54, column: 15, scope: !187)
!193 = !DILocation(line: 54, column: 9, scope: !187)
!194 = !DILocation(line: 53, column: 47, scope: !187)
!195 = !DILocation(line: 53, column: 5, scope: !187)
!196 = distinct !{!196, !189, !197, !84}
!197 = !DILocation(line: 54, column: 33, scope: !183)
!198 = !DILocation(line: 55, column: 5, scope: !162)
!199 = !DILocation(line: 56, column: 5, scope: !162)
!200 = !DILocation(line: 57, column: 20, scope: !162)
!201 = !DILocation(line: 57, column: 28, scope: !162)
!202 = !DILocation(line: 57, column: 26, scope: !162)
!203 = !DILocation(line: 57, column: 5, scope: !162)
!204 = !DILocation(line: 58, column: 5, scope: !162)
