//! `asm` and `disasm`, as a user runs them.

mod common;

use common::Folder;

const LOOP: &str = "again:\nv_add_f32 v0, 1.0, v1\ns_cbranch_scc1 again\n";
const LOOP_BYTES: [u8; 8] = [0xf2, 0x02, 0x00, 0x06, 0xfe, 0xff, 0xa2, 0xbf];

#[test]
fn text_becomes_bytes_and_comes_back() {
    let folder = Folder::new().with("loop.s", LOOP);
    folder.run("asm loop.s").expect(0).says("v_add_f32_e32 v0, 1.0, v1").says("[0xf2,0x02,0x00,0x06]");
    folder.run("asm loop.s -o loop.bin").expect(0);
    assert_eq!(folder.read("loop.bin"), LOOP_BYTES);
    folder.run("disasm loop.bin").expect(0).says("s_cbranch_scc1 .L0");
    folder.run("disasm loop.bin -o again.s").expect(0);
    folder.run("asm again.s -o again.bin").expect(0);
    assert_eq!(folder.read("again.bin"), LOOP_BYTES);
}

#[test]
fn hexadecimal_is_read_for_the_wave_size_given() {
    Folder::new()
        .run_with(&["disasm", "-", "--wave-size", "64"], b"7C940300")
        .expect(0)
        .says("v_cmp_eq_u32_e32 vcc, v0, v1");
}

#[test]
fn a_disassembled_kernel_equals_the_original() {
    let folder = Folder::new().with("softmax.s", include_str!("../workloads/corpus/assembly/softmax.s"));
    assert_eq!(folder.run("disasm --list softmax.s").expect(0).stdout, "softmax\n");
    folder.run("disasm softmax.s -o again.s").expect(0);
    assert_eq!(folder.run("compare softmax.s again.s --json").expect(0).json()["verdict"], "equal");
    folder.run("asm softmax.s -o code.bin").expect(0).says("without descriptors");
}

#[test]
fn bad_input_leaves_the_output_alone() {
    let folder = Folder::new().with("bad.s", "v_nop\nv_nopp\n").with("odd.bin", [1, 2, 3]).with("out", "kept");
    folder.run("asm bad.s -o out").expect(2).says("bad.s:2").says("did you mean `v_nop`?");
    folder.run("disasm odd.bin -o out").expect(2).says("not a whole number of dwords");
    assert_eq!(folder.read("out"), b"kept");
}
