; Packs two floats into halves, and limits both to the range from 0 to 1.
;
; With optimisation, LLVM 22.1.8 puts a clamp modifier on v_cvt_pk_rtz_f16_f32. The hardware is reported to ignore it:
; see https://github.com/llvm/llvm-project/issues/60591, which was measured on gfx10.3.
define <2 x half> @clamped_pack(float %red, float %green) {
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %red, float %green)
  %positive = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %pair, <2 x half> zeroinitializer)
  %limited = call <2 x half> @llvm.minnum.v2f16(<2 x half> %positive, <2 x half> splat (half 1.0))
  ret <2 x half> %limited
}
