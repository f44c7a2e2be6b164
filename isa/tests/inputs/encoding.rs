//! Single instructions, with llvm-mc as the oracle.

use std::collections::{BTreeMap, BTreeSet};

use wavesim_isa::{Class, DualViolation, Instruction, Opcode, Operand, Type, UnusedSource, WaveSize};

use crate::{llvm, samples};

const WAVE32: WaveSize = WaveSize::Wave32;

/// Shows one disagreement for each mnemonic.
#[track_caller]
pub fn assert_none(disagreements: impl IntoIterator<Item = String>) {
    let by_mnemonic: BTreeMap<_, _> =
        disagreements.into_iter().map(|line| (line.split(' ').next().unwrap().to_owned(), line)).collect();
    assert!(by_mnemonic.is_empty(), "{}", by_mnemonic.into_values().collect::<Vec<_>>().join("\n"));
}

/// Up to `most` valid instructions for each opcode number.
pub fn valid_instructions(wave: WaveSize, most: usize) -> Vec<Instruction> {
    let mut found = Vec::new();
    samples::for_each_opcode_number(30 * most, |samples| {
        let decoded = samples.iter().filter_map(|bytes| Instruction::decode(bytes, wave).ok());
        // Going through text drops the bits that it cannot express.
        let parsed = decoded.filter_map(|(instruction, _)| Instruction::parse(&instruction.to_string(), wave).ok());
        found.extend(parsed.filter(|instruction| !instruction.opcode.is_split_wait()).take(most));
    });
    found
}

pub fn ours(text: &str, wave: WaveSize) -> Result<Vec<u8>, String> {
    Instruction::parse(text, wave)
        .and_then(|instruction| instruction.encode())
        .map(|bytes| bytes.to_vec())
        .map_err(|cause| cause.to_string())
}

#[test]
fn llvm_gives_our_text_our_bytes_and_spells_it_the_same() {
    for (wave, most) in [(WAVE32, 12), (WaveSize::Wave64, 3)] {
        let instructions = valid_instructions(wave, most);
        let lines: Vec<_> = instructions.iter().map(Instruction::to_string).collect();
        let Some(results) = llvm::assemble(&lines, wave) else { return };
        let spellings: Vec<_> =
            results.iter().map(|result| result.as_ref().map_or("", |result| &result.0).to_owned()).collect();
        let spellings: Vec<_> =
            spellings.into_iter().map(|text| if text.is_empty() { "s_nop 0".to_owned() } else { text }).collect();
        let respelt = llvm::assemble(&spellings, wave).unwrap();
        assert_none(lines.iter().zip(&instructions).zip(results).zip(respelt).filter_map(
            |(((line, instruction), theirs), respelt)| {
                let bytes = instruction.encode().unwrap().to_vec();
                match theirs {
                    // The rules of graphics instructions, such as which `dmask` goes with which, are not checked.
                    None if instruction.opcode.class() == Class::Graphics => None,
                    None => Some(format!("{line}: LLVM refuses it")),
                    Some((_, theirs)) if theirs != bytes => {
                        Some(format!("{line}: {bytes:02x?}, but LLVM has {theirs:02x?}"))
                    }
                    // We differ on purpose where LLVM's own spelling would not give the bytes back.
                    Some(_) if respelt.is_none_or(|(_, again)| again != bytes) => None,
                    Some((spelling, _)) => (spelling != *line).then(|| format!("{line}: LLVM spells it {spelling}")),
                }
            },
        ));
        let met: BTreeSet<_> = instructions.iter().flat_map(Instruction::operations).map(|half| half.opcode).collect();
        let missed = Opcode::all().filter(|opcode| wave == WAVE32 && !met.contains(opcode) && !opcode.is_split_wait());
        assert_none(missed.map(|opcode| format!("{} was not tried", opcode.name())));
    }
}

/// What LLVM's disassembler makes of samples of every opcode number, sorted.
pub fn disassembled_by_llvm() -> Option<Vec<String>> {
    let mut candidates = Vec::new();
    samples::for_each_opcode_number(10, |samples| {
        let first = u32::from_le_bytes(*samples[0].first_chunk().unwrap());
        candidates.push([first & 0xffff_0000, 0].map(u32::to_le_bytes).concat());
        for bytes in samples {
            let size = Instruction::decode(&bytes, WAVE32).map_or(8, |(_, size)| size);
            candidates.push(bytes[..size].to_vec());
        }
    });
    // llvm-mc crashes where a literal is cut off.
    candidates.iter_mut().for_each(|bytes| bytes.extend([0, 0, 0x80, 0xbf].repeat(2)));
    let lines = llvm::disassemble(&candidates, WAVE32)?;
    // The first is no instruction, and llvm-mc misreads its own `|lit(0x0)|` as an inline constant.
    let lines = lines.into_iter().filter(|line| line != "v_illegal" && !line.contains("|lit("));
    // llvm-mc also lets an aperture or SCC be a lane mask, which we refuse.
    let takes_mask = |line: &str| line.contains("cndmask") || line.contains("_co_ci_");
    let lines = lines.filter(|line| !(takes_mask(line) && line.rsplit(", ").next().unwrap().starts_with("src_")));
    Some(Vec::from_iter(BTreeSet::from_iter(lines)))
}

/// This is what shows that the table lacks no opcode: LLVM is shown every opcode number.
#[test]
fn we_give_llvms_text_llvms_bytes() {
    let Some(lines) = disassembled_by_llvm() else { return };
    let results = llvm::assemble(&lines, WAVE32).unwrap();
    assert!(results.iter().flatten().count() > 5000);
    assert_none(lines.iter().zip(results).filter_map(|(line, theirs)| {
        let (theirs, ours) = (theirs?.1, ours(line, WAVE32));
        (ours.as_ref() != Ok(&theirs)).then(|| format!("{line}: {ours:02x?}, but LLVM has {theirs:02x?}"))
    }));
}

#[test]
fn whatever_decodes_encodes_to_the_same_instruction() {
    samples::for_each_opcode_number(20, |samples| {
        for (instruction, size) in samples.iter().filter_map(|bytes| Instruction::decode(bytes, WAVE32).ok()) {
            for unused in [UnusedSource::S0, UnusedSource::InlineZero] {
                let bytes = instruction.encode_with(unused).unwrap_or_else(|cause| panic!("{instruction}: {cause}"));
                assert_eq!(Instruction::decode(&bytes, WAVE32), Ok((instruction, size)));
                assert!(Instruction::decode(&bytes[..size - 1], WAVE32).is_err());
            }
        }
    });
}

#[test]
fn what_is_valid_survives_printing() {
    samples::for_each_opcode_number(20, |samples| {
        let decoded = samples.iter().filter_map(|bytes| Instruction::decode(bytes, WAVE32).ok());
        for (instruction, size) in decoded.filter(|(instruction, _)| instruction.validate(WAVE32).is_ok()) {
            let text = instruction.to_string();
            let parsed = Instruction::parse(&text, WAVE32).unwrap_or_else(|cause| panic!("{text}: {cause}"));
            assert_eq!((parsed.to_string(), parsed.encode().unwrap().len()), (text, size));
        }
    });
}

/// Both accept a line and agree on its bytes, or both refuse it.
#[track_caller]
fn assert_agreement(lines: Vec<String>) {
    let Some(results) = llvm::assemble(&lines, WAVE32) else { return };
    assert_none(lines.iter().zip(results).filter_map(|(line, theirs)| {
        let (theirs, ours) = (theirs.map(|(_, bytes)| bytes), ours(line, WAVE32));
        (ours.as_ref().ok() != theirs.as_ref())
            .then(|| format!("{}: {ours:02x?}, but LLVM has {theirs:02x?}", line.replace(' ', "\u{a0}")))
    }));
}

pub fn spellings() -> Vec<String> {
    let lines = include_str!("spellings.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with(';')).map(str::to_owned).collect()
}

#[test]
fn spellings_that_no_disassembler_prints() {
    assert_agreement(spellings());
}

/// An instruction for each type of operand, with `{}` for a constant in its first source.
const TYPED: [(&str, Type); 11] = [
    ("v_add_nc_u32 v0, {}, v1", Type::B32),
    ("v_add_f32 v0, {}, v1", Type::F32),
    ("v_add_f16 v0.l, {}, v1.l", Type::F16),
    ("v_add_nc_u16 v0.l, {}, v1.l", Type::B16),
    ("v_add_f64 v[0:1], {}, v[2:3]", Type::F64),
    ("s_mov_b64 s[0:1], {}", Type::B64),
    ("v_cmp_lt_i64 vcc_lo, {}, v[0:1]", Type::I64),
    ("v_pk_add_f16 v0, {}, v1", Type::PkF16),
    ("v_pk_add_u16 v0, {}, v1", Type::PkB16),
    ("v_dot2_f32_bf16 v0, {}, v1, v2", Type::PkBf16),
    ("v_dot2_bf16_bf16 v0.l, v1, v2, {}", Type::Bf16),
];

/// Each typed instruction with constants on both sides of the limits of inlining.
pub fn constants() -> Vec<String> {
    let values =
        "0 64 65 -16 -17 -100 0x3c00 0xffff 0x3118 0x3f80 0x3e22 1.0 -4.0 0.0 1.5 0.1 0.15915494 0x123456789 lit(1)";
    let wide = "0x3f800000 0xffffffff 0xfffffff0 0x3e22f983 0x3ff00000 0x3c003c00 0x3ff0000000000000";
    let lines = TYPED.iter().flat_map(|(template, ty)| {
        let values = values.split(' ').chain(wide.split(' ').filter(|_| *ty != Type::B16));
        values.map(|value| template.replace("{}", value))
    });
    lines.collect()
}

#[test]
fn constants_are_inlined_where_llvm_inlines_them() {
    assert_agreement(constants());
}

/// LLVM inlines a number exactly if the inline constant supplies those bits.
#[test]
fn inline_constants_supply_the_bits_that_llvm_expects() {
    let inline = (0..9).map(Operand::Float).chain([-16, -1, 0, 64].map(Operand::Int));
    let cases = TYPED
        .iter()
        .filter(|(_, ty)| *ty != Type::B16)
        .flat_map(|typed| inline.clone().map(move |operand| (typed, operand)));
    let (lines, operands): (Vec<_>, Vec<_>) = cases
        .map(|((template, ty), operand)| {
            let bits = operand.constant(*ty).unwrap() & if ty.is_16_bit() { 0xffff } else { u64::MAX };
            (template.replace("{}", &format!("{bits:#x}")), operand)
        })
        .unzip();
    let Some(results) = llvm::assemble(&lines, WAVE32) else { return };
    for ((line, operand), result) in lines.iter().zip(operands).zip(results) {
        let (instruction, _) = Instruction::decode(&result.unwrap().1, WAVE32).unwrap();
        assert!(instruction.src.contains(&operand), "{line} became {instruction}");
    }
}

/// Dual-issue pairs, legal or not.
pub fn pairs() -> Vec<Instruction> {
    let mut pairs = Vec::new();
    samples::for_each_opcode_number(12, |samples| {
        let decoded = samples.iter().filter_map(|bytes| Instruction::decode(bytes, WAVE32).ok());
        pairs.extend(decoded.map(|(instruction, _)| instruction).filter(|instruction| instruction.dual.is_some()));
    });
    pairs
}

#[test]
fn a_pair_breaks_a_rule_exactly_where_llvm_refuses_it() {
    let pairs = pairs();
    let violations: Vec<_> = pairs.iter().map(|pair| pair.dual_violation(WAVE32)).collect();
    assert!(violations.iter().any(|violation| matches!(violation, Some(DualViolation::AddendParity(..)))));
    assert!(pairs.iter().all(|pair| pair.dual_violation(WaveSize::Wave64) == Some(DualViolation::Wave64)));
    let lines: Vec<_> = pairs.iter().map(Instruction::to_string).collect();
    let Some(results) = llvm::assemble(&lines, WAVE32) else { return };
    let verdicts = lines.iter().zip(violations).zip(results);
    assert_none(
        verdicts
            .filter(|((_, ours), theirs)| ours.is_some() == theirs.is_some())
            .map(|((line, ours), _)| format!("{line}: {ours:?}")),
    );
}
