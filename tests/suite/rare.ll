/* Syntax that LLVM accepts and clang seldom writes. */
module asm "foo"
$c = comdat any
%T = type opaque
%0 = type { i32, %1 }
%1 = type { i8 }
%I = type i32
@0 = private unnamed_addr constant [2 x i8] c"\\\00", section "x", comdat($c), align 1, !foo !0
@g = thread_local(initialexec) addrspace(0) global %0 { i32 u0x10, %1 zeroinitializer } #0
@e = external global [0 x i32]
@w = extern_weak global %T
@h = global half 0xH3C00
@big = global [4000000000 x i8] zeroinitializer
@fl = global float 0x3FB99999A0000000
@i = ifunc i32 (), ptr @r
@al = weak alias i8, getelementptr (i8, ptr @0, i64 1)
@v = global <4 x i1> <i1 1, i1 0, i1 1, i1 0>
define ptr @r() { ret ptr null }
declare cc 10 void @d(i32 signext, ptr align 4 dereferenceable(8) "foo"="bar", ...) local_unnamed_addr gc "x"
declare !foo !0 range(i32 0, 5) i32 @rr(float nofpclass(nan inf), ptr initializes((0, 4)) byref(%0) captures(address, ret: provenance))
define internal fastcc nonnull ptr @f(ptr %p, i32, <2 x float> %v, i128 %w) unnamed_addr section "a" align 16 prefix i32 1 !foo !0 {
"my block":
  %a = alloca %I, i32 4, align 4, addrspace(0)
  %x = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  %c = cmpxchg weak volatile ptr %p, i32 1, i32 2 syncscope("x") acq_rel monotonic, align 4
  %ok = extractvalue { i32, i1 } %c, 1
  fence syncscope("singlethread") seq_cst
  %y = atomicrmw volatile fadd ptr %p, float 1.0 monotonic
  %z = icmp samesign ult i32 %0, -1
  %t = trunc nuw nsw i32 %0 to i8
  %u = or disjoint i32 %0, 1
  %n = zext nneg i8 %t to i32
  %fc = fcmp fast olt <2 x float> %v, splat (float 1.0)
  %fs = select nnan <2 x i1> %fc, <2 x float> %v, <2 x float> zeroinitializer
  %sh = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %fr = freeze <2 x float> %sh
  %d = bitcast <2 x float> %fr to double
  %g = getelementptr nusw nuw %0, ptr @g, i32 0, i32 1, i32 0
  %gv = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
  %e = call i32 @i() [ "deopt"(i32 1), "x"() ], !foo !{i32 1}
  notail call cc 10 void (i32, ptr, ...) @d(i32 signext 1, ptr align 4 @al, i128 170141183460469231731687303715884105727) nounwind
  %va = va_arg ptr %p, i32
  %-1 = fneg nsz double -1.5e-3
  switch i128 %w, label %1 [ i128 1, label %2
     i128 2, label %2 ]
1:
  switch i1 %ok, label %2 [ i1 true, label %1 ]
2:
  %ph = phi fast double [ 1.0, %"my block" ], [ 1.0, %"my block" ], [ %d, %1 ], !foo !0
  %pe = phi i64 [ ptrtoint (ptr @g to i64), %"my block" ], [ ptrtoint (ptr @g to i64), %"my block" ], [ add (i64 ptrtoint (ptr @0 to i64), i64 1), %1 ]
  ret ptr getelementptr inbounds inrange(-1, 1) (i8, ptr @0, i64 1)
dead:
  %self = add i32 %self, 1
  br label %dead
}
define i32 @main() { call ptr @r()  ret i32 0 }
attributes #0 = { "a"="b" alignstack=8 }
!0 = !{
  i32 1
}
!n = !{!0}
