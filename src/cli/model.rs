//! `wavesim model`.

use super::options::ModelArgs;
use super::{Status, output};

/// Print a machine model as a file that --model takes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  wavesim model > mine.ron
  wavesim model --model w7900")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    output::print(&args.model.model()?.to_ron())?;
    Ok(Status::Fine)
}
