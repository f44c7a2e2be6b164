; Squares two halves and adds 1 to each, in single precision.
;
; With true16, LLVM 22.1.8's GlobalISel takes the low half of the pair for both elements.
define <2 x float> @squares_plus_one(<2 x half> %pair) {
  %wide = fpext <2 x half> %pair to <2 x float>
  %result = call <2 x float> @llvm.fma.v2f32(<2 x float> %wide, <2 x float> %wide, <2 x float> splat (float 1.0))
  ret <2 x float> %result
}
