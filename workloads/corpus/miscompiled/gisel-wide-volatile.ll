; Reads 24 bytes with a volatile load, and returns the last eight.
;
; LLVM 22.1.8's GlobalISel widens the load to its alignment, so it also reads the eight bytes that follow.
define i64 @last_of_three(ptr addrspace(1) %registers) {
  %all = load volatile <3 x i64>, ptr addrspace(1) %registers, align 32
  %last = extractelement <3 x i64> %all, i32 2
  ret i64 %last
}
