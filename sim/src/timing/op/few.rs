//! A short list without allocation.

/// What does not fit is dropped.
#[derive(Clone, Copy, Debug)]
pub(in crate::timing) struct Few<T, const N: usize> {
    items: [T; N],
    len: u8,
}

impl<T: Copy + Default, const N: usize> FromIterator<T> for Few<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Few { items: [T::default(); N], len: 0 };
        for (place, item) in few.items.iter_mut().zip(items) {
            *place = item;
            few.len += 1;
        }
        let first = few.items[0];
        few.items[few.len.into()..].fill(first);
        few
    }
}

impl<T, const N: usize> Few<T, N> {
    /// With the first item repeated to fill the room.
    #[inline(always)]
    pub fn padded(&self) -> &[T; N] {
        &self.items
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.into()
    }
}

impl<T, const N: usize> std::ops::Deref for Few<T, N> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len).min(N)]
    }
}
