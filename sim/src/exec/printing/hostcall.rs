//! The host's side of ROCm's hostcall protocol, through which HIP and Triton print.
//!
//! The buffer has a stack of free packets and a stack of ready ones. A wave pops a packet, fills in eight words for each
//! lane, pushes it as ready, and polls the packet's header until the host has cleared a flag in it. A message that is
//! longer than seven words takes several packets.

use super::format::{Arguments, Words, format};
use super::{HOSTCALL_BUFFER, MOST_BYTES_OF_WAVE, Output, read};
use crate::exec::lanes_of;
use crate::memory::{Contents, Memory};

const READY_STACK: u64 = HOSTCALL_BUFFER + 32;
const DOORBELL: u64 = HOSTCALL_BUFFER + 64;
const HEADERS: u64 = HOSTCALL_BUFFER + 128;
const PAYLOADS: u64 = HOSTCALL_BUFFER + 4096;
const PAYLOAD_BYTES: u64 = 4096;

/// A wave has one packet in flight at most. An index of 0 stands for the empty stack, so it uses packet 1.
const HEADER: u64 = HEADERS + 24;
const ACTIVE_LANES: u64 = HEADER + 8;
const SERVICE: u64 = HEADER + 16;
const CONTROL: u64 = HEADER + 20;
const PAYLOAD: u64 = PAYLOADS + PAYLOAD_BYTES;

const PRINTF: u32 = 2;
const DEVICE_MALLOC: u32 = 3;

/// The flags in a lane's first word. Bits 5 to 7 count the words that follow, and the rest identify the message.
const BEGIN: u64 = 1;
const END: u64 = 2;

pub(super) fn map(memory: &mut Memory) {
    // The last field is the mask of an index, and in older runtimes its width in bits. Both are 1.
    let (free_stack, ready_stack, index_mask) = (1, 0, 1);
    let fields = [HEADERS, PAYLOADS, DOORBELL, free_stack, ready_stack, index_mask];
    let contents = Contents::Bytes(fields.map(u64::to_le_bytes).concat().into());
    let size = PAYLOAD + PAYLOAD_BYTES - HOSTCALL_BUFFER;
    memory.map("the hostcall buffer", HOSTCALL_BUFFER, size, contents).expect("a new mailbox is empty");
}

/// The message that each lane has begun.
#[derive(Default)]
pub(super) struct Service(Vec<Vec<u8>>);

impl Service {
    /// Answers the packet that is ready, if there is one.
    pub fn answer(&mut self, memory: &mut Memory, output: &mut Output) -> Result<(), String> {
        if read(memory, READY_STACK) == [0; 8] {
            return Ok(());
        }
        match u32::from_le_bytes(read(memory, SERVICE)) {
            PRINTF => {}
            DEVICE_MALLOC => return Err("wavesim does not model `malloc` or `new` in a kernel".into()),
            other => return Err(format!("wavesim does not model the host's service {other}")),
        }
        self.0.resize(64, Vec::new());
        for lane in lanes_of(u64::from_le_bytes(read(memory, ACTIVE_LANES))) {
            let (slot, message) = (PAYLOAD + 64 * lane as u64, &mut self.0[lane]);
            let descriptor = u64::from_le_bytes(read(memory, slot));
            if descriptor & BEGIN != 0 {
                message.clear();
            }
            if message.len() < MOST_BYTES_OF_WAVE {
                message.extend(&read::<56>(memory, slot + 8)[..8 * (descriptor >> 5 & 7) as usize]);
            }
            let mut reply = descriptor & !BEGIN;
            if descriptor & END != 0 {
                // The first word chooses between standard output and standard error.
                let mut words = Words(message.get(8..).unwrap_or_default());
                let text = format(&words.string(), &mut words);
                output.push(&text);
                reply = text.len() as u64;
            }
            memory.preset(slot, &reply.to_le_bytes());
        }
        memory.preset(READY_STACK, &[0; 8]);
        memory.preset(CONTROL, &[0; 4]);
        Ok(())
    }
}
