//! Drives llc.
