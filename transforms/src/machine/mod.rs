//! Passes over MIR with virtual registers.
