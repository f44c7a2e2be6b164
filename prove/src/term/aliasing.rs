//! Whether two accesses can touch the same byte, as far as the forms of their addresses show.
//!
//! An instruction accesses memory in all its lanes at once, so two may change places only if *any* lane of the one
//! misses *any* lane of the other. What is uniform cancels in the difference of two addresses. What is not may differ,
//! even if it is the same term.

use super::sum::Linear;
use super::table::Call;
use super::{Space, Term, mask};

/// The bytes that each lane accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub space: Space,
    pub address: Term,
    pub bytes: u32,
}

impl Place {
    pub fn misses(self, other: Place) -> bool {
        if self.space != other.space {
            return self.space != Space::Flat && other.space != Space::Flat;
        }
        if let (Some(a), Some(b)) = (self.address.pointer(), other.address.pointer())
            && a != b
        {
            let may_overlap = a.is_shared && b.is_shared && a.element.zip(b.element).is_none_or(|(a, b)| a == b);
            return self.space == Space::Global && !may_overlap;
        }
        let is_private = self.space == Space::Private;
        let call = Call::Disjoint([self.address, other.address], [self.bytes, other.bytes], is_private);
        self.space != Space::Flat && call.or_else(|| self.keeps_distance(other, is_private).into()) == Term::TRUE
    }

    fn keeps_distance(self, other: Place, is_same_lane: bool) -> bool {
        let width = self.address.width();
        let [a, b] = [self, other].map(|place| Linear::of(place.address));
        let (mut shared, mut varying) = (Linear::zero(width), Vec::new());
        for (linear, sign) in [(&a, 1), (&b, u64::MAX)] {
            for &(term, factor) in &linear.addends {
                match is_same_lane || term.is_uniform() {
                    true => shared.add(term, factor.wrapping_mul(sign)),
                    false => varying.push((term, factor.wrapping_mul(sign))),
                }
            }
        }
        // The difference is `offset` and a multiple of `stride`, from `least` to `most`, before it wraps.
        let signed = |value: u64| i128::from((value << (64 - width)) as i64 >> (64 - width));
        let offset = signed(a.constant.wrapping_sub(b.constant));
        let (mut least, mut most, mut stride) = (offset, offset, 0);
        for &(term, factor) in varying.iter().chain(&shared.addends) {
            let reach = signed(factor) * i128::from(term.bound());
            (least, most) = (least.saturating_add(reach.min(0)), most.saturating_add(reach.max(0)));
            stride = gcd(stride, signed(factor).unsigned_abs() << term.zeros().trailing_ones().min(32));
        }
        let (own, others, half) = (i128::from(self.bytes), i128::from(other.bytes), i128::from(mask(width) / 2));
        let wraps = least < -half || most > half;
        if !wraps && (least >= others || most <= -own) {
            return true;
        }
        // Wrapping keeps only the power of two in a stride.
        let stride = if wraps { gcd(stride, 1 << width) } else { stride } as i128;
        stride != 0 && (others..=stride - own).contains(&offset.rem_euclid(stride))
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
