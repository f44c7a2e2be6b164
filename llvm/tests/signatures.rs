//! Signatures that are read from IR and lowered, against the registers and the stack that llc uses.

use std::collections::BTreeSet;
use std::process::Command;

use wavesim_isa::signature::{Home, ScalarType, Signature};
use wavesim_isa::{Part, Reg};
use wavesim_llvm::ir;

/// The types that every convention can pass and return.
#[rustfmt::skip]
const COMMON_TYPES: &[&str] = &[
    "i8", "i16", "i32", "i64", "i128", "half", "bfloat", "float", "double", "ptr", "ptr addrspace(3)", "<2 x half>",
    "<3 x half>", "<2 x bfloat>", "<3 x i16>", "<4 x i8>", "<3 x float>", "<2 x double>", "[2 x float]",
    "{ i32, half, <2 x i64> }", "%pair",
];
#[rustfmt::skip]
const ODD_TYPES: &[&str] = &[
    "i1", "i7", "i24", "i33", "i65", "<1 x i16>", "<2 x i1>", "<2 x i24>", "<2 x i128>", "<2 x ptr addrspace(5)>",
    "ptr addrspace(8)", "<{ i8, i32 }>", "{ i1, [0 x i8], i1 }", "<33 x i32>", "[137 x i32]",
];

fn lowered(text: &str, name: &str) -> Option<Signature> {
    let module = ir::Module::read(&text.lines().collect::<Vec<_>>());
    ir::Signature::find(&module, name)?.declaration()?.lower()
}

/// A function that uses each of its parameters, which are pairs of a type and its attributes.
fn function(index: usize, head: &str, result: &str, parameters: &[(&str, &str)]) -> String {
    let numbered = || parameters.iter().enumerate();
    let list: Vec<String> = numbered().map(|(n, (ty, attributes))| format!("{ty} {attributes} %a{n}")).collect();
    let uses = numbered().map(|(n, (ty, _))| format!("  store volatile {ty} %a{n}, ptr addrspace(1) null\n"));
    let (list, uses) = (list.join(", "), uses.collect::<String>());
    format!("define {head} {result} @f{index}({list}) #0 {{\n{uses}  ret {result} zeroinitializer\n}}\n")
}

/// The SGPRs and VGPRs on the first line of MIR that starts with `start`.
fn registers_on_line(mir: &str, start: &str) -> Vec<Reg> {
    let line = mir.lines().find(|line| line.trim_start().starts_with(start)).unwrap_or_default();
    let register = |word: &str| match word.split_once("gpr")? {
        ("s", number) => Some(Reg::scalar(number.parse().ok()?, 1)),
        (_, number) => Some(Reg::vector(number.parse().ok()?, 1)),
    };
    line.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(register).collect()
}

fn hold_against_llc(functions: &[String], attributes: &str) {
    let Some(llc) = wavesim_testkit::tool("llc-22") else { return };
    let text =
        format!("%pair = type {{ half, i64 }}\n{}attributes #0 = {{ nounwind {attributes} }}", functions.concat());
    let flags = ["-mtriple=amdgcn--", "-mcpu=gfx1100", "-stop-after=finalize-isel"];
    let mir = String::from_utf8(wavesim_testkit::pipe(Command::new(llc).args(flags), text.as_bytes())).unwrap();
    let compiled: Vec<&str> = mir.split("\nname:").skip(1).collect();
    assert_eq!(compiled.len(), functions.len());
    for (mir, source) in compiled.into_iter().zip(functions) {
        let signature = lowered(&text, mir.split_whitespace().next().unwrap()).unwrap();
        let live_in = BTreeSet::from_iter(registers_on_line(mir, "liveins: $"));
        assert_eq!(BTreeSet::from_iter(signature.argument_registers()), live_in, "{source}");
        assert_eq!(signature.result_registers(), registers_on_line(mir, "SI_RETURN"), "{source}");

        let number = |line: &str, key| line.split_once(key)?.1.split(',').next()?.parse::<u32>().ok();
        let slots = mir.lines().filter_map(|line| Some((number(line, "offset: ")?, number(line, "size: ")?)));
        let in_llc: BTreeSet<u32> = slots.flat_map(|(offset, size)| offset / 4..(offset + size).div_ceil(4)).collect();
        let homes = signature.arguments.iter().flat_map(|scalar| &scalar.homes);
        let words = homes.filter_map(|home| if let Home::Stack(offset) = home { Some(offset / 4) } else { None });
        assert_eq!(words.collect::<BTreeSet<_>>(), in_llc, "{source}");
    }
}

#[test]
fn functions_pass_every_type_in_registers_and_on_the_stack() {
    let mut functions = Vec::new();
    for head in ["", "amdgpu_gfx"] {
        for ty in COMMON_TYPES.iter().chain(ODD_TYPES) {
            let parameters = [(*ty, ""), (*ty, "inreg"), ("<30 x i32>", ""), (*ty, ""), ("i32", "")];
            functions.push(function(functions.len(), head, ty, &parameters));
        }
        let parameters = [
            ("i1", "zeroext"),
            ("<32 x i32>", "inreg"),
            ("ptr addrspace(5)", "byval(i8)"),
            ("ptr addrspace(5)", "byval(<4 x i32>)"),
            ("ptr addrspace(5)", "byval(i16) align 64"),
            ("ptr addrspace(5)", "byref(%pair)"),
            ("<32 x i16>", ""),
        ];
        functions.push(function(functions.len(), &format!("{head} inreg"), "i32", &parameters));
        let parameters = [("<32 x i32>", ""), ("ptr addrspace(5)", "byval(<4 x i32>)"), ("i32", "")];
        functions.push(function(functions.len(), head, "i32", &parameters));
    }
    hold_against_llc(&functions, "");
}

#[test]
fn inreg_arguments_take_the_sgprs_of_waived_inputs() {
    let waivers =
        r#""amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-cluster-id-y""#;
    hold_against_llc(&[function(0, "fastcc", "i32", &[("<16 x i32>", "inreg")])], waivers);
}

#[test]
fn shaders_return_floats_in_vgprs_and_integers_in_sgprs() {
    let mut functions = Vec::new();
    for head in ["amdgpu_cs", "amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_hs"] {
        for ty in COMMON_TYPES {
            functions.push(function(functions.len(), head, ty, &[(ty, ""), (ty, "inreg"), ("float", "")]));
        }
    }
    hold_against_llc(&functions, "");
}

#[test]
fn a_pixel_shader_has_no_registers_for_unused_inputs() {
    let shader = |unused: usize| {
        let before: String = (0..unused).map(|n| format!("<2 x float> %unused{n}, ")).collect();
        format!("define amdgpu_ps float @f{unused}({before}float %x) #0 {{\n  ret float %x\n}}\n")
    };
    let functions = [0, 1, 6, 7, 11, 18].map(shader);
    let Some(llc) = wavesim_testkit::tool("llc-22") else { return };
    for attributes in ["nounwind", r#""InitialPSInputAddr"="2""#] {
        for function in &functions {
            let text = format!("{function}attributes #0 = {{ {attributes} }}");
            let flags = ["-mtriple=amdgcn--", "-mcpu=gfx1100", "-stop-after=finalize-isel"];
            let mir =
                String::from_utf8(wavesim_testkit::pipe(Command::new(&llc).args(flags), text.as_bytes())).unwrap();
            let signature = lowered(&text, text.split(['@', '(']).nth(1).unwrap()).unwrap();
            let x: Vec<Reg> = signature.arguments.last().unwrap().registers().collect();
            assert_eq!(x, registers_on_line(&mir, "liveins: $"), "{text}");
        }
    }
}

#[test]
fn a_declaration_may_span_lines_and_have_comments() {
    let text = "declare hidden noundef range(i16 0, 9) zeroext i16 @\"g h\"(<2 x half>, ; the first (\n\
                \tfloat addrspace(3)* nocapture) #1";
    let signature = lowered(text, "g h").unwrap();
    let [_, high, pointer] = &signature.arguments[..] else { panic!("{signature:?}") };
    assert_eq!(
        (high.name.as_str(), &high.homes[..]),
        ("%0[1]", &[Home::Register(Reg { part: Part::Hi, ..Reg::vector(0, 1) })][..])
    );
    assert_eq!(pointer.ty, ScalarType::LDS_POINTER);
    assert_eq!(signature.results[0].defined_bits(), 32);
}

#[test]
fn ranges_come_from_attributes_and_from_use_as_an_index() {
    let text = "define i8 @f(i8 range(i8 100, -100) %wraps, i32 %index, i32 %guarded, <4 x i8> %amounts, <4 x i8> %v) {
        %s = shl nuw <4 x i8> %v, %amounts
        %a = extractelement <4 x i8> %v, i32 %index
        %b = extractelement <4 x i8> %v, i32 %guarded
        %inside = icmp ult i32 %guarded, 4
        %r = select i1 %inside, i8 %b, i8 %a
        ret i8 %r
    }";
    let ranges: Vec<_> = lowered(text, "f").unwrap().arguments.into_iter().map(|scalar| scalar.range).collect();
    assert_eq!(ranges[..4], [Some(100..156), Some(0..4), None, Some(0..8)]);
}

#[test]
fn what_is_not_understood_has_no_signature() {
    for declaration in [
        "declare void @f(%missing)",
        "%loop = type { %loop }\ndeclare void @f(%loop)",
        "declare void @f([4000000000 x i64])",
        "declare amdgpu_cs_chain void @f()",
        "declare amdgpu_kernel void @f()",
        "declare void @f(i32",
    ] {
        assert_eq!(lowered(declaration, "f"), None, "{declaration}");
    }
}
