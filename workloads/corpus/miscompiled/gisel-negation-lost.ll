; Negates a half, and sets all its bits but the sign.
;
; With true16, LLVM 22.1.8's GlobalISel emits v_or_b16 alone, so the sign is that of the argument.
define i16 @negated_sign(half %value) {
  %negated = fneg half %value
  %bits = bitcast half %negated to i16
  %filled = or i16 %bits, 32767
  ret i16 %filled
}
