//! `wavesim model`.

use super::options::ModelArgs;
use super::{Status, output};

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

pub fn run(args: Args) -> anyhow::Result<Status> {
    output::print(&args.model.model()?.for_target(&args.chip.unwrap_or_default()).to_ron())?;
    Ok(Status::Fine)
}
