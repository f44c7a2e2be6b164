//! The addresses that the buffer intrinsics access.

use num_bigint::BigUint;
use wavesim_llvm::ir::AtomicOp;

use crate::outcome::{Result, Stop};
use crate::value::{Value, regroup};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferOp {
    Load,
    ScalarLoad,
    Store,
    Update(AtomicOp),
    Exchange,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BufferAccess {
    pub op: BufferOp,
    has_index: bool,
}

impl BufferAccess {
    /// Returns `None` for any other intrinsic, and for those that convert between formats.
    pub fn named(name: &str) -> Option<BufferAccess> {
        let (kind, op) = name.strip_prefix("amdgcn.")?.split_once(".buffer.")?;
        let op = match (kind.trim_end_matches(".ptr"), op, op.strip_prefix("atomic.")) {
            ("s", "load", _) => BufferOp::ScalarLoad,
            ("raw" | "struct", "load", _) => BufferOp::Load,
            ("raw" | "struct", "store", _) => BufferOp::Store,
            ("raw" | "struct", _, Some("cmpswap")) => BufferOp::Exchange,
            ("raw" | "struct", _, Some(op)) => BufferOp::Update(match op {
                "swap" => AtomicOp::Xchg,
                "smin" => AtomicOp::Min,
                "smax" => AtomicOp::Max,
                "inc" => AtomicOp::UIncWrap,
                "dec" => AtomicOp::UDecWrap,
                other => AtomicOp::from_keyword(other)?,
            }),
            _ => return None,
        };
        Some(BufferAccess { op, has_index: kind.starts_with("struct") })
    }

    /// The global address of an access. Returns `None` if it is out of range, and so reads zeros and stores nothing.
    pub fn address(self, operands: &[&Value], bytes: u64) -> Result<Option<u64>> {
        let data = match self.op {
            BufferOp::Load | BufferOp::ScalarLoad => 0,
            BufferOp::Store | BufferOp::Update(_) => 1,
            BufferOp::Exchange => 2,
        };
        let [resource, offsets @ .., _policy] = operands.get(data..).unwrap_or_default() else {
            return Err(Stop::unknown("a buffer intrinsic with these operands"));
        };
        if operands.iter().any(|operand| operand.is_empty()) || ![1, 4].contains(&resource.len()) {
            return Err(Stop::unknown("a buffer intrinsic with these operands"));
        }
        let resource = regroup(resource, 128 / resource.len() as u32, 128);
        let resource = Resource::new(resource[0].decide("takes its buffer from")?);
        let offsets = offsets.iter().map(|offset| offset[0].decide_u64("takes its offset from"));
        let offsets = offsets.collect::<Result<Vec<u64>>>()?;
        let (index, offsets) = offsets.split_at(usize::from(self.has_index).min(offsets.len()));
        let address = resource.address(index.first().copied(), offsets.iter().sum(), bytes)?;
        // The scalar offset takes no part in the check of the range on every chip.
        match address.is_none() && offsets.get(1).is_some_and(|&scalar| scalar != 0) {
            true => Err(near_the_end()),
            false => Ok(address),
        }
    }
}

/// A buffer descriptor.
pub(crate) struct Resource([u64; 2]);

impl Resource {
    pub fn new(bits: &BigUint) -> Resource {
        let mut words = bits.iter_u64_digits();
        Resource([(); 2].map(|()| words.next().unwrap_or(0)))
    }

    fn field(&self, start: usize, width: u32) -> u64 {
        self.0[start / 64] >> (start % 64) & ((1 << width) - 1)
    }

    /// Only plain buffers are known, and only accesses that every way of checking the range agrees on.
    pub fn address(&self, index: Option<u64>, offset: u64, bytes: u64) -> Result<Option<u64>> {
        const RAW_CHECK: u64 = 3;
        let (base, stride, records) = (self.field(0, 48), self.field(48, 14), self.field(64, 32));
        let (swizzle, format, adds_lane) = (self.field(62, 2), self.field(108, 6), self.field(119, 1));
        if swizzle != 0 || format == 0 || adds_lane != 0 || self.field(126, 2) != 0 {
            return Err(Stop::undecided("accesses a buffer that is swizzled or has no valid format"));
        }
        let (start, check) = (index.unwrap_or(0) * stride + offset, self.field(124, 2));
        match () {
            _ if start + bytes <= records
                && index.unwrap_or(0) < records
                && (check != 0 || offset + bytes <= stride) =>
            {
                Ok(Some(base + start))
            }
            _ if check == RAW_CHECK && stride == 0 && (records..1 << 31).contains(&offset) => Ok(None),
            _ => Err(near_the_end()),
        }
    }
}

fn near_the_end() -> Stop {
    Stop::undecided("accesses a buffer where the result depends on how its range is checked")
}
