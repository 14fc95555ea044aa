; The frozen value cancels, but LLVM 22 selects it as a copy of IMPLICIT_DEF, whose two uses may differ.
define i64 @f(i64 %x, i64 %y) {
  %a = freeze i64 poison
  %b = add i64 %a, %x
  %m = mul i64 %b, 3
  %n = mul i64 %m, -6148914691236517205
  %c = icmp eq i64 %y, 0
  br i1 %c, label %u, label %v
u:
  %d = sub i64 %n, %a
  ret i64 %d
v:
  ret i64 %x
}
