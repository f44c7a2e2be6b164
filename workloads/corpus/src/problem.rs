//! A launch with its expected result, built argument by argument.

use bytemuck::Pod;
use wavesim_sim::memory::{Contents, Memory};
use wavesim_sim::{Fill, Launch};

use crate::data::Data;

/// What an output holds before the run. As a float of any width it is huge, so it never passes for an answer.
pub(crate) const UNWRITTEN: u8 = 0x7b;
/// The bytes mapped after each buffer, since compilers widen scalar loads past its end. A store to them is an
/// error.
const PADDING: usize = 64;

pub(crate) struct Problem {
    launch: Launch,
    buffers: Vec<Buffer>,
}

struct Buffer {
    name: &'static str,
    address: u64,
    before: bytes::Bytes,
    /// The expected contents, or `None` for an input, which must not change.
    after: Option<Box<dyn Data + Send + Sync>>,
}

impl Problem {
    pub fn new(groups: u32, block: u32) -> Problem {
        Problem::grid([groups, 1, 1], [block, 1, 1])
    }

    pub fn grid(groups: [u32; 3], block: [u32; 3]) -> Problem {
        Problem { launch: Launch { groups, block, fill: Fill::Garbage(1), ..Launch::default() }, buffers: Vec::new() }
    }

    pub fn dynamic_lds(mut self, bytes: u32) -> Problem {
        self.launch.dynamic_lds_bytes = bytes;
        self
    }

    pub fn stack(mut self, bytes: u32) -> Problem {
        self.launch.scratch_bytes = bytes;
        self
    }

    pub fn value<T: Pod>(mut self, value: T) -> Problem {
        let kernarg = &mut self.launch.kernarg;
        kernarg.resize(kernarg.len().next_multiple_of(size_of::<T>()), 0);
        kernarg.extend(bytemuck::bytes_of(&value));
        self
    }

    pub fn input(self, name: &'static str, data: &impl Data) -> Problem {
        self.buffer(name, data.bytes(), None)
    }

    pub fn output(self, name: &'static str, after: impl Data + Send + Sync + 'static) -> Problem {
        self.buffer(name, vec![UNWRITTEN; after.bytes().len()], Some(Box::new(after)))
    }

    pub fn update(self, name: &'static str, before: &impl Data, after: impl Data + Send + Sync + 'static) -> Problem {
        assert_eq!(before.bytes().len(), after.bytes().len(), "the sizes of {name}");
        self.buffer(name, before.bytes(), Some(Box::new(after)))
    }

    fn buffer(
        mut self,
        name: &'static str,
        mut before: Vec<u8>,
        after: Option<Box<dyn Data + Send + Sync>>,
    ) -> Problem {
        // Each buffer starts just below a multiple of 4 GiB, which exposes a lost carry in address arithmetic.
        let address = ((self.buffers.len() as u64 + 1) << 36) - 256;
        before.extend([UNWRITTEN; PADDING]);
        self.buffers.push(Buffer { name, address, before: before.into(), after });
        self.value(address)
    }

    pub fn launch(&self) -> Launch {
        let mut launch = self.launch.clone();
        for Buffer { name, address, before, .. } in &self.buffers {
            let mapped = launch.memory.map(name, *address, before.len() as u64, Contents::Bytes(before.clone()));
            mapped.expect("the buffers lie far apart");
        }
        launch
    }

    pub fn verify(&self, memory: &Memory) -> Result<(), String> {
        for Buffer { name, address, before, after } in &self.buffers {
            let mut got = vec![0; before.len()];
            memory.read(*address, &mut got);
            let answered = if after.is_some() { got.len() - PADDING } else { 0 };
            if let Some(wrong) = after.as_ref().and_then(|after| after.mismatch(&got[..answered])) {
                return Err(format!("in {name}, {wrong}"));
            }
            if let Some(byte) = (answered..got.len()).find(|&byte| got[byte] != before[byte]) {
                return Err(format!("in {name}, byte {byte} was overwritten"));
            }
        }
        Ok(())
    }
}
