; Extends the sign of a 40-bit integer.
;
; LLVM 22.1.8's GlobalISel makes the upper word from the low byte of the lower word, and not from that of the upper one.
define i64 @extend(i64 %bits) {
  %narrow = trunc i64 %bits to i40
  %extended = sext i40 %narrow to i64
  ret i64 %extended
}
