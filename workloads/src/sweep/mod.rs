//! Many comparisons in parallel.
