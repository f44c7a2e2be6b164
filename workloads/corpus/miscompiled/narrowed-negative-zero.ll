; Multiplies two floats, and rounds the product to a half.
;
; LLVM 22.1.8 uses v_fma_mixlo_f16 with an addend of +0, which turns a product of -0 into +0.
define half @narrow_product(float %a, float %b) {
  %product = fmul float %a, %b
  %narrow = fptrunc float %product to half
  ret half %narrow
}
