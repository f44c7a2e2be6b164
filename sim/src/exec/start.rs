//! The state in which waves start: arguments, the dispatch packet, and initial registers.

use wavesim_isa::{ArgumentKind, CallingConvention, Descriptor, File, Image, Program, Reg, RegSet};

use super::access::Scratch;
use super::apertures::{PRIVATE_APERTURE, SHARED_APERTURE};
use super::fill::{Place, initial_dword};
use super::mode::Mode;
use super::printing::{HOSTCALL_BUFFER, PRINTF_BUFFER};
use super::wave::{Lanes, Layout, Wave, slot};
use crate::launch::{Fill, Launch, Preset};
use crate::memory::{Memory, RESERVED};

/// The addresses of the kernarg segment and of the dispatch packet.
pub const KERNARG: u64 = RESERVED;
pub const PACKET: u64 = RESERVED + (1 << 36);
/// The address range that is reserved for the kernel's arguments.
pub const KERNARG_SEGMENT: std::ops::Range<u64> = KERNARG..PACKET;
const QUEUE: u64 = RESERVED + (2 << 36);

const MOST_WORK_ITEMS: u32 = 1024;
const MOST_LDS: u32 = 64 << 10;
/// Bytes of scratch for a work-item. The hardware's limit is just below this.
const MOST_SCRATCH: u32 = 256 << 10;
const MOST_KERNARG: u32 = 1 << 20;
/// Extra scratch for a kernel with recursion or indirect calls, whose stack size the compiler cannot know.
const DYNAMIC_STACK: u32 = 16 << 10;

/// What is wrong with a launch, if the hardware would refuse it.
pub(super) fn launch_error(program: &Program, launch: &Launch) -> Option<String> {
    let (size, lds, scratch) = (launch.group_size(), launch.lds_bytes(program), launch.scratch_bytes(program));
    let kernarg = program.descriptor().map_or(0, |descriptor| descriptor.kernarg_bytes);
    Some(match () {
        _ if size == 0 || size > MOST_WORK_ITEMS => {
            format!("a workgroup has 1 to {MOST_WORK_ITEMS} work-items, not {size}")
        }
        _ if launch.group_count() == 0 => "the grid has no workgroups".to_owned(),
        _ if lds > MOST_LDS => format!("a workgroup has at most {MOST_LDS} bytes of LDS, not {lds}"),
        _ if scratch > MOST_SCRATCH => {
            format!("a work-item has at most {MOST_SCRATCH} bytes of scratch, not {scratch}")
        }
        _ if kernarg > MOST_KERNARG => {
            format!("{kernarg} bytes of arguments are more than the limit of {MOST_KERNARG}")
        }
        _ => return None,
    })
}

impl Launch {
    /// The bytes of scratch that each work-item has.
    pub fn scratch_bytes(&self, program: &Program) -> u32 {
        let declared = |descriptor: &Descriptor| {
            descriptor.scratch_bytes.saturating_add(if descriptor.dynamic_stack { DYNAMIC_STACK } else { 0 })
        };
        program.descriptor().map_or(0, declared).max(self.scratch_bytes)
    }

    fn dimensions(&self) -> u64 {
        (0..3).rfind(|&n| self.grid()[n] > 1 || self.block[n] > 1).map_or(1, |n| n as u64 + 1)
    }
}

/// The launch's memory, with the code, the arguments and the dispatch packet added.
pub(super) fn memory(program: &Program, launch: &Launch) -> Result<Memory, String> {
    let (mut memory, image) = (launch.memory.fork(), &program.image);
    if launch.code_address.is_none() {
        let globals = image.writable.iter().map(|range| range.start.into()..range.end.into()).collect();
        memory.map_protected("the kernel's code and constants", Image::BASE, image.bytes.clone(), globals)?;
    }
    if program.descriptor().is_some_and(|d| d.kernarg_ptr || d.dispatch_ptr || d.queue_ptr) {
        memory.map_protected("the kernel's arguments", KERNARG, kernarg(program, launch), Vec::new())?;
        memory.map_protected("the dispatch packet", PACKET, packet(program, launch), Vec::new())?;
        memory.map_protected("the queue", QUEUE, vec![0; 256], Vec::new())?;
    }
    Ok(memory)
}

fn put(bytes: &mut [u8], offset: usize, size: usize, value: u64) {
    if let Some(place) = bytes.get_mut(offset..offset + size.min(8)) {
        place.copy_from_slice(&value.to_le_bytes()[..size.min(8)]);
    }
}

/// The bytes of the kernarg segment, with the hidden arguments.
pub fn kernarg(program: &Program, launch: &Launch) -> Vec<u8> {
    let declared = program.descriptor().map_or(0, |descriptor| descriptor.kernarg_bytes.min(MOST_KERNARG));
    let arguments = program.metadata().into_iter().flat_map(|metadata| &metadata.arguments);
    let described = arguments.clone().map(|argument| argument.offset.saturating_add(argument.size).min(MOST_KERNARG));
    let mut bytes = launch.kernarg.clone();
    // Scalar loads come in powers of two, and may read past the last argument.
    bytes.resize((bytes.len().max(described.fold(declared, u32::max) as usize) + 64).next_multiple_of(64), 0);
    for argument in arguments {
        if let ArgumentKind::Hidden(name) = &argument.kind {
            put(&mut bytes, argument.offset as usize, argument.size as usize, hidden_argument(name, launch));
        }
    }
    bytes
}

/// The value of a hidden argument. Those for services that wavesim lacks, such as the heap, are null, so that using
/// one faults.
fn hidden_argument(name: &str, launch: &Launch) -> u64 {
    match name {
        "block_count_x" => launch.grid()[0].into(),
        "block_count_y" => launch.grid()[1].into(),
        "block_count_z" => launch.grid()[2].into(),
        "group_size_x" => launch.block[0].into(),
        "group_size_y" => launch.block[1].into(),
        "group_size_z" => launch.block[2].into(),
        "grid_dims" => launch.dimensions(),
        "dynamic_lds_size" => launch.dynamic_lds_bytes.into(),
        "shared_base" => SHARED_APERTURE >> 32,
        "private_base" => PRIVATE_APERTURE >> 32,
        "queue_ptr" => QUEUE,
        "hostcall_buffer" => HOSTCALL_BUFFER,
        "printf_buffer" => PRINTF_BUFFER,
        _ => 0,
    }
}

/// The bytes of the dispatch packet.
pub fn packet(program: &Program, launch: &Launch) -> Vec<u8> {
    let mut bytes = vec![0; 64];
    put(&mut bytes, 2, 2, launch.dimensions());
    for n in 0..3 {
        put(&mut bytes, 4 + 2 * n, 2, launch.block[n].into());
        put(&mut bytes, 12 + 4 * n, 4, u64::from(launch.block[n]) * u64::from(launch.grid()[n]));
    }
    put(&mut bytes, 24, 4, launch.scratch_bytes(program).into());
    put(&mut bytes, 28, 4, launch.lds_bytes(program).into());
    put(&mut bytes, 40, 8, KERNARG);
    bytes
}

/// What an SGPR holds at launch.
#[derive(Clone, Copy)]
pub enum Initial {
    Value(u32),
    GroupId(usize),
    GroupInfo,
}

/// The SGPRs that a dispatch sets, by number.
pub fn initial_sgprs(program: &Program, launch: &Launch) -> Vec<(u8, Initial)> {
    let Some(d) = program.descriptor() else { return Vec::new() };
    let user = [
        (d.private_segment_buffer, 4, 0),
        (d.dispatch_ptr, 2, PACKET),
        (d.queue_ptr, 2, QUEUE),
        (d.kernarg_ptr, 2, KERNARG),
        (d.dispatch_id, 2, 0),
        (d.flat_scratch_init, 2, 0),
        (d.private_segment_size, 1, launch.scratch_bytes(program).into()),
    ];
    let user = user.into_iter().filter(|&(enabled, ..)| enabled).flat_map(|(_, dwords, value)| {
        (0..dwords).map(move |n| Initial::Value((u128::from(value) >> (32 * n)) as u32))
    });
    let ids = (0..3).filter(|&n| d.workgroup_id[n]).map(Initial::GroupId);
    let system = ids.chain(d.workgroup_info.then_some(Initial::GroupInfo));
    (0..).zip(user).chain((d.user_sgpr_count.min(32)..).zip(system)).collect()
}

/// The registers that hold a defined value when a wave starts.
pub fn defined_at_start(program: &Program, launch: &Launch) -> RegSet {
    if launch.fill == Fill::Zero {
        return RegSet::ALL;
    }
    let sgprs = initial_sgprs(program, launch).into_iter().map(|(index, _)| Reg::scalar(index, 1));
    let mut defined: RegSet = sgprs.chain([Reg::vector(0, 1), Reg::scalar(Reg::EXEC, 2)]).collect();
    for preset in &launch.presets {
        match preset {
            Preset::Scalar(reg, _) => defined.insert(*reg),
            Preset::Vector(index, _) => defined.insert(Reg::vector(*index, 1)),
            Preset::Scc(_) => defined.scc = true,
            Preset::Mode(_) | Preset::Scratch(..) => {}
        }
    }
    defined
}

/// A workgroup as it starts. Making one resident copies this, and then sets its id.
pub(super) struct Template {
    pub waves: Vec<Wave>,
    /// One for each wave.
    pub scratch: Vec<Scratch>,
    /// The SGPR for each dimension of the workgroup's id.
    id_sgprs: [u8; 3],
    groups: [u32; 3],
    first_group: [u32; 3],
}

impl Template {
    /// The launch must have no [`launch_error`].
    pub fn new(program: &Program, launch: &Launch) -> Template {
        let sgprs = initial_sgprs(program, launch);
        let is_preset = |index| {
            launch.presets.iter().any(|p| matches!(p, Preset::Scalar(reg, _) if reg.overlaps(Reg::scalar(index, 1))))
        };
        let mut id_sgprs = [slot::DISCARD; 3];
        for &(index, initial) in &sgprs {
            if let (Initial::GroupId(dimension), false) = (initial, is_preset(index)) {
                id_sgprs[dimension] = index;
            }
        }
        let blank = blank_wave(program, launch);
        let waves = (0..launch.waves_per_group(program)).map(|n| start_wave(blank.clone(), n, &sgprs, program, launch));
        Template {
            waves: waves.collect(),
            scratch: (0..launch.waves_per_group(program)).map(|n| start_scratch(n, program, launch)).collect(),
            id_sgprs,
            groups: launch.groups,
            first_group: launch.first_group,
        }
    }

    /// Where a function that is the entry returns to.
    pub fn return_address(&self) -> u64 {
        self.waves[0].pair(CallingConvention::DEFAULT.return_address.first)
    }

    /// Gives `waves` the initial state of a workgroup. Its number `group` counts along x, then y, then z, from the
    /// first one that runs.
    pub fn reset(&self, waves: &mut [Wave], group: u64) {
        let [across, down, _] = self.groups.map(u64::from);
        let id = [group % across, group / across % down, group / across / down];
        let id = [0, 1, 2].map(|axis| self.first_group[axis].wrapping_add(id[axis] as u32));
        for (wave, initial) in waves.iter_mut().zip(&self.waves) {
            wave.reset_to(initial);
            self.id_sgprs.iter().zip(id).for_each(|(&sgpr, id)| wave.set_scalar(sgpr, id));
        }
    }
}

fn layout(program: &Program, launch: &Launch) -> Layout {
    let presets = launch
        .presets
        .iter()
        .map(|preset| if let Preset::Vector(index, _) = preset { u32::from(*index) + 1 } else { 1 });
    let reachable = match program.descriptor() {
        _ if !program.indexes_registers() => 1,
        Some(descriptor) => descriptor.vgprs.min(256).next_multiple_of(8),
        None => 256,
    };
    Layout {
        size: program.wave_size,
        vgprs: presets.fold(program.vgprs_used().max(program.opaque.vgprs()).max(reachable).max(1), u32::max) as usize,
    }
}

fn blank_wave(program: &Program, launch: &Launch) -> Wave {
    let layout = layout(program, launch);
    let mut wave = Wave::new(layout);
    for code in (0..Reg::EXEC).filter(|&code| code != Reg::NULL) {
        wave.set_scalar(code, initial_dword(launch.fill, Place::Sgprs, code.into()));
    }
    wave.set_scalar(slot::SCC, initial_dword(launch.fill, Place::Sgprs, slot::SCC.into()) & 1);
    for (vgpr, half) in (0..layout.vgprs).flat_map(|vgpr| (0..layout.size.halves()).map(move |half| (vgpr, half))) {
        let garbage = |lane| initial_dword(launch.fill, Place::Vgprs, 64 * vgpr + 32 * half + lane);
        wave.rows[layout.row(vgpr, half)] = Lanes::from_fn(garbage);
    }
    wave.mode = program.descriptor().map_or(Mode::COMPILED, |descriptor| Mode(descriptor.mode));
    wave
}

fn start_scratch(wave: u32, program: &Program, launch: &Launch) -> Scratch {
    let lanes = program.wave_size.lanes();
    let mut scratch = Scratch::new(launch.scratch_bytes(program), lanes, launch.fill);
    for preset in &launch.presets {
        if let Preset::Scratch(offset, values) = preset
            && u64::from(*offset) + 4 <= scratch.size
        {
            for half in 0..program.wave_size.halves() {
                repeat_into(scratch.row(half, *offset as usize), values, wave as usize * lanes + 32 * half);
            }
        }
    }
    scratch
}

/// Gives a row the values of the work-items from `first_item` on. A list that is too short repeats.
fn repeat_into(row: &mut [u32], values: &[u32], first_item: usize) {
    match values.get(first_item..first_item + row.len()) {
        Some(own) => row.copy_from_slice(own),
        None => {
            let repeated = values.iter().cycle().skip(first_item % values.len().max(1));
            row.iter_mut().zip(repeated).for_each(|(lane, &value)| *lane = value);
        }
    }
}

fn start_wave(mut wave: Wave, n: u32, sgprs: &[(u8, Initial)], program: &Program, launch: &Launch) -> Wave {
    let lanes = program.wave_size.lanes();
    let first_item = n as usize * lanes;
    let present = lanes.min(launch.group_size() as usize - first_item);
    wave.set_pair(Reg::EXEC, u64::MAX >> (64 - present));

    let dimensions = program.descriptor().map_or(3, |descriptor| descriptor.workitem_id_dims.clamp(1, 3));
    let ([across, down, _], item) = (launch.block, first_item as u32);
    // Counting from the first lane's id saves three divisions in each of the others.
    let (mut x, mut y, mut z) = (item % across, item / across % down, item / across / down);
    for lane in 0..lanes {
        wave.set_vgpr(0, lane, (x | y << 10 | z << 20) & ((1 << (10 * dimensions)) - 1));
        (x, y, z) = match (x + 1 < across, y + 1 < down) {
            (true, _) => (x + 1, y, z),
            (false, true) => (0, y + 1, z),
            (false, false) => (0, 0, z + 1),
        };
    }
    for &(index, initial) in sgprs {
        match initial {
            Initial::Value(value) => wave.set_scalar(index, value),
            Initial::GroupInfo => {
                wave.set_scalar(index, u32::from(n == 0) << 31 | n << 20 | launch.waves_per_group(program))
            }
            Initial::GroupId(_) => {}
        }
    }
    for preset in &launch.presets {
        match preset {
            Preset::Scalar(reg, _) if reg.is_null() || reg.file != File::Scalar => {}
            Preset::Scalar(reg, value) if reg.dwords > 1 => wave.set_pair(reg.first, *value),
            Preset::Scalar(reg, value) => wave.set_scalar(reg.first, *value as u32),
            Preset::Vector(index, values) => {
                for half in 0..program.wave_size.halves() {
                    repeat_into(&mut wave.row_mut(*index, half).0, values, first_item + 32 * half);
                }
            }
            Preset::Scc(set) => wave.set_scalar(slot::SCC, (*set).into()),
            Preset::Scratch(..) => {}
            Preset::Mode(mode) => wave.mode = Mode(*mode),
        }
    }
    wave
}
