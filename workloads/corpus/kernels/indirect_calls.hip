// Calls through a table of functions, at an index that differs by lane.
CALLED float relu(float x) { return __builtin_fmaxf(x, 0); }
CALLED float square(float x) { return x * x; }
CALLED float softsign(float x) { return x / (1 + __builtin_fabsf(x)); }

DEVICE static float (*const ACTIVATIONS[])(float) = {relu, square, softsign};

KERNEL(64) indirect_calls(float *x, const uint *choices) {
  x[global_x(64)] = ACTIVATIONS[choices[global_x(64)] % 3](x[global_x(64)]);
}
