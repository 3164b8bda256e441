; ModuleID = 'hoisting.c'
source_filename = "hoisting.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @plain(ptr noundef %out, ptr noundef %scale, i32 noundef %n) #0 !dbg !12 {
entry:
  %out.addr = alloca ptr, align 8
  %scale.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !15
  store ptr %scale, ptr %scale.addr, align 8, !tbaa !15
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !18
  store i32 0, ptr %i, align 4, !dbg !19, !tbaa !8
  br label %for.cond, !dbg !18

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !20, !tbaa !8
  %1 = load i32, ptr %n.addr, align 4, !dbg !21, !tbaa !8
  %cmp = icmp slt i32 %0, %1, !dbg !22
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !23

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !24
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %scale.addr, align 8, !dbg !25, !tbaa !15
  %3 = load i32, ptr %2, align 4, !dbg !26, !tbaa !8
  %4 = load ptr, ptr %out.addr, align 8, !dbg !27, !tbaa !15
  %5 = load i32, ptr %i, align 4, !dbg !28, !tbaa !8
  %idxprom = sext i32 %5 to i64, !dbg !27
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 %idxprom, !dbg !27
  store i32 %3, ptr %arrayidx, align 4, !dbg !29, !tbaa !8
  br label %for.inc, !dbg !30

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !dbg !31, !tbaa !8
  %inc = add nsw i32 %6, 1, !dbg !32
  store i32 %inc, ptr %i, align 4, !dbg !33, !tbaa !8
  br label %for.cond, !dbg !24, !llvm.loop !34

for.end:                                          ; preds = %for.cond.cleanup
  ret void, !dbg !37
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local void @restricted(ptr noalias noundef %out, ptr noalias noundef %scale, i32 noundef %n) #0 !dbg !38 {
entry:
  %out.addr = alloca ptr, align 8
  %scale.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !15
  store ptr %scale, ptr %scale.addr, align 8, !tbaa !15
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !39
  store i32 0, ptr %i, align 4, !dbg !40, !tbaa !8
  br label %for.cond, !dbg !39

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !41, !tbaa !8
  %1 = load i32, ptr %n.addr, align 4, !dbg !42, !tbaa !8
  %cmp = icmp slt i32 %0, %1, !dbg !43
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !44

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !45
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %scale.addr, align 8, !dbg !46, !tbaa !15
  %3 = load i32, ptr %2, align 4, !dbg !47, !tbaa !8
  %4 = load ptr, ptr %out.addr, align 8, !dbg !48, !tbaa !15
  %5 = load i32, ptr %i, align 4, !dbg !49, !tbaa !8
  %idxprom = sext i32 %5 to i64, !dbg !48
  %arrayidx = getelementptr inbounds i32, ptr %4, i64 %idxprom, !dbg !48
  store i32 %3, ptr %arrayidx, align 4, !dbg !50, !tbaa !8
  br label %for.inc, !dbg !51

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !dbg !52, !tbaa !8
  %inc = add nsw i32 %6, 1, !dbg !53
  store i32 %inc, ptr %i, align 4, !dbg !54, !tbaa !8
  br label %for.cond, !dbg !45, !llvm.loop !55

for.end:                                          ; preds = %for.cond.cleanup
  ret void, !dbg !56
}

; Function Attrs: nounwind uwtable
define dso_local void @conditional(ptr noalias noundef %out, ptr noalias noundef %scale, i32 noundef %n) #0 !dbg !57 {
entry:
  %out.addr = alloca ptr, align 8
  %scale.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !15
  store ptr %scale, ptr %scale.addr, align 8, !tbaa !15
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !58
  store i32 0, ptr %i, align 4, !dbg !59, !tbaa !8
  br label %for.cond, !dbg !58

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !60, !tbaa !8
  %1 = load i32, ptr %n.addr, align 4, !dbg !61, !tbaa !8
  %cmp = icmp slt i32 %0, %1, !dbg !62
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !63

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !64
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %out.addr, align 8, !dbg !65, !tbaa !15
  %3 = load i32, ptr %i, align 4, !dbg !66, !tbaa !8
  %idxprom = sext i32 %3 to i64, !dbg !65
  %arrayidx = getelementptr inbounds i32, ptr %2, i64 %idxprom, !dbg !65
  %4 = load i32, ptr %arrayidx, align 4, !dbg !65, !tbaa !8
  %cmp1 = icmp sgt i32 %4, 0, !dbg !67
  br i1 %cmp1, label %if.then, label %if.end, !dbg !68

if.then:                                          ; preds = %for.body
  %5 = load ptr, ptr %scale.addr, align 8, !dbg !69, !tbaa !15
  %6 = load i32, ptr %5, align 4, !dbg !70, !tbaa !8
  %7 = load ptr, ptr %out.addr, align 8, !dbg !71, !tbaa !15
  %8 = load i32, ptr %i, align 4, !dbg !72, !tbaa !8
  %idxprom2 = sext i32 %8 to i64, !dbg !71
  %arrayidx3 = getelementptr inbounds i32, ptr %7, i64 %idxprom2, !dbg !71
  store i32 %6, ptr %arrayidx3, align 4, !dbg !73, !tbaa !8
  br label %if.end, !dbg !71

if.end:                                           ; preds = %if.then, %for.body
  br label %for.inc, !dbg !74

for.inc:                                          ; preds = %if.end
  %9 = load i32, ptr %i, align 4, !dbg !75, !tbaa !8
  %inc = add nsw i32 %9, 1, !dbg !76
  store i32 %inc, ptr %i, align 4, !dbg !77, !tbaa !8
  br label %for.cond, !dbg !64, !llvm.loop !78

for.end:                                          ; preds = %for.cond.cleanup
  ret void, !dbg !79
}

; Function Attrs: nounwind uwtable
define dso_local i32 @pure_call(ptr noundef %scale, i32 noundef %n) #0 !dbg !80 {
entry:
  %scale.addr = alloca ptr, align 8
  %n.addr = alloca i32, align 4
  %sum = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %scale, ptr %scale.addr, align 8, !tbaa !15
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %sum) #3, !dbg !81
  store i32 0, ptr %sum, align 4, !dbg !82, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %i) #3, !dbg !83
  store i32 0, ptr %i, align 4, !dbg !84, !tbaa !8
  br label %for.cond, !dbg !83

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !85, !tbaa !8
  %1 = load i32, ptr %n.addr, align 4, !dbg !86, !tbaa !8
  %cmp = icmp slt i32 %0, %1, !dbg !87
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !88

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #3, !dbg !89
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load i32, ptr %i, align 4, !dbg !90, !tbaa !8
  %call = call i32 @weight(i32 noundef %2) #4, !dbg !91
  %3 = load ptr, ptr %scale.addr, align 8, !dbg !92, !tbaa !15
  %4 = load i32, ptr %3, align 4, !dbg !93, !tbaa !8
  %mul = mul nsw i32 %call, %4, !dbg !94
  %5 = load i32, ptr %sum, align 4, !dbg !95, !tbaa !8
  %add = add nsw i32 %5, %mul, !dbg !96
  store i32 %add, ptr %sum, align 4, !dbg !97, !tbaa !8
  br label %for.inc, !dbg !98

for.inc:                                          ; preds = %for.body
  %6 = load i32, ptr %i, align 4, !dbg !99, !tbaa !8
  %inc = add nsw i32 %6, 1, !dbg !100
  store i32 %inc, ptr %i, align 4, !dbg !101, !tbaa !8
  br label %for.cond, !dbg !89, !llvm.loop !102

for.end:                                          ; preds = %for.cond.cleanup
  %7 = load i32, ptr %sum, align 4, !dbg !103, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr %sum) #3, !dbg !104
  ret i32 %7, !dbg !105
}

; Function Attrs: nounwind willreturn memory(read)
declare !dbg !106 i32 @weight(i32 noundef) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind willreturn memory(read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }
attributes #4 = { nounwind willreturn memory(read) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "hoisting.c", directory: ".", checksumkind: CSK_MD5, checksum: "145d1b9ad114926a2c1c8f9c8d6f4b1c")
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
!12 = distinct !DISubprogram(name: "plain", scope: !1, file: !1, line: 5, type: !13, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !{!16, !16, i64 0}
!16 = !{!"p1 int", !17, i64 0}
!17 = !{!"any pointer", !10, i64 0}
!18 = !DILocation(line: 6, column: 8, scope: !12)
!19 = !DILocation(line: 6, column: 12, scope: !12, atomGroup: 1, atomRank: 1)
!20 = !DILocation(line: 6, column: 19, scope: !12)
!21 = !DILocation(line: 6, column: 23, scope: !12)
!22 = !DILocation(line: 6, column: 21, scope: !12, atomGroup: 2, atomRank: 1)
!23 = !DILocation(line: 6, column: 3, scope: !12, atomGroup: 3, atomRank: 1)
!24 = !DILocation(line: 6, column: 3, scope: !12)
!25 = !DILocation(line: 6, column: 41, scope: !12)
!26 = !DILocation(line: 6, column: 40, scope: !12, atomGroup: 4, atomRank: 2)
!27 = !DILocation(line: 6, column: 31, scope: !12)
!28 = !DILocation(line: 6, column: 35, scope: !12)
!29 = !DILocation(line: 6, column: 38, scope: !12, atomGroup: 4, atomRank: 1)
!30 = !DILocation(line: 6, column: 31, scope: !12, atomGroup: 6, atomRank: 1)
!31 = !DILocation(line: 6, column: 27, scope: !12)
!32 = !DILocation(line: 6, column: 27, scope: !12, atomGroup: 5, atomRank: 2)
!33 = !DILocation(line: 6, column: 27, scope: !12, atomGroup: 5, atomRank: 1)
!34 = distinct !{!34, !24, !25, !35, !36}
!35 = !{!"llvm.loop.mustprogress"}
!36 = !{!"llvm.loop.unroll.disable"}
!37 = !DILocation(line: 7, column: 1, scope: !12, atomGroup: 7, atomRank: 1)
!38 = distinct !DISubprogram(name: "restricted", scope: !1, file: !1, line: 9, type: !13, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!39 = !DILocation(line: 10, column: 8, scope: !38)
!40 = !DILocation(line: 10, column: 12, scope: !38, atomGroup: 1, atomRank: 1)
!41 = !DILocation(line: 10, column: 19, scope: !38)
!42 = !DILocation(line: 10, column: 23, scope: !38)
!43 = !DILocation(line: 10, column: 21, scope: !38, atomGroup: 2, atomRank: 1)
!44 = !DILocation(line: 10, column: 3, scope: !38, atomGroup: 3, atomRank: 1)
!45 = !DILocation(line: 10, column: 3, scope: !38)
!46 = !DILocation(line: 10, column: 41, scope: !38)
!47 = !DILocation(line: 10, column: 40, scope: !38, atomGroup: 4, atomRank: 2)
!48 = !DILocation(line: 10, column: 31, scope: !38)
!49 = !DILocation(line: 10, column: 35, scope: !38)
!50 = !DILocation(line: 10, column: 38, scope: !38, atomGroup: 4, atomRank: 1)
!51 = !DILocation(line: 10, column: 31, scope: !38, atomGroup: 6, atomRank: 1)
!52 = !DILocation(line: 10, column: 27, scope: !38)
!53 = !DILocation(line: 10, column: 27, scope: !38, atomGroup: 5, atomRank: 2)
!54 = !DILocation(line: 10, column: 27, scope: !38, atomGroup: 5, atomRank: 1)
!55 = distinct !{!55, !45, !46, !35, !36}
!56 = !DILocation(line: 11, column: 1, scope: !38, atomGroup: 7, atomRank: 1)
!57 = distinct !DISubprogram(name: "conditional", scope: !1, file: !1, line: 13, type: !13, scopeLine: 13, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!58 = !DILocation(line: 14, column: 8, scope: !57)
!59 = !DILocation(line: 14, column: 12, scope: !57, atomGroup: 1, atomRank: 1)
!60 = !DILocation(line: 14, column: 19, scope: !57)
!61 = !DILocation(line: 14, column: 23, scope: !57)
!62 = !DILocation(line: 14, column: 21, scope: !57, atomGroup: 2, atomRank: 1)
!63 = !DILocation(line: 14, column: 3, scope: !57, atomGroup: 3, atomRank: 1)
!64 = !DILocation(line: 14, column: 3, scope: !57)
!65 = !DILocation(line: 15, column: 9, scope: !57)
!66 = !DILocation(line: 15, column: 13, scope: !57)
!67 = !DILocation(line: 15, column: 16, scope: !57, atomGroup: 4, atomRank: 2)
!68 = !DILocation(line: 15, column: 16, scope: !57, atomGroup: 4, atomRank: 1)
!69 = !DILocation(line: 15, column: 31, scope: !57)
!70 = !DILocation(line: 15, column: 30, scope: !57, atomGroup: 5, atomRank: 2)
!71 = !DILocation(line: 15, column: 21, scope: !57)
!72 = !DILocation(line: 15, column: 25, scope: !57)
!73 = !DILocation(line: 15, column: 28, scope: !57, atomGroup: 5, atomRank: 1)
!74 = !DILocation(line: 15, column: 18, scope: !57, atomGroup: 7, atomRank: 1)
!75 = !DILocation(line: 14, column: 27, scope: !57)
!76 = !DILocation(line: 14, column: 27, scope: !57, atomGroup: 6, atomRank: 2)
!77 = !DILocation(line: 14, column: 27, scope: !57, atomGroup: 6, atomRank: 1)
!78 = distinct !{!78, !64, !69, !35, !36}
!79 = !DILocation(line: 16, column: 1, scope: !57, atomGroup: 8, atomRank: 1)
!80 = distinct !DISubprogram(name: "pure_call", scope: !1, file: !1, line: 18, type: !13, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!81 = !DILocation(line: 19, column: 3, scope: !80)
!82 = !DILocation(line: 19, column: 7, scope: !80, atomGroup: 1, atomRank: 1)
!83 = !DILocation(line: 20, column: 8, scope: !80)
!84 = !DILocation(line: 20, column: 12, scope: !80, atomGroup: 2, atomRank: 1)
!85 = !DILocation(line: 20, column: 19, scope: !80)
!86 = !DILocation(line: 20, column: 23, scope: !80)
!87 = !DILocation(line: 20, column: 21, scope: !80, atomGroup: 3, atomRank: 1)
!88 = !DILocation(line: 20, column: 3, scope: !80, atomGroup: 4, atomRank: 1)
!89 = !DILocation(line: 20, column: 3, scope: !80)
!90 = !DILocation(line: 20, column: 45, scope: !80)
!91 = !DILocation(line: 20, column: 38, scope: !80)
!92 = !DILocation(line: 20, column: 51, scope: !80)
!93 = !DILocation(line: 20, column: 50, scope: !80)
!94 = !DILocation(line: 20, column: 48, scope: !80)
!95 = !DILocation(line: 20, column: 35, scope: !80)
!96 = !DILocation(line: 20, column: 35, scope: !80, atomGroup: 5, atomRank: 2)
!97 = !DILocation(line: 20, column: 35, scope: !80, atomGroup: 5, atomRank: 1)
!98 = !DILocation(line: 20, column: 31, scope: !80, atomGroup: 7, atomRank: 1)
!99 = !DILocation(line: 20, column: 27, scope: !80)
!100 = !DILocation(line: 20, column: 27, scope: !80, atomGroup: 6, atomRank: 2)
!101 = !DILocation(line: 20, column: 27, scope: !80, atomGroup: 6, atomRank: 1)
!102 = distinct !{!102, !89, !92, !35, !36}
!103 = !DILocation(line: 21, column: 10, scope: !80, atomGroup: 9, atomRank: 2)
!104 = !DILocation(line: 22, column: 1, scope: !80)
!105 = !DILocation(line: 21, column: 3, scope: !80, atomGroup: 9, atomRank: 1)
!106 = !DISubprogram(name: "weight", scope: !1, file: !1, line: 3, type: !13, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
