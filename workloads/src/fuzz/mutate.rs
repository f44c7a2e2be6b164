//! Changes a function of the user's tests a little. A test lies near a pattern that the back end treats specially.

use rand::RngExt;
use wavesim_llvm::ir::Type;
use wavesim_toolchain::reduce::{Draft, Local, Parameter, Specimen, Statement};

use super::generate::{Random, Reach, Ty, Value, Writer, constant, pick};

/// Words that may stand in each other's place.
const KIN: [&str; 14] = [
    "add sub mul and or xor",
    "shl lshr ashr",
    "udiv sdiv urem srem",
    "fadd fsub fmul",
    "zext sext",
    "fptosi fptoui",
    "sitofp uitofp",
    "eq ne ugt uge ult ule sgt sge slt sle",
    "oeq ogt oge olt ole one ord uno ueq une",
    "smin smax umin umax",
    "minnum maxnum minimum maximum",
    "floor ceil trunc rint fabs canonicalize",
    "ctlz cttz",
    "fshl fshr",
];
const ATTEMPTS: u32 = 30;

/// The function after one to three changes, unless it cannot be edited.
pub(super) fn mutant(original: &Specimen, random: &mut Random) -> Option<Specimen> {
    let mut mutator = Mutator { draft: Draft::of(original)?, declarations: Vec::new(), random };
    let wanted = pick(mutator.random, &[1, 1, 2, 3]);
    let made = (0..ATTEMPTS).filter_map(|attempt| mutator.change(attempt)).take(wanted).count();
    let mut mutant = mutator.draft.finish();
    let symbol = |line: &str| Some(line.split_once('@')?.1.split_once('(')?.0.to_owned());
    let is_new = |line: &String| {
        !original.context.iter().any(|item| item.starts_with("declare") && symbol(item) == symbol(line))
    };
    mutant.context.extend(mutator.declarations.into_iter().filter(is_new).map(Into::into));
    (made > 0).then_some(mutant)
}

struct Mutator<'a> {
    draft: Draft<'a>,
    declarations: Vec<String>,
    random: &'a mut Random,
}

impl Mutator<'_> {
    /// Returns `None` if the change that was drawn does not suit the statement that was.
    fn change(&mut self, attempt: u32) -> Option<()> {
        let blocks = self.draft.blocks.iter().enumerate();
        let places: Vec<_> =
            blocks.flat_map(|(block, own)| (0..own.statements.len()).map(move |at| (block, at))).collect();
        let (block, at) = pick(self.random, &places);
        let old = Some(self.draft.blocks[block].statements[at].clone()).filter(|old| old.keyword() != "phi")?;
        self.draft.blocks[block].statements[at].text = match self.random.random_range(0..10) {
            0..2 => self.with_other_word(&old)?,
            2..4 => self.with_other_constant(&old)?,
            4 => self.with_other_operand(old, block, at)?,
            5 => return self.move_parameter(),
            _ => return self.compute_operand(old, block, at, attempt),
        };
        Some(())
    }

    fn with_other_word(&mut self, old: &Statement) -> Option<String> {
        let position = usize::from(old.keyword().ends_with("cmp"));
        let in_name = old.text.split_once("@llvm.").and_then(|(_, name)| name.split('.').next());
        let word = in_name.or(old.text.split(' ').nth(position)).filter(|_| old.keyword() != "trunc")?;
        let kin: Vec<&str> = KIN.iter().find(|kin| kin.split(' ').any(|own| own == word))?.split(' ').collect();
        let new = Some(pick(self.random, &kin)).filter(|&new| new != word)?;
        if in_name.is_some() {
            // A call without a declaration is accepted from LLVM 19 on.
            return Some(old.text.replacen(&format!("@llvm.{word}"), &format!("@llvm.{new}"), 1));
        }
        let is_flag = |word: &&str| ["nsw", "nuw", "exact", "disjoint", "nneg"].contains(word);
        let words = old.text.split(' ').enumerate().map(|(at, word)| if at == position { new } else { word });
        Some(words.filter(|word| !is_flag(word)).collect::<Vec<_>>().join(" "))
    }

    /// Replaces the last operand of an arithmetic instruction or a comparison.
    fn with_other_constant(&mut self, old: &Statement) -> Option<String> {
        let is_binary =
            KIN[..4].iter().flat_map(|kin| kin.split(' ')).chain(["icmp", "fcmp"]).any(|it| it == old.keyword());
        let (head, last) =
            old.text.rsplit_once(", ").filter(|(_, last)| is_binary && !last.contains(['>', '!', ')']))?;
        let ty = Ty::from_ir(&self.operands(old).first()?.ty)?;
        let kind = if KIN[1].contains(old.keyword()) { "#bit" } else { "#any" };
        Some(format!("{head}, {}", constant(kind, ty, self.random))).filter(|new| !new.ends_with(last))
    }

    fn operands(&self, statement: &Statement) -> Vec<Local> {
        self.draft.locals().filter(|local| statement.uses().any(|name| name == local.name)).cloned().collect()
    }

    /// An operand that is a number or a vector of numbers.
    fn operand(&mut self, statement: &Statement) -> Option<(Local, Ty)> {
        let numbers = self.operands(statement).into_iter().filter_map(|local| Some((Ty::from_ir(&local.ty)?, local)));
        let numbers: Vec<_> = numbers.map(|(ty, local)| (local, ty)).collect();
        (!numbers.is_empty()).then(|| pick(self.random, &numbers))
    }

    fn with_other_operand(&mut self, mut old: Statement, block: usize, at: usize) -> Option<String> {
        let (operand, _) = self.operand(&old)?;
        let others: Vec<&Local> =
            self.draft.available(block, at).filter(|it| it.ty == operand.ty && **it != operand).collect();
        let other = (!others.is_empty()).then(|| pick(self.random, &others))?;
        old.replace(&operand.name, &format!("%{}", other.name));
        Some(old.text)
    }

    /// Passes a parameter in SGPRs and not in VGPRs, or the reverse.
    fn move_parameter(&mut self) -> Option<()> {
        let count = Some(self.draft.parameters.len() as u32).filter(|&count| count > 0 && self.draft.is_function())?;
        let Parameter { text, local } = &mut self.draft.parameters[self.random.random_range(0..count) as usize];
        Ty::from_ir(&local.ty)?;
        *text = if text.contains(" inreg") { text.replace(" inreg", "") } else { format!("{text} inreg") };
        Some(())
    }

    /// Puts a generated expression between an operand and its user.
    fn compute_operand(&mut self, mut old: Statement, block: usize, at: usize, attempt: u32) -> Option<()> {
        let (operand, ty) = self.operand(&old).filter(|_| old.keyword() != "getelementptr")?;
        let value = |local: &Local| Some(Value { ty: Ty::from_ir(&local.ty)?, text: format!("%{}", local.name) });
        let mut writer = Writer::new(self.random, &format!("m{attempt}"), Reach::Expressions);
        writer.pool = self.draft.available(block, at).filter_map(value).collect();
        let computed = writer.computed_from(ty, value(&operand));
        old.replace(&operand.name, &computed.text);

        // No later change looks at these values, so they need no type.
        let local = |name: &str| Local { name: name.trim_start_matches('%').into(), ty: Type::Void };
        let parameters = writer.parameters.iter().filter_map(|(_, text)| text.rsplit_once(' '));
        self.draft.parameters.extend(parameters.map(|(ty, name)| Parameter { local: local(name), text: ty.into() }));
        let added = writer.lines.iter().filter_map(|line| line.split_once(" = "));
        let added =
            added.map(|(name, text)| Statement { result: Some(local(name)), text: text.into(), has_effect: false });
        self.draft.blocks[block].statements.splice(at..=at, added.chain([old]));
        self.declarations.extend(writer.context);
        Some(())
    }
}
