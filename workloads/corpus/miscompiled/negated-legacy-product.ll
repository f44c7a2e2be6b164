; Negates a product under the rules of Direct3D 9, in which zero times anything is +0.
;
; With optimisation, LLVM 22.1.8 moves the negation onto a factor of v_mul_dx9_zero_f32. A zero factor then gives +0,
; where the IR asks for -0.
define float @negated_product(float %weight, float %colour) {
  %product = call float @llvm.amdgcn.fmul.legacy(float %weight, float %colour)
  %negated = fneg float %product
  ret float %negated
}
