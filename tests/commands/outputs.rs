//! No output replaces an input or another output.

use crate::common::Folder;
use crate::kernels::scale;

fn folder() -> Folder {
    let folder =
        Folder::new().with("k.s", scale()).with("b.s", scale()).with("x.bin", [0; 256]).with("y.bin", [1; 256]);
    let model = folder.run("model").stdout;
    let suite = r#"(cases: [(both: (file: "k.s"), launch_file: "l.ron")])"#;
    folder.with("m.ron", model).with("l.ron", r#"(args: {"x": "@x.bin"})"#).with("suite.ron", suite)
}

/// Asserts that the command is refused, and changes no file.
#[track_caller]
fn refused(folder: &Folder, line: &str, complaint: &str) {
    let contents = || {
        let entries = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
        entries.map(|path| (std::fs::read(&path).ok(), path)).collect::<std::collections::BTreeSet<_>>()
    };
    let before = contents();
    folder.run(line).expect(2).says(complaint);
    assert!(before == contents(), "`{line}` changed a file");
}

#[test]
fn no_output_replaces_an_input() {
    let folder = folder().with("both.ron", r#"(dump: {"y": "both.ron"})"#);
    for (line, input) in [
        ("run k.s --dump y=k.s", "the kernel"),
        ("run k.s --trace ./k.s", "the kernel"),
        ("check b.s k.s --dump y=k.s", "the kernel"),
        ("compare k.s b.s --dump y=b.s", "the kernel"),
        ("asm k.s -o k.s", "the kernel"),
        ("disasm k.s -o k.s", "the kernel"),
        ("run k.s --launch both.ron", "the launch file"),
        ("run k.s --model m.ron --trace m.ron", "the model"),
        ("run k.s --launch l.ron --trace x.bin", "the data of `x`"),
        ("run k.s --arg x=@x.bin --arg y=@y.bin --dump y=x.bin", "the data of `x`"),
        ("run k.s --mem 0x1000=@x.bin --dump y=x.bin", "the data of `0x1000`"),
        ("sweep suite.ron --force --save-baseline suite.ron", "the suite"),
        ("sweep suite.ron --force --save-baseline out/../k.s --out out", "an input of the sweep"),
        ("sweep suite.ron --force --save-baseline l.ron", "an input of the sweep"),
        ("sweep suite.ron --force --save-baseline x.bin", "an input of the sweep"),
    ] {
        refused(&folder, line, &format!("would replace {input}"));
    }
    for side in ["old", "new"] {
        std::fs::create_dir(folder.path(side)).unwrap();
    }
    let folder = folder.with("old/k.s", scale()).with("new/k.s", scale()).with("old/alone.s", "s_nop 0");
    refused(&folder, "sweep old new --force --save-baseline old/alone.s", "would replace an input");
    refused(&folder.with("index.html", scale()), "run index.html --report . --force", "would replace the kernel");
}

#[cfg(unix)]
#[test]
fn links_and_standard_input_lead_to_the_same_file() {
    let folder = folder();
    std::os::unix::fs::symlink("k.s", folder.path("soft.s")).unwrap();
    std::fs::hard_link(folder.path("k.s"), folder.path("hard.s")).unwrap();
    for line in ["asm k.s -o soft.s", "asm soft.s -o k.s", "asm k.s -o hard.s"] {
        refused(&folder, line, "would replace the kernel");
    }
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wavesim"));
    command.args(["asm", "-", "-o"]).arg(folder.path("k.s")).stdin(std::fs::File::open(folder.path("k.s")).unwrap());
    assert_eq!(command.output().unwrap().status.code(), Some(2));
    assert_eq!(folder.read("k.s"), scale().as_bytes());
    folder.run("run k.s --trace /dev/null --dump y=/dev/null").expect(0);
}

#[test]
fn two_outputs_may_not_share_a_file() {
    for line in [
        "run k.s --arg x=f32[64] --dump x=new.bin --dump y=./new.bin",
        "run k.s --dump y=new.csv --trace new.csv",
        "run k.s --report out --trace out/index.html",
        "sweep suite.ron --out out --save-baseline out/results.json",
        "sweep suite.ron --out out --save-baseline out/shard-1-of-1.journal",
    ] {
        refused(&folder(), line, "would both write");
    }
    refused(&folder(), "check k.s b.s --dump y=new.bin", "would all write one dump");
}

#[test]
fn a_dump_may_replace_its_own_data_under_any_name_of_the_argument() {
    let folder = folder();
    folder.run("run k.s --arg x=@x.bin --arg y=@y.bin --arg n=i32:64 --arg scale=f32:1 --dump 1=y.bin").expect(0);
    assert_eq!(folder.read("y.bin"), [0; 256]);
}

#[test]
fn a_kernel_is_transformed_in_place_only_if_nothing_is_lost() {
    let mir = include_str!("../../workloads/reproducers/subreg-to-reg.mir");
    let folder = folder()
        .with("saxpy.s", include_str!("../../workloads/corpus/assembly/saxpy.s"))
        .with("unused.s", format!("unused:\ns_setpc_b64 s[30:31]\n.p2align 8\n{}", scale()))
        .with("k.mir", mir);
    folder.run("transform saxpy.s --passes schedule -o saxpy.s").expect(0);
    refused(&folder, "transform unused.s --passes schedule -o unused.s", "would be lost");
    refused(&folder, "transform k.mir --emit asm -o k.mir", "would be lost");
    folder.run("transform k.mir --passes coalesce -o k.mir").expect(0);
}

#[test]
fn the_library_refuses_the_same() {
    let folder = folder();
    let kernel = wavesim::Kernel::open(folder.path("k.s")).unwrap();
    let options = wavesim::Options::new().dump("y", folder.path("k.s"));
    assert!(wavesim::run(&kernel, &options).unwrap_err().to_string().contains("would replace the kernel"));
    assert_eq!(folder.read("k.s"), scale().as_bytes());
}
