//! Time, in cycles of the shader clock.

/// A cycle number or a duration. It is signed, since many rules count back from a time.
pub(super) type Cycle = i64;

/// A time after every event. Like [`LONG_AGO`], it leaves room to add and to scale without overflow.
pub(super) const NEVER: Cycle = 1 << 60;
/// A time before every event.
pub(super) const LONG_AGO: Cycle = -(1 << 40);
