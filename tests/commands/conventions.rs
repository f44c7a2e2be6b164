//! What every command does alike: help, exit statuses, pipes and messages.

use std::process::{Command, Stdio};

use crate::common::{Folder, wavesim};
use crate::kernels::scale;
use crate::pair;

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let folder = pair(&scale(), &scale().replace("cmpx_gt_i32", "cmpx_gt_u32"));
    let [one, three] =
        [1, 3].map(|threads| folder.run(&format!("compare a.s b.s --json --threads {threads}")).expect(1).stdout);
    assert_eq!(one, three);
}

#[test]
fn a_dash_is_standard_input() {
    let done = Folder::new().run_with(&["compare", "-", "--passes", "tighten-waits"], scale().as_bytes());
    done.expect(0).says("<stdin>");
}

#[test]
fn a_report_fits_a_screen_and_has_no_colour_in_a_pipe() {
    let done = pair(&scale(), &scale().replace("v_mul_f32 v2, s9, v2", "v_mul_f32 v2, v2, s9")).run("compare a.s b.s");
    assert!(done.stdout.lines().count() <= 45 && done.stdout.lines().all(|line| line.len() <= 120), "{}", done.stdout);
    assert!(done.stdout.starts_with("equal: ") && !done.stdout.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavesim"));
    let output = command.arg("model").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}

#[test]
fn mistyped_names_get_a_suggestion() {
    wavesim(&["compair"]).expect(2).says("compare");
    wavesim(&["reproducers", "silu-gat"]).expect(2).says("did you mean `silu-gate`?");
    wavesim(&["model", "--model", "w790"]).expect(2).says("did you mean `w7900`?");
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    for command in
        "run check compare transform live validate bisect reduce fuzz sweep reproducers replay asm disasm model"
            .split(' ')
    {
        wavesim(&[command, "--help"]).expect(0).says("Examples:");
    }
    wavesim(&["completions", "bash"]).expect(0).says("--writeback");
}

#[test]
fn a_printed_model_is_read_back() {
    let folder = pair(&scale(), "").with("m.ron", wavesim(&["model", "--model", "w7900"]).expect(0).stdout);
    let [named, from_file] =
        ["w7900", "m.ron"].map(|model| folder.run(&format!("run a.s --json --model {model}")).expect(0).stdout);
    assert_eq!(named, from_file);
}

/// `cargo install --git` searches every folder that is not hidden, and refuses a choice of programs.
#[test]
fn the_repository_has_one_program_to_install() {
    fn programs(folder: &std::path::Path) -> usize {
        let manifest = std::fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        let own =
            manifest.contains("[[bin]]") || folder.join("src/main.rs").exists() || folder.join("src/bin").exists();
        let searched = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap()).filter(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            entry.file_type().unwrap().is_dir() && !name.starts_with('.') && name != "target"
        });
        usize::from(own) + searched.map(|entry| programs(&entry.path())).sum::<usize>()
    }
    assert_eq!(programs(&wavesim_testkit::root()), 1);
}
