//! Accesses of a program whose IR takes `poison` or `undef` for a pointer.
//!
//! The code uses whatever address some register holds, and two builds choose different registers. So that they can be
//! compared all the same, a lane that would fault goes to one stand-in address. A store there changes nothing, since
//! the order of its pieces is the compiler's choice; the caller records it as a side effect.

use wavesim_isa::Idioms;

use super::spaces::BadAccess;
use super::transfer::Direction;
use super::{Action, MemoryOp, Spaces};
use crate::exec::events::Access;
use crate::exec::host::Host;
use crate::exec::wave::{Wave, lanes_of};
use crate::memory::Memory;

impl MemoryOp {
    /// Like [`run`](Self::run), but no address faults. With `is_undefined`, no address is used at all. Returns the
    /// lanes whose store was not made.
    #[cold]
    pub fn run_astray(
        &self,
        host: Host,
        wave: &mut Wave,
        spaces: &mut Spaces<'_>,
        access: &mut Access,
        is_undefined: bool,
    ) -> Result<u64, BadAccess> {
        match &self.action {
            Action::Transfer(addressing, transfer) => {
                addressing.resolve(host, transfer.bytes, wave, spaces, access);
                let strays = redirect(access, spaces.global, self.stores, is_undefined);
                let lost = if transfer.direction == Direction::Store { strays } else { 0 };
                access.global &= !lost;
                transfer.run(host, wave, spaces, access, 0)?;
                access.global |= lost;
                return Ok(lost);
            }
            Action::Atomic(addressing, atomic) => {
                addressing.resolve(host, atomic.bytes, wave, spaces, access);
                redirect(access, spaces.global, true, is_undefined);
                atomic.run(host, wave, spaces, access)?;
            }
            Action::ScalarLoad(load) => {
                if load.run(wave, spaces.global, access).is_err() {
                    (access.addresses[0], access.negative_offset) = (Idioms::STAND_IN.start, 0);
                    load.load(wave, spaces.global, Idioms::STAND_IN.start, access.bytes)?;
                }
            }
            other => other.run(host, wave, spaces, access)?,
        }
        Ok(0)
    }
}

/// Gives the stand-in address to the lanes that would fault, or to `all`, and returns them.
fn redirect(access: &mut Access, memory: &Memory, stores: bool, all: bool) -> u64 {
    let faults = |lane: &usize| all || !memory.admits(access.addresses[*lane], access.bytes.into(), stores);
    let strays = lanes_of(access.global).filter(faults).fold(0, |mask, lane| mask | 1 << lane);
    lanes_of(strays).for_each(|lane| access.addresses[lane] = Idioms::STAND_IN.start);
    strays
}
