//! Branches, loops and calls.

use rand::RngExt;

use super::expand::{Expansion, Operand};
use super::{Reach, Ty, Value, Writer, pick};

impl Writer<'_> {
    fn enter(&mut self, block: &str) {
        self.lines.push(format!("{block}:"));
        self.block = block.into();
    }

    /// Computes one of two values, each in a block of its own.
    pub(super) fn branch(&mut self, condition: Operand, arms: [Operand; 2], expansion: &mut Expansion) -> Value {
        let condition = self.expand(condition, expansion);
        let [then, otherwise, join] = ["then", "else", "join"].map(|stem| self.fresh(stem));
        self.lines.push(format!("br {condition}, label %{then}, label %{otherwise}"));
        let incoming = [(then, arms[0]), (otherwise, arms[1])].map(|(block, arm)| {
            let outside = self.pool.len();
            self.enter(&block);
            let value = self.expand(arm, &mut expansion.clone());
            self.pool.truncate(outside);
            self.lines.push(format!("br label %{join}"));
            format!("[ {}, %{} ]", value.text, self.block)
        });
        self.enter(&join);
        self.emit(arms[0].1, format!("phi {} {}", arms[0].1, incoming.join(", ")))
    }

    /// Applies a template to a value from one to four times. Lanes may leave the loop on different trips.
    pub(super) fn repeat(&mut self, start: Operand, expansion: &mut Expansion) -> Value {
        let (start, count) = (self.expand(start, expansion), self.value(Ty::WORD));
        let (last, header, exit) = (self.define(format!("and {count}, 3")), self.fresh("loop"), self.fresh("exit"));
        let before = self.block.clone();
        self.lines.push(format!("br label %{header}"));
        self.enter(&header);
        let phis = self.lines.len();
        let carried = self.emit(start.ty, format!("phi {} [ {}, %{before} ]", start.ty, start.text));
        let trip = self.emit(Ty::WORD, format!("phi i32 [ 0, %{before} ]"));
        let next = self.computed_from(start.ty, Some(carried.clone()));
        let (next_trip, is_last) =
            (self.define(format!("add {trip}, 1")), self.define(format!("icmp eq {trip}, {last}")));
        self.lines[phis] += &format!(", [ {}, %{} ]", next.text, self.block);
        self.lines[phis + 1] += &format!(", [ {next_trip}, %{} ]", self.block);
        self.lines.push(format!("br i1 {is_last}, label %{exit}, label %{header}"));
        self.enter(&exit);
        if self.random.random_ratio(1, 4) { carried } else { next }
    }

    /// Has another generated function compute a value.
    pub(super) fn call(&mut self, ty: Ty) -> Value {
        let name = format!("{}.{}", self.name.clone(), self.fresh("callee"));
        let convention = if self.reach == Reach::Target { pick(self.random, &["", "", "fastcc "]) } else { "" };
        let mut callee = Writer::new(self.random, &name, Reach::Portable);
        let result = callee.computed(ty);
        let definition = callee.definition(&format!("{convention}{ty}"), &format!("ret {result}"), "noinline ");
        let Writer { context, parameters, .. } = callee;
        self.context.extend(context.into_iter().chain([definition]));
        let arguments: Vec<String> =
            parameters.iter().filter_map(|(ty, _)| Some(self.value((*ty)?).to_string())).collect();
        self.emit(ty, format!("call {convention}{ty} @{name}({})", arguments.join(", ")))
    }
}
