//! The three benchmark kernels give the outputs and instruction counts that were found without wavesim.

use std::process::Command;

use sha2::{Digest, Sha256};
use wavesim_testkit::{pipe, root, tool};

use crate::common::Folder;

fn input(seed: u32, count: u32) -> Vec<u8> {
    let element = |i: u32| ((i + (seed << 24)).wrapping_mul(2_654_435_761) >> 8) as f32 / (1 << 23) as f32 - 1.0;
    (0..count).flat_map(|i| element(i).to_le_bytes()).collect()
}

fn check(name: &str, floats: u32, launch: &str, instructions: u64, hash: &str) {
    let Some(clang) = tool("clang-22") else { return };
    let source = root().join(format!("benches/kernels/{name}.cl"));
    let flags = "-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1100 -mcumode -nogpulib -O3 -w -S -o -";
    let assembly = pipe(Command::new(clang).args(flags.split(' ')).arg(source), b"");
    let folder =
        Folder::new().with("kernel.s", assembly).with("x.bin", input(1, floats)).with("y.bin", input(2, floats));

    for mode in ["--functional", "--no-check"] {
        let line = format!("run kernel.s {mode} --json --arg 0=f32[{floats}]:zero --dump 0=out.bin {launch}");
        assert_eq!(folder.run(&line).expect(0).json()["instructions"], instructions, "{mode}");
        let digest = Sha256::digest(folder.read("out.bin"));
        assert_eq!(digest[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>(), hash, "{mode}");
    }
}

#[test]
fn alu() {
    check("alu", 1024, "--groups 4 --arg 1=u32:1000", 800_736, "9efafcbc25c2880e");
}

#[test]
fn sgemm() {
    check("sgemm", 65_536, "--groups 4,4 --arg 1=@x.bin --arg 2=@y.bin --arg 3=u32:256", 751_872, "d96462371854dd05");
}

#[test]
fn stream() {
    check("stream", 262_144, "--groups 1024 --arg 1=@x.bin --arg 2=@y.bin", 180_224, "0165820cfbcf5b4e");
}
