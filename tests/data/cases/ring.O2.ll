; ModuleID = 'ring.c'
source_filename = "ring.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Node = type { i32, ptr }

@bias = dso_local local_unnamed_addr global i32 0, align 4, !dbg !0
@unrelated = dso_local local_unnamed_addr global i32 0, align 4, !dbg !16
@.str.1 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1, !dbg !11
@stdin = external local_unnamed_addr global ptr, align 8

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local i32 @triple(i32 noundef %value) local_unnamed_addr #0 !dbg !31 {
entry:
    #dbg_value(i32 %value, !35, !DIExpression(), !36)
  %mul = mul nsw i32 %value, 3, !dbg !37
  ret i32 %mul, !dbg !38
}

; Function Attrs: nounwind uwtable
define dso_local i32 @ring_sum(ptr noundef readonly captures(address) %start, ptr readonly captures(none) %scale.coerce0, ptr readonly captures(none) %scale.coerce1) local_unnamed_addr #1 !dbg !39 {
entry:
    #dbg_value(ptr %scale.coerce0, !60, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !63)
    #dbg_value(ptr %scale.coerce1, !60, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !63)
    #dbg_value(ptr %start, !59, !DIExpression(), !63)
  %0 = load i32, ptr @bias, align 4, !dbg !64, !tbaa !27
  %1 = load i8, ptr %scale.coerce0, align 1, !dbg !65, !tbaa !66
  %conv = sext i8 %1 to i32, !dbg !65
  %add = add nsw i32 %0, %conv, !dbg !67
    #dbg_value(i32 %add, !61, !DIExpression(), !63)
    #dbg_value(ptr %start, !62, !DIExpression(), !63)
  br label %do.body, !dbg !68

do.body:                                          ; preds = %do.body, %entry
  %sum.0 = phi i32 [ %add, %entry ], [ %add1, %do.body ], !dbg !63
  %node.0 = phi ptr [ %start, %entry ], [ %3, %do.body ], !dbg !63
    #dbg_value(ptr %node.0, !62, !DIExpression(), !63)
    #dbg_value(i32 %sum.0, !61, !DIExpression(), !63)
  %2 = load i32, ptr %node.0, align 8, !dbg !69, !tbaa !71
  %call = tail call i32 %scale.coerce1(i32 noundef %2) #8, !dbg !75
  %add1 = add nsw i32 %call, %sum.0, !dbg !76
    #dbg_value(i32 %add1, !61, !DIExpression(), !63)
  %next = getelementptr inbounds nuw i8, ptr %node.0, i64 8, !dbg !77
  %3 = load ptr, ptr %next, align 8, !dbg !78, !tbaa !79
    #dbg_value(ptr %3, !62, !DIExpression(), !63)
  %cmp.not = icmp eq ptr %3, %start, !dbg !80
  br i1 %cmp.not, label %do.end, label %do.body, !dbg !81, !llvm.loop !82

do.end:                                           ; preds = %do.body
  ret i32 %add1, !dbg !85
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local range(i32 778, 777) i32 @classify(i32 noundef %number) local_unnamed_addr #0 !dbg !86 {
entry:
    #dbg_value(i32 %number, !88, !DIExpression(), !89)
    #dbg_value(i32 %number, !90, !DIExpression(), !93)
  %cmp.i.not = icmp eq i32 %number, 777, !dbg !96
  %number. = select i1 %cmp.i.not, i32 -1, i32 %number, !dbg !89
  ret i32 %number., !dbg !97
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: write) uwtable
define dso_local void @ramp(ptr noundef writeonly captures(none) %out, i32 noundef %rows, i32 noundef %columns) local_unnamed_addr #3 !dbg !98 {
entry:
    #dbg_value(ptr %out, !104, !DIExpression(), !112)
    #dbg_value(i32 %rows, !105, !DIExpression(), !112)
    #dbg_value(i32 %columns, !106, !DIExpression(), !112)
    #dbg_value(i32 0, !107, !DIExpression(), !113)
  %cmp18 = icmp sgt i32 %rows, 0, !dbg !114
  br i1 %cmp18, label %for.cond1.preheader.lr.ph, label %for.cond.cleanup, !dbg !115

for.cond1.preheader.lr.ph:                        ; preds = %entry
  %cmp216 = icmp sgt i32 %columns, 0
  %wide.trip.count = zext i32 %columns to i64
  %min.iters.check = icmp ult i32 %columns, 4
  %min.iters.check22 = icmp ult i32 %columns, 16
  %n.mod.vf = and i64 %wide.trip.count, 12
  %n.vec = and i64 %wide.trip.count, 2147483632
  %cmp.n = icmp eq i64 %n.vec, %wide.trip.count
  %min.epilog.iters.check = icmp eq i64 %n.mod.vf, 0
  %n.vec26 = and i64 %wide.trip.count, 2147483644
  %cmp.n40 = icmp eq i64 %n.vec26, %wide.trip.count
  br label %for.cond1.preheader, !dbg !115

for.cond1.preheader:                              ; preds = %for.cond1.preheader.lr.ph, %for.cond.cleanup3
  %row.019 = phi i32 [ 0, %for.cond1.preheader.lr.ph ], [ %inc8, %for.cond.cleanup3 ]
    #dbg_value(i32 %row.019, !107, !DIExpression(), !113)
    #dbg_value(i32 0, !109, !DIExpression(), !116)
  br i1 %cmp216, label %iter.check, label %for.cond.cleanup3, !dbg !117

iter.check:                                       ; preds = %for.cond1.preheader
  %cmp5 = icmp eq i32 %row.019, 150
  br i1 %min.iters.check, label %for.body4.preheader, label %vector.main.loop.iter.check, !dbg !118

vector.main.loop.iter.check:                      ; preds = %iter.check
  br i1 %min.iters.check22, label %vec.epilog.ph, label %vector.ph, !dbg !118

vector.ph:                                        ; preds = %vector.main.loop.iter.check
  %broadcast.splatinsert = insertelement <16 x i1> poison, i1 %cmp5, i64 0
  %broadcast.splat = shufflevector <16 x i1> %broadcast.splatinsert, <16 x i1> poison, <16 x i32> zeroinitializer
  br label %vector.body, !dbg !118

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ], !dbg !119
  %vec.ind = phi <16 x i64> [ <i64 0, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10, i64 11, i64 12, i64 13, i64 14, i64 15>, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %vec.ind23 = phi <16 x i8> [ <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>, %vector.ph ], [ %vec.ind.next24, %vector.body ], !dbg !121
  %0 = icmp eq <16 x i64> %vec.ind, splat (i64 7)
  %1 = and <16 x i1> %broadcast.splat, %0, !dbg !122
  %2 = select <16 x i1> %1, <16 x i8> splat (i8 -34), <16 x i8> %vec.ind23, !dbg !122
  %3 = getelementptr inbounds nuw i8, ptr %out, i64 %index, !dbg !123
  store <16 x i8> %2, ptr %3, align 1, !dbg !124, !tbaa !66
  %index.next = add nuw i64 %index, 16, !dbg !119
  %vec.ind.next = add nuw nsw <16 x i64> %vec.ind, splat (i64 16)
  %vec.ind.next24 = add <16 x i8> %vec.ind23, splat (i8 16), !dbg !121
  %4 = icmp eq i64 %index.next, %n.vec, !dbg !125
  br i1 %4, label %middle.block, label %vector.body, !dbg !125, !llvm.loop !126

middle.block:                                     ; preds = %vector.body
  br i1 %cmp.n, label %for.cond.cleanup3, label %vec.epilog.iter.check, !dbg !125

vec.epilog.iter.check:                            ; preds = %middle.block
  br i1 %min.epilog.iters.check, label %for.body4.preheader, label %vec.epilog.ph, !prof !129

vec.epilog.ph:                                    ; preds = %vector.main.loop.iter.check, %vec.epilog.iter.check
  %bc.resume.val = phi i64 [ %n.vec, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
  %broadcast.splatinsert27 = insertelement <4 x i1> poison, i1 %cmp5, i64 0
  %broadcast.splat28 = shufflevector <4 x i1> %broadcast.splatinsert27, <4 x i1> poison, <4 x i32> zeroinitializer
  %broadcast.splatinsert29 = insertelement <4 x i64> poison, i64 %bc.resume.val, i64 0
  %broadcast.splat30 = shufflevector <4 x i64> %broadcast.splatinsert29, <4 x i64> poison, <4 x i32> zeroinitializer
  %induction = or disjoint <4 x i64> %broadcast.splat30, <i64 0, i64 1, i64 2, i64 3>
  %5 = trunc i64 %bc.resume.val to i8, !dbg !121
  %broadcast.splatinsert31 = insertelement <4 x i8> poison, i8 %5, i64 0
  %broadcast.splat32 = shufflevector <4 x i8> %broadcast.splatinsert31, <4 x i8> poison, <4 x i32> zeroinitializer
  %induction33 = or disjoint <4 x i8> %broadcast.splat32, <i8 0, i8 1, i8 2, i8 3>
  br label %vec.epilog.vector.body

vec.epilog.vector.body:                           ; preds = %vec.epilog.vector.body, %vec.epilog.ph
  %index34 = phi i64 [ %bc.resume.val, %vec.epilog.ph ], [ %index.next37, %vec.epilog.vector.body ], !dbg !119
  %vec.ind35 = phi <4 x i64> [ %induction, %vec.epilog.ph ], [ %vec.ind.next38, %vec.epilog.vector.body ]
  %vec.ind36 = phi <4 x i8> [ %induction33, %vec.epilog.ph ], [ %vec.ind.next39, %vec.epilog.vector.body ], !dbg !121
  %6 = icmp eq <4 x i64> %vec.ind35, splat (i64 7)
  %7 = and <4 x i1> %broadcast.splat28, %6, !dbg !122
  %8 = select <4 x i1> %7, <4 x i8> splat (i8 -34), <4 x i8> %vec.ind36, !dbg !122
  %9 = getelementptr inbounds nuw i8, ptr %out, i64 %index34, !dbg !123
  store <4 x i8> %8, ptr %9, align 1, !dbg !124, !tbaa !66
  %index.next37 = add nuw i64 %index34, 4, !dbg !119
  %vec.ind.next38 = add nuw nsw <4 x i64> %vec.ind35, splat (i64 4)
  %vec.ind.next39 = add <4 x i8> %vec.ind36, splat (i8 4), !dbg !121
  %10 = icmp eq i64 %index.next37, %n.vec26, !dbg !125
  br i1 %10, label %vec.epilog.middle.block, label %vec.epilog.vector.body, !dbg !125, !llvm.loop !130

vec.epilog.middle.block:                          ; preds = %vec.epilog.vector.body
  br i1 %cmp.n40, label %for.cond.cleanup3, label %for.body4.preheader, !dbg !125

for.body4.preheader:                              ; preds = %iter.check, %vec.epilog.iter.check, %vec.epilog.middle.block
  %indvars.iv.ph = phi i64 [ 0, %iter.check ], [ %n.vec, %vec.epilog.iter.check ], [ %n.vec26, %vec.epilog.middle.block ]
  br label %for.body4, !dbg !125

for.cond.cleanup:                                 ; preds = %for.cond.cleanup3, %entry
  ret void, !dbg !131

for.cond.cleanup3:                                ; preds = %for.body4, %middle.block, %vec.epilog.middle.block, %for.cond1.preheader
  %inc8 = add nuw nsw i32 %row.019, 1, !dbg !132
    #dbg_value(i32 %inc8, !107, !DIExpression(), !113)
  %exitcond21.not = icmp eq i32 %inc8, %rows, !dbg !133
  br i1 %exitcond21.not, label %for.cond.cleanup, label %for.cond1.preheader, !dbg !134, !llvm.loop !135

for.body4:                                        ; preds = %for.body4.preheader, %for.body4
  %indvars.iv = phi i64 [ %indvars.iv.next, %for.body4 ], [ %indvars.iv.ph, %for.body4.preheader ]
    #dbg_value(i64 %indvars.iv, !109, !DIExpression(), !116)
  %cmp6 = icmp eq i64 %indvars.iv, 7
  %or.cond = and i1 %cmp5, %cmp6, !dbg !122
  %11 = trunc i64 %indvars.iv to i8, !dbg !121
  %conv = select i1 %or.cond, i8 -34, i8 %11, !dbg !122
  %arrayidx = getelementptr inbounds nuw i8, ptr %out, i64 %indvars.iv, !dbg !123
  store i8 %conv, ptr %arrayidx, align 1, !dbg !124, !tbaa !66
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !119
    #dbg_value(i64 %indvars.iv.next, !109, !DIExpression(), !116)
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count, !dbg !138
  br i1 %exitcond.not, label %for.cond.cleanup3, label %for.body4, !dbg !125, !llvm.loop !139
}

; Function Attrs: nounwind uwtable
define dso_local i32 @dice() local_unnamed_addr #1 !dbg !140 {
entry:
  %call = tail call i32 @rand() #8, !dbg !143
  ret i32 %call, !dbg !144
}

; Function Attrs: nounwind
declare !dbg !145 i32 @rand() local_unnamed_addr #4

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef i32 @ignore(i32 noundef returned %count, ...) local_unnamed_addr #0 !dbg !147 {
entry:
    #dbg_value(i32 %count, !151, !DIExpression(), !152)
  ret i32 %count, !dbg !153
}

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #1 !dbg !154 {
entry:
  %first = alloca %struct.Node, align 8, !DIAssignID !162
    #dbg_assign(i1 poison, !158, !DIExpression(), !162, ptr %first, !DIExpression(), !163)
  %call = tail call noalias dereferenceable_or_null(16) ptr @malloc(i64 noundef 16) #9, !dbg !164
    #dbg_value(ptr %call, !156, !DIExpression(), !163)
  call void @llvm.lifetime.start.p0(ptr nonnull %first) #8, !dbg !165
  store i32 1, ptr %first, align 8, !dbg !166, !tbaa !71, !DIAssignID !167
    #dbg_assign(i32 1, !158, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !167, ptr %first, !DIExpression(), !163)
  %0 = getelementptr inbounds nuw i8, ptr %first, i64 4, !dbg !168
  store i32 0, ptr %0, align 4, !dbg !168, !DIAssignID !169
    #dbg_assign(i32 0, !158, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !169, ptr %0, !DIExpression(), !163)
  %next = getelementptr inbounds nuw i8, ptr %first, i64 8, !dbg !168
  store ptr %call, ptr %next, align 8, !dbg !166, !tbaa !79, !DIAssignID !170
    #dbg_assign(ptr %call, !158, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !170, ptr %next, !DIExpression(), !163)
  %1 = load ptr, ptr @stdin, align 8, !dbg !171, !tbaa !175
  %call.i = tail call i32 @getc(ptr noundef %1), !dbg !177
  %sub = add nsw i32 %call.i, -48, !dbg !178
  store i32 %sub, ptr %call, align 8, !dbg !179, !tbaa !27
  %.compoundliteral.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %call, i64 4, !dbg !179
  store i32 0, ptr %.compoundliteral.sroa.2.0..sroa_idx, align 4, !dbg !179
  %.compoundliteral.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %call, i64 8, !dbg !179
  store ptr %first, ptr %.compoundliteral.sroa.3.0..sroa_idx, align 8, !dbg !179, !tbaa !180
  store i32 100, ptr @unrelated, align 4, !dbg !181, !tbaa !27
  store i32 100, ptr @bias, align 4, !dbg !182, !tbaa !27
    #dbg_value(ptr poison, !60, !DIExpression(DW_OP_LLVM_fragment, 0, 64), !183)
    #dbg_value(ptr @triple, !60, !DIExpression(DW_OP_LLVM_fragment, 64, 64), !183)
    #dbg_value(ptr %first, !59, !DIExpression(), !183)
    #dbg_value(i32 165, !61, !DIExpression(), !183)
    #dbg_value(ptr %first, !62, !DIExpression(), !183)
  br label %do.body.i, !dbg !185

do.body.i:                                        ; preds = %do.body.i, %entry
  %sum.0.i = phi i32 [ 165, %entry ], [ %add1.i, %do.body.i ], !dbg !183
  %node.0.i = phi ptr [ %first, %entry ], [ %3, %do.body.i ], !dbg !183
    #dbg_value(ptr %node.0.i, !62, !DIExpression(), !183)
    #dbg_value(i32 %sum.0.i, !61, !DIExpression(), !183)
  %2 = load i32, ptr %node.0.i, align 8, !dbg !186, !tbaa !71
    #dbg_value(i32 %2, !35, !DIExpression(), !187)
  %mul.i = mul nsw i32 %2, 3, !dbg !189
  %add1.i = add nsw i32 %mul.i, %sum.0.i, !dbg !190
    #dbg_value(i32 %add1.i, !61, !DIExpression(), !183)
  %next.i = getelementptr inbounds nuw i8, ptr %node.0.i, i64 8, !dbg !191
  %3 = load ptr, ptr %next.i, align 8, !dbg !192, !tbaa !79
    #dbg_value(ptr %3, !62, !DIExpression(), !183)
  %cmp.not.i = icmp eq ptr %3, %first, !dbg !193
  br i1 %cmp.not.i, label %vector.ph, label %do.body.i, !dbg !194, !llvm.loop !195

vector.ph:                                        ; preds = %do.body.i
  %4 = insertelement <4 x i32> <i32 poison, i32 0, i32 0, i32 0>, i32 %add1.i, i64 0
  br label %vector.body, !dbg !197

vector.body:                                      ; preds = %vector.body.1, %vector.ph
  %index = phi i32 [ 0, %vector.ph ], [ %index.next.1, %vector.body.1 ], !dbg !198
  %vec.ind = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %vector.ph ], [ %vec.ind.next.1, %vector.body.1 ]
  %vec.phi = phi <4 x i32> [ %4, %vector.ph ], [ %16, %vector.body.1 ]
  %vec.phi20 = phi <4 x i32> [ zeroinitializer, %vector.ph ], [ %17, %vector.body.1 ]
  %step.add = add <4 x i32> %vec.ind, splat (i32 4)
  %5 = icmp eq <4 x i32> %vec.ind, splat (i32 777), !dbg !200
  %6 = icmp eq <4 x i32> %step.add, splat (i32 777), !dbg !200
  %7 = select <4 x i1> %5, <4 x i32> splat (i32 -1), <4 x i32> %vec.ind, !dbg !203
  %8 = select <4 x i1> %6, <4 x i32> splat (i32 -1), <4 x i32> %step.add, !dbg !203
  %9 = add <4 x i32> %7, %vec.phi, !dbg !204
  %10 = add <4 x i32> %8, %vec.phi20, !dbg !204
  %11 = icmp eq i32 %index, 992, !dbg !205
  br i1 %11, label %for.cond.cleanup, label %vector.body.1, !dbg !205, !llvm.loop !206

vector.body.1:                                    ; preds = %vector.body
  %vec.ind.next = add <4 x i32> %vec.ind, splat (i32 8)
  %step.add.1 = add <4 x i32> %vec.ind, splat (i32 12)
  %12 = icmp eq <4 x i32> %vec.ind.next, splat (i32 777), !dbg !207
  %13 = icmp eq <4 x i32> %step.add.1, splat (i32 777), !dbg !207
  %14 = select <4 x i1> %12, <4 x i32> splat (i32 -1), <4 x i32> %vec.ind.next, !dbg !203
  %15 = select <4 x i1> %13, <4 x i32> splat (i32 -1), <4 x i32> %step.add.1, !dbg !203
  %16 = add <4 x i32> %14, %9, !dbg !208
  %17 = add <4 x i32> %15, %10, !dbg !208
  %index.next.1 = add nuw nsw i32 %index, 16, !dbg !209
  %vec.ind.next.1 = add <4 x i32> %vec.ind, splat (i32 16)
  br label %vector.body, !dbg !210

for.cond.cleanup:                                 ; preds = %vector.body
  %bin.rdx = add <4 x i32> %10, %9, !dbg !205
  %18 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %bin.rdx), !dbg !205
  %call7 = call i32 @rand() #8, !dbg !211
  %call.i17 = call i32 @rand() #8, !dbg !212
  %call11 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.1, i32 noundef %18), !dbg !214
  call void @llvm.lifetime.end.p0(ptr nonnull %first) #8, !dbg !215
  ret i32 0, !dbg !216
}

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare !dbg !217 noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #5

; Function Attrs: nofree nounwind
declare !dbg !224 noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #6

; Function Attrs: nofree nounwind
declare !dbg !229 noundef i32 @getc(ptr noundef captures(none)) local_unnamed_addr #6

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>) #7

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nofree norecurse nosync nounwind memory(argmem: write) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { nounwind }
attributes #9 = { nounwind allocsize(0) }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!19, !20, !21, !22, !23, !24, !25}
!llvm.ident = !{!26}
!llvm.errno.tbaa = !{!27}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "bias", scope: !2, file: !3, line: 16, type: !18, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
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
!25 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!26 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!27 = !{!28, !28, i64 0}
!28 = !{!"int", !29, i64 0}
!29 = !{!"omnipotent char", !30, i64 0}
!30 = !{!"Simple C/C++ TBAA"}
!31 = distinct !DISubprogram(name: "triple", scope: !3, file: !3, line: 18, type: !32, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !34, keyInstructions: true)
!32 = !DISubroutineType(types: !33)
!33 = !{!18, !18}
!34 = !{!35}
!35 = !DILocalVariable(name: "value", arg: 1, scope: !31, file: !3, line: 18, type: !18)
!36 = !DILocation(line: 0, scope: !31)
!37 = !DILocation(line: 18, column: 34, scope: !31, atomGroup: 1, atomRank: 2)
!38 = !DILocation(line: 18, column: 25, scope: !31, atomGroup: 1, atomRank: 1)
!39 = distinct !DISubprogram(name: "ring_sum", scope: !3, file: !3, line: 20, type: !40, scopeLine: 20, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !58, keyInstructions: true)
!40 = !DISubroutineType(types: !41)
!41 = !{!18, !42, !50}
!42 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !43, size: 64)
!43 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !44)
!44 = !DIDerivedType(tag: DW_TAG_typedef, name: "Node", file: !3, line: 9, baseType: !45)
!45 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !3, line: 6, size: 128, elements: !46)
!46 = !{!47, !48}
!47 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !45, file: !3, line: 7, baseType: !18, size: 32)
!48 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !45, file: !3, line: 8, baseType: !49, size: 64, offset: 64)
!49 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !45, size: 64)
!50 = !DIDerivedType(tag: DW_TAG_typedef, name: "Scale", file: !3, line: 14, baseType: !51)
!51 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !3, line: 11, size: 128, elements: !52)
!52 = !{!53, !56}
!53 = !DIDerivedType(tag: DW_TAG_member, name: "label", scope: !51, file: !3, line: 12, baseType: !54, size: 64)
!54 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !55, size: 64)
!55 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !8)
!56 = !DIDerivedType(tag: DW_TAG_member, name: "weigh", scope: !51, file: !3, line: 13, baseType: !57, size: 64, offset: 64)
!57 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !32, size: 64)
!58 = !{!59, !60, !61, !62}
!59 = !DILocalVariable(name: "start", arg: 1, scope: !39, file: !3, line: 20, type: !42)
!60 = !DILocalVariable(name: "scale", arg: 2, scope: !39, file: !3, line: 20, type: !50)
!61 = !DILocalVariable(name: "sum", scope: !39, file: !3, line: 21, type: !18)
!62 = !DILocalVariable(name: "node", scope: !39, file: !3, line: 22, type: !42)
!63 = !DILocation(line: 0, scope: !39)
!64 = !DILocation(line: 21, column: 15, scope: !39)
!65 = !DILocation(line: 21, column: 22, scope: !39)
!66 = !{!29, !29, i64 0}
!67 = !DILocation(line: 21, column: 20, scope: !39, atomGroup: 1, atomRank: 2)
!68 = !DILocation(line: 23, column: 5, scope: !39)
!69 = !DILocation(line: 24, column: 34, scope: !70)
!70 = distinct !DILexicalBlock(scope: !39, file: !3, line: 23, column: 8)
!71 = !{!72, !28, i64 0}
!72 = !{!"Node", !28, i64 0, !73, i64 8}
!73 = !{!"p1 _ZTS4Node", !74, i64 0}
!74 = !{!"any pointer", !29, i64 0}
!75 = !DILocation(line: 24, column: 16, scope: !70)
!76 = !DILocation(line: 24, column: 13, scope: !70, atomGroup: 3, atomRank: 2)
!77 = !DILocation(line: 25, column: 22, scope: !70)
!78 = !DILocation(line: 25, column: 22, scope: !70, atomGroup: 4, atomRank: 2)
!79 = !{!72, !73, i64 8}
!80 = !DILocation(line: 26, column: 19, scope: !39, atomGroup: 5, atomRank: 1)
!81 = !DILocation(line: 26, column: 5, scope: !70, atomGroup: 6, atomRank: 1)
!82 = distinct !{!82, !68, !83, !84}
!83 = !DILocation(line: 26, column: 27, scope: !39)
!84 = !{!"llvm.loop.mustprogress"}
!85 = !DILocation(line: 27, column: 5, scope: !39, atomGroup: 8, atomRank: 1)
!86 = distinct !DISubprogram(name: "classify", scope: !3, file: !3, line: 32, type: !32, scopeLine: 32, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !87, keyInstructions: true)
!87 = !{!88}
!88 = !DILocalVariable(name: "number", arg: 1, scope: !86, file: !3, line: 32, type: !18)
!89 = !DILocation(line: 0, scope: !86)
!90 = !DILocalVariable(name: "number", arg: 1, scope: !91, file: !3, line: 30, type: !18)
!91 = distinct !DISubprogram(name: "is_rare", scope: !3, file: !3, line: 30, type: !32, scopeLine: 30, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !92, keyInstructions: true)
!92 = !{!90}
!93 = !DILocation(line: 0, scope: !91, inlinedAt: !94)
!94 = distinct !DILocation(line: 33, column: 9, scope: !95)
!95 = distinct !DILexicalBlock(scope: !86, file: !3, line: 33, column: 9)
!96 = !DILocation(line: 30, column: 48, scope: !91, inlinedAt: !94, atomGroup: 1, atomRank: 3)
!97 = !DILocation(line: 36, column: 1, scope: !86, atomGroup: 4, atomRank: 1)
!98 = distinct !DISubprogram(name: "ramp", scope: !3, file: !3, line: 38, type: !99, scopeLine: 38, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !103, keyInstructions: true)
!99 = !DISubroutineType(types: !100)
!100 = !{null, !101, !18, !18}
!101 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !102, size: 64)
!102 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!103 = !{!104, !105, !106, !107, !109}
!104 = !DILocalVariable(name: "out", arg: 1, scope: !98, file: !3, line: 38, type: !101)
!105 = !DILocalVariable(name: "rows", arg: 2, scope: !98, file: !3, line: 38, type: !18)
!106 = !DILocalVariable(name: "columns", arg: 3, scope: !98, file: !3, line: 38, type: !18)
!107 = !DILocalVariable(name: "row", scope: !108, file: !3, line: 39, type: !18)
!108 = distinct !DILexicalBlock(scope: !98, file: !3, line: 39, column: 5)
!109 = !DILocalVariable(name: "column", scope: !110, file: !3, line: 40, type: !18)
!110 = distinct !DILexicalBlock(scope: !111, file: !3, line: 40, column: 9)
!111 = distinct !DILexicalBlock(scope: !108, file: !3, line: 39, column: 5)
!112 = !DILocation(line: 0, scope: !98)
!113 = !DILocation(line: 0, scope: !108)
!114 = !DILocation(line: 39, column: 27, scope: !111, atomGroup: 17, atomRank: 1)
!115 = !DILocation(line: 39, column: 5, scope: !108, atomGroup: 18, atomRank: 1)
!116 = !DILocation(line: 0, scope: !110)
!117 = !DILocation(line: 40, column: 9, scope: !110, atomGroup: 16, atomRank: 1)
!118 = !DILocation(line: 40, column: 9, scope: !110)
!119 = !DILocation(line: 40, column: 54, scope: !120, atomGroup: 10, atomRank: 2)
!120 = distinct !DILexicalBlock(scope: !110, file: !3, line: 40, column: 9)
!121 = !DILocation(line: 41, column: 27, scope: !120, atomGroup: 7, atomRank: 2)
!122 = !DILocation(line: 41, column: 38, scope: !120, atomGroup: 8, atomRank: 1)
!123 = !DILocation(line: 41, column: 13, scope: !120)
!124 = !DILocation(line: 41, column: 25, scope: !120, atomGroup: 7, atomRank: 1)
!125 = !DILocation(line: 40, column: 9, scope: !110, atomGroup: 6, atomRank: 1)
!126 = distinct !{!126, !84, !127, !128}
!127 = !{!"llvm.loop.isvectorized", i32 1}
!128 = !{!"llvm.loop.unroll.runtime.disable"}
!129 = !{!"branch_weights", i32 4, i32 12}
!130 = distinct !{!130, !84, !127, !128}
!131 = !DILocation(line: 42, column: 1, scope: !98, atomGroup: 14, atomRank: 1)
!132 = !DILocation(line: 39, column: 38, scope: !111, atomGroup: 12, atomRank: 2)
!133 = !DILocation(line: 39, column: 27, scope: !111, atomGroup: 2, atomRank: 1)
!134 = !DILocation(line: 39, column: 5, scope: !108, atomGroup: 3, atomRank: 1)
!135 = distinct !{!135, !136, !137, !84}
!136 = !DILocation(line: 39, column: 5, scope: !108)
!137 = !DILocation(line: 41, column: 61, scope: !108)
!138 = !DILocation(line: 40, column: 37, scope: !120, atomGroup: 5, atomRank: 1)
!139 = distinct !{!139, !84, !128, !127}
!140 = distinct !DISubprogram(name: "dice", scope: !3, file: !3, line: 44, type: !141, scopeLine: 44, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, keyInstructions: true)
!141 = !DISubroutineType(types: !142)
!142 = !{!18}
!143 = !DILocation(line: 44, column: 25, scope: !140, atomGroup: 1, atomRank: 2)
!144 = !DILocation(line: 44, column: 18, scope: !140, atomGroup: 1, atomRank: 1)
!145 = !DISubprogram(name: "rand", scope: !146, file: !146, line: 454, type: !141, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!146 = !DIFile(filename: "/usr/include/stdlib.h", directory: "", checksumkind: CSK_MD5, checksum: "4b47dc81a92f1fe77a152c0aac236718")
!147 = distinct !DISubprogram(name: "ignore", scope: !3, file: !3, line: 45, type: !148, scopeLine: 45, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !150, keyInstructions: true)
!148 = !DISubroutineType(types: !149)
!149 = !{!18, !18, null}
!150 = !{!151}
!151 = !DILocalVariable(name: "count", arg: 1, scope: !147, file: !3, line: 45, type: !18)
!152 = !DILocation(line: 0, scope: !147)
!153 = !DILocation(line: 45, column: 30, scope: !147, atomGroup: 1, atomRank: 1)
!154 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 47, type: !141, scopeLine: 47, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !155, keyInstructions: true)
!155 = !{!156, !158, !159, !160}
!156 = !DILocalVariable(name: "second", scope: !154, file: !3, line: 48, type: !157)
!157 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !44, size: 64)
!158 = !DILocalVariable(name: "first", scope: !154, file: !3, line: 49, type: !44)
!159 = !DILocalVariable(name: "total", scope: !154, file: !3, line: 52, type: !18)
!160 = !DILocalVariable(name: "number", scope: !161, file: !3, line: 53, type: !18)
!161 = distinct !DILexicalBlock(scope: !154, file: !3, line: 53, column: 5)
!162 = distinct !DIAssignID()
!163 = !DILocation(line: 0, scope: !154)
!164 = !DILocation(line: 48, column: 20, scope: !154, atomGroup: 1, atomRank: 2)
!165 = !DILocation(line: 49, column: 5, scope: !154)
!166 = !DILocation(line: 49, column: 18, scope: !154, atomGroup: 2, atomRank: 1)
!167 = distinct !DIAssignID()
!168 = !DILocation(line: 49, column: 18, scope: !154)
!169 = distinct !DIAssignID()
!170 = distinct !DIAssignID()
!171 = !DILocation(line: 49, column: 16, scope: !172, inlinedAt: !174)
!172 = distinct !DISubprogram(name: "getchar", scope: !173, file: !173, line: 47, type: !141, scopeLine: 48, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, keyInstructions: true)
!173 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/stdio.h", directory: "", checksumkind: CSK_MD5, checksum: "c10e343656e7a2bf1044ef4e4442d902")
!174 = distinct !DILocation(line: 50, column: 22, scope: !154)
!175 = !{!176, !176, i64 0}
!176 = !{!"p1 _ZTS8_IO_FILE", !74, i64 0}
!177 = !DILocation(line: 49, column: 10, scope: !172, inlinedAt: !174, atomGroup: 1, atomRank: 2)
!178 = !DILocation(line: 50, column: 32, scope: !154, atomGroup: 3, atomRank: 2)
!179 = !DILocation(line: 50, column: 15, scope: !154, atomGroup: 3, atomRank: 1)
!180 = !{!73, !73, i64 0}
!181 = !DILocation(line: 51, column: 22, scope: !154, atomGroup: 5, atomRank: 1)
!182 = !DILocation(line: 51, column: 10, scope: !154, atomGroup: 4, atomRank: 1)
!183 = !DILocation(line: 0, scope: !39, inlinedAt: !184)
!184 = distinct !DILocation(line: 52, column: 17, scope: !154)
!185 = !DILocation(line: 23, column: 5, scope: !39, inlinedAt: !184)
!186 = !DILocation(line: 24, column: 34, scope: !70, inlinedAt: !184)
!187 = !DILocation(line: 0, scope: !31, inlinedAt: !188)
!188 = distinct !DILocation(line: 24, column: 16, scope: !70, inlinedAt: !184)
!189 = !DILocation(line: 18, column: 34, scope: !31, inlinedAt: !188, atomGroup: 1, atomRank: 2)
!190 = !DILocation(line: 24, column: 13, scope: !70, inlinedAt: !184, atomGroup: 3, atomRank: 2)
!191 = !DILocation(line: 25, column: 22, scope: !70, inlinedAt: !184)
!192 = !DILocation(line: 25, column: 22, scope: !70, inlinedAt: !184, atomGroup: 4, atomRank: 2)
!193 = !DILocation(line: 26, column: 19, scope: !39, inlinedAt: !184, atomGroup: 5, atomRank: 1)
!194 = !DILocation(line: 26, column: 5, scope: !70, inlinedAt: !184, atomGroup: 6, atomRank: 1)
!195 = distinct !{!195, !185, !196, !84}
!196 = !DILocation(line: 26, column: 27, scope: !39, inlinedAt: !184)
!197 = !DILocation(line: 53, column: 5, scope: !161)
!198 = !DILocation(line: 53, column: 47, scope: !199, atomGroup: 11, atomRank: 2)
!199 = distinct !DILexicalBlock(scope: !161, file: !3, line: 53, column: 5)
!200 = !DILocation(line: 30, column: 48, scope: !91, inlinedAt: !201, atomGroup: 1, atomRank: 3)
!201 = distinct !DILocation(line: 33, column: 9, scope: !95, inlinedAt: !202)
!202 = distinct !DILocation(line: 54, column: 18, scope: !199)
!203 = !DILocation(line: 0, scope: !86, inlinedAt: !202)
!204 = !DILocation(line: 54, column: 15, scope: !199, atomGroup: 10, atomRank: 2)
!205 = !DILocation(line: 53, column: 5, scope: !161, atomGroup: 9, atomRank: 1)
!206 = distinct !{!206, !84, !127, !128}
!207 = !DILocation(line: 30, column: 48, scope: !91, inlinedAt: !201, atomGroup: 22, atomRank: 3)
!208 = !DILocation(line: 54, column: 15, scope: !199, atomGroup: 23, atomRank: 2)
!209 = !DILocation(line: 53, column: 47, scope: !199, atomGroup: 21, atomRank: 2)
!210 = !DILocation(line: 53, column: 5, scope: !161, atomGroup: 24, atomRank: 1)
!211 = !DILocation(line: 55, column: 5, scope: !154)
!212 = !DILocation(line: 44, column: 25, scope: !140, inlinedAt: !213, atomGroup: 1, atomRank: 2)
!213 = distinct !DILocation(line: 56, column: 5, scope: !154)
!214 = !DILocation(line: 57, column: 5, scope: !154)
!215 = !DILocation(line: 59, column: 1, scope: !154)
!216 = !DILocation(line: 58, column: 5, scope: !154, atomGroup: 14, atomRank: 1)
!217 = !DISubprogram(name: "malloc", scope: !146, file: !146, line: 553, type: !218, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!218 = !DISubroutineType(types: !219)
!219 = !{!220, !221}
!220 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!221 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !222, line: 18, baseType: !223)
!222 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!223 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!224 = !DISubprogram(name: "printf", scope: !225, file: !225, line: 356, type: !226, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!225 = !DIFile(filename: "/usr/include/stdio.h", directory: "", checksumkind: CSK_MD5, checksum: "b5a90985555f47bfb88eff5a8f0f5b72")
!226 = !DISubroutineType(types: !227)
!227 = !{!18, !228, null}
!228 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !54)
!229 = !DISubprogram(name: "getc", scope: !225, file: !225, line: 514, type: !230, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!230 = !DISubroutineType(types: !231)
!231 = !{!18, !232}
!232 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !233, size: 64)
!233 = !DIDerivedType(tag: DW_TAG_typedef, name: "FILE", file: !234, line: 7, baseType: !235)
!234 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types/FILE.h", directory: "", checksumkind: CSK_MD5, checksum: "571f9fb6223c42439075fdde11a0de5d")
!235 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_FILE", file: !236, line: 49, size: 1728, elements: !237)
!236 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types/struct_FILE.h", directory: "", checksumkind: CSK_MD5, checksum: "1bad07471b7974df4ecc1d1c2ca207e6")
!237 = !{!238, !239, !241, !242, !243, !244, !245, !246, !247, !248, !249, !250, !251, !254, !256, !257, !258, !262, !264, !266, !270, !273, !275, !278, !281, !282, !283, !284, !285}
!238 = !DIDerivedType(tag: DW_TAG_member, name: "_flags", scope: !235, file: !236, line: 51, baseType: !18, size: 32)
!239 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_read_ptr", scope: !235, file: !236, line: 54, baseType: !240, size: 64, offset: 64)
!240 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!241 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_read_end", scope: !235, file: !236, line: 55, baseType: !240, size: 64, offset: 128)
!242 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_read_base", scope: !235, file: !236, line: 56, baseType: !240, size: 64, offset: 192)
!243 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_write_base", scope: !235, file: !236, line: 57, baseType: !240, size: 64, offset: 256)
!244 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_write_ptr", scope: !235, file: !236, line: 58, baseType: !240, size: 64, offset: 320)
!245 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_write_end", scope: !235, file: !236, line: 59, baseType: !240, size: 64, offset: 384)
!246 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_buf_base", scope: !235, file: !236, line: 60, baseType: !240, size: 64, offset: 448)
!247 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_buf_end", scope: !235, file: !236, line: 61, baseType: !240, size: 64, offset: 512)
!248 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_save_base", scope: !235, file: !236, line: 64, baseType: !240, size: 64, offset: 576)
!249 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_backup_base", scope: !235, file: !236, line: 65, baseType: !240, size: 64, offset: 640)
!250 = !DIDerivedType(tag: DW_TAG_member, name: "_IO_save_end", scope: !235, file: !236, line: 66, baseType: !240, size: 64, offset: 704)
!251 = !DIDerivedType(tag: DW_TAG_member, name: "_markers", scope: !235, file: !236, line: 68, baseType: !252, size: 64, offset: 768)
!252 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !253, size: 64)
!253 = !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_marker", file: !236, line: 36, flags: DIFlagFwdDecl)
!254 = !DIDerivedType(tag: DW_TAG_member, name: "_chain", scope: !235, file: !236, line: 70, baseType: !255, size: 64, offset: 832)
!255 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !235, size: 64)
!256 = !DIDerivedType(tag: DW_TAG_member, name: "_fileno", scope: !235, file: !236, line: 72, baseType: !18, size: 32, offset: 896)
!257 = !DIDerivedType(tag: DW_TAG_member, name: "_flags2", scope: !235, file: !236, line: 73, baseType: !18, size: 32, offset: 928)
!258 = !DIDerivedType(tag: DW_TAG_member, name: "_old_offset", scope: !235, file: !236, line: 74, baseType: !259, size: 64, offset: 960)
!259 = !DIDerivedType(tag: DW_TAG_typedef, name: "__off_t", file: !260, line: 152, baseType: !261)
!260 = !DIFile(filename: "/usr/include/x86_64-linux-gnu/bits/types.h", directory: "", checksumkind: CSK_MD5, checksum: "d108b5f93a74c50510d7d9bc0ab36df9")
!261 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!262 = !DIDerivedType(tag: DW_TAG_member, name: "_cur_column", scope: !235, file: !236, line: 77, baseType: !263, size: 16, offset: 1024)
!263 = !DIBasicType(name: "unsigned short", size: 16, encoding: DW_ATE_unsigned)
!264 = !DIDerivedType(tag: DW_TAG_member, name: "_vtable_offset", scope: !235, file: !236, line: 78, baseType: !265, size: 8, offset: 1040)
!265 = !DIBasicType(name: "signed char", size: 8, encoding: DW_ATE_signed_char)
!266 = !DIDerivedType(tag: DW_TAG_member, name: "_shortbuf", scope: !235, file: !236, line: 79, baseType: !267, size: 8, offset: 1048)
!267 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 8, elements: !268)
!268 = !{!269}
!269 = !DISubrange(count: 1)
!270 = !DIDerivedType(tag: DW_TAG_member, name: "_lock", scope: !235, file: !236, line: 81, baseType: !271, size: 64, offset: 1088)
!271 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !272, size: 64)
!272 = !DIDerivedType(tag: DW_TAG_typedef, name: "_IO_lock_t", file: !236, line: 43, baseType: null)
!273 = !DIDerivedType(tag: DW_TAG_member, name: "_offset", scope: !235, file: !236, line: 89, baseType: !274, size: 64, offset: 1152)
!274 = !DIDerivedType(tag: DW_TAG_typedef, name: "__off64_t", file: !260, line: 153, baseType: !261)
!275 = !DIDerivedType(tag: DW_TAG_member, name: "_codecvt", scope: !235, file: !236, line: 91, baseType: !276, size: 64, offset: 1216)
!276 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !277, size: 64)
!277 = !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_codecvt", file: !236, line: 37, flags: DIFlagFwdDecl)
!278 = !DIDerivedType(tag: DW_TAG_member, name: "_wide_data", scope: !235, file: !236, line: 92, baseType: !279, size: 64, offset: 1280)
!279 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !280, size: 64)
!280 = !DICompositeType(tag: DW_TAG_structure_type, name: "_IO_wide_data", file: !236, line: 38, flags: DIFlagFwdDecl)
!281 = !DIDerivedType(tag: DW_TAG_member, name: "_freeres_list", scope: !235, file: !236, line: 93, baseType: !255, size: 64, offset: 1344)
!282 = !DIDerivedType(tag: DW_TAG_member, name: "_freeres_buf", scope: !235, file: !236, line: 94, baseType: !220, size: 64, offset: 1408)
!283 = !DIDerivedType(tag: DW_TAG_member, name: "__pad5", scope: !235, file: !236, line: 95, baseType: !221, size: 64, offset: 1472)
!284 = !DIDerivedType(tag: DW_TAG_member, name: "_mode", scope: !235, file: !236, line: 96, baseType: !18, size: 32, offset: 1536)
!285 = !DIDerivedType(tag: DW_TAG_member, name: "_unused2", scope: !235, file: !236, line: 98, baseType: !286, size: 160, offset: 1568)
!286 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 160, elements: !287)
!287 = !{!288}
!288 = !DISubrange(count: 20)
