// Mixes two stereo tracks of 16-bit samples, in packed saturating arithmetic.
KERNEL(64) mix_audio(global short2 *restrict out, global const short2 *voice, global const short2 *music) {
  uint i = global_x(64);
  out[i] = __builtin_elementwise_add_sat(voice[i], music[i] - (music[i] >> 2));
}
