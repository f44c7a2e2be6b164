// Modular powers, which take a 64-bit remainder at every step.
KERNEL(64) mod_pow(global uint *restrict out, global const uint *bases, global const uint *moduli, uint exponent) {
  ulong base = bases[global_x(64)], modulus = moduli[global_x(64)], power = 1;
  for (; exponent; exponent /= 2) {
    if (exponent & 1) power = power * base % modulus;
    base = base * base % modulus;
  }
  out[global_x(64)] = power;
}
