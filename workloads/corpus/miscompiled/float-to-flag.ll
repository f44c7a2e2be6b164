; Converts a float to one bit. The conversion drops the fraction, so every value from 1 to just below 2 gives 1.
;
; LLVM 22.1.8's SelectionDAG tests the float for equality with 1.0, and so gives 0 for 1.5.
define i1 @whole_part(float %level) {
  %bit = fptoui float %level to i1
  ret i1 %bit
}
