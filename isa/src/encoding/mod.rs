//! Instructions to bytes and back.
//!
//! Each format's fields are written down once, in `layouts`, against a [`Wire`] that moves them in
//! either direction. So the encoder and the decoder cannot disagree. A field that an opcode does
//! not use is ignored when decoding, as hardware ignores it, and is zero when encoding.

mod layouts;
mod wire;

use crate::error::{ensure, invalid};
use crate::{Flags, Format, Instruction, Invalid, Opcode, WaveSize};
use wire::{Field, Wire, bits};

pub(crate) const NOP: u32 = 0xbf80_0000;
pub(crate) const ENDPGM: u32 = 0xbfb0_0000;
/// `s_code_end`, with which compilers pad the end of the code.
pub(crate) const CODE_END: u32 = 0xbf9f_0000;

/// The bytes of one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded {
    bytes: [u8; 16],
    len: u8,
}

impl std::ops::Deref for Encoded {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

/// What an assembler writes in a source field of VOP3 or VOP3P that the opcode does not use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnusedSource {
    /// The code of `s0`, which LLVM 22 and earlier write.
    #[default]
    S0 = 0,
    /// The code of the inline constant 0, which later versions of LLVM write.
    InlineZero = 128,
}

/// How a format is recognised by its first dword.
struct Frame {
    format: Format,
    mask: u32,
    value: u32,
    opcode: Field,
    /// The length of the format, not counting a literal or a DPP word.
    dwords: u32,
}

const fn frame(format: Format, mask: u32, value: u32, opcode: Field, dwords: u32) -> Frame {
    Frame { format, mask: mask << 16, value: value << 16, opcode, dwords }
}

/// All formats. Some bit patterns are special cases of later ones, so the first that matches applies.
const FRAMES: [Frame; 22] = [
    frame(Format::Vop1, 0xfe00, 0x7e00, bits(16, 9), 1),
    frame(Format::Vopc, 0xfe00, 0x7c00, bits(24, 17), 1),
    frame(Format::Vop2, 0x8000, 0x0000, bits(30, 25), 1),
    frame(Format::Sopp, 0xff80, 0xbf80, bits(22, 16), 1),
    frame(Format::Sopc, 0xff80, 0xbf00, bits(22, 16), 1),
    frame(Format::Sop1, 0xff80, 0xbe80, bits(15, 8), 1),
    frame(Format::Sopk, 0xf000, 0xb000, bits(27, 23), 1),
    frame(Format::Sop2, 0xc000, 0x8000, bits(29, 23), 1),
    frame(Format::Vop3, 0xfc00, 0xd400, bits(25, 16), 2),
    frame(Format::Vopd, 0xfc00, 0xc800, bits(25, 22), 2),
    frame(Format::Vop3p, 0xff00, 0xcc00, bits(22, 16), 2),
    frame(Format::Smem, 0xfc00, 0xf400, bits(25, 18), 2),
    frame(Format::Ds, 0xfc00, 0xd800, bits(25, 18), 2),
    frame(Format::Flat, 0xfc03, 0xdc00, bits(24, 18), 2),
    frame(Format::Scratch, 0xfc03, 0xdc01, bits(24, 18), 2),
    frame(Format::Global, 0xfc03, 0xdc02, bits(24, 18), 2),
    frame(Format::Mubuf, 0xfc00, 0xe000, bits(25, 18), 2),
    frame(Format::Mtbuf, 0xfc00, 0xe800, bits(18, 15), 2),
    frame(Format::Vinterp, 0xff00, 0xcd00, bits(22, 16), 2),
    frame(Format::Ldsdir, 0xff00, 0xce00, bits(21, 20), 1),
    frame(Format::Mimg, 0xfc00, 0xf000, bits(25, 18), 2),
    frame(Format::Exp, 0xfc00, 0xf800, bits(25, 25), 2),
];

/// Where each short format's opcodes start among those of VOP3.
const PROMOTED: [(Format, u32); 4] = [(Format::Vop3, 512), (Format::Vop1, 384), (Format::Vop2, 256), (Format::Vopc, 0)];

const DUAL_Y_OPCODE: Field = bits(21, 17);

impl Instruction {
    /// Decodes the instruction at the start of `bytes`, and says how many bytes it takes.
    pub fn decode(bytes: &[u8], wave: WaveSize) -> Result<(Instruction, usize), Invalid> {
        let mut window = [0; 16];
        let available = bytes.len().min(window.len());
        window[..available].copy_from_slice(&bytes[..available]);
        let raw = u128::from_le_bytes(window);
        let first = raw as u32;
        ensure!(available >= 4, "the code ends in the middle of an instruction");

        let unknown = || invalid!("{first:#010x} is not a gfx11 instruction");
        let frame = FRAMES.iter().find(|frame| first & frame.mask == frame.value).ok_or_else(unknown)?;
        let mut instruction = identify(frame, raw).ok_or_else(unknown)?;
        let mut wire = Wire::<true>::new(raw, frame.dwords, wave);
        wire.instruction(&mut instruction);
        let name = instruction.opcode.name();
        let (_, size) = wire.finish().map_err(|fault| invalid!("{first:#010x} is a `{name}` in which {fault}"))?;
        ensure!(size <= available, "the code ends in the middle of the `{name}` that starts with {first:#010x}");
        Ok((instruction, size))
    }

    /// Fails only where a field cannot hold its operand; [`validate`](Self::validate) is stricter.
    pub fn encode(&self) -> Result<Encoded, Invalid> {
        self.encode_with(UnusedSource::default())
    }

    /// As [`encode`](Self::encode), to match the bytes of another assembler.
    pub fn encode_with(&self, unused: UnusedSource) -> Result<Encoded, Invalid> {
        let format = self.encoding();
        let frame = FRAMES.iter().find(|frame| frame.format == format).expect("every format has a frame");
        let name = self.opcode.name();
        let opcodes = self.opcode_fields(frame).ok_or_else(|| invalid!("`{name}` does not have this encoding"))?;
        let mut wire = Wire::<false>::new(u128::from(frame.value) | opcodes, frame.dwords, WaveSize::Wave32);
        wire.instruction(&mut { *self });
        if matches!(format, Format::Vop3 | Format::Vop3p) {
            let spare = &layouts::LONG_SOURCES[self.opcode.info().src.len()..];
            spare.iter().for_each(|&field| wire.put(field, unused as u32));
        }
        let (raw, size) = wire.finish().map_err(|fault| invalid!("`{name}` cannot be encoded: {fault}"))?;
        Ok(Encoded { bytes: raw.to_le_bytes(), len: size as u8 })
    }

    fn opcode_fields(&self, frame: &Frame) -> Option<u128> {
        let (opcode, code) = (self.opcode, u32::from(self.opcode.info().code));
        match self.dual {
            Some(y) => Some(frame.opcode.place(opcode.dual_code()?)? | DUAL_Y_OPCODE.place(y.opcode.dual_code()?)?),
            None if self.promoted => {
                let (_, start) = PROMOTED[1..].iter().find(|(format, _)| *format == opcode.format())?;
                frame.opcode.place(start + code)
            }
            None => frame.opcode.place(code).filter(|_| frame.format != Format::Vopd),
        }
    }
}

/// Finds the opcode, or the two of a pair. The operands of the instruction that it returns are still blank.
fn identify(frame: &Frame, raw: u128) -> Option<Instruction> {
    let code = frame.opcode.take(raw);
    match frame.format {
        Format::Vopd => {
            let y = Instruction::new(Opcode::from_dual_code(DUAL_Y_OPCODE.take(raw))?);
            Some(Instruction { dual: Some(y.into()), ..Instruction::new(Opcode::from_dual_code(code)?) })
        }
        Format::Vop3 if code < PROMOTED[0].1 => {
            let &(format, start) = PROMOTED.iter().find(|(_, start)| code >= *start)?;
            let opcode = Opcode::from_code(format, code - start)?;
            // No assembler writes a long `v_readfirstlane_b32`, but the hardware runs it.
            let exists = opcode.is_promotable() || opcode.has(Flags::SCALAR_DST);
            exists.then(|| Instruction { promoted: true, ..Instruction::new(opcode) })
        }
        format => Opcode::from_code(format, code).map(Instruction::new),
    }
}
