; RUN: widen opt %s -o %t.ll && opt -passes=verify -disable-output %t.ll && FileCheck %s < %t.ll
; RUN: widen opt %s -o %t.bc && llvm-dis < %t.bc | FileCheck %s
; CHECK: define noundef i64 @"n\C3\A4me d"(ptr readonly %p, float %x) #0
; A function with a commit that is not proved stays as it was.
; RUN: exits 1 widen opt --plant constant-sext %s -o %t.ll | FileCheck %s --check-prefix=TOLD
; RUN: FileCheck %s --check-prefix=KEPT < %t.ll
; TOLD: refuted
; TOLD: left as it was
; TOLD: E6: zext moves above
; KEPT: %sum = add nuw i8 %raw, -3
; RUN: exits 2 widen opt %s -o %t.missing/out.ll | grep -c 'cannot write'

define noundef i64 @"näme d"(ptr readonly %p, float %x) nounwind !dbg !3 {
; CHECK: %raw = load i8, ptr %p, align 1, !dbg !{{[0-9]+}}, !nontemporal
; CHECK: %sum = add nuw i64 %{{.*}}, 253
; CHECK-NEXT: #dbg_value(i64 %sum,
; CHECK: fadd fast float
  %raw = load i8, ptr %p, !nontemporal !7, !dbg !6
  %sum = add nuw i8 %raw, -3, !dbg !6
    #dbg_value(i8 %sum, !5, !DIExpression(), !6)
  %wide = zext i8 %sum to i64, !dbg !6
  %y = fadd fast float %x, 1.0
  ret i64 %wide
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DIBasicType(name: "char", size: 8)
!5 = !DILocalVariable(name: "sum", scope: !3, type: !4)
!6 = !DILocation(line: 1, scope: !3)
!7 = !{i32 1}
