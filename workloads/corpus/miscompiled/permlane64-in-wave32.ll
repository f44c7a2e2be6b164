; Swaps a pair of words between the halves of the wave, which in wave32 is defined to change nothing.
;
; LLVM 22.1.8 emits v_permlane64_b32 all the same. In wave32 that instruction writes nothing, so the result is wrong
; whenever its destination is another register than its source, as it is here at -O0.
define <2 x i32> @swap_halves(<2 x i32> %words) {
  %swapped = call <2 x i32> @llvm.amdgcn.permlane64.v2i32(<2 x i32> %words)
  ret <2 x i32> %swapped
}
