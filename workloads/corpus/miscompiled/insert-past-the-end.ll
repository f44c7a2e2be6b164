; Replaces one of two floats. An index past the end makes the vector poison, and has no other effect.
;
; At -O0, LLVM 22.1.8 gives the index unchecked to v_movreld_b32. A large one overwrites another register, here the
; offset of the store, which then goes to an address that the IR never names.
define amdgpu_kernel void @replace(ptr addrspace(1) %out, <2 x float> %pair, i32 %index) {
  %changed = insertelement <2 x float> %pair, float 3.0, i32 %index
  store <2 x float> %changed, ptr addrspace(1) %out
  ret void
}
