//! Passes over code with physical registers.
