//! Shows on a terminal that a long simulation is still going on.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::output;

/// Does `work`. From its first second on, a line on standard error counts the seconds.
pub fn during<T>(work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = String::new();
            for seconds in
                (1_u64..).take_while(|_| ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout))
            {
                let hint = if seconds >= 10 { " (--sample and --functional are faster on large grids)" } else { "" };
                line = format!("simulating, {seconds} s{hint}");
                output::print_error(&format!("\r{line}"));
            }
            if !line.is_empty() {
                output::print_error(&format!("\r{}\r", " ".repeat(line.len())));
            }
        });
        // Dropping the sender, even in a panic, is what ends the other thread.
        let _working = working;
        work()
    })
}
