; Takes the lesser of a value and its positive part, with the operation that passes a NaN on.
;
; LLVM 22.1.8's GlobalISel sees that the first operand is no NaN, and leaves out the test for the second too.
define float @lesser(float %value) {
  %positive = call float @llvm.maxnum.f32(float %value, float 0.0)
  %lesser = call float @llvm.minimum.f32(float %positive, float %value)
  ret float %lesser
}
