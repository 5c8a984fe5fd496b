; Every kind of entity, constant and instruction, in the spellings of several versions.
source_filename = "everything.c"
target datalayout = "e-p1:32:32-i64:64-i128:128-f80:128"
target triple = "x86_64-unknown-linux-gnu"

module asm "nop"

%node = type { i8, ptr, [2 x %pair] }
%pair = type <{ i8, i32 }>
%hidden = type opaque
$group = comdat any

@wide = global i128 -170141183460469231731687303715884105727, section ".data.wide", align 16
@reals = constant { half, bfloat, float, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x3FB99999A0000000, double 0x7FF8000000000001, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000 }
@table = internal thread_local(localexec) global [10 x i16] [i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7, i16 8, i16 9, i16 u0xFFFF], comdat($group)
@far = addrspace(1) global %pair <{ i8 1, i32 undef }>
@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr getelementptr inbounds inrange(0, 8) (i8, ptr @wide, i64 4) to i64), i64 ptrtoint (ptr dso_local_equivalent @scalars to i64)) to i32)
@label = constant ptr blockaddress(@flow, %second)
@outside = external global %hidden
@same = alias i128, ptr @wide
@twin = alias i32 (i32, float), ptr @scalars
@chosen = ifunc void (), ptr @flow

declare i32 @personality(...)
declare void @takes(ptr byval(%node) align 8, ...) #0
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @scalars(i32 noundef range(i32 0, 9) %n, float %x) #0 {
  %sum = add nuw nsw i32 %n, 1
  call void @llvm.dbg.value(metadata i32 %sum, metadata !{}, metadata !DIExpression())
    #dbg_value(i32 %sum, !{}, !DIExpression(), !{})
  %less = icmp samesign ult i32 %sum, 7 /* a comment */
  %negated = fneg fast float %x
  %whole = fptosi float %negated to i32
  %frozen = freeze i32 %whole
  %pick = select i1 %less, i32 %sum, i32 %frozen, !prof !0
  ret i32 %pick
}

define <2 x i1> @vectors(<2 x i32> %v, ptr %p, <vscale x 2 x i8> %scalable, target("x", 1) %other) {
  %lane = extractelement <2 x i32> %v, i64 0
  %more = insertelement <2 x i32> %v, i32 %lane, i32 1
  %long = shufflevector <2 x i32> %more, <2 x i32> poison, <4 x i32> zeroinitializer
  %addresses = getelementptr i8, ptr %p, <2 x i32> %v
  %equal = icmp eq <2 x ptr> %addresses, zeroinitializer
  ret <2 x i1> %equal
}

define i32 @memory(ptr %p, ptr %list) {
  %slots = alloca %node, i32 2, align 8, addrspace(1)
  %old = cmpxchg weak volatile ptr %p, i32 0, i32 1 syncscope("agent") acq_rel monotonic, align 4
  %value = extractvalue { i32, i1 } %old, 0
  %again = insertvalue { i32, i1 } %old, i32 %value, 0
  %greatest = atomicrmw volatile umax ptr %p, i32 %value seq_cst
  fence release
  store atomic i32 %greatest, ptr %p unordered, align 4
  %next = va_arg ptr %list, i32
  call void (ptr, ...) @takes(ptr byval(%node) align 8 %p, i32 %next) [ "tag"(i32 1) ]
  %loaded = load i32, ptr %p, !range !{i32 0, i32 2}, !tbaa !1
  ret i32 %loaded
}

define void @flow(i32 %n, ptr %target) personality ptr @personality {
first:
  switch i32 %n, label %second [
    i32 1, label %third
    i32 2, label %second
  ]
second:
  invoke void %target() to label %third
          unwind label %pad
third:
  callbr void asm sideeffect "", "!i"() to label %jump [label %first.again]
first.again:
  unreachable
jump:
  indirectbr ptr %target, [label %second]
pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

define void @windows() personality ptr @personality {
  invoke void @windows() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %clean
handler:
  %handling = catchpad within %switch [ptr null, i32 64]
  catchret from %handling to label %done
clean:
  %cleaning = cleanuppad within none []
  cleanupret from %cleaning unwind to caller
done:
  ret void
}

attributes #0 = { nounwind memory(argmem: read) "target-cpu"="znver3" }

!llvm.ident = !{!3}
!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{!2, !2, i64 0}
!2 = !{!"int"}
!3 = !{!"some compiler 1.0"}
