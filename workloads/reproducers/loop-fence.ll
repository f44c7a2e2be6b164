; Two waves pass values round a ring in LDS. LLVM's wait insertion drops the release fence's wait at the loop's header,
; where no LDS store is pending on the first trip (llvm-project pull request 220357).
;   llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100   gives loop-fence-after.s
; loop-fence-before.s is the same, with `s_waitcnt lgkmcnt(0)` before the loop's s_barrier.
@ring = addrspace(3) global [128 x i32] poison
define amdgpu_kernel void @pass_on(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %u = xor i32 %t, 32
  %a0 = getelementptr i32, ptr addrspace(3) @ring, i32 %t
  store i32 %t, ptr addrspace(3) %a0
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i1, %loop ]
  %h = phi i32 [ 0, %entry ], [ %h1, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %h1 = xor i32 %h, 64
  %ri = or i32 %u, %h
  %wi = or i32 %t, %h1
  %rp = getelementptr i32, ptr addrspace(3) @ring, i32 %ri
  %wp = getelementptr i32, ptr addrspace(3) @ring, i32 %wi
  %v = load i32, ptr addrspace(3) %rp
  %w = add i32 %v, %t
  store i32 %w, ptr addrspace(3) %wp
  %i1 = add i32 %i, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %exit
exit:
  %o = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %w, ptr addrspace(1) %o
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
