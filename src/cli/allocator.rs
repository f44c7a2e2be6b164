//! Fits the allocator to the command.

/// Has freed memory go back to the system at once.
///
/// mimalloc otherwise keeps it for a second, and puts no small objects where large lists were. A command that reads a
/// long program and goes through it once would then peak at the sum of its phases. One that makes many trials, or times
/// them, does reuse its memory, and is up to a fifth slower this way.
pub fn keep_no_freed_memory() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}
