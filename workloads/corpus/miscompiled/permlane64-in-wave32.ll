; Swaps a word between the halves of the wave, which in wave32 is defined to change nothing.
;
; LLVM 22.1.8 emits v_permlane64_b32 all the same. In wave32 that instruction writes nothing, so the result is wrong
; whenever its destination is another register than its source.
define i32 @swap_halves(i32 %unused, i32 %word) {
  %swapped = call i32 @llvm.amdgcn.permlane64.i32(i32 %word)
  ret i32 %swapped
}
