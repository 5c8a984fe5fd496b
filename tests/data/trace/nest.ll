; A triangular nest with a call, and an irreducible cycle.
@cell = global i32 0
@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @twice(i32 %x) {
entry:
  %doubled = shl i32 %x, 1
  store i32 %doubled, ptr @cell
  %loaded = load i32, ptr @cell
  ret i32 %loaded
}

define i32 @main() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %added, %latch ]
  br label %inner.body
inner.body:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner.body ]
  %partial = phi i32 [ %sum, %outer ], [ %added, %inner.body ]
  %term = call i32 @twice(i32 %j)
  %added = sub i32 %partial, %term
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %j, %i
  br i1 %more, label %inner.body, label %latch
latch:
  %i.next = add i32 %i, 1
  %same = add i32 %added, 0
  %again = icmp slt i32 %i.next, 2
  br i1 %again, label %outer, label %exit
exit:
  %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %added)
  ret i32 3
}

define double @tangle(i1 %side) {
entry:
  br i1 %side, label %left, label %right
left:
  %a = phi double [ 0.5, %entry ], [ %b.next, %right ]
  %done = fcmp ogt double %a, 2.0
  br i1 %done, label %exit, label %right
right:
  %b = phi double [ 0.25, %entry ], [ %a, %left ]
  %b.next = fadd double %b, 1.0
  br label %left
exit:
  %result = select i1 %done, double %a, double 0.0
  ret double %result
}
