; A kernel reads a word of LDS through a function.
;
; LLVM 22.1.8 gives the word a fixed address, but GlobalISel still takes it for one that no kernel allocates, and
; compiles the function to a trap.
@word = addrspace(3) global i32 poison

define internal void @set(i32 %value) noinline {
  store i32 %value, ptr addrspace(3) @word
  ret void
}

define amdgpu_kernel void @through_lds(ptr addrspace(1) %out, i32 %value) {
  call void @set(i32 %value)
  %stored = load i32, ptr addrspace(3) @word
  store i32 %stored, ptr addrspace(1) %out
  ret void
}
