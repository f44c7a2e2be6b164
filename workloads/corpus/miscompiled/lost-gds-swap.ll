; Swaps a word of GDS if it is 5, and stores the old value.
;
; LLVM 22.1.8 selects an instruction that gfx11 lacks, and prints nothing for it. What is stored is whatever the
; register for the result held before.
define amdgpu_kernel void @swap(ptr addrspace(1) %out, ptr addrspace(2) %word) {
  %pair = cmpxchg ptr addrspace(2) %word, i32 5, i32 9 monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  store i32 %old, ptr addrspace(1) %out
  ret void
}
