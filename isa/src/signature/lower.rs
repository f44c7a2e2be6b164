//! Gives each argument and result of a declaration its registers or its place on the stack.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Convention, DataType, Declaration, Home, Member, Parameter, Passing, Scalar, ScalarType, Signature};
use crate::convention::CallingConvention;
use crate::operand::{File, Part, Reg};
use crate::registers::RegSet;

/// The VGPRs in which a shader takes arguments, and in which a shader or an `amdgpu_gfx` function returns results.
const GRAPHICS_VGPRS: Range<u8> = 0..136;
const SHADER_SGPRS: Range<u8> = 0..44;
const GFX_ARGUMENT_SGPRS: Range<u8> = 4..30;
const GFX_ARGUMENT_VGPRS: Range<u8> = 0..32;
/// The number of a pixel shader's inputs that the hardware provides on request.
const PIXEL_INPUTS: u32 = 16;

/// The registers and the stack that are not yet taken.
struct Free {
    sgprs: VecDeque<Reg>,
    vgprs: VecDeque<Reg>,
    stack: u32,
}

impl Free {
    fn of(registers: RegSet) -> Free {
        let (sgprs, vgprs) = registers.iter().partition(|reg| reg.file == File::Scalar);
        Free { sgprs, vgprs, stack: 0 }
    }

    fn of_ranges(sgprs: Range<u8>, vgprs: Range<u8>) -> Free {
        Free::of(sgprs.map(|index| Reg::scalar(index, 1)).chain(vgprs.map(|index| Reg::vector(index, 1))).collect())
    }

    fn register(&mut self, file: File) -> Option<Home> {
        let registers = if file == File::Scalar { &mut self.sgprs } else { &mut self.vgprs };
        registers.pop_front().map(Home::Register)
    }

    /// Takes room on the stack, in whole words, and returns its offset.
    fn slot(&mut self, bytes: u32, align: u32) -> u32 {
        let offset = self.stack.next_multiple_of(align.max(4));
        self.stack = offset + bytes.max(1).next_multiple_of(4);
        offset
    }
}

impl Declaration {
    /// Returns `None` for a shader whose values do not fit in registers, which llc refuses too.
    pub fn lower(&self) -> Option<Signature> {
        let mut implicit_inputs = CallingConvention::DEFAULT.implicit_inputs.to_vec();
        implicit_inputs
            .retain(|(input, _)| self.convention == Convention::Default && !self.waived_inputs.contains(input));
        let mut free = match self.convention {
            Convention::Default => {
                Free::of(CallingConvention::DEFAULT.arguments - implicit_inputs.iter().map(|&(_, reg)| reg).collect())
            }
            Convention::Gfx => Free::of_ranges(GFX_ARGUMENT_SGPRS, GFX_ARGUMENT_VGPRS),
            Convention::Shader | Convention::PixelShader => Free::of_ranges(SHADER_SGPRS, GRAPHICS_VGPRS),
        };
        let results = self.lower_result();
        if results.is_none() && self.convention.is_shader() {
            return None;
        }
        let result_pointer = results.is_none().then(|| self.result_pointer());
        let (skipped, reserved_vgprs) = self.skipped_pixel_inputs();
        free.vgprs.drain(..reserved_vgprs);

        let mut arguments = Vec::new();
        let mut pixel_input = 0;
        for parameter in result_pointer.iter().chain(&self.parameters) {
            if let Passing::Copy(object) = &parameter.passing
                && let Some(start) = self.place_of_copy(parameter, object, &mut free)
            {
                arguments.extend(copied(parameter, object, start));
                continue;
            }
            let first = arguments.len();
            for member in &parameter.ty.members {
                let is_skipped = !parameter.in_reg && pixel_input < PIXEL_INPUTS && skipped >> pixel_input & 1 == 1;
                pixel_input += u32::from(!parameter.in_reg);
                let mut scalars = split(parameter, member, || match is_skipped {
                    true => Some(Home::Stack(0)),
                    false => self.argument_home(parameter, member, &mut free),
                })?;
                scalars.iter_mut().filter(|_| is_skipped).for_each(|scalar| scalar.homes.clear());
                arguments.extend(scalars);
            }
            number(&mut arguments[first..]);
        }
        let results = results.unwrap_or_default();
        Some(Signature { convention: self.convention, arguments, results, implicit_inputs, stack_bytes: free.stack })
    }

    /// Where a `byval` object lies on the stack, unless a pointer to it is passed in a register. `amdgpu_gfx` passes
    /// such a pointer while it has VGPRs. After that, llc puts the object where the pointer would have gone, and
    /// sets aside only one word for it.
    fn place_of_copy(&self, parameter: &Parameter, object: &DataType, free: &mut Free) -> Option<u32> {
        match self.convention {
            Convention::Default => Some(free.slot(object.bytes, parameter.align.unwrap_or(object.align))),
            Convention::Gfx if free.vgprs.is_empty() => Some(free.slot(4, 4)),
            _ => None,
        }
    }

    /// The home of the next word of an argument.
    fn argument_home(&self, parameter: &Parameter, member: &Member, free: &mut Free) -> Option<Home> {
        let file = if parameter.in_reg { File::Scalar } else { File::Vector };
        let is_bool = member.ty == ScalarType::Int(1) && member.elements.is_none();
        let register = match self.convention {
            Convention::Default => free.register(file).or_else(|| free.register(File::Vector)),
            Convention::Gfx if is_bool => None,
            Convention::Gfx => free.register(file),
            Convention::Shader | Convention::PixelShader => return free.register(file),
        };
        register.or_else(|| Some(Home::Stack(free.slot(4, 4))))
    }

    /// Returns `None` if the result does not fit in registers.
    fn lower_result(&self) -> Option<Vec<Scalar>> {
        let mut free = match self.convention {
            Convention::Default => Free::of(CallingConvention::DEFAULT.results),
            Convention::Gfx if self.result.in_reg => Free::of(RegSet::default()),
            _ => Free::of_ranges(SHADER_SGPRS, GRAPHICS_VGPRS),
        };
        let mut results = Vec::new();
        for member in &self.result.ty.members {
            // A shader returns floats in VGPRs and integers in SGPRs. LLVM passes doubles and vectors of bfloat as
            // integers.
            let is_float = matches!(member.ty, ScalarType::Half | ScalarType::Float)
                || member.ty == ScalarType::Bfloat && member.elements.is_none();
            let file = if self.convention.is_shader() && !is_float { File::Scalar } else { File::Vector };
            results.extend(split(&self.result, member, || free.register(file))?);
        }
        number(&mut results);
        Some(results)
    }

    /// The argument through which a result is returned in memory.
    fn result_pointer(&self) -> Parameter {
        let members = vec![Member { offset: 0, ty: ScalarType::SCRATCH_POINTER, elements: None }];
        Parameter {
            name: "the result's address".into(),
            ty: DataType { bytes: 4, align: 4, members },
            passing: Passing::Reference(self.result.ty.clone()),
            ..Parameter::default()
        }
    }

    /// A bit for each of a pixel shader's inputs that has no registers, and the number of VGPRs that precede the first
    /// input. The hardware hangs unless some interpolation mode is on, so LLVM turns on one that takes two VGPRs.
    fn skipped_pixel_inputs(&self) -> (u32, usize) {
        const INTERPOLATION: u32 = 0x7f;
        const PERSPECTIVE: u32 = 0xf;
        const POSITION_W: u32 = 1 << 11;
        if self.convention != Convention::PixelShader {
            return (0, 0);
        }
        let in_vgprs = self.parameters.iter().filter(|parameter| !parameter.in_reg);
        let inputs = in_vgprs.flat_map(|parameter| parameter.ty.members.iter().map(|_| parameter.is_used));
        let used = inputs.zip(0..PIXEL_INPUTS).fold(0, |mask, (is_used, input)| mask | u32::from(is_used) << input);
        let present = used & self.compiled_pixel_inputs.unwrap_or(u32::MAX) | self.reserved_pixel_inputs;
        let needs_mode = present & INTERPOLATION == 0 || present & PERSPECTIVE == 0 && present & POSITION_W != 0;
        (!present, if needs_mode { 2 } else { 0 })
    }
}

/// Takes a scalar or a vector apart, with a home from `next_word` for each word. The elements of a vector of 16-bit
/// values share words, and any other scalar starts a new one.
fn split(parameter: &Parameter, member: &Member, mut next_word: impl FnMut() -> Option<Home>) -> Option<Vec<Scalar>> {
    let is_packed = member.elements.is_some() && member.ty.bits() == 16;
    let mut scalars: Vec<Scalar> = Vec::new();
    for index in 0..member.elements.unwrap_or(1) {
        let homes = match scalars.last().map(|previous| previous.homes[0]).filter(|_| is_packed && index % 2 == 1) {
            Some(Home::Register(reg)) => vec![Home::Register(Reg { part: Part::Hi, ..reg })],
            Some(Home::Stack(offset)) => vec![Home::Stack(offset + 2)],
            None => (0..member.ty.bits().div_ceil(32)).map(|_| next_word()).collect::<Option<_>>()?,
        };
        let pointee = match &parameter.passing {
            Passing::Direct => None,
            Passing::Copy(object) | Passing::Reference(object) => Some(object.clone()),
        };
        scalars.push(Scalar {
            name: parameter.name.clone(),
            ty: member.ty,
            extension: parameter.extension.filter(|_| member.elements.is_none()),
            homes,
            align: parameter.align.or(pointee.as_ref().map(|object| object.align)).unwrap_or(1),
            is_restrict: parameter.is_restrict,
            pointee,
            range: parameter.range.clone(),
        });
    }
    Some(scalars)
}

/// The scalars of a `byval` object, which keep their layout in memory.
fn copied(parameter: &Parameter, object: &DataType, start: u32) -> Vec<Scalar> {
    let scalar = |(offset, ty): (u32, ScalarType)| {
        let homes = (0..ty.bits().div_ceil(32)).map(|word| Home::Stack(start + offset + 4 * word)).collect();
        Scalar {
            name: parameter.name.clone(),
            ty,
            extension: None,
            homes,
            align: 1,
            is_restrict: false,
            pointee: None,
            range: None,
        }
    };
    let mut scalars: Vec<Scalar> = object.fields().map(scalar).collect();
    number(&mut scalars);
    scalars
}

/// Tells the scalars of one value apart by their positions, if there are several.
fn number(scalars: &mut [Scalar]) {
    if scalars.len() > 1 {
        scalars.iter_mut().enumerate().for_each(|(index, scalar)| scalar.name += &format!("[{index}]"));
    }
}
