//! The checks, on small kernels whose comments say what must be found.

mod convention;
mod example;
mod false_alarms;
mod hazards;
mod manual;
mod mutation;
mod oracle;
mod paths;
mod races;
mod slack;
mod unset;
mod waits;
