; The cases call @sum, and @total, which leaves the work to it. Tests edit the places in capitals.
target triple = "x86_64-unknown-linux-gnu"

@banner = private unnamed_addr constant [12 x i8] c"version 1.2\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
declare i32 @unknown_to_the_interpreter()

define i32 @sum(i32 %count) !dbg !4 {
entry:
  %scratch = alloca [16 x i8]
  %block = call ptr @malloc(i64 64), !dbg !5
  br label %loop, !dbg !5
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %share = udiv i32 %i, 1, !dbg !6
  %more = add i32 %sum, %share, !dbg !6
  ; BODY
  %next = add i32 %i, 1, !dbg !5
  %done = icmp eq i32 %next, %count, !dbg !5
  br i1 %done, label %exit, label %loop, !dbg !5
exit:
  call void @free(ptr %block), !dbg !7
  ; EXIT
  ret i32 %more, !dbg !7
}

define i32 @total() {
  %printed = call i32 @puts(ptr @banner)
  %result = call i32 @sum(i32 200)
  ret i32 %result
}

define i32 @spare(i32 %x) {
  %y = mul i32 %x, 7
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.ident = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "clang version 19.1.7")
!1 = !DIFile(filename: "sum.c", directory: "")
!2 = !{!"clang version 19.1.7"}
!4 = distinct !DISubprogram(name: "sum", file: !1, line: 10, unit: !0)
!5 = !DILocation(line: 11, column: 3, scope: !4)
!6 = !DILocation(line: 12, column: 9, scope: !4)
!7 = !DILocation(line: 13, column: 3, scope: !4)
