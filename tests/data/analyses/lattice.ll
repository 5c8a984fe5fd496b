; A comment "; => KIND TEXT" after a definition is the fact that must be inferred for it, and
; "; => dead" after a label says that the block must be dead. main runs what can be run.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

%pair = type { i32, i16, ptr }

@primes = private constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@text = private constant [4 x i8] c"abc\00"
@record = constant %pair { i32 -4, i16 258, ptr getelementptr (i8, ptr @text, i64 1) }
@zeros = constant [3 x i64] zeroinitializer
@half = constant double 5.000000e-01
@counter = global i32 1
@other = global i32 1
@weak = weak constant i32 3
@only_read = internal global i32 11
@written = internal global i32 11

declare void @llvm.assume(i1)
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @llvm.ctpop.i32(i32)
declare double @llvm.fabs.f64(double)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

define i32 @counters(i32 %n) {
entry:
  br label %up
up:
  %i = phi i32 [ 0, %entry ], [ %next, %up.latch ] ; => range 0..49
  %small = icmp ult i32 %i, 64 ; => constant 1
  br i1 %small, label %up.latch, label %never
up.latch:
  %next = add i32 %i, 1 ; => range 1..50
  %done = icmp eq i32 %next, 50 ; => type i1
  br i1 %done, label %by4, label %up
never: ; => dead
  %lost = add i32 %i, 1 ; => unreachable
  ret i32 %lost
by4:
  %j = phi i32 [ 0, %up.latch ], [ %j4, %by4.body ] ; => range 0..52, multiple of 4
  %more = icmp slt i32 %j, 50
  br i1 %more, label %by4.body, label %down
by4.body:
  %j4 = add i32 %j, 4 ; => range 4..52, multiple of 4
  br label %by4
down:
  %k = phi i32 [ 9, %by4 ], [ %k1, %down ] ; => range 0..9
  %k1 = add i32 %k, -1
  %again = icmp sgt i32 %k, 0
  br i1 %again, label %down, label %open
open:
  %m = phi i32 [ 0, %down ], [ %m1, %open.body ] ; => range 0..2147483647
  %below = icmp slt i32 %m, %n
  br i1 %below, label %open.body, label %end
open.body:
  %m1 = add nsw i32 %m, 1
  br label %open
end:
  %last = add i32 %next, 0 ; => constant 50
  ret i32 %last
}

define void @guards(i32 %x, i8 %c, ptr %p) {
entry:
  %wraps = add nuw i32 %x, 1 ; => type i32
  %low = icmp sgt i32 %x, 2
  %high = icmp slt i32 %x, 10
  %both = select i1 %low, i1 %high, i1 false
  br i1 %both, label %between, label %letters
between:
  %a = sub i32 %x, 3 ; => range 0..6
  br label %letters
letters:
  %wide = zext i8 %c to i32
  %shifted = add i32 %wide, -48
  %digit = icmp ult i32 %shifted, 10
  %not = xor i1 %digit, true
  br i1 %not, label %choice, label %digits
digits:
  %b = sext i8 %c to i64 ; => range 48..57
  br label %choice
choice:
  %two = and i32 %x, 1
  switch i32 %two, label %neither [ i32 0, label %even  i32 1, label %odd ]
neither: ; => dead
  ret void
even:
  %e = and i32 %x, 1 ; => constant 0
  br label %pointers
odd:
  %o = add i32 %two, 1 ; => constant 2
  br label %pointers
pointers:
  %big = icmp ugt i32 %x, 255
  %clamped = select i1 %big, i32 255, i32 %x ; => range 0..255
  %null = icmp eq ptr %p, null
  br i1 %null, label %end, label %present
present:
  %twice = icmp ne ptr %p, null ; => constant 1
  %fits = icmp ult i32 %x, 100
  call void @llvm.assume(i1 %fits)
  %assumed = udiv i32 %x, 10 ; => range 0..9
  br label %end
end:
  ret void
}

define void @memory(i32 %x, ptr noundef nonnull %p, ptr nonnull %perhaps) {
  %slot = alloca [8 x i32] ; => range %slot
  %index = and i32 %x, 3
  %element = getelementptr [8 x i32], ptr %slot, i64 0, i32 %index ; => range %slot + 0..12, multiple of 4
  %entry = getelementptr i32, ptr @primes, i32 %index
  %prime = load i32, ptr %entry ; => range 2..7
  %field = getelementptr %pair, ptr @record, i64 0, i32 2 ; => constant @record + 8
  %string = load ptr, ptr %field ; => constant @text + 1
  %letters = load i16, ptr %string ; => constant 25442
  %byte = load i8, ptr getelementptr (i8, ptr @record, i64 5) ; => constant 1
  %whole = load %pair, ptr @record ; => constant {-4, 258, @text + 1}
  %zero = load i32, ptr @zeros ; => constant 0
  %changing = load i32, ptr @counter ; => type i32
  %replaceable = load i32, ptr @weak ; => type i32
  %volatile = load volatile i32, ptr @primes ; => type i32
  %unchanged = load i32, ptr @only_read ; => constant 11
  store i32 12, ptr @written
  %changed = load i32, ptr @written ; => type i32
  %declared = load i32, ptr @counter, !range !0, !noundef !1 ; => range 0..8
  %moved = load i32, ptr @counter, !range !2 ; => type i32
  %apart = icmp eq ptr @counter, @other ; => constant 0
  %local = icmp eq ptr %slot, @other ; => constant 0
  %ordered = icmp ult ptr @text, %string ; => constant 1
  %known = icmp eq ptr %p, null ; => constant 0
  %poison = icmp eq ptr %perhaps, null ; => type i1
  %odd = trunc i32 %x to i1
  %maybe = select i1 %odd, ptr null, ptr @counter ; => range null or @counter
  %either = select i1 %odd, ptr @other, ptr @counter ; => range non-null
  %stray = getelementptr i8, ptr @counter, i32 %x ; => range into @counter
  %address = ptrtoint ptr null to i64 ; => constant 0
  %back = inttoptr i64 %address to ptr ; => constant null
  ret void
}

define void @numbers(i32 %x) {
  %half = load double, ptr @half
  %sum = fadd double %half, 2.0 ; => constant 2.5
  %minus = fneg double %sum
  %size = call double @llvm.fabs.f64(double %minus) ; => constant 2.5
  %single = fptrunc double %size to float ; => constant 2.5
  %whole = fptosi float %single to i32 ; => constant 2
  %real = sitofp i32 %whole to double ; => constant 2
  %less = fcmp olt double %real, %sum ; => constant 1
  %bits = bitcast float %single to i32 ; => constant 1075838976
  %nan = fdiv double 0.0, 0.0 ; => type double
  %overflow = fptosi double 1.0e30 to i32 ; => type i32
  %undefined = add i32 undef, 1 ; => type i32
  %ones = call i32 @llvm.ctpop.i32(i32 %x) ; => range 0..32
  %least = call i32 @llvm.umin.i32(i32 %x, i32 9) ; => range 0..9
  %checked = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %least, i32 1) ; => range {1..10, 0}
  %carry = extractvalue { i32, i1 } %checked, 1 ; => constant 0
  %first = insertvalue { i32, i32 } poison, i32 7, 0 ; => range {7, ?}
  %seven = extractvalue { i32, i32 } %first, 0 ; => constant 7
  %vector = add <2 x i32> zeroinitializer, zeroinitializer ; => type <2 x i32>
  ret void
}

define internal i32 @scale(i32 %factor, i32 %by) {
  %product = mul i32 %factor, %by ; => range 10..40, multiple of 2
  ret i32 %product
}

define internal i32 @count_down(i32 %n, i32 %kept) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %end, label %more
more:
  %less = sub i32 %n, 1
  %inner = call i32 @count_down(i32 %less, i32 %kept) ; => constant 6
  ret i32 %inner
end:
  ret i32 %kept
}

define internal i32 @escapes(i32 %x) {
  %copy = add i32 %x, 0 ; => type i32
  ret i32 %copy
}

define weak i32 @replaceable() {
  ret i32 1
}

define internal i32 @never_called(i32 %x) {
  %bit = and i32 %x, 1 ; => range 0..1
  ret i32 %bit
}

define i32 @main() {
  %slot = alloca ptr
  store ptr @escapes, ptr %slot
  %fifty = call i32 @counters(i32 20) ; => constant 50
  call void @guards(i32 5, i8 50, ptr %slot)
  call void @guards(i32 400, i8 -3, ptr null)
  call void @memory(i32 6, ptr %slot, ptr null)
  call void @numbers(i32 -1)
  %ten = call i32 @scale(i32 1, i32 10)
  %forty = call i32 @scale(i32 4, i32 10) ; => range 10..40, multiple of 2
  %six = call i32 @count_down(i32 20, i32 6) ; => constant 6
  %open = call i32 @escapes(i32 3) ; => type i32
  %linked = call i32 @replaceable() ; => type i32
  ret i32 0
}

!0 = !{i32 0, i32 2, i32 5, i32 9}
!1 = !{}
!2 = !{i32 5, i32 9}
