//! Groups of options that several commands share.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use wavesim_workloads::LaunchSpec;
use wavesim_workloads::spec::{Address, Arg, Dims, Fill, RegValue, Register};

#[derive(clap::Args)]
#[command(next_help_heading = "Launch")]
pub struct LaunchArgs {
    /// One of several kernels in a file
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Workgroups in the grid [default: 1]
    #[arg(long, value_name = "X[,Y,Z]")]
    groups: Option<Dims>,
    /// Work-items in a workgroup [default: from the metadata, else one wave]
    #[arg(long, value_name = "X[,Y,Z]")]
    block: Option<Dims>,
    /// Argument N (from 0, or its name): u32:1024, f16:1.5, f32[4096][:random|:zero|:iota], @file.npy, @file.bin
    #[arg(long = "arg", value_name = "N=SPEC", value_parser = assignment::<String, Arg>)]
    args: Vec<(String, Arg)>,
    /// Write that buffer afterwards, as .npy or as raw bytes
    #[arg(long, value_name = "N=FILE", value_parser = assignment::<String, PathBuf>)]
    dump: Vec<(String, PathBuf)>,
    /// Dynamic LDS for each workgroup
    #[arg(long, value_name = "BYTES")]
    lds: Option<u32>,
    /// Scratch for each work-item
    #[arg(long, value_name = "BYTES")]
    scratch: Option<u32>,
    /// The wave size, where the file does not say
    #[arg(long, value_name = "LANES", value_parser = PossibleValuesParser::new(["32", "64"]).try_map(|s| s.parse::<u32>()))]
    wave_size: Option<u32>,
    /// Initial s3, s[4:5], v7, vcc, exec, m0, scc or mode: a number, f32:1.5, or `id` for the work-item's index
    #[arg(long = "reg", value_name = "NAME=VALUE", value_parser = assignment::<Register, RegValue>)]
    regs: Vec<(Register, RegValue)>,
    /// Map a file's bytes, or a buffer such as f32[64], at an address
    #[arg(long, value_name = "ADDRESS=@FILE", value_parser = assignment::<Address, Arg>)]
    mem: Vec<(Address, Arg)>,
    /// What registers, LDS and scratch start as; with `zero`, nothing is inferred for a fragment [default: garbage]
    #[arg(long, value_name = "WITH", value_parser = ["garbage", "zero"])]
    fill: Option<String>,
    /// All of the above from a file; options override it
    #[arg(long, value_name = "FILE.ron")]
    launch: Option<PathBuf>,
}

impl LaunchArgs {
    pub fn spec(&self) -> anyhow::Result<LaunchSpec> {
        let file = self.launch.as_deref().map(LaunchSpec::read).transpose()?;
        Ok(file.unwrap_or_default().overridden_by(LaunchSpec {
            kernel: self.kernel.clone(),
            groups: self.groups,
            block: self.block,
            args: self.args.iter().cloned().collect(),
            dump: self.dump.iter().cloned().collect(),
            lds: self.lds,
            scratch: self.scratch,
            wave_size: self.wave_size,
            regs: self.regs.iter().copied().collect(),
            mem: self.mem.iter().cloned().collect(),
            fill: self.fill.as_ref().map(|with| if with == "zero" { Fill::Zero } else { Fill::Garbage }),
            ..LaunchSpec::default()
        }))
    }
}

/// Parses `KEY=VALUE`.
pub fn assignment<K: FromStr<Err: Display>, V: FromStr<Err: Display>>(text: &str) -> Result<(K, V), String> {
    let (key, value) = text.split_once('=').ok_or("there is no `=` in it")?;
    Ok((key.parse().map_err(|error| format!("{error}"))?, value.parse().map_err(|error| format!("{error}"))?))
}

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    /// Does `work` on that many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
        match self.threads {
            Some(threads) => rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build()?.install(work),
            None => work(),
        }
    }
}
