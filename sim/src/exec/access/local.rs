//! LDS and scratch. Beyond either's allocation, loads give zero and stores vanish.

use crate::Fill;
use crate::exec::start::{Place, initial_dword};

/// The LDS of one workgroup.
#[derive(Clone, Debug)]
pub(in crate::exec) struct Lds {
    /// The hardware allocates whole blocks, so this can be longer than `declared`.
    pub bytes: Vec<u8>,
    pub declared: u64,
}

impl Lds {
    const BLOCK: usize = 1024;

    pub fn new(declared: u32, fill: Fill, contents: &[u8]) -> Lds {
        let mut bytes = vec![0; (declared as usize).next_multiple_of(Lds::BLOCK)];
        let given = contents.len().min(bytes.len());
        for (n, dword) in bytes.as_chunks_mut().0.iter_mut().enumerate().skip(given / 4) {
            *dword = initial_dword(fill, Place::Lds, n).to_le_bytes();
        }
        bytes[..given].copy_from_slice(&contents[..given]);
        Lds { bytes, declared: declared.into() }
    }

    #[inline(always)]
    pub fn load<const B: usize>(&self, address: u32) -> [u8; B] {
        let found = self.bytes.get(address as usize..address as usize + B);
        found.and_then(<[u8]>::first_chunk).copied().unwrap_or([0; B])
    }

    #[inline(always)]
    pub fn store<const B: usize>(&mut self, address: u32, data: &[u8; B]) {
        if let Some(place) = self.bytes.get_mut(address as usize..address as usize + B) {
            place.copy_from_slice(data);
        }
    }
}

/// The scratch of one wave, which grows as it is used.
#[derive(Clone, Debug)]
pub(in crate::exec) struct Scratch {
    /// Interleaved as on the hardware: dword 0 of every lane, then dword 1.
    pub dwords: Vec<u32>,
    /// Bytes for each lane.
    pub size: u64,
    lanes: usize,
    fill: Fill,
}

impl Scratch {
    pub fn new(size: u32, lanes: usize, fill: Fill) -> Scratch {
        Scratch { dwords: Vec::new(), size: u64::from(size).next_multiple_of(4), lanes, fill }
    }

    #[inline(always)]
    fn dword(&mut self, lane: usize, address: usize) -> &mut u32 {
        let index = address / 4 * self.lanes + lane;
        if index >= self.dwords.len() {
            self.grow((address / 4 + 1) * self.lanes);
        }
        &mut self.dwords[index]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let fill = self.fill;
        self.dwords.extend((self.dwords.len()..len).map(|n| initial_dword(fill, Place::Scratch, n)));
    }

    #[inline(always)]
    pub fn load<const B: usize>(&mut self, lane: usize, address: u32) -> [u8; B] {
        let (address, mut data) = (address as usize, [0; B]);
        if (address + B) as u64 > self.size {
            return data;
        }
        if B >= 4 && address.is_multiple_of(4) {
            for (n, dword) in data.as_chunks_mut().0.iter_mut().enumerate() {
                *dword = self.dword(lane, address + 4 * n).to_le_bytes();
            }
        } else {
            for (at, byte) in (address..).zip(&mut data) {
                *byte = self.dword(lane, at).to_le_bytes()[at % 4];
            }
        }
        data
    }

    #[inline(always)]
    pub fn store<const B: usize>(&mut self, lane: usize, address: u32, data: &[u8; B]) {
        let address = address as usize;
        if (address + B) as u64 > self.size {
            return;
        }
        if B >= 4 && address.is_multiple_of(4) {
            for (n, dword) in data.as_chunks().0.iter().enumerate() {
                *self.dword(lane, address + 4 * n) = u32::from_le_bytes(*dword);
            }
        } else {
            for (at, &byte) in (address..).zip(data) {
                let (dword, shift) = (self.dword(lane, at), 8 * (at % 4));
                *dword = *dword & !(0xff << shift) | u32::from(byte) << shift;
            }
        }
    }
}
