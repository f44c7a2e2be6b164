; Returns the low five bits of a sign-extended nibble, which is a number from 0 to 31.
;
; With optimisation, LLVM 22.1.8 drops an unsigned bit-field extract at offset 0 if the bits above the field are copies
; of the sign. That is right only if they are zeros, so a negative nibble comes back with all its upper bits set.
define i32 @low_field(i32 %word) {
  %nibble = ashr i32 %word, 28
  %field = call i32 @llvm.amdgcn.ubfe.i32(i32 %nibble, i32 0, i32 5)
  ret i32 %field
}
