//! `wavesim model`.

use super::flags::{self, ModelArgs};
use super::output;
use super::status::Status;
use crate::Result;
use crate::library::Call;

/// Print a machine model as a file that --model takes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim model > mine.ron
  wavesim model --chip gfx1151
  wavesim model --model w7900")]
pub struct Args {
    /// The default model of this chip [default: gfx1100]
    #[arg(long, value_name = "NAME", conflicts_with = "model")]
    chip: Option<wavesim_isa::Target>,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Result<Status> {
    let model = flags::options(&[&args.model]).resolve(Call::Other)?.model;
    output::print(&model.for_target(&args.chip.unwrap_or_default()).to_ron())?;
    Ok(Status::Fine)
}
