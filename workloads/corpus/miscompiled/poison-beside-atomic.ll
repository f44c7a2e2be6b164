; Sets bits in one byte. For an argument of zero they are poison, which may reach that byte and no other.
;
; LLVM 22.1.8 widens the operation to the whole word without freezing its operand. The count is then -1 in all 32 bits,
; and sets the bytes above.
define void @set_bits(ptr addrspace(1) %byte, i8 %value) {
  %zeros = call i8 @llvm.ctlz.i8(i8 %value, i1 true)
  %old = atomicrmw or ptr addrspace(1) %byte, i8 %zeros syncscope("agent") monotonic
  ret void
}
