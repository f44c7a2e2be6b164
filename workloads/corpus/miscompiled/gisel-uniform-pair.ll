; Extends two 16-bit integers that arrive in one SGPR.
;
; With true16, LLVM 22.1.8's GlobalISel gives both results the low half.
define <2 x i32> @extend_both(<2 x i16> inreg %pair) {
  %wide = zext <2 x i16> %pair to <2 x i32>
  ret <2 x i32> %wide
}
