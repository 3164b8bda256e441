; int printf(const char *, ...);
;
; struct range { int low, high; };
;
; int spread(const int *items, int count) {
;   struct range seen = {items[0], items[0]};
;   for (int i = 1; i < count; i++) {
;     if (items[i] < seen.low) seen.low = items[i];
;     if (items[i] > seen.high) seen.high = items[i];
;   }
;   return seen.high - seen.low;
; }
;
; int heights[] = {172, 158, 191, 166};
; int main(void) { printf("%d\n", spread(heights, 4)); }
;
; That is range.c. The rest is from: clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm range.c

source_filename = "range.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.range = type { i32, i32 }

@heights = dso_local global [4 x i32] [i32 172, i32 158, i32 191, i32 166], align 16
@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @spread(ptr noundef %items, i32 noundef %count) #0 {
entry:
  %items.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %seen = alloca %struct.range, align 4
  %i = alloca i32, align 4
  store ptr %items, ptr %items.addr, align 8, !tbaa !8
  store i32 %count, ptr %count.addr, align 4, !tbaa !4
  call void @llvm.lifetime.start.p0(ptr %seen) #3
  %low = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 0
  %0 = load ptr, ptr %items.addr, align 8, !tbaa !8
  %arrayidx = getelementptr inbounds i32, ptr %0, i64 0
  %1 = load i32, ptr %arrayidx, align 4, !tbaa !4
  store i32 %1, ptr %low, align 4, !tbaa !11
  %high = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 1
  %2 = load ptr, ptr %items.addr, align 8, !tbaa !8
  %arrayidx1 = getelementptr inbounds i32, ptr %2, i64 0
  %3 = load i32, ptr %arrayidx1, align 4, !tbaa !4
  store i32 %3, ptr %high, align 4, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %i) #3
  store i32 1, ptr %i, align 4, !tbaa !4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %4 = load i32, ptr %i, align 4, !tbaa !4
  %5 = load i32, ptr %count.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %4, %5
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3
  br label %for.end

for.body:                                         ; preds = %for.cond
  %6 = load ptr, ptr %items.addr, align 8, !tbaa !8
  %7 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom = sext i32 %7 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %6, i64 %idxprom
  %8 = load i32, ptr %arrayidx2, align 4, !tbaa !4
  %low3 = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 0
  %9 = load i32, ptr %low3, align 4, !tbaa !11
  %cmp4 = icmp slt i32 %8, %9
  br i1 %cmp4, label %if.then, label %if.end

if.then:                                          ; preds = %for.body
  %10 = load ptr, ptr %items.addr, align 8, !tbaa !8
  %11 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom5 = sext i32 %11 to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %10, i64 %idxprom5
  %12 = load i32, ptr %arrayidx6, align 4, !tbaa !4
  %low7 = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 0
  store i32 %12, ptr %low7, align 4, !tbaa !11
  br label %if.end

if.end:                                           ; preds = %if.then, %for.body
  %13 = load ptr, ptr %items.addr, align 8, !tbaa !8
  %14 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom8 = sext i32 %14 to i64
  %arrayidx9 = getelementptr inbounds i32, ptr %13, i64 %idxprom8
  %15 = load i32, ptr %arrayidx9, align 4, !tbaa !4
  %high10 = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 1
  %16 = load i32, ptr %high10, align 4, !tbaa !13
  %cmp11 = icmp sgt i32 %15, %16
  br i1 %cmp11, label %if.then12, label %if.end16

if.then12:                                        ; preds = %if.end
  %17 = load ptr, ptr %items.addr, align 8, !tbaa !8
  %18 = load i32, ptr %i, align 4, !tbaa !4
  %idxprom13 = sext i32 %18 to i64
  %arrayidx14 = getelementptr inbounds i32, ptr %17, i64 %idxprom13
  %19 = load i32, ptr %arrayidx14, align 4, !tbaa !4
  %high15 = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 1
  store i32 %19, ptr %high15, align 4, !tbaa !13
  br label %if.end16

if.end16:                                         ; preds = %if.then12, %if.end
  br label %for.inc

for.inc:                                          ; preds = %if.end16
  %20 = load i32, ptr %i, align 4, !tbaa !4
  %inc = add nsw i32 %20, 1
  store i32 %inc, ptr %i, align 4, !tbaa !4
  br label %for.cond, !llvm.loop !14

for.end:                                          ; preds = %for.cond.cleanup
  %high17 = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 1
  %21 = load i32, ptr %high17, align 4, !tbaa !13
  %low18 = getelementptr inbounds nuw %struct.range, ptr %seen, i32 0, i32 0
  %22 = load i32, ptr %low18, align 4, !tbaa !11
  %sub = sub nsw i32 %21, %22
  call void @llvm.lifetime.end.p0(ptr %seen) #3
  ret i32 %sub
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
entry:
  %call = call i32 @spread(ptr noundef @heights, i32 noundef 4)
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
!8 = !{!9, !9, i64 0}
!9 = !{!"p1 int", !10, i64 0}
!10 = !{!"any pointer", !6, i64 0}
!11 = !{!12, !5, i64 0}
!12 = !{!"range", !5, i64 0, !5, i64 4}
!13 = !{!12, !5, i64 4}
!14 = distinct !{!14, !15, !16}
!15 = !{!"llvm.loop.mustprogress"}
!16 = !{!"llvm.loop.unroll.disable"}
