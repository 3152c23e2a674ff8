//! The kernels of samples/, for the start screen. Its README says what each shows.

macro_rules! embedded {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../samples/", $name)))),*]
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub name: &'static str,
    pub summary: &'static str,
    pub code: &'static str,
}

const README: &str = include_str!("../../samples/README.md");

pub(crate) fn all() -> impl Iterator<Item = Sample> {
    let files = embedded!(
        "too_weak.s" "saxpy.s" "loop_flush.s" "gemm.s" "scan_dpp.s" "mfma_gemm.s" "lds_dma_race.s" "pipelined.s"
        "lds_reuse.s" "lds_prefetch.s" "fence_in_loop.s" "saxpy.mir"
    );
    files.into_iter().map(|(name, code)| {
        let row = README.lines().find(|line| line.starts_with(&format!("| `{name}`")));
        let summary = row.and_then(|row| row.rsplit('|').nth(1)).unwrap_or_default().trim();
        Sample { name, summary, code }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_are_those_of_the_readme() {
        assert!(all().all(|sample| !sample.summary.is_empty()));
        assert_eq!(all().count(), README.lines().filter(|line| line.starts_with("| `")).count());
    }
}
