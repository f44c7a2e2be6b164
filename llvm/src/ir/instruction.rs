//! Instructions, their operands and their flags. A constant expression is an instruction that has no place in a block.

use num_bigint::BigUint;

use super::attributes::attached;
use super::{Attachment, Attributes, BlockId, LocalId, Ordering, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub result: Option<LocalId>,
    /// The type of the result.
    pub ty: Type,
    pub opcode: Opcode,
    /// In the order of the text.
    pub operands: Vec<Operand>,
    pub flags: Flags,
    pub metadata: Vec<Attachment>,
    /// The line on which it starts, counted from 1.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Local(LocalId),
    /// The address of a variable or a function.
    Global(String),
    /// The bits of an integer or a float.
    Bits(BigUint),
    /// `zeroinitializer` or `null`.
    Zero,
    Undef,
    Poison,
    /// The members of a struct, an array or a vector.
    Aggregate(Vec<Operand>),
    /// An array of `i8` that is written as a string.
    Bytes(Vec<u8>),
    /// A vector with this in every element.
    Splat(Box<Operand>),
    Expression(Box<Instruction>),
    /// A string of metadata. Any other metadata is an empty one.
    Metadata(String),
    InlineAsm {
        text: String,
        constraints: String,
    },
}

/// An operation, with all that it takes beside its operands.
#[derive(Clone, Debug, PartialEq)]
pub enum Opcode {
    Binary(BinaryOp),
    Float(FloatOp),
    FNeg,
    Cast(CastOp),
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Select,
    Freeze,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue(Vec<u64>),
    InsertValue(Vec<u64>),
    /// It holds the type that the first index steps over.
    GetElementPtr(Type),
    /// The operand, if there is one, is the number of objects.
    Alloca {
        object: Type,
        align: Option<u64>,
    },
    Load(Access),
    Store(Access),
    AtomicRmw(AtomicOp, Access),
    CmpXchg(Access),
    Fence(Ordering),
    /// It holds the block that each operand comes from.
    Phi(Vec<BlockId>),
    /// The operands are the arguments.
    Call(Box<Call>),
    /// One target, or with a condition the one for true and the one for false.
    Br(Vec<BlockId>),
    /// Target 0 is the default. Each other is taken if operand 0 equals the operand at the same position.
    Switch(Vec<BlockId>),
    Ret,
    Unreachable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Operand,
    /// The calling convention and the result's attributes.
    pub prefix: Attributes,
    /// The attributes of each argument.
    pub arguments: Vec<Attributes>,
    pub attributes: Attributes,
}

/// How memory is accessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Access {
    pub align: Option<u64>,
    /// This is `None` unless the access is atomic.
    pub ordering: Option<Ordering>,
}

/// Defines an enum whose variants each have a keyword.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $word),* }
            }

            pub fn from_keyword(word: &str) -> Option<$name> {
                match word { $($word => Some($name::$variant),)* _ => None }
            }
        }
    };
}

keywords!(BinaryOp {
    Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
    Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
});

keywords!(FloatOp { Add "fadd", Sub "fsub", Mul "fmul", Div "fdiv", Rem "frem" });

keywords!(CastOp {
    Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
    FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
    PtrToInt "ptrtoint", PtrToAddr "ptrtoaddr", IntToPtr "inttoptr", Bitcast "bitcast", AddrSpaceCast "addrspacecast",
});

keywords!(
    /// In the order of LLVM's numbers for them, which start at 32.
    IntPredicate { Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Sgt "sgt", Sge "sge", Slt "slt", Sle "sle" }
);

keywords!(
    /// The discriminant has a bit for each relation that gives true: 1 equal, 2 greater, 4 less and 8 unordered.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
);

keywords!(AtomicOp {
    Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
    Max "max", Min "min", UMax "umax", UMin "umin",
    FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin", FMaximum "fmaximum", FMinimum "fminimum",
    UIncWrap "uinc_wrap", UDecWrap "udec_wrap", USubCond "usub_cond", USubSat "usub_sat",
});

bitflags::bitflags! {
    /// Each is named as its keyword is.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        const FAST = 0x7f << 8;
        const VOLATILE = 1 << 15;
        const ATOMIC = 1 << 16;
        const WEAK = 1 << 17;
    }
}

impl Opcode {
    pub fn is_terminator(&self) -> bool {
        matches!(self, Opcode::Br(_) | Opcode::Switch(_) | Opcode::Ret | Opcode::Unreachable)
    }

    pub fn successors(&self) -> &[BlockId] {
        if let Opcode::Br(targets) | Opcode::Switch(targets) = self { targets } else { &[] }
    }
}

impl Instruction {
    pub fn attached(&self, kind: &str) -> Option<&[Operand]> {
        attached(&self.metadata, kind)
    }

    pub fn call(&self) -> Option<&Call> {
        if let Opcode::Call(call) = &self.opcode { Some(call) } else { None }
    }

    /// The name of the function that it calls directly.
    pub fn callee(&self) -> Option<&str> {
        if let Value::Global(name) = &self.call()?.callee.value { Some(name) } else { None }
    }

    /// Its operands, and the callee if it is a call.
    pub fn uses(&self) -> impl Iterator<Item = &Operand> {
        self.operands.iter().chain(self.call().map(|call| &call.callee))
    }
}

impl Operand {
    /// The bits of a constant integer or float, if they fit.
    pub fn bits(&self) -> Option<u64> {
        match &self.value {
            Value::Bits(bits) => bits.try_into().ok(),
            Value::Zero => Some(0),
            _ => None,
        }
    }

    pub fn local(&self) -> Option<LocalId> {
        if let Value::Local(id) = self.value { Some(id) } else { None }
    }

    /// The text of a string of metadata.
    pub fn text(&self) -> Option<&str> {
        if let Value::Metadata(text) = &self.value { Some(text) } else { None }
    }
}
