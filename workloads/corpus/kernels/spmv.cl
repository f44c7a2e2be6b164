// A sparse matrix in compressed rows times a vector. Rows differ in length, so lanes leave the loop apart.
KERNEL(64) spmv(global float *restrict out, global const uint *starts, global const uint *columns,
                global const float *values, global const float *x) {
  uint row = global_x(64);
  float sum = 0;
  for (uint i = starts[row]; i < starts[row + 1]; i++) sum += values[i] * x[columns[i]];
  out[row] = sum;
}
