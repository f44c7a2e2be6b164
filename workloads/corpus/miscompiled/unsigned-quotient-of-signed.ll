; Divides two values that are sign-extended bytes, as unsigned numbers.
;
; At -O0, LLVM 22.1.8 takes the copies of the sign for leading zeros, and divides in single precision. Negative values
; are near 2^32, where that cannot tell them apart.
define i32 @quotient(i32 %word) {
  %byte = ashr i32 %word, 24
  %odd = or i32 %byte, 1
  %quotient = udiv i32 %byte, %odd
  ret i32 %quotient
}
