//! How the latencies of some accesses are distributed.

use hdrhistogram::Histogram;

/// A histogram of latencies in cycles, exact to 1%.
#[derive(Clone, Debug, Default)]
pub struct Latencies {
    /// Latencies with how often each was seen. A histogram takes kilobytes, too much for each access of a long program.
    listed: Vec<(u64, u64)>,
    /// Takes over the list whenever that has grown long.
    binned: Option<Box<Histogram<u64>>>,
}

impl Latencies {
    const MOST_LISTED: usize = 64;

    pub fn record(&mut self, cycles: u64) {
        self.record_times(cycles, 1);
    }

    pub(super) fn record_times(&mut self, cycles: u64, times: u64) {
        self.listed.push((cycles, times));
        if self.listed.len() >= Self::MOST_LISTED {
            let histogram = self.binned.get_or_insert_with(|| Box::new(empty_histogram()));
            self.listed.drain(..).for_each(|seen| bin(histogram, seen));
        }
    }

    pub(super) fn add(&mut self, other: &Latencies) {
        other.listed.iter().for_each(|&(cycles, times)| self.record_times(cycles, times));
        match (&mut self.binned, &other.binned) {
            (_, None) => {}
            (None, some) => self.binned = some.clone(),
            (Some(own), Some(other)) => own.add(&**other).expect("the histogram grows as needed"),
        }
    }

    fn histogram(&self) -> Histogram<u64> {
        let mut histogram = self.binned.as_deref().cloned().unwrap_or_else(empty_histogram);
        self.listed.iter().for_each(|&seen| bin(&mut histogram, seen));
        histogram
    }

    pub fn count(&self) -> u64 {
        self.binned.as_ref().map_or(0, |binned| binned.len()) + self.listed.iter().map(|&(_, times)| times).sum::<u64>()
    }

    pub fn mean(&self) -> f64 {
        self.histogram().mean()
    }

    /// `percent` runs from 0 to 100.
    pub fn percentile(&self, percent: f64) -> u64 {
        self.histogram().value_at_percentile(percent)
    }

    /// Each latency seen, with how often.
    pub fn buckets(&self) -> impl Iterator<Item = (u64, u64)> {
        let histogram = self.histogram();
        let buckets = histogram.iter_recorded().map(|bucket| (bucket.value_iterated_to(), bucket.count_at_value()));
        buckets.collect::<Vec<_>>().into_iter()
    }
}

fn empty_histogram() -> Histogram<u64> {
    Histogram::new(2).expect("two significant figures are allowed")
}

fn bin(histogram: &mut Histogram<u64>, (cycles, times): (u64, u64)) {
    if histogram.record_n(cycles, times).is_err() {
        histogram.saturating_record_n(cycles, times);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_changes_no_figure() {
        let (mut halves, mut plain) = ([Latencies::default(), Latencies::default()], empty_histogram());
        for nth in 0..300 {
            let cycles = nth * nth * 7 % 9001;
            halves[usize::from(nth % 3 == 0)].record(cycles);
            plain.record(cycles).unwrap();
            let mut all = halves[0].clone();
            all.add(&halves[1]);
            assert_eq!((all.count(), all.mean()), (plain.len(), plain.mean()));
            assert_eq!(all.percentile(90.0), plain.value_at_percentile(90.0));
        }
    }
}
