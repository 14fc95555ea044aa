; RUN: exits 1 widen check --llvm --pass aggressive-instcombine --arg=-mattr=+mve.fp,+fp64 %s | grep -c '@f: failed (crash)'
; LLVM 22 asks for the cost of a saturating conversion, and aborts on the scalable type.
target triple = "thumbv8.1m.main-none-eabi"

define <vscale x 2 x i64> @f(<vscale x 2 x double> %x) {
  %whole = fptosi <vscale x 2 x double> %x to <vscale x 2 x i64>
  %below = call <vscale x 2 x i64> @llvm.smin(<vscale x 2 x i64> %whole, <vscale x 2 x i64> splat (i64 127))
  %r = call <vscale x 2 x i64> @llvm.smax(<vscale x 2 x i64> %below, <vscale x 2 x i64> splat (i64 -128))
  ret <vscale x 2 x i64> %r
}
