; out[t] = x / (1 + exp(-x)) * gate[t], where x = input[t]. All three arrays are bf16.
; Each input is widened by placing it above a zero low half; the result is rounded to nearest.
define amdgpu_kernel void @silu_gate(ptr addrspace(1) %input, ptr addrspace(1) %gate, ptr addrspace(1) %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()

  %x.at = getelementptr bfloat, ptr addrspace(1) %input, i32 %t
  %x.h = load bfloat, ptr addrspace(1) %x.at
  %x.pair = insertelement <2 x bfloat> zeroinitializer, bfloat %x.h, i64 1
  %x = bitcast <2 x bfloat> %x.pair to float
  %minus = fneg float %x
  %power = call float @llvm.exp.f32(float %minus)
  %below = fadd float %power, 1.0
  %silu = fdiv float %x, %below

  %g.at = getelementptr bfloat, ptr addrspace(1) %gate, i32 %t
  %g.h = load bfloat, ptr addrspace(1) %g.at
  %g.pair = insertelement <2 x bfloat> zeroinitializer, bfloat %g.h, i64 1
  %g = bitcast <2 x bfloat> %g.pair to float
  %gated = fmul float %silu, %g

  %out.h = fptrunc float %gated to bfloat
  %out.at = getelementptr bfloat, ptr addrspace(1) %out, i32 %t
  store bfloat %out.h, ptr addrspace(1) %out.at
  ret void
}
