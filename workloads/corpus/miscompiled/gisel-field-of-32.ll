; Returns bits 8 to 39 of a 64-bit integer.
;
; LLVM 22.1.8's GlobalISel asks v_bfe_u32 for a field of 32 bits. The instruction reads only five bits of the width,
; so the field is empty and the result is 0.
define i64 @middle_word(i64 %bits) {
  %shifted = lshr i64 %bits, 8
  %word = and i64 %shifted, 4294967295
  ret i64 %word
}
