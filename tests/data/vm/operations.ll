; Each function named "gives N: ..." returns N. Those named "OUTCOME WORDS" stop with that outcome
; and those words in their message. The rest are helpers.

@table = constant [2 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @seven to i64), i64 ptrtoint (ptr @table to i64)) to i32), i32 0]
@seven = constant i64 7
@words = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@third = alias i32, getelementptr ([4 x i32], ptr @words, i64 0, i64 2)
@missing = external global i64
@kept = global ptr null
@buffer = global [25 x i64] zeroinitializer

define i64 @"gives 7: a relative table"() {
  %target = call ptr @llvm.load.relative.i64(ptr @table, i64 0)
  %value = load i64, ptr %target
  ret i64 %value
}

define i32 @"gives 3: an alias into an array"() {
  %value = load i32, ptr @third
  ret i32 %value
}

define i64 @"gives 9: old constant expressions"() {
  ret i64 select (i1 icmp ne (ptr @seven, ptr null), i64 add (i64 fptosi (double fadd (double 1.5, double sitofp (i8 3 to double)) to i64), i64 5), i64 0)
}

define i64 @"gives 0: undef, poison and fresh memory"() {
  %local = alloca [2 x i64]
  %cell = alloca i64
  %at = getelementptr i64, ptr %local, i64 1
  %a = load i64, ptr %at
  %b = load i64, ptr %cell
  %c = or i64 %a, undef
  %d = add i64 %b, poison
  %sum = or i64 %c, %d
  ret i64 %sum
}

define i64 @"gives 21: phis that swap, and one that outlives its loop"() {
entry:
  br label %loop
loop:
  %a = phi i64 [ 1, %entry ], [ %b, %loop ]
  %b = phi i64 [ 2, %entry ], [ %a, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, 11
  br i1 %more, label %loop, label %done
done:
  %scaled = mul i64 %a, 5
  %sum = add i64 %scaled, %i
  ret i64 %sum
}

define i32 @"gives 5: a load from a cell that changes before its use"() {
  %cell = alloca i32
  store i32 2, ptr %cell
  %old = load i32, ptr %cell
  %new = add i32 %old, 1
  store i32 %new, ptr %cell
  %again = load i32, ptr %cell
  %sum = add i32 %old, %again
  ret i32 %sum
}

define i32 @"gives 6: gather, scatter and masks"() {
  %pointers = getelementptr i32, ptr @words, <4 x i8> <i8 3, i8 0, i8 100, i8 1>
  %got = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %pointers, i32 4, <4 x i1> <i1 1, i1 1, i1 0, i1 0>, <4 x i32> zeroinitializer)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %got, ptr @words, <4 x i1> <i1 0, i1 1, i1 0, i1 0>)
  %first = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr @words, <4 x i1> <i1 1, i1 0, i1 0, i1 0>, <4 x i32> zeroinitializer)
  %both = add <4 x i32> %got, %first
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %both)
  ret i32 %sum
}

define i8 @"gives 5: a vector of bits in a struct in memory"() {
  %local = alloca { i8, <3 x i1> }
  %made = insertvalue { i8, <3 x i1> } poison, <3 x i1> <i1 1, i1 0, i1 1>, 1
  store { i8, <3 x i1> } %made, ptr %local
  %at = getelementptr i8, ptr %local, i64 1
  %bits = load i3, ptr %at
  %result = zext i3 %bits to i8
  ret i8 %result
}

define i32 @"gives 2: a switch on 128 bits"() {
  %wide = shl i128 1, 100
  switch i128 %wide, label %other [ i128 0, label %other
                                    i128 1267650600228229401496703205376, label %found ]
found:
  ret i32 2
other:
  ret i32 1
}

define i64 @"gives 42: float intrinsics"() {
  %parts = call { double, i32 } @llvm.frexp.f64.i32(double 48.0)
  %exponent = extractvalue { double, i32 } %parts, 1
  %scaled = call double @llvm.ldexp.f64.i32(double 0.5, i32 %exponent)
  %cube = call double @llvm.powi.f64.i32(double 0.5, i32 -3)
  %split = call { double, double } @llvm.modf.f64(double 1.75)
  %fraction = extractvalue { double, double } %split, 0
  %fused = call double @llvm.fma.f64(double %fraction, double 2.0, double %cube)
  %vector = insertelement <2 x double> splat (double 0.25), double %fused, i32 1
  %total = call double @llvm.vector.reduce.fadd.v2f64(double %scaled, <2 x double> %vector)
  %rounded = call i64 @llvm.lround.i64.f64(double %total)
  ret i64 %rounded
}

define i8 @"gives 129: saturation and three-way comparison"() {
  %most = call i8 @llvm.fptosi.sat.i8.f32(float 1000.0)
  %order = call i8 @llvm.scmp.i8.i32(i32 -4, i32 3)
  %next = sub i8 %most, %order
  %rotated = call i8 @llvm.fshr.i8(i8 3, i8 3, i8 1)
  %result = or i8 %next, %rotated
  ret i8 %result
}

define i32 @"gives 3: atomics that wrap"() {
  %a = atomicrmw uinc_wrap ptr @words, i32 1 seq_cst
  %b = atomicrmw udec_wrap ptr @words, i32 8 seq_cst
  %c = atomicrmw usub_cond ptr @words, i32 5 seq_cst
  %d = atomicrmw xchg ptr @words, i32 0 seq_cst
  ret i32 %d
}

define i64 @second_variadic(...) {
  %list = alloca [32 x i8]
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, double
  %second = va_arg ptr %list, i64
  ret i64 %second
}

define i64 @"gives 8: the va_arg instruction"() {
  %value = call i64 (...) @second_variadic(double 1.0, i64 8)
  ret i64 %value
}

define i32 @"gives 1: what is unsupported is harmless until it is reached"() {
  br i1 true, label %fine, label %never
never:
  call void @no_such_function()
  %scalable = add <vscale x 2 x i8> zeroinitializer, zeroinitializer
  br label %fine
fine:
  ret i32 1
}

define void @"trapped out of bounds: read of 8 bytes at offset -1 of the global 'seven' of 8 bytes"() {
  %value = load i64, ptr getelementptr (i8, ptr @seven, i64 -1)
  ret void
}

define void @"trapped out of bounds: write of 1 byte at offset 5 of a heap object of 5 bytes"() {
  %block = call ptr @malloc(i64 5)
  %end = getelementptr i8, ptr %block, i64 5
  store i8 0, ptr %end
  ret void
}

define void @"trapped out of bounds: write of 4 bytes at offset 0 of a stack object of 3 bytes"() {
  %local = alloca [3 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 4, i1 false)
  ret void
}

define void @"trapped out of bounds: read of 1 byte through a wild pointer"() {
  %value = load i8, ptr getelementptr (i8, ptr @seven, i64 100000000000)
  ret void
}

define void @"trapped null pointer dereference: write of 4 bytes at offset 8"() {
  store i32 0, ptr inttoptr (i64 8 to ptr)
  ret void
}

define void @"trapped write to read-only memory"() {
  store i64 0, ptr @seven
  ret void
}

define void @"trapped use after free: read of 1 byte at offset 0 of a heap object of 9000000 bytes"() {
  %block = call ptr @malloc(i64 9000000)
  call void @free(ptr %block)
  %value = load i8, ptr %block
  ret void
}

define void @"trapped use after free, or far out of bounds"() {
entry:
  %old = call ptr @malloc(i64 8)
  call void @free(ptr %old)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %block = call ptr @malloc(i64 8)
  call void @free(ptr %block)
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, 3000
  br i1 %more, label %loop, label %done
done:
  %value = load i8, ptr %old
  ret void
}

define void @leak_local() {
  %local = alloca i32
  %earlier = load ptr, ptr @kept
  %first = icmp eq ptr %earlier, null
  br i1 %first, label %keep, label %use
keep:
  store ptr %local, ptr @kept
  ret void
use:
  store i32 1, ptr %earlier
  ret void
}

define void @"trapped use after return"() {
  call void @leak_local()
  call void @leak_local()
  ret void
}

define void @"trapped use after return: read of 1 byte"(i64 %size) {
  %mark = call ptr @llvm.stacksave()
  %row = alloca i8, i64 %size
  call void @llvm.stackrestore(ptr %mark)
  %value = load i8, ptr %row
  ret void
}

define void @"trapped double free"() {
  %block = call ptr @malloc(i64 1)
  call void @free(ptr %block)
  call void @free(ptr %block)
  ret void
}

define void @"trapped invalid free: offset 0 of the global 'words'"() {
  call void @free(ptr @words)
  ret void
}

define void @"trapped division by zero"(<2 x i16> %zeros) {
  %value = urem <2 x i16> splat (i16 1), %zeros
  ret void
}

define void @"trapped division overflow"() {
  %value = sdiv i32 -2147483648, -1
  ret void
}

define void @"trapped wild call through a pointer"() {
  call void getelementptr (i8, ptr @leak_local, i64 1)()
  ret void
}

define void @"trapped wild jump"() {
  indirectbr ptr @seven, [label %only]
only:
  ret void
}

define void @"trapped unreachable"() {
  unreachable
}

define void @"trapped abort: a trap instruction"() {
  call void @llvm.trap()
  ret void
}

define void @"trapped abort: an exception was not caught"() {
  resume { ptr, i32 } zeroinitializer
}

define void @set_jump() {
  %value = call i32 @_setjmp(ptr @buffer)
  ret void
}

define void @"trapped longjmp to a function that has returned"() {
  call void @set_jump()
  call void @longjmp(ptr @buffer, i32 1)
  ret void
}

define void @"limit step limit of 100000"() {
  br label %loop
loop:
  br label %loop
}

define void @"limit call depth limit of 1000"() {
  call void @"limit call depth limit of 1000"()
  ret void
}

define void @"limit memory limit of 16777216 bytes"() {
  %local = alloca [20000000 x i8]
  store ptr %local, ptr @kept
  ret void
}

define void @"limit output limit of 100 bytes"() {
  br label %loop
loop:
  %written = call i32 @putchar(i32 120)
  br label %loop
}

define void @"unsupported 'no_such_function' is defined neither"() {
  call void @no_such_function()
  ret void
}

define void @"unsupported 'missing' is defined neither"() {
  store i64 1, ptr @missing
  ret void
}

define void @"unsupported the intrinsic 'llvm.nvvm.barrier0'"() {
  call void @llvm.nvvm.barrier0()
  ret void
}

define void @"unsupported inline assembly"() {
  call void asm sideeffect "syscall", ""()
  ret void
}

define void @"unsupported a value of type <vscale x 2 x i8>"() {
  %scalable = add <vscale x 2 x i8> zeroinitializer, zeroinitializer
  ret void
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @putchar(i32)
declare i32 @_setjmp(ptr)
declare void @longjmp(ptr, i32)
declare void @no_such_function()
declare ptr @llvm.load.relative.i64(...)
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(...)
declare void @llvm.masked.compressstore.v4i32(...)
declare <4 x i32> @llvm.masked.load.v4i32.p0(...)
declare i32 @llvm.vector.reduce.add.v4i32(...)
declare { double, i32 } @llvm.frexp.f64.i32(...)
declare double @llvm.ldexp.f64.i32(...)
declare double @llvm.powi.f64.i32(...)
declare { double, double } @llvm.modf.f64(...)
declare double @llvm.fma.f64(...)
declare double @llvm.vector.reduce.fadd.v2f64(...)
declare i64 @llvm.lround.i64.f64(...)
declare i8 @llvm.fptosi.sat.i8.f32(...)
declare i8 @llvm.scmp.i8.i32(...)
declare i8 @llvm.fshr.i8(...)
declare void @llvm.va_start(...)
declare void @llvm.memset.p0.i64(...)
declare ptr @llvm.stacksave(...)
declare void @llvm.stackrestore(...)
declare void @llvm.trap(...)
declare void @llvm.nvvm.barrier0(...)

define i32 @"gives 7: constrained floating point"() {
  %three = call double @llvm.experimental.constrained.sitofp.f64.i32(i32 3, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %six = call double @llvm.experimental.constrained.fadd.f64(double %three, double %three, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %root = call double @llvm.experimental.constrained.sqrt.f64(double 36.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %holds = call i1 @llvm.experimental.constrained.fcmps.f64(double %six, double %root, metadata !"ole", metadata !"fpexcept.strict")
  %fails = call i1 @llvm.experimental.constrained.fcmp.f64(double %six, double %root, metadata !"une", metadata !"fpexcept.strict")
  %whole = call i32 @llvm.experimental.constrained.fptosi.i32.f64(double %six, metadata !"fpexcept.strict")
  %either = xor i1 %holds, %fails
  %one = zext i1 %either to i32
  %sum = add i32 %whole, %one
  ret i32 %sum
}

define i32 @"gives 40: partial sums"() {
  %sums = call <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v4i32(<2 x i32> <i32 10, i32 20>, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %sums)
  ret i32 %sum
}

define i32 @"gives 5: large atomics"() {
  %expected = alloca [4 x i32]
  %desired = alloca [4 x i32]
  store i32 5, ptr %desired
  %missed = call i1 @__atomic_compare_exchange(i64 16, ptr @words, ptr %expected, ptr %desired)
  %done = call i1 @__atomic_compare_exchange(i64 16, ptr @words, ptr %expected, ptr %desired)
  call void @__atomic_load(i64 16, ptr @words, ptr %expected)
  %value = load i32, ptr %expected
  %result = select i1 %missed, i32 0, i32 %value
  ret i32 %result
}

define void @"unsupported a read of a function's machine code"() {
  %signature = load i32, ptr getelementptr (i8, ptr @"gives 40: partial sums", i64 -8)
  ret void
}

declare double @llvm.experimental.constrained.sitofp.f64.i32(i32, metadata, metadata)
declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
declare double @llvm.experimental.constrained.sqrt.f64(double, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f64(double, double, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmp.f64(double, double, metadata, metadata)
declare i32 @llvm.experimental.constrained.fptosi.i32.f64(double, metadata)
declare <2 x i32> @llvm.vector.partial.reduce.add.v2i32.v4i32(<2 x i32>, <4 x i32>)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
declare i1 @__atomic_compare_exchange(i64, ptr, ptr, ptr)
declare void @__atomic_load(i64, ptr, ptr)

define i32 @"gives 7: the last active lane"() {
  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, i32 9)
  ret i32 %last
}

define i8 @"gives 5: three vectors, interleaved and dealt out again"() {
  %all = call <6 x i8> @llvm.vector.interleave3.v6i8(<2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>, <2 x i8> <i8 5, i8 6>)
  %turned = call <6 x i8> @llvm.vector.reverse.v6i8(<6 x i8> %all)
  %parts = call {<2 x i8>, <2 x i8>, <2 x i8>} @llvm.vector.deinterleave3.v6i8(<6 x i8> %turned)
  %first = extractvalue {<2 x i8>, <2 x i8>, <2 x i8>} %parts, 0
  %lane = extractelement <2 x i8> %first, i32 1
  ret i8 %lane
}

define void @"trapped misaligned: a vector that must be aligned to 32 bytes lies 16 past"() {
  %local = alloca [64 x i8], align 32
  %loose = getelementptr i8, ptr %local, i64 1
  store i32 0, ptr %loose, align 4
  store <4 x i32> zeroinitializer, ptr %loose, align 8
  %half = getelementptr i8, ptr %local, i64 16
  store <4 x i32> zeroinitializer, ptr %half, align 16
  store <8 x i32> zeroinitializer, ptr %half, align 32
  ret void
}

define i64 @"gives 4363988038922010624: a contracted product"() "target-features"="+sse2,+fma" {
  %product = fmul contract double 0.1, 10.0
  %rest = fsub contract double %product, 1.0
  %bits = bitcast double %rest to i64
  ret i64 %bits
}

define i64 @"gives 0: a product that the target cannot contract"() {
  %product = fmul contract double 0.1, 10.0
  %rest = fsub contract double %product, 1.0
  %bits = bitcast double %rest to i64
  ret i64 %bits
}

declare i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32>, <4 x i1>, i32)
declare <6 x i8> @llvm.vector.interleave3.v6i8(<2 x i8>, <2 x i8>, <2 x i8>)
declare <6 x i8> @llvm.vector.reverse.v6i8(<6 x i8>)
declare {<2 x i8>, <2 x i8>, <2 x i8>} @llvm.vector.deinterleave3.v6i8(<6 x i8>)
