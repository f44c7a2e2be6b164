//! The models that are compiled in, and which of them a chip gets by default.

use std::sync::OnceLock;

use wavesim_isa::Target;

use super::Model;

macro_rules! files {
    ($($name:literal for [$($chip:literal),*];)*) => {
        [$(BuiltIn { name: $name, text: include_str!(concat!("../../../models/", $name, ".ron")), default_for: &[$($chip),*] }),*]
    };
}

struct BuiltIn {
    name: &'static str,
    text: &'static str,
    default_for: &'static [&'static str],
}

/// The first is the measured model, on which the others are based.
const BUILT_IN: &[BuiltIn] = &files! {
    "rx7900xtx" for ["gfx1100"];
    "rx7900xt" for [];
    "rx7900gre" for [];
    "w7900" for [];
    "w7800" for [];
    "rx7800xt" for ["gfx1101"];
    // Generic code is compiled for the smaller register file, which this card has.
    "rx7600" for ["gfx1102", "gfx11-generic"];
    "radeon780m" for ["gfx1103"];
    "radeon890m" for ["gfx1150"];
    "radeon8060s" for ["gfx1151"];
    "radeon860m" for ["gfx1152"];
    "radeon820m" for ["gfx1153"];
};

impl Default for Model {
    /// The RX 7900 XTX.
    fn default() -> Self {
        embedded(0)
    }
}

impl Model {
    /// The names that [`built_in`](Self::built_in) knows, the default first.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|model| model.name)
    }

    pub fn built_in(name: &str) -> Option<Model> {
        BUILT_IN.iter().position(|model| model.name.eq_ignore_ascii_case(name)).map(embedded)
    }

    /// The model of a typical product with this chip, with the target's register file.
    pub(super) fn default_for(target: &Target) -> Model {
        let index = BUILT_IN.iter().position(|model| model.default_for.contains(&target.chip));
        let mut model = embedded(index.expect("every chip has a model"));
        if model.register_file() != target.register_file {
            let file = target.register_file;
            for (key, value) in [("simd.vgprs", file.vgprs), ("simd.vgpr_granule", file.granule)] {
                model.set_value(key, value.into()).expect("a changed register file comes from a model");
            }
        }
        model
    }
}

/// Each file is parsed once, when it is first needed.
fn embedded(index: usize) -> Model {
    static PARSED: [OnceLock<Model>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
    let BuiltIn { name, text, .. } = BUILT_IN[index];
    let parse = || Model::from_ron(name, text).unwrap_or_else(|error| panic!("a built-in model is faulty: {error}"));
    PARSED[index].get_or_init(parse).clone()
}
