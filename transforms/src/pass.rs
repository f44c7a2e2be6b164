//! The passes and their options, spelled `NAME[:OPTION=VALUE]...`.

use std::fmt;
use std::str::FromStr;

/// A pass with its options. `docs/passes.md` and `docs/mir.md` describe what each does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    SplitDs2 {
        order: AddressOrder,
    },
    Schedule(Schedule),
    Coalesce {
        shared_half: SharedHalf,
    },
    DeadLanes {
        masks: LaneMasks,
    },
    OverlapLoads {
        /// The most VGPRs that the kernel may use afterwards. The default is the most that do not lower its occupancy.
        vgprs: Option<u32>,
    },
    TightenWaits,
}

/// The options of the `schedule` pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Schedule {
    pub guard: VopdGuard,
    /// Whether to form dual-issue pairs at all.
    pub vopd: bool,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { guard: VopdGuard::default(), vopd: true }
    }
}

/// An option that takes one of a fixed list of values. The first in `VALUES` is the default.
trait Choice: Copy + PartialEq + 'static {
    const VALUES: &[(&str, Self)];

    fn parse(option: &str, value: &str) -> Result<Self, PassError> {
        let found = Self::VALUES.iter().find(|(name, _)| *name == value).map(|&(_, choice)| choice);
        let names = || Self::VALUES.iter().map(|&(name, _)| name).collect::<Vec<_>>();
        found.ok_or_else(|| PassError::unknown(&format!("a value of `{option}`"), value, &names()))
    }

    /// Writes `:option=value`, unless this is the default.
    fn write(self, option: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Self::VALUES[1..].iter().find(|&&(_, choice)| choice == self);
        named.map_or(Ok(()), |(name, _)| write!(f, ":{option}={name}"))
    }
}

impl Choice for bool {
    const VALUES: &[(&str, Self)] = &[("on", true), ("off", false)];
}

macro_rules! choice {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl Choice for $name {
            const VALUES: &[(&str, Self)] = &[$(($text, Self::$variant),)*];
        }
    };
}

choice! {
    /// Which half of a split LDS load comes first.
    AddressOrder {
        /// The half that overwrites the address comes last.
        #[default]
        AddressLast = "address-last",
        /// Deliberately wrong: the first load may overwrite the address that the second needs.
        LowFirst = "low-first",
    }
}

choice! {
    /// When the scheduler may form a dual-issue (VOPD) pair that makes one load wait for another.
    VopdGuard {
        /// Only if the second load needs the first one's result anyway.
        #[default]
        Result = "result",
        /// Deliberately too lax: whenever any chain of dependences joins the two loads.
        AnyPath = "any-path",
        /// Always, as if there were no guard.
        Off = "off",
    }
}

choice! {
    /// What the coalescer does with the copy of a 16-bit half that two loaded registers share: keep it so that the
    /// loads can overlap, merge the registers, or choose by the effect on occupancy.
    SharedHalf {
        #[default]
        Auto = "auto",
        Keep = "keep",
        Merge = "merge",
    }
}

choice! {
    /// How the lanes of a `REG_SEQUENCE` slot are mapped to its source.
    LaneMasks {
        #[default]
        BySource = "by-source",
        /// Deliberately wrong, in the way that LLVM 22 is: a 32-bit source of a 16-bit slot is taken to supply its high
        /// half.
        BySlot = "by-slot",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PassError(String);

impl PassError {
    fn unknown(what: &str, word: &str, names: &[&str]) -> Self {
        let help = match wavesim_isa::closest(word, names.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None if names.is_empty() => "it has none".to_owned(),
            None => format!("choose from {}", names.join(", ")),
        };
        Self(format!("`{word}` is not {what}; {help}"))
    }
}

impl Pass {
    /// Every pass, with its default options.
    pub const ALL: [Pass; 6] = [
        Pass::SplitDs2 { order: AddressOrder::AddressLast },
        Pass::Schedule(Schedule { guard: VopdGuard::Result, vopd: true }),
        Pass::Coalesce { shared_half: SharedHalf::Auto },
        Pass::DeadLanes { masks: LaneMasks::BySource },
        Pass::OverlapLoads { vgprs: None },
        Pass::TightenWaits,
    ];

    /// Reads passes separated by commas. An empty text, or `none`, is no pass.
    pub fn parse_list(text: &str) -> Result<Vec<Pass>, PassError> {
        text.split(',').map(str::trim).filter(|pass| !matches!(*pass, "" | "none")).map(str::parse).collect()
    }

    /// The name under which messages refer to `file` after `passes`.
    pub fn label(file: &str, passes: &[Pass]) -> String {
        let names: Vec<_> = passes.iter().map(Pass::to_string).collect();
        if names.is_empty() { format!("{file} (as assembly)") } else { format!("{file} (after {})", names.join(",")) }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Pass::SplitDs2 { .. } => "split-ds2",
            Pass::Schedule(_) => "schedule",
            Pass::Coalesce { .. } => "coalesce",
            Pass::DeadLanes { .. } => "dead-lanes",
            Pass::OverlapLoads { .. } => "overlap-loads",
            Pass::TightenWaits => "tighten-waits",
        }
    }

    /// Whether the pass works on virtual registers, which only MIR has.
    pub fn needs_mir(&self) -> bool {
        matches!(self, Pass::Coalesce { .. } | Pass::DeadLanes { .. })
    }

    fn option_names(&self) -> &'static [&'static str] {
        match self {
            Pass::SplitDs2 { .. } => &["order"],
            Pass::Schedule(_) => &["vopd-guard", "vopd"],
            Pass::Coalesce { .. } => &["shared-half"],
            Pass::DeadLanes { .. } => &["masks"],
            Pass::OverlapLoads { .. } => &["vgprs"],
            Pass::TightenWaits => &[],
        }
    }

    fn set(&mut self, option: &str, value: &str) -> Result<(), PassError> {
        match (self, option) {
            (Pass::SplitDs2 { order }, "order") => *order = Choice::parse(option, value)?,
            (Pass::Schedule(schedule), "vopd-guard") => schedule.guard = Choice::parse(option, value)?,
            (Pass::Schedule(schedule), "vopd") => schedule.vopd = Choice::parse(option, value)?,
            (Pass::Coalesce { shared_half }, "shared-half") => *shared_half = Choice::parse(option, value)?,
            (Pass::DeadLanes { masks }, "masks") => *masks = Choice::parse(option, value)?,
            (Pass::OverlapLoads { vgprs }, "vgprs") => {
                let count = value.parse().ok().filter(|count| (1..=256).contains(count));
                let refuse = || PassError(format!("`vgprs` takes a number from 1 to 256, not `{value}`"));
                *vgprs = Some(count.ok_or_else(refuse)?);
            }
            (pass, _) => {
                let what = format!("an option of `{}`", pass.name());
                return Err(PassError::unknown(&what, option, pass.option_names()));
            }
        }
        Ok(())
    }
}

impl FromStr for Pass {
    type Err = PassError;

    fn from_str(text: &str) -> Result<Self, PassError> {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let found = Pass::ALL.into_iter().find(|pass| pass.name() == name);
        let mut pass = found.ok_or_else(|| PassError::unknown("a pass", name, &Pass::ALL.map(|pass| pass.name())))?;
        let mut seen = Vec::new();
        for part in parts {
            let malformed = || PassError(format!("`{part}` in `{text}` is not of the form OPTION=VALUE"));
            let (option, value) = part.split_once('=').ok_or_else(malformed)?;
            let option = option.trim();
            if seen.contains(&option) {
                return Err(PassError(format!("`{option}` is given twice in `{text}`")));
            }
            seen.push(option);
            pass.set(option, value.trim())?;
        }
        Ok(pass)
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match *self {
            Pass::SplitDs2 { order } => order.write("order", f),
            Pass::Schedule(Schedule { guard, vopd }) => guard.write("vopd-guard", f).and(vopd.write("vopd", f)),
            Pass::Coalesce { shared_half } => shared_half.write("shared-half", f),
            Pass::DeadLanes { masks } => masks.write("masks", f),
            Pass::OverlapLoads { vgprs: Some(count) } => write!(f, ":vgprs={count}"),
            Pass::OverlapLoads { vgprs: None } | Pass::TightenWaits => Ok(()),
        }
    }
}
