; int printf(const char *, ...);
;
; int digit_sum(int n) {
;   int sum = 0;
;   if (n < 0) n = -n;
;   while (n > 0) {
;     sum += n % 10;
;     n /= 10;
;   }
;   return sum;
; }
;
; int main(void) { printf("%d\n", digit_sum(-90417)); }
;
; That is digits.c. The rest is from: clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm digits.c

source_filename = "digits.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @digit_sum(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %sum = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %sum) #3
  store i32 0, ptr %sum, align 4, !tbaa !4
  %0 = load i32, ptr %n.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, 0
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  %1 = load i32, ptr %n.addr, align 4, !tbaa !4
  %sub = sub nsw i32 0, %1
  store i32 %sub, ptr %n.addr, align 4, !tbaa !4
  br label %if.end

if.end:                                           ; preds = %if.then, %entry
  br label %while.cond

while.cond:                                       ; preds = %while.body, %if.end
  %2 = load i32, ptr %n.addr, align 4, !tbaa !4
  %cmp1 = icmp sgt i32 %2, 0
  br i1 %cmp1, label %while.body, label %while.end

while.body:                                       ; preds = %while.cond
  %3 = load i32, ptr %n.addr, align 4, !tbaa !4
  %rem = srem i32 %3, 10
  %4 = load i32, ptr %sum, align 4, !tbaa !4
  %add = add nsw i32 %4, %rem
  store i32 %add, ptr %sum, align 4, !tbaa !4
  %5 = load i32, ptr %n.addr, align 4, !tbaa !4
  %div = sdiv i32 %5, 10
  store i32 %div, ptr %n.addr, align 4, !tbaa !4
  br label %while.cond, !llvm.loop !8

while.end:                                        ; preds = %while.cond
  %6 = load i32, ptr %sum, align 4, !tbaa !4
  call void @llvm.lifetime.end.p0(ptr %sum) #3
  ret i32 %6
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %call = call i32 @digit_sum(i32 noundef -90417)
  %call1 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %call)
  ret i32 0
}

declare i32 @printf(ptr noundef, ...) #2

attributes #0 = { nounwind uwtable }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { }
attributes #3 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = distinct !{!8, !9, !10}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!"llvm.loop.unroll.disable"}
