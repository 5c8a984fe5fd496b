; ModuleID = 'shapes.c'
source_filename = "shapes.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.item = type { i32, i32 }
%struct.node = type { i8, [2 x %struct.item], ptr, [6 x i8] }
%struct.text = type { i16, [0 x i8] }

@latest = dso_local global %struct.item zeroinitializer, align 4, !dbg !0
@__const.main.row = private unnamed_addr constant [3 x %struct.item] [%struct.item { i32 -1, i32 2 }, %struct.item { i32 3, i32 0 }, %struct.item { i32 5, i32 6 }], align 16
@.str = private unnamed_addr constant [6 x i8] c"first\00", align 1, !dbg !7
@.str.1 = private unnamed_addr constant [6 x i8] c"hello\00", align 1, !dbg !13

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @use_row(ptr noundef %items, ptr noundef %end, ptr noundef %watched) #0 !dbg !27 {
entry:
  %items.addr = alloca ptr, align 8
  %end.addr = alloca ptr, align 8
  %watched.addr = alloca ptr, align 8
  %i = alloca i32, align 4
  store ptr %items, ptr %items.addr, align 8
    #dbg_declare(ptr %items.addr, !33, !DIExpression(), !34)
  store ptr %end, ptr %end.addr, align 8
    #dbg_declare(ptr %end.addr, !35, !DIExpression(), !36)
  store ptr %watched, ptr %watched.addr, align 8
    #dbg_declare(ptr %watched.addr, !37, !DIExpression(), !38)
    #dbg_declare(ptr %i, !39, !DIExpression(), !41)
  store i32 0, ptr %i, align 4, !dbg !41
  br label %for.cond, !dbg !42

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load ptr, ptr %items.addr, align 8, !dbg !43
  %1 = load i32, ptr %i, align 4, !dbg !45
  %idx.ext = sext i32 %1 to i64, !dbg !46
  %add.ptr = getelementptr inbounds %struct.item, ptr %0, i64 %idx.ext, !dbg !46
  %2 = load ptr, ptr %end.addr, align 8, !dbg !47
  %cmp = icmp ult ptr %add.ptr, %2, !dbg !48
  br i1 %cmp, label %for.body, label %for.end, !dbg !49

for.body:                                         ; preds = %for.cond
  %3 = load ptr, ptr %items.addr, align 8, !dbg !50
  %4 = load i32, ptr %i, align 4, !dbg !51
  %idxprom = sext i32 %4 to i64, !dbg !50
  %arrayidx = getelementptr inbounds %struct.item, ptr %3, i64 %idxprom, !dbg !50
  %weight = getelementptr inbounds nuw %struct.item, ptr %arrayidx, i32 0, i32 1, !dbg !52
  %5 = load i32, ptr %weight, align 4, !dbg !53
  %add = add nsw i32 %5, 1, !dbg !53
  store i32 %add, ptr %weight, align 4, !dbg !53
  br label %for.inc, !dbg !50

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !dbg !54
  %inc = add nsw i32 %6, 1, !dbg !54
  store i32 %inc, ptr %i, align 4, !dbg !54
  br label %for.cond, !dbg !55, !llvm.loop !56

for.end:                                          ; preds = %for.cond
  %7 = load ptr, ptr %watched.addr, align 8, !dbg !59
  %8 = load i32, ptr %7, align 4, !dbg !60
  ret i32 %8, !dbg !61
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @use_list(ptr noundef %node) #0 !dbg !62 {
entry:
  %node.addr = alloca ptr, align 8
  %sum = alloca i32, align 4
  store ptr %node, ptr %node.addr, align 8
    #dbg_declare(ptr %node.addr, !77, !DIExpression(), !78)
    #dbg_declare(ptr %sum, !79, !DIExpression(), !80)
  store i32 0, ptr %sum, align 4, !dbg !80
  br label %for.cond, !dbg !81

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load ptr, ptr %node.addr, align 8, !dbg !82
  %tobool = icmp ne ptr %0, null, !dbg !85
  br i1 %tobool, label %for.body, label %for.end, !dbg !85

for.body:                                         ; preds = %for.cond
  %1 = load ptr, ptr %node.addr, align 8, !dbg !86
  %bf.load = load i8, ptr %1, align 8, !dbg !88
  %bf.clear = and i8 %bf.load, -2, !dbg !88
  %bf.set = or i8 %bf.clear, 1, !dbg !88
  store i8 %bf.set, ptr %1, align 8, !dbg !88
  %2 = load ptr, ptr %node.addr, align 8, !dbg !89
  %bf.load1 = load i8, ptr %2, align 8, !dbg !90
  %bf.ashr = ashr i8 %bf.load1, 1, !dbg !90
  %bf.cast = sext i8 %bf.ashr to i32, !dbg !90
  %3 = load ptr, ptr %node.addr, align 8, !dbg !91
  %items = getelementptr inbounds nuw %struct.node, ptr %3, i32 0, i32 1, !dbg !92
  %arrayidx = getelementptr inbounds [2 x %struct.item], ptr %items, i64 0, i64 1, !dbg !91
  %value = getelementptr inbounds nuw %struct.item, ptr %arrayidx, i32 0, i32 0, !dbg !93
  %4 = load i32, ptr %value, align 4, !dbg !93
  %mul = mul nsw i32 %bf.cast, %4, !dbg !94
  %5 = load ptr, ptr %node.addr, align 8, !dbg !95
  %name = getelementptr inbounds nuw %struct.node, ptr %5, i32 0, i32 3, !dbg !96
  %arraydecay = getelementptr inbounds [6 x i8], ptr %name, i64 0, i64 0, !dbg !95
  %call = call i64 @strlen(ptr noundef %arraydecay) #5, !dbg !97
  %conv = trunc i64 %call to i32, !dbg !98
  %add = add nsw i32 %mul, %conv, !dbg !99
  %6 = load i32, ptr %sum, align 4, !dbg !100
  %add2 = add nsw i32 %6, %add, !dbg !100
  store i32 %add2, ptr %sum, align 4, !dbg !100
  br label %for.inc, !dbg !101

for.inc:                                          ; preds = %for.body
  %7 = load ptr, ptr %node.addr, align 8, !dbg !102
  %next = getelementptr inbounds nuw %struct.node, ptr %7, i32 0, i32 2, !dbg !103
  %8 = load ptr, ptr %next, align 8, !dbg !103
  store ptr %8, ptr %node.addr, align 8, !dbg !104
  br label %for.cond, !dbg !105, !llvm.loop !106

for.end:                                          ; preds = %for.cond
  %9 = load i32, ptr %sum, align 4, !dbg !108
  ret i32 %9, !dbg !109
}

; Function Attrs: nounwind willreturn memory(read)
declare i64 @strlen(ptr noundef) #1

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i64 @use_value(i8 noundef signext %sign, i64 %item.coerce, i32 noundef %factor) #0 !dbg !110 {
entry:
  %retval = alloca %struct.item, align 4
  %item = alloca %struct.item, align 4
  %sign.addr = alloca i8, align 1
  %factor.addr = alloca i32, align 4
  store i64 %item.coerce, ptr %item, align 4
  store i8 %sign, ptr %sign.addr, align 1
    #dbg_declare(ptr %sign.addr, !113, !DIExpression(), !114)
    #dbg_declare(ptr %item, !115, !DIExpression(), !116)
  store i32 %factor, ptr %factor.addr, align 4
    #dbg_declare(ptr %factor.addr, !117, !DIExpression(), !118)
  %0 = load i8, ptr %sign.addr, align 1, !dbg !119
  %conv = sext i8 %0 to i32, !dbg !119
  %1 = load i32, ptr %factor.addr, align 4, !dbg !120
  %mul = mul nsw i32 %conv, %1, !dbg !121
  %value = getelementptr inbounds nuw %struct.item, ptr %item, i32 0, i32 0, !dbg !122
  %2 = load i32, ptr %value, align 4, !dbg !123
  %mul1 = mul nsw i32 %2, %mul, !dbg !123
  store i32 %mul1, ptr %value, align 4, !dbg !123
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %retval, ptr align 4 %item, i64 8, i1 false), !dbg !124
  %3 = load i64, ptr %retval, align 4, !dbg !125
  ret i64 %3, !dbg !125
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

; Function Attrs: noinline nounwind optnone uwtable
define dso_local ptr @use_heap(i32 noundef %n) #0 !dbg !126 {
entry:
  %n.addr = alloca i32, align 4
  %items = alloca ptr, align 8
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !129, !DIExpression(), !130)
    #dbg_declare(ptr %items, !131, !DIExpression(), !132)
  %0 = load i32, ptr %n.addr, align 4, !dbg !133
  %conv = sext i32 %0 to i64, !dbg !133
  %call = call noalias ptr @calloc(i64 noundef %conv, i64 noundef 8) #6, !dbg !134
  store ptr %call, ptr %items, align 8, !dbg !132
  %1 = load i32, ptr %n.addr, align 4, !dbg !135
  %sub = sub nsw i32 0, %1, !dbg !136
  %2 = load ptr, ptr %items, align 8, !dbg !137
  %3 = load i32, ptr %n.addr, align 4, !dbg !138
  %sub1 = sub nsw i32 %3, 1, !dbg !139
  %idxprom = sext i32 %sub1 to i64, !dbg !137
  %arrayidx = getelementptr inbounds %struct.item, ptr %2, i64 %idxprom, !dbg !137
  %value = getelementptr inbounds nuw %struct.item, ptr %arrayidx, i32 0, i32 0, !dbg !140
  store i32 %sub, ptr %value, align 4, !dbg !141
  %4 = load ptr, ptr %items, align 8, !dbg !142
  ret ptr %4, !dbg !143
}

; Function Attrs: nounwind allocsize(0,1)
declare noalias ptr @calloc(i64 noundef, i64 noundef) #3

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @use_global(i32 noundef %n) #0 !dbg !144 {
entry:
  %n.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !147, !DIExpression(), !148)
  %0 = load i32, ptr %n.addr, align 4, !dbg !149
  store i32 %0, ptr @latest, align 4, !dbg !150
  %1 = load i32, ptr getelementptr inbounds nuw (%struct.item, ptr @latest, i32 0, i32 1), align 4, !dbg !151
  ret i32 %1, !dbg !152
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @use_text(ptr noundef %text) #0 !dbg !153 {
entry:
  %text.addr = alloca ptr, align 8
  store ptr %text, ptr %text.addr, align 8
    #dbg_declare(ptr %text.addr, !165, !DIExpression(), !166)
  %0 = load ptr, ptr %text.addr, align 8, !dbg !167
  %bytes = getelementptr inbounds nuw %struct.text, ptr %0, i32 0, i32 1, !dbg !168
  %1 = load ptr, ptr %text.addr, align 8, !dbg !169
  %length = getelementptr inbounds nuw %struct.text, ptr %1, i32 0, i32 0, !dbg !170
  %2 = load i16, ptr %length, align 2, !dbg !170
  %conv = sext i16 %2 to i32, !dbg !169
  %sub = sub nsw i32 %conv, 1, !dbg !171
  %idxprom = sext i32 %sub to i64, !dbg !167
  %arrayidx = getelementptr inbounds [0 x i8], ptr %bytes, i64 0, i64 %idxprom, !dbg !167
  %3 = load i8, ptr %arrayidx, align 1, !dbg !172
  %inc = add i8 %3, 1, !dbg !172
  store i8 %inc, ptr %arrayidx, align 1, !dbg !172
  %conv1 = sext i8 %3 to i32, !dbg !167
  ret i32 %conv1, !dbg !173
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main(i32 noundef %count, ptr noundef %words) #0 !dbg !174 {
entry:
  %retval = alloca i32, align 4
  %count.addr = alloca i32, align 4
  %words.addr = alloca ptr, align 8
  %row = alloca [3 x %struct.item], align 16
  %last = alloca %struct.node, align 8
  %first = alloca %struct.node, align 8
  %text = alloca ptr, align 8
  %sink = alloca i32, align 4
  %ref.tmp = alloca %struct.item, align 4
  store i32 0, ptr %retval, align 4
  store i32 %count, ptr %count.addr, align 4
    #dbg_declare(ptr %count.addr, !179, !DIExpression(), !180)
  store ptr %words, ptr %words.addr, align 8
    #dbg_declare(ptr %words.addr, !181, !DIExpression(), !182)
    #dbg_declare(ptr %row, !183, !DIExpression(), !187)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %row, ptr align 16 @__const.main.row, i64 24, i1 false), !dbg !187
    #dbg_declare(ptr %last, !188, !DIExpression(), !189)
  call void @llvm.memset.p0.i64(ptr align 8 %last, i8 0, i64 40, i1 false), !dbg !189
  %0 = getelementptr inbounds { i8, [3 x i8], [2 x %struct.item], [4 x i8], ptr, [6 x i8], [2 x i8] }, ptr %last, i32 0, i32 0, !dbg !189
  store i8 -6, ptr %0, align 8, !dbg !189
  %1 = getelementptr inbounds { i8, [3 x i8], [2 x %struct.item], [4 x i8], ptr, [6 x i8], [2 x i8] }, ptr %last, i32 0, i32 2, !dbg !189
  %2 = getelementptr inbounds [2 x %struct.item], ptr %1, i32 0, i32 1, !dbg !189
  %3 = getelementptr inbounds %struct.item, ptr %2, i32 0, i32 0, !dbg !189
  store i32 7, ptr %3, align 4, !dbg !189
  %4 = getelementptr inbounds { i8, [3 x i8], [2 x %struct.item], [4 x i8], ptr, [6 x i8], [2 x i8] }, ptr %last, i32 0, i32 5, !dbg !189
  %5 = getelementptr inbounds [6 x i8], ptr %4, i32 0, i32 0, !dbg !189
  store i8 108, ptr %5, align 8, !dbg !189
  %6 = getelementptr inbounds [6 x i8], ptr %4, i32 0, i32 1, !dbg !189
  store i8 97, ptr %6, align 1, !dbg !189
  %7 = getelementptr inbounds [6 x i8], ptr %4, i32 0, i32 2, !dbg !189
  store i8 115, ptr %7, align 2, !dbg !189
  %8 = getelementptr inbounds [6 x i8], ptr %4, i32 0, i32 3, !dbg !189
  store i8 116, ptr %8, align 1, !dbg !189
    #dbg_declare(ptr %first, !190, !DIExpression(), !191)
  store i8 0, ptr %first, align 8, !dbg !192
  %bf.load = load i8, ptr %first, align 8, !dbg !192
  %bf.clear = and i8 %bf.load, -2, !dbg !192
  %bf.set = or i8 %bf.clear, 0, !dbg !192
  store i8 %bf.set, ptr %first, align 8, !dbg !192
  %bf.load1 = load i8, ptr %first, align 8, !dbg !192
  %bf.clear2 = and i8 %bf.load1, 1, !dbg !192
  %bf.set3 = or i8 %bf.clear2, 4, !dbg !192
  store i8 %bf.set3, ptr %first, align 8, !dbg !192
  %9 = getelementptr i8, ptr %first, i64 1, !dbg !192
  call void @llvm.memset.p0.i64(ptr align 1 %9, i8 0, i64 3, i1 false), !dbg !192
  %items = getelementptr inbounds nuw %struct.node, ptr %first, i32 0, i32 1, !dbg !192
  call void @llvm.memset.p0.i64(ptr align 4 %items, i8 0, i64 8, i1 false), !dbg !193
  %arrayinit.element = getelementptr inbounds %struct.item, ptr %items, i64 1, !dbg !193
  %value = getelementptr inbounds nuw %struct.item, ptr %arrayinit.element, i32 0, i32 0, !dbg !194
  store i32 -4, ptr %value, align 4, !dbg !194
  %weight = getelementptr inbounds nuw %struct.item, ptr %arrayinit.element, i32 0, i32 1, !dbg !194
  store i32 0, ptr %weight, align 4, !dbg !194
  %10 = getelementptr i8, ptr %first, i64 20, !dbg !192
  call void @llvm.memset.p0.i64(ptr align 4 %10, i8 0, i64 4, i1 false), !dbg !192
  %next = getelementptr inbounds nuw %struct.node, ptr %first, i32 0, i32 2, !dbg !192
  store ptr %last, ptr %next, align 8, !dbg !192
  %name = getelementptr inbounds nuw %struct.node, ptr %first, i32 0, i32 3, !dbg !192
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %name, ptr align 1 @.str, i64 6, i1 false), !dbg !195
  %11 = getelementptr i8, ptr %first, i64 38, !dbg !192
  call void @llvm.memset.p0.i64(ptr align 2 %11, i8 0, i64 2, i1 false), !dbg !192
    #dbg_declare(ptr %text, !196, !DIExpression(), !197)
  %call = call noalias ptr @calloc(i64 noundef 1, i64 noundef 7) #6, !dbg !198
  store ptr %call, ptr %text, align 8, !dbg !197
  %12 = load ptr, ptr %text, align 8, !dbg !199
  %length = getelementptr inbounds nuw %struct.text, ptr %12, i32 0, i32 0, !dbg !200
  store i16 5, ptr %length, align 2, !dbg !201
  %13 = load ptr, ptr %text, align 8, !dbg !202
  %bytes = getelementptr inbounds nuw %struct.text, ptr %13, i32 0, i32 1, !dbg !203
  %arraydecay = getelementptr inbounds [0 x i8], ptr %bytes, i64 0, i64 0, !dbg !204
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %arraydecay, ptr align 1 @.str.1, i64 5, i1 false), !dbg !204
  %14 = load i32, ptr %count.addr, align 4, !dbg !205
  %add = add nsw i32 8, %14, !dbg !206
  store i32 %add, ptr getelementptr inbounds nuw (%struct.item, ptr @latest, i32 0, i32 1), align 4, !dbg !207
    #dbg_declare(ptr %sink, !208, !DIExpression(), !210)
  %arraydecay4 = getelementptr inbounds [3 x %struct.item], ptr %row, i64 0, i64 0, !dbg !211
  %arraydecay5 = getelementptr inbounds [3 x %struct.item], ptr %row, i64 0, i64 0, !dbg !212
  %add.ptr = getelementptr inbounds %struct.item, ptr %arraydecay5, i64 3, !dbg !213
  %arrayidx = getelementptr inbounds [3 x %struct.item], ptr %row, i64 0, i64 2, !dbg !214
  %weight6 = getelementptr inbounds nuw %struct.item, ptr %arrayidx, i32 0, i32 1, !dbg !215
  %call7 = call i32 @use_row(ptr noundef %arraydecay4, ptr noundef %add.ptr, ptr noundef %weight6), !dbg !216
  %call8 = call i32 @use_list(ptr noundef %first), !dbg !217
  %add9 = add nsw i32 %call7, %call8, !dbg !218
  store volatile i32 %add9, ptr %sink, align 4, !dbg !210
  %arrayidx10 = getelementptr inbounds [3 x %struct.item], ptr %row, i64 0, i64 0, !dbg !219
  %15 = load i64, ptr %arrayidx10, align 16, !dbg !220
  %call11 = call i64 @use_value(i8 noundef signext -1, i64 %15, i32 noundef 3), !dbg !220
  store i64 %call11, ptr %ref.tmp, align 4, !dbg !220
  %value12 = getelementptr inbounds nuw %struct.item, ptr %ref.tmp, i32 0, i32 0, !dbg !221
  %16 = load i32, ptr %value12, align 4, !dbg !221
  %17 = load i32, ptr %count.addr, align 4, !dbg !222
  %add13 = add nsw i32 %17, 2, !dbg !223
  %call14 = call ptr @use_heap(i32 noundef %add13), !dbg !224
  %value15 = getelementptr inbounds nuw %struct.item, ptr %call14, i32 0, i32 0, !dbg !225
  %18 = load i32, ptr %value15, align 4, !dbg !225
  %add16 = add nsw i32 %16, %18, !dbg !226
  store volatile i32 %add16, ptr %sink, align 4, !dbg !227
  %19 = load i32, ptr %count.addr, align 4, !dbg !228
  %call17 = call i32 @use_global(i32 noundef %19), !dbg !229
  %20 = load ptr, ptr %text, align 8, !dbg !230
  %call18 = call i32 @use_text(ptr noundef %20), !dbg !231
  %add19 = add nsw i32 %call17, %call18, !dbg !232
  store volatile i32 %add19, ptr %sink, align 4, !dbg !233
  ret i32 0, !dbg !234
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind allocsize(0,1) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { nounwind willreturn memory(read) }
attributes #6 = { nounwind allocsize(0,1) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!19, !20, !21, !22, !23, !24, !25}
!llvm.ident = !{!26}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "latest", scope: !2, file: !3, line: 25, type: !15, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !6, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "shapes.c", directory: ".", checksumkind: CSK_MD5, checksum: "d56fcac297d3b48f6311ffe1de63d95c")
!4 = !{!5}
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !{!7, !13, !0}
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!8 = distinct !DIGlobalVariable(scope: null, file: !3, line: 63, type: !9, isLocal: true, isDefinition: true)
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, size: 48, elements: !11)
!10 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!11 = !{!12}
!12 = !DISubrange(count: 6)
!13 = !DIGlobalVariableExpression(var: !14, expr: !DIExpression())
!14 = distinct !DIGlobalVariable(scope: null, file: !3, line: 66, type: !9, isLocal: true, isDefinition: true)
!15 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "item", file: !3, line: 7, size: 64, elements: !16)
!16 = !{!17, !18}
!17 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !15, file: !3, line: 8, baseType: !5, size: 32)
!18 = !DIDerivedType(tag: DW_TAG_member, name: "weight", scope: !15, file: !3, line: 9, baseType: !5, size: 32, offset: 32)
!19 = !{i32 7, !"Dwarf Version", i32 5}
!20 = !{i32 2, !"Debug Info Version", i32 3}
!21 = !{i32 1, !"wchar_size", i32 4}
!22 = !{i32 8, !"PIC Level", i32 2}
!23 = !{i32 7, !"PIE Level", i32 2}
!24 = !{i32 7, !"uwtable", i32 2}
!25 = !{i32 7, !"frame-pointer", i32 2}
!26 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!27 = distinct !DISubprogram(name: "use_row", scope: !3, file: !3, line: 27, type: !28, scopeLine: 27, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!28 = !DISubroutineType(types: !29)
!29 = !{!5, !30, !30, !31}
!30 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!31 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!32 = !{}
!33 = !DILocalVariable(name: "items", arg: 1, scope: !27, file: !3, line: 27, type: !30)
!34 = !DILocation(line: 27, column: 30, scope: !27)
!35 = !DILocalVariable(name: "end", arg: 2, scope: !27, file: !3, line: 27, type: !30)
!36 = !DILocation(line: 27, column: 50, scope: !27)
!37 = !DILocalVariable(name: "watched", arg: 3, scope: !27, file: !3, line: 27, type: !31)
!38 = !DILocation(line: 27, column: 60, scope: !27)
!39 = !DILocalVariable(name: "i", scope: !40, file: !3, line: 28, type: !5)
!40 = distinct !DILexicalBlock(scope: !27, file: !3, line: 28, column: 5)
!41 = !DILocation(line: 28, column: 14, scope: !40)
!42 = !DILocation(line: 28, column: 10, scope: !40)
!43 = !DILocation(line: 28, column: 21, scope: !44)
!44 = distinct !DILexicalBlock(scope: !40, file: !3, line: 28, column: 5)
!45 = !DILocation(line: 28, column: 29, scope: !44)
!46 = !DILocation(line: 28, column: 27, scope: !44)
!47 = !DILocation(line: 28, column: 33, scope: !44)
!48 = !DILocation(line: 28, column: 31, scope: !44)
!49 = !DILocation(line: 28, column: 5, scope: !40)
!50 = !DILocation(line: 29, column: 9, scope: !44)
!51 = !DILocation(line: 29, column: 15, scope: !44)
!52 = !DILocation(line: 29, column: 18, scope: !44)
!53 = !DILocation(line: 29, column: 25, scope: !44)
!54 = !DILocation(line: 28, column: 39, scope: !44)
!55 = !DILocation(line: 28, column: 5, scope: !44)
!56 = distinct !{!56, !49, !57, !58}
!57 = !DILocation(line: 29, column: 28, scope: !40)
!58 = !{!"llvm.loop.mustprogress"}
!59 = !DILocation(line: 30, column: 13, scope: !27)
!60 = !DILocation(line: 30, column: 12, scope: !27)
!61 = !DILocation(line: 30, column: 5, scope: !27)
!62 = distinct !DISubprogram(name: "use_list", scope: !3, file: !3, line: 33, type: !63, scopeLine: 33, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!63 = !DISubroutineType(types: !64)
!64 = !{!5, !65}
!65 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !66, size: 64)
!66 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !3, line: 12, size: 320, elements: !67)
!67 = !{!68, !70, !71, !75, !76}
!68 = !DIDerivedType(tag: DW_TAG_member, name: "seen", scope: !66, file: !3, line: 13, baseType: !69, size: 1, flags: DIFlagBitField, extraData: i64 0)
!69 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!70 = !DIDerivedType(tag: DW_TAG_member, name: "rank", scope: !66, file: !3, line: 14, baseType: !5, size: 7, offset: 1, flags: DIFlagBitField, extraData: i64 0)
!71 = !DIDerivedType(tag: DW_TAG_member, name: "items", scope: !66, file: !3, line: 15, baseType: !72, size: 128, offset: 32)
!72 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 128, elements: !73)
!73 = !{!74}
!74 = !DISubrange(count: 2)
!75 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !66, file: !3, line: 16, baseType: !65, size: 64, offset: 192)
!76 = !DIDerivedType(tag: DW_TAG_member, name: "name", scope: !66, file: !3, line: 17, baseType: !9, size: 48, offset: 256)
!77 = !DILocalVariable(name: "node", arg: 1, scope: !62, file: !3, line: 33, type: !65)
!78 = !DILocation(line: 33, column: 31, scope: !62)
!79 = !DILocalVariable(name: "sum", scope: !62, file: !3, line: 34, type: !5)
!80 = !DILocation(line: 34, column: 9, scope: !62)
!81 = !DILocation(line: 35, column: 5, scope: !62)
!82 = !DILocation(line: 35, column: 12, scope: !83)
!83 = distinct !DILexicalBlock(scope: !84, file: !3, line: 35, column: 5)
!84 = distinct !DILexicalBlock(scope: !62, file: !3, line: 35, column: 5)
!85 = !DILocation(line: 35, column: 5, scope: !84)
!86 = !DILocation(line: 36, column: 9, scope: !87)
!87 = distinct !DILexicalBlock(scope: !83, file: !3, line: 35, column: 37)
!88 = !DILocation(line: 36, column: 20, scope: !87)
!89 = !DILocation(line: 37, column: 16, scope: !87)
!90 = !DILocation(line: 37, column: 22, scope: !87)
!91 = !DILocation(line: 37, column: 29, scope: !87)
!92 = !DILocation(line: 37, column: 35, scope: !87)
!93 = !DILocation(line: 37, column: 44, scope: !87)
!94 = !DILocation(line: 37, column: 27, scope: !87)
!95 = !DILocation(line: 37, column: 64, scope: !87)
!96 = !DILocation(line: 37, column: 70, scope: !87)
!97 = !DILocation(line: 37, column: 57, scope: !87)
!98 = !DILocation(line: 37, column: 52, scope: !87)
!99 = !DILocation(line: 37, column: 50, scope: !87)
!100 = !DILocation(line: 37, column: 13, scope: !87)
!101 = !DILocation(line: 38, column: 5, scope: !87)
!102 = !DILocation(line: 35, column: 25, scope: !83)
!103 = !DILocation(line: 35, column: 31, scope: !83)
!104 = !DILocation(line: 35, column: 23, scope: !83)
!105 = !DILocation(line: 35, column: 5, scope: !83)
!106 = distinct !{!106, !85, !107, !58}
!107 = !DILocation(line: 38, column: 5, scope: !84)
!108 = !DILocation(line: 39, column: 12, scope: !62)
!109 = !DILocation(line: 39, column: 5, scope: !62)
!110 = distinct !DISubprogram(name: "use_value", scope: !3, file: !3, line: 42, type: !111, scopeLine: 42, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!111 = !DISubroutineType(types: !112)
!112 = !{!15, !10, !15, !5}
!113 = !DILocalVariable(name: "sign", arg: 1, scope: !110, file: !3, line: 42, type: !10)
!114 = !DILocation(line: 42, column: 32, scope: !110)
!115 = !DILocalVariable(name: "item", arg: 2, scope: !110, file: !3, line: 42, type: !15)
!116 = !DILocation(line: 42, column: 50, scope: !110)
!117 = !DILocalVariable(name: "factor", arg: 3, scope: !110, file: !3, line: 42, type: !5)
!118 = !DILocation(line: 42, column: 60, scope: !110)
!119 = !DILocation(line: 43, column: 19, scope: !110)
!120 = !DILocation(line: 43, column: 26, scope: !110)
!121 = !DILocation(line: 43, column: 24, scope: !110)
!122 = !DILocation(line: 43, column: 10, scope: !110)
!123 = !DILocation(line: 43, column: 16, scope: !110)
!124 = !DILocation(line: 44, column: 12, scope: !110)
!125 = !DILocation(line: 44, column: 5, scope: !110)
!126 = distinct !DISubprogram(name: "use_heap", scope: !3, file: !3, line: 47, type: !127, scopeLine: 47, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!127 = !DISubroutineType(types: !128)
!128 = !{!30, !5}
!129 = !DILocalVariable(name: "n", arg: 1, scope: !126, file: !3, line: 47, type: !5)
!130 = !DILocation(line: 47, column: 31, scope: !126)
!131 = !DILocalVariable(name: "items", scope: !126, file: !3, line: 48, type: !30)
!132 = !DILocation(line: 48, column: 18, scope: !126)
!133 = !DILocation(line: 48, column: 33, scope: !126)
!134 = !DILocation(line: 48, column: 26, scope: !126)
!135 = !DILocation(line: 49, column: 27, scope: !126)
!136 = !DILocation(line: 49, column: 26, scope: !126)
!137 = !DILocation(line: 49, column: 5, scope: !126)
!138 = !DILocation(line: 49, column: 11, scope: !126)
!139 = !DILocation(line: 49, column: 13, scope: !126)
!140 = !DILocation(line: 49, column: 18, scope: !126)
!141 = !DILocation(line: 49, column: 24, scope: !126)
!142 = !DILocation(line: 50, column: 12, scope: !126)
!143 = !DILocation(line: 50, column: 5, scope: !126)
!144 = distinct !DISubprogram(name: "use_global", scope: !3, file: !3, line: 53, type: !145, scopeLine: 53, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!145 = !DISubroutineType(types: !146)
!146 = !{!5, !5}
!147 = !DILocalVariable(name: "n", arg: 1, scope: !144, file: !3, line: 53, type: !5)
!148 = !DILocation(line: 53, column: 24, scope: !144)
!149 = !DILocation(line: 54, column: 20, scope: !144)
!150 = !DILocation(line: 54, column: 18, scope: !144)
!151 = !DILocation(line: 55, column: 19, scope: !144)
!152 = !DILocation(line: 55, column: 5, scope: !144)
!153 = distinct !DISubprogram(name: "use_text", scope: !3, file: !3, line: 58, type: !154, scopeLine: 58, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!154 = !DISubroutineType(types: !155)
!155 = !{!5, !156}
!156 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !157, size: 64)
!157 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "text", file: !3, line: 20, size: 16, elements: !158)
!158 = !{!159, !161}
!159 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !157, file: !3, line: 21, baseType: !160, size: 16)
!160 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!161 = !DIDerivedType(tag: DW_TAG_member, name: "bytes", scope: !157, file: !3, line: 22, baseType: !162, offset: 16)
!162 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !163)
!163 = !{!164}
!164 = !DISubrange(count: -1)
!165 = !DILocalVariable(name: "text", arg: 1, scope: !153, file: !3, line: 58, type: !156)
!166 = !DILocation(line: 58, column: 31, scope: !153)
!167 = !DILocation(line: 58, column: 46, scope: !153)
!168 = !DILocation(line: 58, column: 52, scope: !153)
!169 = !DILocation(line: 58, column: 58, scope: !153)
!170 = !DILocation(line: 58, column: 64, scope: !153)
!171 = !DILocation(line: 58, column: 71, scope: !153)
!172 = !DILocation(line: 58, column: 75, scope: !153)
!173 = !DILocation(line: 58, column: 39, scope: !153)
!174 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 60, type: !175, scopeLine: 60, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !32)
!175 = !DISubroutineType(types: !176)
!176 = !{!5, !5, !177}
!177 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !178, size: 64)
!178 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!179 = !DILocalVariable(name: "count", arg: 1, scope: !174, file: !3, line: 60, type: !5)
!180 = !DILocation(line: 60, column: 14, scope: !174)
!181 = !DILocalVariable(name: "words", arg: 2, scope: !174, file: !3, line: 60, type: !177)
!182 = !DILocation(line: 60, column: 28, scope: !174)
!183 = !DILocalVariable(name: "row", scope: !174, file: !3, line: 61, type: !184)
!184 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 192, elements: !185)
!185 = !{!186}
!186 = !DISubrange(count: 3)
!187 = !DILocation(line: 61, column: 17, scope: !174)
!188 = !DILocalVariable(name: "last", scope: !174, file: !3, line: 62, type: !66)
!189 = !DILocation(line: 62, column: 17, scope: !174)
!190 = !DILocalVariable(name: "first", scope: !174, file: !3, line: 63, type: !66)
!191 = !DILocation(line: 63, column: 17, scope: !174)
!192 = !DILocation(line: 63, column: 25, scope: !174)
!193 = !DILocation(line: 63, column: 43, scope: !174)
!194 = !DILocation(line: 63, column: 46, scope: !174)
!195 = !DILocation(line: 63, column: 82, scope: !174)
!196 = !DILocalVariable(name: "text", scope: !174, file: !3, line: 64, type: !156)
!197 = !DILocation(line: 64, column: 18, scope: !174)
!198 = !DILocation(line: 64, column: 25, scope: !174)
!199 = !DILocation(line: 65, column: 5, scope: !174)
!200 = !DILocation(line: 65, column: 11, scope: !174)
!201 = !DILocation(line: 65, column: 18, scope: !174)
!202 = !DILocation(line: 66, column: 12, scope: !174)
!203 = !DILocation(line: 66, column: 18, scope: !174)
!204 = !DILocation(line: 66, column: 5, scope: !174)
!205 = !DILocation(line: 67, column: 25, scope: !174)
!206 = !DILocation(line: 67, column: 23, scope: !174)
!207 = !DILocation(line: 67, column: 19, scope: !174)
!208 = !DILocalVariable(name: "sink", scope: !174, file: !3, line: 68, type: !209)
!209 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !5)
!210 = !DILocation(line: 68, column: 18, scope: !174)
!211 = !DILocation(line: 68, column: 33, scope: !174)
!212 = !DILocation(line: 68, column: 38, scope: !174)
!213 = !DILocation(line: 68, column: 42, scope: !174)
!214 = !DILocation(line: 68, column: 48, scope: !174)
!215 = !DILocation(line: 68, column: 55, scope: !174)
!216 = !DILocation(line: 68, column: 25, scope: !174)
!217 = !DILocation(line: 68, column: 65, scope: !174)
!218 = !DILocation(line: 68, column: 63, scope: !174)
!219 = !DILocation(line: 69, column: 26, scope: !174)
!220 = !DILocation(line: 69, column: 12, scope: !174)
!221 = !DILocation(line: 69, column: 37, scope: !174)
!222 = !DILocation(line: 69, column: 54, scope: !174)
!223 = !DILocation(line: 69, column: 60, scope: !174)
!224 = !DILocation(line: 69, column: 45, scope: !174)
!225 = !DILocation(line: 69, column: 66, scope: !174)
!226 = !DILocation(line: 69, column: 43, scope: !174)
!227 = !DILocation(line: 69, column: 10, scope: !174)
!228 = !DILocation(line: 70, column: 23, scope: !174)
!229 = !DILocation(line: 70, column: 12, scope: !174)
!230 = !DILocation(line: 70, column: 41, scope: !174)
!231 = !DILocation(line: 70, column: 32, scope: !174)
!232 = !DILocation(line: 70, column: 30, scope: !174)
!233 = !DILocation(line: 70, column: 10, scope: !174)
!234 = !DILocation(line: 71, column: 5, scope: !174)
