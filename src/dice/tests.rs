//! The exact odds of a roll, held against rolling it every possible way.

use super::*;

/// Plays out each sequence of faces in turn, like an odometer.
#[derive(Default)]
struct Odometer {
    /// The face that each die shows, and how many it has.
    dice: Vec<(i64, i64)>,
    next: usize,
}

impl Roller for Odometer {
    fn die(&mut self, faces: i64) -> i64 {
        self.next += 1;
        if self.dice.len() < self.next {
            self.dice.push((1, faces));
        }
        self.dice[self.next - 1].0
    }
}

fn every_way(dice: &Dice) -> crate::stats::Distribution {
    let mut odometer = Odometer::default();
    let mut results = Vec::new();
    loop {
        odometer.next = 0;
        let result = dice.roll(&mut odometer);
        results.push((
            result,
            odometer.dice.iter().map(|die| 1.0 / die.1 as f64).product(),
        ));
        let Some(last) = odometer.dice.iter().rposition(|(face, faces)| face < faces) else {
            return results.into_iter().collect();
        };
        odometer.dice.truncate(last + 1);
        odometer.dice[last].0 += 1;
    }
}

#[test]
fn odds_agree_with_rolling_every_way() {
    let rolls = "3d6 d66 4dF 2d{0,0,1,5} 2d10x2 4d6dl1 5d4kh3kl2 5d4dh1dl1 4d6kl2 3d4ro1 3d4ro<=2kh2 count(5d4>=3) 2d6>=d12 \
                 2d4=d8 min(2d4,d8) max(d6,d6-2) abs(d6-d8) (d6-4)/2 d20/d3 d4*d4-d6 3*d6 \
                 3d4min2 3d4max3kl2 2d6min2max4 d4ro1min3 (d3)d4 (d4-1)d3kh2 (d3)d3dl1 count((d3)d4>=3) {d4,d10}kh1 \
                 {d4,d6,d8,d4}dl1dh1 {2d3,d6,4}kl2 {d4,d6} count({d4,d6,d8}kh2>=4) 2d4!once d6!on>=5once 2d3!onceeachkh2 \
                 3d3!on1onceeachdl2 count(2d4!onceeach>=3) count(2d3!onceeachkl2>=2) ceil(2d6/3) round(d8/4)";
    for text in rolls.split(' ') {
        let dice = Dice::from_text(text).unwrap();
        let solved = dice.odds(&mut { u64::MAX }).unwrap().distribution;
        let counted = every_way(&dice);
        assert_eq!(solved.points().len(), counted.points().len(), "{text}");
        for (a, b) in solved.points().iter().zip(counted.points()) {
            assert!(
                a.0 == b.0 && (a.1 - b.1).abs() < 1e-12 && dice.bounds().contains(a.0),
                "{text} at {}",
                b.0
            );
        }
    }
}

/// A d6 that explodes takes 6/5 throws, one that rerolls 1s once takes 7/6, and one that rerolls 1 to 4 takes 3.
#[test]
fn the_cost_of_a_roll_is_the_mean_number_of_dice_thrown() {
    for (text, throws) in [
        ("7", 1),
        ("4d6dl1+d8", 5),
        ("100d6!", 120),
        ("60d6ro1", 70),
        ("abs(10d6rr<=4)", 30),
        ("(d3)d8", 3),
        ("60d6!once", 70),
        ("10d6!on>=4each", 20),
        ("{2d6,d8}kh1", 3),
    ] {
        assert_eq!(Dice::from_text(text).unwrap().cost(), throws, "{text}");
    }
}
