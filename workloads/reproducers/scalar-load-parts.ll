; Loads the dword at p + 22 * odd + 2, where neither the base nor the constant offset is aligned on its own.
; llc folds the 2 into the immediate of s_load_b32, and the hardware drops the low two bits of each part.
;   llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100   gives scalar-load-parts-after.s
; scalar-load-parts-before.s is that code with the 2 added to the base.
define amdgpu_kernel void @odd_row(ptr addrspace(4) %p, ptr addrspace(1) %out, i32 %n) {
  %twice = shl i32 %n, 1
  %odd = or i32 %twice, 1
  %wide = zext i32 %odd to i64
  %row = getelementptr inbounds [22 x i8], ptr addrspace(4) %p, i64 %wide
  %field = getelementptr inbounds i8, ptr addrspace(4) %row, i64 2
  %value = load i32, ptr addrspace(4) %field, align 4
  store i32 %value, ptr addrspace(1) %out
  ret void
}
