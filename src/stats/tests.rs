//! The error rate of each method, measured against known answers.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::difference::holm;
use super::*;

struct Experiments(Xoshiro256PlusPlus);

impl Experiments {
    fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(1))
    }

    fn chance(&mut self, chance: f64, trials: u64) -> Estimate {
        Estimate::chance(
            (0..trials).filter(|_| self.0.random_bool(chance)).count() as f64 / trials as f64,
            Some(trials),
        )
    }

    /// The rolls of a d6 up to its first 6, which are skewed and have a mean of 6.
    fn waits(&mut self, trials: u64) -> Estimate {
        let mut histogram = Histogram::default();
        for _ in 0..trials {
            let rolls = (1..).find(|_| self.0.random_range(1..=6) == 6);
            histogram.add(rolls.unwrap(), 1);
        }
        Estimate::of(&histogram.distribution(), Some(trials), Interval::UNBOUNDED)
    }

    /// Trials that each give `rare` with this chance, and otherwise 0.
    fn rare(&mut self, rare: i64, chance: f64, trials: u64) -> Distribution {
        let count = (0..trials).filter(|_| self.0.random_bool(chance)).count() as u64;
        let mut histogram = Histogram::default();
        histogram.add(rare, count);
        histogram.add(0, trials - count);
        histogram.distribution()
    }

    /// How often something happens in 4,000 tries. At 5% the standard error is 0.34 points.
    fn rate(mut happens: impl FnMut(&mut Self) -> bool) -> f64 {
        let mut experiments = Self::new();
        (0..4_000).filter(|_| happens(&mut experiments)).count() as f64 / 4_000.0
    }
}

fn misses(interval: Interval, truth: f64) -> bool {
    truth < interval.low || truth > interval.high
}

#[track_caller]
fn assert_about_five_percent(rate: f64) {
    assert!((0.035..0.065).contains(&rate), "{rate}");
}

#[test]
fn quantiles_match_printed_tables() {
    assert!((z(0.05) - 1.959_964).abs() < 1e-6);
    for (degrees, printed) in [
        (1.0, 12.706),
        (10.0, 2.228),
        (120.0, 1.980),
        (1_000.0, 1.962),
    ] {
        assert!(
            (quantile::t(0.05, degrees) - printed).abs() < 1e-3,
            "{degrees}"
        );
    }
}

#[test]
fn wilson_and_student_miss_one_time_in_twenty() {
    for chance in [0.5, 0.03] {
        assert_about_five_percent(Experiments::rate(|it| {
            misses(it.chance(chance, 1_000).interval(), chance)
        }));
    }
    assert_about_five_percent(Experiments::rate(|it| {
        misses(it.waits(500).interval(), 6.0)
    }));
}

#[test]
fn newcombe_and_welch_miss_one_time_in_twenty() {
    assert_about_five_percent(Experiments::rate(|it| {
        misses(
            difference(&it.chance(0.3, 800), &it.chance(0.4, 500)).interval,
            0.1,
        )
    }));
    assert_about_five_percent(Experiments::rate(|it| {
        misses(difference(&it.waits(300), &it.waits(200)).interval, 0.0)
    }));
}

#[test]
fn clopper_pearson_has_its_closed_form_at_zero() {
    let interval = Estimate::chance(0.0, Some(1_000)).strict_interval(0.05);
    assert!(interval.low == 0.0 && (interval.high - (1.0 - 0.025_f64.powf(0.001))).abs() < 1e-9);
}

#[test]
fn five_looks_that_share_an_error_keep_to_it_and_plain_intervals_do_not() {
    let wrong = |interval: fn(&Estimate) -> Interval| {
        Experiments::rate(|it| {
            let mut so_far = it.chance(0.2, 50);
            (0..5).any(|_| {
                let is_wrong = misses(interval(&so_far), 0.2);
                let trials = so_far.trials.unwrap();
                so_far = Estimate::chance(
                    so_far.mean.midpoint(it.chance(0.2, trials).mean),
                    Some(2 * trials),
                );
                is_wrong
            })
        })
    };
    assert!(wrong(|estimate| estimate.strict_interval(0.05 / 5.0)) < 0.05);
    assert!(wrong(Estimate::interval) > 0.12);
    assert!(Experiments::rate(|it| misses(it.waits(100).strict_interval(0.01), 6.0)) < 0.01);
}

#[test]
fn drift_raises_no_more_false_alarms_than_it_allows() {
    for chance in [0.5, 0.002] {
        assert!(
            Experiments::rate(|it| chance_moved(
                &it.chance(chance, 1_000),
                &it.chance(chance, 1_000),
                0.0,
                0.01
            )) < 0.014
        );
        assert!(
            Experiments::rate(|it| chance_moved(
                &Estimate::chance(chance, None),
                &it.chance(chance, 1_000),
                0.0,
                0.01
            )) < 0.014
        );
    }
    assert!(Experiments::rate(|it| mean_moved(&it.waits(200), &it.waits(200), 0.0, 0.01)) < 0.014);
}

#[test]
fn drift_catches_the_smallest_detectable_change_nineteen_times_in_twenty() {
    let change = (z(1e-3) + 1.645) * (0.5_f64 / 2_000.0).sqrt();
    let caught = |tolerance| {
        Experiments::rate(|it| {
            chance_moved(
                &it.chance(0.5, 2_000),
                &it.chance(0.5 + change, 2_000),
                tolerance,
                1e-3,
            )
        })
    };
    assert!((0.93..0.97).contains(&caught(0.0)));
    assert!(caught(change) < 0.003);
}

#[test]
fn holm_seldom_calls_any_of_many_differences_real_when_none_is() {
    let rate = Experiments::rate(|it| {
        let p_values: Vec<f64> = (0..10)
            .map(|_| difference(&it.chance(0.5, 200), &it.chance(0.5, 200)).p_value)
            .collect();
        holm(&p_values, 0.05).contains(&true)
    });
    assert!(rate < 0.055, "{rate}");
    assert_eq!(holm(&[0.04, 0.01, 0.03], 0.05), [false, true, false]);
}

#[test]
fn no_interval_leaves_the_possible_values() {
    let possible = Interval {
        low: 0.0,
        high: 4.0,
    };
    for (chance, trials) in [(0.5, 1), (0.5, 2), (0.02, 100), (0.98, 100)] {
        let leaves = Experiments::rate(|it| {
            let estimate = Estimate::of(&it.rare(4, chance, trials), Some(trials), possible);
            let intervals = [estimate.interval(), estimate.strict_interval(0.01)];
            intervals
                .iter()
                .any(|interval| interval.low < 0.0 || interval.high > 4.0)
        });
        assert_eq!(leaves, 0.0);
    }
}

#[test]
fn a_bounded_count_that_is_mostly_never_seen_is_still_within_its_interval() {
    // Four figures fall together once in 500 fights, which 100 trials miss 82% of the time.
    let possible = Interval {
        low: 0.0,
        high: 4.0,
    };
    let rate = Experiments::rate(|it| {
        let estimate = Estimate::of(&it.rare(4, 0.002, 100), Some(100), possible);
        misses(estimate.interval(), 0.008)
    });
    assert!(rate < 0.05, "{rate}");
}

#[test]
fn a_tally_that_was_never_seen_is_not_a_chance() {
    let never = Distribution::certain(0);
    assert!(!Estimate::of(&never, Some(1_000), Interval::UNBOUNDED).is_chance);
    assert!(Estimate::of(&never, Some(1_000), Interval::ZERO_TO_ONE).is_chance);
}

#[test]
fn tiny_samples_call_luck_real_no_more_than_one_time_in_twenty() {
    for trials in [1, 2, 3, 5, 10] {
        let rate =
            Experiments::rate(|it| difference(&it.waits(trials), &it.waits(trials)).p_value < 0.05);
        assert!(rate < 0.055, "{trials}: {rate}");
    }
    assert_eq!(
        Experiments::rate(|it| mean_moved(&it.waits(1), &it.waits(1), 0.0, 1e-6)),
        0.0
    );
}

#[test]
fn a_rare_tally_that_one_sample_missed_is_seldom_called_a_difference() {
    let rate = Experiments::rate(|it| {
        let mut sample = || Estimate::of(&it.rare(9, 0.02, 100), Some(100), Interval::UNBOUNDED);
        difference(&sample(), &sample()).p_value < 0.05
    });
    assert!(rate < 0.05, "{rate}");
}

#[test]
fn samples_with_no_spread_differ_as_far_as_their_size_shows() {
    let always = |value, trials| {
        Estimate::of(
            &Distribution::certain(value),
            Some(trials),
            Interval::UNBOUNDED,
        )
    };
    // Two of the 20 ways to deal six trials into two samples part them wholly.
    assert!((difference(&always(3, 3), &always(5, 3)).p_value - 0.1).abs() < 1e-12);
    assert!(difference(&always(3, 1_000), &always(5, 1_000)).p_value < 1e-9);
    assert!(difference(&always(3, 1), &always(5, 1)).interval.low < 0.0);
}

#[test]
fn an_interval_of_a_rare_tally_misses_unwarned_about_one_time_in_twenty_at_most() {
    let rates = |chance: f64| {
        let miss = |it: &mut Experiments, is_warning_heeded: bool| {
            let seen = it.rare(9, chance, 500);
            let interval = Estimate::of(&seen, Some(500), Interval::UNBOUNDED).interval();
            misses(interval, 9.0 * chance) && !(is_warning_heeded && seen.rests_on_few(500))
        };
        [false, true].map(|is_warning_heeded| Experiments::rate(|it| miss(it, is_warning_heeded)))
    };
    // What happens once in 500 trials is not seen at all with a chance of 1/e.
    let [all, unwarned] = rates(0.002);
    assert!(all > 0.33 && unwarned == 0.0, "{all} {unwarned}");
    assert_about_five_percent(rates(0.1)[1]);
}
