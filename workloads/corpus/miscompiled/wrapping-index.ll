; Computes the address of an element whose index may wrap around to a negative one.
;
; With optimisation, LLVM 22.1.8 takes an `inbounds` index to be at least zero, and adds the constant after extending.
define ptr addrspace(1) @element(ptr addrspace(1) %middle, i32 %index) {
  %moved = add i32 %index, 511
  %wide = sext i32 %moved to i64
  %at = getelementptr inbounds i32, ptr addrspace(1) %middle, i64 %wide
  ret ptr addrspace(1) %at
}
