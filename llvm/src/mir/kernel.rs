//! Works out the descriptor and the metadata that llc would give a kernel, from its MIR header and its IR.

use wavesim_isa::{Argument, ArgumentKind, Descriptor, Metadata, Reg, RegSet, Target, WaveSize};

use super::Register;
use super::header::{Header, INFO, field};
use crate::ir::{self, Scope, Signature};

/// What is known about an entry point before its registers and frame are laid out.
#[derive(Clone, Debug)]
pub struct KernelInfo {
    /// The kernel descriptor. Its VGPR count and scratch size are zero, for the back end to fill in.
    pub descriptor: Descriptor,
    /// The argument metadata, if the file has IR that declares the arguments.
    pub metadata: Option<Metadata>,
    /// The registers that the hardware initializes when it starts a wave.
    pub entry_registers: RegSet,
    /// The most VGPRs that the kernel may use and still meet the workgroup size and occupancy in its attributes.
    pub vgpr_limit: u32,
    /// The synchronization scopes that an `ATOMIC_FENCE` refers to as 2, 3 and so on.
    pub fence_scopes: Vec<Scope>,
}

/// The hidden arguments of code object version 5, each with its offset and size in the block after the explicit
/// arguments.
const HIDDEN: [(&str, u32, u32); 13] = [
    ("block_count_x", 0, 4),
    ("block_count_y", 4, 4),
    ("block_count_z", 8, 4),
    ("group_size_x", 12, 2),
    ("group_size_y", 14, 2),
    ("group_size_z", 16, 2),
    ("remainder_x", 18, 2),
    ("remainder_y", 20, 2),
    ("remainder_z", 22, 2),
    ("global_offset_x", 40, 8),
    ("global_offset_y", 48, 8),
    ("global_offset_z", 56, 8),
    ("grid_dims", 64, 2),
];
const HIDDEN_BYTES: u32 = 256;

/// The keys of `argumentInfo` that are user SGPRs, which come before the system SGPRs.
const USER_ARGUMENTS: [&str; 7] = [
    "privateSegmentBuffer",
    "dispatchPtr",
    "queuePtr",
    "kernargSegmentPtr",
    "dispatchID",
    "privateSegmentSize",
    "LDSKernelId",
];
const SYSTEM_ARGUMENTS: [&str; 4] = ["workGroupIDX", "workGroupIDY", "workGroupIDZ", "workGroupInfo"];

impl KernelInfo {
    pub(super) fn read(
        header: &Header,
        target: &Target,
        wave: WaveSize,
        signature: Option<&Signature>,
        ir: &ir::Module,
    ) -> Option<KernelInfo> {
        let info = Info(header);
        let is_entry = info.flag("isEntryFunction").unwrap_or(signature.is_some_and(|signature| signature.is_kernel));
        let scalars = || USER_ARGUMENTS.iter().chain(&SYSTEM_ARGUMENTS).filter_map(|name| info.register(name));
        if !is_entry || (scalars().next().is_none() && info.register("workItemIDX").is_none()) {
            return None;
        }
        let explicit = signature.and_then(Signature::arguments);
        let declared = explicit.iter().flatten().map(|argument| argument.offset + argument.size).max().unwrap_or(0);
        let explicit_bytes = declared.max(info.number("explicitKernArgSize")).min(1 << 24);
        let has_hidden = signature.is_none_or(|signature| signature.attribute("amdgpu-no-implicitarg-ptr").is_none());
        let hidden_start = has_hidden.then(|| explicit_bytes.next_multiple_of(8));
        let descriptor = Descriptor {
            kernarg_bytes: hidden_start.map_or(explicit_bytes.next_multiple_of(4), |start| start + HIDDEN_BYTES),
            wgp_mode: !signature.is_some_and(|signature| signature.has_feature("+cumode")),
            ..info.descriptor()
        };
        let max_block =
            signature.and_then(|signature| signature.numbers("amdgpu-flat-work-group-size").get(1).copied());
        let max_block = max_block.unwrap_or(1024);
        // A stub such as `define void @f() { ret void }` says nothing about the arguments.
        let metadata = explicit.filter(|_| declared >= explicit_bytes).map(|explicit| Metadata {
            kernarg_bytes: descriptor.kernarg_bytes,
            arguments: explicit.into_iter().chain(hidden_start.into_iter().flat_map(hidden_arguments)).collect(),
            required_block: signature.and_then(Signature::required_block),
            max_block: Some(max_block),
            max_groups: signature.map(Signature::max_groups).unwrap_or_default(),
            ..Metadata::default()
        });
        Some(KernelInfo {
            vgpr_limit: vgpr_limit(target, wave, signature, max_block, descriptor.wgp_mode),
            entry_registers: scalars().chain([Reg::vector(0, 1)]).collect(),
            fence_scopes: ir.fence_scopes(),
            descriptor,
            metadata,
        })
    }
}

/// The `machineFunctionInfo` part of a header.
struct Info<'a>(&'a Header);

impl Info<'_> {
    fn flag(&self, key: &str) -> Option<bool> {
        self.0.nested(INFO, key)?.parse().ok()
    }

    fn number(&self, key: &str) -> u32 {
        self.0.nested(INFO, key).and_then(|value| value.parse().ok()).unwrap_or(0)
    }

    /// The register in which an entry of `argumentInfo` arrives.
    fn register(&self, argument: &str) -> Option<Reg> {
        let inline = || field(self.0.nested(INFO, "argumentInfo")?, argument);
        let name = field(self.0.nested(INFO, argument).or_else(inline)?, "reg")?;
        Register::parse(name.strip_prefix('$')?)?.physical()
    }

    /// The initial value of the MODE register. LLVM's default for each of these flags is on.
    fn mode(&self) -> u32 {
        let bits = [
            ("fp32-input-denormals", 4),
            ("fp32-output-denormals", 5),
            ("fp64-fp16-input-denormals", 6),
            ("fp64-fp16-output-denormals", 7),
            ("dx10-clamp", 8),
            ("ieee", 9),
        ];
        bits.iter().map(|&(key, bit)| u32::from(self.flag(key).unwrap_or(true)) << bit).sum()
    }

    fn descriptor(&self) -> Descriptor {
        let has = |argument| self.register(argument).is_some();
        let user_end = USER_ARGUMENTS.iter().filter_map(|name| self.register(name)).map(|reg| reg.first + reg.dwords);
        let first_system = SYSTEM_ARGUMENTS.iter().find_map(|name| self.register(name)).map(|reg| reg.first);
        Descriptor {
            lds_bytes: self.number("ldsSize"),
            mode: self.mode(),
            memory_ordered: true,
            forward_progress: true,
            user_sgpr_count: first_system.or(user_end.max()).unwrap_or(0),
            private_segment_buffer: has("privateSegmentBuffer"),
            dispatch_ptr: has("dispatchPtr"),
            queue_ptr: has("queuePtr"),
            kernarg_ptr: has("kernargSegmentPtr"),
            dispatch_id: has("dispatchID"),
            private_segment_size: has("privateSegmentSize"),
            workgroup_id: ["workGroupIDX", "workGroupIDY", "workGroupIDZ"].map(has),
            workgroup_info: has("workGroupInfo"),
            workitem_id_dims: if has("workItemIDZ") { 3 } else { 1 + u8::from(has("workItemIDY")) },
            ..Descriptor::default()
        }
    }
}

fn hidden_arguments(start: u32) -> impl Iterator<Item = Argument> {
    HIDDEN.into_iter().map(move |(name, offset, size)| Argument {
        name: None,
        type_name: None,
        offset: start + offset,
        size,
        kind: ArgumentKind::Hidden(name.to_owned()),
        promises: Default::default(),
    })
}

/// The kernel's VGPR budget. All waves of its largest workgroup must be resident at once, and its attributes may ask
/// for more waves or fewer registers.
fn vgpr_limit(target: &Target, wave: WaveSize, signature: Option<&Signature>, max_block: u32, wgp_mode: bool) -> u32 {
    let asked =
        |key| signature.and_then(|signature| signature.numbers(key).first().copied()).filter(|&count| count > 0);
    let group_waves = max_block.div_ceil(wave.lanes() as u32).div_ceil(if wgp_mode { 4 } else { 2 });
    let waves = group_waves.max(asked("amdgpu-waves-per-eu").unwrap_or(1));
    target.most_vgprs(waves, wave).min(asked("amdgpu-num-vgpr").unwrap_or(u32::MAX))
}
