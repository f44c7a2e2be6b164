//! Families of kernels for studies, spelt `NAME[:PARAMETER=VALUE]...`.

use std::ops::RangeInclusive;
use std::str::FromStr;

struct Family {
    name: &'static str,
    /// Each parameter's name, default and range.
    parameters: &'static [(&'static str, u32, RangeInclusive<u32>)],
    write: fn(&[u32]) -> String,
}

const FAMILIES: [Family; 2] = [
    Family {
        name: "shared-half",
        parameters: &[
            ("loads", 4, 1..=32),
            ("pressure", 8, 1..=240),
            ("work", 4, 1..=256),
            ("trips", 4, 1..=1024),
            ("chase", 0, 0..=1024),
        ],
        write: |values| shared_half(values[0], values[1], values[2], values[3], values[4]),
    },
    Family {
        name: "descriptor-reuse",
        parameters: &[("loads", 2, 2..=32), ("work", 0, 0..=64)],
        write: |values| descriptor_reuse(values[0], values[1]),
    },
];

/// One member of a family.
pub struct Generator {
    family: &'static Family,
    values: Vec<u32>,
}

impl Generator {
    pub fn text(&self) -> String {
        (self.family.write)(&self.values)
    }
}

impl FromStr for Generator {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let family = FAMILIES.iter().find(|family| family.name == name).ok_or_else(|| {
            format!("`{name}` is not a generator; choose from {}", FAMILIES.map(|family| family.name).join(", "))
        })?;
        let mut values: Vec<u32> = family.parameters.iter().map(|&(_, default, _)| default).collect();
        for part in parts {
            let (key, value) = part.split_once('=').ok_or_else(|| format!("`{part}` is not PARAMETER=VALUE"))?;
            let names: Vec<_> = family.parameters.iter().map(|&(name, ..)| name).collect();
            let unknown = || format!("`{key}` is not a parameter of `{name}`; choose from {}", names.join(", "));
            let index = names.iter().position(|&name| name == key).ok_or_else(unknown)?;
            let range = &family.parameters[index].2;
            let refuse = || format!("`{key}` takes a number from {} to {}, not `{value}`", range.start(), range.end());
            values[index] = value.parse().ok().filter(|value| range.contains(value)).ok_or_else(refuse)?;
        }
        Ok(Self { family, values })
    }
}

/// The start of a kernel of MIR that takes two pointers and has one-wave workgroups, up to its first instruction.
fn kernel_header(name: &str) -> String {
    format!(
        "--- |
  define amdgpu_kernel void @{name}(ptr addrspace(1) %source, ptr addrspace(1) %result) #0 {{ ret void }}
  attributes #0 = {{ \"amdgpu-flat-work-group-size\"=\"32,32\" }}
...
---
name: {name}
tracksRegLiveness: true
machineFunctionInfo:
  isEntryFunction: true
  explicitKernArgSize: 16
  maxKernArgAlign: 8
  argumentInfo:
    kernargSegmentPtr: {{ reg: '$sgpr0_sgpr1' }}
    workGroupIDX: {{ reg: '$sgpr2' }}
    workItemIDX: {{ reg: '$vgpr0', mask: 1023 }}
body: |
  bb.0:
    liveins: $vgpr0, $sgpr0_sgpr1, $sgpr2
"
    )
}

/// Writes MIR as it reaches the register coalescer.
///
/// Each of a loop's `trips` iterations loads `loads` bf16 values, widens them by placing them above one shared zero
/// half, and feeds each to `work` FMAs. `pressure` sums stay live throughout. After the loop come `chase` dependent
/// loads from one cache line, whose latency only other waves can hide.
fn shared_half(loads: u32, pressure: u32, work: u32, trips: u32, chase: u32) -> String {
    const FLOAT: &str = "0, 0, implicit $mode, implicit $exec";
    const ROW_BYTES: u32 = 64;
    let mut text = kernel_header("shared_half");
    let mut line = |line: String| text.extend([if line.starts_with("bb.") { "  " } else { "    " }, &line, "\n"]);

    line("%kernarg:sgpr_64 = COPY $sgpr0_sgpr1".into());
    line("%group:sreg_32 = COPY $sgpr2".into());
    line("%item:vgpr_32 = COPY $vgpr0".into());
    for (name, offset) in [("source", 0), ("result", 8)] {
        let access = "(dereferenceable invariant load (s64), addrspace 4)";
        line(format!("%{name}:sreg_64_xexec_xnull = S_LOAD_DWORDX2_IMM %kernarg, {offset}, 0 :: {access}"));
    }
    line(format!("%first:sreg_32 = S_MUL_I32 %group, {}", trips * loads * ROW_BYTES));
    line("%at:vgpr_32 = V_LSHL_ADD_U32_e64 %item, 1, %first, implicit $exec".into());
    (0..pressure)
        .for_each(|sum| line(format!("%sum{sum}:vgpr_32 = V_MOV_B32_e32 {}, implicit $exec", (sum as f32).to_bits())));
    line(format!("%left:sreg_32 = S_MOV_B32 {trips}"));

    line("bb.1:".into());
    line("successors: %bb.1, %bb.2".into());
    line("%zero:vgpr_16 = V_MOV_B16_t16_e64 0, 0, 0, implicit $exec".into());
    for load in 0..loads {
        let operands = format!("%source, %at, {}, 0, implicit $exec :: (load (s16), addrspace 1)", load * ROW_BYTES);
        line(format!("%half{load}:vgpr_16 = GLOBAL_LOAD_SHORT_D16_SADDR_t16 {operands}"));
        line(format!("undef %wide{load}.lo16:vgpr_32 = COPY %zero"));
        line(format!("%wide{load}.hi16:vgpr_32 = COPY %half{load}"));
        for sum in (load * work..(load + 1) * work).map(|step| step % pressure) {
            line(format!(
                "%sum{sum}:vgpr_32 = nofpexcept V_FMAC_F32_e64 0, %wide{load}, 0, %wide{load}, 0, %sum{sum}, {FLOAT}"
            ));
        }
    }
    line(format!("%at:vgpr_32 = V_ADD_U32_e64 {}, %at, 0, implicit $exec", loads * ROW_BYTES));
    line("%left:sreg_32 = S_ADD_I32 %left, -1, implicit-def dead $scc".into());
    line("S_CMP_LG_U32 %left, 0, implicit-def $scc".into());
    line("S_CBRANCH_SCC1 %bb.1, implicit $scc".into());

    line("bb.2:".into());
    // The sums are added as a tree, so that the kernel does not end in one long dependency chain.
    for sum in (1..pressure).rev() {
        let into = (sum - 1) / 2;
        line(format!("%sum{into}:vgpr_32 = nofpexcept V_ADD_F32_e64 0, %sum{into}, 0, %sum{sum}, {FLOAT}"));
    }
    line("%link:vgpr_32 = COPY %sum0".into());
    for _ in 0..chase {
        line("%link:vgpr_32 = V_AND_B32_e64 60, %link, implicit $exec".into());
        line(
            "%link:vgpr_32 = GLOBAL_LOAD_DWORD_SADDR %source, %link, 0, 0, implicit $exec :: (load (s32), addrspace 1)"
                .into(),
        );
    }
    line("%sum0:vgpr_32 = V_ADD_U32_e64 %link, %sum0, 0, implicit $exec".into());
    line(
        "GLOBAL_STORE_SHORT_D16_HI_SADDR %at, %sum0, %result, 0, 0, implicit $exec :: (store (s16), addrspace 1)"
            .into(),
    );
    line("S_ENDPGM 0".into());
    text + "...\n"
}

/// MIR after register allocation. `loads` buffer loads share one descriptor, whose base moves between them. The move
/// that makes each address can be paired with the shift of the result before it. `work` additions follow each shift.
fn descriptor_reuse(loads: u32, work: u32) -> String {
    const EXEC: &str = "implicit $exec";
    let mut text = kernel_header("descriptor_reuse");
    let mut line = |line: String| text.extend(["    ", &line, "\n"]);

    for (registers, offset) in [("$sgpr12_sgpr13", 0), ("$sgpr16_sgpr17", 8)] {
        line(format!(
            "{registers} = S_LOAD_DWORDX2_IMM $sgpr0_sgpr1, {offset}, 0 :: (invariant load (s64), addrspace 4)"
        ));
    }
    // The size of the buffer, and the flags of a raw one.
    line("$sgpr14 = S_MOV_B32 4096".into());
    line(format!("$sgpr15 = S_MOV_B32 {}", 0x3101_6000));
    line(format!("$vgpr1 = V_LSHLREV_B32_e32 2, $vgpr0, {EXEC}"));
    // A VOPD pair needs one odd and one even destination.
    let (loaded, shifted) = (|load: u32| 3 + 2 * load, |load: u32| 4 + 2 * load);
    for load in 0..loads {
        let (into, descriptor) = (loaded(load), "$sgpr12_sgpr13_sgpr14_sgpr15");
        line(format!("$vgpr{into} = V_MOV_B32_e32 $vgpr1, {EXEC}"));
        line(format!(
            "$vgpr{into} = BUFFER_LOAD_DWORD_OFFEN $vgpr{into}, {descriptor}, 0, 0, 0, 0, {EXEC} :: (load (s32), addrspace 8)"
        ));
        line("$sgpr12 = S_ADD_U32 $sgpr12, 4096, implicit-def $scc".into());
        line("$sgpr13 = S_ADDC_U32 $sgpr13, 0, implicit-def $scc, implicit $scc".into());
    }
    for load in 0..loads {
        let (value, digit) = (loaded(load), shifted(load));
        line(format!("$vgpr{digit} = V_LSHLREV_B32_e32 4, $vgpr{value}, {EXEC}"));
        for _ in 0..work {
            line(format!("$vgpr{digit} = V_ADD_U32_e32 3, $vgpr{digit}, {EXEC}"));
        }
        line(format!("$vgpr0 = V_XOR_B32_e32 $vgpr{digit}, $vgpr0, {EXEC}"));
    }
    line(format!(
        "GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr0, $sgpr16_sgpr17, 0, 0, {EXEC} :: (store (s32), addrspace 1)"
    ));
    line("S_ENDPGM 0".into());
    text + "...\n"
}
