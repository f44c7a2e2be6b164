; Returns its argument as a member of a struct.
;
; LLVM 22.1.8's GlobalISel returns the second element where the third belongs.
define { <4 x bfloat>, i32 } @wrap(<4 x bfloat> %values) {
  %both = insertvalue { <4 x bfloat>, i32 } poison, <4 x bfloat> %values, 0
  ret { <4 x bfloat>, i32 } %both
}
