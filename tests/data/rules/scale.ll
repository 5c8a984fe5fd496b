; A vector loop in @scale, which is also inlined in @caller; and @step, inlined in both.
target triple = "x86_64-unknown-linux-gnu"

define void @scale(ptr %values, i64 %count) !dbg !4 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %values, i64 %i, !dbg !6
  %old = load <4 x i32>, ptr %at, !dbg !6
  %new = mul <4 x i32> %old, %old, !dbg !6
  store <4 x i32> %new, ptr %at, !dbg !6
  %next = add i64 %i, 4, !dbg !9
  %done = icmp uge i64 %next, %count, !dbg !5
  br i1 %done, label %exit, label %loop, !dbg !5, !llvm.loop !7
exit:
  ret void
}

define void @caller(ptr %values) !dbg !10 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %values, i64 %i, !dbg !13
  %old = load <4 x i32>, ptr %at, !dbg !13
  %new = mul <4 x i32> %old, %old, !dbg !13
  store <4 x i32> %new, ptr %at, !dbg !13
  %next = add i64 %i, 4, !dbg !15
  %done = icmp uge i64 %next, 4096, !dbg !12
  br i1 %done, label %exit, label %loop, !dbg !12, !llvm.loop !14
exit:
  ret void
}

define i64 @step(i64 %i) !dbg !8 {
  %stepped = add i64 4, %i
  ret i64 %stepped
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "clang version 19.1.7")
!1 = !DIFile(filename: "scale.c", directory: "")
!4 = distinct !DISubprogram(name: "scale", file: !1, line: 10, unit: !0)
!5 = !DILocation(line: 11, column: 3, scope: !4)
!6 = !DILocation(line: 12, column: 9, scope: !4)
!7 = distinct !{!7, !5}
!8 = distinct !DISubprogram(name: "step", file: !1, line: 3, unit: !0)
!9 = !DILocation(line: 3, column: 30, scope: !8, inlinedAt: !5)
!10 = distinct !DISubprogram(name: "caller", file: !1, line: 20, unit: !0)
!11 = distinct !DILocation(line: 21, column: 3, scope: !10)
!12 = !DILocation(line: 11, column: 3, scope: !4, inlinedAt: !11)
!13 = !DILocation(line: 12, column: 9, scope: !4, inlinedAt: !11)
!14 = distinct !{!14, !12}
!15 = !DILocation(line: 3, column: 30, scope: !8, inlinedAt: !12)
