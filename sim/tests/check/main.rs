//! The checks, on small kernels whose comments say what must be found.

mod convention;
mod example;
mod false_alarms;
mod global_races;
mod hazards;
mod litmus;
mod manual;
mod mutation;
mod oracle;
mod paths;
mod races;
mod slack;
mod unset;
mod waits;
