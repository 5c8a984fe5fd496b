; ModuleID = 'selftest.c'
source_filename = "selftest.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Smoother = type { i32, i32 }

@bus = internal global [256 x i16] zeroinitializer, align 16, !dbg !0
@.str = private unnamed_addr constant [9 x i8] c"peak %d\0A\00", align 1, !dbg !21
@half = internal global [128 x i16] zeroinitializer, align 16, !dbg !42
@again = internal global [128 x i16] zeroinitializer, align 16, !dbg !47
@.str.1 = private unnamed_addr constant [15 x i8] c"round trip %s\0A\00", align 1, !dbg !27
@.str.2 = private unnamed_addr constant [7 x i8] c"intact\00", align 1, !dbg !32
@.str.3 = private unnamed_addr constant [8 x i8] c"damaged\00", align 1, !dbg !37
@voice = internal global [256 x i16] zeroinitializer, align 16, !dbg !49

; Function Attrs: nounwind uwtable
define dso_local range(i32 0, 2) i32 @main() local_unnamed_addr #0 !dbg !66 {
entry:
  %smoother = alloca %struct.Smoother, align 8, !DIAssignID !93
    #dbg_assign(i1 poison, !71, !DIExpression(), !93, ptr %smoother, !DIExpression(), !94)
  %size = alloca i64, align 8, !DIAssignID !95
    #dbg_assign(i1 poison, !84, !DIExpression(), !95, ptr %size, !DIExpression(), !94)
    #dbg_value(i32 60, !96, !DIExpression(), !104)
    #dbg_value(i32 256, !101, !DIExpression(), !104)
    #dbg_value(i32 0, !102, !DIExpression(), !106)
  br label %vector.body, !dbg !107

vector.body:                                      ; preds = %vector.body, %entry
  %index = phi i64 [ 0, %entry ], [ %index.next, %vector.body ], !dbg !108
  %vec.ind = phi <8 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>, %entry ], [ %vec.ind.next, %vector.body ], !dbg !110
  %0 = urem <8 x i32> %vec.ind, splat (i32 60), !dbg !110
  %1 = shl nuw nsw <8 x i32> %0, splat (i32 1), !dbg !111
  %2 = add nsw <8 x i32> %1, splat (i32 -60), !dbg !112
  %3 = tail call <8 x i32> @llvm.abs.v8i32(<8 x i32> %2, i1 true), !dbg !113
  %4 = mul nuw nsw <8 x i32> %3, splat (i32 16000), !dbg !114
  %5 = udiv <8 x i32> %4, splat (i32 60), !dbg !115
  %6 = trunc nuw nsw <8 x i32> %5 to <8 x i16>, !dbg !116
  %7 = add nsw <8 x i16> %6, splat (i16 -8000), !dbg !116
  %8 = getelementptr inbounds nuw i16, ptr @voice, i64 %index, !dbg !117
  store <8 x i16> %7, ptr %8, align 16, !dbg !118, !tbaa !119
  %index.next = add nuw i64 %index, 8, !dbg !108
  %vec.ind.next = add <8 x i32> %vec.ind, splat (i32 8), !dbg !110
  %9 = icmp eq i64 %index.next, 256, !dbg !121
  br i1 %9, label %add_triangle.exit, label %vector.body, !dbg !121, !llvm.loop !122

add_triangle.exit:                                ; preds = %vector.body
  tail call void @mix_add(ptr noundef nonnull @bus, ptr noundef nonnull @voice, i64 noundef 256, i32 noundef 256) #7, !dbg !126
    #dbg_value(i32 48, !96, !DIExpression(), !127)
    #dbg_value(i32 180, !101, !DIExpression(), !127)
    #dbg_value(i32 0, !102, !DIExpression(), !129)
  br label %vector.body42, !dbg !130

vector.body42:                                    ; preds = %vector.body42, %add_triangle.exit
  %index43 = phi i64 [ 0, %add_triangle.exit ], [ %index.next45, %vector.body42 ], !dbg !131
  %vec.ind44 = phi <8 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>, %add_triangle.exit ], [ %vec.ind.next46, %vector.body42 ], !dbg !132
  %10 = urem <8 x i32> %vec.ind44, splat (i32 48), !dbg !132
  %11 = shl nuw nsw <8 x i32> %10, splat (i32 1), !dbg !133
  %12 = add nsw <8 x i32> %11, splat (i32 -48), !dbg !134
  %13 = tail call <8 x i32> @llvm.abs.v8i32(<8 x i32> %12, i1 true), !dbg !135
  %14 = mul nuw nsw <8 x i32> %13, splat (i32 16000), !dbg !136
  %15 = udiv <8 x i32> %14, splat (i32 48), !dbg !137
  %16 = trunc nuw nsw <8 x i32> %15 to <8 x i16>, !dbg !138
  %17 = add nsw <8 x i16> %16, splat (i16 -8000), !dbg !138
  %18 = getelementptr inbounds nuw i16, ptr @voice, i64 %index43, !dbg !139
  store <8 x i16> %17, ptr %18, align 16, !dbg !140, !tbaa !119
  %index.next45 = add nuw i64 %index43, 8, !dbg !131
  %vec.ind.next46 = add <8 x i32> %vec.ind44, splat (i32 8), !dbg !132
  %19 = icmp eq i64 %index.next45, 256, !dbg !141
  br i1 %19, label %add_triangle.exit27, label %vector.body42, !dbg !141, !llvm.loop !142

add_triangle.exit27:                              ; preds = %vector.body42
  tail call void @mix_add(ptr noundef nonnull @bus, ptr noundef nonnull @voice, i64 noundef 256, i32 noundef 180) #7, !dbg !143
    #dbg_value(i32 40, !96, !DIExpression(), !144)
    #dbg_value(i32 140, !101, !DIExpression(), !144)
    #dbg_value(i32 0, !102, !DIExpression(), !146)
  br label %vector.body49, !dbg !147

vector.body49:                                    ; preds = %vector.body49, %add_triangle.exit27
  %index50 = phi i64 [ 0, %add_triangle.exit27 ], [ %index.next52, %vector.body49 ], !dbg !148
  %vec.ind51 = phi <8 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>, %add_triangle.exit27 ], [ %vec.ind.next53, %vector.body49 ], !dbg !149
  %20 = urem <8 x i32> %vec.ind51, splat (i32 40), !dbg !149
  %21 = shl nuw nsw <8 x i32> %20, splat (i32 1), !dbg !150
  %22 = add nsw <8 x i32> %21, splat (i32 -40), !dbg !151
  %23 = tail call <8 x i32> @llvm.abs.v8i32(<8 x i32> %22, i1 true), !dbg !152
  %24 = trunc nuw nsw <8 x i32> %23 to <8 x i16>, !dbg !153
  %25 = mul nuw nsw <8 x i16> %24, splat (i16 400), !dbg !153
  %26 = add nsw <8 x i16> %25, splat (i16 -8000), !dbg !153
  %27 = getelementptr inbounds nuw i16, ptr @voice, i64 %index50, !dbg !154
  store <8 x i16> %26, ptr %27, align 16, !dbg !155, !tbaa !119
  %index.next52 = add nuw i64 %index50, 8, !dbg !148
  %vec.ind.next53 = add <8 x i32> %vec.ind51, splat (i32 8), !dbg !149
  %28 = icmp eq i64 %index.next52, 256, !dbg !156
  br i1 %28, label %add_triangle.exit39, label %vector.body49, !dbg !156, !llvm.loop !157

add_triangle.exit39:                              ; preds = %vector.body49
  tail call void @mix_add(ptr noundef nonnull @bus, ptr noundef nonnull @voice, i64 noundef 256, i32 noundef 140) #7, !dbg !158
  call void @llvm.lifetime.start.p0(ptr nonnull %smoother) #7, !dbg !159
  store i64 412316860416, ptr %smoother, align 8, !dbg !160, !DIAssignID !161
    #dbg_assign(i1 poison, !71, !DIExpression(), !161, ptr %smoother, !DIExpression(), !94)
  %call = call i32 @filter_smooth(ptr noundef nonnull %smoother, ptr noundef nonnull @bus, i64 noundef 256) #7, !dbg !162
  call void @mix_fade_out(ptr noundef nonnull @bus, i64 noundef 256) #7, !dbg !163
  %call1 = call i32 @mix_peak(ptr noundef nonnull @bus, i64 noundef 256) #7, !dbg !164
  %call2 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str, i32 noundef %call1), !dbg !165
  %call3 = call i64 @filter_halve(ptr noundef nonnull @half, ptr noundef nonnull @bus, i64 noundef 256) #7, !dbg !166
    #dbg_value(i64 %call3, !79, !DIExpression(), !94)
  call void @llvm.lifetime.start.p0(ptr nonnull %size) #7, !dbg !167
  store i64 0, ptr %size, align 8, !dbg !168, !tbaa !169, !DIAssignID !171
    #dbg_assign(i64 0, !84, !DIExpression(), !171, ptr %size, !DIExpression(), !94)
  %call4 = call ptr @pack_encode(ptr noundef nonnull @half, i64 noundef %call3, ptr noundef nonnull %size) #7, !dbg !172
    #dbg_value(ptr %call4, !85, !DIExpression(), !94)
  %tobool.not = icmp eq ptr %call4, null, !dbg !173
  br i1 %tobool.not, label %land.end.thread, label %land.lhs.true, !dbg !174

land.lhs.true:                                    ; preds = %add_triangle.exit39
  %29 = load i64, ptr %size, align 8, !dbg !175, !tbaa !169
  %call5 = call i64 @pack_decode(ptr noundef nonnull @again, i64 noundef %call3, ptr noundef nonnull %call4, i64 noundef %29) #7, !dbg !176
  %cmp = icmp eq i64 %call5, %call3, !dbg !177
  br i1 %cmp, label %land.end, label %land.end.thread, !dbg !178

land.end.thread:                                  ; preds = %land.lhs.true, %add_triangle.exit39
    #dbg_value(i1 false, !91, !DIExpression(DW_OP_LLVM_convert, 1, DW_ATE_unsigned, DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_stack_value), !94)
  call void @free(ptr noundef %call4) #7, !dbg !179
  br label %31, !dbg !180

land.end:                                         ; preds = %land.lhs.true
  %bcmp = call i32 @bcmp(ptr noundef nonnull dereferenceable(256) @half, ptr noundef nonnull dereferenceable(256) @again, i64 256), !dbg !181
  %bcmp.fr = freeze i32 %bcmp, !dbg !182
  %cmp7 = icmp ne i32 %bcmp.fr, 0, !dbg !182
    #dbg_value(i1 %cmp7, !91, !DIExpression(DW_OP_not, DW_OP_LLVM_convert, 1, DW_ATE_unsigned, DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_stack_value), !94)
  call void @free(ptr noundef nonnull %call4) #7, !dbg !179
  %spec.select = select i1 %cmp7, ptr @.str.3, ptr @.str.2, !dbg !180
  %30 = zext i1 %cmp7 to i32, !dbg !183
  br label %31, !dbg !180

31:                                               ; preds = %land.end, %land.end.thread
  %lnot = phi i32 [ 1, %land.end.thread ], [ %30, %land.end ]
  %32 = phi ptr [ @.str.3, %land.end.thread ], [ %spec.select, %land.end ], !dbg !180
  %call9 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.1, ptr noundef nonnull %32), !dbg !184
  call void @llvm.lifetime.end.p0(ptr nonnull %size) #7, !dbg !185
  call void @llvm.lifetime.end.p0(ptr nonnull %smoother) #7, !dbg !185
  ret i32 %lnot, !dbg !186
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare !dbg !187 i32 @filter_smooth(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #2

declare !dbg !192 void @mix_fade_out(ptr noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: nofree nounwind
declare !dbg !195 noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #3

declare !dbg !202 i32 @mix_peak(ptr noundef, i64 noundef) local_unnamed_addr #2

declare !dbg !207 i64 @filter_halve(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #2

declare !dbg !210 ptr @pack_encode(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #2

declare !dbg !214 i64 @pack_decode(ptr noundef, i64 noundef, ptr noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)
declare !dbg !219 void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare !dbg !224 void @mix_add(ptr noundef, ptr noundef, i64 noundef, i32 noundef) local_unnamed_addr #2

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: read)
declare i32 @bcmp(ptr captures(none), ptr captures(none), i64) local_unnamed_addr #5

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <8 x i32> @llvm.abs.v8i32(<8 x i32>, i1 immarg) #6

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #3 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #4 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v2" "target-features"="+cmov,+crc32,+cx16,+cx8,+fxsr,+mmx,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #6 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!54, !55, !56, !57, !58, !59, !60}
!llvm.ident = !{!61}
!llvm.errno.tbaa = !{!62}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "bus", scope: !2, file: !3, line: 10, type: !51, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, enums: !4, retainedTypes: !13, globals: !20, splitDebugInlining: false, nameTableKind: None)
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
!60 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!61 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!62 = !{!63, !63, i64 0}
!63 = !{!"int", !64, i64 0}
!64 = !{!"omnipotent char", !65, i64 0}
!65 = !{!"Simple C/C++ TBAA"}
!66 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 18, type: !67, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !70, keyInstructions: true)
!67 = !DISubroutineType(types: !68)
!68 = !{!69}
!69 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!70 = !{!71, !79, !84, !85, !91}
!71 = !DILocalVariable(name: "smoother", scope: !66, file: !3, line: 22, type: !72)
!72 = !DIDerivedType(tag: DW_TAG_typedef, name: "Smoother", file: !6, line: 26, baseType: !73)
!73 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !6, line: 23, size: 64, elements: !74)
!74 = !{!75, !78}
!75 = !DIDerivedType(tag: DW_TAG_member, name: "level", scope: !73, file: !6, line: 24, baseType: !76, size: 32)
!76 = !DIDerivedType(tag: DW_TAG_typedef, name: "int32_t", file: !16, line: 26, baseType: !77)
!77 = !DIDerivedType(tag: DW_TAG_typedef, name: "__int32_t", file: !18, line: 41, baseType: !69)
!78 = !DIDerivedType(tag: DW_TAG_member, name: "response", scope: !73, file: !6, line: 25, baseType: !76, size: 32, offset: 32)
!79 = !DILocalVariable(name: "count", scope: !66, file: !3, line: 27, type: !80)
!80 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !81)
!81 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !82, line: 18, baseType: !83)
!82 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!83 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!84 = !DILocalVariable(name: "size", scope: !66, file: !3, line: 28, type: !81)
!85 = !DILocalVariable(name: "packed", scope: !66, file: !3, line: 29, type: !86)
!86 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !87, size: 64)
!87 = !DIDerivedType(tag: DW_TAG_typedef, name: "uint8_t", file: !88, line: 24, baseType: !89)
!88 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdint-uintn.h", directory: "", checksumkind: CSK_MD5, checksum: "2bf2ae53c58c01b1a1b9383b5195125c")
!89 = !DIDerivedType(tag: DW_TAG_typedef, name: "__uint8_t", file: !18, line: 38, baseType: !90)
!90 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!91 = !DILocalVariable(name: "intact", scope: !66, file: !3, line: 30, type: !92)
!92 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !69)
!93 = distinct !DIAssignID()
!94 = !DILocation(line: 0, scope: !66)
!95 = distinct !DIAssignID()
!96 = !DILocalVariable(name: "period", arg: 1, scope: !97, file: !3, line: 12, type: !69)
!97 = distinct !DISubprogram(name: "add_triangle", scope: !3, file: !3, line: 12, type: !98, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !100, keyInstructions: true)
!98 = !DISubroutineType(types: !99)
!99 = !{null, !69, !69}
!100 = !{!96, !101, !102}
!101 = !DILocalVariable(name: "gain", arg: 2, scope: !97, file: !3, line: 12, type: !69)
!102 = !DILocalVariable(name: "i", scope: !103, file: !3, line: 13, type: !69)
!103 = distinct !DILexicalBlock(scope: !97, file: !3, line: 13, column: 5)
!104 = !DILocation(line: 0, scope: !97, inlinedAt: !105)
!105 = distinct !DILocation(line: 19, column: 5, scope: !66)
!106 = !DILocation(line: 0, scope: !103, inlinedAt: !105)
!107 = !DILocation(line: 13, column: 5, scope: !103, inlinedAt: !105)
!108 = !DILocation(line: 13, column: 34, scope: !109, inlinedAt: !105, atomGroup: 5, atomRank: 2)
!109 = distinct !DILexicalBlock(scope: !103, file: !3, line: 13, column: 5)
!110 = !DILocation(line: 14, column: 36, scope: !109, inlinedAt: !105)
!111 = !DILocation(line: 14, column: 45, scope: !109, inlinedAt: !105)
!112 = !DILocation(line: 14, column: 49, scope: !109, inlinedAt: !105)
!113 = !DILocation(line: 14, column: 30, scope: !109, inlinedAt: !105)
!114 = !DILocation(line: 14, column: 59, scope: !109, inlinedAt: !105)
!115 = !DILocation(line: 14, column: 67, scope: !109, inlinedAt: !105)
!116 = !DILocation(line: 14, column: 20, scope: !109, inlinedAt: !105, atomGroup: 4, atomRank: 2)
!117 = !DILocation(line: 14, column: 9, scope: !109, inlinedAt: !105)
!118 = !DILocation(line: 14, column: 18, scope: !109, inlinedAt: !105, atomGroup: 4, atomRank: 1)
!119 = !{!120, !120, i64 0}
!120 = !{!"short", !64, i64 0}
!121 = !DILocation(line: 13, column: 5, scope: !103, inlinedAt: !105, atomGroup: 3, atomRank: 1)
!122 = distinct !{!122, !123, !124, !125}
!123 = !{!"llvm.loop.mustprogress"}
!124 = !{!"llvm.loop.isvectorized", i32 1}
!125 = !{!"llvm.loop.unroll.runtime.disable"}
!126 = !DILocation(line: 15, column: 5, scope: !97, inlinedAt: !105)
!127 = !DILocation(line: 0, scope: !97, inlinedAt: !128)
!128 = distinct !DILocation(line: 20, column: 5, scope: !66)
!129 = !DILocation(line: 0, scope: !103, inlinedAt: !128)
!130 = !DILocation(line: 13, column: 5, scope: !103, inlinedAt: !128)
!131 = !DILocation(line: 13, column: 34, scope: !109, inlinedAt: !128, atomGroup: 5, atomRank: 2)
!132 = !DILocation(line: 14, column: 36, scope: !109, inlinedAt: !128)
!133 = !DILocation(line: 14, column: 45, scope: !109, inlinedAt: !128)
!134 = !DILocation(line: 14, column: 49, scope: !109, inlinedAt: !128)
!135 = !DILocation(line: 14, column: 30, scope: !109, inlinedAt: !128)
!136 = !DILocation(line: 14, column: 59, scope: !109, inlinedAt: !128)
!137 = !DILocation(line: 14, column: 67, scope: !109, inlinedAt: !128)
!138 = !DILocation(line: 14, column: 20, scope: !109, inlinedAt: !128, atomGroup: 4, atomRank: 2)
!139 = !DILocation(line: 14, column: 9, scope: !109, inlinedAt: !128)
!140 = !DILocation(line: 14, column: 18, scope: !109, inlinedAt: !128, atomGroup: 4, atomRank: 1)
!141 = !DILocation(line: 13, column: 5, scope: !103, inlinedAt: !128, atomGroup: 3, atomRank: 1)
!142 = distinct !{!142, !123, !124, !125}
!143 = !DILocation(line: 15, column: 5, scope: !97, inlinedAt: !128)
!144 = !DILocation(line: 0, scope: !97, inlinedAt: !145)
!145 = distinct !DILocation(line: 21, column: 5, scope: !66)
!146 = !DILocation(line: 0, scope: !103, inlinedAt: !145)
!147 = !DILocation(line: 13, column: 5, scope: !103, inlinedAt: !145)
!148 = !DILocation(line: 13, column: 34, scope: !109, inlinedAt: !145, atomGroup: 5, atomRank: 2)
!149 = !DILocation(line: 14, column: 36, scope: !109, inlinedAt: !145)
!150 = !DILocation(line: 14, column: 45, scope: !109, inlinedAt: !145)
!151 = !DILocation(line: 14, column: 49, scope: !109, inlinedAt: !145)
!152 = !DILocation(line: 14, column: 30, scope: !109, inlinedAt: !145)
!153 = !DILocation(line: 14, column: 20, scope: !109, inlinedAt: !145, atomGroup: 4, atomRank: 2)
!154 = !DILocation(line: 14, column: 9, scope: !109, inlinedAt: !145)
!155 = !DILocation(line: 14, column: 18, scope: !109, inlinedAt: !145, atomGroup: 4, atomRank: 1)
!156 = !DILocation(line: 13, column: 5, scope: !103, inlinedAt: !145, atomGroup: 3, atomRank: 1)
!157 = distinct !{!157, !123, !124, !125}
!158 = !DILocation(line: 15, column: 5, scope: !97, inlinedAt: !145)
!159 = !DILocation(line: 22, column: 5, scope: !66)
!160 = !DILocation(line: 22, column: 14, scope: !66, atomGroup: 1, atomRank: 1)
!161 = distinct !DIAssignID()
!162 = !DILocation(line: 23, column: 5, scope: !66)
!163 = !DILocation(line: 24, column: 5, scope: !66)
!164 = !DILocation(line: 25, column: 25, scope: !66)
!165 = !DILocation(line: 25, column: 5, scope: !66)
!166 = !DILocation(line: 27, column: 26, scope: !66, atomGroup: 2, atomRank: 2)
!167 = !DILocation(line: 28, column: 5, scope: !66)
!168 = !DILocation(line: 28, column: 12, scope: !66, atomGroup: 3, atomRank: 1)
!169 = !{!170, !170, i64 0}
!170 = !{!"long", !64, i64 0}
!171 = distinct !DIAssignID()
!172 = !DILocation(line: 29, column: 23, scope: !66, atomGroup: 4, atomRank: 2)
!173 = !DILocation(line: 30, column: 24, scope: !66, atomGroup: 6, atomRank: 2)
!174 = !DILocation(line: 30, column: 31, scope: !66, atomGroup: 6, atomRank: 1)
!175 = !DILocation(line: 30, column: 68, scope: !66)
!176 = !DILocation(line: 30, column: 34, scope: !66)
!177 = !DILocation(line: 30, column: 74, scope: !66, atomGroup: 7, atomRank: 2)
!178 = !DILocation(line: 30, column: 89, scope: !66, atomGroup: 7, atomRank: 1)
!179 = !DILocation(line: 32, column: 5, scope: !66)
!180 = !DILocation(line: 33, column: 31, scope: !66)
!181 = !DILocation(line: 31, column: 24, scope: !66)
!182 = !DILocation(line: 31, column: 57, scope: !66)
!183 = !DILocation(line: 34, column: 12, scope: !66, atomGroup: 9, atomRank: 2)
!184 = !DILocation(line: 33, column: 5, scope: !66)
!185 = !DILocation(line: 35, column: 1, scope: !66)
!186 = !DILocation(line: 34, column: 5, scope: !66, atomGroup: 9, atomRank: 1)
!187 = !DISubprogram(name: "filter_smooth", scope: !6, file: !6, line: 29, type: !188, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!188 = !DISubroutineType(types: !189)
!189 = !{!69, !190, !191, !81}
!190 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !72, size: 64)
!191 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!192 = !DISubprogram(name: "mix_fade_out", scope: !6, file: !6, line: 21, type: !193, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!193 = !DISubroutineType(types: !194)
!194 = !{null, !191, !81}
!195 = !DISubprogram(name: "printf", scope: !196, file: !196, line: 356, type: !197, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!196 = !DIFile(filename: "/usr/include/stdio.h", directory: "", checksumkind: CSK_MD5, checksum: "b5a90985555f47bfb88eff5a8f0f5b72")
!197 = !DISubroutineType(types: !198)
!198 = !{!69, !199, null}
!199 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !200)
!200 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !201, size: 64)
!201 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !24)
!202 = !DISubprogram(name: "mix_peak", scope: !6, file: !6, line: 19, type: !203, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!203 = !DISubroutineType(types: !204)
!204 = !{!69, !205, !81}
!205 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !206, size: 64)
!206 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!207 = !DISubprogram(name: "filter_halve", scope: !6, file: !6, line: 31, type: !208, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!208 = !DISubroutineType(types: !209)
!209 = !{!81, !191, !205, !81}
!210 = !DISubprogram(name: "pack_encode", scope: !6, file: !6, line: 34, type: !211, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!211 = !DISubroutineType(types: !212)
!212 = !{!86, !205, !81, !213}
!213 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !81, size: 64)
!214 = !DISubprogram(name: "pack_decode", scope: !6, file: !6, line: 36, type: !215, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!215 = !DISubroutineType(types: !216)
!216 = !{!14, !191, !81, !217, !81}
!217 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !218, size: 64)
!218 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !87)
!219 = !DISubprogram(name: "free", scope: !220, file: !220, line: 568, type: !221, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!220 = !DIFile(filename: "/usr/include/stdlib.h", directory: "", checksumkind: CSK_MD5, checksum: "4b47dc81a92f1fe77a152c0aac236718")
!221 = !DISubroutineType(types: !222)
!222 = !{null, !223}
!223 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!224 = !DISubprogram(name: "mix_add", scope: !6, file: !6, line: 15, type: !225, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!225 = !DISubroutineType(types: !226)
!226 = !{null, !227, !228, !81, !69}
!227 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !191)
!228 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !205)
