//! The mnemonics of other generations that name a gfx11 instruction.

use super::Opcode;

/// Parts of a name that gfx11 changed, for the mnemonics that start with one of the prefixes.
/// They are applied in order, so a longer part comes before any that it contains.
type Renames = (&'static [&'static str], &'static [(&'static str, &'static str)]);

#[rustfmt::skip]
const RENAMES: &[Renames] = &[
    (&["s_load_", "s_buffer_load_", "buffer_", "tbuffer_", "flat_", "global_", "scratch_"], &[
        ("dword_addtid", "addtid_b32"), ("dwordx16", "b512"), ("dwordx8", "b256"), ("dwordx4", "b128"),
        ("dwordx3", "b96"), ("dwordx2", "b64"), ("dword", "b32"),
        ("format_d16_hi", "d16_hi_format"), ("format_d16", "d16_format"),
        ("ubyte_d16_hi", "d16_hi_u8"), ("sbyte_d16_hi", "d16_hi_i8"), ("byte_d16_hi", "d16_hi_b8"),
        ("short_d16_hi", "d16_hi_b16"), ("ubyte_d16", "d16_u8"), ("sbyte_d16", "d16_i8"), ("short_d16", "d16_b16"),
        ("ubyte", "u8"), ("sbyte", "i8"), ("byte", "b8"), ("ushort", "u16"), ("sshort", "i16"), ("short", "b16"),
    ]),
    (&["ds_"], &[
        ("2st64_", "_2addr_stride64_"), ("2_", "_2addr_"), ("read", "load"), ("write", "store"),
        ("wrxchg", "storexchg"),
    ]),
    (&["s_"], &[
        ("andn1", "and_not0"), ("andn2", "and_not1"), ("orn1", "or_not0"), ("orn2", "or_not1"), ("ff1", "ctz"),
        ("flbit_i32_b", "clz_i32_u"), ("flbit", "cls"), ("s_inst_prefetch", "s_set_inst_prefetch_distance"),
        ("wait_alu", "waitcnt_depctr"),
    ]),
    (&["v_"], &[
        ("_tru_", "_t_"), ("cvt_flr", "cvt_floor"), ("cvt_rpi", "cvt_nearest"), ("pknorm", "pk_norm"),
        ("pkrtz", "pk_rtz"), ("dot2c", "dot2acc"), ("dot4_i32_i8", "dot4_i32_iu8"), ("dot8_i32_i4", "dot8_i32_iu4"),
        ("ffbh_i32", "cls_i32"), ("ffbh_u32", "clz_i32_u32"), ("ffbl_b32", "ctz_i32_b32"), ("legacy", "dx9_zero"),
        ("v_add_u32", "v_add_nc_u32"), ("v_sub_u32", "v_sub_nc_u32"), ("v_subrev_u32", "v_subrev_nc_u32"),
        ("v_add_i32", "v_add_nc_i32"), ("v_sub_i32", "v_sub_nc_i32"),
    ]),
];

impl Opcode {
    /// The opcode that an older mnemonic, such as `ds_read2_b32`, stands for.
    pub fn from_alias(name: &str) -> Option<Opcode> {
        if let Some((space, operation)) = name.split_once("_atomic_") {
            return atomic(space, operation);
        }
        let (_, renames) = RENAMES.iter().find(|(starts, _)| starts.iter().any(|start| name.starts_with(start)))?;
        Opcode::from_name(&renames.iter().fold(name.to_owned(), |name, (old, new)| name.replace(old, new)))
    }
}

/// Older atomics have `_x2` for 64 bits, and their type, if any, as a prefix.
fn atomic(space: &str, operation: &str) -> Option<Opcode> {
    let (operation, bits) = operation.strip_suffix("_x2").map_or((operation, 32), |operation| (operation, 64));
    let (operation, kind) = match operation {
        "smin" | "smax" => (&operation[1..], "i"),
        "umin" | "umax" | "fmin" | "fmax" | "fcmpswap" => (&operation[1..], &operation[..1]),
        "add" | "sub" | "csub" | "inc" | "dec" => (operation, "u"),
        _ => (operation, "b"),
    };
    Opcode::from_name(&format!("{space}_atomic_{operation}_{kind}{bits}"))
}
