; Limits a value to the range from 0 to 1, in a mode in which the clamp modifier lets a NaN through.
;
; With optimisation, LLVM 22.1.8 uses that modifier in place of v_med3_f32, which gives 0 for a quiet NaN.
define amdgpu_kernel void @saturate(ptr addrspace(1) %values) "amdgpu-dx10-clamp"="false" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %values, i32 %lane
  %value = load float, ptr addrspace(1) %at
  %limited = call float @llvm.amdgcn.fmed3.f32(float 0.0, float 1.0, float %value)
  store float %limited, ptr addrspace(1) %at
  ret void
}
