; Returns the upper eight bits of the first of two 40-bit integers.
;
; LLVM 22.1.8's SelectionDAG gives each element two VGPRs, but then reads the first two of the four as the two
; elements. All bits above the lowest 32 are lost.
define i32 @upper_bits(<2 x i40> %pair) {
  %first = extractelement <2 x i40> %pair, i32 0
  %upper = lshr i40 %first, 32
  %result = trunc i40 %upper to i32
  ret i32 %result
}
