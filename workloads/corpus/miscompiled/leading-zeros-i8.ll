; Each byte becomes its count of leading zeros, or -1 if it is zero.
;
; With optimisation, LLVM 22.1.8 folds the select into v_clz_i32_u32, which also gives -1 for zero.
; It does not subtract the 24 zeros that widening the byte added, so every other count is 24 too high.
define amdgpu_kernel void @leading_zeros(ptr addrspace(1) %bytes) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i8, ptr addrspace(1) %bytes, i32 %lane
  %byte = load i8, ptr addrspace(1) %at
  %is.zero = icmp eq i8 %byte, 0
  %zeros = call i8 @llvm.ctlz.i8(i8 %byte, i1 true)
  %count = select i1 %is.zero, i8 -1, i8 %zeros
  store i8 %count, ptr addrspace(1) %at
  ret void
}
