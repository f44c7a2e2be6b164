//! Memory, in which each byte is a piece of the scalar that was last stored there.
//!
//! The memory that the caller shares is reached by plain addresses. Everything that the compiler places is an
//! [`Object`], so that an access beyond it is undefined and does not land in a neighbour.

mod pointers;
mod races;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavesim_llvm::ir::{AtomicOp, ScalarType, Type};

pub(crate) use pointers::{Intent, element_pointer};
pub(crate) use races::Actor;
use races::{Conflict, History};

use crate::invocation::{Environment, ImplicitInputs, Place, RacingStores, WorkItem};
use crate::outcome::{Result, Stop, StopKind, Store, Stored, Target};
use crate::value::{Address, Bits, Scalar, Value, regroup};

const PAGE: u64 = 16;
/// This bounds the host's memory, at about 400 MB.
const MOST_PAGES: usize = 1 << 18;

/// An `alloca`, a variable or a function.
#[derive(Default)]
pub(crate) struct Object {
    /// The name of a variable or a function.
    pub name: Option<String>,
    pub size: u64,
    pub address_space: u32,
    pub is_constant: bool,
    /// Whether it starts with zeros. Otherwise it starts with `undef`.
    pub is_zeroed: bool,
    /// An `alloca` dies when its function returns.
    pub is_dead: bool,
}

/// A range of addresses that starts at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Region {
    Global,
    Lds { group: u32 },
    Scratch(WorkItem),
    Object(usize),
}

/// Where an access goes, once it is known to be allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    region: Region,
    offset: u64,
}

impl Location {
    pub fn plus(self, bytes: u64) -> Location {
        Location { offset: self.offset + bytes, ..self }
    }

    /// The bytes between two locations, if they are in one region.
    pub fn distance(self, other: Location) -> Option<u64> {
        (self.region == other.region).then(|| self.offset.abs_diff(other.offset))
    }

    fn place(self) -> Option<Place> {
        let address = self.offset as u32;
        match self.region {
            Region::Global => Some(Place::Global(self.offset)),
            Region::Lds { group } => Some(Place::Lds { group, address }),
            Region::Scratch(owner) => Some(Place::Scratch { owner, address }),
            Region::Object(_) => None,
        }
    }
}

/// One byte of a stored scalar.
#[derive(Clone)]
pub(crate) struct Piece {
    whole: Rc<Stored>,
    index: u32,
}

impl Piece {
    /// Its value. The bits that the scalar does not fill may hold anything.
    fn byte(&self) -> Scalar {
        let padded = self.whole.value.bits().map(|bits| bits.concatenated(&Bits::any(7)));
        padded.map_or(Scalar::Poison, |bits| bits.slice(8 * self.index, 8).into())
    }
}

#[derive(Clone, Default)]
struct Cell {
    /// This is `None` until the byte is first accessed.
    piece: Option<Piece>,
    history: History,
    /// Whether a load has promised that it never changes.
    is_invariant: bool,
}

pub(crate) struct Memory<'e> {
    pub environment: &'e mut dyn Environment,
    implicit: &'e ImplicitInputs,
    racing_stores: RacingStores,
    pub objects: Vec<Object>,
    pages: FxHashMap<(Region, u64), Box<[Cell; PAGE as usize]>>,
    pub has_harmless_races: bool,
    pub has_racing_stores: bool,
    /// Whether atomic updates of one address came in an order that the IR does not fix.
    pub has_contended_updates: bool,
}

fn bytes_of(ty: ScalarType) -> u64 {
    ty.bits().div_ceil(8).into()
}

impl<'e> Memory<'e> {
    pub fn new(
        environment: &'e mut dyn Environment,
        implicit: &'e ImplicitInputs,
        racing_stores: RacingStores,
    ) -> Self {
        let (objects, pages) = Default::default();
        Memory {
            environment,
            implicit,
            racing_stores,
            objects,
            pages,
            has_harmless_races: false,
            has_racing_stores: false,
            has_contended_updates: false,
        }
    }

    /// Adds an object, and returns its address.
    pub fn allocate(&mut self, object: Object, align: u64) -> Address {
        let width = ScalarType::Pointer(object.address_space).bits();
        self.objects.push(object);
        Address { object: self.objects.len() - 1, offset: 0, align, width }
    }

    /// Makes an object `undef` again.
    pub fn forget(&mut self, object: usize) {
        for page in 0..self.objects[object].size.div_ceil(PAGE).min(MOST_PAGES as u64) {
            self.pages.remove(&(Region::Object(object), page));
        }
    }

    pub fn is_full(&self) -> bool {
        self.pages.len() > MOST_PAGES
    }

    /// The cells from a location to the end of its page.
    fn cells(&mut self, at: Location) -> &mut [Cell] {
        &mut self.pages.entry((at.region, at.offset / PAGE)).or_default()[(at.offset % PAGE) as usize..]
    }

    /// Visits the cells of `bytes` bytes in order, and looks each page up once.
    fn each_cell(&mut self, at: Location, bytes: u64, mut visit: impl FnMut(&mut Cell) -> Result<()>) -> Result<()> {
        let mut done = 0;
        while done < bytes {
            for cell in self.cells(at.plus(done)).iter_mut().take((bytes - done) as usize) {
                visit(cell)?;
                done += 1;
            }
        }
        Ok(())
    }

    pub fn load(&mut self, at: Location, ty: &Type, intent: Intent, actor: Actor) -> Result<Value> {
        let mut value = Value::new();
        for (offset, unit, count, element) in units(ty) {
            for index in 0..count {
                let start = at.plus(offset + index * bytes_of(unit));
                self.note_read(start, bytes_of(unit), intent, actor)?;
                match self.peek(start, unit, actor) {
                    scalar if unit == element => value.push(scalar),
                    packed => value.extend(regroup(&[packed], unit.bits(), element.bits())),
                }
            }
        }
        Ok(value)
    }

    pub fn store(&mut self, at: Location, ty: &Type, value: &Value, actor: Actor) -> Result<()> {
        let mut rest = &value[..];
        for (offset, unit, count, element) in units(ty) {
            for index in 0..count {
                let own;
                (own, rest) = rest.split_at((unit.bits() / element.bits()) as usize);
                let scalar = match own {
                    [scalar] => scalar.clone(),
                    packed => regroup(packed, element.bits(), unit.bits()).remove(0),
                };
                self.write(at.plus(offset + index * bytes_of(unit)), pieces(unit, scalar, actor), None, actor)?;
            }
        }
        // The padding of an aggregate becomes undef.
        if let (None, Some((size, _))) = (ty.element(), ty.layout()) {
            let filled = units(ty).map(|(offset, unit, count, _)| offset..offset + count * bytes_of(unit));
            let mut end = 0;
            for next in filled.chain(std::iter::once(size..size)) {
                self.fill(at.plus(end), next.start - end, &Scalar::any(8), actor)?;
                end = next.end;
            }
        }
        Ok(())
    }

    pub fn fill(&mut self, at: Location, bytes: u64, byte: &Scalar, actor: Actor) -> Result<()> {
        let piece = pieces(ScalarType::Int(8), byte.clone(), actor).next().expect("a byte is one piece");
        self.write(at, std::iter::repeat_n(piece, bytes as usize), None, actor)
    }

    /// Copies bytes as they are, so that pointers and sets of floats survive. The ranges may overlap.
    pub fn copy(&mut self, to: Location, from: Location, bytes: u64, actor: Actor) -> Result<()> {
        self.note_read(from, bytes, Intent::Read, actor)?;
        let copied: Vec<Piece> = (0..bytes).map(|byte| self.piece(from.plus(byte), actor)).collect();
        self.write(to, copied.into_iter(), None, actor)
    }

    /// Replaces a scalar by what `change` makes of it, in one step, and returns the old one. `commuting` is the
    /// operation, if several of it give the same in any order.
    pub fn update(
        &mut self,
        at: Location,
        ty: ScalarType,
        commuting: Option<AtomicOp>,
        actor: Actor,
        change: impl FnOnce(&Scalar) -> Result<Scalar>,
    ) -> Result<Scalar> {
        if commuting.is_none() {
            self.note_read(at, bytes_of(ty), Intent::Read, actor)?;
        }
        let old = self.peek(at, ty, actor);
        self.write(at, pieces(ty, change(&old)?, actor), commuting, actor)?;
        Ok(old)
    }

    /// Gives a variable its initial value, which is no store.
    pub fn initialise(&mut self, address: Address, ty: &Type, value: &Value) -> Result<()> {
        let at = Location { region: Region::Object(address.object), offset: address.offset as u64 };
        self.store(at, ty, value, Actor::default())?;
        self.each_cell(at, ty.layout().map_or(0, |(size, _)| size), |cell| {
            cell.history = History::default();
            Ok(())
        })
    }

    fn note_read(&mut self, at: Location, bytes: u64, intent: Intent, actor: Actor) -> Result<()> {
        self.each_cell(at, bytes, |cell| {
            cell.is_invariant |= intent == Intent::ReadInvariant;
            match cell.history.read(actor) {
                _ if cell.is_invariant && cell.history.is_written() => Err(changes_constant()),
                Conflict::Race(line) => Err(race(line)),
                _ => Ok(()),
            }
        })
    }

    fn write(
        &mut self,
        at: Location,
        mut pieces: impl ExactSizeIterator<Item = Piece>,
        update: Option<AtomicOp>,
        actor: Actor,
    ) -> Result<()> {
        let (mut is_contended, mut overwrites, racing_stores) = (false, false, self.racing_stores);
        let written = self.each_cell(at, pieces.len() as u64, |Cell { piece, history, is_invariant }| {
            let new = pieces.next().expect("there is a piece for each cell");
            let is_same = |old: &Piece| old.index == new.index && old.whole.value == new.whole.value;
            let conflict = history.write(actor, update, || piece.as_ref().is_some_and(is_same));
            *piece = Some(new);
            is_contended |= matches!(conflict, Conflict::Harmless);
            overwrites |= matches!(conflict, Conflict::Overwrite(_));
            match conflict {
                _ if *is_invariant => Err(changes_constant()),
                Conflict::Overwrite(line) if racing_stores == RacingStores::Stop => Err(race(line)),
                Conflict::Race(line) => Err(race(line)),
                _ => Ok(()),
            }
        });
        self.has_racing_stores |= overwrites;
        self.has_contended_updates |= is_contended && update.is_some();
        self.has_harmless_races |= is_contended && update.is_none();
        written
    }

    /// The scalar at a location, without noting the access.
    fn peek(&mut self, at: Location, ty: ScalarType, actor: Actor) -> Scalar {
        let bytes = bytes_of(ty);
        let mut known: SmallVec<[Option<Piece>; 8]> = SmallVec::new();
        while let left @ 1.. = bytes as usize - known.len() {
            known.extend(self.cells(at.plus(known.len() as u64)).iter().take(left).map(|cell| cell.piece.clone()));
        }
        if known.iter().all(Option::is_none) {
            let whole = self.fetch(at, ty, actor).whole;
            if whole.ty.bits() == ty.bits() {
                return whole.value.clone();
            }
        }
        let piece = |(byte, known): (u64, Option<Piece>)| known.unwrap_or_else(|| self.piece(at.plus(byte), actor));
        let pieces: SmallVec<[Piece; 8]> = (0..).zip(known).map(piece).collect();
        let first = &pieces[0].whole;
        let is_in_place = |(index, piece): (u32, &Piece)| piece.index == index && Rc::ptr_eq(&piece.whole, first);
        if first.ty.bits() == ty.bits() && (0..).zip(&pieces).all(is_in_place) {
            return first.value.clone();
        }
        let stored = regroup(&pieces.iter().map(Piece::byte).collect::<Value>(), 8, 8 * bytes as u32).remove(0);
        // A compiler may assume that a type which does not fill its bytes was stored as that type, with zeros above it.
        stored.bits().map_or(Scalar::Poison, |bits| match bits.greatest().bits() > ty.bits().into() {
            true => Scalar::Poison,
            false => bits.slice(0, ty.bits()).into(),
        })
    }

    fn piece(&mut self, at: Location, actor: Actor) -> Piece {
        self.cells(at)[0].piece.clone().unwrap_or_else(|| self.fetch(at, ScalarType::Int(8), actor))
    }

    /// Brings in the initial value of a scalar, and returns its first piece.
    fn fetch(&mut self, at: Location, ty: ScalarType, actor: Actor) -> Piece {
        let width = 8 * bytes_of(ty) as u32;
        let initial = match at.region {
            Region::Object(id) => self.objects[id].is_zeroed.then(Default::default),
            _ => at.place().and_then(|place| self.environment.initial(place, ty, actor.line, actor.item)),
        };
        let value = initial.map_or_else(|| Scalar::any(width), |bits| Scalar::new(width, bits));
        let whole = Rc::new(Stored { ty: ScalarType::Int(width), value, line: actor.line, writer: actor.item });
        for index in 0..width / 8 {
            self.cells(at.plus(index.into()))[0].piece = Some(Piece { whole: whole.clone(), index });
        }
        Piece { whole, index: 0 }
    }

    /// What was stored to the memory that outlives the run. A scalar that was partly overwritten is given as bytes.
    pub fn stores(&self) -> Vec<Store> {
        let mut pages = Vec::new();
        for (&(region, page), cells) in &self.pages {
            let start = Location { region, offset: page * PAGE };
            let target = cells.iter().any(|cell| cell.history.is_written()).then(|| self.target(start)).flatten();
            pages.extend(target.map(|target| (target, start, cells)));
        }
        pages.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut written: Vec<(Location, &Piece)> = Vec::new();
        for (_, start, cells) in pages {
            let cells = (0..).zip(cells.iter()).filter(|(_, cell)| cell.history.is_written());
            written.extend(cells.filter_map(|(byte, cell)| Some((start.plus(byte), cell.piece.as_ref()?))));
        }
        let runs = written.chunk_by(|(at, a), (next, b)| {
            let follows = (next.region, next.offset, b.index) == (at.region, at.offset + 1, a.index + 1);
            follows && Rc::ptr_eq(&a.whole, &b.whole)
        });
        let mut stores = Vec::new();
        for run in runs {
            let (start, Piece { whole, .. }) = run[0];
            let mut add = |at, stored| stores.extend(self.target(at).map(|target| Store { target, stored }));
            if run.len() as u64 == bytes_of(whole.ty) {
                add(start, (**whole).clone());
                continue;
            }
            for &(at, piece) in run {
                add(at, Stored { ty: ScalarType::Int(8), value: piece.byte(), ..**whole });
            }
        }
        stores
    }

    fn target(&self, at: Location) -> Option<Target> {
        let Region::Object(id) = at.region else { return at.place().map(Target::Place) };
        let object = &self.objects[id];
        Some(Target::Variable(object.name.clone().filter(|_| object.address_space != 3)?, at.offset))
    }
}

/// How a type lies in memory: at each offset, a type that is stored, how many of it follow each other, and the type of
/// the scalars in those. The elements of a vector lie bit after bit, so unless they are whole bytes they are one integer.
fn units(ty: &Type) -> impl Iterator<Item = (u64, ScalarType, u64, ScalarType)> {
    let whole = ty.element().map(|element| (0, ty.scalar_count() as u32, element));
    let members = if whole.is_some() { Vec::new() } else { ty.members() };
    let members = members.into_iter().map(|member| (member.offset.into(), member.elements.unwrap_or(1), member.ty));
    whole.into_iter().chain(members).map(|unit| match unit {
        (offset, count, ty) if ty.bits().is_multiple_of(8) => (offset, ty, count.into(), ty),
        (offset, count, ty) => (offset, ScalarType::Int(count * ty.bits()), 1, ty),
    })
}

/// The number of bytes that a load or a store of this type covers.
pub(crate) fn stored_size(ty: &Type) -> Result<u64> {
    let size = match ty.element() {
        Some(element) => Some((ty.scalar_count() * u64::from(element.bits())).div_ceil(8)),
        None => ty.layout().map(|(size, _)| size),
    };
    size.ok_or_else(|| Stop::unknown("a type that has no size"))
}

fn pieces(ty: ScalarType, value: Scalar, actor: Actor) -> impl ExactSizeIterator<Item = Piece> {
    let whole = Rc::new(Stored { ty, value, line: actor.line, writer: actor.item });
    (0..bytes_of(ty) as u32).map(move |index| Piece { whole: whole.clone(), index })
}

fn race(other_line: u32) -> Stop {
    Stop::new(StopKind::Race, format!("races with line {other_line} in another work-item"))
}

fn changes_constant() -> Stop {
    Stop::undefined("accesses memory that is both stored to and promised to be constant")
}
