; Reverses the bytes of each 64-bit word.
;
; At -O0, LLVM 22.1.8 copies each dword with v_mov_b16 before it permutes the bytes, and so loses the upper half.
; With optimisation, or with -mattr=-real-true16, the code is right.
define amdgpu_kernel void @byte_swap(ptr addrspace(1) %words) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %words, i32 %lane
  %word = load i64, ptr addrspace(1) %at
  %swapped = call i64 @llvm.bswap.i64(i64 %word)
  store i64 %swapped, ptr addrspace(1) %at
  ret void
}
