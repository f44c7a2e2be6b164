//! Code as it is copied from reports, terminals, tests and other tools.

use wavesim_isa::paste::{self, Selection};
use wavesim_isa::{Program, WaveSize};

use crate::assembly::{callee, find};
use crate::{instructions, llvm, load, program, refusal};

const LOOP: &str = "\
.LBB0_1:
\tv_add_nc_u32_e32 v1, 0x1234, v1
\ts_add_i32 s2, s2, -1
\ts_cmp_lg_u32 s2, 0
\ts_cbranch_scc1 .LBB0_1
\ts_endpgm
";

/// Asserts that a paste is the program `plain`, branches included.
#[track_caller]
fn reads_as(pasted: &str, plain: &str) -> Program {
    let (read, expected) = (program(pasted), program(plain));
    assert_eq!(instructions(&read), instructions(&expected), "{pasted}");
    read
}

#[track_caller]
fn is_refused(pasted: &str, start: &str) {
    let message = refusal(pasted);
    assert!(message.starts_with(start), "{message}");
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index + 8, line) + "\n").collect()
}

fn quoted(text: &str) -> String {
    each_line(text, |_, line| format!("> {line}"))
}

fn numbered(text: &str) -> String {
    each_line(text, |number, line| format!("{number:6}\t{line}"))
}

#[test]
fn wrappers_come_off_in_any_order_and_lines_keep_their_numbers() {
    let wrappers: [fn(&str) -> String; 11] = [
        quoted,
        numbered,
        |text| each_line(text, |number, line| format!("{number}:{line}")),
        |text| each_line(text, |number, line| format!("{number:3} | {line}")),
        |text| each_line(text, |number, line| format!("out/k.s:{number}:{line}")),
        |text| format!("Ann wrote:\n{}\nThanks", quoted(text)),
        |text| format!("It hangs:\n```asm\n{text}```\n"),
        |text| format!("ann@box:~/llvm$ llc k.ll -o -\n{text}ann@box:~/llvm$ \n"),
        |text| format!("$ ls\nk.s\n$ cat k.s\n{text}"),
        |text| text.replace('>', "&gt;").replace('\t', "&nbsp;"),
        |text| text.replace([' ', '\t'], "\u{a0}"),
    ];
    for (inner, wrap_inner) in wrappers.iter().enumerate() {
        // Two fences cannot nest, and a prompt is not printed by a command.
        for (_, wrap_outer) in wrappers.iter().enumerate().filter(|(outer, _)| *outer != inner || inner < 2) {
            let pasted = wrap_outer(&wrap_inner(LOOP));
            let line = reads_as(&pasted, LOOP).code[0].line.unwrap() as usize;
            assert!(pasted.lines().nth(line - 1).unwrap().contains("0x1234"), "{pasted}");
        }
    }
    reads_as(&quoted(&quoted(&format!("```\n{}```", numbered(LOOP)))), LOOP);
}

#[test]
fn valid_assembly_is_not_taken_for_a_paste() {
    assert_eq!(program("1: v_nop\n2: s_cbranch_scc0 1b").code[1].target, Some(0));
    assert_eq!(program("1:v_nop\n2:1:\n3:s_cbranch_scc0 1b").code[1].target, Some(1));
    for comment in ["/*\n- v_nop is slow\n> so it is\n*/", "; CHECK-NEXT: s_nop 3", "; see f(int):"] {
        assert!(reads_as(&format!("{comment}\n{LOOP}"), LOOP).notes.is_empty());
    }
}

#[test]
fn code_that_may_be_missing_is_never_passed_over() {
    assert!(program("3:v_nop\n9:s_endpgm").notes[0].contains("jump from 3 to 9"));
    is_refused("3:v_nop\n--\n9-s_endpgm", "test:2: this is the output of grep");
    is_refused("> v_nop\nWhy this?\n> s_endpgm", "test:1: this is a quote");
    is_refused("> v_nop\ns_nop 0", "test:1: this is a quote");
    is_refused("$ cat a.s\nv_nop\n$ cat b.s\nv_nop", "test:3: this is a terminal session");
    for cut in ["v_nop", "EXT: v_nop"] {
        is_refused(&format!("{cut}\n; A-NEXT: s_endpgm"), "test:1: these FileCheck lines start within a line");
    }
    assert!(program("; A-NEXT: v_nop\ns_nop 0\n; A-NEXT: v_nop").notes[0].contains("taken as comments"));
    assert!(refusal("e01600 <+0>: v_nop\n0x7fe01604 <+4>: s_endpgm").starts_with("test:1: "));
    is_refused("> v_nop\n> ...\n> v_nop", "test:2: `...` marks code");
    is_refused("; A-NEXT: v_nop\n; ...\n; A-NEXT: v_nop", "test:2: `...` marks code");
}

#[test]
fn demangled_names_are_read_wherever_they_stand() {
    let names = [
        "scale(float*, float const*)",
        "void ns::fill<float, 4, std::pair<int, int> >(float*) ",
        "(anonymous namespace)::step(int)",
        "run(int)::{lambda(int)#1}::operator()(int) const",
        "Vec::operator<<(int) [clone .constprop.0]",
    ];
    for name in names.map(str::trim) {
        let text = format!(
            "main(int):  ; @main(int)\n s_getpc_b64 s[0:1]\n s_add_u32 s0, s0, {name}@rel32@lo+4\n \
             s_addc_u32 s1, s1, {name}@rel32@hi+12\n s_swappc_b64 s[30:31], s[0:1]\n s_endpgm\n\
             {name}: # @{name}\n v_nop\n s_setpc_b64 s[30:31]\n"
        );
        let expected = name.replace(" [clone .constprop.0]", ".constprop.0");
        assert_eq!(callee(&program(&text), 3), Some(expected.as_str()));
    }
    let external = program("s_add_u32 s0, s0, ns::table<int, 2>@rel32@lo+4");
    assert!(external.notes[0].contains("`ns::table<int, 2>`"));
    assert_eq!(program("\"f(int, int)\":\ns_endpgm").name, "f(int, int)");
}

#[test]
fn a_demangled_kernel_keeps_its_descriptor_and_metadata() {
    let plain = load(crate::assembly::KERNEL).program(Some("scale")).unwrap();
    let name = "void ns::scale<1, 2>(float*, int)";
    let text = crate::assembly::KERNEL.replace("scale.kd", "NAME [clone .kd]").replace("scale.cl", "k.cl");
    let read = load(text.replace("scale", "NAME").replace("NAME", name)).program(Some(name)).unwrap();
    assert_eq!((instructions(&read), read.descriptor()), (instructions(&plain), plain.descriptor()));
    assert_eq!(read.metadata().unwrap().arguments, plain.metadata().unwrap().arguments);
}

#[test]
fn a_debuggers_listing_keeps_its_branches() {
    let gdb = "\
(gdb) disassemble /rs
Dump of assembler code for function count<int>(int*):
./count.hip:
7\t  for (; n; n--)
8\t    x += 0x1234;
   0x00007ffff7e01600 <+0>:\tff 02 02 4a 34 12 00 00\tv_add_nc_u32_e32 v1, 0x1234, v1
=> 0x00007ffff7e01608 <+8>:\t8102c102\ts_add_i32 s2, s2, -1

7\t  for (; n; n--)
   0x00007ffff7e0160c <+12>:\t02 80 07 bf\ts_cmp_lg_u32 s2, 0
   0x00007ffff7e01610 <+16>:\tfb ff a2 bf\ts_cbranch_scc1 65531  # 0x7ffff7e01600 <count<int>(int*)>
   0x00007ffff7e01614 <+20>:\t00 00 b0 bf\ts_endpgm
End of assembler dump.
(gdb) ";
    assert_eq!(reads_as(gdb, LOOP).name, "count<int>(int*)");
    let edited = program(gdb.replace("=> ", "v_nop\n=> "));
    assert_eq!((edited.code.len(), edited.code[4].target), (6, Some(0)));
    let lldb = "\
(lldb) disassemble
k.hsaco`count:
    0x1600 <+0>:  v_add_nc_u32_e32 v1, 0x1234, v1
->  0x1608 <+8>:  s_add_i32 s2, s2, -1
    0x160c <count+12>: s_cmp_lg_u32 s2, 0
    0x1610: s_cbranch_scc1 0x1600 <count>
    0x1614 <+20>: s_endpgm ; the end";
    reads_as(lldb, LOOP);
    is_refused(&lldb.replace("->", "vnop\n->"), "test:4: unknown instruction `vnop`");
    is_refused(&gdb.replace("0160c <+12>", "01700 <+256>"), "test:10: the debugger's listing does not go on");
}

#[test]
fn every_form_of_objdump_gives_the_objects_code() {
    let caller = "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, _Z1gii@rel32@lo+4\ns_addc_u32 s1, s1, _Z1gii@rel32@hi+12\n";
    let text = format!(
        "f:\n{caller}s_swappc_b64 s[30:31], s[0:1]\n{LOOP}.section .text.g,\"ax\"\n.globl _Z1gii\n_Z1gii:\n\
         .rept 12\nv_nop\n.endr\ns_setpc_b64 s[30:31]\n.rodata\n.long 1, 2"
    );
    let Some(object) = llvm::object(&text, WaveSize::Wave32) else { return };
    let forms = ["-dr", "-drt", "-dx", "-Dr", "-drC", "-rSl", "-dr --symbolize-operands", "-dr --no-show-raw-insn"];
    for flags in forms {
        let flags: Vec<_> = flags.split(' ').chain(["in"]).collect();
        let listing = String::from_utf8(llvm::run("llvm-objdump-22", &flags, &[("in", &object)]).unwrap()).unwrap();
        let read = reads_as(&listing, &text);
        assert!(callee(&read, find(&read, wavesim_isa::Opcode::s_swappc_b64)).is_some(), "{listing}");
    }
    let flags = ["-triple=amdgcn", "-mcpu=gfx1100", "-show-encoding", "in"];
    let encodings = llvm::run("llvm-mc-22", &flags, &[("in", text.as_bytes())]).unwrap();
    reads_as(&String::from_utf8(encodings).unwrap(), &text);
}

#[test]
fn a_mesa_dump_is_read_from_its_disassembly() {
    let dump = "\
shader: MESA_SHADER_COMPUTE
After RA:
BB0
\ts_endpgm

Compute Shader
disasm:
BB0:
\ts_nop 0                                 ; bf800000
\t(then repeated 2 times)
BB3:
\tv_add_nc_u32_e32 v1, 0x1234, v1         ; 4a0202ff 00001234
\ts_cbranch_scc1 BB3                      ; bfa2fffd
\ts_endpgm                                ; bfb00000

/* constant data */
[000000] 3f800000 40000000

*** SHADER STATS ***
SGPRs: 128
VGPRs: 12
";
    let plain = "s_nop 0\ns_nop 0\ns_nop 0\na: v_add_nc_u32 v1, 0x1234, v1\ns_cbranch_scc1 a\ns_endpgm";
    assert_eq!(reads_as(dump, plain).code[3].line, Some(12));
    is_refused(&dump.repeat(2), "test:28: a second shader");
    is_refused("(then repeated 2 times)", "test:1: there is no instruction before");
}

#[test]
fn an_rga_listing_gives_its_wave_size_and_spellings() {
    let listing = "\
; -------- Disassembly --------------------
shader main
  asic(GFX11)
  type(CS)
  sgpr_count(6)
  wave_size(64)
                                              // s_ps_state in s0
  v_and_b32     v0, lit(0x000003ff), v0       // 000000000000: 360000FF 000003FF
  v_cmpx_gt_u32  exec, s0, v0                 // 000000000008: 7D980000
  s_cbranch_execz  label_0018                 // 00000000000C: BFA50002
  v_dot4_i32_iu8  v1, v2, neg_lo(v3), v1      // 000000000010: CC164001 5C060702
label_0018:
  s_endpgm                                    // 000000000018: BFB00000
  s_code_end                                  // 00000000001C: BF9F0000
end
SGPRs: 6
";
    let plain = "v_and_b32 v0, 0x3ff, v0\nv_cmpx_gt_u32 s0, v0\ns_cbranch_execz a\n\
                 v_dot4_i32_iu8 v1, v2, v3, v1 neg_lo:[0,1,0]\na: s_endpgm";
    assert_eq!(reads_as(listing, plain).wave_size, WaveSize::Wave64);
    for start in ["asic(", "v_and_b32"] {
        reads_as(&listing[listing.find(start).unwrap()..listing.find("SGPRs").unwrap()], plain);
    }
    is_refused(&listing.replace("GFX11", "GFX10_3"), "test:3: this RGA listing is for GFX10_3");
    assert!(refusal(listing.replace("lit(", "odd(")).ends_with("beside it are `v_and_b32_e32 v0, 0x3ff, v0`"));
}

const TEST: &str = "\
; RUN: llc -mcpu=gfx1030 < %s | FileCheck -check-prefixes=GCN,GFX10 %s
; RUN: llc -mcpu=gfx1100 < %s \\
; RUN:   | FileCheck --check-prefix=GCN --check-prefix GFX11 %s
; GCN-LABEL: {{^}}f:
; GCN:       ; %bb.0: ; {{.*}}
; GFX10-NEXT:  s_nop 10
; GFX11-NEXT:  ds_load_b32 v0, v1
; GFX11-SAME:  offset:4{{$}}
; GCN-EMPTY:
; GCN-NEXT:    s_endpgm
";

fn checked(text: &str, check_prefix: &str, function: Option<&str>) -> Result<String, String> {
    let code = paste::unwrap("test", text, Selection { check_prefix: Some(check_prefix), function });
    code.map(|code| code.text.into_owned()).map_err(|error| error.to_string())
}

#[test]
fn the_prefixes_of_one_run_are_read_together() {
    let gfx11 = "ds_load_b32 v0, v1 offset:4\ns_endpgm";
    let read = reads_as(TEST, gfx11);
    assert_eq!((read.name.as_str(), read.code[0].line), ("f", Some(7)));
    assert_eq!(read.notes, ["the FileCheck lines of GCN,GFX11 were read"]);
    reads_as(&checked(TEST, "GFX10", None).unwrap(), "s_nop 10\ns_endpgm");
    assert!(checked(TEST, "GFX12", None).unwrap_err().contains("no FileCheck lines for `GFX12`"));

    let without_runs = &TEST[TEST.find("; GCN-LABEL").unwrap()..];
    is_refused(without_runs, "test: the FileCheck lines have several prefixes");
    assert!(checked(without_runs, "GFX11", None).unwrap_err().contains("--check-prefix GCN,GFX11"));
    reads_as(&checked(without_runs, "GCN,GFX11", None).unwrap(), gfx11);
}

#[test]
fn one_function_of_a_test_is_read() {
    let text = "; A-LABEL: f:\n; A-NEXT: s_nop 1\n; A-LABEL: g:\n; A-NEXT: s_nop 2\n";
    is_refused(text, "test: the FileCheck lines cover several functions; choose one with --kernel: f, g");
    reads_as(&checked(text, "A", Some("g")).unwrap(), "s_nop 2");
    reads_as("define void @f() {\n; A-LABEL: f:\n; A-NEXT: s_nop 1\n", "s_nop 1");
}

#[test]
fn checks_that_are_not_whole_code_say_so() {
    let loose = reads_as("; A: s_nop 1\n; A-NOT: s_nop 2\n; A-COUNT-3: v_nop", "s_nop 1\nv_nop\nv_nop\nv_nop");
    assert!(loose.notes[0].contains("may leave code out, first before line 3"));
    is_refused("; A-DAG: v_nop", "test:1: a FileCheck -DAG line");
    is_refused("; A: v_mov_b32 v{{[0-9]+}}, 0", "test:1: the FileCheck pattern `{{[0-9]+}}`");
    is_refused("; A: v_mov_b32 [[X:v[0-9]+]], 0", "test:1: the FileCheck pattern `[[X:v[0-9]+]]`");
    is_refused("; A: ds_load_b32 v0, v1{{.*}}", "test:1: the FileCheck pattern `{{.*}}`");
}

#[test]
fn what_is_refused_is_named() {
    let kinds = [
        ("3c3\n< v_nop\n---\n> s_nop 0", "not a unified one"),
        ("-v_nop\n+s_nop 0", "this is a diff"),
        ("BB0\n\tv1: %3:v[0] = v_mov_b32 0", "ACO's IR"),
        ("shader: MESA_SHADER_COMPUTE", "NIR"),
        ("<pre>v_nop</pre>", "HTML"),
        ("| v_nop | 1 |", "table"),
        ("__global__ void k() {}", "source code"),
        ("7E000301 BFB00000", "wavesim disasm"),
        ("v_mov_b32 v0, v1      |  v_mov_b32 v0, v2", "side by side"),
        ("Here is the code that fails:\nv_nop", "prose"),
        ("%3 = add i32 %1, %2", "LLVM IR"),
    ];
    for (text, kind) in kinds {
        assert!(refusal(text).contains(kind), "{}", refusal(text));
    }
}
