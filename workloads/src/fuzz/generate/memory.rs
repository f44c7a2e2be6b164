//! Loads, stores and the arithmetic of their addresses. No two work-items store to the same byte.

use rand::RngExt;
use wavesim_llvm::ir::{AtomicOp, ScalarType};

use super::types::WIDEST;
use super::{Ty, Value, Writer, pick};

/// The bytes of a kernel's buffer that belong to one work-item.
const OWN_BYTES: u32 = 128;
/// These lie around the ends of the offsets that an instruction can hold.
const OFFSETS: [i64; 14] = [0, 0, 4, 8, -4, -16, 2044, 4092, 4096, -4096, -4100, 65536, 1 << 20, -(1 << 23)];
const LANE: &str = "%lane";

/// The type with which a value is kept in memory, where the bits beyond it would be undefined.
fn in_memory(ty: Ty) -> Ty {
    let width = ty.scalar.bits();
    if width.is_multiple_of(8) { ty } else { ty.with(ScalarType::Int(width.next_multiple_of(8))) }
}

impl Writer<'_> {
    fn pointer_parameter(&mut self, space: u32, attributes: &str) -> String {
        let (ty, name) = (ScalarType::Pointer(space), self.fresh("p"));
        self.parameters.push((None, format!("{ty} {attributes}align 16 %{name}")));
        format!("{ty} %{name}")
    }

    /// `pointer` has its type, and so has the result.
    fn offset(&mut self, pointer: &str, element: &str, index: &str) -> String {
        let flag = if self.random.random_ratio(1, 3) { "inbounds " } else { "" };
        let (ty, _) = pointer.rsplit_once(' ').expect("a pointer has its type");
        format!("{ty} {}", self.define(format!("getelementptr {flag}{element}, {pointer}, {index}")))
    }

    fn own_part(&mut self, pointer: &str) -> String {
        if !self.prologue.iter().any(|line| line.starts_with(LANE)) {
            let call = self.intrinsic("i32", "amdgcn.workitem.id.x", &[]);
            self.prologue.push(format!("{LANE} = {call}"));
        }
        self.offset(pointer, &format!("[{OWN_BYTES} x i8]"), &format!("i32 {LANE}"))
    }

    /// Moves a pointer that is a multiple of 16 on by fewer than `room` bytes. Returns it with its alignment.
    fn within(&mut self, pointer: &str, room: u32) -> (String, u32) {
        let align = pick(self.random, &[1, 2, 4, 4, 4, 8, 16, 16]);
        let bytes = self.random.random_range(0..room.clamp(1, 4 * align)) / align * align;
        (self.offset(pointer, "i8", &format!("i32 {bytes}")), align)
    }

    fn load_from(&mut self, ty: Ty, (pointer, align): (String, u32)) -> Value {
        let loaded = self.emit(in_memory(ty), format!("load {}, {pointer}, align {align}", in_memory(ty)));
        if loaded.ty == ty { loaded } else { self.emit(ty, format!("trunc {loaded} to {ty}")) }
    }

    fn store(&mut self, value: &Value, (pointer, align): (String, u32)) {
        let ty = in_memory(value.ty);
        let text = if ty == value.ty { value.text.clone() } else { self.define(format!("zext {value} to {ty}")) };
        self.lines.push(format!("store {ty} {text}, {pointer}, align {align}"));
    }

    /// A kernel's input that differs between its work-items.
    pub(super) fn load_own(&mut self, ty: Ty) -> Value {
        let buffer = self.pointer_parameter(1, "");
        let own = self.own_part(&buffer);
        let at = self.within(&own, OWN_BYTES / 2);
        self.load_from(ty, at)
    }

    /// Loads through a computed index and a constant offset.
    pub(super) fn load(&mut self, ty: Ty) -> Value {
        let space = pick(self.random, &[1, 1, 1, 4, 4, 0]);
        let is_inreg = !self.is_kernel && self.random.random_bool(self.uniformity.max(0.5));
        let mut pointer = self.pointer_parameter(space, if is_inreg { "inreg " } else { "" });
        let (element, align) = pick(self.random, &[("i8", 1), ("i16", 2), ("i32", 4), ("i32", 4), ("[3 x i32]", 4)]);
        let (word, wide) = (self.value(Ty::WORD), pick(self.random, &["zext", "sext"]));
        let index = match self.random.random_range(0..3) {
            0 => word.to_string(),
            1 => format!("i64 {}", self.define(format!("{wide} {word} to i64"))),
            _ => {
                let (flag, step) = (pick(self.random, &["", "nuw ", "nsw "]), pick(self.random, &OFFSETS));
                let moved = self.define(format!("add {flag}{word}, {step}"));
                format!("i64 {}", self.define(format!("{wide} i32 {moved} to i64")))
            }
        };
        let mut steps = [(element, index), ("i8", format!("i64 {}", pick(self.random, &OFFSETS)))];
        steps.rotate_left(self.random.random_ratio(1, 4).into());
        for (element, index) in steps {
            pointer = self.offset(&pointer, element, &index);
        }
        self.load_from(ty, (pointer, align))
    }

    /// Stores two values in an array of the work-item's own, and loads from across them.
    pub(super) fn spill(&mut self, first: &Value, second: &Value) -> Value {
        let (ty, name) = (in_memory(first.ty), self.fresh("array"));
        let (size, array) = ((ty.bits() / 8).next_power_of_two(), format!("[4 x {ty}]"));
        let start = if self.is_kernel && self.random.random() {
            let variable = format!("@{}.{name}", self.name);
            self.context.insert(format!("{variable} = addrspace(3) global [{} x i8] poison, align 16", 64 * OWN_BYTES));
            self.own_part(&format!("ptr addrspace(3) {variable}"))
        } else {
            self.prologue.push(format!("%{name} = alloca {array}, align 16, addrspace(5)"));
            format!("ptr addrspace(5) %{name}")
        };
        if 4 * size > OWN_BYTES {
            return first.clone();
        }
        let element = |this: &mut Self| {
            let index = match this.random.random() {
                true => this.random.random_range(0..4).to_string(),
                false => {
                    let any = this.value(Ty::WORD);
                    this.define(format!("and {any}, 3"))
                }
            };
            (this.offset(&start, &ty.to_string(), &format!("i32 {index}")), size.min(4))
        };
        self.lines.push(format!("store {array} zeroinitializer, {start}, align 16"));
        for value in [first, second] {
            let at = element(self);
            self.store(value, at);
        }
        let at = if self.random.random_ratio(1, 3) { self.within(&start, 3 * size) } else { element(self) };
        self.load_from(first.ty, at)
    }

    /// Updates a word of the work-item's own, or one that all share. Only a kernel can tell its work-items apart.
    pub(super) fn atomic(&mut self, value: &Value) -> Value {
        if !self.is_kernel {
            return value.clone();
        }
        use AtomicOp::*;
        let (shared, is_own) = (self.pointer_parameter(1, ""), self.random.random::<bool>());
        let operations = [Add, Sub, And, Or, Xor, Max, Min, UMax, UMin, Xchg, Nand, UIncWrap, UDecWrap];
        let operation = pick(self.random, &operations[..if is_own { operations.len() } else { 9 }]).keyword();
        let pointer = if is_own { self.own_part(&shared) } else { shared };
        let old = self.define(format!("atomicrmw {operation} {pointer}, {value} syncscope(\"agent\") monotonic"));
        if is_own { Value { ty: value.ty, text: old } } else { value.clone() }
    }

    /// The outputs of a kernel, which lie close enough to be merged or to overlap.
    pub(super) fn store_results(&mut self) {
        let buffer = self.pointer_parameter(1, "noalias ");
        let (own, first) = (self.own_part(&buffer), Ty::any(self.random));
        for count in 0..pick(self.random, &[1, 1, 1, 2, 3]) {
            let ty = if self.random.random() { first } else { Ty::any(self.random) };
            let value = if count == 0 { self.computed(ty) } else { self.value(ty) };
            let at = self.within(&own, OWN_BYTES - 2 * WIDEST / 8);
            self.store(&value, at);
        }
        if self.random.random_ratio(1, 10) {
            let [to, from] = [(); 2].map(|()| self.within(&own, OWN_BYTES / 2).0);
            let length = ("i32".into(), self.random.random_range(1..OWN_BYTES / 2).to_string());
            let pointer =
                |text: &str| text.rsplit_once(' ').map(|(ty, name)| (ty.into(), name.into())).unwrap_or_default();
            let operands = [pointer(&to), pointer(&from), length, ("i1".into(), "false".into())];
            let call = self.intrinsic("void", "memmove.p1.p1.i32", &operands);
            self.lines.push(call);
        }
    }
}
