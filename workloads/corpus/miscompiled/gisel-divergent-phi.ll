; The odd work-items store a product of two arguments, and the even ones store 7.
;
; Both values are uniform, so LLVM 22.1.8's GlobalISel keeps their phi in an SGPR, although the branch is divergent.
; Every work-item then stores the product.
define amdgpu_kernel void @odd_product(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %is.odd = trunc i32 %lane to i1
  br i1 %is.odd, label %odd, label %join
odd:
  %product = mul i32 %a, %b
  br label %join
join:
  %value = phi i32 [ %product, %odd ], [ 7, %entry ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %at
  ret void
}
