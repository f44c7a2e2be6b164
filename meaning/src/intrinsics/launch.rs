//! The intrinsics that tell a work-item where it is.

use super::Intrinsic;
use crate::invocation::{Invocation, WorkItem};
use crate::outcome::{Result, Stop, StopKind};
use crate::value::Scalar;

pub(crate) fn read(intrinsic: &Intrinsic, invocation: &Invocation, item: WorkItem) -> Result<Scalar> {
    let (implicit, [across, down, _]) = (&invocation.implicit, invocation.groups);
    let group = [item.group % across, item.group / across % down, item.group / across / down];
    let axis = |prefix: &str| ["x", "y", "z"].iter().position(|axis| intrinsic.name.strip_prefix(prefix) == Some(axis));
    let value = match (intrinsic.name, axis("amdgcn.workitem.id."), axis("amdgcn.workgroup.id.")) {
        (_, Some(axis), _) => implicit.item_ids.as_ref().map(|ids| ids[item.index as usize][axis].into()),
        (_, _, Some(axis)) => implicit.first_group[axis].map(|first| u64::from(first) + u64::from(group[axis])),
        ("amdgcn.wavefrontsize", ..) => Some(invocation.wave_size.into()),
        ("amdgcn.dispatch.id", ..) => implicit.dispatch_id,
        ("amdgcn.dispatch.ptr", ..) => implicit.dispatch_packet,
        ("amdgcn.queue.ptr", ..) => implicit.queue,
        ("amdgcn.kernarg.segment.ptr", ..) => implicit.kernel_arguments,
        ("amdgcn.implicitarg.ptr", ..) => implicit.hidden_arguments,
        ("amdgcn.unreachable", ..) => return Err(Stop::undefined("reaches `llvm.amdgcn.unreachable`")),
        _ => return Err(intrinsic.unknown()),
    };
    let missing =
        || Stop::new(StopKind::Unknown, format!("uses `llvm.{}`, which this entry is not given", intrinsic.name));
    let ty = intrinsic.instruction.ty.element().ok_or_else(|| intrinsic.unknown())?;
    Ok(Scalar::new(ty.bits(), value.ok_or_else(missing)?))
}
