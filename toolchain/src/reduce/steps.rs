//! The functions that are one step simpler than another.

use wavesim_llvm::ir::Type;

use super::draft::{Draft, Local, Parameter, Statement};
use super::specimen::Specimen;
use super::tokens::list;

/// Words that an instruction or a parameter can do without.
const OPTIONAL: &str = "nsw nuw exact disjoint nneg samesign inbounds nnan ninf nsz arcp contract afn reassoc fast \
    volatile inreg signext zeroext noalias";
/// Each step copies the function, so a long one is cut at only so many places in a round.
const MOST_PLACES: usize = 200;

/// The number of instructions, whether it is a kernel, and the length of its text.
type Size = (usize, bool, usize);

/// The smallest comes first. `round` picks the places at which a long function is cut.
pub(super) fn simpler(specimen: &Specimen, round: usize) -> Vec<Specimen> {
    let Some(draft) = Draft::of(specimen) else { return Vec::new() };
    let mut drafts = vec![draft.clone()];
    let stride = draft.statements().count().div_ceil(MOST_PLACES);
    let places =
        (0..draft.blocks.len()).flat_map(|block| (0..draft.blocks[block].statements.len()).map(move |at| (block, at)));
    for (block, at) in places.collect::<Vec<_>>().into_iter().skip(round % stride).step_by(stride) {
        draft.cut(block, at, &mut drafts);
    }
    for (at, parameter) in draft.parameters.iter().enumerate() {
        drafts.extend(plainer(&parameter.text).map(|text| draft.edited(|new| new.parameters[at].text = text)));
    }
    if draft.is_kernel() {
        drafts.extend(["", " inreg"].map(|attribute| draft.edited(|new| new.make_function(attribute))));
    }
    let size = |draft: &Draft, specimen: &Specimen| -> Size {
        (draft.statements().count(), draft.is_kernel(), specimen.definition.len())
    };
    let finished = drafts.into_iter().map(|mut draft| {
        draft.drop_unused();
        let specimen = draft.finish();
        (size(&draft, &specimen), specimen)
    });
    let present = size(&draft, &draft.finish());
    let mut smaller: Vec<(Size, Specimen)> = finished.filter(|(size, _)| *size < present).collect();
    smaller.sort_by(|a, b| (a.0, &a.1.definition).cmp(&(b.0, &b.1.definition)));
    smaller.dedup();
    smaller.into_iter().map(|(_, specimen)| specimen).collect()
}

/// The text without each of its optional words in turn.
fn plainer(text: &str) -> impl Iterator<Item = String> {
    let present = text.split(' ').filter(|word| OPTIONAL.split_whitespace().any(|optional| optional == *word));
    present.map(|dropped| text.split(' ').filter(|&word| word != dropped).collect::<Vec<_>>().join(" "))
}

impl<'a> Draft<'a> {
    fn edited(&self, edit: impl FnOnce(&mut Draft<'a>)) -> Draft<'a> {
        let mut new = self.clone();
        edit(&mut new);
        new
    }

    /// Adds the ways to do without one statement, or without a part of it.
    fn cut(&self, block: usize, at: usize, drafts: &mut Vec<Draft<'a>>) {
        let statement = &self.blocks[block].statements[at];
        let without = || self.edited(|new| drop(new.blocks[block].statements.remove(at)));
        drafts.extend(
            plainer(&statement.text).map(|text| self.edited(|new| new.blocks[block].statements[at].text = text)),
        );
        if at + 1 == self.blocks[block].statements.len() {
            let targets = statement.uses().filter(|&name| self.blocks.iter().any(|block| block.name == name));
            return drafts.extend(targets.map(|target| self.edited(|new| new.branch(block, target))));
        }
        let Some(result) = &statement.result else { return drafts.push(without()) };
        // A kernel's arguments are uniform and need no `inreg`.
        for attribute in ["", " inreg"].into_iter().take(if self.is_kernel() { 1 } else { 2 }) {
            if result.ty.element().is_some() {
                let parameter = Parameter { local: result.clone(), text: format!("{}{attribute}", result.ty) };
                drafts.push(without().edited(|new| new.parameters.push(parameter)));
            }
        }
        let is_operand = |local: &&Local| local.ty == result.ty && statement.uses().any(|name| name == local.name);
        for operand in self.locals().filter(is_operand).filter(|&operand| operand != result) {
            drafts.push(without().edited(|new| new.substitute(&result.name, &format!("%{}", operand.name))));
        }
        if self.is_function() && matches!(result.ty, Type::Scalar(_) | Type::Vector(..)) {
            drafts.push(self.edited(|new| new.return_early(block, at, result)));
        }
    }

    /// A function can take its inputs and return its results, where a kernel has to load and store them.
    fn make_function(&mut self, attribute: &str) {
        (self.head, self.tail) = ("define void ".into(), " ".into());
        self.parameters.iter_mut().for_each(|parameter| parameter.text += attribute);
    }

    fn substitute(&mut self, old: &str, new: &str) {
        self.statements_mut().for_each(|statement| statement.replace(old, new));
    }

    /// Returns a value as soon as it is computed. The other paths return zero.
    fn return_early(&mut self, block: usize, at: usize, value: &Local) {
        let ret =
            |operand: &str| Statement { result: None, text: format!("ret {} {operand}", value.ty), has_effect: true };
        self.statements_mut().filter(|it| it.keyword() == "ret").for_each(|other| *other = ret("zeroinitializer"));
        self.blocks[block].statements.splice(at + 1.., [ret(&format!("%{}", value.name))]);
        self.head =
            format!("define {}{} ", if self.head.contains("amdgpu_gfx") { "amdgpu_gfx " } else { "" }, value.ty);
        self.tidy_blocks();
    }

    fn branch(&mut self, block: usize, target: &str) {
        self.blocks[block].statements.last_mut().into_iter().for_each(|last| last.text = format!("br label %{target}"));
        self.tidy_blocks();
    }

    fn leads_to(&self, from: usize, to: &str) -> bool {
        self.blocks[from].statements.last().is_some_and(|last| last.uses().any(|name| name == to))
    }

    fn predecessors(&self, block: usize) -> Vec<usize> {
        (0..self.blocks.len()).filter(|&from| self.leads_to(from, &self.blocks[block].name)).collect()
    }

    /// Drops the blocks that cannot be reached, mends the phis, and joins the blocks that always follow each other.
    fn tidy_blocks(&mut self) {
        let (mut reached, mut next) = (vec![0], 0);
        while let Some(&from) = reached.get(next) {
            let is_new = |to: &usize| !reached.contains(to) && self.leads_to(from, &self.blocks[*to].name);
            reached.extend((0..self.blocks.len()).filter(is_new).collect::<Vec<_>>());
            next += 1;
        }
        let mut positions = 0..;
        self.blocks.retain(|_| positions.next().is_some_and(|at| reached.contains(&at)));
        (0..self.blocks.len()).for_each(|block| self.mend_phis(block));
        let follows = |draft: &Draft, block: usize| match draft.predecessors(block)[..] {
            [only] if draft.blocks[only].statements.last()?.text.starts_with("br label") => Some((only, block)),
            _ => None,
        };
        while let Some((first, second)) = (1..self.blocks.len()).find_map(|block| follows(self, block)) {
            let (name, moved) = (self.blocks[second].name.clone(), std::mem::take(&mut self.blocks[second].statements));
            self.blocks[first].statements.pop();
            self.blocks[first].statements.extend(moved);
            self.substitute(&name, &format!("%{}", self.blocks[first].name));
            self.blocks.remove(second);
        }
    }

    fn mend_phis(&mut self, block: usize) {
        let sources: Vec<String> =
            self.predecessors(block).iter().map(|&at| format!("%{}", self.blocks[at].name)).collect();
        for at in (0..self.blocks[block].statements.len()).rev() {
            let phi = self.blocks[block].statements[at].clone();
            let (Some(result), "phi") = (&phi.result, phi.keyword()) else { continue };
            let pairs = list(&phi.text).0.into_iter().filter_map(|item| Some(list(&item[item.rfind('[')? + 1..]).0));
            let kept: Vec<_> = pairs.filter(|pair| pair.len() == 2 && sources.iter().any(|it| it == pair[1])).collect();
            if let [only] = &kept[..] {
                self.blocks[block].statements.remove(at);
                self.substitute(&result.name, only[0]);
            } else {
                let pairs: Vec<String> = kept.iter().map(|pair| format!("[ {} ]", pair.join(", "))).collect();
                self.blocks[block].statements[at].text = format!("phi {} {}", result.ty, pairs.join(", "));
            }
        }
    }
}
