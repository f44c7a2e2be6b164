//! `printf` and assertions: the part that the runtime on the host plays.
//!
//! Compiled code reaches the runtime through one of two hidden arguments. With `hostcall` it hands over a packet and
//! waits for the answer. With a `printf` buffer it appends records, which the host reads afterwards.
//!
//! On a card all waves share these buffers. Here each wave finds a [`Mailbox`] of its own at the same address, and the
//! host answers at once. So waves never compete for a packet, and the exchange is no part of the dispatch's memory:
//! the checks, the comparison of outputs and the caches do not see it.

mod buffered;
mod format;
mod hostcall;

use std::collections::BTreeMap;
use std::ops::Range;

use wavesim_isa::Program;

use super::access::{BadAccess, MemoryOp, Spaces};
use super::events::Access;
use super::host::Host;
use super::wave::Wave;
use crate::fault::{Fault, FaultKind};
use crate::memory::{Memory, RESERVED};

pub(super) const HOSTCALL_BUFFER: u64 = RESERVED + (3 << 36);
pub(super) const PRINTF_BUFFER: u64 = HOSTCALL_BUFFER + (1 << 32);
const MAILBOX: Range<u64> = HOSTCALL_BUFFER..PRINTF_BUFFER + (1 << 32);

/// The most text that is kept of one wave between two barriers, and of a whole dispatch.
const MOST_BYTES_OF_WAVE: usize = 1 << 20;
const MOST_BYTES: usize = 16 << 20;

/// One wave's end of the exchange with the host. Most waves never use it, so it is made on first use.
#[derive(Default)]
pub(super) struct Mailbox(Option<Box<Exchange>>);

struct Exchange {
    memory: Memory,
    hostcalls: hostcall::Service,
    output: Output,
}

/// Text up to a limit.
#[derive(Default)]
struct Output {
    text: String,
    is_cut_short: bool,
}

impl Output {
    fn push(&mut self, text: &str) {
        self.is_cut_short |= self.text.len() + text.len() > MOST_BYTES_OF_WAVE;
        if !self.is_cut_short {
            self.text += text;
        }
    }
}

impl Mailbox {
    /// Repeats an access that global memory has refused, if it was meant for the mailbox. Any other is a fault.
    #[cold]
    pub fn take_over(
        &mut self,
        (refused, at): (BadAccess, usize),
        op: &MemoryOp,
        host: Host,
        wave: &mut Wave,
        spaces: &mut Spaces<'_>,
        access: &mut Access,
    ) -> Result<(), Fault> {
        if !MAILBOX.contains(&refused.address) {
            return Err(refused.into_fault(at, spaces.global));
        }
        let Exchange { memory, hostcalls, output } = &mut **self.0.get_or_insert_with(|| {
            let mut memory = Memory::default();
            hostcall::map(&mut memory);
            buffered::map(&mut memory);
            Box::new(Exchange { memory, hostcalls: Default::default(), output: Output::default() })
        });
        std::mem::swap(spaces.global, memory);
        let done = op.run(host, wave, spaces, access, true);
        std::mem::swap(spaces.global, memory);
        done.map_err(|bad| bad.into_fault(at, memory))?;
        access.reset(access.bytes);
        hostcalls.answer(memory, output).map_err(|message| Fault { kind: FaultKind::Unsupported, at, message })
    }
}

/// What a dispatch has printed.
#[derive(Debug, Default)]
pub struct Printed {
    /// By workgroup. Within one, the text is in the order of its barriers, and between two of them wave by wave. So
    /// it does not depend on the order in which the waves ran.
    groups: BTreeMap<u64, String>,
    bytes: usize,
    /// Whether there was too much text to keep all of it.
    pub is_cut_short: bool,
}

impl Printed {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.groups.values().flat_map(|text| text.lines())
    }

    /// Empties the mailbox of a wave of `group`.
    #[inline]
    pub(super) fn collect(&mut self, group: u64, mailbox: &mut Mailbox, program: &Program) {
        if let Some(exchange) = &mut mailbox.0 {
            let formats = program.metadata().map_or(&[][..], |metadata| &metadata.printf_formats);
            buffered::drain(&mut exchange.memory, formats, &mut exchange.output);
            let Output { text, is_cut_short } = std::mem::take(&mut exchange.output);
            self.is_cut_short |= is_cut_short;
            self.add(group, &text);
        }
    }

    pub(super) fn append(&mut self, other: Printed) {
        self.is_cut_short |= other.is_cut_short;
        other.groups.iter().for_each(|(&group, text)| self.add(group, text));
    }

    fn add(&mut self, group: u64, text: &str) {
        self.bytes += text.len();
        self.is_cut_short |= self.bytes > MOST_BYTES;
        if !text.is_empty() && self.bytes <= MOST_BYTES {
            *self.groups.entry(group).or_default() += text;
        }
    }

    /// An assertion prints its message and then traps. Such a trap is given that message in place of its own.
    pub(super) fn explain(&self, fault: Fault) -> Fault {
        match self.lines().find(|line| is_assertion(line)).filter(|_| fault.kind == FaultKind::Trap) {
            Some(line) => Fault { message: line.to_owned(), ..fault },
            None => fault,
        }
    }
}

impl Fault {
    /// Whether the kernel stopped itself because an assertion failed.
    pub fn is_assertion(&self) -> bool {
        self.kind == FaultKind::Trap && is_assertion(&self.message)
    }
}

fn is_assertion(line: &str) -> bool {
    line.to_ascii_lowercase().contains("assertion") && line.contains("failed")
}

fn read<const BYTES: usize>(memory: &Memory, address: u64) -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    memory.read(address, &mut bytes);
    bytes
}
