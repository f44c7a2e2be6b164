; Lowers a 16-bit value that all lanes share to the least of their arguments.
;
; LLVM 22.1.8 expands this to a loop around a compare-and-swap. If the address is known to be aligned, the loop takes its
; minimum from the first value that was loaded, and not from the latest. So a lane that tries again undoes the others.
define void @lower(ptr addrspace(1) inreg align 4 %least, i16 %value) {
  %old = atomicrmw umin ptr addrspace(1) %least, i16 %value syncscope("agent") monotonic
  ret void
}
