//! Loads that go to memory one after another, each only once the one before has returned.

use wavesim_sim::timing::{Limit, Relief, TimingOptions};

use super::{Case, Evidence, Hint};

/// Any gather takes two round trips: one for the index and one for the data.
const FEWEST_TRIPS: f64 = 3.0;
/// Overlapping loads takes registers, which this saving leaves out.
const WORTH_OVERLAPPING: f64 = 0.15;

pub fn find(case: &Case) -> Vec<Hint> {
    let sites = &case.survey.sites;
    let loads_per_trip = |at: usize| sites[at].accesses as f64 / sites[at].round_trips;
    let statements =
        case.statements(|at| sites[at].round_trips > 0.0 && loads_per_trip(at) < f64::from(Relief::OVERLAP) - 0.5);
    let loads: f64 = statements.iter().map(|&at| case.count(at) as f64).sum();
    let trips: f64 = statements.iter().map(|&at| case.count(at) as f64 / loads_per_trip(at)).sum();
    let round_trips = trips / case.timing.waves as f64;
    let estimate = case.stall_share(&statements) * (1.0 - 1.0 / f64::from(Relief::OVERLAP));
    if round_trips < FEWEST_TRIPS || estimate < WORTH_OVERLAPPING || !matches!(case.timing.limit(), Limit::Latency(_)) {
        return Vec::new();
    }
    let overlap =
        |options: &mut TimingOptions| options.reliefs.extend(statements.iter().map(|&at| (at, Relief::Overlapped)));
    let saving = case.retimer.saving(overlap, WORTH_OVERLAPPING, estimate);
    let (hottest, _) = &case.by_line(&statements, |at| case.charges.0[at].total() as f64)[0];
    let is_chase = hottest.iter().any(|&at| sites[at].is_chase);
    let evidence = Evidence::DependentLoads { round_trips, loads_per_trip: loads / trips, is_chase };
    Vec::from_iter(saving.map(|saving| Hint { at: hottest[0], evidence, saving }))
}
