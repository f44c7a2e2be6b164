//! The registers of a workgroup at its end, by name.

use wavesim_isa::{Program, Reg};
use wavesim_sim::exec::GroupState;

/// The registers as reports list them. Numbered registers that hold zero are left out.
#[derive(Default)]
pub(crate) struct FinalRegisters {
    /// Each VGPR with its value in every work-item.
    pub vectors: Vec<(String, Vec<u32>)>,
    /// The scalar registers of the workgroup's first wave.
    pub scalars: Vec<(String, u64)>,
}

impl FinalRegisters {
    pub fn new(group: &GroupState, program: &Program, items: usize) -> Self {
        let Some(first) = group.waves.first() else { return Self::default() };
        let lanes = program.wave_size.lanes();
        let vectors = (0..=u8::MAX).take(first.vgpr_count()).filter_map(|index| {
            let values: Vec<u32> = (0..items).map(|item| group.waves[item / lanes].vgpr(index, item % lanes)).collect();
            values.iter().any(|&value| value != 0).then(|| (format!("v{index}"), values))
        });
        let numbered = (0..Reg::SGPR_COUNT).chain(Reg::TTMP..Reg::NULL).chain([Reg::M0]);
        let numbered = numbered.map(|code| (Reg::scalar(code, 1).to_string(), u64::from(first.scalar(code))));
        let named = [("vcc", first.vcc()), ("exec", first.exec()), ("scc", first.scc().into())];
        let scalars =
            numbered.filter(|&(_, value)| value != 0).chain(named.map(|(name, value)| (name.to_owned(), value)));
        Self { vectors: vectors.collect(), scalars: scalars.collect() }
    }
}
