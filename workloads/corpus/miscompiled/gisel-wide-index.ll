; Picks one of sixteen doubles by an index that is the same in every lane.
;
; LLVM 22.1.8's GlobalISel gives the index to s_movrels_b64 as it is. M0 counts registers, and each element takes two,
; so the result is another element, or halves of two.
define amdgpu_kernel void @pick(ptr addrspace(1) %out, i32 %key) {
  %index = and i32 %key, 15
  %value = extractelement <16 x double> <
    double 2.0, double 5.0, double 8.0, double 11.0, double 14.0, double 17.0, double 20.0, double 23.0,
    double 26.0, double 29.0, double 32.0, double 35.0, double 38.0, double 41.0, double 44.0, double 47.0>, i32 %index
  store double %value, ptr addrspace(1) %out
  ret void
}
