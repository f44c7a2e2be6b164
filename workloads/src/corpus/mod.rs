//! Kernels with known answers.
