; Limits a value to the range from 2 to 4, and negates it.
;
; With optimisation, LLVM 22.1.8 negates the operands of v_med3_f32 in place of its result. Given a NaN, that
; instruction takes the least of the others, so the result is -4 where the IR asks for -2.
define float @negated_median(float %value) {
  %limited = call float @llvm.amdgcn.fmed3.f32(float %value, float 2.0, float 4.0)
  %negated = fneg float %limited
  ret float %negated
}
