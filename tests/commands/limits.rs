//! Input past a limit is refused, and a long run says so.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::Folder;
use crate::kernels::scale;

fn folder() -> Folder {
    Folder::new().with("k.s", scale())
}

#[test]
fn a_grid_that_no_dispatch_can_hold_is_refused() {
    let suite = r#"(cases: [(both: (file: "k.s"), axes: {"groups": [4000000000]})])"#;
    let folder = folder().with("l.ron", "(groups: [1, 2147483649], block: [1, 2])").with("suite.ron", suite);
    for line in [
        "run k.s --groups 67108865",
        "check k.s --launch l.ron",
        "compare k.s k.s --after-groups 67108865",
        "compare k.s k.s --groups 100000000 --block 32 --after-block 64",
        "sweep suite.ron --json",
    ] {
        folder.run(line).expect(2).says("2^32");
    }
}

#[cfg(unix)]
#[test]
fn an_endless_input_is_refused() {
    for line in [
        "run /dev/zero",
        "run k.s --arg x=@/dev/zero",
        "run k.s --launch /dev/zero",
        "run k.s --model /dev/zero",
        "replay k.s /dev/zero",
        "sweep /dev/zero",
        "sweep /dev/zero k.s --json",
        "sweep --baseline /dev/zero",
        "sweep --merge /dev/zero",
    ] {
        folder().run(line).expect(2).says("256 MiB");
    }
}

#[test]
fn a_long_run_says_so_at_its_start() {
    let folder = folder();
    for (line, advice) in
        [("run k.s", "--sample"), ("check k.s", "--sample"), ("compare k.s k.s --functional", "--groups")]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavesim"));
        command
            .args(line.split(' '))
            .args(["--groups", "60000000,1000", "--threads", "1"])
            .current_dir(folder.path(""));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(child.stderr.take().unwrap()).lines().next();
        child.kill().and_then(|()| child.wait()).unwrap();
        let first = first.unwrap().unwrap();
        assert!(first.contains("may take") && first.contains(advice), "{first}");
    }
    assert_eq!(folder.run("run k.s --groups 100").expect(0).stderr, "");
}

#[test]
fn a_text_past_the_limit_is_refused_unread() {
    let folder = folder();
    std::fs::File::create(folder.path("huge.s")).unwrap().set_len(257 << 20).unwrap();
    folder.run("run huge.s").expect(2).says("larger than the limit of 256 MiB");
}
