; int printf(const char *, ...);
;
; void fill(float *out, const int *level, long n) {
;   for (long i = 0; i < n; i++) out[i] = *level;
; }
;
; void fill_apart(float *restrict out, const int *level, long n) {
;   for (long i = 0; i < n; i++) out[i] = *level;
; }
;
; float samples[8];
; int level = 3;
; int main(void) {
;   fill(samples, &level, 4);
;   fill_apart(samples + 4, &level, 4);
;   printf("%g\n", samples[0] + samples[7]);
; }
;
; That is restrict.c. The rest is from: clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -gline-tables-only -S -emit-llvm restrict.c

source_filename = "restrict.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@level = dso_local global i32 3, align 4
@samples = dso_local global [8 x float] zeroinitializer, align 16
@.str = private unnamed_addr constant [4 x i8] c"%g\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local void @fill(ptr noundef %out, ptr noundef %level, i64 noundef %n) #0 !dbg !12 {
entry:
  %out.addr = alloca ptr, align 8
  %level.addr = alloca ptr, align 8
  %n.addr = alloca i64, align 8
  %i = alloca i64, align 8
  store ptr %out, ptr %out.addr, align 8, !tbaa !15
  store ptr %level, ptr %level.addr, align 8, !tbaa !18
  store i64 %n, ptr %n.addr, align 8, !tbaa !20
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !22
  store i64 0, ptr %i, align 8, !dbg !23, !tbaa !20
  br label %for.cond, !dbg !22

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !24, !tbaa !20
  %1 = load i64, ptr %n.addr, align 8, !dbg !25, !tbaa !20
  %cmp = icmp slt i64 %0, %1, !dbg !26
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !27

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !28
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %level.addr, align 8, !dbg !29, !tbaa !18
  %3 = load i32, ptr %2, align 4, !dbg !30, !tbaa !8
  %conv = sitofp i32 %3 to float, !dbg !31
  %4 = load ptr, ptr %out.addr, align 8, !dbg !32, !tbaa !15
  %5 = load i64, ptr %i, align 8, !dbg !33, !tbaa !20
  %arrayidx = getelementptr inbounds float, ptr %4, i64 %5, !dbg !32
  store float %conv, ptr %arrayidx, align 4, !dbg !34, !tbaa !35
  br label %for.inc, !dbg !37

for.inc:                                          ; preds = %for.body
  %6 = load i64, ptr %i, align 8, !dbg !38, !tbaa !20
  %inc = add nsw i64 %6, 1, !dbg !39
  store i64 %inc, ptr %i, align 8, !dbg !40, !tbaa !20
  br label %for.cond, !dbg !28, !llvm.loop !41

for.end:                                          ; preds = %for.cond.cleanup
  ret void, !dbg !44
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local void @fill_apart(ptr noalias noundef %out, ptr noundef %level, i64 noundef %n) #0 !dbg !45 {
entry:
  %out.addr = alloca ptr, align 8
  %level.addr = alloca ptr, align 8
  %n.addr = alloca i64, align 8
  %i = alloca i64, align 8
  store ptr %out, ptr %out.addr, align 8, !tbaa !15
  store ptr %level, ptr %level.addr, align 8, !tbaa !18
  store i64 %n, ptr %n.addr, align 8, !tbaa !20
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !46
  store i64 0, ptr %i, align 8, !dbg !47, !tbaa !20
  br label %for.cond, !dbg !46

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr %i, align 8, !dbg !48, !tbaa !20
  %1 = load i64, ptr %n.addr, align 8, !dbg !49, !tbaa !20
  %cmp = icmp slt i64 %0, %1, !dbg !50
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !51

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !52
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %level.addr, align 8, !dbg !53, !tbaa !18
  %3 = load i32, ptr %2, align 4, !dbg !54, !tbaa !8
  %conv = sitofp i32 %3 to float, !dbg !55
  %4 = load ptr, ptr %out.addr, align 8, !dbg !56, !tbaa !15
  %5 = load i64, ptr %i, align 8, !dbg !57, !tbaa !20
  %arrayidx = getelementptr inbounds float, ptr %4, i64 %5, !dbg !56
  store float %conv, ptr %arrayidx, align 4, !dbg !58, !tbaa !35
  br label %for.inc, !dbg !59

for.inc:                                          ; preds = %for.body
  %6 = load i64, ptr %i, align 8, !dbg !60, !tbaa !20
  %inc = add nsw i64 %6, 1, !dbg !61
  store i64 %inc, ptr %i, align 8, !dbg !62, !tbaa !20
  br label %for.cond, !dbg !52, !llvm.loop !63

for.end:                                          ; preds = %for.cond.cleanup
  ret void, !dbg !64
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 !dbg !65 {
entry:
  call void @fill(ptr noundef @samples, ptr noundef @level, i64 noundef 4), !dbg !66
  call void @fill_apart(ptr noundef getelementptr inbounds (float, ptr @samples, i64 4), ptr noundef @level, i64 noundef 4), !dbg !67
  %0 = load float, ptr @samples, align 16, !dbg !68, !tbaa !35
  %1 = load float, ptr getelementptr inbounds ([8 x float], ptr @samples, i64 0, i64 7), align 4, !dbg !69, !tbaa !35
  %add = fadd float %0, %1, !dbg !70
  %conv = fpext float %add to double, !dbg !68
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str, double noundef %conv), !dbg !71
  ret i32 0, !dbg !72
}

declare !dbg !73 i32 @printf(ptr noundef, ...) #2

attributes #0 = { nounwind uwtable }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "restrict.c", directory: ".", checksumkind: CSK_MD5, checksum: "d79f60f58d7c2919ea85b6f63d06ec60")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "fill", scope: !1, file: !1, line: 3, type: !13, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{!16, !16, i64 0}
!16 = !{!"p1 float", !17, i64 0}
!17 = !{!"any pointer", !10, i64 0}
!18 = !{!19, !19, i64 0}
!19 = !{!"p1 int", !17, i64 0}
!20 = !{!21, !21, i64 0}
!21 = !{!"long", !10, i64 0}
!22 = !DILocation(line: 4, column: 8, scope: !12)
!23 = !DILocation(line: 4, column: 13, scope: !12, atomGroup: 1, atomRank: 1)
!24 = !DILocation(line: 4, column: 20, scope: !12)
!25 = !DILocation(line: 4, column: 24, scope: !12)
!26 = !DILocation(line: 4, column: 22, scope: !12, atomGroup: 2, atomRank: 1)
!27 = !DILocation(line: 4, column: 3, scope: !12, atomGroup: 3, atomRank: 1)
!28 = !DILocation(line: 4, column: 3, scope: !12)
!29 = !DILocation(line: 4, column: 42, scope: !12)
!30 = !DILocation(line: 4, column: 41, scope: !12, atomGroup: 4, atomRank: 3)
!31 = !DILocation(line: 4, column: 41, scope: !12, atomGroup: 4, atomRank: 2)
!32 = !DILocation(line: 4, column: 32, scope: !12)
!33 = !DILocation(line: 4, column: 36, scope: !12)
!34 = !DILocation(line: 4, column: 39, scope: !12, atomGroup: 4, atomRank: 1)
!35 = !{!36, !36, i64 0}
!36 = !{!"float", !10, i64 0}
!37 = !DILocation(line: 4, column: 32, scope: !12, atomGroup: 6, atomRank: 1)
!38 = !DILocation(line: 4, column: 28, scope: !12)
!39 = !DILocation(line: 4, column: 28, scope: !12, atomGroup: 5, atomRank: 2)
!40 = !DILocation(line: 4, column: 28, scope: !12, atomGroup: 5, atomRank: 1)
!41 = distinct !{!41, !28, !29, !42, !43}
!42 = !{!"llvm.loop.mustprogress"}
!43 = !{!"llvm.loop.unroll.disable"}
!44 = !DILocation(line: 5, column: 1, scope: !12, atomGroup: 7, atomRank: 1)
!45 = distinct !DISubprogram(name: "fill_apart", scope: !1, file: !1, line: 7, type: !13, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!46 = !DILocation(line: 8, column: 8, scope: !45)
!47 = !DILocation(line: 8, column: 13, scope: !45, atomGroup: 1, atomRank: 1)
!48 = !DILocation(line: 8, column: 20, scope: !45)
!49 = !DILocation(line: 8, column: 24, scope: !45)
!50 = !DILocation(line: 8, column: 22, scope: !45, atomGroup: 2, atomRank: 1)
!51 = !DILocation(line: 8, column: 3, scope: !45, atomGroup: 3, atomRank: 1)
!52 = !DILocation(line: 8, column: 3, scope: !45)
!53 = !DILocation(line: 8, column: 42, scope: !45)
!54 = !DILocation(line: 8, column: 41, scope: !45, atomGroup: 4, atomRank: 3)
!55 = !DILocation(line: 8, column: 41, scope: !45, atomGroup: 4, atomRank: 2)
!56 = !DILocation(line: 8, column: 32, scope: !45)
!57 = !DILocation(line: 8, column: 36, scope: !45)
!58 = !DILocation(line: 8, column: 39, scope: !45, atomGroup: 4, atomRank: 1)
!59 = !DILocation(line: 8, column: 32, scope: !45, atomGroup: 6, atomRank: 1)
!60 = !DILocation(line: 8, column: 28, scope: !45)
!61 = !DILocation(line: 8, column: 28, scope: !45, atomGroup: 5, atomRank: 2)
!62 = !DILocation(line: 8, column: 28, scope: !45, atomGroup: 5, atomRank: 1)
!63 = distinct !{!63, !52, !53, !42, !43}
!64 = !DILocation(line: 9, column: 1, scope: !45, atomGroup: 7, atomRank: 1)
!65 = distinct !DISubprogram(name: "main", scope: !1, file: !1, line: 13, type: !13, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!66 = !DILocation(line: 14, column: 3, scope: !65)
!67 = !DILocation(line: 15, column: 3, scope: !65)
!68 = !DILocation(line: 16, column: 18, scope: !65)
!69 = !DILocation(line: 16, column: 31, scope: !65)
!70 = !DILocation(line: 16, column: 29, scope: !65)
!71 = !DILocation(line: 16, column: 3, scope: !65)
!72 = !DILocation(line: 17, column: 1, scope: !65, atomGroup: 1, atomRank: 1)
!73 = !DISubprogram(name: "printf", scope: !1, file: !1, line: 1, type: !13, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
