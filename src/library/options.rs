//! The launch and the settings of a simulation.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wavesim_compare::spec::{self, Arg, Array, View};
use wavesim_workloads::sweep::TIMELINE_WAVES;

use super::{Error, ErrorKind, Kernel, Result};
use crate::cli::{self, Settings};

/// A type that a buffer can hold.
pub trait Element: bytemuck::Pod + sealed::Named {}

mod sealed {
    pub trait Named {
        const NAME: &'static str;
    }
}

macro_rules! elements {
    ($($ty:ident)*) => {$(
        impl Element for $ty {}
        impl sealed::Named for $ty {
            const NAME: &'static str = stringify!($ty);
        }
    )*};
}

elements!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

/// The options of `wavesim run` and `wavesim compare`. A mistake in them is reported when they are used.
///
/// ```
/// let options = wavesim::Options::new().groups([64, 1, 1]).arg("n", 4096u32).buffer("x", &[1.5f32; 4096]).flag("--lds=1024");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    flags: Vec<String>,
    /// By argument: the element type's name, the bytes, and where in them a view points.
    buffers: BTreeMap<String, (String, bytes::Bytes, Option<View>)>,
    allocations: usize,
    cancel: Option<Arc<AtomicBool>>,
}

impl Options {
    /// Values, timing and checks, for one workgroup on chosen inputs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Any launch, simulation or comparison option of the command line, as one word: `--functional`, `--ulps=2`.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Workgroups in the grid.
    pub fn groups(self, [x, y, z]: [u32; 3]) -> Self {
        self.flag(format!("--groups={x},{y},{z}"))
    }

    /// Work-items in a workgroup.
    pub fn block(self, [x, y, z]: [u32; 3]) -> Self {
        self.flag(format!("--block={x},{y},{z}"))
    }

    /// A scalar for the argument with this position or name.
    pub fn arg<T: Element>(self, argument: impl Display, value: T) -> Self {
        // Hexadecimal gives the bits, so a NaN keeps its sign and payload.
        let bits = bytemuck::bytes_of(&value).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        self.flag(format!("--arg={argument}={}:{bits:#x}", T::NAME))
    }

    /// A copy of `contents` for the pointer argument with this position or name.
    pub fn buffer<T: Element>(self, argument: impl Display, contents: &[T]) -> Self {
        self.buffer_of(argument, T::NAME, bytemuck::cast_slice(contents).to_vec())
    }

    /// As [`buffer`](Self::buffer), from little-endian bytes of a type as `--arg` names it, such as `bf16`.
    pub fn buffer_of(mut self, argument: impl Display, element: &str, bytes: Vec<u8>) -> Self {
        self.buffers.insert(argument.to_string(), (element.to_owned(), bytes.into(), None));
        self
    }

    /// One piece of memory for several pointer arguments, or for one that does not point to its start.
    ///
    /// Each view is an argument, its element type as for [`buffer_of`](Self::buffer_of), and its offset in bytes.
    /// The [output](crate::Run::output) of any of them is the whole memory.
    pub fn views<'a>(mut self, bytes: Vec<u8>, views: impl IntoIterator<Item = (impl Display, &'a str, u64)>) -> Self {
        let (bytes, allocation) = (bytes::Bytes::from(bytes), self.allocations);
        self.allocations += 1;
        for (argument, element, offset) in views {
            let view = Some(View { allocation, offset });
            self.buffers.insert(argument.to_string(), (element.to_owned(), bytes.clone(), view));
        }
        self
    }

    /// Makes the call end soon after `flag` is set, with an error of the kind [`ErrorKind::NoAnswer`].
    pub fn cancel_on(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Does `work` on `kernels` with these settings, on the threads that they ask for.
    pub(super) fn perform<T: Send>(
        &self,
        kernels: &[&Kernel],
        work: impl FnOnce(&Settings) -> Result<T> + Send,
    ) -> Result<T> {
        let mut settings = cli::settings(&self.flags).map_err(Error::bad_input)?;
        let kernel_files = kernels.iter().filter_map(|kernel| kernel.file.as_ref());
        settings.files.clone().reads("the kernel", kernel_files).check().map_err(Error::of)?;
        for (argument, (element, bytes, view)) in &self.buffers {
            let element: spec::Element = element.parse().map_err(Error::bad_input)?;
            settings.spec.args.insert(
                argument.clone(),
                Arg::Array(Array { view: *view, ..Array::new(Some(element), bytes.clone()) }),
            );
        }
        settings.options.cancel.clone_from(&self.cancel);
        if let Some(timing) = &mut settings.options.timing {
            timing.timeline = TIMELINE_WAVES;
        }
        let result = settings.threads.install(|| Ok(work(&settings))).map_err(Error::bad_input)?;
        match self.cancel.as_ref().is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            true => Err(Error::new(ErrorKind::NoAnswer, "cancelled")),
            false => result,
        }
    }
}
