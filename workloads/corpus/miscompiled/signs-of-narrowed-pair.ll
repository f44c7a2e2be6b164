; Gives two halves the signs of two doubles.
;
; With optimisation, LLVM 22.1.8 takes each sign from bit 15 of the double's upper word, and not from bit 31.
define <2 x half> @with_signs(<2 x half> %sizes, <2 x double> %signs) {
  %narrow = fptrunc <2 x double> %signs to <2 x half>
  %signed = call <2 x half> @llvm.copysign.v2f16(<2 x half> %sizes, <2 x half> %narrow)
  ret <2 x half> %signed
}
