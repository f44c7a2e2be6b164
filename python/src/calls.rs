//! How a call into the library is made: without the GIL, open to Ctrl-C, and with its errors as exceptions.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(wavesim, Error, PyException, "Bad input, or a run that gave no answer.");
pyo3::create_exception!(wavesim, NoAnswer, Error, "The kernel faulted or did not finish.");

const SIGNAL_POLL: Duration = Duration::from_millis(50);

pub fn raise(error: impl Into<wavesim::Error>) -> PyErr {
    let error = error.into();
    match error.kind() {
        wavesim::ErrorKind::NoAnswer => NoAnswer::new_err(error.to_string()),
        _ => Error::new_err(error.to_string()),
    }
}

/// Does `work` on another thread, and sets `cancel` if a signal such as Ctrl-C raises an exception meanwhile.
///
/// Python handles signals only on its main thread, so that one has to stay free to poll for them.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    cancel: &AtomicBool,
    work: impl FnOnce() -> wavesim::Result<T> + Send,
) -> PyResult<T> {
    cancel.store(false, Ordering::Relaxed);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move || drop(sender.send(work())));
            loop {
                match receiver.recv_timeout(SIGNAL_POLL) {
                    Ok(result) => return result.map_err(raise),
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::new_err("wavesim failed internally")),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| cancel.store(true, Ordering::Relaxed))?;
                    }
                }
            }
        })
    })
}
