; out[t] = x / (1 + exp(-x)) * gate[t], where x = input[t]: the SiLU gate of a transformer's MLP.
; All three arrays are bf16. Each value is widened by placing it above a zero low half, and the
; result is truncated.
define amdgpu_kernel void @silu_gate(ptr addrspace(1) %input, ptr addrspace(1) %gate, ptr addrspace(1) %out) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()

  %x.at = getelementptr bfloat, ptr addrspace(1) %input, i32 %t
  %x.narrow = load bfloat, ptr addrspace(1) %x.at
  %x.pair = insertelement <2 x bfloat> zeroinitializer, bfloat %x.narrow, i64 1
  %x = bitcast <2 x bfloat> %x.pair to float
  %negated = fneg float %x
  %exp = call float @llvm.exp.f32(float %negated)
  %divisor = fadd float %exp, 1.0
  %silu = fdiv float %x, %divisor

  %g.at = getelementptr bfloat, ptr addrspace(1) %gate, i32 %t
  %g.narrow = load bfloat, ptr addrspace(1) %g.at
  %g.pair = insertelement <2 x bfloat> zeroinitializer, bfloat %g.narrow, i64 1
  %g = bitcast <2 x bfloat> %g.pair to float
  %gated = fmul float %silu, %g

  %gated.pair = bitcast float %gated to <2 x i16>
  %gated.narrow = extractelement <2 x i16> %gated.pair, i64 1
  %out.at = getelementptr i16, ptr addrspace(1) %out, i32 %t
  store i16 %gated.narrow, ptr addrspace(1) %out.at
  ret void
}
