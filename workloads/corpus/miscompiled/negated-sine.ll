; Negates the sine of an angle that is given in turns.
;
; With optimisation, LLVM 22.1.8 negates the angle in place of the result. v_sin_f32 gives +0 for a whole number of
; turns in either direction, so the result is +0 where the IR asks for -0.
define float @negated_sine(float %turns) {
  %sine = call float @llvm.amdgcn.sin.f32(float %turns)
  %negated = fneg float %sine
  ret float %negated
}
