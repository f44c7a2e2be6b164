//! MIR through the passes and the back end, judged by the simulator, the host's answers and llc.

mod corpus;
mod fragments;
mod oracles;
mod passes;
mod reading;
mod support;
